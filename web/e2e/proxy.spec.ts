import { spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { button, goTo, row } from './console-support';
import { checkScreen, expect, screenshot, test as base } from './support';
import { draftText, EditorScreen } from './support/editor';
import { freePort, Server } from './support/server';

/** nginx with the documented settings, before the server. */
function startNginx(weir: Server, port: number): ChildProcess {
  const location = readFileSync(join(import.meta.dirname, '../../deploy/nginx.conf'), 'utf8').replace('http://127.0.0.1:8080', weir.url);
  const folders = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${name};`).join(' ');
  writeFileSync(join(weir.data, 'nginx.conf'), `daemon off; master_process off; pid nginx.pid; events {} http { access_log off; ${folders} server { listen 127.0.0.1:${port};\n${location} } }`);
  return spawn('nginx', ['-p', weir.data, '-c', 'nginx.conf', '-e', 'stderr'], { stdio: ['ignore', 'ignore', 'inherit'] });
}

const test = base.extend<{ site: string }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
  site: async ({}, provide) => provide(`http://127.0.0.1:${await freePort()}/weir`),
  weir: async ({ site }, provide) => {
    const provider = spawn(process.env.WEIR_MOCK_OIDC!, [JSON.stringify({ sub: '1', name: 'Ada', groups: ['it'] })]);
    const issuer = String(await once(provider.stdout, 'data')).trim();
    const flags = ['--public-url', site, '--oidc-issuer', issuer, '--oidc-client-id', 'weir-client', '--oidc-role', 'it=admin', '--oidc-label', 'Acme'];
    const weir = new Server(flags, { WEIR_OIDC_CLIENT_SECRET: 'k+9/z=client' });
    await weir.start();
    const nginx = startNginx(weir, Number(new URL(site).port));
    await expect.poll(async () => (await fetch(`${site}/healthz`).catch(() => undefined))?.ok).toBe(true);
    await provide(weir);
    provider.kill();
    if (nginx.kill()) await once(nginx, 'exit');
    await weir.remove();
  },
});

test.use({ asAdmin: false });
test.skip(!process.env.CI && spawnSync('nginx', ['-v']).status !== 0, 'It needs nginx on the path.');

const greeter = `
id: greeter
chat_page: true
nodes:
  chat: {type: chat_input}
  reply: {type: chat_output, config: {message: Hello from behind the proxy}}
edges:
  - chat.trigger -> reply.trigger`;

test('behind nginx and under a prefix, a person signs in with OIDC and works', async ({ page, context, weir, site }) => {
  const strays: string[] = [];
  context.on('response', (response) => response.status() === 404 && strays.push(response.url()));

  await page.goto(`${site}/users`);
  await expect(page).toHaveTitle('Sign in · Weir');
  await checkScreen(page, 'oidc-sign-in');
  await page.getByRole('link', { name: 'Sign in with Acme' }).click();
  await expect(row(page, 'Ada')).toContainText('Single sign-on');
  await expect(page).toHaveURL(`${site}/users`);
  await screenshot(page, 'oidc-users');

  await test.step('an expired session loses no edit', async () => {
    await goTo(page, 'Templates');
    await button(page, 'Use Approval').click();
    await expect(page).toHaveURL(`${site}/workflows/approval`);
    await page.reload();
    const editor = new EditorScreen(page);
    await editor.nodes.first().locator('.node-title').click();
    await context.clearCookies();
    await editor.field('Node name').fill('Typed while signed out');
    const again = page.getByRole('dialog', { name: 'Sign in again' });
    await expect(again).toBeVisible();
    await checkScreen(page, 'oidc-expired');
    await again.getByRole('link', { name: 'Sign in with Acme' }).click();
    await expect(again).toBeHidden();
    await expect.poll(() => draftText(weir, 'approval')).toContain('Typed while signed out');
  });

  await test.step("the visitors' chat streams, and a large file goes up", async () => {
    await page.goto(`${site}/chat/${await weir.publish(greeter)}`);
    await page.getByRole('textbox').fill('Hi');
    await page.keyboard.press('Enter');
    await expect(page.getByText('Hello from behind the proxy')).toBeVisible();
    await expect(await page.request.post(`${site}/api/v1/files?name=large.bin`, { data: Buffer.alloc(3 << 20) })).toBeOK();
  });

  await test.step('a disabled user is told so', async () => {
    const { items } = await weir.api<{ items: { id: string }[] }>('GET', '/users');
    await weir.api('PATCH', `/users/${items[0]!.id}`, { disabled: true });
    await page.goto(site);
    await page.getByRole('link', { name: 'Sign in with Acme' }).click();
    await expect(page.getByRole('alert')).toContainText('has been disabled');
    await checkScreen(page, 'oidc-refused');
  });
  expect(strays).toEqual([]);
});

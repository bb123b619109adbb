import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { test as base, checkScreen, expect } from './support';
import { createDraft, draftText, EditorScreen } from './support/editor';

/** An OAuth provider with a consent page, and an API that echoes what the token "granted" sends. */
const test = base.extend<{ provider: string }>({
  provider: async ({ weir }, provide) => {
    let challenge: string | null = null;
    const server = createServer((request, response) => {
      const { pathname, searchParams: asked } = new URL(request.url ?? '', 'http://provider');
      const answer = (status: number, body: unknown): unknown => response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(body));
      void text(request).then((body) => {
        if (pathname === '/authorize' && asked.get('redirect_uri') === `${weir.url}/credentials/callback`) {
          challenge = asked.get('code_challenge');
          const back = `${weir.url}/credentials/callback?state=${asked.get('state')}`;
          return response.writeHead(200, { 'Content-Type': 'text/html' }).end(`<a href="${back}&code=the-code">Allow</a> <a href="${back}&error=access_denied">Deny</a>`);
        }
        if (pathname !== '/token') return request.headers.authorization === 'Bearer granted' ? answer(200, { sent: `${request.method} ${body}` }) : answer(401, {});
        const form = new URLSearchParams(body);
        const isProven = createHash('sha256').update(form.get('code_verifier') ?? '').digest('base64url') === challenge;
        const isClient = request.headers.authorization === `Basic ${btoa('weir:the-secret')}`;
        return isProven && isClient && form.get('code') === 'the-code' ? answer(200, { access_token: 'granted', refresh_token: 'again', expires_in: 3600 }) : answer(400, { error: 'invalid_grant' });
      });
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    await provide(`127.0.0.1:${(server.address() as AddressInfo).port}`);
    server.close().closeAllConnections();
  },
});

test.use({ flags: ['--allow-host', '127.0.0.1'], permissions: ['clipboard-read', 'clipboard-write'] });

const orders = (url: string): string => `id: orders\nname: Orders\nnodes: {fetch: {type: http_request, label: Fetch, confirm: false, config: {url: '${url}'}}}`;

test('an admin connects an OAuth credential, and an author picks it', async ({ page, weir, provider }) => {
  const dialog = page.getByRole('dialog');
  await page.goto('/credentials');
  await page.getByRole('button', { name: 'New credential' }).click();
  await dialog.getByLabel('Name').fill('shop');
  await dialog.getByLabel('Kind').selectOption('oauth2_code');
  await dialog.getByLabel('May be sent to').fill(`http://${provider}`);
  await dialog.getByLabel('Client ID').fill('weir');
  await dialog.getByLabel('Client secret', { exact: true }).fill('the-secret');
  await dialog.getByLabel('Authorisation URL').fill(`http://${provider}/authorize`);
  await dialog.getByLabel('Token URL').fill(`http://${provider}/token`);
  await expect(dialog.getByLabel('Redirect URL')).toHaveValue(`${weir.url}/credentials/callback`);
  await dialog.getByRole('button', { name: 'Create' }).click();
  await expect(dialog).toContainText('is not a host');
  await checkScreen(page, 'credential-dialog');
  await dialog.getByLabel('May be sent to').fill(provider);
  await dialog.getByRole('button', { name: 'Create' }).click();
  await expect(page.getByRole('table')).toContainText('Not connected');
  await checkScreen(page, 'credentials');

  await page.getByRole('button', { name: 'Connect', exact: true }).click();
  await page.getByRole('link', { name: 'Deny' }).click();
  await expect(page.getByRole('main')).toContainText('access_denied');
  await page.getByRole('link', { name: 'Back to credentials' }).click();
  await page.getByRole('button', { name: 'Connect', exact: true }).click();
  await page.getByRole('link', { name: 'Allow' }).click();
  await expect(page).toHaveURL('/credentials');
  await expect(page.getByRole('table')).toContainText('Connected');

  await page.getByRole('table').getByRole('button', { name: /shop/ }).click();
  await page.getByRole('menuitem', { name: 'Edit' }).click();
  await expect(dialog.getByLabel('Client secret', { exact: true })).toHaveValue('');
  await dialog.getByText('More settings').click();
  await dialog.getByLabel('Description').fill('The shop’s orders');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('row', { name: /The shop’s orders/ })).toContainText('Connected');

  await createDraft(weir, orders(`http://${provider}/api`));
  const editor = await new EditorScreen(page).open('orders');
  await editor.select('Fetch', 'Settings');
  await editor.inspector.getByLabel('Credential').selectOption('shop');
  await editor.button('Test').click();
  await editor.ran();
});

test('a pasted curl command fills a node, and its token goes to a credential', async ({ page, weir, provider }) => {
  const paste = async (command: string): Promise<void> => {
    await page.evaluate((copied) => navigator.clipboard.writeText(copied), command);
    await page.keyboard.press('Control+v');
  };
  await createDraft(weir, orders(''));
  const editor = await new EditorScreen(page).open('orders');
  await editor.select('Fetch', 'Settings');
  await editor.field('URL').click();
  await paste(`curl -X PUT http://${provider}/api \\\n  -H 'Authorization: Bearer granted' \\\n  --json '{"id": 9007199254740993}'`);
  await expect(editor.dialog.getByLabel('May be sent to')).toHaveValue(provider);
  await editor.dialog.getByLabel('Name').fill('shop');
  await checkScreen(page, 'curl-credential');
  await editor.button('Create', editor.dialog).click();
  await expect(editor.inspector.getByLabel('Credential')).toHaveValue('shop');
  await expect(editor.field('URL')).toHaveText(`http://${provider}/api`);
  await checkScreen(page, 'curl-node');
  await editor.button('Test').click();
  await editor.ran();
  await editor.select('Fetch', 'Data');
  await expect(editor.inspector.getByRole('group', { name: 'Output' })).toContainText('9007199254740993');

  await editor.deselect();
  await paste('curl -u ada:hush https://shop.example/orders');
  await editor.button('Cancel', editor.dialog).click();
  await expect(page.getByText('--user was left out').first()).toBeVisible();
  await expect(editor.nodes).toHaveCount(2);
  await editor.saved();
  const saved = await draftText(weir, 'orders');
  expect(saved).toContain('https://shop.example/orders');
  expect(saved).not.toMatch(/granted|hush/);
});

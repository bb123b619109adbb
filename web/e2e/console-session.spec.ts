import { button, field, goTo, navigation, password, send, signIn } from './console-support';
import { checkScreen, expect, test } from './support';
import { draftText, EditorScreen } from './support/editor';

test.use({ asAdmin: false });

test('the first admin is set up, and an expired session loses no edit', async ({ page, context, weir }) => {
  await page.goto('/');
  await field(page, 'Set-up link').fill(`${weir.url}/setup#wrong`);
  await field(page, 'Name').fill('admin');
  await field(page, 'Password').fill(password);
  await button(page, 'Create the admin').click();
  await expect(page.getByRole('alert')).toContainText('not the set-up link');

  await page.goto(/http\S+\/setup#[\w-]+/.exec(weir.log)![0]);
  await checkScreen(page, 'console-setup');
  await field(page, 'Name').fill('admin');
  await field(page, 'Password').fill(password);
  await button(page, 'Create the admin').click();
  await expect(page.getByRole('heading', { name: 'No workflows yet' })).toBeVisible();
  await expect(page).toHaveURL(`${weir.url}/`);
  await checkScreen(page, 'console-empty');

  await test.step('sign in again over the editor', async () => {
    await goTo(page, 'Templates');
    await button(page, 'Use Approval').click();
    const editor = new EditorScreen(page);
    await editor.nodes.first().locator('.node-title').click();
    await context.clearCookies();
    await editor.field('Node name').fill('Typed while signed out');
    await expect(page.getByRole('dialog', { name: 'Sign in again' })).toBeVisible();
    await checkScreen(page, 'console-expired');
    await send(page, 'Sign in', { Password: password });
    await expect.poll(() => draftText(weir, 'approval')).toContain('Typed while signed out');
  });

  await test.step('change the password, sign out and sign in', async () => {
    await page.goto('/runs');
    await button(page, 'Account: admin').click();
    await page.getByRole('menuitem', { name: 'Change password' }).click();
    await send(page, 'Save', { 'Current password': password, 'New password': 'another passphrase' });
    await expect(page.getByText('Your password has been changed.')).toBeVisible();
    await button(page, 'Account: admin').click();
    await page.getByRole('menuitem', { name: 'Sign out' }).click();
    await expect(page).toHaveTitle('Sign in · Weir');

    await page.goto('/audit');
    await signIn(page, 'admin');
    await expect(page.getByRole('alert')).toHaveText('The name or the password is wrong.');
    await checkScreen(page, 'console-sign-in');
    await signIn(page, 'admin', 'another passphrase');
    await expect(page).toHaveTitle('Audit log · Weir');
  });
});

test('a viewer is offered nothing that changes anything', async ({ page, weir }) => {
  await weir.api('POST', '/users', { name: 'admin', password, roles: ['admin'] });
  await weir.api('POST', '/users', { name: 'reader', password, roles: ['viewer'] });
  await weir.publish('{id: hello, name: Hello, nodes: {say: {type: text_output}}}');
  await page.goto('/users');
  await signIn(page, 'reader');
  await expect(page.getByRole('heading', { name: 'This page is not open to you' })).toBeVisible();
  await expect(navigation(page).getByRole('link')).toHaveText(['Weir', 'Workflows', 'Runs', 'Forms', 'Sessions', 'Memory', 'Monitoring', 'Usage', 'MCP']);
  await page.getByRole('link', { name: 'Go to workflows' }).click();
  await button(page, 'Actions for Hello').click();
  await expect(page.getByRole('menuitem')).toHaveText(['Show its runs', 'Export', 'Export as a bundle']);
  await expect(page.getByRole('main').getByRole('button')).toHaveCount(1);
});

import { button, choose, field, goTo, launch, password, row, send } from './console-support';
import { checkScreen, expect, test } from './support';

test('roles, users, tokens, secrets and variables are managed, and audited', async ({ page, weir }) => {
  await weir.api('POST', '/users', { name: 'admin', password, roles: ['admin'] });
  const dialog = page.getByRole('dialog');
  await page.goto('/roles');
  await button(page, 'New role').click();
  await dialog.getByRole('checkbox', { name: 'view audit log' }).check();
  await page.mouse.click(5, 5); // A stray click leaves the form as it is.
  await checkScreen(page, 'console-role');
  await send(page, 'Create', { Name: 'Auditor', Id: 'auditor' });
  await expect(row(page, 'Auditor')).toContainText('1 permission');
  await checkScreen(page, 'console-roles');

  await goTo(page, 'Users');
  await button(page, 'New user').click();
  await dialog.getByRole('checkbox', { name: 'Auditor' }).check();
  await checkScreen(page, 'console-user');
  await send(page, 'Create', { Name: 'exporter' });
  await expect(row(page, 'exporter')).toContainText('Tokens only');
  await choose(page, 'exporter', 'Edit');
  await send(page, 'Save', { 'Email (optional)': 'exporter@example.com' });
  await expect(row(page, 'exporter@example.com')).toContainText('Auditor');
  await checkScreen(page, 'console-users');

  await page.goto('/tokens');
  await button(page, 'New token').click();
  await field(dialog, 'User').selectOption('exporter');
  await send(page, 'Create', { Name: 'Nightly export' });
  const headers = { Authorization: `Bearer ${await page.getByRole('status').locator('code').textContent()}` };
  const statusOf = async (path: string) => (await fetch(`${weir.url}/api/v1${path}`, { headers })).status;
  expect([await statusOf('/audit'), await statusOf('/workflows')]).toEqual([200, 403]);
  await checkScreen(page, 'console-tokens');
  await button(page, 'Revoke Nightly export').click();
  await send(page, 'Revoke');
  await expect.poll(() => statusOf('/audit')).toBe(401);

  await goTo(page, 'Secrets');
  await button(page, 'New secret').click();
  await checkScreen(page, 'console-secret');
  await send(page, 'Create', { Name: 'SHOP_TOKEN', Value: 'hidden-value', 'May be sent to': 'api.example.com, *.example.org' });
  await choose(page, 'SHOP_TOKEN', 'Edit');
  await expect(field(dialog, 'Value')).toBeEmpty();
  await send(page, 'Save', { Description: 'For the shop’s API' });
  await expect(row(page, 'For the shop’s API')).toContainText('*.example.org');
  await checkScreen(page, 'console-secrets');

  await goTo(page, 'Variables');
  await button(page, 'New variable').click();
  await send(page, 'Create', { Name: 'SHOP_URL', Value: 'https://example.com' });
  await expect(row(page, 'SHOP_URL')).toBeVisible();
  await checkScreen(page, 'console-variables');
  await button(page, 'New variable').click();
  await send(page, 'Create', { Name: 'SHOP_URL', Value: 'by mistake' });
  await expect(dialog.getByRole('alert')).toContainText('exists already');
  await button(dialog, 'Cancel').click();
  await expect(row(page, 'SHOP_URL')).toContainText('https://example.com');

  await goTo(page, 'Audit log');
  await expect(row(page, 'token.revoke')).toBeVisible();
  await checkScreen(page, 'console-audit');
  await field(page, 'Action').fill('secret.set');
  await expect(page.getByRole('table').locator('tbody tr')).toHaveText([/SHOP_TOKEN/, /SHOP_TOKEN/]);
});

test('a category and a node type are made, and its policy stops a run', async ({ page, weir }) => {
  const dialog = page.getByRole('dialog');
  await page.goto('/categories');
  await button(page, 'New category').click();
  await field(dialog, 'Colour').selectOption('Pink');
  await checkScreen(page, 'console-category');
  await send(page, 'Create', { Name: 'Shop', Id: 'shop' });
  await expect(row(page, 'Shop')).toContainText('Custom');
  await choose(page, 'Helpers', 'Edit');
  await send(page, 'Save', { Name: 'Sundries' });
  await choose(page, 'Sundries', 'Reset');
  await send(page, 'Reset');
  await expect(row(page, 'Helpers')).toContainText('Built in');
  await checkScreen(page, 'console-categories');

  await goTo(page, 'Node types');
  await expect(row(page, 'Calls a URL and')).toContainText('Asks first');
  await checkScreen(page, 'console-node-types');
  await button(page, 'New node type').click();
  const { definition } = await weir.api('GET', '/catalog/node-types/text_output');
  await field(dialog, 'Processor').selectOption(definition.executor_plugin);
  await field(dialog, 'Category').selectOption('Shop');
  await field(dialog, 'text: Default').fill('Thank you.');
  await checkScreen(page, 'console-node-type');
  await send(page, 'Create', { Name: 'Receipt', Id: 'receipt' });
  await page.getByRole('searchbox').fill('receipt');
  await choose(page, 'Receipt', 'Confirmation policy');
  await dialog.getByRole('radio', { name: 'Ask', exact: true }).check();
  await checkScreen(page, 'console-policy');
  await send(page, 'Save');
  await expect(row(page, 'Receipt')).toContainText('Asks first');
  await choose(page, 'Receipt', 'Edit');
  await send(page, 'Save', { Description: 'Thanks the buyer.' });
  await expect(row(page, 'Thanks the buyer.')).toContainText('Asks first');

  await page.goto(`/runs/${await launch(weir, '{id: sale, nodes: {thank: {type: receipt}}, outputs: {said: thank.text}}')}`);
  await expect(page.getByRole('group', { name: 'It will be called with' })).toContainText('Thank you.');
  await button(page, 'Approve').click();
  await expect(page.getByRole('group', { name: 'Output', exact: true })).toContainText('Thank you.');
});

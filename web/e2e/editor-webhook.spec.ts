import { checkScreen, expect, test } from './support';
import { createDraft, EditorScreen } from './support/editor';

const orders = `
id: orders
name: Orders
nodes:
  hook: {type: webhook_trigger, label: Order, config: {auth: bearer, secret: "\${{ secrets.SHOP }}"}}
  answer: {type: respond, label: Answer}
edges: [hook.body -> answer.body]
`;

const order = '{"id":9007199254740993,"item":"Tea"}';
const send = (url: string, token = 'the-shop-key'): Promise<Response> =>
  fetch(url, { method: 'POST', body: order, headers: { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' } });

test.use({ permissions: ['clipboard-read', 'clipboard-write'] });

test('an author listens for an event, tests with it, publishes, and regenerates the address', async ({ page, weir }) => {
  await weir.api('PUT', '/secrets/SHOP', { value: 'the-shop-key' });
  await createDraft(weir, orders);
  const editor = await new EditorScreen(page).open('orders');
  const { inspector, dialog } = editor;
  const address = editor.field('Address');
  await editor.select('Order', 'Settings');
  await expect(address).toHaveValue(/\/hooks\/\w{26}$/);
  await expect(editor.field('Token')).toHaveCount(0);
  await editor.button('Copy the address').click();
  const url = await page.evaluate(() => navigator.clipboard.readText());
  await expect(address).toHaveValue(url);

  await editor.button('Listen for a test event').click();
  const stopped = page.waitForResponse((response) => response.request().method() === 'DELETE');
  await editor.button('Stop', inspector).click();
  await stopped;
  expect((await send(url)).status).toBe(401);

  await editor.button('Listen for a test event').click();
  await expect(inspector).toContainText('Listening.');
  expect((await send(url, 'wrong')).status).toBe(401);
  await expect(inspector).toContainText('its bearer token is not the secret');
  await checkScreen(page, 'webhook-listening');
  expect((await send(url)).status).toBe(202);
  await expect(inspector.getByRole('group', { name: 'Test event' })).toContainText('9007199254740993'); // H5
  await editor.button('Test with this event').click();
  await editor.ran();
  await checkScreen(page, 'webhook-captured');
  await editor.select('Answer', 'Data');
  await expect(inspector.getByRole('group', { name: 'Output' })).toContainText('9007199254740993');

  await editor.select('Order', 'Settings');
  await editor.button('Publish').click();
  await editor.button('Publish', dialog).click();
  await expect(inspector).toContainText('Requests to it start the published version.');
  expect(await (await send(url)).text()).toBe(order);

  await editor.button('Regenerate the address').click();
  await editor.button('Regenerate', dialog).click();
  await expect(address).not.toHaveValue(url);
  expect((await send(url)).status).toBe(401);
  expect((await send(await address.inputValue())).status).toBe(200);
  await editor.button('Publish').click();
  await expect(dialog).toContainText('version 1');
  await expect(dialog).not.toContainText(/token/i);
});

test('a duplicate gets its own address, and a confirmation is warned of and waits in the inbox', async ({ page, weir }) => {
  await createDraft(weir, `{id: gated, name: Gated, nodes: {hook: {type: webhook_trigger, label: Order}, log: {type: logger, label: Log, confirm: true}}, edges: [hook.trigger -> log.trigger]}`);
  const editor = await new EditorScreen(page).open('gated');
  const address = editor.field('Address');
  await editor.select('Order', 'Settings');
  await expect(address).toHaveValue(/hooks/);
  const url = await address.inputValue();
  await page.keyboard.press('Control+d');
  await expect(editor.nodes).toHaveCount(3);
  await expect(address).toHaveValue(/hooks/);
  await expect(address).not.toHaveValue(url);

  await editor.select('Log'); // H34
  await expect(editor.inspector).toContainText('waits there until somebody answers in the inbox');
  await editor.button('Publish').click();
  await expect(editor.dialog).toContainText('stops there until it is approved in the inbox');
  await checkScreen(page, 'webhook-publish');
  await editor.dialog.getByRole('radio').first().check();
  await editor.button('Publish', editor.dialog).click();
  await expect(editor.dialog).toHaveCount(0);
  const { id } = (await (await send(url)).json()) as { id: string };
  await page.goto(`/runs/${id}`);
  await expect(page.getByRole('button', { name: 'Approve' })).toBeVisible();
  await checkScreen(page, 'webhook-run');
  await page.goto('/inbox');
  await expect(page.getByRole('button', { name: 'Approve' })).toBeVisible();
});

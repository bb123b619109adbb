import type { Page } from '@playwright/test';
import { checkScreen, expect, test } from './support';
import { createDraft, EditorScreen } from './support/editor';

test.use({ hasModel: true });

const shop = `
id: shop
name: Shop
nodes:
  chat: {type: chat_input}
  agent: {type: agent}
  refund: {type: calculator, config: {operation: add, requiresConfirmation: require}}
  chart:
    type: data_mapper
    config: {dynamicInputs: [{name: made, label: Made, dataType: array}], dynamicOutputs: [{name: artifacts, label: Artifacts, dataType: array, value: made}]}
  reply: {type: chat_output}
edges: [chat.message -> agent.message, refund.tool -> agent.tool, chart.tool -> agent.tool, agent.text -> reply.message]`;

const second = 1e9;

async function say(page: Page, text: string): Promise<void> {
  await expect(page.getByRole('button', { name: 'Send' })).toBeVisible();
  await page.getByRole('textbox', { name: 'Message', exact: true }).fill(text);
  await page.keyboard.press('Enter');
}

test('an author chats with an agent, and approves its tool call across a crash', async ({ page, weir, model }) => {
  await new EditorScreen(page).open(await createDraft(weir, shop));
  await page.getByRole('banner').getByRole('button', { name: 'Chat' }).click();
  const log = page.getByRole('log');
  await expect(log).toContainText('Try the draft');

  const artifact = JSON.stringify({ made: [{ type: 'chart', payload: { title: '<b>Refunds</b>' } }] });
  await model.script({ text: 'Let me see.', calls: [{ name: 'chart', arguments: artifact }, { name: 'refund', arguments: '{"values": [5, 7]}' }] }, { text: 'I refunded **12** euros, as you asked me to.', pace: second / 5 });
  await say(page, 'Refund my two orders');
  await expect(log.getByRole('article')).toContainText('Allow the model to call "refund"');
  await expect(log.getByRole('group', { name: 'Artifact: chart' })).toContainText('<b>Refunds</b>');
  await checkScreen(page, 'chat-approval');

  await weir.stop();
  await weir.start();
  await page.reload();
  await page.getByRole('banner').getByRole('button', { name: 'Chat' }).click();
  await log.getByRole('button', { name: 'Approve' }).click();
  await expect(log.locator('[data-role=writing]')).toContainText('I refunded');
  await expect(log.locator('[data-role=assistant] strong')).toHaveText('12');
  await expect(log.locator('[data-role=writing]')).toHaveCount(0);
  await log.getByRole('group', { name: 'Tool refund' }).click();
  await expect(log.getByRole('group', { name: 'Result' })).toContainText('12');
  await checkScreen(page, 'chat-answered');

  await say(page, 'call refund {"values": [500]}');
  await log.getByRole('button', { name: 'Decline' }).click();
  await expect(log.getByRole('img', { name: 'Declined' })).toBeVisible();
  await expect(log.locator('[data-role=assistant]').last()).toContainText('declined this call');

  await page.getByRole('button', { name: 'New chat' }).click();
  await expect(log).toContainText('Try the draft');
  await page.getByRole('button', { name: 'Earlier chats' }).click();
  await page.getByRole('menuitemradio', { name: 'Refund my two orders' }).click();
  await expect(log.locator('[data-role=user]')).toHaveCount(2);
});

test('a session is begun, stopped, renamed and deleted in the console', async ({ page, weir, model }) => {
  await weir.publish(shop);
  await page.goto('/sessions');
  await page.getByRole('button', { name: 'New chat' }).click();
  await page.getByRole('button', { name: 'Begin' }).click();
  const log = page.getByRole('log');

  await model.script({ text: 'This will take a very long time', pace: 20 * second });
  await say(page, 'Think hard');
  await page.getByRole('button', { name: 'Stop' }).click();
  await expect(log.locator('[data-role=notice]')).toBeVisible();

  await test.step("it outlasts a proxy's 502, and a hidden tab holds no connection", async () => {
    await page.route('**/api/v1/sessions/**', (route) => route.fulfill({ status: 502 }));
    await weir.stop();
    await weir.start();
    await expect(log).toContainText('The connection was lost');
    await page.unrouteAll();
    await expect(log).not.toContainText('The connection was lost');
    const setHidden = (value: boolean) => page.evaluate((value) => Object.defineProperty(document, 'hidden', { value, configurable: true }).dispatchEvent(new Event('visibilitychange')), value);
    await Promise.all([page.waitForEvent('requestfailed', (request) => request.url().includes('/events')), setHidden(true)]);
    await setHidden(false);
  });

  await model.script({ status: 400, text: 'The prompt is too long.' });
  await say(page, 'Again');
  await expect(log.getByRole('alert')).toContainText('The prompt is too long.');
  await say(page, 'call chart {"made": [{"type": "table", "payload": [1]}]}');
  await expect(log.locator('[data-role=assistant]')).toBeVisible();
  await checkScreen(page, 'session');

  await log.getByRole('group', { name: 'Tool chart' }).click();
  await log.getByRole('link', { name: 'Open the run' }).last().click();
  await page.getByRole('button', { name: /↳ chart/ }).click();
  await expect(page.getByRole('group', { name: 'Artifact: table' })).toBeVisible();
  await checkScreen(page, 'run-with-tools');

  await page.goto('/sessions');
  await page.getByRole('button', { name: 'Actions for Think hard' }).click();
  await page.getByRole('menuitem', { name: 'Rename' }).click();
  await page.getByRole('textbox', { name: 'Session' }).fill('Trouble');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('link', { name: 'Trouble' })).toBeVisible();
  await checkScreen(page, 'sessions');
  await page.getByRole('button', { name: 'Actions for Trouble' }).click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await page.getByRole('button', { name: 'Delete', exact: true }).click();
  await expect(page.getByText('No sessions yet')).toBeVisible();
});

test('a missing model is named, and the message is kept', async ({ page, weir }) => {
  await new EditorScreen(page).open(await createDraft(weir, shop.replace('{type: agent}', '{type: agent, config: {model: nobody/nothing}}')));
  await page.getByRole('banner').getByRole('button', { name: 'Chat' }).click();
  await say(page, 'Hello');
  await expect(page.getByRole('alert')).toContainText('nobody');
  await expect(page.getByRole('textbox', { name: 'Message', exact: true })).toHaveValue('Hello');
});

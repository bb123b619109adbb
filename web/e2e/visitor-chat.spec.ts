import { button, field } from './console-support';
import { checkScreen, expect, test } from './support';

test.use({ asAdmin: false });

const shop = `
id: shop
name: Tea shop
chat_page: true
chat_greeting: Hello! Ask about **any** order.
chat_messages_per_minute: 4
nodes:
  chat: {type: chat_input}
  size: {type: choice_input, config: {message: Which size?, options: [{value: s, label: Small}, {value: l, label: Large}]}}
  order: {type: prompt_template, confirm: true, inputs: [what, size], config: {template: "Ordered: {{ what }} ({{ size }})"}}
  reply: {type: chat_output}
edges: [chat.message -> order.what, size.selected -> order.size, order.prompt -> reply.message]`;

test('a visitor chats, answers a question, waits for the staff, and comes back', async ({ page, weir, browser }) => {
  await weir.publish(shop);
  await page.goto('/chat/shop');
  await expect(page).toHaveTitle('Tea shop');
  const log = page.getByRole('log');
  await expect(log).toContainText('Hello! Ask about any order.');
  await field(page, 'Message').fill('<img src=x> green tea');
  await page.keyboard.press('Enter');
  await page.getByRole('radio', { name: 'Large' }).check();
  await checkScreen(page, 'visit-question');
  await page.getByRole('article').getByRole('button').click();
  await expect(log).toContainText('Waiting for a person');
  await expect(log.getByRole('button')).toHaveCount(0);

  await weir.stop();
  await weir.start();
  const { items } = await weir.api<{ items: { id: string }[] }>('GET', '/questions');
  await weir.api('POST', `/questions/${items[0]?.id}/answer`, { value: true });
  await expect(log).toContainText('Ordered: <img src=x> green tea (l)', { timeout: 15_000 });
  await expect(log.locator('img')).toHaveCount(0);

  await page.setViewportSize({ width: 390, height: 700 });
  await page.reload();
  await expect(log).toContainText('Ordered:');
  await checkScreen(page, 'visit-phone');
  const stranger = await browser.newPage();
  await stranger.goto(`${weir.url}/chat/shop`);
  await expect(stranger.getByRole('log')).toHaveText('Hello! Ask about any order.');
  await stranger.close();

  for (const [i, text] of ['Black tea', 'Mint'].entries()) {
    await field(page, 'Message').fill(text);
    await button(page, 'Send').click();
    await button(page, 'Stop').click();
    await expect(log.getByText('Stopped.')).toHaveCount(i + 1);
  }
  await field(page, 'Message').fill('One too many');
  await button(page, 'Send').click();
  await expect(page.getByText('Try again in a minute')).toBeVisible();
  await expect(field(page, 'Message')).toHaveValue('One too many');

  await button(page, 'New chat').click();
  await expect(log).toHaveText('Hello! Ask about any order.');
  await button(page, 'Send').click();
  await expect(log).toContainText('One too many');
  await weir.api('POST', '/workflows/shop/unpublish');
  await page.reload();
  await expect(page.getByText('There is no chat here')).toBeVisible();
});

import { button, field, goTo, row, send } from './console-support';
import { checkScreen, expect, test } from './support';

const orders = `
id: orders
name: Ship an order
labels: {order: '{{ inputs.order }}', share: '{{ "share".euros }}'}
inputs: {order: note.defaultValue, guests: share.guests}
nodes:
  note: {type: text_input}
  share: {type: data_mapper, inputs: [guests], outputs: {euros: 120 / guests}}
`;

test('runs are found by a label, retried together, and charted', async ({ page, weir }) => {
  await weir.publish(orders);
  for (const [i, guests] of [4, 0, 0, 3].entries()) await weir.api('POST', '/workflows/orders/runs', { wait: true, inputs: { order: `471${i}`, guests } });
  await weir.publish(orders.replace('120 / guests', '120'));

  await page.goto('/monitoring');
  await expect(page.getByRole('img', { name: /^Failures: at most [12] / })).toBeVisible();
  await expect(page.getByRole('table', { name: 'Workers' })).toContainText('AliveServer');
  await checkScreen(page, 'console-monitoring');
  await page.getByRole('link', { name: 'Show the failed runs' }).click();
  await button(page, 'Retry all').click();
  await field(page, 'Use the version that is published now').check();
  await checkScreen(page, 'console-bulk');
  await send(page, 'Retry 2 runs');
  await button(page, 'Retry all').click();
  await expect(page.getByText('None of these runs can be retried.').first()).toBeVisible();

  await goTo(page, 'Runs');
  await field(page, 'Label').fill('Order 4711');
  await expect(row(page, 'Ship an order')).toHaveText([/order 4711share 120Completed/, /order 4711Failed/]);
  await checkScreen(page, 'console-labels');

  await page.goto('/workflows/orders');
  await page.getByRole('tab', { name: 'Settings' }).click();
  await page.getByText('What to find its runs by').scrollIntoViewIfNeeded();
  await checkScreen(page, 'editor-labels');
});

test.describe(() => {
  test.use({ flags: ['--paused'] });

  test('a paused server says so', async ({ page }) => {
    await page.goto('/monitoring');
    await expect(page.getByRole('status').filter({ hasText: 'This server is paused.' })).toBeVisible();
    await expect(page.getByText('No process is driving runs.')).toBeVisible();
    await checkScreen(page, 'console-paused');
  });
});

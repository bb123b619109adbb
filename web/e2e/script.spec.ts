import { button, field, launch } from './console-support';
import { checkScreen, expect, test } from './support';

test('a script is written in the editor, and its log is shown there and on its run', async ({ page, weir }) => {
  const run = await launch(weir, `{id: js, nodes: {count: {type: script, label: Count, config: {code: "console.log('<b>first</b>'); return 1;"}}}}`);
  await page.goto(`/runs/${run}`);
  await page.locator('.react-flow__node').click();
  await expect(page.getByRole('region', { name: 'Log' })).toContainText('<b>first</b>');

  await page.goto('/workflows/js');
  await page.locator('.react-flow__node').click();
  await field(page, 'Code').fill('const n = 2;\nreturn (');
  await expect(page.getByText(/ends too early/).first()).toBeVisible();
  await checkScreen(page, 'script');
  await field(page, 'Code').fill("const n = 2;\nconsole.log('n is', n);\nreturn n;");
  await button(page, 'Test').click();
  await page.getByRole('tab', { name: 'Data' }).click();
  await expect(page.getByRole('region', { name: 'Log' }).first()).toContainText('n is 2');
  await checkScreen(page, 'script-log');
});

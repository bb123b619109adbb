import type { Page } from '@playwright/test';
import { expect, screenshot, test } from './support';
import { createDraft, EditorScreen } from './support/editor';

const count = 150;
const steps = Array.from({ length: count - 1 }, (_, i) => i + 1);
const large = JSON.stringify({
  id: 'large',
  nodes: Object.fromEntries([['n0', { type: 'json_to_data' }], ...steps.map((i) => [`n${i}`, { type: 'data_mapper', inputs: ['order'], outputs: { data: 'order.shop' } }])]),
  edges: steps.map((i) => `n${Math.floor((i - 1) / 3)}.data -> n${i}.order`),
});
const rows = Array.from({ length: 25_000 }, (_, id) => ({ id, text: 'x'.repeat(180) }));

/** Gives the nodes that an action redraws, and the longest that the page took over one frame. */
async function watch(page: Page, action: () => Promise<unknown>): Promise<{ redrawn: string[]; longest: number }> {
  const watcher = await page.evaluateHandle(() => {
    const seen = { redrawn: new Set<string>(), longest: 0 };
    new MutationObserver((changes) => {
      for (const { target } of changes) seen.redrawn.add((target instanceof Element ? target : target.parentElement)?.closest<HTMLElement>('.react-flow__node')?.dataset.id ?? '');
    }).observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
    new PerformanceObserver((frames) => (seen.longest = Math.max(seen.longest, ...frames.getEntries().map(({ duration }) => duration)))).observe({ type: 'long-animation-frame' });
    return seen;
  });
  await action();
  return watcher.evaluate(({ redrawn, longest }) => ({ redrawn: [...redrawn].filter(Boolean), longest: Math.round(longest) }));
}

// The times are printed, not judged: what is judged is that the work does not grow with the workflow or its pins.
test('H30: with 150 nodes and 5 MB pinned, a drag or a keystroke touches one node', async ({ page, weir }) => {
  await createDraft(weir, large);
  const editor = await new EditorScreen(page).open('large');
  await editor.find('n0');
  await editor.inspector.getByRole('tab', { name: 'Data' }).click();
  await editor.button('Write an output').click();
  await editor.dialog.locator('input[type=file]').setInputFiles({ name: 'orders.json', mimeType: 'application/json', buffer: Buffer.from(JSON.stringify({ data: { shop: 'Mill', rows } })) });
  await expect(editor.dialog).toContainText('too many to show here');
  await editor.button('Pin', editor.dialog).click();
  await expect(editor.inspector).toContainText('25,000 items');

  await editor.find('n1');
  await editor.inspector.getByRole('tab', { name: 'Settings' }).click();
  const preview = editor.inspector.getByLabel(/^Preview of/);
  await expect(preview).toContainText('Mill');
  await screenshot(page, 'editor-large');
  const sent: number[] = [];
  // Half an expression, such as `order.`, may read it all.
  page.on('request', (request) => /^\{"text":"[^"]*(?<!\.id)"/.test(request.postData() ?? '') || sent.push(request.postDataBuffer()?.length ?? 0));

  // An `expect` that has to wait walks the whole page on the page's own thread, and would be the longest frame.
  const answered = (route: string, text = '') => page.waitForResponse((response) => response.url().endsWith(route) && response.request().postData()!.includes(text));
  const drag = await watch(page, () => Promise.all([answered('/draft'), editor.drag(editor.node('n1').locator('.node-title'), { x: 30, y: 40 })]));
  await editor.field('Value of Outputs 1').click();
  const typed = ' ~ order.rows[7].id';
  const typing = await watch(page, () => Promise.all([answered('/preview', typed), answered('/draft', typed), page.keyboard.type(typed, { delay: 40 })]));
  await expect(preview).toContainText('Mill7');
  console.log(`H30, longest frame (0 is under 50 ms): ${drag.longest} ms dragging, ${typing.longest} ms typing`);
  expect(drag.redrawn).toEqual(['n1']);
  expect(typing.redrawn.filter((id) => id !== 'n1')).toEqual([]);
  expect(Math.max(...sent)).toBeLessThan(500_000);
});

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, screenshot, test } from './support';
import { draftText, EditorScreen } from './support/editor';

const exports = join(import.meta.dirname, '../../../shared/flowdrop/exports');

type Stored = { name: string; nodes: { position?: unknown }[]; edges: unknown[] };

const overlap = (a: DOMRect, b: DOMRect) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
const meaningOf = (document: Stored) => ({ ...document, name: '', nodes: document.nodes.map((node) => ({ ...node, position: null })) });

test("FlowDrop's real exports open legibly, and mean the same after a save", async ({ page, weir }) => {
  test.skip(!existsSync(exports) && !process.env.CI, 'needs ../shared/flowdrop/exports');
  const files = readdirSync(exports, { recursive: true, encoding: 'utf8' })
    .filter((name) => /flowdrop_(workflow|node_type)\.flowdrop_.*\.yml$/.test(name))
    .map((name) => ({ name, text: readFileSync(join(exports, name), 'utf8') }));
  const { items } = await weir.api<{ items: { id: string; kind: string; outcome: string }[] }>('POST', '/import', { files });
  const imported = items.filter(({ kind, outcome }) => kind === 'workflow' && outcome !== 'refused').map(({ id }) => id);
  expect(imported).toEqual(expect.arrayContaining(['level_0_1_echo', 'aincient_weather', 'fact_check_fixer']));

  // One that needs a type which this server lacks is still opened, as a draft.
  const drafts = [];
  for (const [i, file] of files.entries()) {
    if (items[i]?.outcome !== 'refused' || !file.name.includes('flowdrop_workflow.flowdrop_workflow.')) continue;
    const { document } = await weir.api<{ document: object }>('POST', '/convert', { text: file.text, to: 'flowdrop' });
    drafts.push((await weir.api<{ id: string }>('POST', '/workflows', { document: { ...document, id: `draft_${i}` } })).id);
  }

  for (const id of [...imported, ...drafts]) {
    await test.step(id, async () => {
      const before = JSON.parse(await draftText(weir, id)) as Stored;
      const editor = await new EditorScreen(page).open(id);
      await expect(editor.nodes).toHaveCount(before.nodes.length);
      await expect(editor.edges).toHaveCount(before.edges.length);
      await expect(page.locator('.react-flow__viewport')).not.toHaveCSS('transform', 'matrix(1, 0, 0, 1, 0, 0)');
      const canvas = await page.locator('.canvas').evaluate((element) => element.getBoundingClientRect().toJSON() as DOMRect);
      const boxes = await editor.nodes.evaluateAll((nodes) => nodes.map((node) => node.getBoundingClientRect().toJSON() as DOMRect));
      expect(boxes.filter((a) => boxes.some((b) => a !== b && overlap(a, b)))).toEqual([]);
      expect(boxes.find((box) => overlap(box, canvas))?.width).toBeGreaterThan(140);
      await screenshot(page, `export-${id}`);

      await page.getByRole('textbox', { name: 'Workflow name' }).fill('Saved again');
      await page.keyboard.press('Control+s');
      await editor.saved();
      const after = JSON.parse(await draftText(weir, id)) as Stored;
      expect(after.name).toBe('Saved again');
      expect(meaningOf(after)).toEqual(meaningOf(before));
    });
  }
});

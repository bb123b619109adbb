import { readFileSync } from 'node:fs';
import { checkScreen, expect, screenshot, test } from './support';
import { createDraft, draftText, EditorScreen } from './support/editor';

const greeting = `
id: greeting
name: Greeting
inputs: {who: name.data}
nodes:
  name: {type: text_input, label: Name}
  shout: {type: text_processor, label: Shout, config: {operation: uppercase}}
  reply: {type: text_output, label: Reply, config: {text: 'Hello, {{ "Shout".text }}'}}
edges:
  - name.text -> shout.text
  - shout.trigger -> reply.trigger
outputs: {reply: reply.text}
`;

test('edits are undone, and renamed or pasted nodes keep their references', async ({ page, weir }) => {
  await createDraft(weir, greeting);
  await weir.api('POST', '/workflows', { document: { id: 'other', name: 'Other' } });
  const editor = await new EditorScreen(page).open('greeting');
  const { keyboard } = page;

  await test.step('rename', async () => {
    await editor.select('Shout');
    await keyboard.press('F2');
    await expect(editor.field('Node name')).toBeFocused();
    await keyboard.type('Say it loud\n');
    await editor.select('Reply');
    await expect(editor.field('Text')).toHaveText('Hello, {{ "Say it loud".text }}');
    await keyboard.press('Control+z');
    await expect(editor.field('Text')).toHaveText('Hello, {{ "Shout".text }}');
    await expect(editor.button('Undo')).toBeDisabled();
    await keyboard.press('Control+Shift+z');
    await expect(editor.node('Say it loud')).toBeVisible();
  });

  await test.step('insert on an edge', async () => {
    await editor.edges.first().click({ force: true, button: 'right' });
    await page.getByRole('menuitem', { name: 'Insert a node' }).click();
    await editor.pickByKeys('replace');
    await expect(page.getByLabel(/^Data edge from Text Replace, .* to Say it loud/)).toBeAttached();
    await expect(editor.edges).toHaveCount(3);
    await editor.button('Undo').click();
    await expect(editor.edges).toHaveCount(2);
  });

  await test.step('select several, duplicate and delete', async () => {
    await editor.button('Show the whole workflow').click();
    await editor.select('Say it loud');
    await editor.node('Reply').locator('.node-title').click({ modifiers: ['Shift'] });
    await expect(editor.inspector).toContainText('2 nodes selected');
    await keyboard.press('Control+c');
    await keyboard.press('Control+d');
    await expect(editor.nodes).toHaveCount(5);
    await expect(editor.edges).toHaveCount(3);
    await editor.nodes.last().click({ button: 'right' });
    await screenshot(page, 'editor-menu');
    await page.getByRole('menuitem', { name: 'Delete' }).click();
    await expect(editor.nodes).toHaveCount(3);
    await editor.saved();
  });

  await test.step('paste into another workflow', async () => {
    await editor.open('other');
    await keyboard.press('Control+v');
    await expect(editor.nodes).toHaveCount(2);
    await expect(editor.edges).toHaveCount(1);
    await editor.select('Reply');
    await expect(editor.field('Text')).toHaveText('Hello, {{ "Say it loud".text }}');
    await editor.button('Add a note').click();
    await editor.field('Content').fill('**Mind** <img src=x onerror=alert(1)> [this](javascript:alert(1))');
    await expect(page.locator('.note-text strong')).toHaveText('Mind');
    await expect(page.locator('.note-text').locator('img, [href^=javascript]')).toHaveCount(0);
  });
});

test('a workflow is built, tested and published by keyboard alone', async ({ page, weir }) => {
  await weir.api('POST', '/workflows', { document: { id: 'keys', name: 'Keys' } });
  const editor = await new EditorScreen(page).open('keys');
  const { keyboard } = page;

  await keyboard.press('n');
  await editor.pickByKeys('text input');
  await expect(editor.node('Text Input')).toBeFocused();
  await keyboard.press('F2');
  await editor.tabTo(editor.field('Default value'));
  await keyboard.type('by keys');
  await keyboard.press('Escape');
  await expect(editor.node('Text Input')).toBeFocused();
  await keyboard.press('c');
  await editor.pickByKeys('text');
  await editor.pickByKeys('text output');
  await expect(editor.edges).toHaveCount(1);

  await keyboard.press('/');
  await editor.pickByKeys('by keys');
  await expect(editor.node('Text Input')).toBeFocused();
  const before = await editor.middleOf(editor.node('Text Input'));
  await keyboard.press('ArrowDown');
  await expect.poll(async () => (await editor.middleOf(editor.node('Text Input'))).y).toBeGreaterThan(before.y);

  await editor.tabTo(editor.edges.first(), 'Shift+Tab');
  await keyboard.press('Enter');
  await expect(editor.inspector).toContainText('Carries a value');
  await screenshot(page, 'editor-edge');
  await keyboard.press('Delete');
  await expect(editor.edges).toHaveCount(0);
  await keyboard.press('Control+z');

  await keyboard.press('Shift+t');
  await editor.ran();
  await editor.tabTo(editor.button(/Text Output/, editor.panel));
  await keyboard.press('Enter');
  await expect(editor.inspector.getByRole('group', { name: 'Input' })).toContainText('by keys');

  await keyboard.press('?');
  await checkScreen(page, 'editor-shortcuts');
  await keyboard.press('Escape');
  await keyboard.press('Shift+p');
  await expect(editor.dialog.getByLabel('What changed')).toBeFocused();
  await keyboard.type('First\n');
  await expect(page.locator('.standing')).toContainText('Version 1 is live');
});

test('a workflow goes out and comes in again in each format', async ({ page, weir }) => {
  await createDraft(weir, greeting);
  await weir.api('POST', '/workflows', { document: { id: 'other', name: 'Other' } });
  const editor = await new EditorScreen(page).open('greeting');
  const { dialog } = editor;

  await editor.choose('Export…');
  const files = [];
  for (const [format, sign] of [['Short YAML', /name\.text -> shout\.text/], ['FlowDrop JSON', /"sourceHandle"/], ['Drupal YAML', /^label: Greeting/m]] as const) {
    await dialog.getByRole('tab', { name: format }).click();
    await expect(dialog.getByRole('textbox', { name: format })).toHaveValue(sign);
    const [download] = await Promise.all([page.waitForEvent('download'), editor.button('Download').click()]);
    files.push({ name: download.suggestedFilename(), mimeType: 'text/plain', buffer: readFileSync(await download.path()) });
  }
  await checkScreen(page, 'editor-export');

  await editor.open('other');
  await editor.button('Import…').click();
  await dialog.getByRole('textbox').fill('nodes:\n  a: {type: logger\nedges: []');
  await editor.button('Import', dialog).click();
  await expect(dialog.locator('.notice')).toContainText(/Line \d/);
  await checkScreen(page, 'editor-import');
  await page.keyboard.press('Escape');

  for (const file of files) {
    await editor.choose('Import…');
    await dialog.locator('input[type=file]').setInputFiles(file);
    await editor.button('Import', dialog).click();
    await expect(editor.nodes).toHaveCount(3);
    await editor.saved();
    expect(await weir.api('POST', '/workflows/other/runs', { draft: true, wait: true, inputs: { who: 'you' } }), file.name).toMatchObject({ outputs: { reply: 'Hello, YOU' } });
    await editor.button('Undo').click();
  }

  // As editors on Windows save it.
  const windows = greeting.replace('Hello', 'Grüß dich').replaceAll('\n', '\r\n');
  const choose = (buffer: Buffer) => dialog.locator('input[type=file]').setInputFiles({ name: 'greeting.yaml', mimeType: 'text/plain', buffer });
  await editor.choose('Import…');
  for (const encoding of ['utf16le', 'utf8'] as const) {
    await choose(Buffer.from(windows, 'latin1'));
    await expect(dialog).toContainText('not UTF-8');
    await choose(Buffer.from(`\ufeff${windows}`, encoding));
    await expect(dialog.getByRole('textbox')).toHaveValue(/Grüß dich/);
  }
  await editor.button('Import', dialog).click();
  await editor.inspector.getByRole('tab', { name: 'Settings' }).click();
  await editor.field('Time limit').fill('30');
  await checkScreen(page, 'editor-settings');
  await editor.saved();
  const draft = await draftText(weir, 'other');
  expect(draft).toContain('Grüß dich');
  expect(JSON.parse(draft)).toMatchObject({ id: 'other', metadata: { orchestrator_settings: { timeout: 30 } } });
});

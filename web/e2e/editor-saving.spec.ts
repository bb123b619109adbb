import { checkScreen, expect, screenshot, test } from './support';
import { createDraft, draftText, EditorScreen } from './support/editor';

const pair = `
id: pair
name: Pair
nodes:
  left: {type: text_output, label: Left, config: {text: one}}
  right: {type: text_output, label: Right, config: {text: two}}
outputs: {left: left.text, right: right.text}
`;

async function write(editor: EditorScreen, node: string, text: string): Promise<void> {
  await editor.select(node);
  await editor.field('Text').fill(text);
}

test('H29: two tabs lose neither edit, and a draft never changes what is published', async ({ page, context, weir }) => {
  await weir.publish(pair);
  const first = await new EditorScreen(page).open('pair');
  const second = await new EditorScreen(await context.newPage()).open('pair');
  const outputs = async (draft: boolean) => (await weir.api<{ outputs: unknown }>('POST', '/workflows/pair/runs', { draft, wait: true })).outputs;

  await write(first, 'Left', 'first');
  await first.saved();
  await write(second, 'Right', 'second');
  await second.button('Resolve…').click();
  expect(await outputs(true)).toEqual({ left: 'first', right: 'two' });
  await second.button('Combine them').click();
  await second.saved();
  expect(await outputs(true)).toEqual({ left: 'first', right: 'second' });

  await write(first, 'Right', 'clash');
  await first.button('Resolve…').waitFor();
  page.once('dialog', (leaving) => void leaving.accept());
  await page.reload();
  await first.button('Resolve…').click();
  await expect(first.dialog.locator('.notice')).toContainText('Right');
  await checkScreen(page, 'editor-conflict');
  await first.button('Save mine as a copy').click();
  await first.saved();
  const { items } = await weir.api<{ items: { id: string }[] }>('GET', '/workflows');
  expect(await draftText(weir, items.find(({ id }) => id !== 'pair')?.id ?? '')).toContain('clash');
  expect(await outputs(true)).toEqual({ left: 'first', right: 'second' });
  expect(await outputs(false)).toEqual({ left: 'one', right: 'two' });
});

test('H29: going Back, a lost connection and a closed tab lose no edit', async ({ page, context, weir }) => {
  await createDraft(weir, pair);
  await page.goto('/');
  await page.getByRole('link', { name: 'Pair' }).first().click();
  const editor = new EditorScreen(page);
  await write(editor, 'Left', 'then back');
  await page.goBack();
  await expect.poll(() => draftText(weir, 'pair')).toContain('then back');

  await page.goForward();
  await editor.saved();
  await weir.stop();
  await write(editor, 'Left', 'while away');
  await expect(page.getByText('Your edits are kept in this browser')).toBeVisible();
  await screenshot(page, 'editor-offline');
  await weir.start();
  await editor.saved();
  expect(await draftText(weir, 'pair')).toContain('while away');

  await weir.stop();
  await write(editor, 'Right', 'then closed');
  await expect(page.getByText('Your edits are kept in this browser')).toBeVisible();
  await page.close();
  await weir.start();
  const again = await new EditorScreen(await context.newPage()).open('pair');
  await expect(again.page.getByText('Your unsaved edits are back.')).toBeVisible();
  await again.saved();
  expect(await draftText(weir, 'pair')).toMatch(/while away.*then closed/s);
});

test('H35: settings, members and types that the editor does not know survive an edit', async ({ page, weir }) => {
  const odd = '{"z":9007199254740993,"10":1.50,"2":[null,{}],"__proto__":{"a":""}}';
  const node = (id: string, type: string, x: number) =>
    `{"id":"${id}","position":{"x":${x},"y":10},"later":${odd},"data":{"label":"${id}","metadata":{"node_type_id":"${type}"},"config":{"text":"before","hidden":${odd}}}}`;
  await weir.api('POST', '/workflows', `{"document":{"id":"odd","name":"Odd","later":${odd},"nodes":[${node('Known', 'text_output', 10)},${node('Foreign', 'site_special', 350)}],"edges":[]}}`);
  const before = await draftText(weir, 'odd');
  expect(before.match(/9007199254740993/g)).toHaveLength(5);

  const editor = await new EditorScreen(page).open('odd');
  await editor.select('Foreign');
  await expect(editor.inspector).toContainText('This server has no node type “site_special”');
  await checkScreen(page, 'editor-unknown');
  await write(editor, 'Known', 'after');
  await editor.saved();
  expect(await draftText(weir, 'odd')).toBe(before.replace('"before"', '"after"'));

  await editor.button('Publish').click();
  await expect(editor.dialog).toContainText('These errors must be mended first.');
  await expect(editor.button('Publish', editor.dialog)).toBeDisabled();
  await editor.button(/Foreign/, editor.dialog).click();
  await expect(editor.field('Node name')).toHaveValue('Foreign');
});

test.describe('signed in', () => {
  test.use({ asAdmin: false });
  const password = 'correct horse battery';

  test('an expired sign-in loses no edit, and a viewer can only look', async ({ page, context, weir }) => {
    await createDraft(weir, pair);
    const signIn = async (role: string) => {
      await weir.api('POST', '/users', { name: role, password, roles: [role] });
      expect((await page.request.post('/api/v1/session', { data: { name: role, password } })).ok()).toBe(true);
      return new EditorScreen(page).open('pair');
    };
    const editor = await signIn('editor');
    await context.clearCookies();
    await write(editor, 'Left', 'while signed out');
    await editor.dialog.getByLabel('Password').fill(password);
    await page.keyboard.press('Enter');
    await editor.saved();
    expect(await draftText(weir, 'pair')).toContain('while signed out');

    await signIn('viewer');
    await editor.select('Left');
    await expect(editor.inspector).toContainText('while signed out');
    await expect(editor.button('Publish')).toHaveCount(0);
    await checkScreen(page, 'editor-viewer');
  });
});

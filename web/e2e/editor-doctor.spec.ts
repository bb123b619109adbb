import { checkScreen, expect, test } from './support';
import { createDraft, EditorScreen } from './support/editor';

test('an author replaces or removes a node of an unknown type, and undoes that', async ({ page, weir }) => {
  await createDraft(
    weir,
    `{id: moved, name: Moved, edges: [ask.text -> crm.message, ask.txt -> log.message], nodes: {
      ask: {type: text_input, label: Ask}, crm: {type: acme_crm, label: Customer}, log: {type: logger, label: Log}}}`,
  );
  const editor = await new EditorScreen(page).open('moved');
  const { panel, inspector } = editor;
  await expect(editor.node('Customer')).toContainText('Unknown type acme_crm');
  await editor.button('2 problems').click();
  await editor.select('Customer');
  await checkScreen(page, 'doctor');

  await editor.button('Remove the node', panel).click();
  await expect(editor.nodes).toHaveCount(2);
  await editor.button('Undo').click();
  await expect(editor.edges).toHaveCount(2);

  await editor.select('Customer');
  await inspector.getByLabel('Change the type to').selectOption('logger');
  await editor.button('Apply', inspector).click();
  await expect(editor.button('1 problem')).toBeVisible();
  await expect(panel.getByLabel('Use the port')).toHaveValue('text');
  await editor.button('Apply', panel).click();
  await expect(editor.button('No problems')).toBeVisible();
});

test('a secret and a credential that the server lacks are among the problems', async ({ page, weir }) => {
  const config = `{url: 'https://shop.example', credential: shop, headers: {X-Key: '\${{ secrets.KEY }}'}}`;
  await createDraft(weir, `{id: lacking, confirm: false, nodes: {get: {type: http_request, label: Fetch, config: ${config}}}}`);
  const editor = await new EditorScreen(page).open('lacking');
  await editor.button('2 problems').click();
  await expect(editor.panel).toContainText('weir credentials set shop');
  await expect(editor.panel).toContainText('weir secrets set KEY');
});

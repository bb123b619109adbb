import { checkScreen, expect, screenshot, test } from './support';
import { createDraft, EditorScreen } from './support/editor';

const relay = `
id: relay
name: Relay
nodes:
  read: {type: json_to_data, label: Read, config: {json: '{"id": 1}'}}
  pick: {type: data_mapper, label: Pick, inputs: [order], outputs: {same: order}}
  write: {type: data_to_json, label: Write}
edges: [read.data -> pick.order, pick.same -> write.data]
outputs: {text: write.json}
`;

test('H5: a pin keeps every digit and its key order, and never reaches production', async ({ page, weir }) => {
  await weir.publish(relay);
  const editor = await new EditorScreen(page).open('relay');
  const { inspector, dialog, panel } = editor;
  const exact = '{"id":9007199254740993,"z":1,"a":2,"10":3,"2":4}';
  const steps = panel.getByRole('list', { name: 'Steps' }).getByRole('listitem');

  await editor.select('Pick', 'Data');
  await editor.button('Run up to this node').click();
  await editor.ran();
  await expect(steps).toHaveText([/Read/, /Pick/]);

  await editor.select('Read');
  await editor.button('Write an output').click();
  await dialog.getByRole('textbox').fill('[1]');
  await editor.button('Pin', dialog).click();
  await expect(dialog).toContainText('Write a JSON object');
  await checkScreen(page, 'editor-pin');
  await dialog.getByRole('textbox').fill(`{"data": ${exact}}`);
  await editor.button('Pin', dialog).click();
  await expect(inspector.getByRole('group', { name: 'Pinned output' })).toContainText(/id: 9007199254740993\s*z: 1\s*a: 2\s*10: 3\s*2: 4/);

  await page.reload();
  await expect(editor.node('Read')).toContainText('Pinned');
  await editor.select('Pick', 'Settings');
  await expect(inspector.getByLabel(/^Preview of/)).toContainText(exact);
  await editor.button('Run only this node').click();
  await expect(inspector.getByRole('group', { name: 'Output' })).toContainText(/id: 9007199254740993\s*z: 1\s*a: 2\s*10: 3\s*2: 4/);
  await editor.button('Test').click();
  await expect(panel.getByRole('group', { name: 'Outputs' })).toContainText(exact);

  await editor.button('Publish').click();
  await editor.button('Publish', dialog).click();
  await expect(dialog).toBeHidden();
  expect(await weir.api('POST', '/workflows/relay/runs', { wait: true })).toMatchObject({ outputs: { text: '{"id":1}' } });

  await editor.select('Read', 'Data');
  await screenshot(page, 'editor-pinned');
  await editor.button('Unpin').click();
  await editor.button('Test').click();
  await expect(panel.getByRole('group', { name: 'Outputs' })).toContainText('{"id":1}');
});

const asking = `
id: asking
name: Asking
nodes:
  ask: {type: text_input_interrupt, label: Ask, config: {message: Which order?}}
  read: {type: json_to_data, label: Read, confirm: true}
  share: {type: data_mapper, label: Share, inputs: [order], outputs: {each: order.id / 0}}
edges: [ask.text -> read.json, read.data -> share.order]
`;

test('a test is watched on the canvas while it asks, and shows where it failed', async ({ page, weir }) => {
  await createDraft(weir, asking);
  const editor = await new EditorScreen(page).open('asking');
  const { panel } = editor;
  await editor.button('Test').click();
  await expect(editor.node('Ask')).toContainText('Waiting');
  await checkScreen(page, 'editor-question');
  await panel.getByRole('textbox').fill('{"id": 7}');
  await panel.locator('button[type=submit]').click();
  await expect(editor.node('Read')).toContainText('Waiting');
  await screenshot(page, 'editor-gate');
  await editor.button('Approve', panel).click();
  await editor.ran('Failed');
  await editor.button('Inspect').click();
  await expect(editor.inspector).toContainText(/by zero/i);
  await checkScreen(page, 'editor-failed');
});

test('a test that waits for the clock says until when, and asks nobody', async ({ page, weir }) => {
  await createDraft(weir, '{id: sleepy, name: Sleepy, nodes: {wait: {type: delay, label: Sleep, config: {value: 1, unit: days}}}}');
  const editor = await new EditorScreen(page).open('sleepy');
  await editor.button('Test').click();
  await expect(editor.panel).toContainText('Sleep waits until');
  await expect(editor.panel).not.toContainText('somebody who may answer');
});

import { checkScreen, expect, test } from './support';
import { createDraft, draftText, EditorScreen } from './support/editor';

const welcome = `
id: welcome
name: Welcome
nodes:
  name: {type: text_input, label: Name, config: {defaultValue: Ada}}
  tell: {type: send_email, label: Tell, confirm: false, config: {to: ada@example.com, subject: Welcome}}
  log: {type: logger, label: Log}
edges: [name.text -> tell.text, tell.message_id -> log.message]
`;

test.use({ hasMail: true });

test('a stand-in is marked, and the author can choose the real call', async ({ page, weir, mailbox }) => {
  await createDraft(weir, welcome);
  const editor = await new EditorScreen(page).open('welcome');
  const { inspector, panel } = editor;
  await editor.button('Test').click();
  await editor.ran();
  await expect(editor.node('Tell')).toContainText('Stand-in');
  await editor.select('Tell', 'Data');
  await expect(inspector).toContainText('A stand-in answered. No mail was sent. It would have gone to ada@example.com');
  await checkScreen(page, 'editor-stand-in');

  await editor.select('Tell', 'Settings');
  await inspector.getByLabel('In a test').selectOption({ label: 'Real' });
  await checkScreen(page, 'editor-in-a-test');
  await editor.saved();
  expect(await draftText(weir, 'welcome')).toContain('"inTest": "real"');
  expect(mailbox.letters).toEqual([]);
  await editor.button('Test').click();
  expect((await mailbox.to('ada@example.com')).text).toBe('Ada');
  await editor.ran();
  await expect(editor.node('Tell')).not.toContainText('Stand-in');

  await editor.button('More ways to test').click();
  await page.getByRole('menuitem', { name: 'Test with all stand-ins' }).click();
  await expect(editor.node('Tell')).toContainText('Stand-in');
  const dryRun = await panel.getByRole('link').getAttribute('href');
  await editor.button('Clear', panel).click();
  await page.keyboard.press('Control+Enter');
  await expect(panel.getByRole('link')).not.toHaveAttribute('href', dryRun!);
  await editor.ran();
  await panel.getByRole('link').click();
  await page.getByRole('button', { name: /Tell.*Stand-in/ }).click();
  await expect(page.getByRole('region', { name: 'Step', exact: true })).toContainText('A stand-in answered.');
  await checkScreen(page, 'run-stand-in');
  expect(mailbox.letters).toHaveLength(1);
});

test('a test goes step by step, through a crash', async ({ page, weir }) => {
  await createDraft(weir, welcome);
  const editor = await new EditorScreen(page).open('welcome');
  const { inspector, panel } = editor;
  await editor.button('More ways to test').click();
  await page.getByRole('menuitem', { name: 'Test step by step' }).click();
  await expect(panel).toContainText('Paused before Tell.');
  await editor.select('Name', 'Data');
  await expect(inspector.getByRole('group', { name: 'Output' })).toContainText('Ada');
  await checkScreen(page, 'editor-stepping');

  await weir.stop();
  await weir.start();
  await editor.button('Next step', panel).click();
  await expect(panel).toContainText('Paused before Log.');
  await editor.button('Continue', panel).click();
  await editor.ran();

  await page.keyboard.press('Shift+S');
  await expect(panel).toContainText('Paused before Tell.');
  await page.keyboard.press('s');
  await expect(panel).toContainText('Paused before Log.');
});

import { checkScreen, expect, test } from './support';
import { createDraft, draftText, EditorScreen } from './support/editor';

test.use({ hasModel: true });

const head = `
name: Greeting
inputs: {name: ask.data}
nodes:
  ask: {type: text_input, label: Name}`;

const changed = `${head}
  greet: {type: prompt_template, label: Greet, inputs: [name], config: {template: "<b>Hello</b>, {{ name }}"}}
edges: [ask.text -> greet.name]
outputs: {greeting: greet.prompt}`;

const propose = (yaml: string) => ({ calls: [{ name: 'propose_change', arguments: JSON.stringify({ summary: 'Greet the person by name.', yaml }) }] });

test('an author reviews what the assistant proposes, accepts it, and can take it back', async ({ page, weir, model }) => {
  const id = await createDraft(weir, `id: greeting${head.replace('label: Name', 'label: Name, position: {x: 30, y: 70}')}`);
  const editor = await new EditorScreen(page).open(id);
  await editor.button('Assistant').click();
  const panel = page.getByRole('complementary', { name: 'Assistant' });
  await expect(panel).toContainText('The assistant proposes, and you decide.');
  await checkScreen(page, 'assistant-empty');

  await model.script(propose(changed.replace('greet.name', 'greet.nam')), propose(changed), { text: 'This adds a **template**.' });
  await panel.getByRole('textbox').fill('Greet them');
  await page.keyboard.press('Enter');
  await expect(panel.getByRole('log')).toContainText('This adds a template.');
  const proposal = panel.getByRole('region', { name: 'Proposed change' });
  await expect(proposal).toHaveCount(1);
  await checkScreen(page, 'assistant-proposal');

  await editor.button('Review').click();
  await expect(editor.dialog.getByRole('group', { name: 'Changes' })).toContainText('<b>Hello</b>, {{ name }}');
  await checkScreen(page, 'assistant-review');
  await editor.button('Not now').click();
  await expect(editor.nodes).toHaveCount(1);

  await editor.button('Review').click();
  await editor.button('Accept').click();
  await expect(proposal).toContainText('Accepted');
  await expect(editor.edges).toHaveCount(1);
  await expect.poll(() => draftText(weir, id)).toContain('prompt_template');
  const [ask, greet] = (JSON.parse(await draftText(weir, id)) as { nodes: { position: { x: number; y: number } }[] }).nodes.map(({ position }) => position);
  expect([ask, greet?.y]).toEqual([{ x: 30, y: 70 }, 70]);
  expect(await weir.api('POST', `/workflows/${id}/runs`, { draft: true, wait: true, inputs: { name: 'Ada' } })).toMatchObject({ outputs: { greeting: '<b>Hello</b>, Ada' } });
  await checkScreen(page, 'assistant-accepted');

  await editor.button('Undo').click();
  await expect(editor.nodes).toHaveCount(1);
  await page.getByRole('textbox', { name: 'Workflow name' }).fill('Renamed');
  await editor.button('Review').click();
  await expect(proposal).toContainText('The draft has changed since');

  await editor.saved();
  await page.reload();
  await editor.button('Assistant').click();
  await expect(panel).toContainText('Greet them');
  await editor.button('Clear the conversation').click();
  await expect(panel).toContainText('The assistant proposes, and you decide.');
});

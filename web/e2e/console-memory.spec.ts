import { button, choose, field, goTo, row, send } from './console-support';
import { checkScreen, expect, test } from './support';

const notes = `
id: notes
name: Notes
nodes:
  chat: {type: chat_input}
  buffer: {type: conversation_buffer, config: {role: user}}
  read: {type: memory_read, config: {key: limits}}
  reply: {type: chat_output}
edges: [chat.message -> buffer.content, read.value -> reply.message]`;

test('memory is viewed, added to, edited and forgotten', async ({ page, weir }) => {
  await weir.publish(notes);
  await page.goto('/');
  await goTo(page, 'Memory');
  await expect(page.getByText('Nothing is remembered yet')).toBeVisible();
  const dialog = page.getByRole('dialog');
  await button(page, 'New value').click();
  await field(dialog, 'Workflow').selectOption('Notes');
  await field(dialog, 'Written as').selectOption('JSON');
  await send(page, 'Create', { Key: 'limits', Value: '{"z": 9007199254740993, ' });
  await expect(dialog).toContainText('The value is not JSON');
  await checkScreen(page, 'memory-new');
  await send(page, 'Create', { Value: '{"z": 9007199254740993, "a": 1}', 'Expires (optional)': '2999-01-01T12:00' });
  await expect(row(page, 'limits')).toContainText('Expires in');

  const { id } = await weir.api<{ id: string }>('POST', '/sessions', { workflow_id: 'notes' });
  const say = async (content: string) => (await weir.api<{ messages: { content: string }[] }>('POST', `/sessions/${id}/turns`, { content, wait: true })).messages[1]?.content;
  expect(await say('Hello')).toMatch(/"z": ?9007199254740993,\s*"a": ?1/);
  await page.reload();
  await expect(row(page, 'chat_history')).toContainText('A session');
  await checkScreen(page, 'memory');

  await button(page, 'chat_history').click();
  await checkScreen(page, 'memory-value');
  await button(dialog, 'Edit').click();
  await expect(field(dialog, 'Value')).toHaveValue(/"content": "Hello"/);
  await say('Meanwhile');
  await send(page, 'Save', { Value: '[]' });
  await expect(dialog).toContainText('has changed this value since you opened it');
  await button(dialog, 'Cancel').click();

  await choose(page, 'limits', 'Edit');
  await field(dialog, 'Written as').selectOption('Text');
  await send(page, 'Save', { Value: 'None at all' });
  await expect(row(page, 'None at all')).toContainText('Expires in');
  expect(await say('And now?')).toBe('None at all');

  await page.getByRole('searchbox').fill('HISTORY');
  await expect(row(page, 'limits')).toHaveCount(0);
  await choose(page, 'chat_history', 'Delete');
  await send(page, 'Delete');
  await expect(row(page, 'chat_history')).toHaveCount(0);
  expect(await weir.api('GET', '/memory')).toMatchObject({ total: 1 });
});

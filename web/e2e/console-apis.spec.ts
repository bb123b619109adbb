import { button, choose, field, goTo, row, send } from './console-support';
import { checkScreen, expect, test } from './support';
import { createDraft, EditorScreen } from './support/editor';

test.use({ flags: ['--allow-host', '127.0.0.1'] });

const document = (more = ''): string => `openapi: 3.1.0
info: {title: Flows API, version: '1'}
servers: [url: /api/v1]
paths:
  /workflows/{id}:
    parameters: [{name: id, in: path, description: The workflow's id., schema: {type: string}}]
    get: {operationId: getWorkflow, summary: Get a workflow, responses: {200: {content: {application/json: {schema: {properties: {name: {type: string}}}}}}}}
    delete: {operationId: deleteWorkflow, summary: Delete a workflow}
  /runs:
    get: {operationId: listRuns, summary: List runs}
    post: {requestBody: {$ref: 'bodies.yaml#/Run'}}
${more}`;

test('a document is imported, used, imported again and deleted', async ({ page, weir }) => {
  await weir.api('PUT', '/credentials/own', { kind: 'bearer', hosts: ['127.0.0.1'], secret: weir.token });
  const dialog = page.getByRole('dialog');
  await page.goto('/');
  await goTo(page, 'APIs');
  await button(page, 'Import an API').click();
  await send(page, 'Next', { 'OpenAPI document': 'swagger: "2.0"' });
  await expect(dialog).toContainText('This is a Swagger 2 document');
  await dialog.locator('input[type=file]').setInputFiles({ name: 'flows.yaml', mimeType: 'text/yaml', buffer: Buffer.from(document()) });
  await expect(field(dialog, 'OpenAPI document')).toHaveValue(/Flows API/);
  await send(page, 'Next');

  await expect(dialog).toContainText('POST /runs: it refers to "bodies.yaml#/Run"');
  await expect(dialog).toContainText('The document says only /api/v1.');
  await field(dialog, 'Filter operations').fill('runs');
  await button(dialog, 'Select none').click();
  await field(dialog, 'Filter operations').clear();
  await expect(dialog).toContainText('2 of 3 operations chosen');
  await field(dialog, 'Credential').selectOption('own');
  await checkScreen(page, 'console-apis-choose');
  await send(page, 'Import', { 'Base URL': `${weir.url}/api/v1` });
  await expect(row(page, 'Flows API')).toContainText('own');
  await checkScreen(page, 'console-apis');
  await button(page, '2 operations').click();
  await expect(row(page, 'api_flows__delete_workflow')).toContainText('Asks first');
  await expect(row(page, 'api_flows__get_workflow')).toContainText('Read-only');
  await checkScreen(page, 'console-apis-operations');

  const text = 'id: caller\nname: Caller\nnodes: {call: {type: api_flows__get_workflow, label: Call, config: {id: caller}}}\noutputs: {name: call.name}';
  const editor = await new EditorScreen(page).open(await createDraft(weir, text));
  await editor.select('Call');
  await expect(editor.inspector).toContainText("The workflow's id.");
  await expect(field(editor.inspector, 'Credential')).toHaveValue('own');
  await checkScreen(page, 'editor-api-node');
  expect(await weir.text('POST', '/workflows/caller/runs', { draft: true, wait: true })).toContain('"outputs":{"name":"Caller"}');

  await page.goto('/apis');
  await choose(page, 'Flows API', 'Import a newer document');
  await send(page, 'Next', { 'OpenAPI document': document('  /users: {get: {summary: List users}}') });
  await expect(dialog).toContainText('2 of 4 operations chosen');
  await dialog.getByRole('checkbox', { name: 'List users' }).check();
  await send(page, 'Import');
  await expect(row(page, 'Flows API')).toContainText('3 operations');

  await choose(page, 'Flows API', 'Edit');
  await dialog.getByRole('checkbox', { name: 'Delete a workflow' }).uncheck();
  await expect(dialog).toContainText('will no longer start: api_flows__delete_workflow.');
  await send(page, 'Save', { Name: 'Flows' });
  await expect(row(page, 'Flows')).toContainText('2 operations');
  await choose(page, 'Flows', 'Delete');
  await send(page, 'Delete');
  await expect(page.getByText('No APIs yet')).toBeVisible();
});

test('a connector needs no import, and takes an id as text or as a number', async ({ page, weir }) => {
  const editor = await new EditorScreen(page).open(await createDraft(weir, 'id: tell\nnodes: {send: {type: telegram_send_message, label: Send, config: {credential: bot, text: Hello}}}'));
  await editor.select('Send');
  await editor.inspector.getByLabel('Chat id').click();
  await page.keyboard.type('@orders');
  await expect.poll(() => weir.text('GET', '/workflows/tell')).toContain('"chat_id":"@orders"');
  await checkScreen(page, 'editor-connector');
});

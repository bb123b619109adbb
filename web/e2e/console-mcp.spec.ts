import { button, choose, row, send } from './console-support';
import { checkScreen, expect, test } from './support';
import { createDraft, EditorScreen } from './support/editor';

test.use({ flags: ['--allow-host', '127.0.0.1'] });

const double = 'id: double\nname: Double\ndescription: Doubles a number.\ninputs: {n: sum.n}\nnodes: {sum: {type: data_mapper, inputs: [n], outputs: {twice: n * 2}}}\noutputs: {twice: sum.twice}';

test('a workflow is offered as a tool, and a registered server gives node types', async ({ page, weir }) => {
  const editor = await new EditorScreen(page).open(await createDraft(weir, double));
  await editor.inspector.getByRole('tab', { name: 'Settings' }).click();
  await editor.inspector.getByLabel('Offer as an MCP tool').check();
  await expect.poll(() => weir.text('GET', '/workflows/double')).toContain('"mcp_tool":true');
  await weir.api('POST', '/workflows/double/publish', {});
  await weir.api('PUT', '/secrets/OWN', { value: weir.token });

  await page.goto('/mcp-servers');
  await button(page, 'Add a server').click();
  await send(page, 'Connect', { Name: 'This Weir', URL: `${weir.url}/mcp`, Headers: 'Bearer wrong' });
  await expect(editor.dialog).toContainText('Headers: line 1 needs a name');
  await send(page, 'Connect', { Headers: 'Authorization: Bearer wrong' });
  await expect(editor.dialog).toContainText('answered 401');
  await checkScreen(page, 'console-mcp-server');
  await send(page, 'Connect', { Headers: 'Authorization: Bearer ${{ secrets.OWN }}' });
  await expect(row(page, 'This Weir')).toContainText('12 tools');
  await checkScreen(page, 'console-mcp');

  await choose(page, 'This Weir', 'Edit');
  await editor.dialog.getByRole('checkbox').check();
  await send(page, 'Connect');
  await button(page, '12 tools').click();
  await expect(row(page, 'mcp_this_weir__double')).toContainText('Asks first');
  await expect(row(page, 'mcp_this_weir__weir_get_guide')).toContainText('Read-only');
  await checkScreen(page, 'console-mcp-tools');

  await editor.open(await createDraft(weir, 'id: caller\nnodes: {call: {type: mcp_this_weir__double, label: Call}}'));
  await editor.select('Call');
  await expect(editor.inspector).toContainText('Doubles a number.');
  await checkScreen(page, 'editor-mcp-node');

  await page.goto('/mcp-servers');
  await weir.api('POST', '/workflows/double/unpublish', {});
  await choose(page, 'This Weir', 'Read its tools again');
  await expect(row(page, 'This Weir')).toContainText('11 tools');
  await choose(page, 'This Weir', 'Delete');
  await send(page, 'Delete');
  await expect(page.getByText('No MCP servers yet')).toBeVisible();
});

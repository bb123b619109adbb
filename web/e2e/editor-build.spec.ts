import { checkScreen, expect, screenshot, test } from './support';
import { EditorScreen } from './support/editor';

test('a branch and a loop are built by mouse, tested, published and restored', async ({ page, weir }) => {
  await weir.api('POST', '/workflows', { document: { id: 'orders', name: 'Review large orders' } });
  const editor = await new EditorScreen(page).open('orders');
  const { inspector, dialog, panel } = editor;
  const rename = (name: string) => editor.field('Node name').fill(name);
  const fit = () => editor.button('Tidy up').click();
  await checkScreen(page, 'editor-empty');

  await test.step('draw it', async () => {
    await page.getByRole('searchbox', { name: 'Search nodes' }).fill('each');
    await editor.button(/^ForEach Loop/).dragTo(page.locator('.react-flow__pane'), { targetPosition: { x: 150, y: 200 } });
    await page.getByRole('searchbox', { name: 'Search nodes' }).clear();
    await rename('Each order');

    await editor.drag(editor.port('Each order', 'outputs', 'current_item'), { x: 70, y: -60 });
    await expect(dialog.getByRole('option', { name: /^Note/ })).toHaveCount(0);
    await checkScreen(page, 'editor-picker');
    await editor.pick('Condition');
    await rename('Is it large?');
    await editor.button('Add to Branches').click();
    await page.keyboard.type('large');
    await editor.field('Value of Branches 1').fill('current_item.total >');
    await expect(inspector.locator('.field-problem')).toContainText(/^The expression .* is not valid/);
    await expect(editor.node('Is it large?').locator('.badge[data-tone=danger]')).toBeVisible();
    await editor.button('1 problem').click();
    await checkScreen(page, 'editor-problem');
    await editor.append('Value of Branches 1', ' 100');
    await expect(editor.button('No problems')).toBeVisible();
    await editor.button('Close the panel').click();

    for (const [branch, name, y] of [['large', 'Hold it', -50], ['else', 'Ship it', 170]] as const) {
      await editor.drag(editor.port('Is it large?', 'outputs', branch), { x: 50, y });
      await editor.pick('Prompt Template');
      await rename(name);
      await editor.field('Template').fill(name === 'Hold it' ? 'Hold order ' : 'Ship order {{ current_item.id }}');
      await fit();
      await editor.drag(editor.port('Each order', 'outputs', 'current_item'), editor.node(name).locator('.node-title'));
      await editor.drag(editor.port(name, 'outputs', 'prompt'), editor.port('Each order', 'inputs', 'loop_back'));
    }
    await expect(page.locator('.wire[data-kind=loop]')).toHaveCount(2);
    await expect(page.locator('.wire[data-kind=trigger]')).toHaveCount(2);

    await editor.drag(editor.port('Is it large?', 'outputs', 'large'), editor.port('Each order', 'inputs', 'items'));
    await expect(page.getByText('A trigger or a branch carries no value')).toBeVisible();
    await editor.button('Close').click();
    await expect(editor.edges).toHaveCount(7);

    await editor.select('Each order', 'Ports');
    await editor.button('Make Items an input of the workflow').click();
    await editor.button('Make Collected results an output of the workflow').click();
    await inspector.getByRole('checkbox', { name: /^Has more/ }).uncheck();
    await expect(editor.port('Each order', 'outputs', 'has_more')).toHaveCount(0);
    await checkScreen(page, 'editor-ports');
    await editor.deselect();
    await inspector.getByRole('group', { name: 'Input 1' }).getByRole('textbox', { name: 'Name' }).fill('orders');
    await inspector.getByRole('group', { name: 'Output 1' }).getByRole('textbox', { name: 'Name' }).fill('decisions');
    await screenshot(page, 'editor-interface');
  });

  await test.step('test it, and finish a template on its values', async () => {
    await editor.button('Test').click();
    await dialog.getByRole('textbox', { name: 'Orders' }).fill('[{"id": 1042, "total": 38}, {"id": 1043, "total": 250}]');
    await checkScreen(page, 'editor-test-form');
    await editor.button('Run the test').click();
    await editor.ran();
    await expect(panel.getByRole('group', { name: 'Outputs' })).toContainText('Ship order 1042');
    await expect(editor.node('Is it large?')).toContainText('2×');

    await editor.select('Hold it', 'Settings');
    await editor.field('Template').click();
    await page.keyboard.type('{{ cur');
    await page.getByRole('option', { name: /^current_item/ }).click();
    await page.keyboard.type('.');
    await expect(page.getByRole('option', { name: /^total/ })).toContainText('250');
    await screenshot(page, 'editor-completion');
    await page.getByRole('option', { name: /^id/ }).click();
    await page.keyboard.type(' }} for review');
    await expect(inspector.getByLabel('Preview of Template')).toContainText('Hold order 1043 for review');
    await editor.button('Test with the last inputs').click();
    await expect(panel.getByRole('group', { name: 'Outputs' })).toContainText('Hold order 1043 for review');
    await fit();
    await checkScreen(page, 'editor-run');

    await editor.select('Is it large?', 'Data');
    await editor.button('Next job').click();
    await expect(inspector.getByRole('group', { name: 'Input' })).toContainText('1043');
    await checkScreen(page, 'editor-data');
  });

  const launch = () => weir.api('POST', '/workflows/orders/runs', { wait: true, inputs: { orders: [{ id: 7, total: 500 }] } });
  await test.step('publish it', async () => {
    await expect(launch()).rejects.toThrow('NOT_PUBLISHED');
    await editor.button('Publish').click();
    await dialog.getByLabel('What changed').fill('Hold orders over 100');
    await editor.button('Publish', dialog).click();
    await expect(page.locator('.standing')).toContainText('Version 1 is live');
    expect(await launch()).toMatchObject({ outputs: { decisions: ['Hold order 7 for review'] } });
  });

  await test.step('H34: be asked about a gate', async () => {
    await editor.button('Close the panel').click();
    await editor.select('Is it large?', 'Settings');
    await editor.append('Value of Branches 1', '0');
    await editor.drag(editor.port('Each order', 'outputs', 'collected_results'), { x: 40, y: 220 });
    await editor.pick('HTTP Request');
    await inspector.getByRole('textbox', { name: /^URL$/i }).fill(`${weir.url}/healthz`);
    await editor.saved();
    await expect(page.locator('.standing')).toContainText('Unpublished changes');
    expect(await launch()).toMatchObject({ outputs: { decisions: ['Hold order 7 for review'] } });

    await editor.button('Publish').click();
    await expect(dialog.getByRole('radiogroup', { name: 'HTTP Request' })).toBeVisible();
    await checkScreen(page, 'editor-publish');
    await editor.button('Publish', dialog).click();
    await expect(dialog.locator('input[type=radio]:invalid')).toHaveCount(2);
    await dialog.getByRole('radio', { name: 'Run without asking' }).check();
    await editor.button('Publish', dialog).click();
    await expect(page.locator('.standing')).toContainText('Version 2 is live');
    const { document } = await weir.api('GET', '/workflows/orders/versions/2');
    expect(document.nodes.at(-1).data.config.requiresConfirmation).toBe('waive');
  });

  await test.step('compare and restore', async () => {
    await editor.button('Version history').click();
    await editor.button(/^Version 1/, dialog).click();
    await expect(dialog.locator('.node[data-change=added]')).toContainText('HTTP Request');
    await expect(dialog.locator('.node[data-change=changed]')).toContainText('Is it large?');
    await expect(dialog.locator('ins')).toContainText('> 1000');
    await checkScreen(page, 'editor-history');
    await editor.button('Restore version 1').click();
    await expect(editor.nodes).toHaveCount(4);
    await editor.button('Undo').click();
    await expect(editor.nodes).toHaveCount(5);
  });
});

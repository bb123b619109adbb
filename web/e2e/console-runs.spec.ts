import { button, choose, field, goTo, launch, row, runStatus, send } from './console-support';
import { checkScreen, expect, test } from './support';
import { EditorScreen } from './support/editor';

const shares = `
id: shares
name: Split the bill
description: Works out each table's share, once somebody agrees.
inputs: {tables: {to: each.items, required: true}}
nodes:
  agree: {type: confirmation, label: Agree, config: {message: Split the bill?}}
  declined: {type: text_output, label: Declined}
  each: {type: foreach, label: Each table}
  share: {type: data_mapper, label: Share, inputs: [guests], outputs: {euros: 120 / guests}}
edges:
  - agree.True -> each.trigger
  - agree.False -> declined.trigger
  - each.current_item -> share.guests
  - share.euros -> each.loop_back
outputs: {shares: each.collected_results}
`;

test('a run is launched, answered, fails, is mended, and runs again from that step', async ({ page, weir }) => {
  await weir.publish(shares);
  const [timeline, step] = [page.getByRole('region', { name: 'Timeline' }), page.getByRole('region', { name: 'Step', exact: true })];
  await page.goto('/');
  await button(page, 'Launch Split the bill').click();
  await field(page, 'Tables').fill('[4, 0, 3]');
  await checkScreen(page, 'console-launch');
  await send(page, 'Launch');
  await expect(runStatus(page)).toHaveText('Waiting');
  await expect(page.getByRole('article')).toContainText('Split the bill?');
  await checkScreen(page, 'console-run-waiting');
  const failedRun = page.url();

  await test.step('see the answer of another tab arrive', async () => {
    const inbox = await page.context().newPage();
    await inbox.goto('/inbox');
    await expect(inbox.getByRole('article')).toBeVisible();
    await checkScreen(inbox, 'console-inbox');
    await button(inbox, 'Yes').click();
    await expect(runStatus(page)).toHaveText('Failed');
    await inbox.close();
  });

  await test.step('inspect the failure, by round', async () => {
    await expect(step.getByRole('alert')).toContainText(/zero/i);
    await expect(step.getByRole('group', { name: 'Input', exact: true })).toHaveText('guests: 0');
    await checkScreen(page, 'console-run-failed');
    await timeline.getByRole('button', { name: 'Share round 1' }).click();
    await expect(step.getByRole('group', { name: 'Output', exact: true })).toContainText('euros: 30');
    await timeline.getByRole('button', { name: 'Declined' }).click();
    await expect(step.getByRole('status').filter({ hasText: 'Skipped because' })).toContainText('agree');
  });

  await test.step('save it as a test case', async () => {
    await button(page, 'Save as a test').click();
    await expect(page.getByRole('textbox', { name: 'The test case' })).toHaveValue(/^cases:[^]*agree:\s+- true[^]*node: share/);
    await checkScreen(page, 'console-run-case');
    const saved = page.waitForEvent('download');
    await button(page, 'Download').click();
    expect((await saved).suggestedFilename()).toBe('shares.test.yaml');
    await page.keyboard.press('Escape');
  });

  await test.step('mend it', async () => {
    await page.getByRole('link', { name: 'Open in the editor' }).click();
    const editor = new EditorScreen(page);
    await editor.ran('Failed');
    await editor.select('Share', 'Settings');
    await editor.inspector.getByRole('textbox').filter({ hasText: '120 / guests' }).press('Control+Home');
    await page.keyboard.type('guests == 0 ? 0 : ');
    await editor.button('Publish').click();
    await editor.button('Publish', editor.dialog).click();
    await expect(editor.dialog).toBeHidden();
  });

  await page.goto(failedRun);
  await button(step, 'Run again from here').click();
  await expect(page.getByRole('radio', { name: 'Version 2' })).toBeChecked();
  await checkScreen(page, 'console-run-again');
  await send(page, 'Run again');
  await expect(runStatus(page)).toHaveText('Completed');
  await expect(timeline.getByRole('button', { name: 'Agree' })).toContainText('Reused');
  await expect(page.getByRole('group', { name: 'Output', exact: true })).toContainText('0: 301: 02: 40');

  await goTo(page, 'Runs');
  await expect(row(page, 'Split the bill')).toHaveCount(2);
  await checkScreen(page, 'console-runs');
  await field(page, 'Status').selectOption('Failed');
  await page.reload();
  await expect(row(page, 'Split the bill')).toHaveText([/Failed/]);
  await field(page, 'To').fill('2020-01-01');
  await button(page, 'Clear the filters').click();
  await expect(row(page, 'Split the bill')).toHaveCount(2);
});

test('a run with children is paused, resumed and cancelled', async ({ page, weir }) => {
  const child = '{inputs: {item: wait.value}, nodes: {wait: {type: delay, config: {unit: days}}}}';
  await page.goto(`/runs/${await launch(weir, `{id: parent, name: Parent, nodes: {each: {type: map, config: {items: [1], workflow: ${child}}}}}`)}`);
  await button(page, 'Pause').click();
  await expect(runStatus(page)).toHaveText('Paused');
  await button(page, 'Resume').click();
  await expect(runStatus(page)).toHaveText('Waiting');
  await page.getByRole('table', { name: 'Child runs' }).getByRole('link').click();
  await expect(page.getByText('waits until')).toBeVisible();
  await page.getByRole('link', { name: 'Its parent run' }).click();
  await expect(page).toHaveTitle('Parent · Weir');
  await button(page, 'Cancel the run').click();
  await send(page, 'Cancel the run');
  await expect(runStatus(page)).toHaveText('Cancelled');
  await expect(row(page, 'Its parent')).toContainText('Cancelled');
  await checkScreen(page, 'console-run-children');
  await page.setViewportSize({ width: 375, height: 740 });
  await checkScreen(page, 'console-run-phone');
  await button(page, 'Settings').click();
  await page.getByRole('menuitem', { name: 'Audit log' }).click();
  await expect(row(page, 'run.cancel')).toBeVisible();
});

test('H5: a launch form and a run’s page keep every digit and the order of keys, through a wait and a crash', async ({ page, weir }) => {
  await weir.publish('{id: exact, name: Exact, inputs: {data: write.data}, nodes: {ask: {type: confirmation}, write: {type: data_to_json}}, edges: [ask.True -> write.trigger], outputs: {text: write.json}}');
  const data = '{"id":9007199254740993,"z":1,"a":2,"10":3,"2":4}';
  await page.goto('/');
  await button(page, 'Launch Exact').click();
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.evaluate(() => navigator.clipboard.writeText('two\nlines'));
  await field(page, 'Data').press('Control+v');
  await expect(field(page, 'Data')).toHaveValue('two\nlines');
  await expect(field(page, 'Data')).toBeFocused();
  await button(page, 'Write Data as JSON').click();
  await send(page, 'Launch', { Data: data });
  await expect(runStatus(page)).toHaveText('Waiting');
  await weir.stop();
  await expect(page.getByText('This may be out of date.').first()).toBeVisible({ timeout: 20_000 });
  await weir.start();
  await button(page, 'Yes').click();
  await expect(page.getByRole('group', { name: 'Output', exact: true })).toContainText(data);
  await expect(page.getByRole('group', { name: 'Input', exact: true })).toContainText('id: 9007199254740993z: 1a: 210: 32: 4');
});

test('a run’s graph draws the branch that no setting lists', async ({ page, weir }) => {
  const nodes = "{check: {type: condition, config: {branches: [{name: never, value: 'false'}]}}, pay: {type: text_input}}";
  await page.goto(`/runs/${await launch(weir, `{id: other, nodes: ${nodes}, edges: [check.else -> pay.trigger]}`)}`);
  await expect(page.locator('.port[data-origin="branch"]')).toHaveText(['never', 'else']);
});

test('the page of a long loop is paged, and opens on the round that failed', async ({ page, weir }) => {
  const nodes = '{list: {type: range, config: {start: 2000, end: 0, step: -1}}, each: {type: foreach}, share: {type: data_mapper, inputs: [n], outputs: {part: 1 / n}}}';
  await page.goto(`/runs/${await launch(weir, `{id: long, max_iterations: 100000, nodes: ${nodes}, edges: [list.items -> each.items, each.current_item -> share.n, share.part -> each.loop_back]}`)}`);
  const timeline = page.getByRole('region', { name: 'Timeline' });
  await expect(page.getByRole('group', { name: 'Input', exact: true })).toHaveText('n: 0');
  await expect(timeline.getByRole('listitem')).toHaveCount(50);
  await button(timeline, 'Show more').click();
  await expect(timeline.getByRole('listitem')).toHaveCount(100);
  await timeline.getByRole('listitem').first().click();
  await expect(page.getByRole('group', { name: 'Output', exact: true })).toContainText('2,001 items');

  await test.step('H31: the editor reads the list once, and not with each round', async () => {
    const bodies: Promise<string>[] = [];
    page.on('response', (response) => response.url().includes('/jobs?') && bodies.push(response.text()));
    await page.getByRole('link', { name: 'Open in the editor' }).click();
    const editor = new EditorScreen(page);
    await editor.select('share', 'Settings');
    await expect(editor.inspector.getByLabel(/^Preview of/)).toBeVisible();
    await editor.select('each', 'Data');
    await expect(editor.inspector.getByRole('group', { name: 'Input' })).toContainText('2,001 items');
    expect((await Promise.all(bodies)).join().match(/"items":\[2000,/g)).toHaveLength(2); // The range's output, and the input that is shown.
    await editor.button('Next job').click();
    await expect(editor.inspector.getByRole('group', { name: 'Output' })).toContainText('current_item: 1999');
  });

  await test.step('the editor opens on the round that failed too', async () => {
    const editor = new EditorScreen(page);
    const input = editor.inspector.getByRole('group', { name: 'Input', exact: true });
    await editor.select('share', 'Data');
    await expect(editor.inspector.getByText('Job 2,001 of 2,001')).toBeVisible();
    await expect(input).toHaveText('n: 0');
    await checkScreen(page, 'editor-failed-round');
    await editor.button('Previous job').click();
    await expect(input).toHaveText('n: 1');
    await editor.button('First job').click();
    await expect(editor.inspector.getByText('Job 1 of 2,001')).toBeVisible();
    await expect(input).toHaveText('n: 2000');
  });
});

test('workflows come from a template, a name, a file and a copy', async ({ page, weir }) => {
  const opened = async (id: string): Promise<void> => {
    await expect(page).toHaveURL(`${weir.url}/workflows/${id}`);
    await page.goto('/');
  };
  await page.goto('/templates');
  await expect(page.getByText('Needs no key').nth(2)).toBeVisible();
  await checkScreen(page, 'console-templates');
  await button(page, 'Preview Coding task').click();
  await expect(page.getByRole('dialog')).toContainText(/repository named project.*agent named coder.*--allow-commands/);
  await page.keyboard.press('Escape');
  await button(page, 'Preview Sales report').click();
  await expect(page.getByRole('dialog').getByText('Sum by city')).toBeVisible();
  await checkScreen(page, 'console-template');
  await send(page, 'Use this template');
  await opened('sales_report');
  await weir.api('POST', '/workflows/sales_report/publish', {});

  await button(page, 'New workflow').click();
  await send(page, 'Create', { Name: '<b>Café</b> orders' });
  await opened('b_cafe_b_orders');

  await button(page, 'Import').click();
  await send(page, 'Import', { 'The workflow’s text': 'nodes: [' });
  await expect(page.getByRole('alert')).toContainText('The YAML is not valid');
  await checkScreen(page, 'console-import');
  await send(page, 'Import', { 'The workflow’s text': '{id: sales_report, name: Namesake, nodes: {log: {type: logger, config: {unknown: {"10": 1, "2": 9007199254740993}}}}}' });
  await opened('sales_report_2');
  await choose(page, 'Namesake', 'Duplicate');
  await send(page, 'Create');
  await opened('copy_of_namesake');
  expect(await weir.text('GET', '/workflows/copy_of_namesake'), 'H35').toContain('"unknown":{"10":1,"2":9007199254740993}');

  await expect(page.getByRole('link', { name: '<b>Café</b> orders' })).toBeVisible();
  await checkScreen(page, 'console-workflows');
  await page.getByRole('searchbox').pressSequentially('namesake');
  await expect(page.getByRole('table').getByRole('link')).toHaveText(['Copy of Namesake', 'Namesake']);
  await choose(page, 'Namesake', 'Delete');
  await send(page, 'Delete');
  await expect(page.getByRole('table').getByRole('link')).toHaveText(['Copy of Namesake']);

  await page.getByRole('searchbox').clear();
  await button(page, 'Launch Sales report').click();
  await send(page, 'Launch');
  await expect(page.getByRole('group', { name: 'Output', exact: true })).toContainText('1. Rome: 75 EUR');
});

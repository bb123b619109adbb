import { checkScreen, expect, test } from './support';
import { createDraft, EditorScreen } from './support/editor';

test('an author reads a schedule in words, publishes it, and sees what became of its ticks', async ({ page, weir }) => {
  await createDraft(
    weir,
    `{id: report, name: Report, edges: [tick.trigger -> ask.trigger], nodes: {
      tick: {type: schedule_trigger, label: Morning, config: {cron: "30 9 * * 1-5", timezone: Asia/Tokyo}}, ask: {type: confirmation, label: Ask, config: {message: Send it?}}}}`,
  );
  const editor = await new EditorScreen(page).open('report');
  const { inspector } = editor;
  const [plan, published] = [inspector.getByRole('region', { name: 'Schedule' }), inspector.getByRole('region', { name: 'As published' })];
  const replace = async (name: string, text: string): Promise<void> => {
    await editor.field(name).press('Control+A');
    await page.keyboard.press('Delete');
    await page.keyboard.type(text);
  };
  await editor.select('Morning', 'Settings');
  await expect(plan).toContainText('At 09:30, Monday through Friday');
  await expect(plan.getByRole('list', { name: 'Next firings, in Asia/Tokyo' }).getByRole('listitem')).toHaveText(Array(5).fill(/^(Mon|Tue|Wed|Thu|Fri),.*09:30/));
  await checkScreen(page, 'schedule-draft');

  await replace('Cron', '0 0 30 2 *');
  await expect(inspector).toContainText('matches no moment');
  await expect(plan).toHaveCount(0);
  await replace('Cron', '');
  await replace('Or every', '1s');
  await expect(plan).toContainText('Every second');
  await editor.button('Publish').click();
  await editor.button(/^Publish/, editor.dialog).click();
  await expect(published.getByRole('link', { name: 'Skipped: a run was unfinished' }).first()).toBeVisible({ timeout: 15_000 });
  await expect(published).toContainText('1 run,');

  await replace('Or every', '2 hours');
  await expect(published).toContainText('The published version has another schedule: Every second');
  await published.scrollIntoViewIfNeeded();
  await checkScreen(page, 'schedule-published');
  await published.getByRole('link').first().click();
  await expect(page).toHaveURL(/\/runs\//);
});

test("FlowDrop's trigger file is imported, shown on its node with its problem, and deleted", async ({ page, weir }) => {
  await weir.api('POST', '/import', { files: [{ text: '{id: sweep, nodes: {start: {type: trigger, label: Start}}}' }] });
  await page.goto('/');
  await page.getByRole('button', { name: 'Import' }).first().click();
  const editor = new EditorScreen(page);
  await editor.dialog.getByRole('textbox').fill(`id: office_hours
label: Office hours
workflow_id: sweep
node_id: start
event_type: cron.run
conditions:
  cron_schedule: {mode: simple, interval: every_15_minutes, time_window_start: '09:00', time_window_end: '17:00', days_of_week: [1, 5], timezone: Mars/Olympus}
`);
  await editor.button('Import', editor.dialog).click();
  await expect(page.getByText('The trigger office_hours is imported.')).toBeVisible();

  await editor.open('sweep');
  await editor.select('Start', 'Settings');
  const config = editor.inspector.getByRole('region', { name: 'Office hours' });
  await expect(config).toContainText('Every 15 minutes, from 09:00, until 17:00, on Monday, Friday');
  await expect(config).toContainText('"Mars/Olympus" is not a time zone');
  await checkScreen(page, 'schedule-configured');
  const saved = page.waitForEvent('download');
  await editor.button('Export Office hours').click();
  expect((await saved).suggestedFilename()).toBe('flowdrop_trigger.trigger_config.office_hours.yml');
  await editor.button('Delete Office hours').click();
  await page.getByRole('button', { name: 'Delete', exact: true }).last().click();
  await expect(config).toHaveCount(0);
});

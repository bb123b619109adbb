import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { button, field, password, runStatus, send, signIn } from './console-support';
import { checkScreen, expect, test } from './support';
import { createDraft, EditorScreen } from './support/editor';

const prices = `
id: prices
name: Prices
inputs: {sheet: {to: read.file, required: true}}
nodes:
  read: {type: csv_read, label: Read}
  write: {type: csv_write, label: Write, config: {name: größe.csv}}
edges: [read.rows -> write.rows]
outputs: {clean: write.file}
`;
const sheet = { name: 'Preise 2027.csv', mimeType: 'text/csv', buffer: Buffer.from('item;price\r\nTee;3,50\r\n') };

// A download is signed in by the cookie, as a person's is.
test.use({ asAdmin: false });
test.beforeEach(async ({ page, weir }) => {
  await weir.api('POST', '/users', { name: 'admin', password, roles: ['admin'] });
  await page.goto('/');
  await signIn(page, 'admin');
  await expect(page).toHaveTitle('Workflows · Weir');
});

test('a file is given at launch, and what the run made is viewed and downloaded', async ({ page, weir }) => {
  await weir.publish(prices);
  await page.goto('/');
  await button(page, 'Launch Prices').click();
  await checkScreen(page, 'files-choose');
  await field(page, 'Sheet').setInputFiles({ ...sheet, name: 'wrong.csv' });
  await button(page, 'Remove wrong.csv').click();
  await field(page, 'Sheet').setInputFiles(sheet);
  await expect(page.getByRole('dialog')).toContainText('Preise 2027.csv 22 bytes');
  await checkScreen(page, 'files-launch');
  await send(page, 'Launch');
  await expect(runStatus(page)).toHaveText('Completed');
  await checkScreen(page, 'files-run');

  await button(page, 'View größe.csv').click();
  await expect(page.getByRole('dialog').getByRole('textbox')).toHaveValue('item,price\nTee,3.5\n');
  await checkScreen(page, 'files-text');
  await page.keyboard.press('Escape');
  const arriving = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Download größe.csv' }).click();
  const saved = await arriving;
  expect([saved.suggestedFilename(), readFileSync(await saved.path(), 'utf8')]).toEqual(['größe.csv', '\uFEFFitem,price\nTee,3.5\n']);
});

test('a draft is tested with a file, and the data tab shows it', async ({ page, weir }) => {
  await createDraft(weir, prices);
  const editor = await new EditorScreen(page).open('prices');
  await editor.button('Test').click();
  await field(editor.dialog, 'Sheet').setInputFiles(sheet);
  await expect(editor.dialog).toContainText('22 bytes');
  await editor.dialog.locator('[type=submit]').click();
  await editor.ran();
  await editor.select('Write', 'Data');
  await checkScreen(page, 'files-editor');
  await editor.button('View größe.csv', editor.inspector).click();
  await expect(editor.dialog.getByRole('textbox')).toHaveValue(/Tee,3.5/);
});

async function launchWith(page: Page, name: string, mimeType: string, buffer: Buffer): Promise<void> {
  await page.goto('/');
  await button(page, 'Launch Keep').click();
  await field(page, 'Upload').setInputFiles({ name, mimeType, buffer });
  await expect(button(page, `Remove ${name}`)).toBeVisible();
  await send(page, 'Launch');
  await expect(runStatus(page)).toHaveText('Completed');
  await button(page, `View ${name}`).click();
}

test('a picture is shown, and a page is shown as text and never runs', async ({ page, weir }) => {
  await weir.publish('{id: keep, name: Keep, inputs: {upload: pass.upload}, nodes: {pass: {type: data_mapper, config: {dynamicInputs: [{name: upload, label: Upload, dataType: file}]}, outputs: {size: "upload[\'size\']"}}}}');
  await launchWith(page, 'screen.png', 'image/png', await page.screenshot());
  await expect(page.getByRole('img', { name: 'screen.png' })).toHaveJSProperty('naturalWidth', page.viewportSize()?.width);
  await checkScreen(page, 'files-picture');

  await launchWith(page, 'page.html', 'text/html', Buffer.from(`<script>document.title = 'ran'</script>${'x'.repeat(200_000)}`));
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('textbox')).toHaveValue(/^<script>/);
  await expect(dialog).toContainText('This is the first 100 kB.');
  const arriving = page.waitForEvent('download');
  await page.evaluate((address) => location.assign(address ?? ''), await dialog.getByRole('link').getAttribute('href'));
  await arriving;
  await expect(page).toHaveTitle('Keep · Weir');
});

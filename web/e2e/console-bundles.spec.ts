import { readFile } from 'node:fs/promises';
import { button, choose, row, send } from './console-support';
import { checkScreen, expect, test } from './support';

test('a bundle is exported, refused when changed, and imported once its sender is confirmed', async ({ page, weir }) => {
  const dialog = page.getByRole('dialog');
  const paste = async (text: string): Promise<void> => {
    await dialog.getByRole('textbox').fill(text);
    await button(dialog, 'Import').click();
  };
  await weir.publish('id: greet\nname: Greet\nnodes: {say: {type: logger, config: {message: "${{ vars.GREETING }} ${{ vars.X }} ${{ vars.Y }} ${{ vars.Z }}"}}}');
  await page.goto('/');
  const downloading = page.waitForEvent('download');
  await choose(page, 'Greet', 'Export as a bundle');
  const text = await readFile(await (await downloading).path(), 'utf8');
  const renamed = text.replace('"id": "greet"', '"id": "hello"').replace('"Greet"', '"Hello"');

  await button(page, 'Import').click();
  await paste(renamed);
  await expect(dialog).toContainText('signature does not match');
  const { signature, ...unsigned } = JSON.parse(renamed) as { signature: { public_key: string } };
  await paste(JSON.stringify(unsigned));
  await expect(dialog).toContainText('The bundle is not signed.');
  await checkScreen(page, 'bundle-trust');
  await button(dialog, 'Import it anyway').click();
  await expect(row(page, 'Hello')).toBeVisible();
  await expect(page.getByText('It needs the variable GREETING')).toBeVisible();

  await page.goto('/publishers');
  await expect(page.getByText(signature.public_key)).toBeVisible();
  await button(page, 'Trust a publisher').click();
  await send(page, 'Trust', { Name: 'staging', 'Public key': `${'A'.repeat(43)}=` });
  await expect(row(page, 'staging')).toBeVisible();
  await checkScreen(page, 'publishers');
});

import { checkScreen, expect, test } from './support';

test('an unknown address leads back to the workflows', async ({ page }) => {
  await page.goto('/no/such/page');
  await expect(page.getByRole('heading', { name: 'There is no such page' })).toBeVisible();
  await checkScreen(page, 'not-found');
  await page.getByRole('link', { name: 'Go to workflows' }).click();
  await expect(page).toHaveTitle('Workflows · Weir');
});

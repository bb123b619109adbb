import { checkScreen, expect, test } from './support';

test.use({ hasMail: 'unset' });

test('an admin sets up mail and tries it, and an approver answers by their link', async ({ page, weir, mailbox }) => {
  const dialog = page.getByRole('dialog');
  const sendTest = async (): Promise<void> => {
    await page.getByRole('button', { name: 'Send a test' }).click();
    await dialog.getByLabel('To').fill('ada@example.com');
    await dialog.getByRole('button', { name: 'Send' }).click();
  };
  await page.goto('/mail');
  await page.getByRole('button', { name: 'Set up' }).click();
  await dialog.getByLabel('Host').fill('127.0.0.1');
  await dialog.getByLabel('Port').fill(String(mailbox.port));
  await dialog.getByLabel('Sender').fill('Weir');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(dialog).toContainText('must be an address');
  await checkScreen(page, 'mail-dialog');
  await dialog.getByLabel('Sender').fill('Weir <weir@example.com>');
  await dialog.getByRole('button', { name: 'Save' }).click();

  await sendTest();
  await expect(dialog).toContainText('does not support STARTTLS');
  await dialog.getByRole('button', { name: 'Cancel' }).click();
  await page.getByRole('button', { name: 'Edit' }).click();
  await dialog.getByLabel('Encryption').selectOption('none');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await sendTest();
  expect((await mailbox.to('ada@example.com')).subject).toBe('A test from Weir');

  await weir.publish('id: claim\nname: Claim\nnodes: {ask: {type: confirmation, config: {message: Pay 40 euros?, approvers: [boss@example.com]}}}');
  const { id } = await weir.api<{ id: string }>('POST', '/workflows/claim/runs', {});
  const notice = await mailbox.to('boss@example.com');
  expect(notice.subject).toBe('Claim: Pay 40 euros?');
  await page.reload();
  await expect(page.getByRole('table')).toContainText('Completed');
  await checkScreen(page, 'mail');
  await page.getByRole('table').getByRole('link', { name: 'Mail' }).click();
  await expect(page.getByRole('region', { name: 'The whole run' })).toContainText('boss@example.com');
  await expect(page.locator('main')).not.toContainText(notice.link);
  await checkScreen(page, 'mail-errand');

  await page.goto(notice.link);
  await page.getByRole('button', { name: 'Yes' }).click();
  await expect(page.getByRole('status')).toContainText('This was answered');
  await expect.poll(() => weir.api('GET', `/runs/${id}`)).toMatchObject({ status: 'completed' });
  await page.goto('/inbox/' + notice.link.split('/').at(-2)!);
  await expect(page.locator('main')).toContainText('boss@example.com answered');
});

import { button, choose, field, goTo, row, send } from './console-support';
import { checkScreen, expect, test } from './support';

test.use({ hasMail: true });

const approval = `
id: approve_leave
name: Approve leave
form: leave_request
nodes:
  submitted: {type: form_trigger}
  ask: {type: confirmation, config: {message: 'May {{ "submitted".values.name }} take {{ "submitted".values.days }} days?', approvers: [boss@example.com]}}
  record: {type: entry_update, config: {values: {status: Approved}}}
edges: [submitted.trigger -> ask.trigger, ask.True -> record.trigger]`;

test('a form is built and submitted, and its entry is approved from a mail after a restart', async ({ page, weir, mailbox, browser }) => {
  const addField = async (label: string, kind: string) => {
    await button(page, 'Add a field').click();
    const card = page.getByRole('listitem').filter({ has: field(page, 'Label') }).last();
    await field(card, 'Label').fill(label);
    await field(card, 'Type').selectOption(kind);
    return page.getByRole('group', { name: label, exact: true });
  };
  await page.goto('/forms');
  await button(page, 'New form').click();
  await send(page, 'Create', { Name: 'Leave request' });
  await field(page.getByRole('group', { name: 'Name', exact: true }), 'Required').check();
  await field(await addField('Days', 'Whole number'), 'Required').check();
  const status = await addField('Status', 'One choice');
  await field(status, 'Choices').fill('New\nApproved\n');
  await field(status, 'Internal').check();
  await status.getByText('More').click();
  await field(status, 'Default').selectOption('New');
  await addField('Why', 'Long text');
  await button(page, 'Move Why up').click();
  await expect(page.getByRole('region', { name: 'Preview' })).not.toContainText('Status');
  await checkScreen(page, 'form-builder');

  await goTo(page, 'Forms');
  await page.getByRole('link', { name: 'Leave request' }).click();
  await page.getByRole('tab', { name: 'Settings' }).click();
  await field(page, 'Anybody may submit it on a public page').check();
  await field(page, 'Notify').fill('not an address');
  await button(page, 'Save').click();
  await expect(page.getByRole('alert')).toContainText('not one email address');
  await field(page, 'Notify').fill('hr@example.com');
  await checkScreen(page, 'form-settings');
  await test.step('what is typed during a save is kept', async () => {
    await page.route((url) => url.pathname === '/api/v1/forms/leave_request', async (route) => {
      if (route.request().method() === 'PUT') await field(page, 'Description').fill('Typed meanwhile');
      await route.continue();
    });
    await button(page, 'Save').click();
    await expect(page.getByText('The form is saved.')).toBeVisible();
    await expect(field(page, 'Description')).toHaveValue('Typed meanwhile');
    await button(page, 'Save').click();
    await expect(button(page, 'Save')).toBeHidden();
    await page.unrouteAll({ behavior: 'wait' });
  });
  const address = (await page.getByRole('link', { name: 'Open the page' }).getAttribute('href'))!;
  await weir.publish(approval);

  const visitor = await (await browser.newContext({ extraHTTPHeaders: {} })).newPage();
  await visitor.goto(address);
  await field(visitor, 'Name').fill('=Ada <b>');
  await field(visitor, 'Days').fill('2.5');
  await button(visitor, 'Send').click();
  await expect(visitor.getByRole('alert')).toHaveText('Days must be a whole number.');
  await checkScreen(visitor, 'form-page');
  await field(visitor, 'Days').fill('4');
  await button(visitor, 'Send').click();
  await expect(visitor.getByRole('status')).toContainText('Thank you');
  await page.getByRole('tab', { name: 'Entries' }).click();
  await expect(row(page, '=Ada <b>')).toContainText('New');
  expect((await mailbox.to('hr@example.com')).text).toContain('Days: 4');
  const notice = await mailbox.to('boss@example.com');
  expect(notice.text).toContain('May =Ada <b> take 4 days?');

  await weir.stop();
  await weir.start();
  await visitor.goto(notice.link);
  await button(visitor, 'Yes').click();
  await expect(row(page, '=Ada <b>')).toContainText('Approved', { timeout: 15_000 });
  await checkScreen(page, 'form-entries');

  const exported = await page.request.get((await page.getByRole('link', { name: 'Export CSV' }).getAttribute('href'))!);
  expect(await exported.text()).toMatch(/changed_at,name,days,why,status\n.*,'=Ada <b>,4,,Approved\n$/);
});

test('entries are added, searched, changed and deleted, and a form starts a workflow', async ({ page, weir }) => {
  await weir.api('PUT', '/forms/task', { name: 'Tasks', schema: { properties: { title: { type: 'string' }, size: { type: 'integer' } } } });
  await page.goto('/forms/task');
  for (const Title of ['Paint', 'Sweep']) {
    await button(page, 'New entry').click();
    await send(page, 'Create', { Title, Size: '9007199254740993' });
    await expect(row(page, Title)).toContainText('9007199254740993');
  }
  await page.getByRole('searchbox').fill('SWE');
  await expect(row(page, 'Paint')).toHaveCount(0);
  await row(page, 'Sweep').getByRole('button').first().click();
  await send(page, 'Save', { Size: '' });
  await expect(row(page, 'Sweep')).not.toContainText('9007');

  await button(page, 'New workflow').click();
  await page.locator('.react-flow__node').click();
  await expect(page.getByText('Fields of Tasks:')).toContainText('title, size');
  await field(page, 'Form').selectOption('Tasks');
  await checkScreen(page, 'form-trigger');
  await expect.poll(() => weir.text('GET', `/workflows/${new URL(page.url()).pathname.split('/').at(-1)}`)).toContain('"form_source":"task"');

  await page.goto('/forms');
  await checkScreen(page, 'forms');
  await choose(page, 'Tasks', 'Delete');
  await expect(page.getByText('Its 2 entries are deleted with it')).toBeVisible();
  await button(page, 'Delete').click();
  await expect(page.getByText('No forms yet')).toBeVisible();
});

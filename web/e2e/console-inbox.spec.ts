import { button, field, launch, navigation, password, signIn } from './console-support';
import { checkScreen, expect, test } from './support';

const questions = `
id: spring_catalogue
nodes:
  sure:
    type: confirmation
    config: {message: 'Print **2,000** copies? <img src=x onerror=alert(1)> [Details](javascript:alert(1))', confirm_label: Print, cancel_label: Hold, expires_in: 90000}
  paper:
    type: choice_input
    config: {message: Which paper?, options: [{value: 9007199254740993, label: Matt, description: Easier to read}, {value: 2, label: Gloss}]}
  towns:
    type: choice_input
    config: {message: Which towns?, options: [Oslo, Rome, Lima], multiple: true, max_selections: 2}
  slogan:
    type: text_input_interrupt
    config: {message: What is the slogan?, max_length: 12}
  delivery:
    type: form_input
    config:
      message: How is it delivered?
      schema: {type: object, required: [boxes, urgent], properties: {boxes: {type: integer}, urgent: {type: boolean}}}
  proof:
    type: review_input
    config:
      message: Check the proof.
      changes: [{field: title, original: Sprnig, proposed: Spring}, {field: price, original: 10, proposed: 100}]
outputs: {sure: sure.confirmed, paper: paper.selected, towns: towns.selected, slogan: slogan.text, delivery: delivery.data, proof: proof.values}
`;

test.use({ asAdmin: false, viewport: { width: 375, height: 740 } });

test('an approver answers each kind of question on a phone', async ({ page, weir }) => {
  await weir.api('POST', '/users', { name: 'admin', password, roles: ['admin'] });
  await weir.api('POST', '/users', { name: 'approver', password, roles: ['approver'] });
  const run = await launch(weir, questions);
  const cards = page.getByRole('article');
  const card = (text: string) => cards.filter({ hasText: text });

  await page.goto('/');
  await signIn(page, 'approver');
  await expect(cards).toHaveCount(6);
  await expect(navigation(page).getByRole('link')).toHaveText(['Inbox6']);
  expect(await page.getByRole('main').evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0);
  await expect(card('copies')).toContainText('<img src=x onerror=alert(1)>');
  await expect(card('copies').locator('.markdown :is(img, a)')).toHaveCount(0);
  await checkScreen(page, 'console-inbox-phone');

  await card('Which paper?').getByRole('radio', { name: 'Matt' }).check();
  await button(card('Which paper?'), 'Send').click();
  for (const name of ['Lima', 'Rome', 'Oslo']) await card('Which towns?').getByRole('checkbox', { name }).check();
  await expect(button(card('Which towns?'), 'Send')).toBeDisabled();
  await card('Which towns?').getByRole('checkbox', { name: 'Rome' }).uncheck();
  await button(card('Which towns?'), 'Send').click();

  await field(card('slogan'), 'Your answer').fill('Far too long for the cover');
  await button(card('slogan'), 'Send').click();
  await expect(card('slogan').getByRole('alert')).toContainText('12');
  await field(card('slogan'), 'Your answer').fill('Spring is in');
  await button(card('slogan'), 'Send').click();
  await field(card('delivered'), 'Boxes').fill('4');
  await button(card('delivered'), 'Send').click();

  await button(card('proof'), 'Accept all').click();
  await card('proof').getByRole('group', { name: 'Price' }).getByRole('radio', { name: 'Reject' }).check();
  await checkScreen(page, 'console-inbox-review-phone');
  await button(card('proof'), 'Send').click();

  await card('copies').getByRole('link').click();
  await expect(page).toHaveTitle('Question · Weir');
  await button(page, 'Hold').click();
  await expect(cards).toContainText('approver answered');
  await page.getByRole('link', { name: 'Back to the inbox' }).click();
  await expect(page.getByRole('heading', { name: 'Nothing is waiting for you' })).toBeVisible();
  await page.getByRole('tab', { name: 'Answered' }).click();
  await expect(card('Which paper?')).toContainText('Matt');
  await expect(card('proof')).toContainText('TitleAcceptedPriceRejected');
  await checkScreen(page, 'console-inbox-answered-phone');

  await expect
    .poll(() => weir.text('GET', `/runs/${run}`))
    .toContain('"outputs":{"sure":false,"paper":9007199254740993,"towns":["Oslo","Lima"],"slogan":"Spring is in","delivery":{"urgent":false,"boxes":4},"proof":{"title":"Spring","price":10}}');
});

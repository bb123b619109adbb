import { button, choose, field, goTo, launch, row, send } from './console-support';
import { checkScreen, expect, test } from './support';

test.use({ hasModel: 'unset' });

const asking = (id: string, model = ''): string => `{id: ${id}, name: ${id}, nodes: {ask: {type: flowdrop_ai_provider_chat, config: {message: Hello, model: "${model}"}}}}`;

test('a provider is set up, tested and made the default', async ({ page, weir, model }) => {
  const dialog = page.getByRole('dialog');
  await expect(launch(weir, asking('greeter'))).rejects.toThrow('No chat model is chosen');
  await page.goto('/providers');
  await expect(page.getByText('No providers yet')).toBeVisible();
  await button(page, 'New provider').click();
  await send(page, 'Create');
  await expect(dialog).toContainText('needs an API key');
  await field(dialog, 'Service').selectOption('Ollama');
  await expect(field(dialog, 'Base URL')).toHaveValue('http://localhost:11434/v1');
  await checkScreen(page, 'console-provider');
  await send(page, 'Create', { Name: 'local', 'Base URL': model.env.OPENAI_BASE_URL!, 'API key': 'not-the-key' });

  await button(page, 'Test local').click();
  await expect(dialog).toContainText('did not accept the API key');
  await expect(dialog).not.toContainText('not-the-key');
  await page.keyboard.press('Escape');
  await choose(page, 'local', 'Edit');
  await send(page, 'Save', { 'API key': model.env.OPENAI_API_KEY! });
  await button(page, 'Test local').click();
  await expect(dialog).toContainText('local/mock-large');
  await checkScreen(page, 'console-provider-test');
  await page.keyboard.press('Escape');

  await button(page, 'Choose defaults').click();
  await expect(dialog.locator('datalist option')).toHaveCount(2);
  await send(page, 'Save', { Chat: 'locl/mock' });
  await expect(dialog).toContainText('Did you mean "local"?');
  await send(page, 'Save', { Chat: 'mock' });
  await expect(page.getByRole('region', { name: 'Default models' })).toContainText('local/mock');
  await checkScreen(page, 'console-providers');
  await page.goto(`/runs/${await launch(weir, asking('greeter'))}`);
  await expect(page.getByText('10 in, 5 out, 1 call')).toBeVisible();

  await goTo(page, 'Providers');
  await choose(page, 'local', 'Delete');
  await send(page, 'Delete');
  await expect(page.getByText('No providers yet')).toBeVisible();
});

test('usage is summed by day, workflow and model', async ({ page, weir, model }) => {
  await page.goto('/usage');
  await expect(page.getByText('No model was called in this span')).toBeVisible();
  await weir.api('PUT', '/providers/openai', { kind: 'openai', base_url: model.env.OPENAI_BASE_URL, api_key: model.env.OPENAI_API_KEY });
  await weir.api('PATCH', '/default-models', { chat: 'openai/mock' });
  await model.script({ text: 'Hi', usage: { input_tokens: 12000, output_tokens: 3000 } });
  await launch(weir, asking('summariser', 'mock-large'));
  await launch(weir, asking('greeter'));
  await launch(weir, asking('greeter'));
  await page.reload();
  await expect(page.getByText('15,030', { exact: true }).first()).toBeVisible();
  await expect(row(page, 'greeter').getByRole('cell')).toHaveText(['greeter', '2', '20', '10']);
  await expect(row(page, 'openai/mock-large')).toContainText('12,000');
  await checkScreen(page, 'console-usage');
  await field(page, 'Workflow').selectOption('greeter');
  await expect(row(page, 'openai/mock-large')).toBeHidden();
  await page.setViewportSize({ width: 390, height: 800 });
  await checkScreen(page, 'console-usage-phone');
});

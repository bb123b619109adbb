import { execSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkScreen, expect, screenshot, test } from './support';

test.use({ flags: ['--allow-commands'], hasModel: true });

test('an admin registers a repository and an agent, and a task is followed, sent back and merged', async ({ page, weir, model }) => {
  const repository = join(weir.data, 'shop');
  mkdirSync(repository);
  const sh = (script: string) => String(execSync(script, { cwd: repository }));
  sh('git init -qb main && printf "one\\ntwo\\n" >README && git add . && git -c user.name=Owner -c user.email=owner@example.com commit -qm First && git switch -q --detach');
  await model.script(...Array<object>(2).fill({ Text: '{"comments": "It does what was asked.", "verdict": "pass"}' }));

  await page.goto('/coding');
  await page.getByRole('button', { name: 'Add a repository' }).click();
  await page.getByLabel('Name').fill('project');
  await page.getByLabel('Source').fill('shop');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('dialog')).toContainText('neither an absolute path');
  await page.getByLabel('Source').fill(repository);
  await page.getByRole('button', { name: 'Save' }).click();
  await page.getByRole('button', { name: 'Add an agent' }).click();
  await page.getByLabel('Name').fill('coder');
  await page.getByLabel('Program').fill(process.env.WEIR_MOCK_AGENT ?? 'mockagent');
  await page.getByLabel('Environment').fill(`SESSIONS=${weir.data}`);
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('table', { name: 'Coding agents' })).toContainText('coder');
  await screenshot(page, 'coding-settings');

  const workflow = await weir.publish(readFileSync('../examples/coding_task.yaml', 'utf8').replace('[make, test]', '[cat, README]'), 'task.yaml');
  const task = ['Greet the reader.', '@plan Change the README', '@say I will **edit** it.', '@write README <b>Hello</b>', '@ask execute notes', '@say Done.'].join('\n');
  const { id } = await weir.api<{ id: string }>('POST', `/workflows/${workflow}/runs`, { inputs: { task } });
  await page.goto(`/runs/${id}`);
  const transcript = page.getByRole('group', { name: 'Transcript' });
  await expect(transcript).toContainText('I will edit it.');
  await expect(page.getByRole('article').locator('pre')).toContainText('execute: Touch notes');
  await page.getByRole('button', { name: 'Allow' }).click();
  await expect(transcript).toContainText('Allowed by a person');
  await expect(transcript.getByRole('region', { name: 'What tests did' })).toContainText('<b>Hello</b>');
  await transcript.scrollIntoViewIfNeeded();
  await checkScreen(page, 'coding-transcript');

  await page.getByRole('link', { name: 'Review the change' }).click();
  await expect(page.getByRole('group', { name: 'The changes to README' })).toContainText('-two1+<b>Hello</b>');
  await expect(page.getByRole('region', { name: 'Evidence' })).toContainText('judgePassed');
  await expect(page.getByRole('button', { name: 'Send back for rework' })).toBeDisabled();
  await checkScreen(page, 'coding-review');
  await page.getByLabel('Comments').fill('@write README Hello');
  await page.getByRole('button', { name: 'Send back for rework' }).click();
  await page.getByRole('link', { name: 'Open the run' }).click();
  await expect(transcript).toContainText('Prompt of round 2');
  await page.getByRole('link', { name: 'Review the change' }).click();
  await page.getByRole('button', { name: 'Approve' }).click();
  await expect.poll(() => sh('git show main:README')).toBe('Hello\n');

  await page.goto(`/workflows/${workflow}`);
  await page.locator('.react-flow__node[data-id="work"]').click();
  await expect(page.getByRole('combobox', { name: 'Agent' })).toHaveValue('coder');
  await screenshot(page, 'coding-editor');
});

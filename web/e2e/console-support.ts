import { expect, type Locator, type Page } from '@playwright/test';
import type { Server } from './support';

export const password = 'a long passphrase';

export const button = (within: Page | Locator, name: string): Locator => within.getByRole('button', { name, exact: true });
export const field = (within: Page | Locator, name: string): Locator => within.getByLabel(name, { exact: true });
export const row = (page: Page, text: string): Locator => page.getByRole('row').filter({ hasText: text });
export const navigation = (page: Page): Locator => page.getByRole('navigation', { name: 'Main' });
export const runStatus = (page: Page): Locator => page.getByRole('status', { name: 'Status' });

export async function goTo(page: Page, name: string): Promise<void> {
  await navigation(page).getByRole('link', { name }).click();
  await expect(page).toHaveTitle(`${name} · Weir`);
}

export async function choose(page: Page, name: string, item: string): Promise<void> {
  await button(page, `Actions for ${name}`).click();
  await page.getByRole('menuitem', { name: item, exact: true }).click();
}

/** Fills in the open dialog, and sends it. */
export async function send(page: Page, action: string, values: Record<string, string> = {}): Promise<void> {
  const dialog = page.getByRole('dialog');
  for (const [name, value] of Object.entries(values)) await field(dialog, name).fill(value);
  await button(dialog, action).click();
}

export async function signIn(page: Page, name: string, secret = password): Promise<void> {
  await field(page, 'Name or email').fill(name);
  await field(page, 'Password').fill(secret);
  await page.keyboard.press('Enter');
}

/** Publishes a workflow and starts it, and gives the run's id once it has ended or has to wait. */
export async function launch(weir: Server, text: string): Promise<string> {
  return (await weir.api<{ id: string }>('POST', `/workflows/${await weir.publish(text)}/runs`, { wait: true })).id;
}

import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { expect, test as base, type Page } from '@playwright/test';
import { Mailbox } from './mail';
import { Model } from './model';
import { Server } from './server';

interface Fixtures {
  /** Each test has a server of its own. */
  weir: Server;
  /** More flags for `weir serve`. */
  flags: string[];
  /** With `test.use({ asAdmin: false })` the browser starts as a stranger. */
  asAdmin: boolean;
  /** With `true` the server's providers are the mock `model`. With 'unset' the mock runs, and the server is not told. */
  hasModel: boolean | 'unset';
  model: Model;
  /** As `hasModel`, for the SMTP server `mailbox`. */
  hasMail: boolean | 'unset';
  mailbox: Mailbox;
}

export const test = base.extend<Fixtures>({
  flags: [[], { option: true }],
  asAdmin: [true, { option: true }],
  hasModel: [false, { option: true }],
  model: async ({ hasModel }, provide) => {
    const model = new Model();
    if (hasModel) await model.start();
    await provide(model);
    model.stop();
    expect(model.complaints).toBe('');
  },
  hasMail: [false, { option: true }],
  mailbox: async ({ hasMail }, provide) => {
    const mailbox = new Mailbox();
    if (hasMail) await mailbox.start();
    await provide(mailbox);
    mailbox.stop();
    expect(mailbox.complaints).toBe('');
  },
  weir: async ({ flags, model, hasModel, mailbox, hasMail }, provide, info) => {
    const server = new Server(flags, { ...(hasModel === true && model.env), ...(hasMail === true && mailbox.env) });
    await server.start();
    await provide(server);
    if (info.status !== info.expectedStatus) await info.attach('server log', { body: server.log });
    await server.remove();
  },
  baseURL: ({ weir }, provide) => provide(weir.url),
  extraHTTPHeaders: ({ weir, asAdmin }, provide) => provide(asAdmin ? { Authorization: `Bearer ${weir.token}` } : {}),
  // An uncaught error, or a breach of the content security policy, fails any test.
  context: async ({ context }, provide) => {
    const faults: string[] = [];
    context.on('weberror', (fault) => faults.push(fault.error().stack ?? fault.error().message));
    context.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(`${message.location().url} ${message.text()}`));
    await provide(context);
    expect(faults).toEqual([]);
  },
});

export { expect };
export type { Server };

/** Saves a picture as NAME.png, if WEIR_SCREENSHOTS names a folder. */
export async function screenshot(page: Page, name: string): Promise<void> {
  const folder = process.env.WEIR_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`), caret: 'initial' });
}

/** Has axe check the screen in both themes, and takes a screenshot of each. */
export async function checkScreen(page: Page, name: string): Promise<void> {
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    await screenshot(page, `${name}-${colorScheme}`);
    // Loading axe takes as long as a check, so a page that has it is sent an empty script.
    const axeSource = (await page.evaluate(() => 'axe' in window)) ? ';' : undefined;
    const axe = new AxeBuilder({ page, axeSource }).setLegacyMode().options({ resultTypes: ['violations'] });
    // Only colours differ between the themes.
    const { violations } = await (colorScheme === 'dark' ? axe.withRules('color-contrast') : axe).analyze();
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    const found = serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 200)}\n${node.failureSummary}`));
    expect.soft(found, `${name}, ${colorScheme}`).toEqual([]);
  }
}

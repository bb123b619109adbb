import { expect, type Locator, type Page } from '@playwright/test';
import type { Server } from './server';

type Point = { x: number; y: number };

/** Stores a file in any format as a draft, valid or not, and gives its id. */
export async function createDraft(weir: Server, text: string): Promise<string> {
  const converted = await weir.api<{ text: string }>('POST', '/convert', { text, to: 'flowdrop' });
  return (await weir.api<{ id: string }>('POST', '/workflows', `{"document":${converted.text}}`)).id;
}

/** The saved draft, as FlowDrop's JSON. */
export async function draftText(weir: Server, id: string): Promise<string> {
  return (await weir.api<{ text: string }>('GET', `/workflows/${id}/export?format=flowdrop&draft=true`)).text;
}

/** The editor, as a person sees it. */
export class EditorScreen {
  constructor(readonly page: Page) {}

  async open(id: string, search = ''): Promise<this> {
    await this.page.goto(`/workflows/${id}${search}`);
    await expect(this.page.locator('.react-flow__pane')).toBeVisible();
    return this;
  }

  get inspector(): Locator {
    return this.page.getByRole('complementary', { name: 'Settings' });
  }

  get panel(): Locator {
    return this.page.getByRole('region', { name: 'Problems and test run' });
  }

  get dialog(): Locator {
    return this.page.getByRole('dialog');
  }

  get nodes(): Locator {
    return this.page.locator('.react-flow__node');
  }

  get edges(): Locator {
    return this.page.locator('.react-flow__edge');
  }

  button(name: string | RegExp, within: Locator | Page = this.page): Locator {
    return within.getByRole('button', { name, exact: true }).first();
  }

  field(name: string): Locator {
    return this.inspector.getByRole('textbox', { name, exact: true });
  }

  async append(name: string, text: string): Promise<void> {
    await this.field(name).press('Control+End');
    await this.page.keyboard.type(text);
  }

  node(title: string): Locator {
    return this.nodes.filter({ has: this.page.locator('.node-title').getByText(title, { exact: true }) });
  }

  port(title: string, side: 'inputs' | 'outputs', port: string): Locator {
    return this.node(title).locator(`[data-handleid="${side}:${port}"]`);
  }

  async select(title: string, tab?: string): Promise<void> {
    await this.node(title).locator('.node-title').click();
    if (tab) await this.inspector.getByRole('tab', { name: tab }).click();
  }

  async find(title: string): Promise<void> {
    await this.button('Find a node').click();
    await this.dialog.getByRole('combobox').fill(title);
    await this.pick(title);
  }

  async deselect(): Promise<void> {
    await this.page.locator('.react-flow__pane').click({ position: { x: 200, y: 20 } });
  }

  async middleOf(target: Locator): Promise<Point> {
    const box = await target.boundingBox();
    if (!box) throw new Error('It is not on the screen.');
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }

  /** A point is an offset from where the drag starts. */
  async drag(from: Locator, to: Locator | Point): Promise<void> {
    await from.hover();
    const start = await this.middleOf(from);
    const end = 'x' in to ? { x: start.x + to.x, y: start.y + to.y } : await this.middleOf(to);
    await this.page.mouse.down();
    await this.page.mouse.move(end.x, end.y, { steps: 4 });
    await this.page.mouse.up();
  }

  async pick(name: string): Promise<void> {
    await this.dialog.getByRole('option').filter({ has: this.page.getByText(name, { exact: true }) }).click();
  }

  /** Picks the best match. Keys that come before the search box has the focus would be lost. */
  async pickByKeys(query: string): Promise<void> {
    await expect(this.dialog.getByRole('combobox')).toBeFocused();
    await this.page.keyboard.type(`${query}\n`);
  }

  /** Picks from the toolbar's menu. */
  async choose(item: string): Promise<void> {
    await this.button('More').click();
    await this.page.getByRole('menuitem', { name: item }).click();
  }

  async tabTo(target: Locator, key = 'Tab'): Promise<void> {
    for (let i = 0; i < 30 && !(await target.evaluate((element) => element === document.activeElement)); i++) await this.page.keyboard.press(key);
    await expect(target).toBeFocused();
  }

  async saved(): Promise<void> {
    await expect(this.page.getByText('Draft saved')).toBeVisible();
  }

  async ran(status = 'Completed'): Promise<void> {
    await expect(this.panel.locator('.run-actions').getByRole('status')).toHaveText(status);
  }
}

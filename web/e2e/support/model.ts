import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test as base, type Server } from '.';

/** As `Reply` in internal/testkit/modeltest. `pace` is in nanoseconds. */
export interface Reply {
  text?: string;
  calls?: { id?: string; name: string; arguments: string }[];
  usage?: { input_tokens: number; output_tokens: number };
  truncated?: boolean;
  pace?: number;
  status?: number;
}

/** The strict mock of both providers. Past its script it repeats a message, and makes a call of each line "call TOOL ARGUMENTS". */
export class MockModel {
  constructor(
    readonly url: string,
    readonly key: string,
  ) {}

  async script(...replies: Reply[]): Promise<void> {
    const response = await fetch(`${this.url}/script`, { method: 'POST', body: JSON.stringify(replies) });
    if (!response.ok) throw new Error(await response.text());
  }

  /** Makes it the server's default model. */
  async serve(weir: Server): Promise<void> {
    await weir.api('PUT', '/providers/openai', { kind: 'openai', base_url: `${this.url}/v1`, api_key: this.key });
    await weir.api('PATCH', '/default-models', { chat: 'openai/mock' });
  }
}

export const test = base.extend<{ model: MockModel }, { mockBinary: string }>({
  mockBinary: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, provide) => {
      const folder = mkdtempSync(join(tmpdir(), 'weir-model-'));
      execFileSync('go', ['build', '-o', folder, './internal/testkit/modeltest/mockmodel'], { cwd: join(import.meta.dirname, '../../..'), stdio: 'inherit' });
      await provide(join(folder, 'mockmodel'));
      rmSync(folder, { recursive: true });
    },
    { scope: 'worker', timeout: 300_000 },
  ],
  // A request that the mock finds malformed fails the test.
  model: async ({ mockBinary }, provide) => {
    const child = spawn(mockBinary);
    let complaints = '';
    child.stderr.on('data', (text) => (complaints += text));
    const [line] = (await once(createInterface(child.stdout), 'line')) as [string];
    const env = JSON.parse(line) as Record<'ANTHROPIC_BASE_URL' | 'OPENAI_API_KEY', string>;
    await provide(new MockModel(env.ANTHROPIC_BASE_URL, env.OPENAI_API_KEY));
    if (child.kill()) await once(child, 'close');
    if (complaints) throw new Error(complaints);
  },
});

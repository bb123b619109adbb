import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';

/** A strict mock of both providers. Unscripted, it repeats a message, and makes a call of each line "call TOOL ARGUMENTS". */
export class Model {
  /** The variables that make it a server's provider. */
  env: Record<string, string> = {};
  /** The requests that it refused. */
  complaints = '';
  private process?: ChildProcess;

  async start(): Promise<void> {
    const child = (this.process = spawn(process.env.WEIR_MOCK_MODEL ?? 'mockmodel'));
    child.stderr.on('data', (text) => (this.complaints += text));
    this.env = JSON.parse(String(await once(child.stdout, 'data'))) as Record<string, string>;
  }

  stop(): void {
    this.process?.kill();
  }

  /** Adds replies, each a modeltest.Reply. */
  async script(...replies: object[]): Promise<void> {
    const response = await fetch(new URL('/script', this.env.OPENAI_BASE_URL), { method: 'POST', body: JSON.stringify(replies) });
    if (!response.ok) throw new Error(await response.text());
  }
}

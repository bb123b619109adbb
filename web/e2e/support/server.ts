import { spawn, type ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** The real binary, on an empty folder and a free loopback port. */
export class Server {
  readonly token = randomUUID();
  readonly data = mkdtempSync(join(tmpdir(), 'weir-data-'));
  url = '';
  /** All that it has printed. */
  log = '';
  private process?: ChildProcess;

  constructor(
    private readonly flags: string[],
    private readonly env: Record<string, string> = {},
  ) {}

  /** After `stop`, it starts again on the same folder and port. */
  async start(): Promise<void> {
    this.url ||= `http://127.0.0.1:${await freePort()}`;
    const inherited = Object.entries(process.env).filter(([name]) => !/^(WEIR|OPENAI|ANTHROPIC)_/.test(name));
    const flags = ['serve', '--data', this.data, '--listen', new URL(this.url).host, ...this.flags];
    const child = (this.process = spawn(process.env.WEIR_BINARY ?? 'weir', flags, { env: { ...Object.fromEntries(inherited), ...this.env, WEIR_ADMIN_TOKEN: this.token } }));
    for (const output of [child.stdout, child.stderr]) output.on('data', (text) => (this.log += text));
    while (!(await fetch(`${this.url}/healthz`).catch(() => undefined))?.ok) {
      if (child.exitCode !== null) throw new Error(`The server ended at once:\n${this.log}`);
      await setTimeout(25);
    }
  }

  /** Kills it, as a crash would. */
  async stop(): Promise<void> {
    if (this.process?.kill('SIGKILL')) await once(this.process, 'exit');
  }

  async remove(): Promise<void> {
    await this.stop();
    rmSync(this.data, { recursive: true });
  }

  /** Calls /api/v1 with the admin token, and gives the answer as it was written. A body that is text is sent as it is. */
  async text(method: string, path: string, body?: unknown): Promise<string> {
    const headers = { Authorization: `Bearer ${this.token}`, 'Content-Type': 'application/json' };
    const response = await fetch(`${this.url}/api/v1${path}`, { method, headers, body: typeof body === 'string' ? body : JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path} was answered with ${response.status}: ${text}`);
    return text;
  }

  async api<T>(method: string, path: string, body?: unknown): Promise<T> {
    return JSON.parse((await this.text(method, path, body)) || 'null') as T;
  }

  /** Publishes a file in any format, and gives its id. */
  async publish(text: string, name = 'workflow.yaml'): Promise<string> {
    const [item] = (await this.api<{ items: { id: string; outcome: string }[] }>('POST', '/import', { files: [{ name, text }] })).items;
    if (!item || item.outcome === 'refused') throw new Error(`${name} was refused: ${JSON.stringify(item)}`);
    return item.id;
  }
}

import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expect } from '@playwright/test';

/** A message as its reader sees it. */
export interface Letter {
  recipients: string[];
  header: Record<string, string[]>;
  subject: string;
  text: string;
  html: string;
  /** The last address in the text. */
  link: string;
}

/** A strict SMTP server. It outlives a restart of Weir. */
export class Mailbox {
  port = 0;
  /** The variables that make it a server's SMTP server. */
  env: Record<string, string> = {};
  readonly letters: Letter[] = [];
  /** How a client broke the protocol. */
  complaints = '';
  private process?: ChildProcess;

  async start(): Promise<void> {
    const child = (this.process = spawn(process.env.WEIR_MOCK_MAIL ?? 'mockmail'));
    child.stderr.on('data', (text) => (this.complaints += text));
    const lines = createInterface(child.stdout);
    this.port = Number(await once(lines, 'line'));
    this.env = { WEIR_SMTP_HOST: '127.0.0.1', WEIR_SMTP_PORT: String(this.port), WEIR_SMTP_FROM: 'Weir <weir@example.com>' };
    lines.on('line', (line) => {
      const letter = JSON.parse(line) as Letter;
      this.letters.push({ ...letter, link: letter.text.match(/https?:\/\/\S+/g)?.at(-1) ?? '' });
    });
  }

  stop(): void {
    this.process?.kill();
  }

  /** Waits for the first message to an address. */
  async to(address: string): Promise<Letter> {
    const find = () => this.letters.find(({ recipients }) => recipients.includes(address));
    await expect.poll(find, { message: `a mail to ${address}`, timeout: 20_000 }).toBeDefined();
    return find()!;
  }
}

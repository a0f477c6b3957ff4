// One client for each interface, all to the same shape.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { Client as McpClient } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { Locator } from 'playwright-core';
import { launchChromium } from '../../scripts/chromium.ts';
import type { Answer } from '../../src/protocol/answer.ts';
import { answered, runCommand, Served } from '../scaling/served.ts';
import { scratchFolder } from '../timing.ts';

export type Client = {
  /** Turns to a file, as a user would before asking about it. */
  open(path: string): Promise<void>;
  /** Gives the answer's text. */
  ask(question: string): Promise<string>;
  /** Asks, takes away the whole table, and gives its number of rows. */
  take?(question: string): Promise<number>;
  close(): Promise<unknown>;
};

const PATIENCE_MS = 120_000;

export const rowsIn = (csv: Buffer): number => String(csv).trimEnd().split('\n').length - 1;

export async function commandLine(): Promise<Client> {
  const folder = scratchFolder();
  const out = join(folder, 'out.csv');
  let data = '';
  const ask = async (...args: string[]): Promise<string> =>
    (await runCommand(join(folder, 'home'), 'ask', ...args, '--data', data))[0]?.text ?? '';
  return {
    async open(path) {
      data = path;
    },
    ask,
    take: (question) => ask(question, '--out', out).then(() => rowsIn(readFileSync(out))),
    async close() {},
  };
}

export async function http(): Promise<Client> {
  const server = await Served.start();
  let id = '';
  return {
    async open(path) {
      id = await server.open(path);
    },
    ask: async (question) => (await server.ask(id, question)).text,
    take: async (question) => rowsIn(await server.export(id, await server.ask(id, question), 'csv')),
    close: () => server.stop(),
  };
}

export async function mcp(): Promise<Client> {
  const env = { ASKWELL_HOME: join(scratchFolder(), 'home') };
  let client: McpClient | undefined;
  let served = '';
  return {
    async open(path) {
      if (path === served) return;
      await client?.close();
      [client, served] = [new McpClient({ name: 'bench', version: '1' }), path];
      const args = ['bin/askwell.js', 'mcp', path];
      await client.connect(new StdioClientTransport({ command: process.execPath, args, env, stderr: 'ignore' }));
    },
    async ask(question) {
      const result = await client?.callTool({ name: 'ask', arguments: { question } }, { timeout: PATIENCE_MS });
      if (!result?.structuredContent) throw new Error(JSON.stringify(result));
      return answered(result.structuredContent as Answer).text;
    },
    close: async () => client?.close(),
  };
}

const LAST_TURN = `[...document.querySelectorAll('article')].at(-1)`;
/** Playwright's own waits look less and less often, where this looks at every frame. */
const UNTIL_ANSWERED = `(async (deadline) => {
  while (${LAST_TURN} === window.before || !${LAST_TURN}?.querySelector('.markdown') || ${LAST_TURN}.dataset.open) {
    if ((await new Promise(requestAnimationFrame)) > deadline) throw new Error('No answer came.');
  }
})(performance.now() + ${PATIENCE_MS})`;

export async function browser(): Promise<Client> {
  const [server, chromium] = await Promise.all([Served.start(), launchChromium()]);
  const page = await chromium.newPage({ viewport: { width: 1360, height: 860 } });
  await page.goto(server.url);
  await page.getByRole('button', { name: 'Open a file' }).waitFor();
  const home = page.url();

  async function ask(question: string): Promise<Locator> {
    await page.getByLabel('Your question').fill(question);
    await page.evaluate(`void (window.before = ${LAST_TURN})`);
    await page.getByRole('button', { name: 'Ask', exact: true }).dispatchEvent('click');
    await page.evaluate(UNTIL_ANSWERED);
    return page.locator('article').last();
  }
  return {
    async open(path) {
      await page.goto('about:blank');
      await page.goto(`${home}#c=${await server.open(path)}`);
    },
    ask: async (question) => (await ask(question)).locator('.markdown').first().innerText(),
    async take(question) {
      const turn = await ask(question);
      await turn.getByRole('button', { name: 'Download' }).click();
      const button = turn.getByRole('button', { name: 'CSV', exact: true });
      const [download] = await Promise.all([page.waitForEvent('download'), button.click()]);
      return rowsIn(readFileSync(await download.path()));
    },
    close: () => chromium.close().then(() => server.stop()),
  };
}

/** A Python program that answers each line of JSON with another. */
export function pythonProgram<Reply>(
  interpreter: string,
  script: string,
  env = process.env,
): { send(request: object): Promise<Reply>; close(): Promise<unknown> } {
  const child = spawn(interpreter, ['-B', script], { env, stdio: ['pipe', 'pipe', 'inherit'] });
  const ended = once(child, 'exit');
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    async send(request) {
      child.stdin.write(`${JSON.stringify(request)}\n`);
      const { value, done } = await lines.next();
      if (done) throw new Error(`${script} gave no answer to ${JSON.stringify(request)}`);
      return JSON.parse(value);
    },
    close() {
      child.stdin.end();
      return ended;
    },
  };
}

export async function python(interpreter: string): Promise<Client> {
  const { send, close } = pythonProgram<{ text: string; rows: number }>(interpreter, 'bench/interfaces/ask.py', {
    ...process.env,
    PYTHONPATH: resolve('jupyterlab'),
    ASKWELL_COMMAND: resolve('bin/askwell.js'),
    ASKWELL_HOME: join(scratchFolder(), 'home'),
  });
  let data = '';
  return {
    async open(path) {
      data = path;
    },
    ask: async (question) => (await send({ question, path: data })).text,
    take: async (question) => (await send({ question, path: data })).rows,
    close,
  };
}

import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { startServer, type TestServer } from '../http/server.ts';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'chrome'];

function findChromium(): string {
  const onPath = (process.env.PATH ?? '').split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const found = process.env.ASKWELL_CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!found) throw new Error('Chromium is not on PATH. Install it, or set ASKWELL_CHROMIUM to its path.');
  return found;
}

/** One browser and one server, with the samples, for a file of tests. */
export function webApp() {
  const app = {} as { browser: Browser; server: TestServer };
  beforeAll(async () => {
    app.server = await startServer({ samples: true });
    app.browser = await chromium.launch({ executablePath: findChromium(), args: ['--disable-gpu', '--disable-quic'] });
  });
  afterAll(async () => {
    await app.browser?.close();
    await app.server?.close();
  });

  /** A test also fails if its page throws, breaks the content security policy, or asks another host for anything. */
  async function open(options: BrowserContextOptions = {}, url = app.server.url): Promise<Page> {
    const context = await app.browser.newContext({ viewport: { width: 1360, height: 860 }, ...options });
    const page = await context.newPage();
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
    page.on('request', (request) => new URL(request.url()).origin !== app.server.origin && faults.push(request.url()));
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  }
  return { open, server: () => app.server };
}

export async function upload(page: Page, name: string, content: string): Promise<void> {
  const chooser = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: 'Open a file' }).click();
  await (await chooser).setFiles({ name, mimeType: 'text/csv', buffer: Buffer.from(content) });
  await page.getByRole('heading', { level: 1 }).filter({ hasNotText: 'Askwell' }).waitFor();
}

export async function drop(page: Page, name: string, content: string): Promise<void> {
  await page.getByLabel('Your question').waitFor();
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([file.content], file.name));
      return transfer;
    },
    { name, content },
  );
  await page.dispatchEvent('main', 'dragenter', { dataTransfer });
  await page.getByText('Drop to start').waitFor();
  await page.dispatchEvent('main', 'drop', { dataTransfer });
}

/** Gives the turn, once it has its answer. */
export async function ask(page: Page, question: string) {
  await page.getByLabel('Your question').fill(question);
  await page.getByRole('button', { name: 'Ask', exact: true }).click();
  const turn = page
    .getByRole('article')
    .filter({ has: page.getByRole('heading', { name: question, exact: true }) })
    .last();
  await turn.locator('.markdown').waitFor();
  return turn;
}

export const eventually = (read: () => Promise<unknown>) => expect.poll(read, { timeout: 30_000 });

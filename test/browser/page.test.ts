import { gzipSync } from 'node:zlib';
import axe from 'axe-core';
import { expect, it } from 'vitest';
import { SALES } from '../command.ts';
import { TOKEN } from '../http/server.ts';
import { ask, eventually, upload, webApp } from './browser.ts';

const app = webApp();

async function seriousFindings(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run({ preload: false })');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

it('loads under 200 kB of gzipped script at first', async () => {
  const page = await app.open();
  await page.getByRole('button', { name: /Shop orders.*rows/ }).waitFor();
  const loaded = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  const scripts = loaded.filter((url) => url.endsWith('.js'));
  const sizes = await Promise.all(scripts.map(async (url) => gzipSync(await (await fetch(url)).arrayBuffer()).length));
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(200_000);
});

it('asks for the token when opened without the link', async () => {
  const page = await app.open({}, app.server().origin);
  await page.getByLabel('Token').fill('wrong');
  await page.keyboard.press('Enter');
  expect(await page.getByRole('alert').innerText()).toContain('not accepted');
  await page.getByLabel('Token').fill(TOKEN);
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'Ask your data' }).waitFor();
  expect(page.url()).toBe(`${app.server().origin}/`);
});

it.each(['light', 'dark'])('has no serious accessibility finding in the %s theme', async (colorScheme) => {
  const page = await app.open({ colorScheme });
  await page.getByRole('button', { name: /Shop orders.*rows/ }).waitFor();
  expect(await seriousFindings(page)).toEqual([]);
  await upload(page, 'sales.csv', SALES);
  await (await ask(page, 'total amount by city')).locator('figure svg').waitFor();
  expect(await seriousFindings(page)).toEqual([]);
  await page.getByRole('button', { name: /Load options/ }).click();
  expect(await seriousFindings(page)).toEqual([]);
});

it('remembers a chosen theme', async () => {
  const page = await app.open({ colorScheme: 'light' });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await page.getByRole('button', { name: 'Dark' }).click();
  await page.reload();
  await eventually(background).toBe('rgb(18, 21, 27)');
});

it('fits a phone, with its panels as drawers', async () => {
  const page = await app.open({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });
  await upload(page, 'a file with a rather long name for a small screen.csv', SALES);
  const chart = (await ask(page, 'total amount by month')).locator('figure svg');
  const { x, width } = await chart.boundingBox();
  expect(x + width).toBeLessThanOrEqual(360);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await page.getByRole('button', { name: 'Data', exact: true }).click();
  expect(await page.getByRole('dialog').innerText()).toContain('6 rows');
  await page.getByRole('button', { name: 'Close' }).click();
  await page.getByRole('button', { name: 'Conversations' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'New conversation' }).click();
  await page.getByRole('heading', { name: 'Ask your data' }).waitFor();
});

it('shows the newest answer from its question down, also after a reload', async () => {
  const page = await app.open({ viewport: { width: 1360, height: 600 } });
  await upload(page, 'sales.csv', SALES);
  for (const question of ['total amount by city', 'total units by item']) await ask(page, question);
  const newest = page.getByRole('article').nth(1);
  const offset = async () => {
    await newest.locator('figure svg').waitFor();
    const log = await page.getByRole('region', { name: 'Conversation' }).boundingBox();
    return Math.abs((await newest.boundingBox()).y - log.y);
  };
  await eventually(offset).toBeLessThan(2);
  await page.reload();
  await eventually(offset).toBeLessThan(2);
});

it('works from the keyboard', async () => {
  const page = await app.open();
  await upload(page, 'sales.csv', SALES);
  const { keyboard } = page;
  await keyboard.type('total');
  await keyboard.press('Shift+Enter');
  await keyboard.type('units');
  await keyboard.press('Enter');
  await eventually(() => page.locator('article .markdown').innerText()).toContain('16');
  await keyboard.press('ArrowUp');
  expect(await page.getByLabel('Your question').inputValue()).toBe('total\nunits');

  const options = page.getByRole('button', { name: /Load options/ });
  await options.press('Enter');
  await keyboard.press('Escape');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect(await options.evaluate((button) => button === document.activeElement)).toBe(true);
});

// Runs the built bundles through their usual work, so that each keeps the code that V8 compiled for it.
import { fork, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const SAMPLE = resolve('samples/shop_orders.csv');
/** Makes the sample a file that is read from a sample of its rows. */
const COPIES = 20;
/** Between them they pass through most of the code that a first question needs. */
const QUESTIONS = [
  'top 3 products by revenue in Europe in 2026',
  'monthly average rating',
  'how many orders over 100?',
];

/** The caches only save time, so a warm-up that goes wrong is no reason to fail the build. */
export async function warmCaches() {
  for (const name of readdirSync('dist'))
    if (name.endsWith('.cache')) rmSync(join('dist', name), { recursive: true, force: true });
  const warmUp = resolve('scripts/warm-up.cjs');
  const home = mkdtempSync(join(tmpdir(), 'askwell-build-'));
  const settings = { cwd: home, env: { ...process.env, ASKWELL_HOME: home, ASKWELL_CONFIG: '' }, timeout: 60_000 };

  const engine = fork(warmUp, ['engine-process'], { ...settings, stdio: 'ignore', serialization: 'advanced' });
  engine.send({ cacheFolder: home, spillFolder: join(home, 'spill') });
  engine.send({ id: 1, op: 'query', input: { views: [], sql: "SELECT 'a', 1, 1.5, current_date", maxRows: 1 } });
  engine.once('message', () => engine.disconnect());
  await once(engine, 'exit');

  const large = join(home, 'orders.csv');
  const text = readFileSync(SAMPLE, 'utf8');
  writeFileSync(large, text + text.slice(text.indexOf('\n') + 1).repeat(COPIES));
  for (const flags of [
    [...QUESTIONS, '--data', SAMPLE],
    ['total revenue by region', '--data', large, '--json'],
  ]) {
    spawnSync(process.execPath, [warmUp, 'cli', 'ask', ...flags, '--no-model'], { ...settings, stdio: 'ignore' });
  }
  rmSync(home, { recursive: true, force: true, maxRetries: 3 });
}

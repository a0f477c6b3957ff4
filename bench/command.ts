// The whole process of the built command on a small file, from spawning it to its exit.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { milliseconds, report, scratchFolder, startReport } from './timing.ts';

const RUNS = 15;
const TARGET_MS = 500;
const DATA = ['--data', 'samples/shop_orders.csv'];
const ASK = ['bin/askwell.js', 'ask', 'total revenue by region in 2026', ...DATA];

const scratch = scratchFolder();

/** A run that gives no answer exits with another status than 0, which throws. */
function time(args: string[], home: (run: number) => string = () => 'warm'): number[] {
  const once = (run: number): number =>
    milliseconds(() =>
      execFileSync(process.execPath, args, { env: { ...process.env, ASKWELL_HOME: join(scratch, home(run)) } }),
    );
  once(-1);
  return Array.from({ length: RUNS }, (_, run) => once(run));
}

startReport();
report('node, doing nothing', time(['--eval', '']));
report(
  '`askwell ask`, first time on the file',
  time(ASK, (run) => `cold-${run}`),
  TARGET_MS,
);
report('`askwell ask`, file cached', time(ASK), TARGET_MS);
report('`askwell sql`, file cached', time(['bin/askwell.js', 'sql', 'select sum(revenue) from shop_orders', ...DATA]));

// Times whole `askwell ask` processes on large files, side by side with a pandas script that computes the same.
// Usage: npx tsx bench/files.ts [--python PATH] [--runs N] [--huge]
// PATH is a Python with pandas and openpyxl. --huge adds the 20M-row file, which takes 2 GB of disk.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { createDataLayer } from '../src/data/data-layer.ts';
import type { Answer } from '../src/protocol/answer.ts';

type Run = { seconds: number; peakMb: number; output: string };
type Subject = { label: string; rows: number; format: 'csv' | 'xlsx'; withPandas: boolean };

const { values: flags } = parseArgs({
  options: {
    python: { type: 'string', default: 'python3' },
    runs: { type: 'string', default: '3' },
    huge: { type: 'boolean' },
  },
});
const ASKWELL = fileURLToPath(new URL('../bin/askwell.js', import.meta.url));
const QUESTION = 'total revenue by region';
const PANDAS = `
import sys, pandas
read = pandas.read_csv if sys.argv[1].endswith('.csv') else pandas.read_excel
print(read(sys.argv[1]).groupby('region').revenue.sum().to_json())`;

const withPandas = spawnSync(flags.python, ['-c', 'import pandas, openpyxl']).status === 0;

const SUBJECTS: Subject[] = [
  { label: '4,000-row CSV', rows: 4000, format: 'csv', withPandas },
  { label: '2M-row CSV', rows: 2_000_000, format: 'csv', withPandas },
  { label: '100,000-row workbook', rows: 100_000, format: 'xlsx', withPandas },
  ...(flags.huge ? [{ label: '20M-row CSV', rows: 20_000_000, format: 'csv' as const, withPandas: false }] : []),
];

function ordersSql(rows: number): string {
  const pick = (salt: number, count: number): string => `(hash(i, ${salt}) % ${count})::INTEGER`;
  return `SELECT i AS order_id, DATE '2022-01-01' + ${pick(0, 1000)} AS order_date, 'C' || ${pick(1, 50_000)} AS customer,
    ['North', 'South', 'East', 'West'][1 + ${pick(2, 4)}] AS region, ['Online', 'Retail', 'Wholesale'][1 + ${pick(3, 3)}] AS channel,
    'Product ' || ${pick(4, 200)} AS product, 1 + ${pick(5, 9)} AS quantity, ${pick(6, 20_000)} / 100 AS price,
    ${pick(7, 5)} / 20 AS discount, ${pick(8, 200_000)} / 100 AS revenue, ${pick(9, 100_000)} / 100 AS cost,
    ${pick(10, 2)} = 0 AS returned FROM range(${rows}) t(i)`;
}

/** The peak memory of a process and of its children, where /proc tells it. */
function notePeaks(pid: number, peaks: Map<number, number>): void {
  try {
    const kilobytes = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
    if (kilobytes) peaks.set(pid, Number(kilobytes) / 1024);
    for (const child of readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [])
      notePeaks(Number(child), peaks);
  } catch {
    // It has just ended.
  }
}

async function timed(command: string, args: string[], env: NodeJS.ProcessEnv = {}): Promise<Run> {
  const start = performance.now();
  const child = spawn(command, args, { env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'inherit'] });
  const peaks = new Map<number, number>();
  const watch = existsSync('/proc/self') ? setInterval(() => notePeaks(child.pid ?? 0, peaks), 25) : undefined;
  let output = '';
  child.stdout.on('data', (piece) => {
    output += piece;
  });
  const [status] = await once(child, 'close').finally(() => clearInterval(watch));
  if (status !== 0) throw new Error(`${command} failed: ${output}`);
  return {
    seconds: (performance.now() - start) / 1000,
    peakMb: [...peaks.values()].reduce((a, b) => a + b, 0),
    output,
  };
}

function checkSame(askwell: Run, pandas: Run): void {
  const table = (JSON.parse(askwell.output) as Answer).artifacts.find((artifact) => artifact.kind === 'table');
  const expected = Object.entries(JSON.parse(pandas.output) as Record<string, number>);
  const agrees = expected.every(([region, sum]) =>
    table?.rows.some((row) => row[0] === region && Math.abs(Number(row[1]) / sum - 1) < 1e-9),
  );
  if (!agrees) throw new Error(`The results differ: ${JSON.stringify(table?.rows)} and ${pandas.output}`);
}

function median(runs: Run[]): number {
  return runs.map(({ seconds }) => seconds).sort((a, b) => a - b)[runs.length >> 1] ?? Number.NaN;
}

async function measure({ label, rows, format, withPandas }: Subject, folder: string): Promise<string> {
  const path = join(folder, `orders.${format}`);
  const data = createDataLayer({ home: join(folder, 'writer') });
  await (await data.open([])).export(ordersSql(rows), { path, format });
  await data.close();
  const [first, later, pandas]: [Run[], Run[], Run[]] = [[], [], []];
  for (let run = 0; run < Number(flags.runs); run++) {
    const env = { ASKWELL_HOME: mkdtempSync(join(folder, 'home-')) };
    const ask = (): Promise<Run> =>
      timed(process.execPath, [ASKWELL, 'ask', QUESTION, '--data', path, '--json', '--timeout', '600'], env);
    first.push(await ask());
    later.push(await ask());
    if (!withPandas) continue;
    const theirs = await timed(flags.python, ['-c', PANDAS, path]);
    pandas.push(theirs);
    for (const ours of [first, later]) checkSame(ours.at(-1) as Run, theirs);
  }
  const time = (runs: Run[]): string => `${median(runs).toFixed(2)} s`;
  const versus = (runs: Run[]): string =>
    withPandas ? `${time(runs)} (${(median(pandas) / median(runs)).toFixed(1)}×)` : time(runs);
  const peak = (runs: Run[]): string => `${Math.max(...runs.map(({ peakMb }) => peakMb)).toFixed(0)} MB`;
  return `| ${[label, versus(first), versus(later), peak(first), ...(withPandas ? [time(pandas), peak(pandas)] : ['', ''])].join(' | ')} |`;
}

console.log(`"${QUESTION}", 12 columns, median of ${flags.runs} runs; × is pandas' time over Askwell's.\n`);
if (!withPandas) console.log(`${flags.python} has no pandas and openpyxl, so their columns are empty; see --python.\n`);
console.log('| File | First answer | Later answers | Peak memory | pandas | Its memory |\n|---|---|---|---|---|---|');
for (const subject of SUBJECTS) {
  const folder = mkdtempSync(join(tmpdir(), 'askwell-bench-'));
  try {
    console.log(await measure(subject, folder));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

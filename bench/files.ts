// Times whole `askwell ask` processes on large files, side by side with a pandas script and with DuckDB alone.
// Usage: npm run bench -- files [--python PATH] [--runs N] [--only PATTERN] [--huge]
// PATH is a Python with pandas, pyarrow and openpyxl. --only picks files by their labels, as in --only 'json|wide'.
// --huge adds the 20M-row file, which takes 2 GB of disk.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { quoteText } from '../src/data/sql-text.ts';
import type { Answer } from '../src/protocol/answer.ts';
import { type Format, fileOf } from './scaling/inputs.ts';
import { printHeader, printRow, quantile, scratchFolder } from './timing.ts';
import { ordersSql } from './write-orders.ts';

type Run = { seconds: number; peakMb: number; output: string };
type Subject = { label: string; sql: string; format: Format; runs: number; isHuge?: boolean };

const { values: flags } = parseArgs({
  options: {
    python: { type: 'string', default: 'python3' },
    runs: { type: 'string', default: '5' },
    only: { type: 'string', default: '' },
    huge: { type: 'boolean' },
  },
});
const ASKWELL = fileURLToPath(new URL('../bin/askwell.js', import.meta.url));
const DUCKDB = fileURLToPath(new URL('peers/duckdb-alone.cjs', import.meta.url));
const QUESTION = 'total revenue by region';
/** Each format as a pandas user reads it. Where the reader takes a list of columns as a matter of course, it gets one. */
const READERS: Partial<Record<Format, string>> = {
  csv: 'pandas.read_csv(path)',
  xlsx: 'pandas.read_excel(path)',
  json: 'pandas.read_json(path)',
  jsonl: 'pandas.read_json(path, lines=True)',
  parquet: `pandas.read_parquet(path, columns=['region', 'revenue'])`,
  sqlite: `pandas.read_sql('SELECT region, revenue FROM orders', sqlite3.connect(path))`,
};

const peer = spawnSync(flags.python, ['-c', 'import pandas, pyarrow, openpyxl; print(pandas.__version__)']);
const hasPandas = peer.status === 0;
const scratch = scratchFolder();

const runs = Number(flags.runs);
/** For the files that take pandas or Askwell many seconds. */
const fewRuns = Math.min(runs, 3);

const measures = Array.from({ length: 988 }, (_, at) => `hash(order_id, ${at}) % 100000 / 100 AS measure_${at}`);
const WIDE = `SELECT *, ${measures} FROM (${ordersSql(10_000)})`;
const LONG_TEXT = `SELECT *, repeat('Called, then ' || left(md5(order_id::VARCHAR), 6) || ' ', 100) || 'paid.' AS remarks
  FROM (${ordersSql(50_000)})`;

const SUBJECTS: Subject[] = [
  { label: '4,000-row CSV', sql: ordersSql(4000), format: 'csv', runs },
  { label: '50,000-row CSV', sql: ordersSql(50_000), format: 'csv', runs },
  { label: '2M-row CSV', sql: ordersSql(2_000_000), format: 'csv', runs },
  { label: 'Wide CSV, 10,000 by 1,000', sql: WIDE, format: 'csv', runs: fewRuns },
  { label: 'Long-text CSV, 50,000 by 2 kB', sql: LONG_TEXT, format: 'csv', runs: fewRuns },
  { label: '300,000-row JSON', sql: ordersSql(300_000), format: 'json', runs: fewRuns },
  { label: '300,000-row JSONL', sql: ordersSql(300_000), format: 'jsonl', runs: fewRuns },
  { label: '1M-row SQLite', sql: ordersSql(1_000_000), format: 'sqlite', runs: fewRuns },
  { label: '2M-row Parquet', sql: ordersSql(2_000_000), format: 'parquet', runs },
  { label: '100,000-row workbook', sql: ordersSql(100_000), format: 'xlsx', runs: fewRuns },
  { label: '20M-row CSV', sql: ordersSql(20_000_000), format: 'csv', runs: fewRuns, isHuge: true },
];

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
  const agrees =
    expected.length === table?.rows.length &&
    expected.every(([region, sum]) =>
      table.rows.some((row) => row[0] === region && Math.abs(Number(row[1]) / sum - 1) < 1e-9),
    );
  if (!agrees) throw new Error(`The results differ: ${JSON.stringify(table?.rows)} and ${pandas.output}`);
}

function median(runs: Run[]): number {
  return quantile(
    runs.map(({ seconds }) => seconds),
    0.5,
  );
}

/** DuckDB on the CSV, and on a Parquet copy of it, which is what a later answer reads. */
async function floors(csv: string, count: number): Promise<[Run[], Run[]]> {
  const parquet = `${csv}.parquet`;
  const run = (sql: string): Promise<Run> => timed(process.execPath, [DUCKDB, sql]);
  const total = (path: string): Promise<Run> => run(`SELECT region, sum(revenue) FROM ${quoteText(path)} GROUP BY 1`);
  await run(`COPY (SELECT region, revenue FROM ${quoteText(csv)}) TO ${quoteText(parquet)}`);
  const [onCsv, onParquet]: [Run[], Run[]] = [[], []];
  while (onCsv.length < count) {
    onCsv.push(await total(csv));
    onParquet.push(await total(parquet));
  }
  return [onCsv, onParquet];
}

async function measure({ label, sql, format, runs: count, isHuge }: Subject): Promise<string[]> {
  const path = await fileOf({ name: 'orders', sql }, format);
  const withPandas = hasPandas && !isHuge;
  const script = `import sqlite3, sys, pandas
path = sys.argv[1]
print(${READERS[format]}.groupby('region').revenue.sum().to_json())`;
  const [first, later, pandas]: [Run[], Run[], Run[]] = [[], [], []];
  for (let run = 0; run < count; run++) {
    const env = { ASKWELL_HOME: mkdtempSync(join(scratch, 'home-')) };
    const ask = (): Promise<Run> =>
      timed(
        process.execPath,
        [ASKWELL, 'ask', QUESTION, '--data', path, '--json', '--no-model', '--timeout', '600'],
        env,
      );
    first.push(await ask());
    later.push(await ask());
    if (!withPandas) continue;
    const theirs = await timed(flags.python, ['-c', script, path]);
    pandas.push(theirs);
    for (const ours of [first, later]) checkSame(ours.at(-1) as Run, theirs);
  }
  const time = (runs: Run[]): string => `${median(runs).toFixed(2)} s`;
  const versus = (runs: Run[]): string =>
    withPandas ? `${time(runs)} (${(median(pandas) / median(runs)).toFixed(1)}×)` : time(runs);
  const peak = (runs: Run[]): string => `${Math.max(...runs.map(({ peakMb }) => peakMb)).toFixed(0)} MB`;
  return [
    label,
    versus(first),
    versus(later),
    peak(first),
    ...(withPandas ? [time(pandas), peak(pandas)] : ['', '']),
    format === 'csv' ? (await floors(path, count)).map(time).join(', ') : '',
    String(count),
  ];
}

const absent = `${flags.python} lacks pandas, pyarrow or openpyxl, so the pandas columns are empty; see --python.`;
console.log(`${hasPandas ? `pandas ${String(peer.stdout).trim()}; × is its time over Askwell's.` : absent}\n`);
printHeader(
  'File',
  'First answer',
  'Later answers',
  'Peak memory',
  'pandas',
  'Its memory',
  'DuckDB alone: CSV, Parquet',
  'Runs',
);
for (const subject of SUBJECTS) {
  if (new RegExp(flags.only, 'i').test(subject.label) && (flags.huge || !subject.isHuge))
    printRow(...(await measure(subject)));
}

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export function milliseconds(work: () => unknown): number {
  const started = performance.now();
  work();
  return performance.now() - started;
}

/** The value that this share of the values does not exceed. */
export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.round(share * (values.length - 1))] ?? Number.NaN;
}

/** Benchmarks print Markdown tables, as docs/benchmarks.md shows them. */
export function printRow(...cells: (string | number)[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}

export function printHeader(...names: string[]): void {
  printRow(...names);
  printRow(...names.map(() => '---'));
}

export function startReport(): void {
  printHeader('Measure', 'Median', '95th percentile', 'Runs', 'Target');
}

/** Prints the median and the spread, and whether the median is within `target`. */
export function report(label: string, times: number[], target?: number): void {
  const [median, slow] = [quantile(times, 0.5), quantile(times, 0.95)];
  const shown = (time: number): string => `${time.toFixed(time < 10 ? 1 : 0)} ms`;
  const verdict = target === undefined ? '' : `${target} ms, ${median < target ? 'met' : 'MISSED'}`;
  printRow(label, shown(median), shown(slow), times.length, verdict);
}

const scratches: string[] = [];
process.on('exit', () => {
  for (const folder of scratches) rmSync(folder, { recursive: true, force: true });
});

/** A folder that is removed when the process ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'askwell-bench-'));
  scratches.push(folder);
  return folder;
}

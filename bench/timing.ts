import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export function milliseconds(work: () => unknown): number {
  const started = performance.now();
  work();
  return performance.now() - started;
}

/** Prints the median and the spread, and whether the median is within `target`. */
export function report(label: string, times: number[], target?: number): void {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number): number => sorted[Math.round(share * (sorted.length - 1))] ?? Number.NaN;
  const shown = (share: number): string =>
    `${at(share)
      .toFixed(at(share) < 10 ? 2 : 0)
      .padStart(6)} ms`;
  const verdict = target === undefined ? '' : `  target ${target} ms: ${at(0.5) < target ? 'met' : 'MISSED'}`;
  console.log(
    `${label.padEnd(44)} median ${shown(0.5)}  p95 ${shown(0.95)}  n=${String(times.length).padEnd(4)}${verdict}`,
  );
}

/** A folder that is removed when the process ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'askwell-bench-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

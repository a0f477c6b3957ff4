import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ProgressLine } from './progress-line.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function written(isTTY: boolean, ms: number): string[] {
  const output: string[] = [];
  const line = new ProgressLine({ isTTY, write: (text) => output.push(text) });
  line.show({ label: 'Reading a.csv', done: 1, total: 4 });
  vi.advanceTimersByTime(ms);
  line.clear();
  vi.advanceTimersByTime(10_000);
  return output;
}

test('quick work shows nothing', () => {
  expect(written(true, 300)).toEqual([]);
});

test('a terminal gets a line that is wiped at the end', () => {
  const output = written(true, 1000);
  expect(output.at(-2)).toContain('Reading a.csv 25% (1 s)');
  expect(output.at(-1)).toBe('\r\x1b[K');
});

test('a log gets a few plain lines', () => {
  expect(written(false, 11_000)).toEqual(['Reading a.csv 25% (5 s)\n', 'Reading a.csv 25% (10 s)\n']);
});

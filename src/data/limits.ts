import { Problem } from '../protocol/problem.ts';

const MB = 2 ** 20;

/** Far above real use. They exist so that a damaged file is refused quickly instead of filling the memory. */
export const LIMITS = {
  columns: 5000,
  rowCharacters: 16 * MB,
  workbookBytes: 2048 * MB,
  /** A JSON value that has to be parsed in one piece; lists of records are streamed. */
  jsonCharacters: 256 * MB,
  files: 2000,
};

export function overLimit(message: string, hint: string): Problem {
  return new Problem({ code: 'over_limit', message, hint });
}

export function checkColumnCount(count: number, name: string): void {
  if (count <= LIMITS.columns) return;
  throw overLimit(
    `${name} has more than ${LIMITS.columns} columns, which is the limit.`,
    'Save fewer columns, or save the table with rows and columns swapped.',
  );
}

export function formatBytes(bytes: number): string {
  const units = ['bytes', 'kB', 'MB', 'GB', 'TB'];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  const amount = bytes / 1024 ** power;
  return `${Number(amount.toFixed(amount < 10 ? 1 : 0))} ${units[power]}`;
}

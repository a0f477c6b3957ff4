// Loads every file of a cases.jsonl and compares it with what the case expects.
// Usage: npx tsx bench/files-cases.ts PATH/cases.jsonl
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createDataLayer } from '../src/data/data-layer.ts';
import { replanning } from '../src/data/replanning.ts';
import { quoteName } from '../src/data/sql-text.ts';
import type { Cell } from '../src/protocol/answer.ts';
import { Problem, problemLine } from '../src/protocol/problem.ts';

type Case = {
  file: string;
  columns: string[] | null;
  rows?: Cell[][];
  sql?: string;
  result?: Cell[][];
  note?: string;
  problem?: string;
  exact?: boolean;
};

const path = process.argv[2];
if (!path) {
  console.error('Usage: npx tsx bench/files-cases.ts PATH/cases.jsonl');
  process.exit(2);
}
const cases = readFileSync(path, 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line) as Case);
const home = mkdtempSync(join(tmpdir(), 'askwell-cases-'));
const data = createDataLayer({ home });

/** What is wrong with the result, if anything. */
async function faultOf(expected: Case, location: string): Promise<string | undefined> {
  const has = (text: string, word: string): boolean => text.toLowerCase().includes(word.toLowerCase());
  try {
    const workspace = await data.open([{ location }]);
    const sql = expected.sql ?? `FROM ${quoteName(workspace.catalog.tables[0]?.name ?? '')}`;
    const { columns, rows } = await replanning(() => workspace.query(sql, { maxRows: 100_000 }));
    const notes = workspace.catalog.tables.flatMap((table) => table.notes).join(' ');
    const names = (expected.sql ? (workspace.catalog.tables[0]?.columns ?? []) : columns).map(({ name }) => name);
    const text = (cells?: Cell[][]): string =>
      JSON.stringify(expected.exact ? cells?.map((row) => row.map(String)) : cells);
    if (expected.problem) return `loaded, but should fail with "${expected.problem}"`;
    if (JSON.stringify(names) !== JSON.stringify(expected.columns)) return `columns ${JSON.stringify(names)}`;
    if (text(rows) !== text(expected.result ?? expected.rows)) return `rows ${text(rows.slice(0, 8))}`;
    return expected.note && !has(notes, expected.note) ? `no "${expected.note}" in the notes: ${notes}` : undefined;
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return expected.problem && has(problemLine(error), expected.problem) ? undefined : problemLine(error);
  }
}

let right = 0;
for (const expected of cases) {
  const fault = await faultOf(expected, join(dirname(path), expected.file));
  if (fault) console.log(`${expected.file}: ${fault}`);
  else right++;
}
await data.close();
rmSync(home, { recursive: true, force: true });
console.log(`${right} of ${cases.length} files load as expected.`);
process.exitCode = Number(right < cases.length);

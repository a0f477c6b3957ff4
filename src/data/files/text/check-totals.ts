// Judges the total rows of a large text file by sums that the engine takes, so that its rows need not be read here.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Cell } from '../../../protocol/answer.ts';
import type { StoredTable } from '../../cache/profile.ts';
import { scanSql } from '../../cache/table-sql.ts';
import { EngineError } from '../../engine/engine.ts';
import { quotePath, quoteText } from '../../sql-text.ts';
import type { DecimalMark } from '../../values/numbers.ts';
import { cleanCell, type RawCell } from '../../values/text.ts';
import { LABEL_PATTERN, totalLabel } from '../grid/total-labels.ts';
import { TotalFinder } from '../grid/totals.ts';
import type { LoadJob, Row } from '../load-job.ts';

export type Numeric = { at: number; mark: DecimalMark; select: string };

/** `width` counts the file's fields, and `tail` has the totals that were cut off its end. */
export type Body = { table: StoredTable; numeric: Numeric[]; width: number; tail: Row[] };

/** `totalRow` is SQL that is true of the totals among the data, and of no other row. */
export type Totals = { notes: string[]; totalRow?: string };

/** A row that may be a total: the fields that made it one, and the count and sums of the rows since the last one. */
type Suspect = { cells: RawCell[]; matches: boolean[]; above: number[] };

/** With more, reading every row is no slower. */
const MOST_SUSPECTS = 200_000;

/** Undefined unless every row of the tail is a total. */
export async function checkTail(body: Body, job: LoadJob): Promise<Totals | undefined> {
  const sums = body.numeric.map(({ select }) => `sum(TRY(${select}))::DOUBLE`);
  const rows = await ask(`SELECT ${['count(*)', ...sums].join(', ')} FROM ${scanSql(body.table, job)}`, job);
  const notes = rows && judge(body, [], (rows[0] ?? []).map(Number), job);
  return notes && { notes };
}

/** Searches all the rows. Undefined unless some are labelled as totals, and each of those is one. */
export async function checkSubtotals(body: Body, job: LoadJob): Promise<Totals | undefined> {
  const found = await findSuspects(body, job);
  if (!found) return undefined;
  const { suspects, rest } = found;
  const labelled = suspects.filter(({ cells }) => totalLabel(cells) !== undefined);
  const fields = [...new Set(labelled.map(({ cells }) => cells.indexOf(totalLabel(cells) ?? '')))];
  const selected = suspects.filter(({ matches }) => fields.some((at) => matches[at]));
  const exact = selected.length === labelled.length && selected.every((row, at) => row === labelled[at]);
  const notes = exact && labelled.length ? judge(body, suspects, rest, job) : undefined;
  return notes && { notes, totalRow: fields.map((at) => labelSql(`c${at}`)).join(' OR ') };
}

function labelSql(text: string): string {
  return `regexp_matches(${text}, ${quoteText(LABEL_PATTERN)})`;
}

/** The first statement runs on every core. Running sums take one, and so are left to the second. */
async function findSuspects(
  { table, numeric, width }: Body,
  job: LoadJob,
): Promise<{ suspects: Suspect[]; rest: number[] } | undefined> {
  const fields = Array.from({ length: width }, (_, at) => `c${at}`);
  const details = `json_array([${fields.join(', ')}], [${fields.map(labelSql).join(', ')}])::VARCHAR`;
  const suspect = `CASE WHEN ${labelSql(`concat_ws(chr(10), ${fields.join(', ')})`)} THEN ${details} END AS suspect`;
  const numbers = numeric.map(({ select }, at) => `TRY(${select})::DOUBLE AS n${at}`);
  const path = join(job.folder, 'totals.parquet');
  const select = `SELECT ${[suspect, ...numbers].join(', ')} FROM ${scanSql(table, job)}`;
  const settings = 'FORMAT parquet, COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 0, PRESERVE_ORDER true';
  const sums = ['count(*) FILTER (suspect IS NULL)', ...numeric.map((_, at) => `sum(n${at}) FILTER (suspect IS NULL)`)];
  try {
    if (!(await ask(`COPY (${select}) TO ${quoteText(path)} (${settings})`, job))) return undefined;
    // Each group is a run of rows, and the suspect that ends it.
    const runs = await ask(
      `SELECT any_value(suspect), ${sums.join(', ')}
       FROM (SELECT *, count(suspect) OVER (ROWS UNBOUNDED PRECEDING) - (suspect IS NOT NULL)::BIGINT AS run
             FROM read_parquet(${quotePath(path)}, hive_partitioning = false))
       GROUP BY run ORDER BY run LIMIT ${MOST_SUSPECTS}`,
      job,
    );
    if (!runs || runs.length === MOST_SUSPECTS) return undefined;
    const suspects = runs.flatMap(([json, ...above]): Suspect[] => {
      if (json === null) return [];
      const [cells, matches] = JSON.parse(String(json)) as [RawCell[], boolean[]];
      return [{ cells: cells.map(cleanCell), matches, above: above.map(Number) }];
    });
    return { suspects, rest: (runs[suspects.length] ?? []).slice(1).map(Number) };
  } finally {
    await rm(path, { force: true });
  }
}

/** The notes, if every labelled row is a total. `rest` is the count and the sums of the rows after the last suspect. */
function judge(
  { table, numeric, tail }: Body,
  suspects: Suspect[],
  rest: number[],
  job: LoadJob,
): string[] | undefined {
  const finder = new TotalFinder(
    numeric.map(({ at, mark }) => [at, mark]),
    table.columns.length - numeric.length,
  );
  const addRun = ([count = 0, ...sums]: number[]): void => finder.addSummed(count, sums);
  let line = 0;
  for (const { cells, above } of suspects) {
    addRun(above);
    finder.add({ line: ++line, cells });
  }
  addRun(rest);
  for (const { cells } of tail) finder.add({ line: ++line, cells }, true);
  const { lines, notes } = finder.end(job.options.totals === 'drop');
  const labelled = suspects.filter(({ cells }) => totalLabel(cells) !== undefined);
  return lines.size === labelled.length + tail.length ? notes : undefined;
}

/** Undefined where the engine cannot read the file as the sample suggested. */
async function ask(sql: string, job: LoadJob): Promise<Cell[][] | undefined> {
  try {
    return (await job.engine.call('load', { sql }, job)).rows;
  } catch (error) {
    if (error instanceof EngineError) return undefined;
    throw error;
  }
}

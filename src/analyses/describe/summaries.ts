import { quoteName } from '../../data/sql-text.ts';
import type { Rows } from '../../data/workspace.ts';
import type { Cell } from '../../protocol/answer.ts';
import type { Column } from '../../protocol/catalog.ts';
import { toNumber } from '../chart/variable.ts';
import type { Subject } from './subject.ts';
import {
  columnSummarySql,
  estimatesQuartiles,
  estimatesSummary,
  isQuantity,
  onePassSummarySql,
  STATISTICS,
  type Statistic,
} from './summary-sql.ts';

export { isQuantity, statisticsOf } from './summary-sql.ts';

/** A statistic is null where it has no meaning, or there are too few values. */
export type Summary = Record<Statistic, number | null> & {
  column: Column;
  count: number;
  missing: number;
  distinct: number;
};

export type Summaries = { sql: string; result: Rows; summaries: Summary[]; isEstimate: boolean };

const COLUMNS_TOGETHER = 20;

const ESTIMATED_QUARTILES = {
  en: 'Medians and quartiles are estimates, since the table is very large.',
  zh: '表很大，中位数和四分位数为估计值。',
};

const ESTIMATED_SUMMARY = {
  en: 'Since the table is large, medians, quartiles, distinct counts and most common values are estimates. Describe one column for its exact figures.',
  zh: '表很大，中位数、四分位数、不同值个数和最常见值为估计值。单独查看某一列可得到精确值。',
};

/** `summarised` are the columns that `summarise` was given, if it was used. */
export function estimateNotes(subject: Subject, summarised: Column[] = []): string[] {
  if (estimatesSummary(subject, summarised)) return [ESTIMATED_SUMMARY[subject.language]];
  return estimatesQuartiles(subject) ? [ESTIMATED_QUARTILES[subject.language]] : [];
}

/** One row of statistics for each column. It leaves out the statistics that none of them has. */
export async function summarise(subject: Subject, columns: Column[]): Promise<Summaries> {
  const select = (column: Column, from: string): string => columnSummarySql(subject, columns, column, from);
  const isRemote = subject.dialect.engine !== 'duckdb';
  const sql = isRemote ? onePassSummarySql(subject, columns) : subject.perColumn(columns, select);
  const result = isRemote ? await subject.fetch(sql, columns.length) : await fetchInTurn(subject, columns, select);
  const summaries = columns.map((column) =>
    toSummary(
      column,
      result.rows.find(([name]) => name === column.name),
    ),
  );
  return { sql, result, summaries, isEstimate: estimatesSummary(subject, columns) };
}

/** Each column takes memory of its own. A large table's would spill to disk together, and take twice as long. */
async function fetchInTurn(
  subject: Subject,
  columns: Column[],
  select: (column: Column, from: string) => string,
): Promise<Rows> {
  const together = subject.isSmall ? COLUMNS_TOGETHER : 1;
  if (columns.length > together) {
    // Naming every column first lets a file be converted in one pass rather than in one for each turn.
    const names = columns.map(({ name }) => quoteName(name)).join(', ');
    await subject.fetch(`SELECT ${names} FROM ${subject.from(columns)} LIMIT 0`, 1);
  }
  const results = await subject.inBatches(columns, together, async (some) => [
    await subject.fetch(subject.perColumn(some, select), together),
  ]);
  return { columns: results[0]?.columns ?? [], rows: results.flatMap(({ rows }) => rows), truncated: false };
}

function toSummary(column: Column, [, count, missing, distinct, ...rest]: Cell[] = []): Summary {
  const statistics = STATISTICS.map((key, index) => [key, isQuantity(column) ? toNumber(rest[index]) : null]);
  // There is no count of distinct values where they are too many to tell from a sample.
  const counts = { count: Number(count), missing: Number(missing), distinct: Number(distinct ?? count) };
  return { column, ...counts, ...(Object.fromEntries(statistics) as Record<Statistic, number | null>) };
}

import { quoteName, quoteText } from '../../data/sql-text.ts';
import type { Rows } from '../../data/workspace.ts';
import type { Cell } from '../../protocol/answer.ts';
import type { Column } from '../../protocol/catalog.ts';
import { isNumeric } from '../../query/schema.ts';
import { toNumber } from '../chart/variable.ts';
import { HEADINGS } from './headings.ts';
import { finiteNumber, selectList } from './sql-parts.ts';
import type { Subject } from './subject.ts';

const STATISTICS = ['mean', 'stddev', 'min', 'q1', 'median', 'q3', 'max'] as const;
type Statistic = (typeof STATISTICS)[number];

/** A statistic is null where it has no meaning, or there are too few values. */
export type Summary = Record<Statistic, number | null> & {
  column: Column;
  count: number;
  missing: number;
  distinct: number;
};

export type Summaries = { sql: string; result: Rows; summaries: Summary[] };

/** Exact quartiles hold every value in memory, and cannot spill. */
const MAX_EXACT_ROWS = 30_000_000;

const ESTIMATED = {
  en: 'Medians and quartiles are estimates, since the table is very large.',
  zh: '表很大，中位数和四分位数为估计值。',
};

export function estimateNotes({ table, language }: Subject): string[] {
  return table.rowCount > MAX_EXACT_ROWS ? [ESTIMATED[language]] : [];
}

/** Aggregates of `x`. The three quartiles are one call, so the engine holds and sorts the values once. */
export function statisticsOf({ table }: Subject, x: string): Record<Statistic, string> {
  const quartiles = `${table.rowCount > MAX_EXACT_ROWS ? 'approx_quantile' : 'quantile_cont'}(${x}, [0.25, 0.5, 0.75])`;
  return {
    mean: `avg(${x})`,
    stddev: `stddev_samp(${x})`,
    min: `min(${x})`,
    q1: `${quartiles}[1]`,
    median: `${quartiles}[2]`,
    q3: `${quartiles}[3]`,
    max: `max(${x})`,
  };
}

export function isQuantity(column: Column): boolean {
  return column.role === 'measure' && isNumeric(column.type);
}

function typicalSql(column: Column, from: string): string {
  if (column.role === 'time') return `CAST(min(x) AS VARCHAR) || ' – ' || CAST(max(x) AS VARCHAR)`;
  if (column.role !== 'category' && column.role !== 'flag') return 'CAST(NULL AS VARCHAR)';
  const name = quoteName(column.name);

  return `(SELECT CAST(${name} AS VARCHAR) FROM ${from} WHERE ${name} IS NOT NULL GROUP BY ${name} ORDER BY count(*) DESC, 1 LIMIT 1)`;
}

/** One row of statistics for each column. It leaves out the statistics that none of them has. */
export async function summarise(subject: Subject, columns: Column[]): Promise<Summaries> {
  const headings = HEADINGS[subject.language];
  const statistics = columns.some(isQuantity) ? STATISTICS : [];
  const hasTypical = columns.some(({ role }) => ['time', 'category', 'flag'].includes(role));
  const select = (column: Column, from: string): string => {
    const quantity = isQuantity(column);
    const fields: [string, string][] = [
      [headings.column, quoteText(column.name)],
      [headings.count, 'count(x)'],
      [headings.missing, 'count(*) - count(x)'],
      [headings.distinct, 'count(DISTINCT x)'],
      ...statistics.map((key): [string, string] => [
        headings[key],
        quantity ? statisticsOf(subject, 'x')[key] : 'CAST(NULL AS DOUBLE)',
      ]),
    ];
    if (hasTypical) fields.push([headings.typical, typicalSql(column, from)]);
    const x = quantity ? finiteNumber(column) : quoteName(column.name);
    return `SELECT ${selectList(fields)}\nFROM (SELECT ${x} AS x FROM ${from})`;
  };
  const sql = subject.perColumn(columns, select);
  const result = subject.isSmall
    ? await subject.fetch(sql, columns.length)
    : await fetchInTurn(
        subject,
        sql,
        columns.map((column) => subject.perColumn([column], select)),
      );
  const summaries = columns.map((column) =>
    toSummary(
      column,
      result.rows.find(([name]) => name === column.name),
    ),
  );
  return { sql, result, summaries };
}

/** A large table's columns would spill to disk together, and take twice as long. */
async function fetchInTurn(subject: Subject, union: string, selects: string[]): Promise<Rows> {
  // Naming every column first lets a file be converted in one pass rather than in one for each.
  const { columns } = await subject.fetch(`${union}\nLIMIT 0`, 1);
  const rows: Cell[][] = [];
  for (const select of selects) rows.push(...(await subject.fetch(select, 1)).rows);
  return { columns, rows, truncated: false };
}

function toSummary(column: Column, [, count, missing, distinct, ...rest]: Cell[] = []): Summary {
  const statistics = STATISTICS.map((key, index) => [key, isQuantity(column) ? toNumber(rest[index]) : null]);
  const counts = { count: Number(count), missing: Number(missing), distinct: Number(distinct) };
  return { column, ...counts, ...(Object.fromEntries(statistics) as Record<Statistic, number | null>) };
}

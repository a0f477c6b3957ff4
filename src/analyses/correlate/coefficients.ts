import { quoteName } from '../../data/sql-text.ts';
import { type Correlation, type CorrelationMethod, pearson, residualOf } from '../../numerics/correlation.ts';
import type { NumberColumn } from '../../numerics/design-matrix.ts';
import { ranksOf } from '../../numerics/ranks.ts';
import type { Cell } from '../../protocol/answer.ts';
import type { Column } from '../../protocol/catalog.ts';
import { toNumber } from '../chart/variable.ts';
import { fetchGroups, type Grouping } from '../describe/grouping.ts';
import { indicator, isCategorical, levelsOf } from '../inference/levels.ts';
import { asNumber, completeRows, dropIncomplete, type Observed, observe } from '../inference/observations.ts';
import type { Study } from '../inference/study.ts';

export type Measure = { method: CorrelationMethod; controls: Column[] };

export type Pair = [Column, Column];

/** `r` is missing where either side does not vary, or there are too few rows. */
export type Coefficient = Omit<Correlation, 'r'> & { r?: number };

/** Two points always lie on a line, so they show nothing. */
const MIN_ROWS = 3;
/** PostgreSQL allows 1,664 entries in a select list. */
const PAIRS_PER_QUERY = 400;
const PAIRS_PER_QUICK_QUERY = 100;
const MAX_CONTROL_TERMS = 200;
/** Each pair with gaps is ranked anew, so many pairs get fewer rows. */
const MAX_PAIR_ROWS = 40_000_000;

function coefficient(r: number | null | undefined, rows: number, controls = 0): Coefficient {
  const isKnown = typeof r === 'number' && rows - controls >= MIN_ROWS;
  return { r: isKnown ? Math.max(-1, Math.min(1, r)) : undefined, rows, controls };
}

/** An engine's running means lose the digits of values far from zero. Within a factor of two, the shift is exact. */
function shifted(study: Study, column: Column): string {
  const { min, max } = column.stats;
  const isFar =
    typeof min === 'number' && typeof max === 'number' && max - min < Math.min(Math.abs(min), Math.abs(max));
  return isFar ? `(${study.numberSql(column)} - ${study.dialect.double(String(min))})` : study.numberSql(column);
}

/** One pair over every row, in the engine: overall, or for each group. */
export async function inEngine(
  study: Study,
  [a, b]: Pair,
  method: CorrelationMethod,
  by?: Grouping,
): Promise<Map<Cell, Coefficient>> {
  const from = study.from(by ? [a, b, by.column] : [a, b]);
  const values = `SELECT ${by?.sql ?? 0} AS g, ${shifted(study, a)} AS x, ${shifted(study, b)} AS y FROM ${from}`;
  const complete = `(${values}) AS v WHERE x IS NOT NULL AND y IS NOT NULL`;
  // Twice the mean rank, which leaves the correlation as it is.
  const rank = (x: string): string =>
    `${study.dialect.double(`2 * rank() OVER (PARTITION BY g ORDER BY ${x}) + count(*) OVER (PARTITION BY g, ${x})`)} AS ${x}`;
  const source = method === 'pearson' ? complete : `(SELECT g, ${rank('x')}, ${rank('y')} FROM ${complete}) AS ranks`;
  const { rows } = await fetchGroups(
    study,
    `SELECT g, CASE WHEN min(x) < max(x) AND min(y) < max(y) THEN corr(x, y) END, count(*) FROM ${source} GROUP BY g`,
  );
  return new Map(rows.map(([group = null, r, count]) => [group, coefficient(toNumber(r), Number(count))]));
}

/** Pearson's r of many pairs in one scan, each over the rows in which both are present. */
async function scanPairs(study: Study, pairs: Pair[]): Promise<Coefficient[]> {
  const columns = [...new Set(pairs.flat())];
  const alias = (column: Column): string => `x${columns.indexOf(column)}`;
  const figures = pairs.map((pair) => {
    const [x, y] = pair.map(alias);
    return `CASE WHEN min(${x}) < max(${x}) AND min(${y}) < max(${y}) THEN corr(${x}, ${y}) END, count(${x} + ${y})`;
  });
  const numbers = columns.map((column) => `${shifted(study, column)} AS ${alias(column)}`).join(', ');
  const { rows } = await study.fetch(
    `SELECT count(*), ${figures.join(', ')} FROM (SELECT ${numbers} FROM ${study.from(columns)}) AS v`,
    1,
  );
  const [total, ...cells] = rows[0] ?? [];
  if (!Number(total)) study.isEmpty();
  return pairs.map((_, at) => coefficient(toNumber(cells[2 * at]), Number(cells[2 * at + 1])));
}

function controlTerms(
  study: Study,
  controls: Observed[],
  scale: (values: Float64Array) => Float64Array,
): NumberColumn[] {
  return controls.flatMap((control): NumberColumn[] => {
    if (!isCategorical(control.column)) return [scale(control.values)];
    const [, ...levels] = levelsOf(control);
    const name = study.names([control.column]);
    if (levels.length > MAX_CONTROL_TERMS)
      study.cannot(`${name} has too many different values to hold constant.`, `${name}的取值太多，无法作为控制变量。`);
    return levels.map((level) => indicator(control, level));
  });
}

/** What the controls leave of each column, or of its ranks. */
export type Residuals = { rest: Float64Array; terms: number };

/** For ranks and controls, on fetched rows. Also gives the first pair's residuals, to plot. */
export async function onRows(
  study: Study,
  pairs: Pair[],
  { method, controls }: Measure,
): Promise<{ coefficients: Coefficient[]; plotted: Float64Array[] }> {
  const columns = [...new Set(pairs.flat())];
  const readings = [...controls, ...columns].map((column) =>
    isCategorical(column) ? { column, sql: quoteName(column.name) } : asNumber(study, column),
  );
  const maxRows = pairs.length > 100 ? Math.floor(MAX_PAIR_ROWS / pairs.length) : undefined;
  const fetched = await observe(study, readings, { maxRows });
  const all = dropIncomplete(study, fetched, pairs.length > 1 ? fetched.slice(0, controls.length) : fetched);
  const held = all.slice(0, controls.length);
  const scale = method === 'spearman' ? ranksOf : (values: Float64Array): Float64Array => values;
  const valuesOf = (column: Column): Float64Array =>
    all.find((one) => one.column === column)?.values ?? new Float64Array();
  const known = new Map<Float64Array, Residuals>();
  let plotted: Float64Array[] | undefined;
  const coefficients = pairs.map((pair) => {
    study.work.signal?.throwIfAborted();
    const keep = completeRows(pair.map(valuesOf));
    const [x, y] = pair.map((column) => {
      const values = keep(valuesOf(column));
      const terms = (): NumberColumn[] =>
        controlTerms(
          study,
          held.map((one) => ({ ...one, values: keep(one.values) })),
          scale,
        );
      const residuals = known.get(values) ?? residualOf(scale(values), terms());
      if (values === valuesOf(column)) known.set(values, residuals);
      return residuals;
    }) as [Residuals, Residuals];
    plotted ??= [x.rest, y.rest];
    return coefficient(pearson(x.rest, y.rest), x.rest.length, x.terms);
  });
  return { coefficients, plotted: plotted ?? [] };
}

export async function coefficientsOf(study: Study, pairs: Pair[], measure: Measure): Promise<Coefficient[]> {
  if (measure.method !== 'pearson' || measure.controls.length)
    return (await onRows(study, pairs, measure)).coefficients;
  const together = study.isSmallFile ? PAIRS_PER_QUICK_QUERY : PAIRS_PER_QUERY;
  return study.inBatches(pairs, together, (some) => scanPairs(study, some));
}

import type { Cell } from '../../protocol/answer.ts';
import { type ColumnStats, type ColumnType, isNumeric, type Scalar } from '../../protocol/catalog.ts';
import { numberCell } from '../values/number-cell.ts';

/** Tables up to this size are profiled whole. */
export const EXACT_ROWS = 100_000;
export const SAMPLE_ROWS = 10_000;

const TEXT_VALUES = 20_000;
const OTHER_VALUES = 50;
/** Nobody names a longer value in a question. */
export const LONGEST_VALUE = 120;

export type Counter = { count: number };

/** Counts one column's values, given as the text of their Cells or, in a numeric column, as numbers. */
export class Tally {
  readonly #counts = new Map<string | number, Counter>();
  readonly #missing: Counter = { count: 0 };
  /** Numbers that come once there are too many to list. Sorting them costs a fraction of looking each one up. */
  readonly #unlisted: number[] = [];

  add(value: string | number | null): void {
    if (typeof value === 'number' && this.#counts.size > OTHER_VALUES) this.#unlisted.push(value);
    else this.counterOf(value).count++;
  }

  /** For a caller that meets the value again, and counts it without a search. */
  counterOf(value: string | number | null): Counter {
    if (value === null) return this.#missing;
    let counter = this.#counts.get(value);
    if (!counter) {
      counter = { count: 0 };
      this.#counts.set(value, counter);
    }
    return counter;
  }

  stats(type: ColumnType, exact: boolean): ColumnStats {
    const counts = this.#counts;
    const listed = type === 'text' || (type !== 'other' && counts.size <= OTHER_VALUES) ? [...counts] : [];
    const values = listed
      .filter(([value]) => String(value).length <= LONGEST_VALUE)
      .sort((a, b) => b[1].count - a[1].count)
      .slice(0, TEXT_VALUES)
      .map(([value]) => (typeof value === 'number' ? value : scalar(value, type)));
    let present = this.#unlisted.length;
    for (const { count } of counts.values()) present += count;
    const keys = [...counts.keys()];
    const texts = keys.filter((key) => typeof key === 'string');
    const numbers = new Float64Array(this.#unlisted.concat(keys.filter((key) => typeof key === 'number'))).sort();
    let distinct = texts.length;
    for (let at = 0; at < numbers.length; at++) if (numbers[at] !== numbers[at + 1]) distinct++;
    // Adding 0 turns -0 into 0, as the map does.
    const ends = numbers.length ? [(numbers[0] as number) + 0, (numbers.at(-1) as number) + 0] : [];
    return {
      exact,
      present,
      missing: this.#missing.count,
      distinct,
      ...rangeOf([...ends, ...texts], type),
      values,
    };
  }
}

/** The figures of each column of a query's rows. */
export function statsOfRows(columns: { type: ColumnType }[], rows: Cell[][], exact: boolean): ColumnStats[] {
  return columns.map(({ type }, at) => {
    const tally = new Tally();
    for (const row of rows) tally.add(row[at] === null ? null : String(row[at]));
    return tally.stats(type, exact);
  });
}

function scalar(value: string, type: ColumnType): Scalar {
  if (type === 'boolean') return value === 'true';
  return isNumeric(type) ? numberCell(value) : value;
}

function rangeOf(values: Iterable<string | number>, type: ColumnType): Pick<ColumnStats, 'min' | 'max'> {
  if (type === 'text' || type === 'boolean' || type === 'other') return {};
  const numeric = isNumeric(type);
  let min: number | string | undefined;
  let max: number | string | undefined;
  for (const text of values) {
    const value = numeric ? Number(text) : text;
    if (min === undefined || value < min) min = value;
    if (max === undefined || value > max) max = value;
  }
  return min === undefined ? {} : { min, max };
}

/** Whether no two parts can share a value, as with ids or days that run on from one file to the next. */
function areApart(parts: ColumnStats[], type: ColumnType): boolean {
  const place = (end: Scalar | undefined): number | string => (isNumeric(type) ? Number(end) : String(end));
  const filled = parts.filter(({ present }) => present);
  if (filled.some(({ exact, min }) => !exact || min === undefined)) return false;
  const ranges = filled.map(({ min, max }) => ({ min: place(min), max: place(max) }));
  ranges.sort((a, b) => (a.min < b.min ? -1 : 1));
  return ranges.every(({ min }, at) => at === 0 || min > (ranges[at - 1]?.max ?? min));
}

/** The figures of stacked columns. `distinct` is a lower bound unless the parts list all their values, or are apart. */
export function stackStats(parts: ColumnStats[], type: ColumnType): ColumnStats {
  const tally = new Tally();
  for (const { values } of parts) for (const value of values) tally.add(String(value));
  const listed = tally.stats(type, true);
  const complete = parts.every(({ values, distinct }) => values.length === distinct);
  const sum = (key: 'present' | 'missing' | 'distinct'): number => parts.reduce((total, part) => total + part[key], 0);
  const ends = parts.flatMap(({ min, max }) => (min === undefined ? [] : [String(min), String(max)]));
  return {
    exact: complete && parts.every(({ exact }) => exact),
    present: sum('present'),
    missing: sum('missing'),
    distinct: areApart(parts, type)
      ? sum('distinct')
      : Math.max(listed.distinct, ...parts.map(({ distinct }) => distinct)),
    ...rangeOf(ends, type),
    values: complete || type === 'text' ? listed.values : [],
  };
}

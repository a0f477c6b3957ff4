import type { Grain } from '../protocol/period.ts';
import type { AggregateFn, DatePart, DurationUnit } from '../protocol/query.ts';

/** The SQL that differs between engines. Every argument named like a value is SQL already. */
export type Dialect = {
  aggregate(fn: Exclude<AggregateFn, 'count' | 'countDistinct' | 'percentile'>, value: string): string;
  percentile(value: string, fraction: number): string;
  /** Never integer division. */
  divide(dividend: string, divisor: string): string;
  double(value: string): string;
  /** Missing where the text holds no number. */
  parseNumber(text: string): string;
  parseTimestamp(text: string): string;
  interval(count: number, grain: Grain): string;
  year(moment: string): string;
  /** Monday and January are 1. */
  partNumber(part: DatePart, moment: string): string;
  partName(part: 'weekday' | 'monthOfYear', moment: string): string;
  elapsed(unit: DurationUnit, from: string, to: string): string;
  /** Both are in lower case. */
  match(mode: 'contains' | 'starts' | 'ends', text: string, part: string): string;
  /** Counts from 1. */
  position(value: string, among: string[]): string;
  /** In a select list, one row for each value. Several such run side by side. */
  rowsOf(values: string[]): string;
  /** In a select list, one row for each step from `first` through `last`. */
  series(first: string, last: string, step: string): string;
  /** A sort key that shuffles rows in the same way on every run. */
  shuffle(rowNumber: string): string;
};

const SECONDS_IN = {
  second: 1,
  minute: 60,
  hour: 3600,
  day: 86_400,
  week: 604_800,
  month: 2_629_800,
  year: 31_557_600,
};
const FUNCTIONS: Record<string, string> = { mean: 'avg', stddev: 'stddev_samp', variance: 'var_samp' };
const PARTS = {
  weekday: 'isodow',
  monthOfYear: 'month',
  quarterOfYear: 'quarter',
  dayOfMonth: 'day',
  hourOfDay: 'hour',
};
const MATCHES = { contains: 'contains', starts: 'starts_with', ends: 'ends_with' };

export const duckdb: Dialect = {
  aggregate: (fn, value) => `${FUNCTIONS[fn] ?? fn}(${value})`,
  percentile: (value, fraction) => `quantile_cont(${value}, ${fraction})`,
  divide: (dividend, divisor) => `${dividend} / ${divisor}`,
  double: (value) => `CAST(${value} AS DOUBLE)`,
  // Drops currency signs and thousands marks. A comma with other than three digits after it leaves no number.
  parseNumber: (text) => `TRY_CAST(regexp_replace(${text}, '[$€£¥]|,(\\d{3})\\b', '\\1', 'g') AS DOUBLE)`,
  parseTimestamp: (text) => `TRY_CAST(${text} AS TIMESTAMP)`,
  interval: (count, grain) => `INTERVAL ${count} ${grain.toUpperCase()}`,
  year: (moment) => `year(${moment})`,
  partNumber: (part, moment) => `${PARTS[part]}(${moment})`,
  partName: (part, moment) => `${part === 'weekday' ? 'dayname' : 'monthname'}(${moment})`,
  elapsed(unit, from, to) {
    // Months and years differ in length, so they are counted on the calendar: a birthday makes a whole year.
    const byCalendar = unit === 'month' || unit === 'year';
    if (!byCalendar) return `((epoch(${to}) - epoch(${from})) / ${SECONDS_IN[unit]})`;
    const whole = `date_sub('${unit}', ${from}, ${to})`;
    return `(${whole} + (epoch(${to}) - epoch(${from} + to_${unit}s(CAST(${whole} AS INTEGER)))) / ${SECONDS_IN[unit]})`;
  },
  match: (mode, text, part) => `${MATCHES[mode]}(${text}, ${part})`,
  position: (value, among) => `list_position([${among.join(', ')}], ${value})`,
  rowsOf: (values) => `unnest([${values.join(', ')}])`,
  series: (first, last, step) => `unnest(generate_series(${first}, ${last}, ${step}))`,
  shuffle: (rowNumber) => `hash(${rowNumber})`,
};

import type { Column } from '../protocol/catalog.ts';
import type { Grain } from '../protocol/period.ts';
import type { ColumnExpr, Condition, Expr } from '../protocol/query.ts';
import { daysBetween, ISO_MOMENT, toDate, yearOf } from './dates.ts';
import { isTime, shapeOf } from './infer.ts';
import { columnsIn, isConstant, reads, same } from './nodes.ts';
import type { Plan } from './plan.ts';
import { isNumeric, isTemporal, plainColumn } from './schema.ts';

/** How the values of a time dimension follow each other. */
export type Cadence =
  /** Integers, `step` apart. */
  | { kind: 'years'; step: number }
  /** `loose` dates fall anywhere in their period, as month ends do. */
  | { kind: 'calendar'; grain: Grain; loose?: boolean }
  /** The days on which the table has rows, such as trading days. */
  | { kind: 'tableDays' }
  /** Whatever the result holds. */
  | { kind: 'observed' };

/** Fewer dates than this can miss the weekends, or share a weekday, by chance. */
const ENOUGH_DAYS = 10;
const ENOUGH_STEPS = 3;

export function cadenceOf(along: Expr, plan: Plan): Cadence {
  if (!isTime(along, plan) || !isUnbroken(along, plan)) return { kind: 'observed' };
  const inner = along.kind === 'column' ? plan.behind(along) : undefined;
  if (inner && plan.nested) return cadenceOf(inner.expr, plan.nested);
  const column = plainColumn(plan, along.kind === 'period' ? along.of : along);
  if (isNumeric(shapeOf(along, plan).type)) return { kind: 'years', step: column ? yearStep(column) : 1 };
  if (along.kind === 'period' && along.grain !== 'day') return { kind: 'calendar', grain: along.grain };
  if (shapeOf(along, plan).type !== 'date') return { kind: 'observed' };
  return dayCadence(column ? knownDays(column) : []);
}

/** The column of days or years whose every value `cadenceOf` needs in the catalog, if there is one. */
export function timesBehind(along: Expr, plan: Plan): ColumnExpr | undefined {
  const inner = along.kind === 'column' ? plan.behind(along) : undefined;
  if (inner && plan.nested) return timesBehind(inner.expr, plan.nested);
  const of = along.kind === 'period' && along.grain === 'day' ? along.of : along;
  const type = plainColumn(plan, of)?.type;
  return of.kind === 'column' && type && (isTemporal(type) || type === 'integer') && isTime(of, plan) ? of : undefined;
}

/** Whether the filters leave one stretch of time. Between "March 2023 or March 2024" no months are missing. */
function isUnbroken(along: Expr, plan: Plan): boolean {
  return columnsIn([along]).every((column) =>
    plan.filters.every((filter) => !reads(filter, column) || isStretch(filter, column)),
  );
}

function isStretch(filter: Condition, column: ColumnExpr): boolean {
  const isTimeItself = (expr: Expr): boolean => same(expr.kind === 'period' ? expr.of : expr, column);
  if (filter.kind === 'not') return filter.condition.kind === 'missing';
  if (filter.kind === 'during' || filter.kind === 'between') return isTimeItself(filter.of);
  if (filter.kind === 'in') return isTimeItself(filter.of) && filter.values.length === 1;
  return filter.kind === 'compare' && filter.op !== '!=' && isTimeItself(filter.left) && isConstant(filter.right);
}

function greatestDivisor(a: number, b: number): number {
  return b ? greatestDivisor(b, a % b) : Math.abs(a);
}

function commonStep(values: number[]): number {
  return values.reduce((step, value) => greatestDivisor(step, value - (values[0] ?? 0)), 0);
}

function yearStep({ stats, type }: Column): number {
  const years = stats.values.map((value) => (isNumeric(type) ? Number(value) : yearOf(String(value))));
  return (years.length >= stats.distinct && years.every(Number.isInteger) && commonStep(years)) || 1;
}

function knownDays({ stats }: Column): string[] {
  const moments = stats.values.map(String).filter((value) => ISO_MOMENT.test(value));
  return moments.length < stats.distinct ? [] : [...new Set(moments.map((moment) => moment.slice(0, 10)))];
}

function dayCadence(days: string[]): Cadence {
  const dates = days.map(toDate);
  const months = dates.map((date) => date.getUTCFullYear() * 12 + date.getUTCMonth());
  const offsets = days.map((day) => daysBetween(days[0] ?? day, day));
  if (days.length >= ENOUGH_STEPS && commonStep(offsets) === 7) return { kind: 'calendar', grain: 'week' };
  if (days.length >= ENOUGH_STEPS && new Set(months).size === days.length) {
    const step = commonStep(months);
    const grain = ({ 1: 'month', 3: 'quarter', 12: 'year' } as const)[step];
    return grain ? { kind: 'calendar', grain, loose: true } : { kind: 'tableDays' };
  }
  const skipsWeekends = days.length >= ENOUGH_DAYS && dates.every((date) => date.getUTCDay() % 6 !== 0);
  const isRegular = days.length >= ENOUGH_STEPS && commonStep(offsets) > 7;
  return skipsWeekends || isRegular ? { kind: 'tableDays' } : { kind: 'calendar', grain: 'day' };
}

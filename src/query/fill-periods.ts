import type { AggregateExpr, Expr } from '../protocol/query.ts';
import { daysBetween, ISO_MOMENT } from './dates.ts';
import { isAdditive, mayBeMissing } from './infer.ts';
import { allNodes, columnsIn, isAggregate, isConstant, isWindow, keyOf, outermost, reads, same } from './nodes.ts';
import type { Outline } from './outline.ts';
import type { Plan } from './plan.ts';
import { RowScope } from './row-scope.ts';
import { plainColumn } from './schema.ts';
import { parenthesize, selectSql } from './sql-text.ts';
import { finishStep, type Stage, stageOver } from './stage.ts';
import { type Cadence, cadenceOf } from './time-axis.ts';
import { truncateSql, valueSql } from './value-sql.ts';
import { followsTime } from './window-sql.ts';

/** `forWindow`: a window reads the empty periods, so every series spans the whole result's time. */
export type Filling = { axis: Expr; cadence: Cadence; forWindow: boolean };

/** A stray date such as 9999-12-31 must not turn a short series into millions of zeros. */
const MAX_FILLED_PERIODS = 20_000;
const DAYS_IN = { year: 365, quarter: 91, month: 30, week: 7, day: 1, hour: 1 / 24 };

/** The time dimension whose empty periods count as zero, if the query has one. */
export function fillingOf(outline: Outline, plan: Plan): Filling | undefined {
  const { keys, results } = outline;
  const shown = plan.fields.filter(({ hidden }) => !hidden).map(({ expr }) => expr);
  const aggregates = outermost(
    [...shown, ...plan.having, ...plan.keep, ...plan.order.map(({ by }) => by)],
    isAggregate,
  );
  if (!plan.grouped || !aggregates.some(isAdditive)) return undefined;
  const window = allNodes(results)
    .filter(isWindow)
    .find((node) => followsTime(node) && node.fn !== 'running');
  const axis = window?.along ?? keys.find(({ kind }) => kind === 'period');
  if (!axis || !keys.some((key) => same(key, axis))) return undefined;
  const others = keys.filter((key) => !same(key, axis) && !isConstant(key));
  const cadence = cadenceOf(axis, plan);
  const sharesTime = columnsIn([axis]).some((column) => others.some((key) => reads(key, column)));
  if (cadence.kind === 'observed' || sharesTime) return undefined;
  if (window) return { axis, cadence, forWindow: true };
  return isPlainSeries(axis, others, aggregates, plan) ? { axis, cadence, forWindow: false } : undefined;
}

function isPlainSeries(axis: Expr, others: Expr[], aggregates: AggregateExpr[], plan: Plan): boolean {
  if (axis.kind !== 'period' || others.length > 1) return false;
  // One series for each customer would be mostly zeros, and "the quietest day" would be a list of days off.
  if (others.some((key) => !['category', 'flag'].includes(plainColumn(plan, key)?.role ?? ''))) return false;
  if (plan.query.limit && DAYS_IN[axis.grain] <= 1) return false;
  const { min, max } = plainColumn(plan, axis.of)?.stats ?? {};
  const isDated = typeof min === 'string' && typeof max === 'string' && ISO_MOMENT.test(min) && ISO_MOMENT.test(max);
  if (isDated && daysBetween(min, max) / DAYS_IN[axis.grain] > MAX_FILLED_PERIODS) return false;
  const first = plan.fields.find(({ kind, hidden }) => kind === 'measure' && !hidden)?.expr;
  if (!first) return aggregates.every(isAdditive) && (plan.having.length > 0 || !!plan.query.order?.length);
  return isAdditive(first.kind === 'window' ? first.of : first);
}

/** Adds a row for each period that has none: zero for counts and sums, missing for the rest. */
export function fillPeriods(groups: Stage, filling: Filling, keys: Expr[], aggregates: AggregateExpr[]): Stage {
  const { statement } = groups.scope;
  const { axis, cadence, forWindow } = filling;
  const others = keys.filter((key) => !same(key, axis) && !isConstant(key));
  const totals = finishStep(groups, 'totals', [axis, ...others, ...aggregates]);
  const found = totals.clauses().from;
  const name = (expr: Expr): string => valueSql(expr, totals.scope);
  const periods = statement.steps.add('periods', periodsSql(totals, filling, others));

  const isLoose = cadence.kind === 'calendar' && !!cadence.loose;
  const time = `${found}.${name(axis)}`;
  const matches = [
    `${isLoose ? truncateSql(time, cadence.grain) : time} = ${periods}.${name(axis)}`,
    ...others.map((key) => `${found}.${name(key)} IS NOT DISTINCT FROM ${periods}.${name(key)}`),
  ];
  // Rows with no date are a group of their own, which no period matches.
  const keepsUndated = !forWindow && mayBeMissing(axis, statement.plan);
  const values = new Map<string, string>();
  for (const key of [axis, ...others]) {
    const filled = `${periods}.${name(key)}`;
    const prefersFound = key === axis ? isLoose : keepsUndated;
    values.set(keyOf(key), prefersFound ? `coalesce(${found}.${name(key)}, ${filled})` : filled);
  }
  for (const aggregate of aggregates) {
    const sql = `${found}.${name(aggregate)}`;
    // A period whose values are all missing is unknown, which is not the same as empty.
    const isUnknown = aggregate.fn === 'sum' && mayBeMissing(aggregate, statement.plan);
    const isEmpty = `${time} IS NULL AND ${periods}.${name(axis)} IS NOT NULL`;
    const filled = isUnknown ? `CASE WHEN ${isEmpty} THEN 0 ELSE ${sql} END` : `coalesce(${sql}, 0)`;
    values.set(keyOf(aggregate), isAdditive(aggregate) ? filled : sql);
  }
  return stageOver(
    statement,
    `${periods}\n${keepsUndated ? 'FULL' : 'LEFT'} JOIN ${found} ON ${matches.join(' AND ')}`,
    values,
  );
}

function periodsSql(totals: Stage, { axis, cadence, forWindow }: Filling, others: Expr[]): string {
  const { statement } = totals.scope;
  const { dialect } = statement;
  const { from } = totals.clauses();
  const name = valueSql(axis, totals.scope);
  const groupBy = others.map((key) => valueSql(key, totals.scope));
  const time = cadence.kind === 'calendar' && cadence.loose ? truncateSql(name, cadence.grain) : name;
  const [first = '', last = ''] = ['min', 'max'].map((end) =>
    forWindow && others.length ? `(SELECT ${end}(${time}) FROM ${from})` : `${end}(${time})`,
  );
  if (cadence.kind === 'years' || cadence.kind === 'calendar') {
    const series = dialect.series(
      first,
      last,
      cadence.kind === 'years' ? String(cadence.step) : dialect.interval(1, cadence.grain),
    );
    const period = cadence.kind === 'years' || cadence.grain === 'hour' ? series : `CAST(${series} AS DATE)`;
    return selectSql({ columns: [...groupBy, `${period} AS ${name}`], from, groupBy });
  }
  const rows = new RowScope(statement, undefined, columnsIn([axis])[0]?.table);
  const days = selectSql({ distinct: true, columns: [`${valueSql(axis, rows)} AS "day"`], from: rows.fromSql() });
  const spans = selectSql({ columns: [...groupBy, `${first} AS "first day"`, `${last} AS "last day"`], from, groupBy });
  return selectSql({
    columns: [...groupBy.map((key) => `"spans".${key}`), `"days"."day" AS ${name}`],
    from: `${parenthesize(spans)} AS "spans"\nJOIN ${parenthesize(days)} AS "days" ON "days"."day" BETWEEN "first day" AND "last day"`,
  });
}

import { escapeMarkdown } from '../../protocol/markdown.ts';
import type { Period } from '../../protocol/period.ts';
import { type ColumnExpr, type Condition, NESTED_TABLE } from '../../protocol/query.ts';
import { ISO_MOMENT, shift, startOf, startOfYear, yearOf } from '../../query/dates.ts';
import { childrenOf, type Node } from '../../query/nodes.ts';
import { dayName, grainOfSpan, periodWords, unitName } from '../../query/period-words.ts';
import type { Plan } from '../../query/plan.ts';
import { resolvePeriod, resolveYears } from '../../query/resolve-period.ts';
import { findColumn, isTemporal } from '../../query/schema.ts';
import type { ToolContext } from '../../tools/define-tool.ts';
import { fetchTotals } from './engine.ts';
import { dateRangeOf } from './result.ts';

/** A period that the question names and the data does not reach. */
export type Uncovered = {
  /** Whether the answer means nothing without it, as against one of several periods that are compared. */
  isNeeded: boolean;
  note: string;
  text: string;
  nearest: string;
};

type Asked = { plan: Plan; of: ColumnExpr; period: Period; place: 'filter' | 'option' | 'measure' };
type Range = [first: string | number, last: string | number];

export async function uncoveredPeriod(
  plan: Plan,
  isEmpty: boolean,
  context: ToolContext,
): Promise<Uncovered | undefined> {
  // Rows that passed a filter prove that its period is covered.
  for (const asked of periodsAsked(plan).filter(({ place }) => isEmpty || place !== 'filter')) {
    const { stats } = findColumn(asked.plan, asked.of);
    const sampled = toRange([stats.min, stats.max]);
    if (sampled ? !sideOf(asked, sampled) : stats.exact) continue;
    const source = asked.of.table === asked.plan.root.name ? asked.plan.query : { from: asked.of.table };
    const range = stats.exact ? sampled : toRange(await fetchTotals(source, dateRangeOf(asked.of), plan, context));
    const side = range && sideOf(asked, range);
    if (range && side) return explain(asked, range, side, isEmpty || asked.place !== 'option');
  }
  return undefined;
}

function toRange([first, last]: unknown[]): Range | undefined {
  const isTime = (value: unknown): value is string | number =>
    typeof value === 'number' || ISO_MOMENT.test(String(value));
  return isTime(first) && isTime(last) ? [first, last] : undefined;
}

function periodsAsked(plan: Plan): Asked[] {
  const within = (node: Node, place: Asked['place']): Asked[] => {
    if (node.kind === 'not' || node.kind === 'exists') return [];
    const next = node.kind === 'or' || node.kind === 'label' ? 'option' : place;
    const own = node.kind === 'during' || node.kind === 'compare' || node.kind === 'in' ? periodsIn(node, plan) : [];
    const asked = own.map((found) => ({ ...found, plan, place: own.length > 1 ? 'option' : place }));
    return [...asked, ...childrenOf(node).flatMap((child) => within(child, next))];
  };
  const measured = [...plan.fields.map(({ expr }) => expr), ...plan.order.map(({ by }) => by)];
  return [
    ...[...plan.filters, ...plan.keep].flatMap((condition) => within(condition, 'filter')),
    ...measured.flatMap((expr) => within(expr, 'measure')),
    ...(plan.nested ? periodsAsked(plan.nested) : []),
  ];
}

function periodsIn(
  condition: Extract<Condition, { kind: 'during' | 'compare' | 'in' }>,
  plan: Plan,
): Pick<Asked, 'of' | 'period'>[] {
  const subject = condition.kind === 'compare' ? condition.left : condition.of;
  const of = subject.kind === 'period' ? subject.of : subject;
  if (of.kind !== 'column' || of.table === NESTED_TABLE) return [];
  const { role, type } = findColumn(plan, of);
  if (condition.kind === 'during') return type === 'text' ? [] : [{ of, period: condition.period }];
  const isEquality = condition.kind === 'compare' && condition.op === '=';
  const values =
    condition.kind === 'in'
      ? condition.values
      : isEquality && condition.right.kind === 'literal'
        ? [condition.right.value]
        : [];
  const years =
    role === 'time' || isTemporal(type)
      ? values.filter((value) => typeof value === 'number' && /^\d{4}$/.test(String(value)))
      : [];
  return years.map((year) => ({
    of,
    period:
      subject.kind === 'period'
        ? { kind: 'fiscal', year: Number(year) }
        : { kind: 'calendar', grain: 'year', start: startOfYear(Number(year)) },
  }));
}

/** On which side of the data the period lies, if it misses it. */
function sideOf({ period, plan }: Asked, [first, last]: Range): 'before' | 'after' | undefined {
  if (typeof first === 'number' || typeof last === 'number') {
    const years = resolveYears(period, plan.calendar);
    return (years?.first ?? -Infinity) > Number(last)
      ? 'after'
      : (years?.last ?? Infinity) < Number(first)
        ? 'before'
        : undefined;
  }
  const { start, end } = resolvePeriod(period, plan.calendar);
  return start && start > last ? 'after' : end && end <= first ? 'before' : undefined;
}

function explain({ plan, of, period }: Asked, range: Range, side: 'before' | 'after', isNeeded: boolean): Uncovered {
  const { calendar, language } = plan;
  const [first, last] = range.map((edge) =>
    typeof edge === 'number' ? unitName(startOfYear(edge), 'year', language) : dayName(edge.slice(0, 10), language),
  );
  const nearest = nearestPeriod(period, range[side === 'after' ? 1 : 0], plan);
  const { phrase } = periodWords(period, calendar, language);
  const told = (column: string): string =>
    ({
      en: `There is no data ${phrase}: ${column} runs from ${first} to ${last}.`,
      zh: `没有${phrase}的数据：${column}的范围是${first}至${last}。`,
    })[language];
  const offer = { en: ` Use ${nearest} instead?`, zh: `要改看${nearest}吗？` }[language];
  return { isNeeded, nearest, note: told(of.column), text: told(escapeMarkdown(of.column)) + offer };
}

/** The period of the same size at the data's edge. */
function nearestPeriod(period: Period, edge: string | number, { calendar, language }: Plan): string {
  if (typeof edge === 'number') return unitName(startOfYear(edge), 'year', language);
  const size =
    period.kind === 'fiscal'
      ? period.quarter
        ? 'quarter'
        : 'year'
      : period.kind === 'relative'
        ? period.grain
        : undefined;
  if (calendar.fiscalYearStart !== 1 && (size === 'year' || size === 'quarter')) {
    const start = startOf(edge, 'year', calendar.fiscalYearStart);
    const quarter =
      size === 'quarter' ? [1, 2, 3, 4].find((count) => edge < shift(start, 'quarter', count)) : undefined;
    return periodWords({ kind: 'fiscal', year: yearOf(start) + 1, quarter }, calendar, language).name;
  }
  const grain =
    size === 'year' || size === 'quarter' ? size : (grainOfSpan(resolvePeriod(period, calendar)) ?? 'month');
  return unitName(startOf(edge, grain), grain, language);
}

import type { Column } from '../../protocol/catalog.ts';
import { daysBetween, ISO_MOMENT, shift, startOfYear } from '../../query/dates.ts';
import { isAdditive } from '../../query/infer.ts';
import { allNodes, isAggregate, same } from '../../query/nodes.ts';
import { dayName } from '../../query/period-words.ts';
import { resolvePeriod } from '../../query/resolve-period.ts';
import { isTemporal, plainColumn } from '../../query/schema.ts';
import { dateRangeOf } from './result.ts';
import type { View } from './view.ts';

/** A period at one end of a series that the data, or the filters, cover only in part. */
export type PartialPeriod = { period: string | number; note: string };

/** A period that is covered this much passes for whole. */
const NEARLY_WHOLE = 0.9;

/** Only counts and sums shrink with the time covered, so only they can mislead. */
export function partialPeriods(view: View): PartialPeriod[] {
  const { plan, result } = view;
  const axis = view.labels.findLast((expr) => expr.kind === 'period');
  if (axis?.kind !== 'period' || axis.grain === 'day' || axis.grain === 'hour' || !result.isWhole) return [];
  const column = plainColumn(plan, axis.of);
  const totals = allNodes([...view.measures, ...plan.order.map(({ by }) => by)]).filter(isAggregate);
  if (!column || !isTemporal(column.type) || !totals.some(isAdditive)) return [];

  const { min, max } = column.stats;
  const seen = dateRangeOf(axis.of).flatMap((expr) => result.rows.map((row) => result.cell(row, expr)));
  const moments = [min, max, ...seen].map(String).filter((moment) => ISO_MOMENT.test(moment));
  const days = moments.map((moment) => moment.slice(0, 10)).sort();
  const [firstDay, lastDay] = [days[0], days.at(-1)];
  // With a limit, the groups fetched say nothing of where a sampled column ends.
  if (!firstDay || !lastDay || (!column.stats.exact && (plan.query.limit || plan.having.length || plan.keep.length)))
    return [];
  const slack = usualGap(column, firstDay, lastDay) - 1;
  const spans = plan.filters.flatMap((filter) =>
    filter.kind === 'during' && same(filter.of, axis.of) ? [resolvePeriod(filter.period, plan.calendar)] : [],
  );
  const starts = [firstDay, ...spans.flatMap(({ start }) => start ?? [])].sort();
  const ends = [lastDay, ...spans.flatMap(({ end }) => (end ? shift(end, 'day', -1) : []))].sort();
  const [from = firstDay, through = lastDay] = [starts.at(-1), ends[0]];

  const periods = [...new Set(result.rows.map((row) => result.cell(row, axis)))];
  return periods.flatMap((period) => {
    if (typeof period !== 'string' && typeof period !== 'number') return [];
    const start = typeof period === 'number' ? startOfYear(period, plan.calendar.fiscalYearStart) : period;
    const length = daysBetween(start, shift(start, axis.grain, 1));
    const before = Math.max(0, daysBetween(start, from) - (from === firstDay ? slack : 0));
    const after = Math.max(0, length - 1 - daysBetween(start, through) - (through === lastDay ? slack : 0));
    if (before + after <= length * (1 - NEARLY_WHOLE)) return [];
    const [name, day] = [view.label(period, axis), dayName(after > before ? through : from, plan.language)];
    const note =
      after > before
        ? view.say(`The figure for ${name} is incomplete: it runs only to ${day}.`, `${name}的数据不完整，只到${day}。`)
        : view.say(
            `The figure for ${name} is incomplete: it starts only on ${day}.`,
            `${name}的数据不完整，从${day}才开始。`,
          );
    return [{ period, note }];
  });
}

/** The days that one date stands for: a row a month covers its whole month. */
function usualGap({ stats }: Column, firstDay: string, lastDay: string): number {
  // A sample misses dates, so its gaps are trusted only where both ends look monthly.
  const isMonthly = [0, 1].some((days) => [firstDay, lastDay].every((day) => shift(day, 'day', days).endsWith('-01')));
  if (!stats.exact && !isMonthly) return 1;
  return Math.max(1, Math.ceil(daysBetween(firstDay, lastDay) / Math.max(1, stats.distinct - 1)));
}

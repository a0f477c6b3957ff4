import type { Calendar, Period } from '../protocol/period.ts';
import { shift, startOf, startOfYear, yearOf } from './dates.ts';

/** `end` is exclusive; a missing side is open. */
export type Span = { start?: string; end?: string };

export function resolvePeriod(period: Period, calendar: Calendar): Span {
  const { today, fiscalYearStart } = calendar;
  switch (period.kind) {
    case 'calendar':
      return { start: shift(period.start, period.grain, 0), end: shift(period.start, period.grain, 1) };
    case 'fiscal': {
      const start = shift(startOfYear(period.year, fiscalYearStart), 'quarter', (period.quarter ?? 1) - 1);
      return { start, end: shift(start, period.quarter ? 'quarter' : 'year', 1) };
    }
    case 'relative': {
      const { grain, offset, toDate } = period;
      const start = shift(startOf(today, grain, fiscalYearStart), grain, offset);
      return { start, end: toDate ? shift(shift(today, grain, offset), 'day', 1) : shift(start, grain, 1) };
    }
    case 'trailing': {
      const end = shift(today, 'day', 1);
      return { start: shift(end, period.grain, -period.count), end };
    }
    case 'range':
      return {
        start: period.from && resolvePeriod(period.from, calendar).start,
        end: period.to && resolvePeriod(period.to, calendar).end,
      };
    case 'before':
      return { end: resolvePeriod(period.period, calendar).start };
    case 'after':
      return { start: resolvePeriod(period.period, calendar).end };
  }
}

/** The first and last year that a period means in a column of years, or nothing if it is finer than years. */
export function resolveYears(period: Period, calendar: Calendar): { first?: number; last?: number } | undefined {
  const { start, end } = resolvePeriod(period, calendar);
  const onNewYear = [start, end].every((edge) => !edge || edge.endsWith('-01-01'));
  if (!onNewYear && !countsInYears(period)) return undefined;
  // A year that straddles two calendar years is named after the one in which it ends.
  return {
    first: start ? yearOf(shift(start, 'day', -1)) + 1 : undefined,
    last: end ? yearOf(shift(end, 'day', -1)) : undefined,
  };
}

function countsInYears(period: Period): boolean {
  if ('grain' in period) return period.grain === 'year';
  if (period.kind === 'fiscal') return !period.quarter;
  if (period.kind === 'range') return [period.from, period.to].every((side) => !side || countsInYears(side));
  return countsInYears(period.period);
}

import type { Grain, Period } from '../../protocol/period.ts';
import type { LiteralValue } from '../literal.ts';

type Context = { today: string; year: number };

/** A period that may still need today's date ("last March") or a year ("March"). */
export type When = { needs: 'nothing' | 'today' | 'year'; resolve: (context: Context) => Period };

/** Stands in where a phrase is only being checked, or does not use its context. A leap year, so any day exists. */
const ANY_CONTEXT: Context = { today: '2000-01-01', year: 2000 };

export const fixed = (period: Period): When => ({ needs: 'nothing', resolve: () => period });
export const yearless = (inYear: (year: number) => Period): When => ({
  needs: 'year',
  resolve: ({ year }) => inYear(year),
});
export const fromToday = (on: (today: string) => Period): When => ({
  needs: 'today',
  resolve: ({ today }) => on(today),
});
export const relative = (grain: Grain, offset: number): When => fixed({ kind: 'relative', grain, offset });

/** What the period looks like, for checks that hold in any context. */
export const sample = (when: When): Period => when.resolve(ANY_CONTEXT);

export const transform = (when: When, change: (period: Period) => Period): When => ({
  needs: when.needs,
  resolve: (context) => change(when.resolve(context)),
});

export function toLiteral(when: When): LiteralValue {
  if (when.needs === 'year') return { kind: 'yearless', inYear: (year) => when.resolve({ ...ANY_CONTEXT, year }) };
  if (when.needs === 'today') return { kind: 'fromToday', on: (today) => when.resolve({ ...ANY_CONTEXT, today }) };
  return { kind: 'period', period: sample(when) };
}

/** Months and days past either end roll over. */
export const isoDate = (year: number, month: number, day: number): string =>
  new Date(Date.UTC(year, month - 1, day)).toISOString().slice(0, 10);

export const yearOf = (date: string): number => Number(date.slice(0, 4));
export const monthOf = (date: string): number => Number(date.slice(5, 7));
export const weekdayOf = (date: string): number => new Date(date).getUTCDay() || 7;
export const shiftDate = (date: string, months: number, days: number): string =>
  isoDate(yearOf(date), monthOf(date) + months, Number(date.slice(8)) + days);

export const isRealDay = (year: number, month: number, day: number): boolean =>
  day >= 1 && day <= 31 && monthOf(isoDate(year, month, day)) === month;

export const calendar = (grain: Grain, start: string): Period => ({ kind: 'calendar', grain, start });
export const wholeYear = (year: number): Period => calendar('year', isoDate(year, 1, 1));
export const wholeMonth = (year: number, month: number): Period => calendar('month', isoDate(year, month, 1));
export const wholeQuarter = (year: number, quarter: number): Period =>
  calendar('quarter', isoDate(year, quarter * 3 - 2, 1));

export function oneDay(year: number, month: number, day: number): Period {
  const dayAt = (inMonth: number, date: number): Period => calendar('day', isoDate(year, inMonth, date));
  // A day that this month lacks is an empty range, which still bounds "from" and "through" rightly.
  return isRealDay(year, month, day)
    ? dayAt(month, day)
    : { kind: 'range', from: dayAt(month + 1, 1), to: dayAt(month + 1, 0) };
}

/** The first day of a period that is written out in dates. */
export function startOf(period: Period | undefined): string | undefined {
  if (period?.kind === 'range') return startOf(period.from);
  return period?.kind === 'calendar' ? period.start : undefined;
}

/** Gives a yearless period the year in which `host` starts. */
export const inYearOf = (part: When, host: When): When => ({
  needs: host.needs,
  resolve: (context) => part.resolve({ ...context, year: yearOf(startOf(host.resolve(context)) ?? context.today) }),
});

/** The turn of a yearless period that is nearest to `date` on the given side of it, `date` itself included. */
export function nearest(part: When, date: string, side: -1 | 1): Period {
  const year = yearOf(date);
  const period = part.resolve({ today: date, year });
  const start = startOf(period) ?? date;
  const onWrongSide = side < 0 ? start > date : start < date;
  return onWrongSide ? part.resolve({ today: date, year: year + side }) : period;
}

/** From one period through another. A side that has no year borrows the other's, across New Year if it must. */
export function span(first: When, last: When): When {
  const dated = [first, last].filter((side) => side.needs !== 'year');
  const borrowsFromToday = dated.length === 1 && dated.some((side) => !startOf(sample(side)));
  const usesToday = borrowsFromToday || dated.some((side) => side.needs === 'today');
  return {
    needs: dated.length === 0 ? 'year' : usesToday ? 'today' : 'nothing',
    resolve: (context) => {
      let from = first.resolve(context);
      let to = last.resolve(context);
      if (last.needs === 'year') to = nearest(last, startOf(from) ?? context.today, 1);
      else if (first.needs === 'year') from = nearest(first, startOf(to) ?? context.today, -1);
      return { kind: 'range', from, to };
    },
  };
}

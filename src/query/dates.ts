import type { Grain } from '../protocol/period.ts';
import { Problem } from '../protocol/problem.ts';

// Moments are ISO text with no zone, as in a Cell: a date, or a date and a time. They compare as text.

export const MONTHS_IN: Partial<Record<Grain, number>> = { year: 12, quarter: 3, month: 1 };
const HOURS_IN: Partial<Record<Grain, number>> = { week: 168, day: 24, hour: 1 };
const HOUR_MS = 3_600_000;

export const ISO_DATE = /^\d{4}-\d\d-\d\d$/;
export const ISO_MOMENT = /^\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?$/;

export function toDate(moment: string): Date {
  const date = new Date(ISO_DATE.test(moment) ? moment : `${moment.replace(' ', 'T')}Z`);
  // JavaScript reads 30 February as a day in March.
  if (date.getUTCDate() === Number(moment.slice(8, 10))) return date;
  throw new Problem({ code: 'invalid_date', message: `"${moment}" is not a date.`, hint: 'Write it as 2024-03-01.' });
}

function toMoment(date: Date): string {
  const year = date.getUTCFullYear();
  if (year >= 0 && year <= 9999) return date.toISOString().slice(0, 19).replace('T00:00:00', '').replace('T', ' ');
  throw new Problem({ code: 'invalid_date', message: 'That period lies outside the years 0 to 9999.' });
}

/** Moves by whole units. A day that the month lacks becomes its last. */
export function shift(moment: string, grain: Grain, count: number): string {
  const date = toDate(moment);
  const months = MONTHS_IN[grain];
  if (!months) return toMoment(new Date(date.getTime() + (HOURS_IN[grain] ?? 0) * count * HOUR_MS));
  const day = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() + months * count, day);
  if (date.getUTCDate() !== day) date.setUTCDate(0);
  return toMoment(date);
}

/** The start of the unit that holds `moment`. Weeks start on Monday; years and quarters count from `firstMonth`. */
export function startOf(moment: string, grain: Grain, firstMonth = 1): string {
  const date = toDate(moment);
  const months = MONTHS_IN[grain];
  date.setUTCHours(grain === 'hour' ? date.getUTCHours() : 0, 0, 0, 0);
  if (grain === 'week') date.setUTCDate(date.getUTCDate() - ((date.getUTCDay() + 6) % 7));
  if (months) date.setUTCMonth(date.getUTCMonth() - ((date.getUTCMonth() + 13 - firstMonth) % months), 1);
  return toMoment(date);
}

export function daysBetween(from: string, to: string): number {
  return (toDate(to).getTime() - toDate(from).getTime()) / (24 * HOUR_MS);
}

export function yearOf(moment: string): number {
  return Number(moment.slice(0, 4));
}

/** The first day of the fiscal year that ends in `year`. */
export function startOfYear(year: number, firstMonth = 1): string {
  return startOf(`${String(year).padStart(4, '0')}-01-01`, 'year', firstMonth);
}

import { formatCell, MONTH_NAMES } from '../protocol/format-cell.ts';
import type { Language } from '../protocol/language.ts';
import type { Calendar, Grain, Period } from '../protocol/period.ts';
import { ISO_DATE, shift, startOf, yearOf } from './dates.ts';
import { resolvePeriod, type Span } from './resolve-period.ts';

export function dayName(moment: string, language: Language): string {
  const [year, month = 1, day] = moment.slice(0, 10).split('-').map(Number);
  const date = language === 'zh' ? `${year}年${month}月${day}日` : `${day} ${MONTH_NAMES[month - 1]} ${year}`;
  return `${date}${moment.slice(10, 16)}`;
}

/** The name of the calendar unit that starts at `start`: "2024", "Q3 2024", "March 2024". */
export function unitName(start: string, grain: Grain, language: Language): string {
  if (grain === 'year') return language === 'zh' ? `${yearOf(start)}年` : String(yearOf(start));
  if (grain === 'quarter' || grain === 'month')
    return formatCell(start, { name: '', type: 'date', format: grain }, language);
  return dayName(start, language);
}

/** The calendar unit that a span is, if it is exactly one. */
export function grainOfSpan({ start, end }: Span): Grain | undefined {
  const grains: Grain[] = ['year', 'quarter', 'month', 'day'];
  return start ? grains.find((grain) => startOf(start, grain) === start && shift(start, grain, 1) === end) : undefined;
}

/** The first and last day: "2024-03-01 to 2024-03-31". */
export function spanDates({ start, end }: Span, language: Language): string {
  const last = end && (ISO_DATE.test(end) ? shift(end, 'day', -1) : end);
  if (start && last) return start === last ? start : { en: `${start} to ${last}`, zh: `${start} 至 ${last}` }[language];
  if (start) return { en: `from ${start} on`, zh: `${start} 及以后` }[language];
  return last
    ? { en: `up to ${last}`, zh: `${last} 及以前` }[language]
    : { en: 'at any time', zh: '任何时间' }[language];
}

/** `name` can head a column; `phrase` adds the preposition that a sentence needs. */
export function periodWords(period: Period, calendar: Calendar, language: Language): { name: string; phrase: string } {
  const span = resolvePeriod(period, calendar);
  const { start, end } = span;
  const within = (name: string, preposition = 'in'): { name: string; phrase: string } => ({
    name,
    phrase: language === 'zh' ? name : `${preposition} ${name}`,
  });
  if (period.kind === 'fiscal' && calendar.fiscalYearStart !== 1) {
    const { year, quarter } = period;
    return within(
      { en: `${quarter ? `Q${quarter} ` : ''}FY${year}`, zh: `${year}财年${quarter ? `第${quarter}季度` : ''}` }[
        language
      ],
    );
  }
  const grain = grainOfSpan(span);
  if (start && grain) return within(unitName(start, grain, language), grain === 'day' ? 'on' : 'in');

  // Each end is named by the largest unit at whose edge both lie.
  const edges = [start, end].filter((edge) => edge !== undefined);
  const unit = (['year', 'month', 'day'] as const).find((size) => edges.every((edge) => startOf(edge, size) === edge));
  const named = (moment: string, back = 0): string =>
    unit ? unitName(shift(moment, unit, -back), unit, language) : dayName(moment, language);
  if (start && end)
    return within(
      { en: `${named(start)} to ${named(end, 1)}`, zh: `${named(start)}至${named(end, 1)}` }[language],
      'from',
    );
  if (start && period.kind === 'after') {
    const after = { en: `after ${named(start, 1)}`, zh: `${named(start, 1)}之后` }[language];
    return { name: after, phrase: after };
  }
  const name = start
    ? { en: `since ${named(start)}`, zh: `${named(start)}以来` }[language]
    : end
      ? { en: `before ${named(end)}`, zh: `${named(end)}之前` }[language]
      : spanDates(span, language);
  return { name, phrase: name };
}

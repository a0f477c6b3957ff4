import type { Grain, Period } from '../../protocol/period.ts';
import { unit, weekday } from './calendar-names.ts';
import { count } from './numbers.ts';
import { either, map, oneOf, type Parser, pattern, sequence, shared, skip, words } from './parser.ts';
import { calendar, fixed, fromToday, relative, shiftDate, span, type When, weekdayOf } from './when.ts';

/** Keeps a period within the years that have four digits. */
const MAX_UNITS: Record<Grain, number> = { year: 500, quarter: 2e3, month: 6e3, week: 25e3, day: 18e4, hour: 1e6 };

/** "last", "this" or "next", as an offset. */
export const step: Parser<number> = shared(
  oneOf([
    ['上上', -2],
    ['last(?! day)|previous|prior|prev|preceding|(?<![线网以之晚早马])上一?|前一', -1],
    ['this|current|(?<![成日资版样基])本|这一?|当前', 0],
    ['next|coming|(?<![线以之一])下一?', 1],
  ]),
);

const namedUnit = map(
  oneOf<[Grain, number]>([
    ['day before yesterday|前天', ['day', -2]],
    ['day after tomorrow|后天', ['day', 2]],
    ['today|今天|今日', ['day', 0]],
    ['yesterday|昨天|昨日', ['day', -1]],
    ['tomorrow|明天|明日', ['day', 1]],
    ['今年', ['year', 0]],
    ['去年', ['year', -1]],
    ['(?<![年月日以之目])前年', ['year', -2]],
    ['明年', ['year', 1]],
  ]),
  ([grain, offset]) => relative(grain, offset),
);

/** One whole unit, counted from today's. */
export const relativeUnit: Parser<When> = shared(
  either(
    namedUnit,
    sequence([step, skip('calendar|full|complete'), unit], (offset, _, grain) => relative(grain, offset)),
    sequence([unit, words('before last')], (grain) => relative(grain, -2)),
  ),
);

const length = shared(
  either<{ grain: Grain; count: number }>(
    sequence([count, skip('-'), unit], (units, _, grain) =>
      units <= MAX_UNITS[grain] ? { grain, count: units } : undefined,
    ),
    oneOf([
      ['半年|half(?: a)?[ -]year', { grain: 'month', count: 6 }],
      ['一年半', { grain: 'month', count: 18 }],
      ['半个?月', { grain: 'day', count: 15 }],
      ['(?:a )?fortnight', { grain: 'week', count: 2 }],
    ]),
    sequence([words('(?:a )?couple(?: of)?'), unit], (_, grain) => ({ grain, count: 2 })),
    sequence([words('an?'), unit], (_, grain) => ({ grain, count: 1 })),
  ),
);

const toDate = (grain: Grain, offset = 0): When => fixed({ kind: 'relative', grain, offset, toDate: true });
const trailing = (size: { grain: Grain; count: number }): When => fixed({ kind: 'trailing', ...size });

const soFar = either(
  map(
    oneOf<Grain>([
      ['f?ytd', 'year'],
      ['qtd|季初至今', 'quarter'],
      ['mtd|月初至今|月初以来', 'month'],
      ['wtd', 'week'],
    ]),
    (grain) => toDate(grain),
  ),
  sequence([unit, words('(?<!s)-?to[ -]date')], (grain) => toDate(grain)),
  sequence([words('so far this|since the (?:start|beginning) of the(?! year)'), unit], (_, grain) => toDate(grain)),
  sequence([step, unit, words('-?to[ -]date|so far')], (offset, grain) =>
    offset <= 0 ? toDate(grain, offset) : undefined,
  ),
  pattern('(?:last|prior|previous) (?:year )?ytd|ytd last year|[lp]ytd', () => toDate('year', -1)),
);

const RECENT = 'last|past|previous|prior|preceding|trailing|latest|(?:most )?recent|最近的?|过去的?|(?<![接将附])近';

const stretch = either(
  sequence([words(RECENT), length], (_, size) => trailing(size)),
  sequence([words('past|trailing'), unit], (_, grain) => trailing({ grain, count: 1 })),
  sequence([words('(?:last|past) decade')], () => trailing({ grain: 'year', count: 10 })),
  pattern('ttm|ltm', () => trailing({ grain: 'month', count: 12 })),
  sequence([words('less than|under'), length, words('ago')], (_, size) => trailing(size)),
  sequence([words(RECENT), count, words('full|complete|whole|calendar|个?完整的?'), unit], (_, units, __, grain) =>
    units <= MAX_UNITS[grain] ? span(relative(grain, -units), relative(grain, -1)) : undefined,
  ),
  sequence([words('next|coming|未来|接下来的?'), length], (_, size) =>
    span(relative(size.grain, 1), relative(size.grain, size.count)),
  ),
  sequence([length, words('ago|[之以]?前')], (size) => relative(size.grain, -size.count)),
  sequence([words('more than|over'), length, words('ago')], (_, size) =>
    fixed({ kind: 'before', period: { kind: 'trailing', ...size } }),
  ),
);

const dayOfWeek = (today: string, weeks: number, day: number): Period =>
  calendar('day', shiftDate(today, 0, weeks * 7 + day - weekdayOf(today)));

const namedDay = either(
  // "Last Friday" is the latest one before today, whereas 上周五 is the Friday of last week.
  sequence([words('last|this past'), weekday], (_, day) =>
    fromToday((today) => dayOfWeek(today, day < weekdayOf(today) ? 0 : -1, day)),
  ),
  sequence([words('(?!last)'), step, skip('个'), weekday], (_, weeks, __, day) =>
    fromToday((today) => dayOfWeek(today, weeks, day)),
  ),
  sequence([weekday, skip('of'), step, words('week')], (day, _, weeks) =>
    fromToday((today) => dayOfWeek(today, weeks, day)),
  ),
  sequence([step, words('weekend|个?周末')], (weeks) =>
    fromToday((today) => ({ kind: 'range', from: dayOfWeek(today, weeks, 6), to: dayOfWeek(today, weeks, 7) })),
  ),
);

export const relativePeriod: Parser<When> = either(relativeUnit, soFar, stretch, namedDay);

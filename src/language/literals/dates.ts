import type { Grain, Period } from '../../protocol/period.ts';
import { dayOfMonth, fullYear, half, month, monthName, quarter, shortYear, unit, year } from './calendar-names.ts';
import { chineseDigits } from './chinese-numerals.ts';
import { count, ordinal } from './numbers.ts';
import {
  either,
  followed,
  map,
  notBefore,
  oneOf,
  optional,
  type Parser,
  pattern,
  preceded,
  sequence,
  shared,
  skip,
  words,
} from './parser.ts';
import { relativePeriod, relativeUnit, step } from './relative-periods.ts';
import {
  calendar,
  fixed,
  fromToday,
  inYearOf,
  isoDate,
  isRealDay,
  monthOf,
  nearest,
  oneDay,
  sample,
  shiftDate,
  span,
  startOf,
  transform,
  type When,
  weekdayOf,
  wholeMonth,
  wholeQuarter,
  wholeYear,
  yearless,
  yearOf,
} from './when.ts';

export const THROUGH = '-|~|to|through|thru|until|till?|up (?:to|until)|到|至';

const LEAP_YEAR = 2000;
const MONTHS_IN: Partial<Record<Grain, number>> = { year: 12, quarter: 3, month: 1 };

const dayInYear = (inMonth: number, day: number): When | undefined =>
  isRealDay(LEAP_YEAR, inMonth, day) ? yearless((inYear) => oneDay(inYear, inMonth, day)) : undefined;

function daysInYear(inMonth: number, firstDay: number, lastDay: number): When | undefined {
  const [first, last] = [dayInYear(inMonth, firstDay), dayInYear(inMonth, lastDay)];
  return first && last && firstDay < lastDay ? span(first, last) : undefined;
}

function isoWeek(inYear: number, week: number): Period {
  const alwaysInFirstWeek = isoDate(inYear, 1, 4);
  return calendar('week', shiftDate(alwaysInFirstWeek, 0, week * 7 - 6 - weekdayOf(alwaysInFirstWeek)));
}

const dayAfterMonth = preceded('(?:-|the)?', notBefore(dayOfMonth, '[%月个名]|(?:days|weeks|months|years)'));
const throughDay = preceded(THROUGH, dayAfterMonth);
const monthAfterDay = preceded('(?:-|of)?', monthName);
const weekNumber = either(
  pattern('(?:week |wk ?)(\\d\\d?)', (_, week) => Number(week)),
  followed(ordinal, '周'),
);

/** Only after a preposition, since "1/2" is as often a fraction. */
const DAY_AND_MONTH = '(?<=(?:on|since|from|to|before|after|until|through|between|and) )(\\d\\d?)/(\\d\\d?)(?!/)';

/** A part of some year: "March", "Q3", "the first half", "March 3-14". */
const partOfYear: Parser<When> = shared(
  either(
    map(month, (value) => yearless((inYear) => wholeMonth(inYear, value))),
    map(quarter, (value) => yearless((inYear) => wholeQuarter(inYear, value))),
    sequence([half, skip('of the year')], (value) =>
      yearless((inYear) => ({
        kind: 'range',
        from: wholeQuarter(inYear, value * 2 - 1),
        to: wholeQuarter(inYear, value * 2),
      })),
    ),
    map(weekNumber, (week) => (week >= 1 && week <= 53 ? yearless((inYear) => isoWeek(inYear, week)) : undefined)),
    sequence([month, dayAfterMonth], dayInYear),
    pattern(DAY_AND_MONTH, (_, inMonth, day) => dayInYear(Number(inMonth), Number(day))),
    pattern(DAY_AND_MONTH, (_, day, inMonth) =>
      day === inMonth ? undefined : dayInYear(Number(inMonth), Number(day)),
    ),
    sequence([preceded('(?<!top |bottom )', dayOfMonth), monthAfterDay], (day, inMonth) => dayInYear(inMonth, day)),
    sequence([month, dayAfterMonth, throughDay], daysInYear),
    sequence([dayOfMonth, preceded(THROUGH, dayOfMonth), monthAfterDay], (first, last, inMonth) =>
      daysInYear(inMonth, first, last),
    ),
    sequence([preceded('between', month), dayOfMonth, preceded('and', dayOfMonth)], (...parts) => daysInYear(...parts)),
    sequence([dayOfMonth, preceded(THROUGH, followed(dayOfMonth, '月份?'))], (first, last) =>
      first < last && last <= 12
        ? yearless((inYear) => ({ kind: 'range', from: wholeMonth(inYear, first), to: wholeMonth(inYear, last) }))
        : undefined,
    ),
  ),
);

/** The unit of this grain that a relative phrase names, as dates. */
function datedRelative(grain: 'year' | 'month'): Parser<When> {
  return map(relativeUnit, (when) => {
    const period = sample(when);
    if (period.kind !== 'relative' || period.grain !== grain) return undefined;
    return fromToday((today) =>
      grain === 'year'
        ? wholeYear(yearOf(today) + period.offset)
        : wholeMonth(yearOf(today), monthOf(today) + period.offset),
    );
  });
}

const namedYear = (value: number): When => fixed(wholeYear(value));
const anyYear = shared(either(map(either(year, shortYear), namedYear), datedRelative('year')));

function placeInYear(part: When, host: When): When | undefined {
  const when = inYearOf(part, host);
  const [alone, placed] = [sample(part), sample(when)];
  const isMissingLeapDay = host.needs === 'nothing' && alone.kind !== placed.kind;
  return isMissingLeapDay ? undefined : when;
}

const partWithYear = shared(
  either(
    sequence([partOfYear, skip('[,/-]|of|in'), anyYear], (part, _, host) => placeInYear(part, host)),
    sequence([anyYear, skip("[/-]|的|['’]s"), partOfYear], (host, _, part) => placeInYear(part, host)),
    // Spreadsheets write Mar-24, 5-Mar-24 and 3Q24.
    sequence(
      [
        partOfYear,
        pattern('(?<=[a-z])-(\\d\\d)|(?<=\\d[qh])(\\d\\d)|(?<=q\\d)[ -](2\\d)', (_, ...digits) =>
          fullYear(digits.join('')),
        ),
      ],
      (part, inYear) => placeInYear(part, namedYear(inYear)),
    ),
  ),
);

const exactDay = (inYear: number, inMonth: string, day: string): When | undefined =>
  isRealDay(inYear, Number(inMonth), Number(day)) ? fixed(oneDay(inYear, Number(inMonth), Number(day))) : undefined;
const exactMonth = (inYear: string, inMonth: string): When => fixed(wholeMonth(Number(inYear), Number(inMonth)));

const YEAR_LAST = '(\\d\\d?)[/.-](\\d\\d?)[/.-]([12]\\d{3}|(?<=/)\\d\\d)';
const MONTH_DIGITS = '(0?[1-9]|1[0-2])';

const numericDate = either(
  pattern('([12]\\d{3})[/.-](\\d\\d?)[/.-](\\d\\d?)(?:[ t]00:00(?::00)?)?', (_, inYear, inMonth, day) =>
    exactDay(Number(inYear), inMonth, day),
  ),
  pattern('((?:19|20)\\d\\d)(\\d\\d)(\\d\\d)', (_, inYear, inMonth, day) => exactDay(Number(inYear), inMonth, day)),
  pattern(YEAR_LAST, (_, inMonth, day, inYear) => exactDay(fullYear(inYear), inMonth, day)),
  pattern(YEAR_LAST, (_, day, inMonth, inYear) => exactDay(fullYear(inYear), inMonth, day)),
  pattern(`([12]\\d{3})[/-]${MONTH_DIGITS}(?![/-]\\d)`, (_, inYear, inMonth) => exactMonth(inYear, inMonth)),
  pattern(`${MONTH_DIGITS}[/-]((?:19|20)\\d\\d)`, (_, inMonth, inYear) => exactMonth(inYear, inMonth)),
  pattern('([12]\\d{3})-?w(0[1-9]|[1-4]\\d|5[0-3])', (_, inYear, week) => fixed(isoWeek(Number(inYear), Number(week)))),
);

const decade = map(
  either(
    pattern("([12]\\d\\d0)(?:['’]?s|年代)", (_, digits) => Number(digits)),
    pattern("(?<=the |['’])(\\d0)['’]?s", (_, digits) => fullYear(digits)),
    pattern('(?:上个?世纪|20世纪)?([5-9]0|[五六七八九]十)年代', (_, digits) =>
      fullYear(chineseDigits(digits).replace('十', '0')),
    ),
  ),
  (first) => span(namedYear(first), namedYear(first + 9)),
);

/** "FY2023/24" is named after the year in which it ends. */
const fiscalYear = shared(
  either(
    pattern(
      "(?:fy|(?:fiscal|financial)(?: year)?) ?['’-]?([12]\\d{3}|\\d\\d)(?:[/-]([12]\\d{3}|\\d\\d))?",
      (_, first, second) => {
        if (!second) return fullYear(first);
        return fullYear(second) === fullYear(first) + 1 ? fullYear(second) : undefined;
      },
    ),
    pattern('([12]\\d{3}) ?(?:财年|财政年度|fy|(?:fiscal|financial) year)', (_, digits) => Number(digits)),
  ),
);

const fiscalQuarters = either<[number, number]>(
  map(either(quarter, followed(ordinal, '财季|fiscal quarter')), (value) => (value <= 4 ? [value, value] : undefined)),
  map(half, (value) => [value * 2 - 1, value * 2]),
  sequence([quarter, preceded(THROUGH, quarter)], (first, last) => (first < last ? [first, last] : undefined)),
);

function fiscalPart(inYear: number, [first, last]: [number, number]): When {
  const one = (value: number): When => fixed({ kind: 'fiscal', year: inYear, quarter: value });
  return first === last ? one(first) : span(one(first), one(last));
}

const fiscal = either(
  map(fiscalYear, (value) => fixed({ kind: 'fiscal', year: value })),
  sequence([fiscalYear, skip('-|的'), fiscalQuarters], (inYear, _, part) => fiscalPart(inYear, part)),
  sequence([fiscalQuarters, skip('[,-]|of|in'), fiscalYear], (part, _, inYear) => fiscalPart(inYear, part)),
  sequence([preceded('fiscal', fiscalQuarters), skip('of'), year], (part, _, inYear) => fiscalPart(inYear, part)),
);

/** "Last March" is the latest one that has ended; "this March" is the current year's. */
const steppedPart = sequence([step, words('(?=[a-z])'), partOfYear], (offset, _, part) =>
  fromToday((today) => {
    const period = sample(part);
    if (offset === 0) return part.resolve({ today, year: yearOf(today) });
    if (offset > 0) return nearest(part, shiftDate(today, 0, 1), 1);
    const months = period.kind === 'calendar' ? (MONTHS_IN[period.grain] ?? 0) : 6;
    return nearest(part, months ? isoDate(yearOf(today), monthOf(today) - months, 1) : shiftDate(today, 0, -1), -1);
  }),
);

type Edge = { end: 'first' | 'last'; units: number; grain: Grain };

/** The first or last few units of a year, quarter or month. */
function edgeOf(host: When, { end, units, grain }: Edge): When | undefined {
  const shape = sample(host);
  const hostMonths = shape.kind === 'calendar' ? MONTHS_IN[shape.grain] : undefined;
  const unitMonths = MONTHS_IN[grain] ?? 0;
  const [months, days] = [unitMonths * units, unitMonths ? 0 : units * (grain === 'week' ? 7 : 1)];
  if (!hostMonths || grain === 'hour' || months >= hostMonths || days > hostMonths * 28) return undefined;
  return transform(host, (period) => {
    const hostStart = startOf(period) ?? '';
    const start = end === 'first' ? hostStart : shiftDate(hostStart, hostMonths - months, -days);
    const lastStart = unitMonths ? shiftDate(start, months - unitMonths, 0) : shiftDate(start, 0, days - 1);
    const [from, to] = [start, lastStart].map((date) => calendar(unitMonths ? grain : 'day', date)) as [Period, Period];
    return start === lastStart ? from : { kind: 'range', from, to };
  });
}

const edge = sequence(
  [
    oneOf([
      ['first|前|头', 'first'],
      ['last|final|最?后', 'last'],
    ]),
    optional(count),
    unit,
  ],
  (end, units, grain): Edge => ({ end, units: units ?? 1, grain }),
);
const relativeMonth = datedRelative('month');
const edgeHost = shared(either(anyYear, partWithYear, partOfYear, relativeMonth));

const edgePeriod = either(
  sequence([edge, preceded('(?:of|in)(?: the)?', edgeHost)], (which, host) => edgeOf(host, which)),
  sequence([edgeHost, preceded('的?(?=[前头最后])', edge)], (host, which) => edgeOf(host, which)),
);

const dayOfRelativeMonth = sequence([relativeMonth, followed(dayOfMonth, '[日号]')], (host, day) =>
  transform(host, (period) => oneDay(yearOf(startOf(period) ?? ''), monthOf(startOf(period) ?? ''), day)),
);

const weekOfDay = map(preceded('week of', either(partWithYear, partOfYear, numericDate)), (day) => {
  const shape = sample(day);
  if (shape.kind !== 'calendar' || shape.grain !== 'day') return undefined;
  return transform(day, (period) => {
    const start = startOf(period) ?? '';
    return calendar('week', shiftDate(start, 0, 1 - weekdayOf(start)));
  });
});

/** One named stretch of time, with no preposition. */
export const date: Parser<When> = shared(
  either(
    map(either(year, preceded("(?= ?['’])(?<!\\d)", notBefore(shortYear, "['’]"))), namedYear),
    partOfYear,
    partWithYear,
    numericDate,
    decade,
    fiscal,
    relativePeriod,
    steppedPart,
    edgePeriod,
    dayOfRelativeMonth,
    weekOfDay,
  ),
);

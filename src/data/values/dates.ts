import { monthNumber } from './month-names.ts';
import { halfWidth } from './numbers.ts';
import { timestampAt } from './serial-dates.ts';

export type DateOrder = 'dmy' | 'mdy' | 'ymd';
export const DATE_ORDERS: DateOrder[] = ['dmy', 'mdy', 'ymd'];

/** A two-digit year lies in the hundred years from this one. */
export const FIRST_YEAR = 1950;

type Clock = { time: string; offsetMinutes?: number };

/** A date taken apart. `order` is set where the spelling settles it. */
export type WrittenDate = { fields: [string, string, string]; order?: DateOrder; dotted?: boolean; clock?: Clock };

const CLOCK =
  /^(上午|下午|오전|오후)? ?(\d{1,2})[:.时時h](\d\d)分?(?:[:.]?(\d\d)秒?(?:[.,](\d{1,9}))?)? ?(?:([ap])\.? ?m\.?|Uhr)? ?(Z|UTC|GMT)? ?(?:([-+])(\d\d|(?<=[CT].)\d):?(\d\d)?)?$/i;
const CLOCK_START =
  /(?:,? (?:at |um |à )?|(?<=\d)T|(?<=日)|(?<=\d{4}):)(?=(?:上午|下午|오전|오후)? ?\d{1,2}[:时時h]\d\d)|(?<=\d{4}|\D-\d\d) (?=\d\d?\.\d\d)/;
/** Spellings that are another one with its parts in other places: the Unix `date` command's, and ISO's basic form. */
const UNIX = /^\w{3} (\w{3}) +(\d\d?) (\d\d:\d\d:\d\d(?: UTC| GMT| [-+]\d{4})?) (\d{4})$/;
const BASIC = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)/;
const NUMERIC = /^(\d{1,4})([-/.]) ?(\d{1,2})\2 ?(\d{1,4})\.?$/;
const EAST_ASIAN = /^(\d{4}) ?[年년] ?(\d{1,2}) ?[月월] ?(\d{1,2}) ?[日号일]?$/;
const WEEKDAY =
  /^(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|mo|di|mi|do|fr|sa|so|\p{L}+(?:tag|woch|dag|di|manche))\.?,? /iu;
const DAY_FIRST =
  /^(\d{1,2}|\d{4})(?:st|nd|rd|th|er|\.)?(?: de | of |[-/ ])?(\p{L}{3,12})\.?,?(?: de |[-/ ])?'?(\d{4}|\d\d)(?: [гr]\.)?$/u;
const MONTH_FIRST = /^(\p{L}{3,10})\.?[-/ ](\d{1,2})(?:st|nd|rd|th)?(?:, ?|[-/ ])'?(\d{4}|\d\d)$/u;
const LONGEST = 60;

export function splitDate(written: string): WrittenDate | undefined {
  if (written.length < 6 || written.length > LONGEST) return undefined;
  if (/^\d{4}-\d\d-\d\d$/.test(written)) return { fields: written.split('-') as WrittenDate['fields'], order: 'ymd' };
  if (!/\d\D+\d|[０-９]/.test(written)) return undefined;
  const text = halfWidth(written).replace(UNIX, '$2 $1 $4 $3').replace(BASIC, '$1-$2-$3T$4:$5:$6');
  const start = CLOCK_START.exec(text);
  if (!start) return splitDay(text);
  const clock = splitClock(text.slice(start.index + start[0].length));
  const day = clock && splitDay(text.slice(0, start.index));
  return day && { ...day, clock };
}

function splitDay(text: string): WrittenDate | undefined {
  const numeric = NUMERIC.exec(text);
  if (numeric) {
    const [, first = '', separator, second = '', third = ''] = numeric;
    const fields: WrittenDate['fields'] = [first, second, third];
    if (first.length === 4) return third.length <= 2 ? { fields, order: 'ymd' } : undefined;
    // 1.2.10 is a version, and 1-2-10 a code.
    const padded = separator === '/' || (first.length === 2 && second.length === 2);
    const hasYear = third.length === 4 || (third.length === 2 && padded);
    return first.length <= 2 && hasYear ? { fields, dotted: separator === '.' } : undefined;
  }
  const [, year, month, day] = EAST_ASIAN.exec(text) ?? [];
  if (year && month && day) return { fields: [year, month, day], order: 'ymd' };
  const dated = text.replace(WEEKDAY, '');
  return splitNamedMonth(text) ?? (dated === text ? undefined : splitDay(dated));
}

function splitNamedMonth(text: string): WrittenDate | undefined {
  const dayFirst = DAY_FIRST.exec(text);
  const [, first = '', second = '', last = ''] = dayFirst ?? MONTH_FIRST.exec(text) ?? [];
  const [day, name] = dayFirst ? [first, second] : [second, first];
  const month = name && monthNumber(name);
  return month ? { fields: [day, String(month), last], order: day.length === 4 ? 'ymd' : 'dmy' } : undefined;
}

function splitClock(text: string): Clock | undefined {
  const match = CLOCK.exec(text);
  if (!match) return undefined;
  const [, asianHalf, hours, minutes, seconds = '00', fraction = '', half, zone, sign, zoneHours, zoneMinutes] = match;
  const afternoon = /p|下午|오후/i.test(half ?? asianHalf ?? '');
  const twelveHour = Boolean(half ?? asianHalf);
  if (Number(hours) > (twelveHour ? 12 : 23) || Number(minutes) > 59 || Number(seconds) > 59) return undefined;
  const hour = twelveHour ? (Number(hours) % 12) + (afternoon ? 12 : 0) : Number(hours);
  const micros = fraction.slice(0, 6).replace(/0+$/, '');
  const time = `${pad(hour)}:${minutes}:${seconds}${micros && `.${micros}`}`;
  if (!sign) return zone ? { time, offsetMinutes: 0 } : { time };
  return { time, offsetMinutes: (sign === '-' ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes ?? 0)) };
}

/** A time of day on its own, as `HH:MM:SS`. */
export function readTime(text: string): string | undefined {
  const clock = text.includes(':') ? splitClock(halfWidth(text)) : undefined;
  return clock?.offsetMinutes === undefined ? clock?.time : undefined;
}

/** ISO text, in UTC where there was an offset; undefined where this order gives no real day. */
export function isoDate(
  { fields, order: own, clock }: WrittenDate,
  assumed: DateOrder,
  firstYear = FIRST_YEAR,
): string | undefined {
  const order = own ?? assumed;
  const written = fields[order.indexOf('y')] ?? '';
  const month = Number(fields[order.indexOf('m')]);
  const day = Number(fields[order.indexOf('d')]);
  if (written.length !== 2 && written.length !== 4) return undefined;
  const year = written.length === 4 ? Number(written) : firstYear + ((Number(written) + 100 - (firstYear % 100)) % 100);
  if (year < 1 || month < 1 || month > 12 || day < 1 || day > daysIn(year, month)) return undefined;
  const date = `${String(year).padStart(4, '0')}-${pad(month)}-${pad(day)}`;
  if (!clock) return date;
  if (!clock.offsetMinutes) return `${date} ${clock.time}`;
  const utc = timestampAt(Date.parse(`${date}T${clock.time.slice(0, 8)}Z`) - clock.offsetMinutes * 60_000);
  return utc && utc + clock.time.slice(8);
}

function daysIn(year: number, month: number): number {
  if (month !== 2) return [4, 6, 9, 11].includes(month) ? 30 : 31;
  return year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 29 : 28;
}

function pad(value: number): string {
  return value < 10 ? `0${value}` : String(value);
}

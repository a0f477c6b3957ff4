import type { DatePart } from '../../protocol/query.ts';
import type { LiteralValue } from '../literal.ts';
import { dayOfMonth, month, quarter, smallNumber, weekday } from './calendar-names.ts';
import { THROUGH } from './dates.ts';
import { ordinal } from './numbers.ts';
import {
  either,
  followed,
  map,
  oneOf,
  type Parser,
  pattern,
  preceded,
  sequence,
  shared,
  skip,
  words,
} from './parser.ts';

/** From `first` through `last`, going round a cycle of `size` values that starts at `lowest`. */
function around(first: number, last: number, size: number, lowest: number): number[] {
  const length = ((last - first + size) % size) + 1;
  return Array.from({ length }, (_, index) => ((first - lowest + index) % size) + lowest);
}

function pair(first: Parser<number>, last: Parser<number>): Parser<[number, number]> {
  const joined = sequence([first, preceded(THROUGH, last)], (...ends) => ends);
  return either(
    joined,
    preceded('from|从', joined),
    followed(joined, '之间'),
    sequence([preceded('between', first), preceded('and', last)], (...ends) => ends),
  );
}

const namesOrRun = (name: Parser<number>, size: number): Parser<number[]> =>
  either(
    map(name, (value) => [value]),
    map(pair(name, name), ([first, last]) => around(first, last, size, 1)),
  );

const onClock = (hour: number, isAfternoon: boolean): number | undefined =>
  hour >= 1 && hour <= 12 ? (hour % 12) + (isAfternoon ? 12 : 0) : undefined;

/** Whole hours only: "5:30pm" cannot be told by the hour of the day. */
const hour = shared(
  either(
    pattern('(\\d\\d?)(?::00)? ?([ap])(?:m|\\.m\\.?)', (_, value, half) => onClock(Number(value), half === 'p')),
    pattern("([01]?\\d|2[0-4])(?::00(?::00)?(?! ?[ap]\\.?m)| o['’]clock)", (_, value) => Number(value) % 24),
    oneOf([
      ['noon|midday', 12],
      ['midnight|午夜', 0],
    ]),
    sequence(
      [
        words('凌晨|早上|早晨|上午|中午|下午|傍晚|晚上|'),
        smallNumber,
        words('(?:点钟?|时(?![间长]))(?![半\\d一二三四五六七八九十])'),
      ],
      (time, value) => {
        if (value > 24) return undefined;
        if (value === 12 && /凌晨|晚上/.test(time)) return 0;
        const isAfternoon = /下午|晚/.test(time) || (time === '中午' && value < 3);
        return (isAfternoon && value < 12 ? value + 12 : value) % 24;
      },
    ),
  ),
);

/** A stretch ends as its last hour strikes, so 9am to 5pm leaves out 5:30pm. */
const hoursFrom = (first: number, end: number): number[] | undefined =>
  first === end ? undefined : around(first, (end + 23) % 24, 24, 0);

const BARE_HOUR = '[\\d一二两三四五六七八九十]{1,3}[点时]';

const hours = either(
  map(hour, (value) => [value]),
  map(pair(hour, preceded(`(?! ?${BARE_HOUR})`, hour)), ([first, end]) => hoursFrom(first, end)),
  // In 下午3点到5点, the end is in the same half of the day.
  map(pair(hour, preceded(`(?=${BARE_HOUR})`, hour)), ([first, end]) =>
    hoursFrom(first, end < first && first < end + 12 ? (end + 12) % 24 : end),
  ),
  // In "2-5pm" and "9 to 5pm", the start is the last such hour before the end.
  map(pair(smallNumber, hour), ([first, end]) => hoursFrom(first + 12 < end ? first + 12 : first % 24, end)),
  map(either(preceded('after|since|later than|past', hour), followed(hour, '[之以]?后|onwards?|or later')), (first) =>
    hoursFrom(first, 0),
  ),
  map(either(preceded('before|until|till|earlier than|prior to', hour), followed(hour, '[之以]?前')), (end) =>
    hoursFrom(0, end),
  ),
);

const weekdays = either(
  namesOrRun(weekday, 7),
  oneOf<number[]>([
    ['week-?ends?|周末|双休日', [6, 7]],
    ['week-?days?|work(?:ing)? ?days|business days|工作日', [1, 2, 3, 4, 5]],
  ]),
);

const daysOfMonth = either(
  followed(ordinal, '(?:day )?of (?:the|each|every|a) month'),
  sequence([words('每个?月'), skip('的'), followed(dayOfMonth, '[日号]')], (_, __, day) => day),
);

const recurring = (part: DatePart, parser: Parser<number[]>): Parser<LiteralValue> =>
  map(parser, (values) => ({ kind: 'recurring', part, values: [...values] }));

export const recurringLiteral: Parser<LiteralValue> = either(
  recurring('monthOfYear', namesOrRun(month, 12)),
  recurring('quarterOfYear', namesOrRun(quarter, 4)),
  recurring('weekday', weekdays),
  recurring('hourOfDay', hours),
  recurring(
    'dayOfMonth',
    map(daysOfMonth, (day) => (day >= 1 && day <= 31 ? [day] : undefined)),
  ),
);

import type { LiteralValue } from '../literal.ts';
import { NUMERAL, readChineseNumber } from './chinese-numerals.ts';
import {
  either,
  followed,
  map,
  notBefore,
  numbered,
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

type NumberValue = Extract<LiteralValue, { kind: 'number' }>;

const ONES = 'one two three four five six seven eight nine'.split(' ');
const TEENS = 'ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(' ');
const TENS = 'twenty thirty fou?rty fifty sixty seventy eighty ninety'.split(' ');
const ORDINALS = `first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
  fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth`.split(/\s+/);

const SCALE_WORD = '(?:hundred|thousand|million|billion|trillion|dozen)';
const DIGITS = '(?:[1-9]\\d{0,2}(?:,\\d{3}){1,6}(?!\\d)|\\d{1,21})(?:\\.\\d{1,15})?|(?<![\\w.])\\.\\d{1,15}';

/** Multiplies without the binary noise of 1.1 * 1000. */
const times = (value: number, scale: number): number => Number((value * scale).toPrecision(15));

const digits = shared(pattern(DIGITS, (text) => Number(text.replaceAll(',', ''))));

const scale = oneOf([
  ['thousands?|grand|k', 1e3],
  ['millions?|mil|mln|mn|(?<=\\d)m', 1e6],
  ['billions?|bil|bln|bn|(?<=\\d)b', 1e9],
  ['trillions?|tn', 1e12],
  ['hundred', 100],
  ['dozen', 12],
  ['lakhs?', 1e5],
  ['crores?', 1e7],
  ['万亿', 1e12],
  ['千万', 1e7],
  ['百万', 1e6],
  ['亿', 1e8],
  ['万|(?<=\\d)w(?=[\\u4e00-\\u9fff])', 1e4],
  ['千(?![克米瓦卡])', 1e3],
  ['百(?!分)', 100],
]);

const ones = numbered(ONES);
const tens = shared(map(numbered(TENS, 2), (value) => value * 10));
const belowHundred = shared(
  either(
    numbered(['zero', ...ONES, ...TEENS], 0),
    tens,
    sequence([tens, skip('-'), ones], (high, _, low) => high + low),
  ),
);
const article = pattern(`an?(?= ${SCALE_WORD})`, () => 1);
const multiplier = shared(either(belowHundred, article));

const belowThousand = shared(
  either(
    multiplier,
    sequence(
      [followed(multiplier, '-?hundred'), optional(notBefore(preceded('(?:and)?', belowHundred), 'hundred'))],
      (hundreds, rest) => hundreds * 100 + (rest ?? 0),
    ),
  ),
);

const withFraction = either(
  sequence([either(belowHundred, digits), words('and a half')], (whole) => whole + 0.5),
  sequence([belowHundred, words('point'), ones, optional(ones)], (whole, _, tenths, hundredths) =>
    Number(`${whole}.${tenths}${hundredths ?? ''}`),
  ),
  oneOf([
    [`(?:a )?half(?: an?)?(?= ${SCALE_WORD})`, 0.5],
    [`(?:a )?quarter(?: of an?)?(?= ${SCALE_WORD})`, 0.25],
  ]),
);

/** "two million", then up to `depth` smaller groups: "… three hundred thousand and five". */
function scaledGroups(depth: number): Parser<number> {
  const rest: Parser<number> = depth === 0 ? belowThousand : either(belowThousand, scaledGroups(depth - 1));
  return sequence(
    [either(belowThousand, withFraction), scale, optional(preceded('(?:and)?', rest))],
    (count, unit, remainder = 0) =>
      remainder < unit && (unit > 100 || remainder === 0) ? times(count, unit) + remainder : undefined,
  );
}

const spokenEnglish = notBefore(either(belowThousand, withFraction, scaledGroups(2)), SCALE_WORD);

/** Everyday words in which a numeral counts nothing: 一共, 唯一, 零售, 百分比. */
const IDIOM = [
  '一[共下些起般样直致定切律览]',
  '(?<=[每哪同这那唯统之任某逐单])一',
  '零[售件食部]',
  '[百千万]分',
  '十分(?!钟)',
  '千[克米瓦卡]',
  '四[川舍]',
  '两者',
  '[百千万亿](?![万亿元])',
].join('|');
const spokenChinese = pattern(
  `(?<!${NUMERAL}|\\d)(?!${IDIOM})(?:(?!千[克米瓦卡])${NUMERAL}){1,20}(?:点[零一二三四五六七八九][万亿]?)?`,
  readChineseNumber,
);
const mixedChinese = pattern('(?:\\d{1,4}[亿万千百]{1,2}){1,3}\\d{1,4}[万千百]{0,2}', readChineseNumber);

const magnitude = shared(
  either<NumberValue>(
    map(either(digits, mixedChinese, sequence([digits, scale], times)), (value) => ({ kind: 'number', value })),
    map(either(spokenEnglish, spokenChinese), (value) => ({ kind: 'number', value, spoken: true })),
  ),
);

/** A whole number above zero, however it is written. */
export const count: Parser<number> = shared(
  map(magnitude, ({ value }) => (Number.isInteger(value) && value > 0 ? value : undefined)),
);

const currencyBefore = oneOf([
  ['(?:us)?\\$|usd', '$'],
  ['€|eur', '€'],
  ['£|gbp', '£'],
  ['¥|rmb|cny|jpy', '¥'],
  ['₹|inr', '₹'],
]);
const currencyAfter = oneOf([
  ['(?:us )?dollars?|bucks|usd|\\$(?!\\d)|美元|美金', '$'],
  ['euros?|eur|€(?!\\d)|欧元', '€'],
  ['pounds sterling|gbp|quid|英镑', '£'],
  ['yuan|yen|rmb|cny|jpy|元|块钱?|日元|人民币', '¥'],
  ['rupees?|inr', '₹'],
]);

const asPercent = (number: NumberValue): NumberValue => ({ ...number, percent: true });
const negate = (number: NumberValue): NumberValue => ({ ...number, value: 0 - number.value });

const unsigned = shared(
  either<NumberValue>(
    magnitude,
    map(followed(magnitude, '%|percent|per cent|pct|个百分点'), asPercent),
    map(preceded('百分之', magnitude), asPercent),
    pattern('百分之百', () => ({ kind: 'number', value: 100, percent: true, spoken: true })),
    sequence([magnitude, words('成半?(?![本交功员绩为长都人年立品])')], (number, word) =>
      number.value <= 10 ? asPercent({ ...number, value: number.value * 10 + (word === '成半' ? 5 : 0) }) : undefined,
    ),
    sequence([currencyBefore, skip('-'), magnitude], (currency, sign, number) => ({
      ...(sign ? negate(number) : number),
      currency,
    })),
    sequence([magnitude, currencyAfter], (number, currency) => ({ ...number, currency })),
  ),
);

/** A dash after a number or a word joins a range or a compound; it is no sign. */
const MINUS = '(?<![a-z-]|[\\d%万千亿元年月日号] ?|\\d[km] )-(?! )|minus|negative|负|零下';

const tensOrdinal = map(
  numbered(
    TENS.map((word) => word.replace(/y$/, 'ieth')),
    2,
  ),
  (value) => value * 10,
);

/** "first" included, since dates need it. */
export const ordinal: Parser<number> = shared(
  either(
    pattern('(\\d{1,9})(?:st|nd|rd|th)', (_, value) => Number(value)),
    numbered(ORDINALS),
    tensOrdinal,
    sequence([tens, skip('-'), numbered(ORDINALS.slice(0, 9))], (high, _, low) => high + low),
    preceded('第', count),
  ),
);

const multiple = either(
  oneOf([
    ['once', 1],
    ['twice|doubled?|翻倍|翻一?番|双倍', 2],
    ['thrice|tripled?', 3],
    ['quadrupled?', 4],
    ['(?:a |one[ -])?half|halved|一半|半数', 0.5],
    ['(?:a|one)[ -]third(?= of| the| as)', 1 / 3],
    ['two[ -]thirds', 2 / 3],
    ['(?:a|one)[ -]quarter(?= of| the| as)', 0.25],
    ['three[ -]quarters(?= of| the| as)', 0.75],
  ]),
  map(followed(magnitude, 'times|(?<=\\d)[x×](?!\\d)|-?fold|倍'), ({ value }) => value),
  sequence([count, words('分之'), count], (whole, _, part) => part / whole),
);

export const numberLiteral: Parser<LiteralValue> = either<LiteralValue>(
  unsigned,
  map(preceded(MINUS, unsigned), negate),
  // The planner reads "first" itself, as it does "last".
  map(preceded('(?!first)', ordinal), (value) => ({ kind: 'ordinal', value })),
  map(multiple, (value) => ({ kind: 'multiple', value })),
);

/** The low end of "1-2 million" or "between 10 and 20%", which takes its scale or percent sign from the high end. */
export const lowEndOfRange: Parser<LiteralValue> = (() => {
  const highEnd = sequence(
    [
      words('-|~|to|到|至|(?<=between \\S{1,20} )and'),
      either(digits, belowHundred),
      optional(scale),
      skip('%|percent'),
    ],
    (_, value, unit, percent) => (unit || percent ? { value, unit: unit ?? 1, percent } : undefined),
  );
  const lowEnd = preceded('[$€£¥]|(?<![$€£¥])', either(digits, belowHundred));
  return (scan, at) =>
    lowEnd(scan, at).flatMap(({ value, end }) =>
      highEnd(scan, end)
        .filter((high) => value < high.value.value)
        .slice(0, 1)
        .map(({ value: { unit, percent } }) => {
          const number: NumberValue = { kind: 'number', value: times(value, unit) };
          return { value: percent ? asPercent(number) : number, end };
        }),
    );
})();

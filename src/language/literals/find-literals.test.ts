import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findLiterals } from './find-literals.ts';

const TODAY = '2026-05-13';

function showPeriod(period) {
  if (!period) return '';
  if (period.kind === 'calendar') return `${period.grain} ${period.start}`;
  if (period.kind === 'range') return `${showPeriod(period.from)}..${showPeriod(period.to)}`;
  if (period.period) return `${period.kind} ${showPeriod(period.period)}`;
  return Object.values(period).join(' ');
}

const periodOf = (literal) => literal.period ?? literal.inYear?.(2030) ?? literal.on?.(TODAY);

function show(literal) {
  if (literal.kind === 'number') return `${literal.currency ?? ''}${literal.value}${literal.percent ? '%' : ''}`;
  if (literal.kind === 'recurring') return `${literal.part} ${literal.values}`;
  if (literal.kind === 'period') return showPeriod(literal.period);
  return `${literal.kind} ${literal.value ?? literal.text ?? showPeriod(periodOf(literal))}`;
}

const readings = (text) => findLiterals(text).map(show);
const wholeReadings = (text) =>
  findLiterals(text)
    .filter(({ start, end }) => start === 0 && end === text.length)
    .map(show);

/** Each line is "spelling | spelling => reading & reading". */
function itReads(table) {
  const cases = table
    .trim()
    .split('\n')
    .flatMap((line) => {
      const [spellings, expected] = line.split('=>');
      return spellings.split('|').map((text) => [text.trim(), expected.trim().split(' & ')]);
    });
  it.each(cases)('%s', (text, expected) => expect(wholeReadings(text)).toEqual(expected));
}

describe('numbers', () => {
  itReads(`
    1,234.5 => 1234.5
    -3 | −3 | minus three | 零下3 => -3
    .5 => 0.5
    15k | 15K | fifteen thousand | 1.5万 | 一万五 | 1万5千 => 15000
    1.1k | eleven hundred => 1100
    1bn | a billion | 十亿 => 1000000000
    1.5m | one and a half million | one point five million | 150万 | 一百五十万 => 1500000
    half a million => 500000
    two million three hundred thousand and five => 2300005
    twenty five | twenty-five | 二十五 => 25
    a dozen | 十二 => 12
    a hundred and five | 一百零五 => 105
    $30 | 30 dollars | USD 30 | 30美元 => $30
    -$5 | $-5 => $-5
    5000元 => ¥5000
    30% | 30 percent | thirty per cent | 百分之三十 | 三成 => 30%
    third | 3rd | 第三 => ordinal 3
    90th | ninetieth => ordinal 90
    twice | double | 2x | two times | 两倍 => multiple 2
    half | 一半 => multiple 0.5
  `);

  it.each([
    ['between one hundred and two hundred', ['100', '200']],
    ['between two thousand and five thousand', ['2000', '5000']],
    ['between 1 and 2 million', ['1000000', '2000000']],
    ['10-20k', ['10000', '20000']],
    ['$1-2 million', ['1000000', '2000000']],
    ['10到20万', ['100000', '200000']],
    ['from 500 to 2k', ['500', '2000']],
    ['10 - 20', ['10', '20']],
    ['1,2,3', ['1', '2', '3']],
    ['top-5 by 7-day rain over 200mm', ['5', '7', '200']],
    ['taller than 2m', ['2000000', '2']],
    ['cost minus 5', ['-5', '5']],
  ])('reads each number of "%s"', (text, expected) => expect(readings(text)).toEqual(expected));
});

describe('periods', () => {
  itReads(`
    2024 => 2024 & year 2024-01-01
    2024年 | '24 | 二〇二四年 | calendar year 2024 => year 2024-01-01
    1990s | 1990's | 90年代 => year 1990-01-01..year 1999-01-01
    February 2025 | feb. 2025 | Febuary 2025 | 2025-02 | 02/2025 | Feb of 2025 | Feb '25 | 2025年2月 => month 2025-02-01
    Q3 2024 | 2024Q3 | 2024-Q3 | 3Q24 | third quarter of 2024 | 2024年第三季度 | 24年三季度 => quarter 2024-07-01
    H1 2024 | first half of 2024 | 2024年上半年 => quarter 2024-01-01..quarter 2024-04-01
    last quarter of 2024 => quarter 2024-10-01
    first 3 months of 2024 | Jan-Mar 2024 | 2024年1-3月 | 2024年前三个月 => month 2024-01-01..month 2024-03-01
    last week of March 2024 => day 2024-03-25..day 2024-03-31
    week 1 of 2025 | 2025-W01 | week of Jan 1 2025 => week 2024-12-30
    2024-03-15 | 15/03/2024 | 3/15/24 | 15.03.2024 | March 15th, 2024 | 15-Mar-24 | 2024年3月15日 => day 2024-03-15
    03/04/2024 => day 2024-03-04 & day 2024-04-03
    FY24 | fiscal 2024 | FY2023/24 | 2024财年 => fiscal 2024
    Q3 FY24 | FY2024 Q3 | fiscal Q3 2024 => fiscal 2024 3
    yesterday | 昨天 => relative day -1
    last month | previous month | 上个月 => relative month -1
    last year | last fiscal year | 去年 => relative year -1
    3 months ago | 三个月前 => relative month -3
    last 30 days | 最近30天 => trailing day 30
    past six months | 近半年 => trailing month 6
    last 2 full months => relative month -2..relative month -1
    YTD | year to date | so far this year | since the start of the year | 年初至今 | 今年以来 => relative year 0 true
    March last year | 去年3月 => fromToday month 2025-03-01
    last March => fromToday month 2026-03-01
    last May => fromToday month 2025-05-01
    last Friday | 上周五 => fromToday day 2026-05-08
  `);

  it.each(['Feb 30 2024', 'Feb 29 2023', '2024-13-01', '31/04/2024', 'match 2024', 'Augusta 2024'])(
    'finds no date in "%s"',
    (text) => expect(wholeReadings(text)).toEqual([]),
  );

  it('keeps the parts of a phrase', () => {
    expect(readings('in Q3 2024')).toEqual([
      'quarter 2024-07-01',
      'yearless quarter 2030-07-01',
      'quarterOfYear 3',
      '2024',
      'year 2024-01-01',
    ]);
  });
});

describe('time phrases', () => {
  itReads(`
    since March 2024 | from March 2024 onwards | March 2024 or later | between March 2024 and now | 2024年3月以来 => month 2024-03-01..
    since the start of 2025 | on or after 2025 | 从2025年开始 => year 2025-01-01..
    before 2018 | prior to 2018 | pre-2018 | until the start of 2018 | 2018年之前 => before year 2018-01-01
    after 2018 | since the end of 2018 | 2018年以后 => after year 2018-01-01
    until 2024 | through 2024 | up to 2024 | by the end of 2024 | 2024 or earlier | 截至2024年底 => ..year 2024-01-01
    2023-2025 | 2023–25 | 2023 through 2025 | between 2025 and 2023 | 从2023年到2025年 => year 2023-01-01..year 2025-01-01
    July to December 2025 | between July 2025 and December => month 2025-07-01..month 2025-12-01
    Nov to Feb 2025 => month 2024-11-01..month 2025-02-01
    March 3-14, 2025 | from Mar 3 to Mar 14 2025 | 3-14 March 2025 | 2025年3月3日到14日 => day 2025-03-03..day 2025-03-14
    6月1日到6月18日 => yearless day 2030-06-01..day 2030-06-18
    since 3/15 => yearless day 2030-03-15..
    since March => yearless month 2030-03-01..
    from January to March last year => fromToday month 2025-01-01..month 2025-03-01
  `);
});

describe('recurring time', () => {
  itReads(`
    March | 3月 => yearless month 2030-03-01 & monthOfYear 3
    Mondays | mon | 星期一 => weekday 1
    weekends | 周末 => weekday 6,7
    weekdays | Mon-Fri | 周一到周五 => weekday 1,2,3,4,5
    after 9pm | 晚上9点以后 => hourOfDay 21,22,23
    between 3pm and 5pm | 3-5pm | 15:00 to 17:00 | 下午3点到5点 => hourOfDay 15,16
    from 11pm to 2am => hourOfDay 23,0,1
    15th of each month => dayOfMonth 15
  `);
});

describe('quotes', () => {
  itReads(`"a b" | 'a b' | “a b” | ‘a b’ | 「a b」 => quoted a b
    'O'Brien' => quoted O'Brien`);
});

it.each([
  'L4 C1206 SO-10001 555-123-4567 p75 v1.2.3 col_2',
  "what's the users' and the kids' first or last",
  'May I see the last day',
  '一共查一下唯一的零售百分比',
  '线上月销售额和成本月度趋势',
])('finds nothing in "%s"', (text) => expect(findLiterals(text)).toEqual([]));

it('gives only spans within the text, finite numbers and real dates', () => {
  const pieces = `0 1 3 12 29 31 99 1000 2024 2999 99999999 1,000 .5 - / . , : ' " % $ k one twenty hundred million and
    a half the of to from since before between last next first end ago Feb March Q4 H2 FY week days months years pm
    Friday today 年 月 日 到 前 后 上 第 十 万 两 点 去年 季度 最近 以来 😀`.split(/\s+/);
  const question = fc
    .array(fc.tuple(fc.constantFrom(...pieces), fc.constantFrom('', ' ', ' ')), { maxLength: 12, size: 'max' })
    .map((parts) => parts.flat().join(''));
  fc.assert(
    fc.property(fc.oneof({ arbitrary: question, weight: 9 }, fc.string({ unit: 'binary' })), (text) => {
      for (const literal of findLiterals(text)) {
        expect(literal.start >= 0 && literal.start < literal.end && literal.end <= text.length).toBe(true);
        expect(show(literal)).not.toMatch(/NaN|Infinity|undefined/);
        for (const [, date] of JSON.stringify(periodOf(literal) ?? {}).matchAll(/"start":"(.*?)"/g)) {
          expect(new Date(date).toISOString().slice(0, 10)).toBe(date);
        }
      }
    }),
    { seed: 1, numRuns: 5000 },
  );
});

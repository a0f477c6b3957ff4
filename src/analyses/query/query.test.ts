import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import {
  agg,
  calc,
  col,
  count,
  desc,
  during,
  is,
  list,
  oneOf,
  or,
  over,
  period,
  sum,
  totals,
} from '../../query/fixtures/build.ts';
import { CASES, rounded } from '../../query/fixtures/cases.ts';
import { type OpenTables, openTables } from '../../query/fixtures/open-tables.ts';
import { CALENDAR, TABLES } from '../../query/fixtures/tables.ts';
import { MAX_POINTS } from '../chart/trim-drawing.ts';
import { queryTool } from './query.ts';

const day = (offset) => new Date(Date.UTC(2024, 0, 1 + offset));
const weekdays = Array.from({ length: 222 }, (_, offset) => day(offset)).filter((date) => date.getUTCDay() % 6);
const MORE_TABLES = {
  points: `x,y\n${Array.from({ length: MAX_POINTS + 500 }, (_, at) => `${at + 0.5},${(at * 7) % 101}.5`).join('\n')}`,
  shifts: `day,hours\n${weekdays.map((date) => `${date.toISOString().slice(0, 10)},${date.getUTCMonth() + 1}`).join('\n')}`,
  links: 'label,clicks\n[a](http://x) *b*,9\n<b>,2\nplain,1',
};

let opened: OpenTables;
beforeAll(async () => {
  opened = await openTables({ ...TABLES, ...MORE_TABLES });
});
afterAll(() => opened.close());

async function run(query, { language = 'en', fiscalYearStart = 1, maxRows = 100, ...args } = {}) {
  const { workspace, log } = opened;
  const before = log.length;
  const context = {
    caller: { owner: 'test' },
    workspace,
    calendar: { ...CALENDAR, fiscalYearStart },
    language,
    maxRows,
  };
  const result = await queryTool.run(queryTool.input.parse({ query, ...args }), context);
  const [table, chart] = result.artifacts ?? [];
  return { ...result, table, chart, trips: log.length - before };
}

const amount = sum('orders.amount');
const month = period('month', 'orders.day');
const [web, shop] = [is('orders.channel', '=', 'Web'), is('orders.channel', '=', 'Shop')];
const in2024 = during('orders.day', 'year', '2024-01-01');
const winner = { count: 1, ties: true };

test.each(CASES)('the table and the SQL both give the rows: $name', async ({ query, rows, fiscalYearStart }) => {
  for (const language of ['en', 'zh']) {
    const { table, sql, text, reading, notes = [] } = await run(query, { language, fiscalYearStart });
    expect(rounded(table.rows)).toEqual(rows);
    expect([text, reading, ...notes].join(' ')).not.toMatch(/undefined|NaN|null|\$result|\[object/);
    if (language === 'en') expect(rounded((await opened.workspace.query(sql, { maxRows: 100 })).rows)).toEqual(rows);
  }
});

test.each([
  [totals('orders', [], [amount], { filters: [web, in2024] }), 'The total amount for Web in 2024 is **80**.'],
  [
    totals('orders', [], [count('orders')], { filters: [is('orders.qty', '>', 1)] }),
    'There are **3** orders with qty above 1.',
  ],
  [
    totals('orders', [], [{ kind: 'rate', table: 'orders', when: web }]),
    '**50%** of orders have channel Web (3 of 6).',
  ],
  [
    totals('orders', [], [calc(sum('orders.amount', web), '-', sum('orders.amount', shop))]),
    'The total amount is **60 (300%) higher** for Web than for Shop: 80 against 20.',
  ],
  [
    totals('orders', ['orders.channel'], [amount], { filters: [oneOf('orders.channel', 'Web', 'Shop')] }),
    'The total amount is **80** for Web and **20** for Shop, so Web is 60 (300%) higher.',
  ],
  [
    totals('orders', ['orders.channel'], [amount]),
    '**Web** has the highest total amount, **80**, and Shop the lowest, 20. Web alone makes up 53.3% of the total.',
  ],
  [
    totals('orders', ['customers.name', 'customers.id'], [], { order: desc(amount), limit: winner }),
    '**Ann** has the highest total amount, **80**. Next is Cy, at 40.',
  ],
  [
    list('products.title', { order: desc(count('orders')), limit: winner }),
    "**100% Tea** and **Bob's Jam** tie for the highest number of orders, **3**.",
  ],
  [
    totals('orders', [month], [amount], { filters: [in2024] }),
    'The total amount in 2024 went from **30** in January 2024 to **90** in April 2024, with a low of 0 in March 2024.',
  ],
  [
    totals('orders', ['customers.name', 'customers.id'], [], { having: [is(count('orders'), '>', 1)] }),
    'There is **1** customer with more than 1 order: **Ann**.',
  ],
  [list('orders.channel', { distinct: true }), 'There are **2** channels: Shop and Web. Some rows have no channel.'],
  [list('customers.credit', { filters: [is('customers.name', '=', 'Bob')] }), 'The credit for Bob is **200**.'],
])('one round trip gives the sentence: %#', async (query, text) => {
  expect(await run(query)).toMatchObject({ text, trips: 1 });
});

test('a Chinese question is answered in Chinese', async () => {
  const { text, reading } = await run(totals('orders', [], [amount], { filters: [web, in2024] }), { language: 'zh' });
  expect(text).toBe('2024年Web的总amount为**80**。');
  expect(reading).toBe('总amount；数据：orders；条件：channel为Web且day在2024年（2024-01-01 至 2024-12-31）');
});

test('the reading spells out dates, joins and what becomes of missing values', async () => {
  const lastQuarter = {
    kind: 'during',
    of: col('orders.day'),
    period: { kind: 'relative', grain: 'quarter', offset: -1 },
  };
  const query = totals('orders', ['customers.country'], [amount], {
    filters: [lastQuarter, { kind: 'not', condition: shop }],
  });
  expect((await run(query)).reading).toBe(
    'Total amount by customers.country, from orders where day is in Q1 2024 (2024-01-01 to 2024-03-31) and channel is not Shop (or is missing); joined on orders.customer_id = customers.id',
  );
});

test("users' text stays text", async () => {
  const { text } = await run(
    totals('links', ['links.label'], [sum('links.clicks')], { order: desc(sum('links.clicks')), limit: winner }),
  );
  expect(text).toBe('**\\[a\\](http://x) \\*b\\*** has the highest total clicks, **9**. Next is \\<b\\>, at 2.');
});

describe('notes', () => {
  test('count the missing values left out', async () => {
    expect((await run(totals('orders', [], [agg('mean', 'orders.amount')]))).notes).toEqual([
      '1 row has no amount and was left out of that figure.',
    ]);
  });

  test('say when a cut splits a tie, and only then', async () => {
    const top = async (count) => (await run(list('orders.id', { order: desc('orders.qty'), limit: { count } }))).notes;
    expect(await top(2)).toEqual([expect.stringContaining('splits a tie')]);
    expect(await top(3)).toEqual([]);
  });

  test('flag an incomplete last period, which the trend leaves out', async () => {
    const { text, notes } = await run(totals('shifts', [period('month', 'shifts.day')], [sum('shifts.hours')]));
    expect(notes).toEqual(['The figure for August 2024 is incomplete: it runs only to 9 August 2024.']);
    expect(text).toContain('in August 2024 (incomplete)');
    expect(text).toContain('The trend is upward: the last 2 whole months');
  });

  test('name a compared period that has no data', async () => {
    const { notes } = await run(
      totals('orders', [period('year', 'orders.day')], [count('orders')], {
        filters: [or(in2024, during('orders.day', 'year', '2019-01-01'))],
      }),
    );
    expect(notes).toContain('There is no data in 2019: day runs from 5 January 2024 to 15 January 2025.');
  });
});

describe('no matching rows', () => {
  test('names the value, and those that the column has', async () => {
    const { text, table } = await run(
      totals('orders', [], [count('orders')], { filters: [is('orders.channel', '=', 'Webb')] }),
    );
    expect(text).toBe('There are no orders with channel Webb. The values of channel are Web and Shop.');
    expect(table.rows).toEqual([[0]]);
  });

  test('names the filter that emptied it, and its range', async () => {
    const { text } = await run({ from: 'orders', filters: [web, is('orders.amount', '>', 99)] });
    expect(text).toContain('No row at all has amount above 99. In the data, amount runs from 10 to 50.');
  });

  test('tells when only the combination is empty', async () => {
    expect((await run({ from: 'orders', filters: [shop, is('orders.qty', '=', 3)] })).text).toContain(
      'no row meets them all',
    );
  });

  test.each([
    [totals('orders', [], [amount], { filters: [during('orders.day', 'month', '2026-03-01')] }), 1, 'January 2025'],
    [totals('orders', [], [sum('orders.amount', during('orders.day', 'year', '2020-01-01'))]), 1, '2024'],
    [list('census.people', { filters: [is('census.year', '=', 2020)] }), 1, '2000'],
    [
      { from: 'orders', filters: [{ kind: 'during', of: col('orders.day'), period: { kind: 'fiscal', year: 2030 } }] },
      4,
      'FY2025',
    ],
  ])('a period outside the data offers the nearest one: %#', async (query, fiscalYearStart, nearest) => {
    expect(await run(query, { fiscalYearStart })).toMatchObject({ status: 'clarify', suggestions: [nearest] });
  });
});

test('a comparison with several values at once is refused in words', async () => {
  const theirs = {
    kind: 'subquery',
    query: list('customers.credit', { filters: [is('customers.country', '=', 'Norway')] }),
  };
  await expect(run({ from: 'customers', filters: [is('customers.credit', '>', theirs)] })).rejects.toMatchObject({
    code: 'ambiguous_value',
  });
});

test('a long series of weekdays gets no weekend zeros', async () => {
  const hours = sum('shifts.hours');
  const { table } = await run(totals('shifts', [period('day', 'shifts.day')], [hours, over('change', hours)]), {
    maxRows: 6,
  });
  expect(table.rowCount).toBe(weekdays.length);
  expect(table.rows.at(-1)).toEqual(['2024-01-08', 1, 0]);
});

test('a series with no gaps shows the simple SQL', async () => {
  expect((await run(totals('orders', [period('year', 'orders.day')], [amount]))).sql).not.toContain('WITH');
});

test('a preview has the true count, and a scatter a stated sample', async () => {
  const query = list('points.x points.y', { filters: [is('points.x', '>', 100)] });
  const { table, notes, chart } = await run(query, { maxRows: 3, chart: { type: 'scatter' } });
  expect(table).toMatchObject({ rowCount: MAX_POINTS + 400, truncated: true, rows: { length: 3 } });
  expect(notes).toEqual(['The chart shows a random sample of 5,000 of the 5,400 rows.']);
  expect((await run(query, { chart: { type: 'scatter' } })).chart).toEqual(chart);
});

test('the winner is charted among the groups that it beat', async () => {
  const { table, chart } = await run(totals('orders', ['customers.name'], [], { order: desc(amount), limit: winner }));
  expect(table.rows).toEqual([['Ann']]);
  expect(JSON.stringify(chart.spec)).toMatch(/Ann.*Cy.*Bob/);
});

describe('a pivot', () => {
  test('spreads a dimension across columns, in its SQL too', async () => {
    const quarter = period('quarter', 'orders.day');
    const { table, sql } = await run(
      totals('orders', ['orders.product_id', quarter], [amount], { filters: [in2024] }),
      { pivot: quarter },
    );
    expect(table.columns.map(({ name }) => name)).toEqual(['product_id', 'Q1 2024', 'Q2 2024']);
    expect(table.rows).toEqual([
      [1, 40, 50],
      [2, 20, 40],
    ]);
    expect((await opened.workspace.query(sql, { maxRows: 9 })).rows).toEqual(table.rows);
  });

  test('takes plain rows, unless two share a cell', async () => {
    const { table } = await run(list('census.land census.year census.people'), { pivot: col('census.year') });
    expect(table.rows).toEqual([
      ['East', 100, 110, 121],
      ['West', 50, null, 60],
    ]);
    await expect(run(list('orders.channel orders.amount'), { pivot: col('orders.channel') })).rejects.toThrow(
      'one cell',
    );
  });
});

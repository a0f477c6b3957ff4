import { describe, expect, it } from 'vitest';
import { during, expectRows, grouped, SALES, testHome, total } from './session-testing.ts';

const home = testHome();
const app = home.start();
const ask = (sources, question) => app.session({ sources }).ask(question);
const records = (names, rows) => rows.map((row) => Object.fromEntries(names.map((name, at) => [name, row[at]])));

const revenue = total('revenue');
const count = (sales) => sales.length;
const where = (test) => SALES.filter(test);
const highestFirst = (rows) => rows.toSorted((a, b) => b[1] - a[1]);
const byRegion = grouped(SALES, 'region', revenue);
const byProduct = highestFirst(grouped(SALES, 'product', revenue));
const revenues = SALES.map((sale) => sale.revenue).sort((a, b) => a - b);
const ratings = SALES.map((sale) => sale.rating).filter((rating) => rating !== null);
const north = where((sale) => sale.region === 'North');
const months = Array.from({ length: 12 }, (_, at) => `2024-${String(at + 1).padStart(2, '0')}`);
const [before, after] = [revenue(during('2023')), revenue(during('2024'))];
const sales = home.write({ sales: SALES });

describe('one table', () => {
  it.each([
    ['total revenue', revenue(SALES)],
    ['how many orders are there?', 72],
    ['average rating', ratings.reduce((sum, rating) => sum + rating) / ratings.length],
    ['median revenue', (revenues[35] + revenues[36]) / 2],
    ['how many different products are there?', 4],
    ['total revenue in the North', revenue(north)],
    ['total revenue in East or West', revenue(where((sale) => ['East', 'West'].includes(sale.region)))],
    ['how many orders have more than 5 units?', count(where((sale) => sale.units > 5))],
    ['how many orders have at least 5 units?', count(where((sale) => sale.units >= 5))],
    ['number of orders with units between 3 and 6', count(where((sale) => sale.units >= 3 && sale.units <= 6))],
    ['online revenue in the North', revenue(north.filter((sale) => sale.channel === 'Online'))],
    ['how many orders have no rating?', 72 - ratings.length],
    ['total revenue excluding North', revenue(SALES) - revenue(north)],
    ['how many orders were not online?', count(where((sale) => sale.channel !== 'Online'))],
    ['revenue from neither Lamp nor Desk', revenue(where((sale) => !['Lamp', 'Desk'].includes(sale.product)))],
    ['how many orders have no more than 3 units?', count(where((sale) => sale.units <= 3))],
    ['revenue in March 2024', revenue(during('2024-03'))],
    ['revenue in Q2 2023', revenue(['2023-04', '2023-05', '2023-06'].flatMap(during))],
    ['revenue last year', after],
    ['revenue last month', revenue(during('2024-12'))],
    ['how many orders before 2023-03-15?', count(where((sale) => sale.order_date < '2023-03-15'))],
    ['total revnue', revenue(SALES)],
    ['total revenue for Onlnie', revenue(where((sale) => sale.channel === 'Online'))],
  ])('%s', async (question, value) => {
    expectRows(await ask(sales, question), [[value]]);
  });

  it.each([
    ['revenue by region', byRegion],
    ['number of orders per channel', grouped(SALES, 'channel', count)],
    ['average units by product', grouped(SALES, 'product', (rows) => total('units')(rows) / rows.length)],
    [
      'revenue by region and channel',
      byRegion.flatMap(([region]) => {
        const rows = where((sale) => sale.region === region);
        return grouped(rows, 'channel', revenue).map((row) => [region, ...row]);
      }),
    ],
    ['regions with total revenue over 5000', byRegion.filter(([, value]) => value > 5000)],
    ['which regions have fewer than 15 orders?', grouped(SALES, 'region', count).filter(([, value]) => value < 15)],
    ['share of revenue by region', byRegion.map(([region, value]) => [region, value, value / revenue(SALES)])],
    ['what share of revenue comes from the North?', [[revenue(north) / revenue(SALES)]]],
    ['revenue by regoin', byRegion],
  ])('%s', async (question, rows) => {
    expectRows(await ask(sales, question), rows);
  });

  it.each([
    ['top 2 products by revenue', byProduct.slice(0, 2)],
    ['bottom 2 products by revenue', byProduct.toReversed().slice(0, 2)],
    ['monthly revenue in 2024', months.map((month) => [`${month}-01`, revenue(during(month))])],
    [
      'revenue growth by year',
      [
        [2023, before, null, null],
        [2024, after, after / before - 1, after - before],
      ],
    ],
  ])('%s, in order', async (question, rows) => {
    expectRows(await ask(sales, question), rows, { ordered: true });
  });
});

describe('ties', () => {
  const goals = { Reds: [4, 5], Blues: [7, 2], Greens: [8, 0], Whites: [1, 2], Blacks: [3, 0] };
  const matches = home.write({
    matches: Object.entries(goals).flatMap(([team, scores]) => scores.map((score) => ({ team, goals: score }))),
  });

  it.each([
    ['which team has the most total goals?', { Reds: 9, Blues: 9 }],
    ['which team has the lowest total goals?', { Whites: 3, Blacks: 3 }],
  ])('%s', async (question, leaders) => {
    const answer = await ask(matches, question);
    expectRows(answer, Object.entries(leaders));
    for (const team of Object.keys(leaders)) expect(answer.text).toContain(team);
  });

  it('says when the cut of a top list splits a tie', async () => {
    const { artifacts, notes } = await ask(matches, 'top 4 teams by total goals');
    expect(artifacts[0].rows.map(([, goals]) => goals)).toEqual([9, 9, 8, 3]);
    expect(notes.join(' ')).toContain('splits a tie');
  });
});

describe('joined files', () => {
  // Orders have unequal numbers of items, and two share a fee, so neither a plain nor a distinct sum of a join is right.
  const shop = home.write({
    customers: records(
      ['customer_id', 'customer_name', 'city', 'credit_limit'],
      [
        ['C1', 'Acme', 'Oslo', 1000],
        ['C2', 'Borealis', 'Oslo', 1000],
        ['C3', 'Cobalt', 'Lima', 700],
        ['C4', 'Dynamo', 'Lima', 200],
      ],
    ),
    orders: records(
      ['order_id', 'customer_id', 'status', 'shipping_fee'],
      [
        [101, 'C1', 'Shipped', 10],
        [102, 'C1', 'Shipped', 10],
        [103, 'C2', 'Pending', 25],
        [104, 'C3', 'Shipped', 7],
        [105, 'C3', 'Pending', 40],
      ],
    ),
    items: records(
      ['item_id', 'order_id', 'category', 'amount'],
      [
        [1, 101, 'Books', 20],
        [2, 101, 'Books', 30],
        [3, 101, 'Toys', 50],
        [4, 102, 'Books', 15],
        [5, 103, 'Toys', 80],
        [6, 104, 'Books', 60],
        [7, 104, 'Toys', 5],
        [8, 105, 'Toys', 110],
      ],
    ),
  });
  const cities = (oslo, lima) => [
    ['Oslo', ...oslo],
    ['Lima', ...lima],
  ];

  it.each([
    ['total shipping fee by city', cities([10 + 10 + 25], [7 + 40])],
    ['total amount by city', cities([20 + 30 + 50 + 15 + 80], [60 + 5 + 110])],
    ['total amount and total shipping fee by city', cities([195, 45], [175, 47])],
    ['total credit limit and number of orders by city', cities([2000, 3], [900, 2])],
    ['total shipping fee of orders with Books items', [[10 + 10 + 7]]],
    ['how many customers have Shipped orders?', [[2]]],
    ['how many customers have no orders?', [[1]]],
    ['total amount of Toys for customers in Lima', [[5 + 110]]],
  ])('%s', async (question, rows) => {
    expectRows(await ask(shop, question), rows);
  });
});

describe('Chinese', () => {
  const names = { North: '华北', South: '华南', East: '华东', West: '西北' };
  const sources = home.write({
    订单: SALES.map((sale) => ({ 日期: sale.order_date, 地区: names[sale.region], 销售额: sale.revenue })),
  });
  const regions = highestFirst(byRegion).map(([region, value]) => [names[region], value]);

  it.each([
    ['总销售额是多少？', [[revenue(SALES)]]],
    ['各地区的销售额', regions],
    ['销售额最高的两个地区', regions.slice(0, 2)],
    ['2024年华北的销售额', [[revenue(during('2024').filter((sale) => sale.region === 'North'))]]],
    ['除了华北以外的总销售额', [[revenue(SALES) - revenue(north)]]],
  ])('%s', async (question, rows) => {
    const answer = await ask(sources, question);
    expectRows(answer, rows);
    expect(answer.text).toMatch(/[，。]/);
  });
});

describe('a word that the data does not hold', () => {
  it.each([
    ['average salary by region', 'salary'],
    ['total revenue in Atlantis', 'Atlantis'],
    ['revenue by warehouse', 'warehouse'],
    ['how many refunded orders are there?', 'refunded'],
    ['total revenue excluding wholesale', 'wholesale'],
    ['各仓库的revenue', '仓库'],
  ])('%s', async (question, word) => {
    const answer = await ask(sales, question);
    expect(answer).toMatchObject({ status: 'declined', artifacts: [] });
    expect(answer.text).toContain(word);
  });
});

import { describe, expect, it } from 'vitest';
import { remember } from '../agent/recall.ts';
import { ANALYSES } from '../analyses/index.ts';
import { testData } from '../data/data-testing.ts';
import { describeQuery } from '../query/describe.ts';
import { frameOf } from '../tools/frame.ts';
import { createPlanner } from './planner.ts';
import { nextQuestions, openingQuestions } from './suggest.ts';

const calendar = { today: '2026-01-15', fiscalYearStart: 1 };
const { open } = testData();

const HEADER = 'order_id,date,region,status,revenue';
const rowsOf = (part) =>
  Array.from({ length: 120 }, (_, at) => [
    part * 1000 + at,
    `${2023 + part}-0${1 + (at % 9)}-1${at % 7}`,
    ['North', 'South', 'East'][at % 3],
    at % 5 ? 'Shipped' : 'Cancelled',
    at * 1.25,
  ]);

/** Gives the verdict on the last question of a conversation. */
async function talkAbout(files, lessons = []) {
  const { catalog } = await open(files);
  const planner = createPlanner({ catalog, frames: ANALYSES.map(frameOf) });
  const ask = (...questions) => {
    let [memory, verdict] = [{}];
    for (const question of questions) {
      verdict = planner.plan(question, { calendar, lessons, previous: memory.intent });
      memory = remember(memory, verdict);
    }
    const query = verdict.call?.args.query;
    return { ...verdict, query, reading: query && describeQuery(query, { catalog, calendar, language: 'en' }) };
  };
  return Object.assign(ask, { planner });
}

const filesNamed = (...names) =>
  Object.fromEntries(names.map((name, part) => [`${name}.csv`, [HEADER, ...rowsOf(part)].join('\n')]));

describe('a file for each year', async () => {
  const files = filesNamed('orders_2023', 'orders_2024', 'orders_2025');
  const ask = await talkAbout(files);
  const askOfOne = await talkAbout({ 'orders.csv': [HEADER, ...[0, 1, 2].flatMap(rowsOf)].join('\n') });

  it.each([
    'how many orders were cancelled',
    'revenue of orders in the North',
    'orders in 2024 vs 2023',
    'how many orders before 2024',
    'median revenue per order',
    'what share of orders are cancelled in each region',
    'PSI of revenue',
  ])('reads “%s” as it does of one file', (question) => {
    expect(ask(question).outcome).toBe('call');
    expect(ask(question).call).toEqual(askOfOne(question).call);
  });

  it('stays with a file that is named, for follow-ups only', () => {
    expect(ask('revenue in orders_2024', 'by region').reading).toBe('Total revenue by region, from orders_2024');
    expect(ask('revenue in orders_2024', 'how many orders were cancelled').query.from).toBe('orders');
  });

  it('suggests questions about the stack, and about a file that was named', () => {
    const opening = openingQuestions(ask.planner, 4, { calendar });
    expect(opening.map((question) => ask(question).query.from)).toEqual(Array(4).fill('orders'));
    const { intent } = ask('revenue in orders_2024');
    expect(nextQuestions(ask.planner, intent, { calendar, previous: intent })).toContain('Break that down by region');
  });

  it('applies to the stack what was taught about one file', async () => {
    const lesson = { kind: 'metric', table: 'orders_2023', phrase: 'levy', meaning: 'revenue * 0.2' };
    const taught = await talkAbout(files, [lesson]);
    expect(taught('total levy').query.from).toBe('orders');
    expect(taught.planner.broken([lesson], calendar)).toEqual([]);
  });

  it('knows a value that a search found, in the stack and in a file', () => {
    const tables = ['orders', 'orders_2025'];
    ask.planner.addValues(tables.map((table) => ({ table, column: 'region', value: 'Qaanaaq' })));
    for (const table of tables)
      expect(ask(`revenue for Qaanaaq in ${table}`).reading).toContain(`from ${table} where region is Qaanaaq`);
  });
});

it('tells apart different things that have the same columns', async () => {
  const ask = await talkAbout(filesNamed('customers', 'suppliers'));
  expect(['customers', 'clients', 'vendors'].map((things) => ask(`how many ${things}`).query.from)).toEqual([
    'customers',
    'customers',
    'suppliers',
  ]);
});

it('asks whether a name that two files share means one of them', async () => {
  const ask = await talkAbout(filesNamed('orders', 'orders_2'));
  expect(ask('how many orders').outcome).toBe('ask');
});

it.each([
  ['actual', 'budget'],
  ['takings (1)', 'takings'],
  ['takings_v1', 'takings_v2'],
])('does not add %s to %s unasked', async (...names) => {
  const ask = await talkAbout(filesNamed(...names));
  const { choices } = ask('total revenue');
  expect(choices.map(({ question }) => ask(question).reading)).toEqual([
    ...names.map((name) => expect.stringContaining(`where source_file is ${name}.csv`)),
    expect.stringContaining('by source_file'),
  ]);
});

it('adds up files that are all one version', async () => {
  const ask = await talkAbout(filesNamed('budget_north', 'budget_south'));
  expect(ask('total revenue').reading).toBe('Total revenue, from budget');
});

import { expect, it } from 'vitest';
import { rowsOf, testData } from '../data-testing.ts';

const { open, write, data } = testData();
const ROWS = 40_000;
const CSV = `n,kind,rest\n${Array.from({ length: ROWS }, (_, at) => `${at},k${at % 2},some words\n`).join('')}`;

it('gives a query all the columns that it reads, however it names them', async () => {
  const workspace = await open({ 't.csv': CSV });
  expect(await rowsOf(workspace, 'SELECT count(*) FROM t')).toEqual([[ROWS]]);
  expect(await rowsOf(workspace, 'SELECT kind FROM t WHERE n = 3')).toEqual([['k1']]);
  expect(await rowsOf(workspace, 'SELECT #3 FROM t WHERE n = 3')).toEqual([['some words']]);
  expect(await rowsOf(workspace, 'FROM t WHERE n = 3')).toEqual([[3, 'k1', 'some words']]);
});

it('does the same for files that are stacked', async () => {
  const workspace = await data.open([{ location: write({ 'a.csv': CSV, 'b.csv': CSV }) }]);
  const { name } = workspace.catalog.tables.find(({ unionOf }) => unionOf);
  expect(await rowsOf(workspace, `SELECT kind FROM "${name}" WHERE n = 3`)).toEqual([['k1'], ['k1']]);
  const whole = await rowsOf(workspace, `FROM "${name}" WHERE n = 3`);
  expect(whole.map((row) => [row.length, row[2]])).toEqual(Array(2).fill([4, 'some words']));
});

it.each([
  ['small', 2, 5],
  ['many', 11, 5],
  ['large', 2, ROWS],
])('counts the rows of %s stacked files without reading a column', async (_, count, rows) => {
  const text = CSV.split('\n', rows + 1).join('\n');
  const location = write(Object.fromEntries(Array.from({ length: count }, (_, at) => [`t_${at}.csv`, text])));
  const workspace = await data.open([{ location }]);
  for (const sql of [
    'SELECT count(*) FROM t',
    'SELECT sum(one) FROM (SELECT 1 AS one FROM t OFFSET 0)',
    'SELECT max(place) FROM (SELECT row_number() OVER () AS place FROM t)',
    "SELECT count(*) FROM t WHERE source_file <> ''",
    'SELECT count(*) FROM (SELECT 1 AS kind FROM t)',
  ])
    expect(await rowsOf(workspace, sql), sql).toEqual([[count * rows]]);
});

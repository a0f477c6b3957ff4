import { expect, it } from 'vitest';
import { testData } from '../../data/data-testing.ts';
import { runQuery } from './run-query.ts';

const { open } = testData();

async function run(input, maxRows = 100) {
  const workspace = await open({
    'pay.csv': "project_name,amount\nApollo,1000\nApollo,500\nO'Hare *,7\n",
    'other.csv': 'a\n1\n',
  });
  return runQuery.run(input, { workspace, maxRows, language: 'en' });
}

it.each([
  ['SELECT sum(amount) FROM pay', 'The result is **1,507**.'],
  ['SELECT max(project_name) FROM pay', "The result is **O'Hare \\***."],
  ['FROM pay', 'The query gives 3 rows.'],
  ['FROM pay WHERE false', 'The query gives no rows.'],
])('opens with a sentence for %s', async (query, text) => {
  expect(await run({ query })).toMatchObject({ text, sql: query });
});

it('marks a preview as cut', async () => {
  const { text, artifacts } = await run({ query: 'FROM pay' }, 2);
  expect([text, artifacts[0].rows.length, artifacts[0].truncated]).toEqual([
    expect.stringContaining('more than 2'),
    2,
    true,
  ]);
});

it.each([
  ['SELECT sum(amount) FROM pay; -- all', 'Apollo', 1500],
  ['WITH pay AS (FROM pay WHERE amount > 0 OR true) SELECT count(*) FROM pay, other', "O'Hare *", 1],
])('narrows %s to a project before it aggregates', async (query, project_name, value) => {
  const { artifacts, sql } = await run({ query, project_name });
  expect(artifacts[0].rows).toEqual([[value]]);
  expect((await run({ query: sql })).artifacts).toEqual(artifacts);
});

it.each(['FROM other', 'FROM main.pay', 'SELECT a AS payment FROM other'])(
  'refuses to ignore the project for %s',
  async (query) => {
    await expect(run({ query, project_name: 'Apollo' })).rejects.toThrow('project_name');
  },
);

import { expect, it } from 'vitest';
import { toolRunner } from '../describe/tool-testing.ts';
import { columnGrid } from './column-grid.ts';

const run = toolRunner();
const lines = Array.from(
  { length: 120 },
  (_, i) => `${i + 1},${i * 0.37},${i}%,2.5,${i % 5 ? 'red' : ''},kind ${i % 12},${i % 10 > 0}`,
);
const parts = ['part_id,weight,wear,fee,colour,kind,in_stock', ...lines].join('\n');

function totals({ spec }) {
  const sums = {};
  for (const { column, count } of spec.data.values) sums[column] = (sums[column] ?? 0) + count;
  return sums;
}

it('counts every value of each numeric column that varies', async () => {
  const { chart, notes } = await run(columnGrid, { kind: 'numeric' }, { parts });
  expect(chart.columns).toEqual(['weight', 'wear']);
  expect(totals(chart)).toEqual({ weight: 120, 'wear (%)': 120 });
  expect(notes).toEqual(['Left out for having one value or none: fee.']);
});

it('keeps missing and rare categories in the count', async () => {
  const { chart, text } = await run(columnGrid, { kind: 'category' }, { parts });
  expect(totals(chart)).toEqual({ colour: 120, kind: 120, in_stock: 120 });
  expect(chart.spec.data.values.map(({ value }) => value)).toEqual(
    expect.arrayContaining(['(missing)', '5 others', 'Yes']),
  );
  expect(text).toContain('in_stock, where 90% of rows are Yes');
});

it('says so when there are no such columns', async () => {
  expect((await run(columnGrid, { kind: 'category' }, { sizes: 'size\n1.5\n2.5' })).text).toBe(
    'sizes has no category columns.',
  );
});

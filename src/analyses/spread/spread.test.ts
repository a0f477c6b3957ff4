import fc from 'fast-check';
import { expect, it } from 'vitest';
import { drawn } from '../chart/chart-testing.ts';
import { toolRunner } from '../describe/tool-testing.ts';
import { spread } from './spread.ts';

const run = toolRunner();
const csv = (header, rows) => [header, ...rows.map((row) => row.join(','))].join('\n');
const waits = csv('desk,wait', [
  ...[1, 2, 3, 4, 100].map((wait) => ['North', wait]),
  ...[10, 20, 30].map((wait) => ['South', wait]),
  ['', 5],
  ['South', ''],
]);

it('gives quartiles by group, highest median first', async () => {
  const { text, table, chart, notes } = await run(spread, { column: 'wait', by: 'desk' }, { waits });
  expect(text).toBe(
    'The median wait is highest for South (20) and lowest for North (3). 1 value lies beyond the whiskers.',
  );
  expect(table.rows).toEqual([
    ['South', 3, 10, 15, 20, 25, 30, 20, 1],
    [null, 1, 5, 5, 5, 5, 5, 5, 0],
    ['North', 5, 1, 2, 3, 4, 100, 22, 0],
  ]);
  expect(chart).toMatchObject({ columns: ['wait', 'desk'], spec: { mark: { type: 'boxplot' } } });
  expect(notes[0]).toBe('Left out: 1 row with no wait.');
});

it('draws the same box and whiskers as Vega-Lite would from all the values', async () => {
  const boxOf = async (spec) =>
    (await drawn(spec)).svg.match(/aria-label="[^"]*Median of[^"]*"|class="mark-rule role-mark[^>]*><line [^>]*>/g);
  const values = fc.array(
    fc.oneof({ weight: 9, arbitrary: fc.integer({ min: 0, max: 80 }) }, fc.integer({ min: -900, max: 900 })),
    { minLength: 30, maxLength: 300, size: 'max' },
  );
  await fc.assert(
    fc.asyncProperty(values, async (sizes) => {
      const { chart } = await run(
        spread,
        { column: 'size' },
        {
          sizes: csv(
            'size',
            sizes.map((size) => [size]),
          ),
        },
      );
      const raw = await boxOf({ ...chart.spec, data: { values: sizes.map((size) => ({ size })) } });
      expect(raw).toHaveLength(3);
      expect(await boxOf(chart.spec)).toEqual(raw);
    }),
    { seed: 3, numRuns: 12, endOnFailure: true },
  );
});

it.each([{}, { by: 'desk' }])('draws violins with %j', async (args) => {
  const { chart } = await run(spread, { column: 'wait', shape: 'violin', ...args }, { waits }, 'zh');
  expect(chart.spec.mark.type).toBe('area');
});

it('draws the largest groups only, and says so', async () => {
  const many = csv(
    'desk,wait',
    Array.from({ length: 90 }, (_, i) => [`d${i % 30}`, i]),
  );
  const { table, notes } = await run(spread, { column: 'wait', by: 'desk' }, { many });
  expect(table.rowCount).toBe(30);
  expect(notes).toContain('The chart shows the 20 largest of 30 groups by desk.');
});

it('explains a constant, and refuses text', async () => {
  const flat = 'desk,wait\na,4\nb,4\n';
  expect(await run(spread, { column: 'wait' }, { flat })).toMatchObject({
    text: expect.stringContaining('no spread'),
    chart: undefined,
  });
  await expect(run(spread, { column: 'desk' }, { flat })).rejects.toMatchObject({ code: 'not_numeric' });
});

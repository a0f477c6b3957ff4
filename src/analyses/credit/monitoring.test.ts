import { describe, expect, test } from 'vitest';
import { analysts, applicants, cell, expectCharts } from './credit-testing.ts';

const open = analysts();
const repeated = (count, row) => Array(count).fill(row);

describe('PSI', () => {
  const between = (before, after, args = {}) =>
    open({ before, after }).run('calculate_psi', { table: 'before', current_table: 'after', features: ['x'], ...args });
  const halves = (a, b, counts = [50, 50]) => [
    ...repeated(counts[0], { x: a, n: 1 }),
    ...repeated(counts[1], { x: b, n: 1 }),
  ];

  test.each([
    ['a', 'b'],
    [600, 700],
  ])('50/50 against 100/0 of %s and %s is finite and flagged, both ways round', async (a, b) => {
    const [even, lopsided] = [halves(a, b), halves(a, b, [100, 0])];
    for (const result of [await between(even, lopsided), await between(lopsided, even)]) {
      expect(result.metrics.psi).toBeCloseTo(0.5 * Math.log(2) + 0.495 * Math.log(100), 12);
      expect(result.text).toContain('(major shift)');
      expect(result.said).toContain('empty on one side');
    }
  });

  test('follows its formula, with missing values as a bin', async () => {
    const result = await between(halves(5, null), halves(5, null, [70, 30]));
    expect(result.metrics.psi).toBeCloseTo(0.2 * Math.log(1.4) - 0.2 * Math.log(0.6), 12);
    expect(result.text).toContain('(moderate shift)');
    await expectCharts(result, 1);
  });

  const loans = applicants(2400).map((row) => ({ ...row, age: row.age + (row.opened >= '2024-10-01' ? 25 : 0) }));

  test('ranks every feature between two periods', async () => {
    const result = await open({ loans }).ask('PSI of every feature between Q1 2024 and Q4 2024');
    expect(result.rows.filter(({ status }) => status !== 'stable').map(({ feature }) => feature)).toEqual(['age']);
    await expectCharts(result, 1);
  });

  test('goes period by period, and agrees with a single comparison', async () => {
    const series = await open({ loans }).ask('PSI of age by quarter');
    expect(series.rows.map(({ period, status }) => [period, status])).toEqual([
      ['2024-04-01', 'stable'],
      ['2024-07-01', 'stable'],
      ['2024-10-01', 'major shift'],
    ]);
    expect((await open({ loans }).ask('PSI of age between Q1 2024 and Q4 2024')).metrics.psi).toBe(series.rows[2].psi);
    await expectCharts(series, 1);
  });

  test('compares two tables named in words, and groups with the training one', async () => {
    const [spring, autumn] = [loans.slice(0, 600), loans.slice(1900)];
    const tables = await open({ spring, autumn }).ask('PSI of age between spring and autumn');
    expect(tables.reading).toContain('in autumn against spring');
    const stacked = [
      ...spring.map((row) => ({ ...row, part: 'train' })),
      ...autumn.map((row) => ({ ...row, part: 'test' })),
    ];
    expect((await open({ stacked }).ask('PSI of age by part')).metrics).toEqual(tables.metrics);
  });

  test('takes the training table as the baseline, whichever of the two is named', async () => {
    const { ask } = open({ recent: loans.slice(1900), train: loans.slice(0, 600) });
    const { metrics, reading } = await ask('PSI of age in recent where age is over 30');
    expect(reading).toContain('in recent against train');
    expect(metrics).toEqual((await ask('PSI of age between train and recent where age is over 30')).metrics);
  });

  test('says so when a side has no rows', async () => {
    expect((await open({ loans }).ask('PSI of age between 2022 and 2024')).text).toContain('no rows for 2022');
  });
});

describe('loan histories', () => {
  /** Days past due by month on book. B cures after going bad, C closes early, and reports on D end at its default. */
  const LOANS = {
    A: [1, [0, 0, 0, 0]],
    B: [1, [30, 90, 0, 0]],
    C: [1, [0]],
    D: [1, [30, 60, 90]],
    E: [2, [0, 30, 90]],
    F: [2, [0, 0, 0]],
    G: [3, [0, 30]],
  };
  const date = (month) => `2024-0${month}-01`;
  const performance = Object.entries(LOANS).flatMap(([loan_id, [month, days]]) =>
    days.map((dpd, at) => ({ loan_id, opened: date(month), snapshot: date(month + at + 1), mob: at + 1, dpd })),
  );
  const without = (...names) =>
    performance.map((row) => Object.fromEntries(Object.entries(row).filter(([name]) => !names.includes(name))));
  const MATRIX = [
    ['2024-01-01', 4, 0, 0.25, 0.5, 0.5],
    ['2024-02-01', 2, 0, 0, 0.5, null],
    ['2024-03-01', 1, 0, 0, null, null],
  ];
  const matrix = ({ rows }) => rows.map(Object.values);

  test.each([[[]], [['opened']], [['snapshot']], [['mob']]])(
    'vintages are cumulative, and empty where not yet observed, without %j',
    async (names) => {
      const result = await open({ history: without(...names) }).ask('vintage analysis');
      expect(matrix(result)).toEqual(MATRIX);
      await expectCharts(result, 1);
    },
  );

  test('a quarter is observed only as far as its youngest loans', async () => {
    expect(matrix(await open({ performance }).ask('vintage analysis by quarter'))).toEqual([
      ['2024-01-01', 7, 0, 1 / 7, null, null],
    ]);
  });

  test('a threshold in words defines bad, and filters no rows', async () => {
    expect(matrix(await open({ performance }).ask('vintage curves at 30 dpd'))[0]).toEqual([
      '2024-01-01',
      4,
      0.5,
      0.5,
      0.5,
      0.5,
    ]);
  });

  test('a flag serves, unless it is the same in every month', async () => {
    const flagged = (isBad) => ({
      history: without('dpd').map((row, at) => ({ ...row, is_bad: Number(isBad(performance[at])) })),
    });
    expect(matrix(await open(flagged(({ dpd }) => dpd >= 90)).ask('vintage analysis'))).toEqual(MATRIX);
    expect((await open(flagged(({ loan_id }) => loan_id === 'B')).ask('vintage analysis')).text).toContain(
      'does not say when',
    );
  });

  test('one row for each loan with its default date serves', async () => {
    const loans = Object.entries(LOANS).map(([loan_id, [month, days]]) => ({
      loan_id,
      issue_date: date(month),
      default_date: days.includes(90) ? date(month + days.indexOf(90) + 1) : null,
    }));
    expect(matrix(await open({ loans }).ask('vintage analysis'))).toEqual(MATRIX);
  });

  test('roll rates count only months that follow each other', async () => {
    const gap = [1, 3].map((mob) => ({ ...performance[0], loan_id: 'H', mob, dpd: (mob - 1) * 45 }));
    const result = await open({ history: [...performance, ...gap].toReversed() }).ask('roll rates');
    expect(result.rows).toEqual([
      { from: 'Current', count: 8, Current: 0.75, '30–59': 0.25, '60–89': 0, '90+': 0 },
      { from: '30–59', count: 3, Current: 0, '30–59': 0, '60–89': 1 / 3, '90+': 2 / 3 },
      { from: '60–89', count: 1, Current: 0, '30–59': 0, '60–89': 0, '90+': 1 },
      { from: '90+', count: 1, Current: 1, '30–59': 0, '60–89': 0, '90+': 0 },
    ]);
    await expectCharts(result, 1);
  });
});

describe('default rates', () => {
  test("have counts and Wilson's interval, with missing values as a group", async () => {
    const loans = [
      ...cell({ region: 'East' }, 80, 20),
      ...cell({ region: 'West' }, 10, 0),
      ...cell({ region: null }, 1, 1),
    ];
    const result = await open({ loans }).ask('default rate by region');
    expect(result.rows).toEqual([
      {
        region: null,
        count: 2,
        bad: 1,
        default_rate: 0.5,
        lower: expect.closeTo(0.09453, 4),
        upper: expect.closeTo(0.90547, 4),
      },
      {
        region: 'East',
        count: 100,
        bad: 20,
        default_rate: 0.2,
        lower: expect.closeTo(0.13337, 4),
        upper: expect.closeTo(0.28883, 4),
      },
      { region: 'West', count: 10, bad: 0, default_rate: 0, lower: 0, upper: expect.closeTo(0.27753, 4) },
    ]);
    await expectCharts(result, 1);
  });

  test.each([
    ['default rate by housing and shoe_size', 12],
    ['bad rate by age', 5],
    ['default rate by month', 12],
    ['按 housing 统计违约率', 4],
  ])('%s covers every row', async (question, groups) => {
    const result = await open({ loans: applicants(600) }).ask(question);
    expect(result.rows).toHaveLength(groups);
    expect(result.rows.reduce((sum, { count }) => sum + count, 0)).toBe(600);
    await expectCharts(result, 1);
  });
});

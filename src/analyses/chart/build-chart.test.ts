import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { CHART_TYPES } from '../../protocol/chart.ts';
import { fitChart } from '../../protocol/chart-theme.ts';
import { buildChart } from './build-chart.ts';
import { chartSvg, chartSvgs } from './chart-svg.ts';
import { drawn } from './chart-testing.ts';

const column = (name) => ({ kind: 'column', table: 't', column: name });
const dimension = (name, type = 'text', role = 'category', more = {}) => ({
  name,
  type,
  role,
  kind: 'dimension',
  expr: column(name),
  sources: [name],
  ...more,
});
const number = (name) => dimension(name, 'decimal', 'measure');
const measure = (name, fn = 'sum', more = {}) => ({
  name,
  type: 'decimal',
  kind: 'measure',
  expr: { kind: 'aggregate', fn, of: column(name) },
  sources: [name],
  ...more,
});
const bin = (name, width) => ({ ...number(name), expr: { kind: 'bin', of: column(name), width } });
const day = dimension('Day', 'date', 'time');
const year = dimension('Year', 'integer', 'time');
const [shop, kind, sales] = [dimension('Shop'), dimension('Kind'), measure('Sales')];
const times = (count, row) => Array.from({ length: count }, (_, i) => row(i));
const crossed = times(6, (i) => [`Shop ${i >> 1}`, `Kind ${i % 2}`, i + 1]);

/** Every chart that a test builds must also draw with no warning, at its own size and on a phone, resized or not. */
async function chart(fields, rows, request, language = 'en') {
  const { chart, notes } = buildChart({ fields, rows, request, language });
  if (!chart) return { notes };
  const { svg, warnings } = await drawn(chart.spec);
  expect([...warnings, ...(await drawn(fitChart(chart.spec, 360))).warnings]).toEqual([]);
  const [wide, narrow] = [860, 360].map((width) => fitChart(chart.spec, width));
  const withoutIds = (drawing) => drawing.replace(/(clip|gradient_)\d+/g, '');
  expect(withoutIds((await chartSvgs(wide, narrow))[1])).toBe(withoutIds(await chartSvg(narrow)));
  const { mark, encoding, data, resolve } = chart.spec;
  const cells = (channel) => data.values.map((row) => row[encoding[channel].field]);
  return { mark: mark.type, encoding, resolve, cells, svg, notes, columns: chart.columns };
}

afterEach(() => vi.unstubAllEnvs());

describe('with no type asked for', () => {
  it('draws categories as bars in the order of the result', async () => {
    const { mark, svg, columns } = await chart(
      [shop, sales],
      [
        ['West', 3],
        ['East', 2],
        [null, 1],
      ],
    );
    expect([mark, columns]).toEqual(['bar', ['Shop', 'Sales']]);
    expect(svg).toMatch(/>West<.*>East<.*>\(missing\)</);
  });

  it('turns bars on their side for long labels', async () => {
    const { encoding } = await chart(
      [shop, sales],
      times(8, (i) => [`A shop with a long name ${i}`, i]),
    );
    expect(encoding.y.field).toBe('Shop');
  });

  it('stands counts of many numbers on a number line', async () => {
    const { mark, encoding } = await chart(
      [number('Age'), measure('Id', 'count')],
      times(80, (i) => [i * i, 80 - i]),
    );
    expect([mark, encoding.x.type]).toEqual(['bar', 'quantitative']);
  });

  it('labels every bar of a ranking of years, and otherwise puts years in order', async () => {
    const years = times(20, (i) => 1900 + ((i * 37) % 100));
    const ranking = await chart(
      [year, sales],
      years.map((one, i) => [one, 99 - i]),
      { type: 'bar' },
    );
    for (const one of years) expect(ranking.svg).toContain(`>${one}<`);
    const series = await chart(
      [year, sales],
      years.map((one, i) => [one, i % 3]),
      { type: 'bar' },
    );
    expect(series.cells('x')).toEqual(years.toSorted().map(String));
  });

  it('stacks sums and groups means', async () => {
    expect((await chart([shop, kind, sales], crossed)).encoding.xOffset).toBeUndefined();
    expect((await chart([shop, kind, measure('Sales', 'mean')], crossed)).encoding.xOffset.field).toBe('Kind');
  });

  it('draws time as a line, but a ranking of scattered days as bars', async () => {
    const rows = [
      ['2024-03-09', 9],
      ['2024-01-01', 8],
      ['2024-03-11', 7],
    ];
    expect((await chart([day, sales], rows)).mark).toBe('bar');
    expect((await chart([day, sales], rows.toSorted())).mark).toBe('line');
  });

  it('draws plain pairs of numbers as points, with a name only in tooltips', async () => {
    const fields = [dimension('Name', 'text', 'text'), number('A'), number('B'), kind];
    const { mark, columns, encoding } = await chart(
      fields,
      times(40, (i) => [`n${i}`, i, i * i, `k${i % 3}`]),
    );
    expect([mark, columns]).toEqual(['point', ['A', 'B', 'Kind']]);
    expect(encoding.tooltip.map(({ title }) => title)).toContain('Name');
  });

  it('draws bins as touching bars, and a count adds no column', async () => {
    const { cells, columns } = await chart(
      [bin('Size', 0.1), measure('Id', 'count')],
      [
        [0.1, 4],
        [0.2, 2],
        [0.5, 1],
      ],
    );
    expect(cells('x2')).toEqual([0.2, 0.3, 0.6]);
    expect(columns).toEqual(['Size']);
  });

  it.each([
    ['one number', [sales], [[5]]],
    ['one group', [shop, sales], [['West', 5]]],
    ['no rows', [shop, sales], []],
    [
      'only missing values',
      [shop, sales],
      [
        ['West', null],
        ['East', null],
      ],
    ],
    ['a list of names', [shop], [['a'], ['b'], ['c']]],
    [
      'a wide listing',
      [shop, kind, day, number('A'), number('B')],
      times(9, (i) => [`s${i}`, 'k', '2024-01-01', i, i]),
    ],
  ])('draws nothing for %s', async (_name, fields, rows) => {
    expect(await chart(fields, rows)).toEqual({ notes: [] });
  });
});

describe('several measures', () => {
  it('share an axis when their scales are alike', async () => {
    const { encoding } = await chart(
      [year, sales, measure('Cost')],
      [
        [2020, 9, 5],
        [2021, 8, 6],
      ],
    );
    expect(encoding.color.scale.domain).toEqual(['Sales', 'Cost']);
  });

  it('get a panel each when they are not', async () => {
    const rate = measure('Rate', 'mean', { format: 'percent' });
    const { cells, resolve } = await chart(
      [year, sales, rate],
      [
        [2020, 900, 0.25],
        [2021, 800, 0.5],
      ],
    );
    expect(resolve.scale.y).toBe('independent');
    expect(cells('facet').slice(0, 2)).toEqual(['Sales', 'Rate (%)']);
    expect(cells('y')).toEqual([900, 25, 800, 50]);
  });

  it('leave a share of the same measure to the tooltip', async () => {
    const share = { ...measure('Share'), format: 'percent', expr: { kind: 'window', fn: 'share', of: sales.expr } };
    const { encoding } = await chart(
      [shop, sales, share],
      [
        ['a', 3, 0.75],
        ['b', 1, 0.25],
      ],
    );
    expect([encoding.y.field, encoding.facet]).toEqual(['Sales', undefined]);
  });

  it('become the bars when one row compares two sides', async () => {
    const side = (name) => ({
      ...measure(name),
      expr: { ...sales.expr, where: { kind: 'in', of: shop.expr, values: [name] } },
    });
    expect((await chart([side('West'), side('East')], [[3, 4]])).cells('x')).toEqual(['West', 'East']);
  });
});

describe('a request', () => {
  it.each([
    ['bar', 'bar'],
    ['line', 'line'],
    ['area', 'area'],
    ['scatter', 'point'],
    ['pie', 'arc'],
    ['heatmap', 'rect'],
  ])('for %s gives the mark %s', async (type, mark) => {
    expect(await chart([shop, kind, sales], crossed, { type })).toMatchObject({ mark, notes: [] });
  });

  it('places each channel', async () => {
    const { encoding } = await chart([shop, kind, sales], crossed, {
      x: kind.expr,
      facet: shop.expr,
      orientation: 'horizontal',
    });
    expect([encoding.y.field, encoding.facet.field, encoding.color]).toEqual(['Kind', 'Shop', undefined]);
  });

  it('that cannot be met is explained', async () => {
    const negative = await chart(
      [shop, sales],
      [
        ['a', 2],
        ['b', -1],
      ],
      { type: 'pie' },
    );
    expect(negative).toMatchObject({ mark: 'bar', notes: [expect.stringContaining('negative')] });
    expect((await chart([sales], [[1]], { type: 'line' }, 'zh')).notes[0]).toContain('折线图');
  });
});

describe('too much to draw', () => {
  it('keeps the leading bars of a ranking, and the largest of anything else', async () => {
    const ranked = await chart(
      [shop, sales],
      times(50, (i) => [`s${i}`, i]),
    );
    expect(ranked.cells('x')).toEqual(times(30, (i) => i));
    expect(ranked.notes).toEqual(['The chart shows the first 30 of 50 values of Shop.']);
    const unranked = await chart(
      [shop, sales],
      times(50, (i) => [`s${i}`, (i * 7) % 50]),
    );
    expect(Math.min(...unranked.cells('x'))).toBe(20);
  });

  it('keeps a pie whole', async () => {
    const { cells, notes } = await chart(
      [shop, sales],
      times(40, (i) => [`s${i}`, i]),
      { type: 'pie' },
    );
    expect(cells('theta').reduce((a, b) => a + b)).toBe(780);
    expect(notes).toHaveLength(1);
  });

  it('samples points, and says so', () => {
    const { chart, notes } = buildChart({
      fields: [number('A'), number('B')],
      rows: times(12_000, (i) => [i, i]),
      language: 'en',
    });
    expect(new Set(chart.spec.data.values.map(({ A }) => A)).size).toBe(5000);
    expect(notes[0]).toContain('5,000 of 12,000');
  });
});

describe('awkward data', () => {
  it.each(['America/Los_Angeles', 'Pacific/Auckland'])('keeps dates and times as written in %s', async (zone) => {
    vi.stubEnv('TZ', zone);
    expect(
      (
        await chart(
          [day, sales],
          [
            ['2024-03-01', 1],
            ['2024-03-02', 2],
          ],
        )
      ).svg,
    ).toMatch(/>Mar 1, 2024<.*>Mar 2, 2024</);
    const moment = dimension('At', 'timestamp', 'time');
    expect(
      (
        await chart(
          [moment, sales],
          [
            ['2024-03-01 09:00:00', 1],
            ['2024-03-01 10:00:00', 2],
          ],
        )
      ).svg,
    ).toContain('>Mar 1 09:00<');
  });

  it('runs two-digit years across a century', async () => {
    const { svg } = await chart(
      [year, sales],
      [
        [0, 1],
        [1, 2],
        [98, 3],
        [99, 4],
      ],
    );
    expect(svg).toMatch(/>’98<.*>’99<.*>’00<.*>’01</);
  });

  it('reads numbers that arrive as digits', async () => {
    expect(
      (
        await chart(
          [shop, sales],
          [
            ['a', '12345678901234567890'],
            ['b', '5'],
          ],
        )
      ).cells('y'),
    ).toEqual([1.2345678901234567e19, 5]);
  });

  it('gives two groups of one name a bar each', async () => {
    expect(
      (
        await chart(
          [shop, sales],
          [
            ['Lee', 3],
            ['Lee', 2],
          ],
        )
      ).cells('x'),
    ).toEqual(['Lee', 'Lee (2)']);
  });

  it.each(['a.b', 'a[0]', `it's "so"`, 'back\\', 'two\nlines', 'constructor', '__proto__', '"+alert(1)+"', ''])(
    'draws a column and a value called %j',
    async (name) => {
      const rows = [
        [name, name, 1],
        [name, 'b', 2],
        ['c', name, 3],
        ['c', 'b', 4],
      ];
      const { svg } = await chart(
        [dimension(name), { ...dimension(name), expr: column('other') }, measure(name)],
        rows,
      );
      expect(svg.match(/aria-roledescription="bar"/g)).toHaveLength(4);
      expect(svg).not.toMatch(/undefined|NaN/);
    },
  );

  it('draws any result without a warning, or not at all', async () => {
    const cellsOf = [
      [shop, fc.constantFrom('a', 'b', '', null)],
      [kind, fc.constantFrom('x', 'y', 'z')],
      [day, fc.constantFrom('2024-01-01', '2024-02-01', '2031-02-03', null)],
      [year, fc.constantFrom(1999, 2000, 2004)],
      [dimension('Open', 'boolean', 'flag'), fc.constantFrom(true, false, null)],
      [bin('Size', 5), fc.constantFrom(0, 5, 20, null)],
      [number('A'), fc.constantFrom(0, 1.5, -2, null)],
      [number('B'), fc.integer({ min: 0, max: 1e6 })],
      [sales, fc.constantFrom(0, 3, 1e9, null)],
      [measure('Rate', 'mean', { format: 'percent' }), fc.constantFrom(-0.2, 0.1, 1)],
    ];
    const results = fc.subarray(cellsOf, { minLength: 1, maxLength: 4 }).chain((chosen) => {
      const expr = fc.constantFrom(...chosen.map(([field]) => field.expr));
      const request = fc.record(
        {
          type: fc.constantFrom(...CHART_TYPES),
          x: expr,
          color: expr,
          facet: expr,
          layout: fc.constantFrom('stacked', 'grouped'),
        },
        { requiredKeys: [] },
      );
      const rows = fc.array(fc.tuple(...chosen.map(([, cells]) => cells)), { minLength: 1, maxLength: 8 });
      return fc.tuple(fc.constant(chosen.map(([field]) => field)), rows, fc.option(request, { nil: undefined }));
    });
    await fc.assert(
      fc.asyncProperty(results, async ([fields, rows, request]) => {
        const { svg, notes } = await chart(fields, rows, request);
        if (svg) expect(svg).not.toMatch(/undefined|NaN/);
        else if (request) expect(notes).toHaveLength(1);
      }),
      { seed: 7, numRuns: 100 },
    );
  });
});

import { evenlySpaced } from '../../numerics/k-means.ts';
import { kurtosisOf, type Moments, skewnessOf, sumOf, varianceOf } from '../../numerics/moments.ts';
import { dagostinoPearson, MAX_SHAPIRO_ROWS, type NormalityTest, shapiroWilk } from '../../numerics/normality.ts';
import { ALPHA, normalQuantile } from '../../numerics/tails.ts';
import type { Cell, ChartArtifact, TableArtifact } from '../../protocol/answer.ts';
import type { Column } from '../../protocol/catalog.ts';
import { escapeMarkdown } from '../../protocol/markdown.ts';
import type { ToolContext, ToolResult } from '../../tools/define-tool.ts';
import { groupLabel } from '../chart/encoder.ts';
import { type Grouping, groupingBy } from '../describe/grouping.ts';
import { HEADINGS } from '../describe/headings.ts';
import { listed, whole } from '../describe/prose.ts';
import { decimal, figure, headingOf, integer, inUnitOf, pText, TEST_HEADINGS, text } from '../inference/figures.ts';
import { asNumber, fetchMoments, observe, splitBy } from '../inference/observations.ts';
import { barChart, chartOf, fittedPlot, variable } from '../inference/plots.ts';
import { type Finding, Study } from '../inference/study.ts';
import type { NormalityInput } from './normality.ts';

const MAX_COLUMNS = 60;
const MAX_GROUPS = 100;
const MIN_ROWS = 3;
const PLOTTED = 600;
/** Below this, a test that finds nothing says little. */
const FEW_ROWS = 20;

/** One column, or one group of it. `values` are all of them, or a sample where the moments are enough for the test. */
type Sample = {
  key: Cell;
  label: string;
  moments: Moments;
  values: Float64Array;
  test?: NormalityTest & { name: string };
};

async function samplesOf(
  study: Study,
  column: Column,
  by?: Grouping,
): Promise<{ column: Column; samples: Sample[]; missing: number }> {
  const readings = [asNumber(study, column), by ?? { column, sql: '0' }] as const;
  const from = study.from(readings.map((reading) => reading.column));
  const groups = await fetchMoments(
    study,
    `SELECT ${readings[1].sql} AS g, ${readings[0].sql} AS x FROM ${from}`,
    MAX_GROUPS,
  );
  if (!groups)
    study.cannot(
      `There are more than ${MAX_GROUPS} groups. Narrow the rows first.`,
      `分组超过 ${MAX_GROUPS} 个，请先缩小数据范围。`,
    );
  const needsAll = groups.some(({ count }) => count <= MAX_SHAPIRO_ROWS);
  const [numbers, keys] = await observe(study, [...readings], { quiet: true, maxRows: needsAll ? undefined : 50_000 });
  const split = numbers && keys && splitBy(keys, numbers.values);
  const samples = groups.map((moments): Sample => {
    const { group, count, m2 } = moments;
    const values = split?.get(group) ?? new Float64Array();
    const isWhole = count <= MAX_SHAPIRO_ROWS && values.length === count;
    const sample = {
      key: by ? group : column.name,
      label: by ? groupLabel(group, by.field, study.language) : column.name,
      moments,
      values,
    };
    if (!m2 || count < (isWhole ? MIN_ROWS : FEW_ROWS)) return sample;
    const test = isWhole
      ? { name: 'Shapiro-Wilk', ...shapiroWilk(values) }
      : { name: "D'Agostino-Pearson", ...dagostinoPearson(moments) };
    return { ...sample, test };
  });
  samples.sort((a, b) => a.label.localeCompare(b.label, 'en', { numeric: true }));
  return { column, samples, missing: sumOf(groups, ({ missing }) => missing) };
}

function isNearlyNormal({ moments }: Sample): boolean {
  return Math.abs(skewnessOf(moments) ?? 0) < 0.5 && Math.abs(kurtosisOf(moments) ?? 0) < 1;
}

function shapeSentence(study: Study, { label, moments }: Sample, isFirst: boolean): string {
  const [skew, kurtosis, name] = [
    skewnessOf(moments) ?? 0,
    kurtosisOf(moments),
    isFirst ? escapeMarkdown(label) : study.say('It', '其分布'),
  ];
  const strength = Math.abs(skew) >= 1 ? study.say('strongly ', '明显') : '';
  const lean =
    Math.abs(skew) < 0.5
      ? study.say('roughly symmetric', '大致对称')
      : strength + (skew > 0 ? study.say('skewed to the right', '右偏') : study.say('skewed to the left', '左偏'));
  if (kurtosis === null)
    return study.say(`${name} is ${lean} (skewness ${figure(skew)}).`, `${name}${lean}（偏度 ${figure(skew)}）。`);
  const tails =
    kurtosis >= 1
      ? study.say('heavier than', '比正态分布厚')
      : kurtosis <= -1
        ? study.say('lighter than', '比正态分布薄')
        : study.say('close to', '与正态分布接近');
  return study.say(
    `${name} is ${lean} (skewness ${figure(skew)}), with tails ${tails} a normal distribution's (excess kurtosis ${figure(kurtosis)}).`,
    `${name}${lean}（偏度 ${figure(skew)}），尾部${tails}（超额峰度 ${figure(kurtosis)}）。`,
  );
}

function verdict(study: Study, sample: Sample, { name, statistic, p }: NonNullable<Sample['test']>): string {
  const [column, { count }] = [escapeMarkdown(sample.label), sample.moments];
  const score = name === 'Shapiro-Wilk' ? `W = ${statistic.toFixed(3)}` : `K² = ${figure(statistic)}`;
  const proof = study.say(
    ` (${name} ${score}, ${pText(p)}, ${whole(count)} values)`,
    `（${name} 检验 ${score}，${pText(p)}，共 ${whole(count)} 个值）`,
  );
  if (p >= ALPHA) {
    const caveat =
      count < FEW_ROWS ? study.say(', though so few values could hide a departure', '，但样本太少，难以发现偏离') : '';
    return study.say(
      `${column} is consistent with a normal distribution${proof}${caveat}.`,
      `${column}与正态分布没有显著差异${proof}${caveat}。`,
    );
  }
  const caveat =
    count >= 300 && isNearlyNormal(sample)
      ? study.say(', though this many values reveal even a mild departure', '，不过样本量大时，轻微的偏离也会显著')
      : '';
  return study.say(
    `${column} is not normally distributed${proof}${caveat}.`,
    `${column}不服从正态分布${proof}${caveat}。`,
  );
}

function quantilePlot(study: Study, column: Column, { values, moments }: Sample): ChartArtifact {
  const [sorted, deviation] = [values.toSorted(), Math.sqrt(varianceOf(moments))];
  const count = sorted.length;
  const ends = evenlySpaced(Math.min(count, 30), 30).flatMap((place) => [place, count - 1 - place]);
  const places = [...new Set([...evenlySpaced(count, PLOTTED), ...ends])];
  const score = (place: number): number => normalQuantile((place + 0.625) / (count + 0.25));
  study.note(
    'In the Q-Q plot, normally distributed values would lie along the line.',
    '在 Q-Q 图中，服从正态分布的值会落在直线附近。',
  );
  const plot = {
    x: variable(decimal(study.say('normal quantile', '正态分位数')), 0),
    y: variable(inUnitOf(column, column.name), 1),
    points: places.map((place) => [score(place), sorted[place] ?? null]),
    line: [score(0), score(count - 1)].map((z): [number, number] => [z, moments.mean + z * deviation]),
  };
  return chartOf(fittedPlot(plot, study.language), [column]);
}

function tableOf(study: Study, samples: Sample[], by?: Grouping): Promise<TableArtifact> {
  const [headings, { statistic, p }] = [HEADINGS[study.language], TEST_HEADINGS[study.language]];
  const figures = [headings.mean, headings.stddev, study.say('skewness', '偏度'), study.say('kurtosis', '峰度')];
  return study.tabulate(
    [
      by ? headingOf(by.field) : text(headings.column),
      integer(headings.count),
      ...figures.map((name) => decimal(name)),
      text(study.say('test', '检验')),
      decimal(statistic),
      decimal(p),
    ],
    samples.map(({ key, moments, test }) => [
      key,
      moments.count,
      moments.count ? moments.mean : null,
      moments.count > 1 ? Math.sqrt(varianceOf(moments)) : null,
      skewnessOf(moments),
      kurtosisOf(moments),
      ...(test ? [test.name, test.statistic, test.p] : [null, null, null]),
    ]),
  );
}

async function tellOne(study: Study, column: Column, sample: Sample, lead: NormalityInput['lead']): Promise<Finding> {
  const { moments, test } = sample;
  const name = study.names([column]);
  if (!moments.count) study.hasNoValues(column);
  if (!test) {
    const value = study.show(moments.mean, column);
    if (moments.count >= MIN_ROWS && !moments.m2)
      study.cannot(
        `Every value of ${name} is ${value}, so it has no distribution to test.`,
        `${name}的值全部是 ${value}，没有可检验的分布。`,
      );
    study.cannot(
      `${name} has too few values (${moments.count}) to judge its distribution.`,
      `${name}只有 ${moments.count} 个值，不足以判断其分布。`,
    );
  }
  const sentences = [verdict(study, sample, test), shapeSentence(study, sample, lead === 'shape')];
  return {
    sentences: lead === 'shape' ? sentences.reverse() : sentences,
    tables: [await tableOf(study, [sample])],
    metrics: {
      skewness: skewnessOf(moments),
      kurtosis: kurtosisOf(moments),
      statistic: test.statistic,
      p_value: test.p,
    },
    chart: sample.values.length >= MIN_ROWS ? quantilePlot(study, column, sample) : undefined,
  };
}

async function tellMany(
  study: Study,
  samples: Sample[],
  columns: Column[],
  lead: NormalityInput['lead'],
  by?: Grouping,
): Promise<Finding> {
  const tested = samples.filter(({ test }) => test);
  const skewOf = ({ moments }: Sample): number => skewnessOf(moments) ?? 0;
  const bySkew = tested.toSorted((a, b) => Math.abs(skewOf(b)) - Math.abs(skewOf(a)));
  const [most] = bySkew;
  if (!most)
    study.cannot('There are too few different values to judge any distribution.', '不同的值太少，无法判断分布。');
  const untested = study.list(samples.filter(({ test }) => !test).map(({ label }) => ({ name: label })));
  if (untested)
    study.note(
      `Not tested, for having too few values or only one: ${untested}.`,
      `值太少或没有变化，未检验：${untested}。`,
    );
  const passing = tested.filter(({ test }) => (test?.p ?? 0) >= ALPHA).map(({ label }) => escapeMarkdown(label));
  const [names, all] = [listed(passing, study.language), tested.length];
  const [kind, zhKind] = by
    ? [`groups of ${study.names([by.field])}`, `个${study.names([by.field])}分组`]
    : ['columns', '列'];
  const [skewed, skew] = [escapeMarkdown(most.label), figure(skewOf(most))];
  const sentences = [
    passing.length
      ? study.say(
          `Consistent with a normal distribution in ${passing.length} of ${all} ${kind}: ${names}.`,
          `${all} ${zhKind}中有 ${passing.length} 个与正态分布没有显著差异：${names}。`,
        )
      : study.say(`None of the ${all} ${kind} is normally distributed.`, `${all} ${zhKind}都不服从正态分布。`),
    study.say(`The most skewed is ${skewed} (skewness ${skew}).`, `偏度最大的是${skewed}（${skew}）。`),
  ];
  const headings = [
    text(by?.field.name ?? HEADINGS[study.language].column),
    decimal(study.say('skewness', '偏度')),
  ] as const;
  const bars = bySkew.slice(0, 30).map((sample) => [sample.label, skewOf(sample)]);
  return {
    sentences: lead === 'shape' ? sentences.reverse() : sentences,
    tables: [await tableOf(study, samples, by)],
    metrics: { tested: all, consistent_with_normal: passing.length },
    chart: barChart([...headings], bars, by ? [...columns, by.column] : columns, study.language),
  };
}

export function testNormality(input: NormalityInput, context: ToolContext): Promise<ToolResult> {
  const study: Study = new Study(input, context, [...(input.columns ?? []), input.by]);
  const named = [...new Set(input.columns?.map((name) => study.countable(name)))];
  const candidates = named.length ? named : study.measures;
  const columns = candidates.slice(0, MAX_COLUMNS);
  const by = input.by === undefined ? undefined : groupingBy(study, input.by);
  const what = named.length ? study.list(named) : study.say('each numeric column', '各数值列');
  study.title = study.say(
    `Normality and shape of ${what}${by ? ` by ${by.field.name}` : ''}`,
    `${by ? `按${by.field.name}分组的` : ''}${what}的正态性与分布形状`,
  );
  if (by && columns.length > 1)
    study.refuse('A test by group needs exactly one column.', '分组检验需要指定一列。', columns);
  return study.conclude(async () => {
    const [column] = columns;
    if (!column) study.cannot('This table has no numeric column to test.', '这张表没有可检验的数值列。');
    if (candidates.length > MAX_COLUMNS)
      study.note(`Only the first ${MAX_COLUMNS} columns are tested.`, `只检验了前 ${MAX_COLUMNS} 列。`);
    const tested = await study.each(columns, (one) => samplesOf(study, one, by));
    for (const one of tested) study.noteMissing(one.missing, [one.column]);
    const samples = tested.flatMap((one) => one.samples);
    const [only] = samples;
    return only && !by && columns.length === 1
      ? tellOne(study, column, only, input.lead)
      : tellMany(study, samples, columns, input.lead, by);
  });
}

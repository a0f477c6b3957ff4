import { quoteName } from '../../data/sql-text.ts';
import { sumOf } from '../../numerics/moments.ts';
import type { TableArtifact } from '../../protocol/answer.ts';
import type { Column } from '../../protocol/catalog.ts';
import type { ToolContext, ToolResult } from '../../tools/define-tool.ts';
import { type Grouping, groupingBy } from '../describe/grouping.ts';
import { HEADINGS } from '../describe/headings.ts';
import { counted, listed, percent, whole } from '../describe/prose.ts';
import { formatOf } from '../describe/subject.ts';
import { estimateNotes } from '../describe/summaries.ts';
import { historyOf } from '../forecast/history.ts';
import { decimal, headingOf, integer, text } from '../inference/figures.ts';
import { barChart } from '../inference/plots.ts';
import { type Finding, Study } from '../inference/study.ts';
import { FencedRows, type Fences, type Rule } from './fences.ts';
import { oddPeriods } from './odd-periods.ts';
import { outlierScatter, stripPlot } from './outlier-plots.ts';
import type { OutliersInput } from './outliers.ts';

const THRESHOLDS = { iqr: 1.5, zscore: 3 };
const MAX_COLUMNS = 100;
const MIN_ROWS = 4;

type Found = { fenced: FencedRows; groups: Fences[]; count: number; outliers: number };

const outliersIn = ({ below, above }: Fences): number => below + above;

function ruleText(study: Study, { method, threshold }: Rule): string {
  return method === 'iqr'
    ? study.say(
        `more than ${threshold} interquartile ranges beyond the quartiles`,
        `超出四分位数 ${threshold} 倍四分位距`,
      )
    : study.say(`more than ${threshold} standard deviations from the mean`, `偏离平均值 ${threshold} 个标准差以上`);
}

async function search(study: Study, column: Column, rule: Rule, by?: Grouping): Promise<Found> {
  const fenced = new FencedRows(study, column, rule, by);
  const groups = await fenced.fences();
  return { fenced, groups, count: sumOf(groups, ({ count }) => count), outliers: sumOf(groups, outliersIn) };
}

/** Quartiles that coincide make an outlier of every other value. */
async function reconsider(study: Study, found: Found, isDefault: boolean, by?: Grouping): Promise<Found> {
  const { groups } = found;
  const { column, rule } = found.fenced;
  if (rule.method === 'iqr' && groups.some((group) => group.low === group.high && outliersIn(group) > 0)) {
    const { name } = column;
    const [en, zh] = [
      `The middle half of ${name} is a single value${by ? ' in some groups' : ''}`,
      `${by ? '部分分组中，' : ''}${name}中间一半的值完全相同`,
    ];
    if (isDefault && !by) {
      study.note(`${en}, so it is judged by z-scores beyond 3.`, `${zh}，因此改用 z 分数（阈值 3）判断。`);
      return search(study, column, { ...rule, method: 'zscore', threshold: THRESHOLDS.zscore });
    }
    study.note(`${en}, so every other value counts as an outlier.`, `${zh}，因此其他值都会被算作异常值。`);
  }
  return found;
}

function limitsTable(study: Study, first: ReturnType<typeof text>, rows: Fences[]): Promise<TableArtifact> {
  const headings = HEADINGS[study.language];
  return study.tabulate(
    [
      first,
      integer(study.say('outliers', '异常值个数')),
      decimal(headings.share, 'percent'),
      ...[study.say('below', '偏低'), study.say('above', '偏高')].map(integer),
      ...[study.say('lower limit', '下限'), study.say('upper limit', '上限'), headings.min, headings.max].map((name) =>
        decimal(name),
      ),
    ],
    rows
      .filter(({ count }) => count > 0)
      .toSorted((a, b) => outliersIn(b) - outliersIn(a))
      .map((one) => [
        one.group,
        outliersIn(one),
        outliersIn(one) / one.count,
        one.below,
        one.above,
        one.low,
        one.high,
        one.min,
        one.max,
      ]),
  );
}

/** Whole rows, the furthest out first. What names a row and its value come first, where a wide table still shows them. */
async function listRows(
  study: Study,
  { fenced, outliers }: Found,
  by?: Grouping,
): Promise<{ sql: string; table: TableArtifact }> {
  const all = study.table.columns;
  const names = all
    .slice(0, 2)
    .filter(({ role }) => role === 'id' || role === 'text')
    .slice(0, 1);
  const columns = [...new Set([...names, ...(by ? [by.column] : []), fenced.column, ...all])];
  const from = fenced.from(columns.map((column, at) => [`c${at}`, column, quoteName(column.name)]));
  const sql = `SELECT ${columns.map(({ name }, at) => `c${at} AS ${quoteName(name)}`).join(', ')}
FROM ${from}
WHERE ${fenced.isBelow} OR ${fenced.isAbove}
ORDER BY greatest(limits.low - v.x, v.x - limits.high) DESC, v.c0`;
  const result = await study.fetch(sql, study.work.maxRows);
  return {
    sql,
    table: { ...study.preview(result, columns.map(formatOf)), rowCount: outliers, truncated: result.truncated },
  };
}

async function tellOne(study: Study, found: Found, by?: Grouping): Promise<Finding> {
  const { fenced, groups, count, outliers } = found;
  const { column, rule } = fenced;
  const [name, how, only] = [study.names([column]), ruleText(study, rule), groups[0] as Fences];
  const show = (value: number): string => study.show(value, column);
  if (!count) study.hasNoValues(column);
  if (count < MIN_ROWS)
    study.cannot(
      `${name} has too few values (${count}) to call any an outlier.`,
      `${name}只有 ${count} 个值，不足以判断异常值。`,
    );
  if (!by && only.min === only.max)
    study.cannot(
      `Every value of ${name} is ${show(only.min)}, so none is an outlier.`,
      `${name}的值全部是 ${show(only.min)}，没有异常值。`,
    );
  study.noteMissing(
    sumOf(groups, ({ missing }) => missing),
    [column],
  );
  if (rule.method === 'zscore' && (only.count - 1) / Math.sqrt(only.count) <= rule.threshold)
    study.note(
      'Among so few values no z-score can be that large; the IQR rule suits them better.',
      '值太少，z 分数不可能达到该阈值；更适合使用四分位距法。',
    );

  const [below, above] = [sumOf(groups, (group) => group.below), sumOf(groups, (group) => group.above)];
  const ends = [
    above > 0 &&
      study.say(
        `${below || above === 1 ? whole(above) : 'all'} above ${show(only.high)} (up to ${show(only.max)})`,
        `${whole(above)} 个高于 ${show(only.high)}（最高 ${show(only.max)}）`,
      ),
    below > 0 &&
      study.say(
        `${above || below === 1 ? whole(below) : 'all'} below ${show(only.low)} (down to ${show(only.min)})`,
        `${whole(below)} 个低于 ${show(only.low)}（最低 ${show(only.min)}）`,
      ),
  ].filter((end) => end !== false);
  const within = by ? study.say(` for its ${study.names([by.field])}`, `在各自的${study.names([by.field])}内`) : '';
  const share = percent(outliers / count, study.language);
  const side = rule.side ? study.say(`${rule.side} `, rule.side === 'low' ? '偏低的' : '偏高的') : '';
  const listing = outliers ? await listRows(study, found, by) : undefined;
  const limits =
    by || !listing
      ? await limitsTable(
          study,
          by ? headingOf(by.field) : text(HEADINGS[study.language].column),
          by ? groups : [{ ...only, group: column.name }],
        )
      : undefined;
  return {
    sentences: outliers
      ? [
          study.say(
            `${name} has ${counted(outliers, `${side}outlier`)} among ${whole(count)} values (${share})`,
            `${name}的 ${whole(count)} 个值中有 ${whole(outliers)} 个${side}异常值（${share}）`,
          ) + (by ? study.say('.', '。') : study.say(`: ${listed(ends, 'en')}.`, `：${ends.join('，')}。`)),
          study.say(`An outlier here is a value ${how}${within}.`, `这里的异常值指${within}${how}的值。`),
        ]
      : [
          study.say(
            `${name} has no ${side}outliers: none of its ${whole(count)} values is ${how}${within}.`,
            `${name}没有${side}异常值：${whole(count)} 个值中没有${within}${how}的。`,
          ),
        ],
    tables: [listing?.table, limits],
    sql: listing?.sql,
    metrics: { outliers, ...(!by && { lower_limit: only.low, upper_limit: only.high }) },
    chart: await stripPlot(study, fenced, groups, by),
  };
}

async function tellMany(study: Study, all: Found[], rule: Rule): Promise<Finding> {
  const judged = all.filter(({ count }) => count >= MIN_ROWS);
  if (!judged.length) study.cannot('There are too few values to call any an outlier.', '值太少，不足以判断异常值。');
  const unjudged = study.list(all.filter((found) => !judged.includes(found)).map(({ fenced }) => fenced.column));
  if (unjudged) study.note(`Left out for having too few values: ${unjudged}.`, `值太少，未参与判断：${unjudged}。`);
  const ranked = judged.filter(({ outliers }) => outliers > 0).sort((a, b) => b.outliers - a.outliers);
  const each = ranked.map(
    ({ fenced, outliers }) =>
      study.names([fenced.column]) + study.say(` (${whole(outliers)})`, `（${whole(outliers)} 个）`),
  );
  const [names, how] = [listed(each, study.language, 5), ruleText(study, rule)];
  const headings = [text(HEADINGS[study.language].column), integer(study.say('outliers', '异常值个数'))] as const;
  const [a, b, third] = judged;
  const bars = judged
    .toSorted((p, q) => q.outliers - p.outliers)
    .slice(0, 30)
    .map(({ fenced, outliers }) => [fenced.column.name, outliers]);
  return {
    sentences: [
      ranked.length
        ? study.say(
            `There are outliers in ${ranked.length} of ${judged.length} columns: ${names}.`,
            `${judged.length} 列中有 ${ranked.length} 列存在异常值：${names}。`,
          )
        : study.say(
            `There are no outliers in any of the ${judged.length} columns.`,
            `${judged.length} 列中都没有异常值。`,
          ),
      study.say(`An outlier here is a value ${how}.`, `这里的异常值指${how}的值。`),
      ranked.length > 0 && study.say('Name one column to see its rows.', '指定某一列可查看具体的行。'),
    ],
    tables: [
      await limitsTable(
        study,
        headings[0],
        judged.map(({ fenced, groups }) => ({ ...(groups[0] as Fences), group: fenced.column.name })),
      ),
    ],
    metrics: { outliers: sumOf(judged, ({ outliers }) => outliers) },
    chart:
      a && b && !third
        ? await outlierScatter(study, [a.fenced, b.fenced], [a.groups[0], b.groups[0]])
        : barChart(
            [...headings],
            bars,
            judged.map(({ fenced }) => fenced.column),
            study.language,
          ),
  };
}

export function findOutliers(input: OutliersInput, context: ToolContext): Promise<ToolResult> {
  const study: Study = new Study(input, context, [...(input.columns ?? []), input.by]);
  const named = [...new Set(input.columns?.map((name) => study.countable(name)))];
  const candidates = named.length ? named : study.measures;
  const columns = candidates.slice(0, MAX_COLUMNS);
  const by = input.by === undefined ? undefined : groupingBy(study, input.by);
  const { method = 'iqr', threshold = THRESHOLDS[method], side } = input;
  const rule = { method, threshold, side };
  const entitle = (used: Rule): void => {
    const what = named.length ? study.list(named) : study.say('each numeric column', '各数值列');
    study.title = study.say(
      `Values of ${what} ${ruleText(study, used)}${by ? `, within each ${by.field.name}` : ''}`,
      `${by ? `各${by.field.name}内，` : ''}${what}中${ruleText(study, used)}的值`,
    );
  };
  entitle(rule);
  const { time, aggregate, grain = time === undefined ? undefined : 'day' } = input;
  if (grain) {
    if (by || named.length > 1)
      study.refuse(
        'Unusual periods are found for one column at a time, without groups.',
        '查找异常期间时一次只能指定一列，且不能分组。',
      );
    const asked = { value: named[0]?.name, time, aggregate, grain };
    return study.conclude(async () => oddPeriods(study, await historyOf(study, asked), rule, ruleText(study, rule)));
  }
  if (aggregate && aggregate !== 'count' && (by || aggregate === 'mean'))
    study.refuse(
      'Outliers are found among rows or among periods, not among the totals of groups.',
      '异常值只能在各行或各期间中查找，不能在分组汇总值中查找。',
    );
  if (by && columns.length > 1)
    study.refuse('Outliers by group need exactly one column.', '分组查找异常值需要指定一列。', columns);
  return study.conclude(async () => {
    if (!columns.length)
      study.cannot('This table has no numeric column to search for outliers.', '这张表没有可查找异常值的数值列。');
    if (candidates.length > MAX_COLUMNS)
      study.note(`Only the first ${MAX_COLUMNS} columns are searched.`, `只检查了前 ${MAX_COLUMNS} 列。`);
    if (method === 'iqr') study.addNotes(estimateNotes(study));
    const all: Found[] = [];
    for (const found of await study.each(columns, (column) => search(study, column, rule, by)))
      all.push(await reconsider(study, found, !input.method && !input.threshold, by));
    const [only, another] = all;
    if (!only || another) return tellMany(study, all, rule);
    entitle(only.fenced.rule);
    return tellOne(study, only, by);
  });
}

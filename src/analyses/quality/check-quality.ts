import { quoteName } from '../../data/sql-text.ts';
import { sumOf } from '../../numerics/moments.ts';
import { type Column, ownColumns } from '../../protocol/catalog.ts';
import { escapeMarkdown } from '../../protocol/markdown.ts';
import type { Condition } from '../../protocol/query.ts';
import type { ToolContext, ToolResult } from '../../tools/define-tool.ts';
import { rowCount } from '../describe/chart-fields.ts';
import { HEADINGS } from '../describe/headings.ts';
import { counted, listed, whole } from '../describe/prose.ts';
import { type Summary, summarise } from '../describe/summaries.ts';
import { countRepeats, ownKey } from '../duplicates/find-duplicates.ts';
import { decimal, integer, text } from '../inference/figures.ts';
import { barChart } from '../inference/plots.ts';
import { type Finding, Study } from '../inference/study.ts';
import { checksOf, type Severity } from './column-checks.ts';
import type { QualityInput } from './quality.ts';

const MAX_COLUMNS = 200;
const COLUMNS_PER_QUICK_QUERY = 15;
const MAX_SPELLINGS = 20_000;
const MAX_BARS = 15;

type Flaw = { column?: Column; severity: Severity; problem: string; rows: number; example?: string };

function fromSummary(study: Study, { column, count, missing, distinct }: Summary): Flaw[] {
  if (!count) return [{ column, severity: 1, problem: study.say('no values at all', '整列为空'), rows: missing }];
  return [
    { column, severity: missing > count / 2 ? 1 : 2, problem: study.say('missing values', '缺失值'), rows: missing },
    {
      column,
      severity: 2,
      problem: study.say('a single value throughout', '只有一个取值'),
      rows: distinct === 1 && count > 1 && !study.isFiltered ? count : 0,
    },
  ];
}

/** These columns' checks, in one scan. */
async function fromChecks(study: Study, summaries: Summary[]): Promise<Flaw[]> {
  const checks = summaries.flatMap((summary) =>
    checksOf(study, summary).map((check) => ({ ...check, count: summary.count })),
  );
  if (!checks.length) return [];
  const figures = checks.map(
    ({ when, column }) =>
      `count(CASE WHEN ${when} THEN 1 END), max(CASE WHEN ${when} THEN ${quoteName(column.name)} END)`,
  );
  const [cells = []] = (
    await study.fetch(`SELECT ${figures.join(', ')} FROM ${study.from(checks.map(({ column }) => column))}`, 1)
  ).rows;
  return checks.flatMap(({ count, most, ...check }, at) => {
    const rows = Number(cells[2 * at]);
    return rows <= Math.max(1, most * count) ? [{ ...check, rows, example: String(cells[2 * at + 1]) }] : [];
  });
}

function holdsLabels({ type, role, stats }: Column): boolean {
  const repeats = role === 'text' && stats.distinct < stats.present / 2;
  return type === 'text' && (role === 'category' || role === 'flag' || repeats);
}

/** Values that differ from a commoner one only in case, spaces or punctuation. */
async function fromSpellings(study: Study, column: Column): Promise<Flaw[]> {
  const name = quoteName(column.name);
  const { rows } = await study.fetch(
    `SELECT ${name}, count(*) FROM ${study.from([column])} WHERE ${name} IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1`,
    MAX_SPELLINGS,
  );
  const usual = new Map<string, string>();
  const variants = rows.flatMap(([cell, count]) => {
    const value = String(cell);
    // A hyphen or a point counts for nothing between letters, but "A-" is not "A", nor "1.5" "15".
    const key = value
      .normalize('NFKC')
      .toLowerCase()
      .replace(/(?<=\p{L})[-_.](?=\p{L})|\s+/gu, '');
    const first = usual.get(key);
    if (first === undefined) usual.set(key, value);
    return first === undefined ? [] : [{ example: `"${value}" / "${first}"`, rows: Number(count) }];
  });
  return [
    {
      column,
      severity: 0,
      problem: study.say('one value spelled in several ways', '同一取值有多种写法'),
      rows: sumOf(variants, (one) => one.rows),
      example: variants[0]?.example,
    },
  ];
}

async function fromKeys(study: Study, columns: Column[], isWhole: boolean): Promise<Flaw[]> {
  const flaws: Flaw[] = [];
  const copies = isWhole ? (await countRepeats(study, columns)).extra : 0;
  flaws.push({ severity: 0, problem: study.say('duplicate rows', '完全重复的行'), rows: copies });
  const links = study.work.workspace.catalog.relationships.filter(({ from }) => from.table === study.table.name);
  const key = ownKey(study);
  if (key && columns.includes(key) && !links.some(({ from }) => from.columns.includes(key.name))) {
    const { extra } = await countRepeats(study, [key], true);
    flaws.push({
      column: key,
      severity: 0,
      problem: study.say('an id that repeats', '标识重复'),
      rows: extra > copies ? extra : 0,
    });
  }
  for (const link of links) {
    const column = columns.find(({ name }) => name === link.from.columns[0]);
    if (!column || link.to.table === study.table.name) continue;
    const not = (condition: Condition): Condition => ({ kind: 'not', condition });
    const filters = [not({ kind: 'missing', of: study.expr(column) }), not({ kind: 'exists', table: link.to.table })];
    const { rows } = await study.fetch(
      study.compile({ via: [link], filters, measures: [{ expr: rowCount(study) }] }),
      1,
    );
    flaws.push({
      column,
      severity: 0,
      problem: study.say(`no match in ${link.to.table}`, `在 ${link.to.table} 中找不到对应行`),
      rows: Number(rows[0]?.[0]),
    });
  }
  return flaws;
}

async function check(study: Study, columns: Column[], isWhole: boolean): Promise<Finding> {
  const { language } = study;
  const { summaries } = await summarise(study, columns);
  const total = (summaries[0]?.count ?? 0) + (summaries[0]?.missing ?? 0);
  if (!total) study.isEmpty();
  const together = study.isSmallFile ? COLUMNS_PER_QUICK_QUERY : summaries.length;
  const found = [
    ...(await fromKeys(study, columns, isWhole)),
    ...(await study.inBatches(summaries, together, (some) => fromChecks(study, some))),
    ...summaries.flatMap((summary) => fromSummary(study, summary)),
  ];
  found.push(...(await study.each(columns.filter(holdsLabels), (column) => fromSpellings(study, column))).flat());
  const flaws = found.filter(({ rows }) => rows > 0).sort((a, b) => a.severity - b.severity || b.rows - a.rows);
  const headings = HEADINGS[language];
  const weights = [study.say('fault', '错误'), study.say('likely fault', '可疑'), study.say('worth knowing', '提示')];
  const label = ({ column, problem }: Flaw): string =>
    column ? `${column.name}${study.say(': ', '：')}${problem}` : problem;
  const serious = flaws.filter(({ severity }) => severity < 2);
  const leading = listed(
    (serious.length ? serious : flaws).map((flaw) =>
      study.say(
        `${escapeMarkdown(flaw.problem)}${flaw.column ? ` in ${study.names([flaw.column])}` : ''} (${counted(flaw.rows, 'row')})`,
        `${escapeMarkdown(label(flaw))}（${whole(flaw.rows)} 行）`,
      ),
    ),
    language,
    3,
  );
  const extent = study.say(
    `${counted(total, 'row')} and ${counted(columns.length, 'column')}`,
    `${whole(total)} 行、${columns.length} 列`,
  );
  study.note(
    'Checked: duplicates, keys, missing and placeholder values, spellings, text among numbers or dates, odd dates, and negative and extreme values.',
    '检查项：重复、键、缺失值与占位值、写法不一致、数字或日期中的文本、异常日期、负值和极端值。',
  );
  return {
    sentences: serious.length
      ? [
          study.say(
            `${counted(serious.length, 'problem')} in ${extent}: ${leading}.`,
            `在 ${extent}中发现 ${serious.length} 个问题：${leading}。`,
          ),
        ]
      : [
          study.say(`No faults were found in ${extent}.`, `在 ${extent}中未发现错误。`),
          leading && study.say(`Worth knowing: ${leading}.`, `值得留意：${leading}。`),
        ],
    tables: [
      await study.tabulate(
        [
          text(headings.column),
          text(study.say('finding', '发现')),
          integer(headings.rows),
          decimal(headings.share, 'percent'),
          text(study.say('weight', '程度')),
          text(study.say('example', '示例')),
        ],
        flaws.map(({ column, problem, rows, severity, example }) => [
          column?.name ?? study.say('(all)', '（所有列）'),
          problem,
          rows,
          rows / total,
          weights[severity] ?? '',
          example?.slice(0, 100) ?? null,
        ]),
      ),
    ],
    metrics: { findings: flaws.length, problems: serious.length },
    chart: barChart(
      [text(study.say('finding', '发现')), integer(headings.rows)],
      flaws.slice(0, MAX_BARS).map((flaw) => [label(flaw), flaw.rows]),
      [...new Set(flaws.slice(0, MAX_BARS).flatMap(({ column }) => column ?? []))],
      language,
    ),
  };
}

export function checkQuality(input: QualityInput, context: ToolContext): Promise<ToolResult> {
  const study = new Study(input, context, input.columns);
  const named = [...new Set(input.columns?.map((name) => study.column(name)))];
  const all = named.length ? named : ownColumns(study.table);
  const what = study.list(named);
  study.title = study.say(`Data-quality checks${what && ` of ${what}`}`, `${what && `${what}的`}数据质量检查`);
  if (all.length > MAX_COLUMNS)
    study.note(
      `Only the first ${MAX_COLUMNS} columns are checked; name others to check them.`,
      `只检查了前 ${MAX_COLUMNS} 列；如需检查其他列，请指明列名。`,
    );
  return study.conclude(() => check(study, all.slice(0, MAX_COLUMNS), !named.length && all.length <= MAX_COLUMNS));
}

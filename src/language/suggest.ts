import pluralize from 'pluralize';
import type { Column, Table } from '../protocol/catalog.ts';
import type { Language } from '../protocol/language.ts';
import { columnsOf, isAggregated, same, unique } from './expressions.ts';
import type { Intent } from './intent.ts';
import type { Schema } from './lexicon/schema.ts';
import { traitsOf } from './lexicon/table-traits.ts';
import type { Planner, PlanOptions } from './planner.ts';
import { tablesIn } from './scene.ts';

/** A question in each language. A blank in it (a column that the table lacks) rules it out. */
type Draft = Record<Language, string> | false | undefined;

const MOST_TABLES = 4;
const NEXT_QUESTIONS = 3;

/** The columns most worth asking about, by role. */
function highlights(
  schema: Schema,
  table: Table,
): { amounts: string[]; levels: string[]; categories: string[]; flags: string[]; time?: Column; label?: string } {
  const { headline, time, labels } = traitsOf(schema, table.name);
  const names = (test: (column: Column) => boolean, rank: (column: Column) => number): string[] =>
    table.columns
      .filter((column) => column.stats.distinct > 1 && test(column))
      .sort((a, b) => rank(a) - rank(b))
      .map(({ name }) => name);
  return {
    amounts: names(
      ({ aggregate }) => aggregate === 'sum',
      ({ name, stats }) => (name === headline?.column ? -1 : 1 / stats.distinct),
    ),
    levels: names(
      ({ aggregate }) => aggregate === 'mean',
      ({ stats }) => 1 / stats.distinct,
    ),
    categories: names(
      ({ role }) => role === 'category',
      ({ stats }) => Math.abs(Math.log(stats.distinct / 5.5)) + stats.missing / (stats.present + 1),
    ),
    flags: names(
      ({ role }) => role === 'flag',
      () => 0,
    ),
    time: schema.column(time),
    label: labels.length === 1 ? labels[0]?.column : undefined,
  };
}

function draftsFor(schema: Schema, table: Table): Draft[] {
  const { amounts, levels, categories, flags, time, label } = highlights(schema, table);
  const [amount] = amounts;
  const [level] = levels;
  const [number, otherNumber] = traitsOf(schema, table.name).headline
    ? [...amounts, ...levels]
    : [...levels, ...amounts];
  const [category, other = category] = categories;
  const many =
    label ?? categories.find((name) => (table.columns.find((column) => column.name === name)?.stats.distinct ?? 0) > 8);
  const [flag] = flags;
  const rows = /s$/i.test(table.name)
    ? table.name.replaceAll('_', ' ')
    : schema.tables.length > 1
      ? `${table.name} rows`
      : 'rows';
  const isDated = time !== undefined && time.role === 'time';
  const spansYears = String(time?.stats.min).slice(0, 4) !== String(time?.stats.max).slice(0, 4);
  const [unit, unitZh] = time?.type === 'integer' ? ['year', '年'] : ['month', '月'];
  const figure =
    number === amount
      ? { en: `Total ${number}`, zh: `${number}合计` }
      : { en: `Average ${number}`, zh: `平均${number}` };
  return [
    !!number && !!category && { en: `${figure.en} by ${category}`, zh: `各${category}的${figure.zh}` },
    !!number && isDated && { en: `${figure.en} by ${unit}`, zh: `每${unitZh}的${figure.zh}` },
    !!number &&
      !!many && {
        en: `Top 5 ${/^[a-z ]+$/i.test(many) ? pluralize(many) : many} by ${number}`,
        zh: `${number}最高的前5个${many}`,
      },
    !!flag &&
      !!category && {
        en: `${flag.charAt(0).toUpperCase()}${flag.slice(1)} rate by ${category}`,
        zh: `各${category}的${flag}比例`,
      },
    !!other && { en: `Number of ${rows} by ${other}`, zh: `各${other}的记录数` },
    !!number && { en: `Distribution of ${number}`, zh: `${number}的分布` },
    !!level &&
      !!other && { en: `Which ${other} has the highest average ${level}?`, zh: `哪个${other}的平均${level}最高？` },
    !!amount && !!other && { en: `Share of ${amount} by ${other}`, zh: `各${other}的${amount}占比` },
    !!otherNumber && { en: `Scatter plot of ${number} vs ${otherNumber}`, zh: `${number}和${otherNumber}的散点图` },
    !!amount && isDated && spansYears && { en: `Year over year growth of ${amount}`, zh: `每年${amount}的同比增长率` },
    { en: `Describe ${table.name}`, zh: `${table.name}概览` },
    table.columns.some(({ stats }) => stats.missing > 0) && {
      en: `Missing values in ${table.name}`,
      zh: `${table.name}的缺失值`,
    },
    !!level && !!category && { en: `Box plot of ${level} by ${category}`, zh: `各${category}的${level}箱线图` },
    { en: `Show the first 10 rows of ${table.name}`, zh: `${table.name}的前10行` },
  ];
}

/** The first `count` drafts that the planner can answer. */
function answerable(drafts: Draft[], count: number, planner: Planner, options: PlanOptions): string[] {
  const questions: string[] = [];
  for (const question of unique(drafts.flatMap((draft) => (draft ? [draft[options.language ?? 'en']] : [])))) {
    if (questions.length === count) break;
    const verdict = planner.plan(question, options);
    if (verdict.outcome === 'call' && !same(verdict.intent, options.previous)) questions.push(question);
  }
  return questions;
}

/** Opening questions made from the actual columns, taking the largest tables in turn. */
export function openingQuestions(planner: Planner, count: number, options: PlanOptions): string[] {
  const { schema } = planner.lexicon();
  const tables = schema.tables.toSorted((a, b) => b.columns.length - a.columns.length).slice(0, MOST_TABLES);
  const drafts = tables.map((table) => draftsFor(schema, table));
  return answerable(
    (drafts[0] ?? []).flatMap((_, at) => drafts.map((list) => list[at])),
    count,
    planner,
    { ...options, previous: undefined },
  );
}

/** Natural next steps from an answer: cut it another way, follow it over time, or see its shares. */
export function nextQuestions(planner: Planner, intent: Intent, options: PlanOptions): string[] {
  const [name] = tablesIn(intent);
  if (name === undefined || intent.frame) return openingQuestions(planner, NEXT_QUESTIONS, options);
  const { schema } = planner.lexicon([name]);
  const table = schema.table(name);
  const { categories, time } = highlights(schema, table);
  const used = columnsOf([intent.outputs, intent.groups, intent.filters]).map(({ column }) => column);
  const [category] = categories.filter((column) => !used.includes(column));
  const isPlain =
    !intent.ranking &&
    !intent.window &&
    !intent.chart &&
    !intent.distribution &&
    !intent.difference &&
    !intent.filters.some(({ condition }) => isAggregated(condition));
  const isFigure =
    isPlain &&
    (intent.groups.length > 0 ||
      intent.share !== undefined ||
      intent.outputs.every(({ expr }) => isAggregated(expr) || schema.column(expr)?.aggregate === 'sum'));
  const isTimed = columnsOf(intent.groups).some(({ column }) => column === time?.name);
  const isSum =
    !intent.share &&
    !intent.aggregate &&
    intent.outputs.every(({ expr }) =>
      expr?.kind === 'aggregate' ? expr.fn === 'sum' || expr.fn === 'count' : schema.column(expr)?.aggregate !== 'mean',
    );
  const [unit, unitZh] = time?.type === 'integer' ? ['year', '年'] : ['month', '月'];
  const edits: Draft[] = [
    isFigure &&
      intent.groups.length < 2 &&
      !!category && { en: `Break that down by ${category}`, zh: `再按${category}拆分` },
    isFigure &&
      !isTimed &&
      intent.groups.length < 2 &&
      time?.role === 'time' &&
      !used.includes(time.name) && { en: `Break that down by ${unit}`, zh: `再按${unitZh}拆分` },
    isFigure && isTimed && { en: 'Show that as growth', zh: '换成增长率' },
    isFigure &&
      isSum &&
      !isTimed &&
      intent.groups.length === 1 && { en: 'Show that as a share of the total', zh: '换成占比' },
    isFigure && isSum && isTimed && { en: 'Make it cumulative', zh: '换成累计' },
    intent.ranking?.end === 'high' && !intent.ranking.count && { en: 'And the lowest?', zh: '最低的呢？' },
    intent.ranking?.end === 'high' && !intent.ranking.count && { en: 'Make it the top 5', zh: '换成前5名' },
  ];
  const fresh = draftsFor(schema, table).filter(
    (draft) => draft && !(used.length > 0 && used.every((column) => draft.en.includes(column))),
  );
  return answerable([...edits, ...fresh], NEXT_QUESTIONS, planner, { ...options, previous: intent });
}

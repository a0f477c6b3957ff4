import { wholeTables } from '../../language/stacks.ts';
import { type Column, ownColumns, type Table } from '../../protocol/catalog.ts';
import type { Language } from '../../protocol/language.ts';
import { escapeMarkdown } from '../../protocol/markdown.ts';
import { isNumeric } from '../../query/schema.ts';
import type { ToolContext, ToolResult } from '../../tools/define-tool.ts';
import { chooseTable } from '../describe/find-names.ts';
import { listed } from '../describe/prose.ts';
import { tableOf } from '../describe/subject.ts';
import { chooseColumns, holdsClassCodes, isFreeText, isIdentifier } from './choose-columns.ts';
import { MAX_CLASSES, MIN_CLASS_ROWS, MIN_ROWS } from './read-target.ts';

/** Names that usually mean a result, and names that usually describe who or what a row is. */
const OUTCOME =
  /target|label|class|outcome|churn|default|fraud|surviv|resign|attrit|return|cancel|convert|approv|diagnos|salary|price|revenue|sales|profit|rating|score|quality|流失|违约|离职|退货|工资|薪|价|销售额|利润|评分/i;
const TRAIT = /\b(sex|gender|age|country|region|city)\b|性别|年龄|地区|城市/i;
const SUGGESTED = 4;

const en = {
  headings: ['Table', 'Column', 'A model would give'],
  reading: 'Columns that a model could predict',
  kind: (classes: number) =>
    classes > 2 ? `one of ${classes} classes` : classes ? 'one of two classes, with its probability' : 'a number',
  found: (names: string, count: number) =>
    `The likeliest things to predict are ${names}. In all, ${count === 1 ? 'one column has' : `${count} columns have`} enough rows and variety to try; only training shows how well each can be predicted.`,
  none: `No column can be predicted: that takes at least ${MIN_ROWS} rows, a number or a category that varies, and another such column to predict it from.`,
  ask: (name: string, table?: string) => `Predict ${name}${table ? ` in ${table}` : ''}`,
};

const zh: typeof en = {
  headings: ['表', '列', '模型给出'],
  reading: '可以用模型预测的列',
  kind: (classes) => (classes > 2 ? `${classes} 个类别之一` : classes ? '两个类别之一及其概率' : '一个数值'),
  found: (names, count) =>
    `最值得预测的是${names}。共有 ${count} 列的行数和取值足以尝试；预测效果如何，要训练后才知道。`,
  none: `没有可以预测的列：至少需要 ${MIN_ROWS} 行、一个有变化的数值或类别列，以及另一个可作为依据的列。`,
  ask: (name, table) => `预测${table ? `${table}的` : ''}${name}`,
};

const WORDS: Record<Language, typeof en> = { en, zh };

/** 0 for a number. */
function classCount(column: Column): number {
  const { type, stats } = column;
  return !isNumeric(type) || stats.distinct === 2 || holdsClassCodes(column) ? stats.distinct : 0;
}

function canBePredicted(column: Column, table: Table): boolean {
  const { role, stats } = column;
  if (role === 'time' || isIdentifier(column, table) || isFreeText(column)) return false;
  const mostClasses = Math.min(MAX_CLASSES, stats.present / MIN_CLASS_ROWS);
  return stats.present >= MIN_ROWS && stats.distinct > 1 && classCount(column) <= mostClasses;
}

function promise(column: Column, table: Table): number {
  const named = 3 * Number(OUTCOME.test(column.name)) - 3 * Number(TRAIT.test(column.name));
  return (
    named +
    2 * Number(column === ownColumns(table).at(-1)) +
    Number(classCount(column) === 2) +
    Number(classCount(column) < 3)
  );
}

/** Judges by the catalog alone, so it answers at once on any size of table. */
export function listTargets(request: { table?: string }, { workspace, language, maxRows }: ToolContext): ToolResult {
  const words = WORDS[language];
  const { catalog } = workspace;
  const tables = wholeTables(catalog.tables);
  const isOfAll = request.table === undefined && tables.length > 1;
  const targets = (isOfAll ? tables : [chooseTable(catalog, request.table)])
    .filter((table) => chooseColumns(table, []).inputs.length > 1)
    .flatMap((table) =>
      ownColumns(table)
        .filter((column) => canBePredicted(column, table))
        .map((column) => ({ table, column })),
    )
    .sort((a, b) => promise(b.column, b.table) - promise(a.column, a.table));
  if (!targets.length) return { text: words.none, reading: words.reading };
  const best = targets.slice(0, SUGGESTED);
  const skipped = isOfAll ? 0 : 1;
  return {
    text: words.found(
      listed(
        best.map(({ column }) => `**${escapeMarkdown(column.name)}**`),
        language,
      ),
      targets.length,
    ),
    reading: words.reading,
    artifacts: [
      tableOf(
        words.headings.slice(skipped).map((name) => ({ name, type: 'text' })),
        targets.map(({ table, column }) => [table.name, column.name, words.kind(classCount(column))].slice(skipped)),
        maxRows,
      ),
    ],
    suggestions: best.map(({ table, column }) => words.ask(column.name, isOfAll ? table.name : undefined)),
  };
}

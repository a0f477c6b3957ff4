import type { Column, Table } from '../../protocol/catalog.ts';
import type { ColumnExpr, Expr } from '../../protocol/query.ts';
import {
  CHINESE_ENDINGS,
  END_WORDS,
  HEADLINE_WORDS,
  ID_ENDINGS,
  LABEL_WORDS,
  MONEY_WORDS,
  PERSON_WORDS,
  PERSONAL_WORDS,
  START_WORDS,
} from '../words/column-names.ts';
import { columnExpr, type Schema } from './schema.ts';

/** The columns that stand in when a question names a table but no column. No choice depends on column order. */
export type Traits = {
  key: ColumnExpr[];
  /** What people call a row by: a name, a title, or a first and a last name. */
  labels: ColumnExpr[];
  time?: ColumnExpr;
  /** The figure meant by "top authors" or "best month". */
  headline?: ColumnExpr;
  /** What a row is, by its key's name: "emp" for emp_id. */
  rowName?: string[];
  isPeople: boolean;
  /** It is named after money, so "sales" may mean its headline figure as well as its rows. */
  isMoney: boolean;
  /** Its rows are events whose figures people add up, rather than things that people look up. */
  isLedger: boolean;
};

const LEDGER_ROWS = 100;
const cache = new WeakMap<Schema, Map<string, Traits>>();

const FEW_ROWS = 12;
const SHARED_BY = 3;
const NO_TRAITS: Traits = { key: [], labels: [], isPeople: false, isMoney: false, isLedger: false };

export function traitsOf(schema: Schema, table: string | undefined): Traits {
  if (table === undefined) return NO_TRAITS;
  const known = cache.get(schema) ?? new Map<string, Traits>();
  cache.set(schema, known);
  const traits = known.get(table) ?? findTraits(schema, table);
  known.set(table, traits);
  return traits;
}

/** A table's main figure, or else the only one among the tables that refer to it: what customers come to is in their orders. */
export function headlineOf(schema: Schema, table: string): ColumnExpr | undefined {
  const [only, rival] = schema.childrenOf(table).flatMap((child) => traitsOf(schema, child).headline ?? []);
  return traitsOf(schema, table).headline ?? (rival ? undefined : only);
}

export function isUnique(column: Column | undefined): boolean {
  return column !== undefined && column.stats.present > 0 && column.stats.distinct === column.stats.present;
}

/** Whether this column tells its table's rows apart, as a key or a name does. */
export function namesRows(schema: Schema, expr: Expr): boolean {
  if (expr.kind !== 'column') return false;
  const { key, labels } = traitsOf(schema, expr.table);
  const column = schema.column(expr);
  // Among a handful of rows, any column is nearly unique.
  const { distinct = 0, present = 1 } = column?.stats ?? {};
  const nearlyUnique = present > FEW_ROWS && distinct >= present * 0.7;
  // The title in a table of loans names the book that many loans share.
  const isShared = present > LEDGER_ROWS && distinct * SHARED_BY < present;
  return (
    (key.length === 1 && key[0]?.column === expr.column) ||
    (labels.some((label) => label.column === expr.column) && (nearlyUnique || (key.length === 1 && !isShared))) ||
    (isUnique(column) && column?.role !== 'measure')
  );
}

function findTraits(schema: Schema, name: string): Traits {
  const table = schema.table(name);
  const expr = (column: Column | undefined): ColumnExpr | undefined => column && columnExpr(name, column.name);
  const keyNames = keyNamesOf(schema, table);
  const keyWords =
    keyNames.length === 1
      ? schema.words(String(keyNames[0]).replace(CHINESE_ENDINGS.id, (ending) => (ending === '单号' ? '单' : '')))
      : [];
  const rowName = keyWords.filter((word) => !ID_ENDINGS.has(word));
  const ownWords = [...schema.words(name), ...rowName];
  const fullName = fullNameOf(schema, table);
  const label = best(table, (column) => labelScore(schema, column, ownWords, keyNames.length > 0));
  return {
    key: keyNames.map((column) => columnExpr(name, column)),
    labels: (fullName.every(Boolean) ? fullName : [label]).flatMap((column) => expr(column) ?? []),
    time: expr(best(table, (column) => timeScore(schema, column, ownWords))),
    headline: expr(best(table, (column) => headlineScore(schema, column, name))),
    rowName: rowName.length ? rowName : undefined,
    isPeople:
      schema.mentions(name, PERSON_WORDS) ||
      (keyNames.length === 1 &&
        (schema.mentions(String(keyNames[0]), PERSON_WORDS) || CHINESE_ENDINGS.person.test(rowName.join('')))) ||
      table.columns.some((column) => schema.mentions(column.name, PERSONAL_WORDS)),
    isMoney: schema.mentions(name, MONEY_WORDS) || /销售|收入|支出/.test(name),
    isLedger: table.rowCount > LEDGER_ROWS || schema.longViews.has(name) || (schema.tables.length === 1 && !label),
  };
}

/** The column with the highest score above zero; a tie goes by name. */
function best(table: Table, score: (column: Column) => number): Column | undefined {
  return table.columns
    .map((column) => ({ column, points: score(column) }))
    .filter(({ points }) => points > 0)
    .sort((a, b) => b.points - a.points || (a.column.name < b.column.name ? -1 : 1))[0]?.column;
}

function brevity(schema: Schema, column: Column): number {
  return 1 / (1 + schema.words(column.name).length);
}

/** The declared key, or else the columns that other tables point at, or else an id that is unique. */
function keyNamesOf(schema: Schema, table: Table): string[] {
  const { name, primaryKey } = table;
  if (primaryKey?.length) return primaryKey;
  const referenced = schema.relationshipsOf(name).find(({ to }) => to.table === name)?.to.columns;
  if (referenced) return referenced;
  const uniqueId = best(table, (column) => {
    const isOwnId = column.role === 'id' && !schema.referenceOf(columnExpr(name, column.name));
    if (!isOwnId || !isUnique(column) || column.stats.missing) return 0;
    return (
      1 +
      Number(schema.mentions(column.name, schema.words(name))) +
      Number(schema.mentions(column.name, ['id'])) +
      brevity(schema, column)
    );
  });
  return uniqueId ? [uniqueId.name] : [];
}

function fullNameOf(schema: Schema, table: Table): (Column | undefined)[] {
  const named = (...words: string[]): Column | undefined =>
    best(table, (column) => Number(schema.mentions(column.name, words) && schema.mentions(column.name, ['name'])));
  return [
    named('first', 'given', 'personal'),
    named('last', 'family') ?? best(table, (column) => Number(schema.mentions(column.name, ['surname']))),
  ];
}

function labelScore(schema: Schema, column: Column, ownWords: string[], hasKey: boolean): number {
  if (column.type !== 'text' || column.role === 'flag') return 0;
  const spread = column.stats.distinct / Math.max(1, column.stats.present);
  const words = schema.words(column.name);
  const isName = schema.mentions(column.name, LABEL_WORDS) || /(名称|姓名|名字|标题)$/.test(column.name);
  const isOwn = words.every(
    (word) => LABEL_WORDS.has(word) || word.length === 1 || ownWords.some((own) => own.startsWith(word)),
  );
  if (isName && isOwn) return 4 + spread + Number(schema.mentions(column.name, ['name']));
  if (spread < 0.7 || column.role === 'id') return 0;
  if (isName) return 3 * spread;
  if (isOwn) return 2.5 * spread;
  if (schema.mentions(column.name, ownWords)) return 1.5 * spread;
  return hasKey ? 0 : 0.5 * spread;
}

function timeScore(schema: Schema, column: Column, ownWords: string[]): number {
  if (column.role !== 'time' && !column.undecidedDate) return 0;
  const complete = column.stats.present / Math.max(1, column.stats.present + column.stats.missing);
  const hints =
    2 * Number(schema.mentions(column.name, ownWords)) +
    2 * Number(schema.mentions(column.name, START_WORDS)) -
    3 * Number(schema.mentions(column.name, END_WORDS));
  return 5 + hints + complete + brevity(schema, column) + Number(column.type !== 'integer');
}

function headlineScore(schema: Schema, column: Column, table: string): number {
  if (column.role !== 'measure' || column.aggregate !== 'sum') return 0;
  if (column.name === schema.longViews.get(table)?.unpivot.valueAs) return 100;
  const place = HEADLINE_WORDS.findIndex(
    (word) =>
      schema.mentions(column.name, [word]) || (word === 'revenue' && /销售额|金额|收入|营业额/.test(column.name)),
  );
  return place < 0 ? 0 : HEADLINE_WORDS.length - place + brevity(schema, column);
}

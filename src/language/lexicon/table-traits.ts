import type { Column } from '../../protocol/catalog.ts';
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
  /** The figure meant by "top customers" or "best month". */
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

const NO_TRAITS: Traits = { key: [], labels: [], isPeople: false, isMoney: false, isLedger: false };

export function traitsOf(schema: Schema, table: string | undefined): Traits {
  if (table === undefined) return NO_TRAITS;
  const known = cache.get(schema) ?? new Map<string, Traits>();
  cache.set(schema, known);
  const traits = known.get(table) ?? findTraits(schema, table);
  known.set(table, traits);
  return traits;
}

export function isUnique(column: Column | undefined): boolean {
  return column !== undefined && column.stats.present > 0 && column.stats.distinct === column.stats.present;
}

/** Whether this column tells its table's rows apart, as a key or a name does. */
export function namesRows(schema: Schema, expr: Expr): boolean {
  if (expr.kind !== 'column') return false;
  const { key, labels } = traitsOf(schema, expr.table);
  const column = schema.column(expr);
  const nearlyUnique = column !== undefined && column.stats.distinct >= column.stats.present * 0.7;
  return (
    (key.length === 1 && key[0]?.column === expr.column) ||
    (labels.some((label) => label.column === expr.column) && (nearlyUnique || key.length === 1)) ||
    (isUnique(column) && column?.role !== 'measure')
  );
}

function findTraits(schema: Schema, name: string): Traits {
  const table = schema.table(name);
  const tableWords = schema.words(name);
  const best = (score: (column: Column) => number): Column | undefined =>
    table.columns
      .map((column) => ({ column, points: score(column) }))
      .filter(({ points }) => points > 0)
      .sort((a, b) => b.points - a.points || (a.column.name < b.column.name ? -1 : 1))[0]?.column;
  const expr = (column: Column | undefined): ColumnExpr | undefined => column && columnExpr(name, column.name);
  const ownWord = (column: Column, words = tableWords): boolean => schema.mentions(column.name, words);
  const brevity = (column: Column): number => 1 / (1 + schema.words(column.name).length);

  const referenced = schema.relationshipsOf(name).find(({ to }) => to.table === name)?.to.columns;
  const uniqueId = best((column) =>
    column.role === 'id' &&
    isUnique(column) &&
    !column.stats.missing &&
    !schema.referenceOf(columnExpr(name, column.name))
      ? 1 + Number(ownWord(column)) + Number(schema.mentions(column.name, ['id'])) + brevity(column)
      : 0,
  );
  const keyNames = table.primaryKey?.length ? table.primaryKey : (referenced ?? (uniqueId ? [uniqueId.name] : []));
  const keyWords =
    keyNames.length === 1
      ? schema.words(String(keyNames[0]).replace(CHINESE_ENDINGS.id, (ending) => (ending === '单号' ? '单' : '')))
      : [];
  const rowName = keyWords.filter((word) => !ID_ENDINGS.has(word));
  const ownWords = [...tableWords, ...rowName];

  const named = (...words: string[]): Column | undefined =>
    best((column) => Number(schema.mentions(column.name, words) && schema.mentions(column.name, ['name'])));
  const fullName = [
    named('first', 'given', 'personal'),
    named('last', 'family') ?? best((column) => Number(schema.mentions(column.name, ['surname']))),
  ];
  const label = best((column) => {
    if (column.type !== 'text' || column.role === 'flag') return 0;
    const spread = column.stats.distinct / Math.max(1, column.stats.present);
    const words = schema.words(column.name);
    const isName = schema.mentions(column.name, LABEL_WORDS) || /(名称|姓名|名字|标题)$/.test(column.name);
    const isOwn = words.every(
      (word) => LABEL_WORDS.has(word) || word.length === 1 || ownWords.some((own) => own.startsWith(word)),
    );
    if (isName && isOwn) return 4 + spread + Number(schema.mentions(column.name, ['name']));
    if (spread < 0.7 || column.role === 'id') return 0;
    return (isName ? 3 : isOwn ? 2.5 : ownWord(column, ownWords) ? 1.5 : keyNames.length ? 0 : 0.5) * spread;
  });

  const time = best((column) => {
    if (column.role !== 'time' && !column.undecidedDate) return 0;
    const complete = column.stats.present / Math.max(1, column.stats.present + column.stats.missing);
    const hints =
      2 * Number(ownWord(column, ownWords)) +
      2 * Number(schema.mentions(column.name, START_WORDS)) -
      3 * Number(schema.mentions(column.name, END_WORDS));
    return 5 + hints + complete + brevity(column) + Number(column.type !== 'integer');
  });
  const headline = best((column) => {
    if (column.role !== 'measure' || column.aggregate !== 'sum') return 0;
    if (column.name === schema.longViews.get(name)?.unpivot.valueAs) return 100;
    const place = HEADLINE_WORDS.findIndex(
      (word) =>
        schema.mentions(column.name, [word]) || (word === 'revenue' && /销售额|金额|收入|营业额/.test(column.name)),
    );
    return place < 0 ? 0 : HEADLINE_WORDS.length - place + brevity(column);
  });

  return {
    key: keyNames.map((column) => columnExpr(name, column)),
    labels: (fullName.every(Boolean) ? fullName : [label]).flatMap((column) => expr(column) ?? []),
    time: expr(time),
    headline: expr(headline),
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

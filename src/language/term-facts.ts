import type { Column } from '../protocol/catalog.ts';
import type { AggregateFn, Expr } from '../protocol/query.ts';
import { aggregate, arithmetic, columnsOf, isAggregated } from './expressions.ts';
import type { Schema } from './lexicon/schema.ts';
import { rawWords } from './lexicon/split-name.ts';
import { singular } from './lexicon/word-forms.ts';
import { CHINESE_ENDINGS, COUNTING_WORDS, UNITS } from './words/column-names.ts';

/** A number with at most this many values can stand on an axis as a category. */
const FEW_NUMBERS = 16;

/** A database may keep these as text, yet they are plainly amounts. */
const QUANTITY_WORDS = [
  'count',
  'quantity',
  'amount',
  'total',
  'price',
  'cost',
  'age',
  'salary',
  'population',
  'weight',
  'height',
  'value',
];

function holdsNumbersAsText({ type, stats }: Column): boolean {
  return (
    type === 'text' &&
    stats.values.some((value) => /\d/.test(String(value))) &&
    stats.values.every((value) => /^\s*(-?\d+(\.\d+)?|null|n\/?a)?\s*$/i.test(String(value)))
  );
}

/** The expression as a number, if it can be read as one. */
export function asNumber(schema: Schema, expr: Expr): Expr | undefined {
  const column = schema.column(expr);
  if (!column)
    return isMeasure(schema, expr) || expr.kind === 'part' || (expr.kind === 'period' && expr.grain === 'year')
      ? expr
      : undefined;
  if (column.type === 'integer' || column.type === 'decimal') return expr;
  return holdsNumbersAsText(column) ? { kind: 'number', of: expr } : undefined;
}

export function isMeasure(schema: Schema, expr: Expr): boolean {
  const column = schema.column(expr);
  if (expr.kind === 'column')
    return (
      column?.role === 'measure' ||
      (column?.type === 'text' &&
        column.role !== 'id' &&
        schema.mentions(column.name, QUANTITY_WORDS) &&
        holdsNumbersAsText(column))
    );
  if (expr.kind === 'aggregate' && (expr.fn === 'min' || expr.fn === 'max') && expr.of) return !isTime(schema, expr.of);
  return !['period', 'part', 'bin', 'label'].includes(expr.kind);
}

export function isTime(schema: Schema, expr: Expr): boolean {
  const column = schema.column(expr);
  return column?.role === 'time' || column?.undecidedDate !== undefined;
}

export function isContinuous(schema: Schema, expr: Expr): boolean {
  const column = schema.column(expr);
  return (
    isMeasure(schema, expr) &&
    (!column ||
      column.stats.distinct > FEW_NUMBERS ||
      (column.type === 'decimal' &&
        !column.stats.values.every(Number.isInteger) &&
        column.stats.distinct > FEW_NUMBERS / 2))
  );
}

/** A column that counts things, so that "how many" of them is its sum: "units", "replies", "no_of_rooms". */
export function countsThings(schema: Schema, expr: Expr): boolean {
  const column = schema.column(expr);
  if (!column || !isMeasure(schema, expr)) return false;
  if (column.name === schema.longViews.get(columnsOf(expr)[0]?.table ?? '')?.unpivot.valueAs) return true;
  return (
    schema.mentions(column.name, COUNTING_WORDS) ||
    CHINESE_ENDINGS.counting.test(column.name) ||
    rawWords(column.name).some((word) => singular(word) !== word)
  );
}

export function addsUp(schema: Schema, expr: Expr): boolean {
  if (expr.kind === 'number')
    return schema.mentions(schema.column(expr.of)?.name ?? '', ['count', 'quantity', 'amount']);
  if (expr.kind === 'coalesce') return addsUp(schema, expr.of);
  if (schema.column(expr)?.type === 'text')
    return isMeasure(schema, expr) && addsUp(schema, { kind: 'number', of: expr });
  if (expr.kind !== 'arithmetic') return schema.column(expr)?.aggregate === 'sum';
  return expr.op === '*'
    ? addsUp(schema, expr.left) || addsUp(schema, expr.right)
    : addsUp(schema, expr.left) && (expr.op !== '/' ? addsUp(schema, expr.right) : expr.right.kind === 'literal');
}

/** Aggregates what is not yet aggregated. A ratio of amounts becomes the ratio of their totals. */
export function aggregated(schema: Schema, expr: Expr, fn?: AggregateFn): Expr {
  if (expr.kind === 'literal' || expr.kind === 'subquery') return expr;
  if (expr.kind === 'arithmetic') {
    const isRatio =
      expr.op === '/' && (fn ?? 'sum') === 'sum' && addsUp(schema, expr.left) && addsUp(schema, expr.right);
    if (isRatio || isAggregated(expr))
      return arithmetic(expr.op, aggregated(schema, expr.left, fn), aggregated(schema, expr.right, fn));
  }
  return isAggregated(expr)
    ? expr
    : aggregate(fn ?? (addsUp(schema, expr) ? 'sum' : 'mean'), asNumber(schema, expr) ?? expr);
}

/** The unit that an expression is in, where its name says so. */
export function unitOf(schema: Schema, expr: Expr): (typeof UNITS)[number] | undefined {
  if (expr.kind === 'duration') return UNITS.find(({ unit }) => unit === expr.unit);
  if ((expr.kind === 'aggregate' || expr.kind === 'number') && expr.of) return unitOf(schema, expr.of);
  if (expr.kind !== 'column') return undefined;
  const words = rawWords(expr.column);
  const spelled = words.map(singular);
  if (spelled.includes('age') || /年龄/.test(expr.column)) return UNITS.find(({ unit }) => unit === 'age');
  const per = spelled.indexOf('per');
  const own = (per < 0 ? spelled : spelled.slice(0, per)).filter(
    (word, at) => word !== 'min' || words[at] === 'mins' || /duration|time|wait|delay|length/i.test(expr.column),
  );
  return UNITS.find((candidate) =>
    candidate.words
      .split('|')
      .some(
        (word) =>
          own.includes(word) ||
          (/\p{sc=Han}{2}/u.test(word) && expr.column.includes(word)) ||
          expr.column.includes(`${word}数`),
      ),
  );
}

import type { Expr } from '../../../protocol/query.ts';
import { aggregate, countRows, isAggregated, tablesOf, testedBy } from '../../expressions.ts';
import { type Item, isTight, leads } from '../../item.ts';
import { columnExpr } from '../../lexicon/schema.ts';
import type { Scene } from '../../scene.ts';
import { countsThings, isContinuous, isMeasure } from '../../term-facts.ts';
import { AIM_WORDS, HEADLINE_WORDS, PRODUCT_WORDS } from '../../words/column-names.ts';
import { measureOf } from '../operands.ts';
import { asTerm, inPlaceOf, isArgument, isNoun, type Rule, rule } from '../rule.ts';

export function countOf(noun: Item<'term' | 'entity'>, scene: Scene, distinct = false): Expr | undefined {
  const { schema } = scene;
  if (noun.kind === 'entity') return countRows(noun.table);
  const { expr } = noun;
  if (isAggregated(expr)) return expr;
  const column = schema.column(expr);
  if (noun.vague && !isMeasure(schema, expr)) scene.cost += 0.3;
  if (distinct || !isMeasure(schema, expr)) return aggregate('countDistinct', expr);
  if (countsThings(schema, expr) || expr.kind === 'duration') return expr;
  const isTally =
    column?.type === 'integer' && column.aggregate === 'sum' && !schema.mentions(column.name, HEADLINE_WORDS);
  if (isTally && !noun.vague) return expr;
  scene.cost += 0.5;
  if (noun.plural && column?.type === 'integer' && !isContinuous(schema, expr)) return aggregate('countDistinct', expr);
  if (!noun.plural || !column) return undefined;
  // A row with no refund amount is no refund.
  return column.stats.missing > 0 ? aggregate('count', expr) : countRows(tablesOf(expr)[0]);
}

/** The total of the one column among these tables that holds a quantity of goods. */
export function quantityIn(tables: string[], { schema }: Scene): Expr | undefined {
  const isQuantity = (name: string): boolean =>
    (schema.mentions(name, ['quantity', 'unit']) || /^(数量|销量|件数)$/.test(name)) &&
    !schema.mentions(name, [...AIM_WORDS, 'price', 'cost', 'stock']);
  const [only, rival] = tables.flatMap((table) =>
    schema
      .table(table)
      .columns.filter(({ name, role }) => role === 'measure' && isQuantity(name))
      .map(({ name }) => columnExpr(table, name)),
  );
  return only && !rival ? aggregate('sum', only) : undefined;
}

/** "how many", of rows, of different values or of goods. */
export const COUNT_RULES: Rule[] = [
  rule('how many different', ['count', 'distinct', ['term', 'entity']], ([, , noun], scene) => {
    const expr = countOf(noun, scene, true);
    return expr && asTerm(expr);
  }),
  rule(
    'how many different',
    ['distinct', 'count'],
    ([distinct, count]) =>
      isTight(count) && [
        { ...count, lead: distinct.lead },
        { ...distinct, lead: [] },
      ],
  ),
  rule('how many', ['count', ['term', 'entity']], ([count, noun], scene, { before }) => {
    const previous = before.at(-1);
    const isPostfix = isNoun(previous) && count.lead.length === 0 && noun.lead.length > 0 && !leads(noun, 'of');
    const followsSingular =
      previous?.kind === 'term' && !previous.plural && !previous.verbal && !leads(previous, 'by', 'each', 'per');
    // "the serial number of the device" counts nothing.
    if (followsSingular && count.lead.length === 0 && scene.language === 'en') scene.cost += 0.8;
    const startsClause =
      leads(noun, 'with', 'is', 'verb', 'that', 'in', 'from') || (noun.verbal && noun.kind === 'term');
    if (!isArgument(noun) || isPostfix || startsClause) return undefined;
    const expr = countOf(noun, scene);
    if (!expr) return undefined;
    return isAggregated(expr)
      ? asTerm(expr)
      : [{ ...noun, kind: 'term', expr, plural: false, lead: [...count.lead, 'howMuch'] }];
  }),
  rule('a count after its noun', [['term', 'entity'], 'count'], ([noun, count], scene, { before, after }) => {
    const follows =
      !count.leads &&
      !(isNoun(after[0]) && isTight(after[0]) && scene.language === 'en') &&
      count.lead.every((link) => link === 'owns' || link === 'with' || link === 'together') &&
      !noun.verbal;
    const isGroup =
      leads(noun, 'each', 'by', 'per') || (noun.kind === 'term' && scene.schema.column(noun.expr)?.role === 'category');
    const expr =
      follows && !isGroup && !before.some(({ kind }) => kind === 'comparator' || kind === 'not' || kind === 'missing')
        ? countOf(noun, scene)
        : undefined;
    return expr && asTerm(expr);
  }),
  rule('how many of a product', ['count', 'condition'], ([count, { condition, lead }], scene) => {
    const { schema } = scene;
    const tested = testedBy(condition);
    const isProduct =
      tested?.kind === 'column' &&
      condition.kind === 'in' &&
      lead.length === 0 &&
      (schema.mentions(tested.column, PRODUCT_WORDS) || /^(产品|商品)/.test(tested.column));
    const tables = isProduct ? [tested.table, ...schema.childrenOf(tested.table)] : [];
    const quantity = quantityIn(tables, scene);
    return (
      quantity && [inPlaceOf(count, asTerm(quantity)), { kind: 'condition', condition, at: count.at, lead: ['in'] }]
    );
  }),
  rule('how many times', ['count', 'times'], ([count], { schema }, { after }) => {
    if (after[0]?.kind === 'comparator') return undefined;
    // "how many times were they renewed" adds up a column of renewals.
    const tally = after.find((item) => item.kind === 'term' && item.verbal && countsThings(schema, item.expr));
    if (tally?.kind !== 'term') return [inPlaceOf(count, asTerm(countRows()))];
    after.splice(after.indexOf(tally), 1);
    return [inPlaceOf(count, asTerm(aggregate('sum', tally.expr)))];
  }),
  rule('how many goods', ['goods'], (_, scene) => asTerm(quantityIn(scene.tables, scene) ?? countRows())),
  rule(
    'how much, after a total',
    ['term', 'count'],
    ([total, count]) =>
      total.expr.kind === 'aggregate' && count.lead.every((link) => link === 'is' || link === 'with') && total,
  ),
  rule('a count of whatever is meant', ['count'], ([count], scene, { before }) => {
    const endsColumnName = count.leads && count.lead.length === 0 && before.at(-1)?.kind === 'term';
    const asksForAggregate = before.at(-1)?.kind === 'aggregate' && measureOf(before.at(-2), scene) !== undefined;
    return !endsColumnName && !asksForAggregate && asTerm(countRows());
  }),
];

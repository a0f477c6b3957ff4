import type { Expr } from '../../../protocol/query.ts';
import {
  allOf,
  arithmetic,
  columnsOf,
  countRows,
  isAggregated,
  literal,
  same,
  tablesOf,
  where,
} from '../../expressions.ts';
import { continues, type Item, isTight, leads, type MeaningOf } from '../../item.ts';
import type { Scene } from '../../scene.ts';
import { aggregated, asNumber, countsThings, isContinuous, isMeasure, unitOf } from '../../term-facts.ts';
import { asTerm, type Rule, rule } from '../rule.ts';

function operand(item: Item<'term' | 'number'>, scene: Scene, totalled: boolean): Expr | undefined {
  if (item.kind === 'number') return literal(item.percent ? item.value / 100 : item.value);
  const role = scene.schema.column(item.expr)?.role;
  const number = role === 'time' || role === 'id' ? undefined : asNumber(scene.schema, item.expr);
  if (number?.kind === 'period' || number?.kind === 'part') return undefined;
  return number && totalled
    ? where(aggregated(scene.schema, number), allOf((item.modifiers ?? []).map(({ condition }) => condition)))
    : number;
}

/** A sign that more likely means something else, as in "5 + years" or "cost / 3 days". */
function isNoFormula(
  op: MeaningOf<'operator'>['op'],
  left: Item<'term' | 'number'>,
  right: Item<'term' | 'number'>,
): boolean {
  if (left.kind === 'number' && (right.kind === 'number' || op === '+')) return true;
  if (right.kind === 'term') return op === '-' && same(right.expr, countRows());
  return op === '/' && Boolean(right.unit || right.currency);
}

export function calculate(
  op: MeaningOf<'operator'>['op'],
  left: Item<'term' | 'number'>,
  right: Item<'term' | 'number'>,
  scene: Scene,
  first: Item = left,
): Item[] | undefined {
  if (isNoFormula(op, left, right)) return undefined;
  const isOneColumn =
    left.kind === 'term' && right.kind === 'term' && same(columnsOf(left.expr), columnsOf(right.expr));
  // Conditions on one side narrow only that side: "2024 rainfall minus 2023 rainfall".
  const narrowed = right.modifiers !== undefined || (left.modifiers !== undefined && isOneColumn);
  const totalled = narrowed || [left, right].some((side) => side.kind === 'term' && isAggregated(side.expr));
  const [a, b] = [narrowed ? left : { ...left, modifiers: undefined }, right].map((side) =>
    operand(side, scene, totalled),
  );
  if (!a || !b || same(a, b)) return undefined;
  return [
    {
      ...asTerm(arithmetic(op, a, b)),
      at: { start: first.at.start, end: right.at.end },
      lead: first.lead,
      modifiers: narrowed ? undefined : left.modifiers,
    },
  ];
}

/** An operator binds now unless a tighter one, or an aggregate on its right, has yet to. */
const binary = (name: string, ops: string): Rule =>
  rule(name, [['term', 'number'], 'operator', ['term', 'number']], ([left, operator, right], scene, { before }) => {
    const waits = leads(operator, 'comma') && before.slice(-2).some(({ kind }) => kind === 'operator');
    const isOver = operator.op === '/' && operator.at.end - operator.at.start === 'over'.length;
    const isRowCount = left.kind === 'term' && same(left.expr, countRows(tablesOf(left.expr)[0]));
    // "over" divides columns, but compares with a number.
    if (isOver && (right.kind === 'number' || (isRowCount && !isAggregated(right.expr)))) return undefined;
    const awaitsAggregate = before.at(-1)?.kind === 'aggregate' && right.kind === 'term' && isAggregated(right.expr);
    return (
      ops.includes(operator.op) &&
      !waits &&
      !awaitsAggregate &&
      (isTight(right) || leads(right, 'of')) &&
      calculate(operator.op, left, right, scene)
    );
  });

/** Formulas with an operator between their sides. */
export const OPERATOR_RULES: Rule[] = [
  rule(
    'two narrowed amounts',
    ['term', 'condition', 'operator', 'term', 'condition'],
    ([a, { kind, condition: first }, operator, b, { condition: second }], scene) =>
      calculate(
        operator.op,
        { ...a, modifiers: [...(a.modifiers ?? []), { kind, condition: first }] },
        { ...b, modifiers: [...(b.modifiers ?? []), { kind, condition: second }] },
        scene,
      ),
  ),
  binary('a product or a quotient', '*/'),
  binary('a sum or a difference', '+-'),
  rule('an amount per unit of another', ['term', 'term'], ([amount, unit], scene) => {
    const { schema } = scene;
    if (unit.lead.join() !== 'per' || !isMeasure(schema, amount.expr) || !isMeasure(schema, unit.expr))
      return undefined;
    const isQuantity =
      schema.column(unit.expr)?.aggregate === 'sum' &&
      (isContinuous(schema, unit.expr) || countsThings(schema, unit.expr));
    const areTotals = isAggregated(unit.expr) && isAggregated(amount.expr);
    // An area or a weight divides, though it is no total. Nobody groups by one.
    const size = unitOf(schema, unit.expr);
    const isSize =
      size !== undefined && !size.seconds && !unit.plural && isContinuous(schema, unit.expr) && !scene.isChart;
    return (isQuantity || isSize || areTotals) && calculate('/', amount, unit, scene);
  }),
];

/** Formulas in words: "the ratio of A to B", "half of A". */
export const RELATION_RULES: Rule[] = [
  rule(
    'a relation between two numbers',
    ['relation', 'term', 'term'],
    ([relation, a, b], scene) =>
      leads(b, 'and', 'to', 'versus', 'across') && !leads(b, 'comma') && calculate(relation.op, a, b, scene, relation),
  ),
  rule(
    'a relation after two numbers',
    ['term', 'term', 'relation'],
    ([a, b, relation], scene) => leads(b, 'and', 'to') && isTight(relation) && calculate(relation.op, a, b, scene),
  ),
  rule(
    'one number as a share of another',
    ['term', 'share', 'term'],
    ([part, share, whole], scene) =>
      leads(share, 'as', 'is') &&
      leads(whole, 'of') &&
      [part, whole].every(({ expr }) => isMeasure(scene.schema, expr)) &&
      calculate('/', part, whole, scene),
  ),
  rule(
    'a part, then its whole, then the share',
    ['term', 'term', 'share'],
    ([part, whole], scene) =>
      leads(whole, 'is') &&
      [part, whole].every(({ expr }) => isMeasure(scene.schema, expr)) &&
      calculate('/', part, whole, scene),
  ),
  rule('a fraction of a column', [['number', 'multiple'], 'term'], ([factor, whole], scene, { before }) => {
    const isFactor = factor.kind === 'multiple' || (factor.percent === true && leads(whole, 'of'));
    if (!isFactor || before.at(-1)?.kind !== 'comparator' || !isMeasure(scene.schema, whole.expr) || !continues(whole))
      return undefined;
    return asTerm(arithmetic('*', literal(factor.kind === 'number' ? factor.value / 100 : factor.value), whole.expr));
  }),
  rule(
    'so many times',
    ['number', 'operator'],
    ([{ value }, { op }], _, { after }) => op === '*' && after[0]?.kind === 'aggregate' && { kind: 'multiple', value },
  ),
];

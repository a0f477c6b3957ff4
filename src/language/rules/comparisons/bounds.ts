import type { Expr } from '../../../protocol/query.ts';
import { aggregate, countRows, isAggregated, literal, same } from '../../expressions.ts';
import { continues, type Item, isTight, leads } from '../../item.ts';
import type { Scene } from '../../scene.ts';
import { countsThings, isMeasure } from '../../term-facts.ts';
import { countOf } from '../measures/counts.ts';
import { measureOf } from '../operands.ts';
import { type Around, asCondition, inPlaceOf, isNoun, type Rule, rule } from '../rule.ts';
import { impliedBy } from './implied-column.ts';
import { comparable, quantityOf } from './subject.ts';
import { against, onOneScale } from './threshold.ts';

type Counted = Item<'term' | 'entity' | 'times' | 'distinct'>;

/** "between 5 and 10", of the noun after it, the column before it, or the column that it implies. */
function rangeOf(
  [between, low, high]: readonly [Item<'between'>, Item<'number'>, Item<'number'>],
  scene: Scene,
  around: Around,
): Item[] | undefined {
  const { before, after } = around;
  const [previous, next] = [before.at(-1), after[0]];
  const follows =
    next && isTight(next) && (next.kind === 'term' || next.kind === 'entity') ? quantityOf(next, scene) : undefined;
  const precedes =
    previous?.kind === 'term' && comparable(previous, between, scene, { ...around, before: before.slice(0, -1) })
      ? previous.expr
      : undefined;
  const of = follows ?? precedes ?? impliedBy(high, scene, around);
  if (!of) return undefined;
  const first = onOneScale(of, { ...low, unit: low.unit ?? high.unit, percent: low.percent ?? high.percent }, scene);
  const second = onOneScale(of, high, scene);
  if (!first || !second || !leads(high, 'and', 'to', 'comma')) return undefined;
  const [from, to] = [Math.min(first[1], second[1]), Math.max(first[1], second[1])];
  const range = asCondition({ kind: 'between', of: second[0], low: literal(from), high: literal(to) });
  if (follows) return [{ ...inPlaceOf(between, range), modifiers: after.shift()?.modifiers }];
  const column = precedes && before.pop();
  return [column ? inPlaceOf(column, range) : { ...inPlaceOf(between, range), modifiers: undefined }];
}

/** Whether a noun says what the number before it is of. */
function namesNumber(noun: Counted, previous: Item | undefined, scene: Scene): boolean {
  // In Chinese the noun after "的" is what the whole clause describes.
  if (leads(noun, 'owns') && measureOf(previous, scene)) return false;
  const link = noun.lead.join();
  return isTight(noun) || link === 'of' || (link === 'in' && measureOf(noun, scene) !== undefined);
}

function amountOf(counted: Item | undefined, isDistinct: boolean, scene: Scene): Expr | undefined {
  if (counted?.kind === 'times') return countRows();
  if (counted?.kind !== 'term' && counted?.kind !== 'entity') return undefined;
  return isDistinct ? countOf(counted, scene, true) : quantityOf(counted, scene);
}

/** "more than 3 visits". */
function boundOnNoun(
  [bound, number, noun]: readonly [Item<'comparator'>, Item<'number'>, Counted],
  scene: Scene,
  { before, after }: Around,
): Item[] | undefined {
  const previous = before.at(-1);
  if (bound.trailing || !namesNumber(noun, previous, scene)) return undefined;
  const subject = previous?.kind === 'term' && continues(bound) ? previous.expr : undefined;
  // "times" adds nothing to a column that holds a count already.
  if (noun.kind === 'times' && subject && !isAggregated(subject) && countsThings(scene.schema, subject))
    return [bound, number];
  const counted = noun.kind === 'distinct' ? after[0] : noun;
  if (counted?.kind === 'term' && counted.verbal && previous?.kind === 'term') return undefined;
  const own = amountOf(counted, noun.kind === 'distinct', scene);
  if (!own || (bound.by && !same(bound.by, own))) return undefined;
  if ((number.currency || number.unit) && isAggregated(own)) return undefined;

  const averaged = previous?.kind === 'aggregate' && !isAggregated(own) ? aggregate(previous.fn, own) : undefined;
  const isRestated =
    subject !== undefined &&
    !leads(bound, 'with', 'verb') &&
    (same(subject, own) || (subject.kind === 'aggregate' && same(subject.of, own))) &&
    before.slice(0, -1).some(isNoun);
  const condition = against(averaged ?? (isRestated ? subject : own), bound.op, number, scene);
  if (!condition) return undefined;
  if (noun.kind === 'distinct') after.shift();
  const opening = averaged || isRestated ? before.pop() : undefined;
  return [{ ...inPlaceOf(opening ?? bound, condition), modifiers: counted?.modifiers }];
}

/** Ranges and bounds whose column is named. */
export const BOUND_RULES: Rule[] = [
  rule('a range', ['between', 'number', 'number'], rangeOf),
  rule(
    'a range without its word',
    ['term', 'number', 'number'],
    ([of, low, high]) =>
      (leads(high, 'to') || (high.lead.join() === 'comma' && high.at.start - low.at.end <= 1)) &&
      continues(low) && [of, inPlaceOf({ ...low, lead: [] }, { kind: 'between' }), { ...low, lead: [] }, high],
  ),

  rule('more than so many', ['comparator', 'number', ['term', 'entity', 'times', 'distinct']], boundOnNoun),
  rule(
    'a column against a number',
    ['term', 'comparator', 'number'],
    ([subject, bound, number], scene, around) =>
      comparable(subject, bound, scene, around) &&
      !bound.trailing &&
      !leads(number, 'and', 'or', 'comma') &&
      against(subject.expr, bound.op, number, scene),
  ),
  rule(
    'a column not against a number',
    ['term', 'not', ['number', 'between']],
    ([subject, not, rest]) =>
      continues(not) && not.sense === 'not' && [{ ...not, lead: subject.lead }, { ...subject, lead: [] }, rest],
  ),
  rule(
    'more of a column than',
    ['comparator', 'term', ['number', 'term', 'aggregate', 'condition', 'entity']],
    ([bound, subject, other], scene) =>
      bound.open === true &&
      leads(other, 'than') &&
      isTight(subject) &&
      isMeasure(scene.schema, subject.expr) && [
        { ...subject, lead: [...bound.lead, 'with'] },
        { ...bound, lead: [], open: false },
        other,
      ],
  ),
  rule(
    'an adjective names its column',
    ['comparator', ['number', 'term', 'aggregate', 'condition', 'entity', 'extreme']],
    ([bound, other], _, { before }) => {
      const previous = before.at(-1);
      const { by } = bound;
      if (!by || !(leads(other, 'than') || other.kind === 'number')) return undefined;
      const describesPrevious = leads(previous, 'with') && leads(bound, 'is') && !leads(bound, 'that', 'and');
      if (previous?.kind === 'term' && (same(previous.expr, by) || describesPrevious)) return undefined;
      return [inPlaceOf(bound, { kind: 'term', expr: by }, 'with'), { ...bound, lead: [], open: false }, other];
    },
  ),
];

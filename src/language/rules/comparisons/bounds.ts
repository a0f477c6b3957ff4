import { aggregate, countRows, isAggregated, literal, same } from '../../expressions.ts';
import { continues, isTight, leads } from '../../item.ts';
import { countsThings, isMeasure } from '../../term-facts.ts';
import { countOf } from '../measures/counts.ts';
import { asCondition, inPlaceOf, isNoun, type Rule, rule } from '../rule.ts';
import { impliedBy } from './implied-column.ts';
import { comparable, quantityOf } from './subject.ts';
import { against, onOneScale } from './threshold.ts';

/** Ranges and bounds whose column is named. */
export const BOUND_RULES: Rule[] = [
  rule('a range', ['between', 'number', 'number'], ([between, low, high], scene, around) => {
    const { before, after } = around;
    const [previous, next] = [before.at(-1), after[0]];
    const follows =
      next && isTight(next) && (next.kind === 'term' || next.kind === 'entity') ? quantityOf(next, scene) : undefined;
    const precedes =
      previous?.kind === 'term' && comparable(previous, between, scene, { ...around, before: before.slice(0, -1) })
        ? previous.expr
        : undefined;
    const of = follows ?? precedes ?? impliedBy(high, scene, around);
    const ends =
      of &&
      [{ ...low, unit: low.unit ?? high.unit, percent: low.percent ?? high.percent }, high].map((end) =>
        onOneScale(of, end, scene),
      );
    if (!ends?.[0] || !ends[1] || !leads(high, 'and', 'to', 'comma')) return undefined;
    const [from, to] = [ends[0][1], ends[1][1]].sort((a, b) => a - b) as [number, number];
    const source = follows ? after.shift() : precedes ? before.pop() : undefined;
    const range = asCondition({ kind: 'between', of: ends[1][0], low: literal(from), high: literal(to) });
    return [{ ...inPlaceOf(precedes && !follows && source ? source : between, range), modifiers: source?.modifiers }];
  }),
  rule(
    'a range without its word',
    ['term', 'number', 'number'],
    ([of, low, high]) =>
      (leads(high, 'to') || (high.lead.join() === 'comma' && high.at.start - low.at.end <= 1)) &&
      continues(low) && [of, inPlaceOf({ ...low, lead: [] }, { kind: 'between' }), { ...low, lead: [] }, high],
  ),

  rule(
    'more than so many',
    ['comparator', 'number', ['term', 'entity', 'times', 'distinct']],
    ([bound, number, noun], scene, { before, after }) => {
      if (
        !(
          isTight(noun) ||
          noun.lead.join() === 'of' ||
          (noun.lead.join() === 'in' && noun.kind === 'term' && isMeasure(scene.schema, noun.expr))
        ) ||
        bound.trailing
      )
        return undefined;
      const previous = before.at(-1);
      // In Chinese the noun after "的" is what the whole clause describes.
      if (leads(noun, 'owns') && previous?.kind === 'term' && isMeasure(scene.schema, previous.expr)) return undefined;
      if (
        noun.kind === 'times' &&
        previous?.kind === 'term' &&
        continues(bound) &&
        !isAggregated(previous.expr) &&
        countsThings(scene.schema, previous.expr)
      )
        return [bound, number];
      const counted = noun.kind === 'distinct' ? after[0] : noun;
      if (counted?.kind === 'term' && counted.verbal && previous?.kind === 'term') return undefined;
      const own =
        counted?.kind === 'times'
          ? countRows()
          : counted?.kind === 'term' || counted?.kind === 'entity'
            ? noun.kind === 'distinct'
              ? countOf(counted, scene, true)
              : quantityOf(counted, scene)
            : undefined;
      if (
        !own ||
        (bound.by && !same(bound.by, own)) ||
        (number.currency && isAggregated(own)) ||
        (number.unit && isAggregated(own))
      )
        return undefined;
      const averaged = previous?.kind === 'aggregate' && !isAggregated(own) ? aggregate(previous.fn, own) : undefined;
      const restated =
        previous?.kind === 'term' &&
        continues(bound) &&
        !leads(bound, 'with', 'verb') &&
        (same(previous.expr, own) || (previous.expr.kind === 'aggregate' && same(previous.expr.of, own))) &&
        before.slice(0, -1).some(isNoun);
      const condition = against(averaged ?? (restated ? previous.expr : own), bound.op, number, scene);
      if (!condition) return undefined;
      if (noun.kind === 'distinct') after.shift();
      const opening = averaged || restated ? before.pop() : undefined;
      return [{ ...inPlaceOf(opening ?? bound, condition), modifiers: counted?.modifiers }];
    },
  ),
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
      if (
        !by ||
        (previous?.kind === 'term' &&
          (same(previous.expr, by) ||
            (leads(previous, 'with') && leads(bound, 'is') && !leads(bound, 'that', 'and')))) ||
        !(leads(other, 'than') || other.kind === 'number')
      )
        return undefined;
      return [inPlaceOf(bound, { kind: 'term', expr: by }, 'with'), { ...bound, lead: [], open: false }, other];
    },
  ),
];

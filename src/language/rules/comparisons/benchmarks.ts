import type { Comparator, Condition, Expr } from '../../../protocol/query.ts';
import {
  aggregate,
  arithmetic,
  benchmark,
  compare,
  countRows,
  isAggregated,
  isPeriod,
  literal,
  nodesOf,
  same,
} from '../../expressions.ts';
import { continues, type Item, isTight, leads } from '../../item.ts';
import type { Scene } from '../../scene.ts';
import { asNumber, isMeasure, isTime } from '../../term-facts.ts';
import { type Around, asCondition, inPlaceOf, isNoun, type Rule, rule } from '../rule.ts';
import { impliedBy } from './implied-column.ts';
import { comparable } from './subject.ts';

/** "above the average …": what follows the benchmark narrows the benchmark, and a period narrows both sides. */
function againstBenchmark(
  left: Expr,
  op: Comparator,
  reference: Item<'term' | 'aggregate'>,
  scene: Scene,
  { before, after }: Around,
): Item[] | undefined {
  const plain = left.kind === 'aggregate' && left.of ? left.of : left;
  const figure =
    reference.kind === 'term'
      ? reference.expr
      : reference.fn === 'mean' || reference.fn === 'median'
        ? aggregate(reference.fn, asNumber(scene.schema, plain) ?? plain)
        : undefined;
  if (!figure) return undefined;
  const stop = after.findIndex(
    (item) =>
      leads(item, 'owns') ||
      !(
        item.kind === 'condition' ||
        item.kind === 'entity' ||
        (item.kind === 'term' && (!isMeasure(scene.schema, item.expr) || leads(item, 'their', 'own')))
      ) ||
      !continues(item) ||
      !(leads(item, 'of', 'in', 'from', 'that', 'with', 'is', 'it') || isTight(item)),
  );
  const tail = after.splice(0, stop < 0 ? after.length : stop);
  const ownGroup = tail.find((item) => item.kind === 'term' && leads(item, 'own', 'their', 'it'));
  const conditionsIn = (items: Item[]): Condition[] =>
    items
      .flatMap((item) => [...(item.modifiers ?? []), ...(item.kind === 'condition' ? [item] : [])])
      .map(({ condition }) => condition);
  const periods = leads(reference, 'overall') ? [] : conditionsIn(before).filter(isPeriod);
  const narrowing = conditionsIn([reference, ...tail]);
  const isOfTotals =
    isAggregated(left) &&
    left.kind === 'aggregate' &&
    (left.fn !== 'mean' || (figure.kind === 'aggregate' && isAggregated(figure.of)));
  const isPerGroup =
    ownGroup?.kind === 'term' && !(periods.length && isTime(scene.schema, nodesOf(ownGroup.expr).at(-1) as Expr));
  const right: Expr = isPerGroup
    ? { kind: 'window', fn: 'mean', of: left, per: [ownGroup.expr] }
    : isOfTotals && figure.kind === 'aggregate' && figure.fn === 'mean'
      ? { kind: 'window', fn: 'mean', of: left }
      : benchmark(figure, [...periods, ...narrowing]);
  const shared = narrowing
    .filter(isPeriod)
    .map((condition) => inPlaceOf({ ...reference, lead: ['in'], modifiers: undefined }, asCondition(condition)));
  return [inPlaceOf({ ...reference, modifiers: undefined }, asCondition(compare(op, left, right))), ...shared];
}

const withLeadOf = (first: Item, items: Item[] | undefined): Item[] | undefined =>
  items?.map((item, at) => (at ? item : { ...item, lead: first.lead, modifiers: first.modifiers }));

/** A column against an average, another column or another row. */
export const BENCHMARK_RULES: Rule[] = [
  rule(
    "a column against its group's average",
    ['term', 'comparator', 'term', 'aggregate'],
    ([subject, bound, group, fn], scene, { before }) => {
      if (isMeasure(scene.schema, group.expr) || !isTight(fn)) return undefined;
      // "months above the monthly average" are held against each other.
      const isAmongThemselves = before.some(
        (item) => item.kind === 'term' && same(item.expr, group.expr) && (item.plural || leads(item, 'which')),
      );
      return [
        subject,
        bound,
        { ...fn, lead: group.lead.filter((link) => link !== 'each') },
        ...(isAmongThemselves ? [] : [{ ...group, lead: ['of', 'own'] as const }]),
      ];
    },
  ),
  rule(
    'more rows than',
    ['comparator', 'entity', ['term', 'aggregate']],
    ([bound, rows, other]) =>
      bound.open === true &&
      leads(other, 'than') &&
      isTight(rows) && [bound, inPlaceOf(rows, { kind: 'term', expr: countRows(rows.table) }), other],
  ),
  rule(
    'a column against a benchmark',
    ['term', 'comparator', ['term', 'aggregate']],
    ([subject, bound, reference], scene, around) => {
      if (
        !comparable(subject, bound, scene, around) ||
        leads(reference, 'and', 'or', 'comma') ||
        (bound.open && !leads(reference, 'than'))
      )
        return undefined;
      if (reference.kind === 'aggregate' || isAggregated(reference.expr)) {
        const isSibling =
          reference.kind === 'term' &&
          isAggregated(subject.expr) &&
          !same(nodesOf(subject.expr).at(-1), nodesOf(reference.expr).at(-1));
        if (isSibling && !around.before.some(isNoun)) return undefined;
        return isSibling
          ? asCondition(compare(bound.op, subject.expr, reference.expr))
          : withLeadOf(
              subject,
              againstBenchmark(subject.expr, bound.op, reference, scene, {
                ...around,
                before: [...around.before, subject],
              }),
            );
      }
      const isLike = isTime(scene.schema, subject.expr)
        ? isTime(scene.schema, reference.expr)
        : isMeasure(scene.schema, reference.expr);
      return (
        isLike &&
        (around.before.some(isNoun) || around.after.some(isNoun) || scene.previous !== undefined) &&
        !same(subject.expr, reference.expr) &&
        asCondition(compare(bound.op, subject.expr, reference.expr))
      );
    },
  ),
  rule('above-average', ['comparator', ['term', 'aggregate']], ([bound, reference], scene, around) => {
    if ((bound.open && !leads(reference, 'than')) || leads(bound, 'comma')) return undefined;
    const named =
      reference.kind === 'term'
        ? reference.expr.kind === 'aggregate'
          ? (reference.expr.of ?? reference.expr)
          : undefined
        : undefined;
    const next = around.after[0];
    const later =
      next?.kind === 'term' && isMeasure(scene.schema, next.expr) && continues(next) ? next.expr : undefined;
    const previous = around.before.at(-1);
    if (
      previous?.kind === 'term' &&
      isAggregated(previous.expr) &&
      !around.before.slice(0, -1).some(isNoun) &&
      !/^count/.test(previous.expr.kind === 'aggregate' ? previous.expr.fn : '')
    )
      return undefined;
    if (reference.kind === 'term' && !isAggregated(reference.expr)) return undefined;
    const subject =
      named ?? later ?? (reference.kind === 'aggregate' ? impliedBy(undefined, scene, around) : undefined);
    if (later && !named) around.after.shift();
    return subject && withLeadOf(bound, againstBenchmark(subject, bound.op, reference, scene, around));
  }),
  rule(
    "a column against another row's",
    ['term', 'comparator', ['condition', 'entity']],
    ([subject, bound, other], scene, around) => {
      const asksHowMuch = scene.cues.has('howMuch') || around.before.some(({ kind }) => kind === 'condition');
      const isWhole = other.kind === 'entity' && !other.modifiers && around.after[0]?.kind !== 'condition';
      if (isWhole)
        return (
          subject.expr.kind === 'aggregate' &&
          subject.expr.fn === 'mean' &&
          leads(other, 'than') &&
          asCondition(compare(bound.op, subject.expr, benchmark(subject.expr, [])))
        );
      if (
        !comparable(subject, bound, scene, around) ||
        !leads(other, 'than') ||
        isAggregated(subject.expr) ||
        asksHowMuch ||
        !around.before.some(isNoun)
      )
        return undefined;
      const isAny = leads(other, 'some');
      const figure = aggregate(bound.op.startsWith('>') !== isAny ? 'max' : 'min', subject.expr);
      around.after.unshift({ ...other, lead: ['of'] });
      return withLeadOf(
        subject,
        againstBenchmark(
          subject.expr,
          bound.op,
          inPlaceOf({ ...other, modifiers: undefined }, { kind: 'term', expr: figure }) as Item<'term'>,
          scene,
          around,
        ),
      );
    },
  ),
];

/** Benchmarks that come from the last answer or from a multiple. */
export const DERIVED_BENCHMARK_RULES: Rule[] = [
  rule('more than the last answer', ['comparator'], ([bound], { previous, trailing, schema }, { before, after }) => {
    const figure =
      previous?.outputs.length === 1 && previous.groups.length === 0 ? previous.outputs[0]?.expr : undefined;
    if (
      !trailing.includes('it') ||
      figure?.kind !== 'aggregate' ||
      !figure.of ||
      after.some((item) => item.kind !== 'term')
    )
      return undefined;
    const named = [after.pop(), before.at(-1)].find((item) => item?.kind === 'term' && isMeasure(schema, item.expr));
    const left = bound.by ?? (named?.kind === 'term' ? named.expr : figure.of);
    return asCondition(
      compare(bound.op, left, benchmark(figure, previous?.filters.map(({ condition }) => condition) ?? [])),
    );
  }),
  rule(
    'a multiple of a benchmark',
    ['term', 'comparator', 'multiple', ['term', 'aggregate']],
    ([subject, bound, { value }, reference]) => [
      { ...subject, expr: arithmetic('/', subject.expr, literal(value)) },
      bound,
      reference.kind === 'term'
        ? reference
        : inPlaceOf(reference, { kind: 'term', expr: aggregate(reference.fn, subject.expr) }),
    ],
  ),
];

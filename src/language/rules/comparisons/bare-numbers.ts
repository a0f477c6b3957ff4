import { arithmetic, isAggregated, nodesOf, testedBy } from '../../expressions.ts';
import { isTight, leads } from '../../item.ts';
import { traitsOf } from '../../lexicon/table-traits.ts';
import { countsThings, isMeasure, unitOf } from '../../term-facts.ts';
import { inPlaceOf, isNoun, type Rule, rule } from '../rule.ts';
import { impliedBy } from './implied-column.ts';
import { against } from './threshold.ts';

/** Numbers whose column or comparator goes unsaid. */
export const BARE_NUMBER_RULES: Rule[] = [
  rule('by a margin', ['condition', 'comparator', 'number'], ([{ condition }, bound, number], scene) => {
    if (
      !leads(bound, 'by') ||
      condition.kind !== 'compare' ||
      condition.right.kind === 'literal' ||
      !/[<>]/.test(condition.op)
    )
      return undefined;
    const [more, less] = condition.op.startsWith('>')
      ? [condition.left, condition.right]
      : [condition.right, condition.left];
    const gap = arithmetic('-', more, less);
    return (
      bound.op.startsWith('>') &&
      against(number.percent ? arithmetic('/', gap, condition.right) : gap, bound.op, number, scene)
    );
  }),
  rule('a bare bound', ['comparator', 'number'], ([bound, number], scene, around) => {
    const last = around.before.at(-1);
    // "not shipped within 5 days" denies the whole phrase, which two conditions cannot say.
    if (
      last?.kind === 'condition' &&
      last.condition.kind === 'not' &&
      last.condition.condition.kind === 'in' &&
      bound.lead.length === 0 &&
      number.unit
    )
      return undefined;
    const subject =
      bound.trailing || leads(bound, 'by') || (bound.open && !leads(number, 'than'))
        ? undefined
        : impliedBy(number, scene, around);
    const previous = around.before.at(-1);
    const counted =
      subject ??
      (previous?.kind === 'term' &&
      isAggregated(previous.expr) &&
      !number.unit &&
      !number.currency &&
      !leads(bound, 'verb', 'with') &&
      around.before.length > 1
        ? previous.expr
        : undefined);
    return counted && against(counted, bound.op, number, scene);
  }),
  rule('a column at a number', ['term', 'number'], ([subject, number], scene, { after }) => {
    const next = after[0];
    const countsNext =
      isNoun(next) &&
      next.kind !== 'ask' &&
      isTight(next) &&
      !next.verbal &&
      !leads(next, 'owns') &&
      (number.lead.length > 0 || !leads(subject, 'with', 'in'));
    const states = number.lead.every((link) =>
      ['is', 'of', 'as', 'article', 'comma', 'to', 'in', 'with', 'both'].includes(link),
    );
    if (
      !states ||
      countsNext ||
      next?.kind === 'extreme' ||
      next?.kind === 'times' ||
      next?.kind === 'bins' ||
      (leads(subject, 'by', 'each', 'per') && number.lead.length > 0)
    )
      return undefined;
    if (isAggregated(subject.expr) && !leads(subject, 'with', 'that')) return undefined;
    return against(subject.expr, '=', number, scene);
  }),
  rule('a row by its number', ['entity', 'number'], ([entity, number], scene, { after }) => {
    const [key, more] = entity.table ? traitsOf(scene.schema, entity.table).key : [];
    return (
      key &&
      !more &&
      !entity.plural &&
      !entity.verbal &&
      number.lead.length === 0 &&
      number.value <= Number(scene.schema.column(key)?.stats.max ?? number.value) &&
      !(after[0] && isTight(after[0]) && isNoun(after[0])) &&
      against(key, '=', number, scene)
    );
  }),
  rule('another number for the same column', ['condition', 'number'], ([first, number], scene, { after }) => {
    const isEquality = nodesOf(first.condition).some((node) => node.kind === 'compare' && node.op === '=');
    const subject = testedBy(first.condition);
    const second =
      subject &&
      isEquality &&
      (!number.unit || unitOf(scene.schema, subject)?.unit === number.unit) &&
      leads(number, 'or', 'and', 'comma', 'versus') &&
      !(after[0] && isTight(after[0]))
        ? against(subject, '=', number, scene)
        : undefined;
    return second && [first, inPlaceOf(number, second)];
  }),
  rule('exactly so many', ['number', ['term', 'entity', 'times']], ([number, noun], scene, { before, after }) => {
    const isQuantity =
      noun.kind === 'term' &&
      isMeasure(scene.schema, noun.expr) &&
      (countsThings(scene.schema, noun.expr) || !noun.plural);
    const ranksLater = after.some(({ kind }) => kind === 'extreme') && !leads(number, 'with');
    if (
      !isTight(noun) ||
      ranksLater ||
      ['extreme', 'position'].includes(before.at(-1)?.kind ?? '') ||
      !(isQuantity || (leads(number, 'with', 'verb') && before.some(isNoun)) || noun.kind === 'times')
    )
      return undefined;
    return [inPlaceOf(number, { kind: 'comparator', op: '=' }), { ...number, lead: [] }, noun];
  }),
  rule('a number whose unit names its column', ['number'], ([number], scene, around) => {
    const subject =
      number.unit && (leads(number, 'is', 'with', 'verb') || around.before.at(-1)?.kind === 'not')
        ? impliedBy(number, scene, around)
        : undefined;
    return subject && against(subject, '=', number, scene);
  }),
];

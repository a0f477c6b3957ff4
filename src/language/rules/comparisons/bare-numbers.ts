import { arithmetic, isAggregated, nodesOf, testedBy } from '../../expressions.ts';
import { isTight, type Link, leads } from '../../item.ts';
import { traitsOf } from '../../lexicon/table-traits.ts';
import { countsThings, isMeasure, unitOf } from '../../term-facts.ts';
import { inPlaceOf, isNoun, type Rule, rule } from '../rule.ts';
import { impliedBy } from './implied-column.ts';
import { against } from './threshold.ts';

/** The links that may stand between a column and the number that it equals. */
const STATING_LINKS: Link[] = ['is', 'of', 'as', 'article', 'comma', 'to', 'in', 'with', 'both'];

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
    const followsDenial =
      last?.kind === 'condition' && last.condition.kind === 'not' && last.condition.condition.kind === 'in';
    // "not repaired within 5 days" denies the whole phrase, which two conditions cannot say.
    if (followsDenial && bound.lead.length === 0 && number.unit) return undefined;
    const canImply = !bound.trailing && !leads(bound, 'by') && (!bound.open || leads(number, 'than'));
    const implied = canImply ? impliedBy(number, scene, around) : undefined;
    if (implied) return against(implied, bound.op, number, scene);
    const followsTotal = last?.kind === 'term' && isAggregated(last.expr) && around.before.length > 1;
    const isPlain = !number.unit && !number.currency && !leads(bound, 'verb', 'with');
    return followsTotal && isPlain && against(last.expr, bound.op, number, scene);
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
    const states = number.lead.every((link) => STATING_LINKS.includes(link));
    const belongsToNext = countsNext || next?.kind === 'extreme' || next?.kind === 'times' || next?.kind === 'bins';
    const isGroup = leads(subject, 'by', 'each', 'per') && number.lead.length > 0;
    if (!states || belongsToNext || isGroup) return undefined;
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
    if (!subject || !isEquality) return undefined;
    const unitFits = !number.unit || unitOf(scene.schema, subject)?.unit === number.unit;
    const isListed = leads(number, 'or', 'and', 'comma', 'versus') && !(after[0] && isTight(after[0]));
    const second = unitFits && isListed && against(subject, '=', number, scene);
    return second && [first, inPlaceOf(number, second)];
  }),
  rule('exactly so many', ['number', ['term', 'entity', 'times']], ([number, noun], scene, { before, after }) => {
    const isQuantity =
      noun.kind === 'term' &&
      isMeasure(scene.schema, noun.expr) &&
      (countsThings(scene.schema, noun.expr) || !noun.plural);
    const ranksLater = after.some(({ kind }) => kind === 'extreme') && !leads(number, 'with');
    const isRanked = ranksLater || ['extreme', 'position'].includes(before.at(-1)?.kind ?? '');
    const isOwned = leads(number, 'with', 'verb') && before.some(isNoun);
    if (!isTight(noun) || isRanked || !(isQuantity || isOwned || noun.kind === 'times')) return undefined;
    // "at least 3 doors and 2 windows" asks for at least 2 windows.
    const last = before.at(-1);
    const followsMinimum =
      last?.kind === 'condition' && last.condition.kind === 'compare' && last.condition.op === '>=';
    const op = followsMinimum && number.lead.join() === 'and' ? '>=' : '=';
    return [inPlaceOf(number, { kind: 'comparator', op }), { ...number, lead: [] }, noun];
  }),
  rule('a number whose unit names its column', ['number'], ([number], scene, around) => {
    const subject =
      number.unit && (leads(number, 'is', 'with', 'verb') || around.before.at(-1)?.kind === 'not')
        ? impliedBy(number, scene, around)
        : undefined;
    return subject && against(subject, '=', number, scene);
  }),
];

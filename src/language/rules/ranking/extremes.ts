import type { Expr } from '../../../protocol/query.ts';
import { aggregate, countRows, isAggregated, nodesOf, same } from '../../expressions.ts';
import { unplaced } from '../../impasse.ts';
import { continues, type Item, isTight, leads } from '../../item.ts';
import type { Scene } from '../../scene.ts';
import { asNumber, isMeasure } from '../../term-facts.ts';
import { lessIsBetter } from '../judgement.ts';
import { countOf } from '../measures/counts.ts';
import { type Around, inPlaceOf, isNoun, type Rule, rule } from '../rule.ts';

/** Something that a ranking could pick among: a noun that is no number and no group. */
function isRankable(item: Item | undefined, { schema }: Scene): boolean {
  return (
    isNoun(item) &&
    !leads(item, 'each', 'per', 'by') &&
    !(item.kind === 'term' && isAggregated(item.expr)) &&
    !(item.kind === 'term' && item.verbal && isMeasure(schema, item.expr))
  );
}

/** "the highest price" is a number; "the product with the highest price" is a product. */
function picksRows(extreme: Item<'extreme'>, by: Expr, scene: Scene, { before, after }: Around): boolean {
  if (
    extreme.count ||
    extreme.fraction ||
    extreme.offset ||
    (extreme.sense === 'rank' && !extreme.judges) ||
    (isAggregated(by) && extreme.sense !== 'bound')
  )
    return true;
  const next = after[0];
  if (
    scene.previous?.ranking &&
    (scene.cues.has('whatAbout') || scene.cues.has('instead') || leads(extreme, 'and')) &&
    before.length === 0
  )
    return true;
  if (extreme.sense === 'amount' && [...before, ...after].some((item) => item.kind === 'condition' && item.sides))
    return true;
  if (isRankable(next, scene) && next && isTight(next)) return true;
  if ([...before, ...after].some((item) => item.kind === 'ask' && item.about !== 'name')) return true;
  const hasSubject = before.some((item) => isRankable(item, scene));
  if (!hasSubject)
    return (
      after.some((item) => isRankable(item, scene) && leads(item, 'which')) ||
      (leads(extreme, 'which') && !leads(extreme, 'what')) ||
      (leads(extreme, 'with', 'verb') && (scene.previous !== undefined || scene.cues.has('which')))
    );
  if (leads(extreme, 'with', 'verb', 'that') && !(leads(extreme, 'which') && leads(extreme, 'comma', 'and', 'stop')))
    return true;
  return extreme.sense !== 'bound'
    ? continues(extreme)
    : leads(extreme, 'is', 'in', 'of', 'from') && continues(extreme) && before.some((item) => leads(item, 'which'));
}

function settle(extreme: Item<'extreme'>, by: Expr, scene: Scene, around: Around): Item[] {
  if (picksRows(extreme, by, scene, around)) return [{ ...extreme, by }];
  const isHigh = (extreme.end === 'high') !== (extreme.judges === true && lessIsBetter(scene.schema, by));
  return [inPlaceOf(extreme, { kind: 'term', expr: aggregate(isHigh ? 'max' : 'min', by) })];
}

function scaleOf(term: Item<'term'>, extreme: Item<'extreme'>, { schema }: Scene): Expr | undefined {
  if (extreme.by)
    return nodesOf(term.expr).some((node) => same(node, extreme.by)) && term.expr.kind !== 'period'
      ? (asNumber(schema, term.expr) ?? term.expr)
      : undefined;
  if (isMeasure(schema, term.expr)) return asNumber(schema, term.expr);
  if (extreme.sense !== 'bound' && extreme.sense !== 'value') return undefined;
  const role = schema.column(term.expr)?.role;
  return role === 'time'
    ? term.expr
    : role && term.expr.kind === 'column' && (extreme.sense === 'bound' || !term.plural)
      ? asNumber(schema, term.expr)
      : undefined;
}

/** What a "highest" or a "most" is measured by. */
export const EXTREME_RULES: Rule[] = [
  rule(
    'the most of a noun',
    ['extreme', ['entity', 'term', 'times', 'distinct']],
    ([extreme, noun], scene, { before, after }) => {
      if (
        extreme.sense !== 'amount' ||
        extreme.by ||
        !(isTight(noun) || noun.lead.join() === 'of') ||
        leads(noun, 'owns')
      )
        return undefined;
      if (noun.kind === 'term' && isMeasure(scene.schema, noun.expr)) return undefined;
      const counted = noun.kind === 'distinct' ? after[0] : noun;
      const hasSubject =
        before.some(isNoun) ||
        leads(extreme, 'with') ||
        (scene.previous !== undefined && counted?.kind === 'entity') ||
        after.some((item) => leads(item, 'which', 'by', 'each', 'per'));
      if (!hasSubject && isNoun(counted) && !(isNoun(after[0]) && isTight(after[0])))
        return [{ ...extreme, by: countRows() }, noun];
      const by =
        counted?.kind === 'times'
          ? countRows()
          : counted?.kind === 'term' || counted?.kind === 'entity'
            ? countOf(counted, scene, noun.kind === 'distinct')
            : undefined;
      if (by && noun.kind === 'distinct') after.shift();
      return by && { ...extreme, by };
    },
  ),
  rule(
    'the most common',
    ['extreme'],
    ([extreme]) => extreme.sense === 'common' && !extreme.by && { ...extreme, by: countRows() },
  ),
  rule('the highest of a column', ['extreme', 'term'], ([extreme, term], scene, around) => {
    const follows =
      isTight(term) ||
      term.lead.every((link) => link === 'of' || link === 'in' || link === 'article' || link === 'verb');
    const by =
      follows && extreme.sense !== 'common' && !(leads(term, 'owns') && !isMeasure(scene.schema, term.expr))
        ? scaleOf(term, extreme, scene)
        : undefined;
    if (
      !by &&
      extreme.by &&
      isTight(term) &&
      !isAggregated(extreme.by) &&
      isMeasure(scene.schema, term.expr) &&
      !leads(term, 'owns')
    )
      unplaced(extreme);
    if (!by || (extreme.by && isAggregated(extreme.by))) return undefined;
    if (
      extreme.by ||
      (by.kind === 'column' &&
        scene.schema.mentions(by.column, extreme.end === 'high' ? ['max', 'high'] : ['min', 'low']))
    )
      scene.cost -= 0.3;
    if (scene.schema.column(by)?.role === 'id') scene.cost += 0.8;
    return settle({ ...extreme, modifiers: term.modifiers }, by, scene, around);
  }),
  rule('a column at its highest', ['term', 'extreme'], ([term, extreme], scene, around) => {
    const next = around.after[0];
    const takesNext =
      next &&
      isTight(next) &&
      !leads(next, 'owns') &&
      (next.kind === 'entity' || next.kind === 'term') &&
      extreme.sense !== 'amount' &&
      extreme.lead.length > 0;
    const follows = extreme.lead.every(
      (link) => link === 'is' || link === 'article' || link === 'owns' || link === 'in' || link === 'their',
    );
    if (
      !follows ||
      takesNext ||
      around.after[0]?.kind === 'window' ||
      extreme.sense === 'common' ||
      !isMeasure(scene.schema, term.expr) ||
      (extreme.by && !same(extreme.by, term.expr))
    )
      return undefined;
    if (extreme.by && !around.before.some(isNoun)) return undefined;
    const lead = extreme.sense === 'bound' ? term.lead : [...term.lead, 'with' as const];
    return settle({ ...extreme, lead, modifiers: term.modifiers }, term.expr, scene, around);
  }),
];

import { GRAINS } from '../../protocol/period.ts';
import type { Expr } from '../../protocol/query.ts';
import { aggregate, countRows, isAggregated, nodesOf, same } from '../expressions.ts';
import { unplaced } from '../impasse.ts';
import { continues, type Item, isTight, leads } from '../item.ts';
import { traitsOf } from '../lexicon/table-traits.ts';
import { type Scene, timeOf } from '../scene.ts';
import { asNumber, isMeasure, isTime } from '../term-facts.ts';
import { lessIsBetter } from './judgement.ts';
import { countOf } from './measures.ts';
import { type Around, inPlaceOf, isNoun, type Rule, rule } from './rule.ts';
import { byGrain } from './time.ts';

const isCount = (number: Item<'number'>): boolean =>
  Number.isInteger(number.value) && number.value > 0 && !number.percent && !number.currency;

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

/** Highest and lowest, first and last. */
export const RANKING_RULES: Rule[] = [
  rule(
    'which end is rank 1',
    ['number', 'comparator', 'extreme'],
    ([one, { op }, { end }]) =>
      one.value === 1 && op === '=' && { kind: 'sort', direction: end === 'high' ? 'desc' : 'asc' },
  ),
  rule(
    'which end is rank 1',
    ['number', 'extreme'],
    ([one, end]) =>
      one.value === 1 &&
      !one.spoken &&
      leads(end, 'is', 'in') && { kind: 'sort', direction: end.end === 'high' ? 'desc' : 'asc' },
  ),
  rule('which end is rank 1', ['extreme'], ([end], _, { before, after }) => {
    const one = after
      .slice(0, 3)
      .findIndex((item) => (item.kind === 'number' || item.kind === 'ordinal') && item.value === 1);
    if (
      one < 0 ||
      !before.some((item) => item.kind === 'window' && item.fn === 'rank') ||
      !leads(end, 'comma', 'gloss', 'with', 'stop')
    )
      return undefined;
    after.splice(0, one + 1);
    return { kind: 'sort', direction: end.end === 'high' ? 'desc' : 'asc' };
  }),
  rule('the greater of two', ['comparator'], ([bound], { cues }, { before, after }) => {
    const hasOptions = [...before, ...after].some((item) =>
      [item, ...(item.modifiers ?? [])].some(
        (part) => part.kind === 'condition' && (part.joined === 'or' || (part.joined === 'and' && cues.has('which'))),
      ),
    );
    return (
      bound.open === true &&
      !cues.has('than') &&
      (hasOptions || (before.length === 0 && cues.has('which'))) && [
        inPlaceOf(
          bound,
          {
            kind: 'extreme',
            end: bound.op === '>' ? 'high' : 'low',
            sense: 'amount',
            by: bound.by,
            judges: bound.judges,
          },
          'with',
        ),
      ]
    );
  }),
  rule(
    'first or last by a date',
    ['term', 'position'],
    ([time, { pick, count, lead }], { schema }) =>
      isTime(schema, time.expr) &&
      pick !== 'random' &&
      lead.length === 0 && [
        inPlaceOf(
          time,
          { kind: 'extreme', end: pick === 'first' ? 'low' : 'high', sense: 'value', by: time.expr, count },
          'verb',
        ),
      ],
  ),
  rule(
    'a noun and then the most',
    ['entity', 'extreme'],
    ([rows, extreme], { language }, { after }) =>
      extreme.sense === 'amount' &&
      !extreme.by &&
      extreme.lead.every((link) => link === 'with') &&
      !(after[0] && isTight(after[0]) && !leads(after[0], 'owns')) &&
      !rows.verbal &&
      (extreme.lead.length === 0 || (leads(rows, 'which') && !after.some(isNoun) && language === 'zh')) && [
        inPlaceOf(rows, { ...extreme, by: countRows(rows.table) }, 'with'),
      ],
  ),
  rule(
    'more by how much',
    ['comparator', 'term'],
    ([bound, amount], { language }, { after }) =>
      language === 'zh' &&
      bound.open === true &&
      same(amount.expr, countRows()) &&
      after.length === 0 && [{ ...bound, lead: [...bound.lead, 'howMuch'] }],
  ),
  rule(
    'the top fraction',
    ['extreme', 'number'],
    ([end, { percent, value }]) =>
      percent === true && value > 0 && value < 100 && end.sense === 'rank' && { ...end, fraction: value / 100 },
  ),
  rule('the top so many', [['extreme', 'position'], 'number'], ([end, number], scene) => {
    if (end.count || !isTight(number) || !isCount(number)) return undefined;
    // "top 5 days" counts the days; they are not a length of time.
    const grain = GRAINS.find((name) => name === number.unit);
    if (!number.unit) return { ...end, count: number.value };
    return (
      end.kind === 'extreme' &&
      grain && [
        { ...end, count: number.value },
        inPlaceOf(number, { kind: 'term', expr: byGrain(timeOf(scene), grain, scene), plural: true }),
      ]
    );
  }),
  rule(
    'so many at the top',
    ['number', ['extreme', 'position']],
    ([number, end], _, { before }) =>
      !(isNoun(before.at(-1)) && number.lead.length === 0) &&
      !end.count &&
      isTight(end) &&
      isCount(number) &&
      !number.unit && { ...end, count: number.value },
  ),
  rule(
    'the second highest',
    ['ordinal', 'extreme'],
    ([place, end]) => isTight(end) && { ...end, count: 1, offset: place.value - 1 },
  ),
  rule(
    'the top of the highest',
    [['extreme', 'position'], 'extreme'],
    ([first, second]) =>
      (first.kind === 'position'
        ? first.pick === 'first'
        : first.sense === 'rank' && first.end === 'high' && !first.by) &&
      isTight(second) && { ...second, count: first.count ?? second.count },
  ),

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

/** "sorted by", with its direction before or after. */
export const SORTING_RULES: Rule[] = [
  rule('two words for one order', ['sort', 'sort'], ([first, second]) => {
    const isSecondKey = first.by && second.by;
    const reverses = first.alphabetical && second.direction === 'desc';
    return (
      !isSecondKey && {
        kind: 'sort',
        by: first.by ?? second.by,
        direction: reverses ? 'desc' : (second.direction ?? first.direction),
        alphabetical: first.alphabetical || second.alphabetical,
      }
    );
  }),
  rule('an order of a column', ['sort', ['term', 'entity']], ([sort, key], scene, { before, after }) => {
    const introduces =
      leads(key, 'by', 'of') || key.lead.every((link) => ['article', 'their', 'refer', 'in', 'it'].includes(link));
    const isObject =
      !before.some(isNoun) &&
      !leads(key, 'by') &&
      (key.kind === 'entity' ||
        after.some(
          (item) =>
            leads(item, 'by', 'and', 'comma') || item.kind === 'sort' || (item.kind === 'entity' && leads(item, 'of')),
        ));
    if (sort.by) return key.kind === 'term' && same(key.expr, sort.by) && introduces && sort;
    if (!introduces || leads(key, 'each', 'per', 'and', 'comma')) return undefined;
    if (isObject || (!leads(key, 'by', 'of') && after.some((item) => leads(item, 'by')))) return undefined;
    const by =
      key.kind === 'term'
        ? key.expr
        : leads(key, 'by') && key.table
          ? key.plural
            ? countRows(key.table)
            : traitsOf(scene.schema, key.table).labels[0]
          : undefined;
    return (
      by && { ...sort, by: sort.alphabetical || isTime(scene.schema, by) ? by : (asNumber(scene.schema, by) ?? by) }
    );
  }),
  rule('a column and then its order', ['term', 'sort'], ([key, sort], scene, { before }) => {
    const isGrouping =
      before.some((item) => item.kind === 'term' && isMeasure(scene.schema, item.expr)) &&
      !before.some(({ kind }) => kind === 'sort') &&
      !isMeasure(scene.schema, key.expr);
    const hasOutput = before.some(isNoun) || scene.previous !== undefined;
    return (
      leads(key, 'by') &&
      !leads(key, 'each') &&
      !sort.by &&
      !isGrouping &&
      hasOutput &&
      !before.some(({ kind }) => kind === 'extreme') && { ...sort, by: key.expr }
    );
  }),
  rule(
    'a second key',
    ['sort', 'term'],
    ([sort, key], _, { after }) =>
      sort.by !== undefined &&
      leads(key, 'and', 'comma') &&
      !leads(key, 'show', 'list', 'also', 'which', 'each') &&
      (after.length === 0 || after[0]?.kind === 'sort') && [
        sort,
        inPlaceOf(key, {
          kind: 'sort',
          by: key.expr,
          direction: after.length === 0 && key.lead.join() === 'and' ? sort.direction : undefined,
        }),
      ],
  ),
];

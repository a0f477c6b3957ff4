import type { Condition } from '../../protocol/query.ts';
import { allOf, anyOf, columnsOf, isAggregated, isPeriod, negate, same, tablesOf, testedBy } from '../expressions.ts';
import { unplaced } from '../impasse.ts';
import { continues, type Item, isTight, leads, type Modifier } from '../item.ts';
import type { Scene } from '../scene.ts';
import { measureOf } from './operands.ts';
import { deniesOfGroup, lacks } from './presence.ts';
import { type Around, asCondition, inPlaceOf, isNoun, type Rule, rule } from './rule.ts';

/** Whether two conditions pick different values of one thing, so that no row could meet both. */
export function areAlternatives(a: Condition, b: Condition): boolean {
  const picks = (condition: Condition): boolean =>
    condition.kind === 'in' ||
    condition.kind === 'during' ||
    (condition.kind === 'compare' && condition.op === '=') ||
    (condition.kind === 'or' && condition.conditions.every(picks));
  const isOpen = (condition: Condition): boolean =>
    condition.kind === 'during' &&
    (/before|after/.test(condition.period.kind) ||
      (condition.period.kind === 'range' && !(condition.period.from && condition.period.to)));
  return picks(a) && picks(b) && !isOpen(a) && !isOpen(b) && same(testedBy(a), testedBy(b));
}

/** "above 40 and below 20" can only mean two sets of rows. */
export function exclude(a: Condition, b: Condition, { calendar }: Scene): boolean {
  const bound = (condition: Condition): [side: 'low' | 'high', at: number | string] | undefined => {
    if (condition.kind === 'compare' && condition.right.kind === 'literal' && /[<>]/.test(condition.op))
      return [condition.op.startsWith('>') ? 'low' : 'high', Number(condition.right.value)];
    if (condition.kind !== 'during' || (condition.period.kind !== 'before' && condition.period.kind !== 'after'))
      return undefined;
    const { period } = condition.period;
    return [
      condition.period.kind === 'after' ? 'low' : 'high',
      period.kind === 'calendar' ? period.start : calendar.today,
    ];
  };
  const [first, second] = [bound(a), bound(b)];
  if (!first || !second || first[0] === second[0] || !same(testedBy(a), testedBy(b))) return false;
  const [low, high] = first[0] === 'low' ? [first[1], second[1]] : [second[1], first[1]];
  return low >= high;
}

function joinedBy(
  first: Item<'condition'>,
  second: Item<'condition'>,
  scene: Scene,
  before: Item[],
): Modifier['joined'] {
  if (first.joined === 'versus') return 'versus';
  if (first.joined === 'or' || leads(second, 'or')) return 'or';
  if (first.joined === 'both' || scene.cues.has('both') || exclude(first.condition, second.condition, scene))
    return 'both';
  // "rainfall in May and in June" asks for two figures.
  const repeatsLead = leads(second, 'and') && leads(second, 'in', 'from') && leads(first, 'in', 'from');
  return repeatsLead && before.some((item) => measureOf(item, scene)) ? 'versus' : 'and';
}

function join(
  [first, second]: readonly [Item<'condition'>, Item<'condition'>],
  scene: Scene,
  { before, after }: Around,
): Modifier | undefined {
  const opposed = leads(second, 'versus', 'than');
  const isOpposite = same(negate(first.condition), second.condition);
  const related =
    areAlternatives(first.condition, second.condition) ||
    exclude(first.condition, second.condition, scene) ||
    isOpposite;
  const compared =
    scene.cues.has('compare') || scene.cues.has('split') || before.some(({ kind }) => kind === 'relation');
  const listed =
    leads(second, 'and', 'or', 'comma') ||
    (second.lead.length === 0 && !isPeriod(second.condition)) ||
    (leads(second, 'with', 'to', 'across') && (compared || before.concat(after).some(({ kind }) => kind === 'window')));
  if (!opposed && !(related && listed)) return undefined;
  if (opposed && !related && (first.modifiers || (after[0]?.kind === 'condition' && isTight(after[0]))))
    return undefined;
  const joined = opposed || compared || isOpposite ? 'versus' : joinedBy(first, second, scene, before);
  scene.cost -= related ? 0.3 : -0.3;
  const sides = [...(first.sides ?? [first.condition]), ...(second.sides ?? [second.condition])];
  return { kind: 'condition', condition: anyOf(sides), sides, joined };
}

const ALTERNATIVES = rule('alternatives', ['condition', 'condition'], join);

/** Values and periods, alone or in lists, and their place before a noun. */
export const QUALIFIER_RULES: Rule[] = [
  rule('a lone value implies its column', ['value'], ([{ column, values }]) => ({
    kind: 'condition',
    condition: { kind: 'in', of: column, values },
  })),
  ALTERNATIVES,
  rule('a thing and its opposite', ['condition', 'not'], ([first, not], _, { after }) => {
    const next = after[0];
    const repeats = next?.kind === 'condition' && same(next.condition, first.condition);
    const deniesNext =
      next && continues(next) && (isNoun(next) || ['condition', 'value', 'comparator'].includes(next.kind));
    if (!leads(not, 'versus', 'and', 'or', 'than') || repeats || deniesNext) return undefined;
    return {
      kind: 'condition',
      condition: anyOf([first.condition, negate(first.condition)]),
      sides: [first.condition, negate(first.condition)],
      joined: 'versus',
    };
  }),
  rule('with and without', ['not', ['term', 'condition']], ([not, thing], scene) => {
    if (!/with,(and|versus)(,compare)?$/.test(not.lead.join()) || !isTight(thing)) return undefined;
    const of = thing.kind === 'term' ? thing.expr : testedBy(thing.condition);
    // "sales with and without refunds" may ask for two totals that overlap, which sides cannot be.
    if (!of || (thing.kind === 'condition' && scene.schema.column(of)?.role !== 'flag')) return unplaced(not);
    const sides = [negate(lacks(of, scene)), lacks(of, scene)];
    return [{ kind: 'condition', condition: anyOf(sides), sides, joined: 'versus', at: thing.at, lead: ['with'] }];
  }),
  rule('not a value', ['not', 'condition'], ([not, { condition, lead }], scene, { before, after }) => {
    const next = after[0];
    // "no overdue loans" denies the loans, not their status.
    const deniesNoun =
      next?.kind === 'entity' &&
      isTight(next) &&
      (not.sense === 'no' || lead.some((link) => link === 'with' || link === 'verb'));
    if (deniesNoun || lead.includes('and')) return undefined;
    const [table] = tablesOf(condition);
    const isNever =
      not.sense === 'never' ||
      deniesOfGroup(not, testedBy(condition), before, scene) ||
      (not.sense === 'not' && lead.includes('with') && lead.includes('article'));
    if (isNever && table !== undefined)
      return [{ kind: 'absent', table, at: not.at, lead: not.lead, modifiers: [{ kind: 'condition', condition }] }];
    // What is left out is never what is asked for.
    return [
      inPlaceOf(
        not,
        { kind: 'condition', condition: negate(condition) },
        ...(not.sense === 'except' ? (['only', 'of'] as const) : []),
      ),
    ];
  }),
  rule(
    'more that is left out',
    ['condition', 'condition'],
    ([first, second]) =>
      first.condition.kind === 'not' &&
      leads(first, 'only') &&
      leads(first, 'of') &&
      second.condition.kind === 'in' &&
      leads(second, 'and', 'or') &&
      isTight({ ...second, lead: second.lead.filter((link) => !/^(and|n?or|comma)$/.test(link)) }) && [
        first,
        { ...second, condition: negate(second.condition), lead: ['only', 'of'] },
      ],
  ),
  rule('a condition before a noun', ['condition', ['term', 'entity']], ([modifier, noun], scene, { before }) => {
    const isFlagAsked =
      leads(modifier, 'by', 'per') && scene.schema.column(testedBy(modifier.condition))?.role === 'flag';
    const startsPhrase = !isTight(noun) || (leads(noun, 'article', 'their', 'all') && !leads(noun, 'owns'));
    if (startsPhrase || noun.verbal || isFlagAsked || isAggregated(modifier.condition)) return undefined;
    if (noun.kind === 'term' && leads(modifier, 'verb', 'is') && before.length > 0) return undefined;
    const { at, lead, modifiers = [], ...condition } = modifier;
    return [
      {
        ...noun,
        at: { start: at.start, end: noun.at.end },
        lead,
        modifiers: [...modifiers, condition, ...(noun.modifiers ?? [])],
      },
    ];
  }),
  rule(
    'one noun with two sets of conditions',
    [
      ['term', 'entity'],
      ['term', 'entity'],
    ],
    ([first, second], scene, around) => {
      const isSame =
        first.kind === 'term'
          ? second.kind === 'term' && same(first.expr, second.expr)
          : second.kind === 'entity' && first.table === second.table;
      const [a, b] = [first.modifiers?.at(-1), second.modifiers?.at(-1)];
      if (!isSame || !a || !b || !leads(second, 'and', 'or', 'versus', 'than', 'comma', 'to', 'with')) return undefined;
      const joined = join(
        [
          { ...a, at: first.at, lead: first.lead },
          { ...b, at: second.at, lead: second.lead },
        ],
        scene,
        around,
      );
      return (
        joined && [
          {
            ...first,
            modifiers: [...(first.modifiers ?? []).slice(0, -1), ...(second.modifiers ?? []).slice(0, -1), joined],
          },
        ]
      );
    },
  ),
];

/** After comparisons are built, they too can be negated and combined. */
export const CONNECTIVE_RULES: Rule[] = [
  ALTERNATIVES,
  rule('either of two conditions', ['condition', 'condition'], ([first, second], scene, { before, after }) => {
    if (!leads(second, 'or')) return undefined;
    // By now "neither" has gone into the first condition, unless it still stands before the pair.
    if (leads(second, 'nor') && before.at(-1)?.kind !== 'not')
      return [first, { ...second, condition: negate(second.condition), lead: ['and'] }];
    // "not signed or dated" may deny both, so the reading is confirmed.
    if (first.condition.kind === 'not' && second.condition.kind === 'in' && second.lead.join() === 'or')
      scene.cost += 1;
    // In "A and B or C and D" the pairs belong together; that is beyond a single pair.
    const [previous, next] = [before.at(-1), after[0]];
    const mirrors =
      previous?.kind === 'condition' &&
      next?.kind === 'condition' &&
      same(testedBy(previous.condition), testedBy(second.condition));
    if (mirrors) return undefined;
    return asCondition(anyOf([first.condition, second.condition]));
  }),
  rule('either of two pairs', ['condition', 'condition', 'condition', 'condition'], (four) => {
    const [a, b, c, d] = four.map(({ condition }) => condition) as [Condition, Condition, Condition, Condition];
    return (
      leads(four[2], 'or') &&
      same(columnsOf(a), columnsOf(c)) && {
        kind: 'condition',
        condition: anyOf([allOf([a, b]) ?? a, allOf([c, d]) ?? c]),
      }
    );
  }),
  rule(
    'not a condition',
    ['not', 'condition'],
    ([, { condition, lead }]) => !lead.includes('and') && { kind: 'condition', condition: negate(condition) },
  ),
];

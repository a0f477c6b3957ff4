import type { ColumnExpr, Condition, Expr } from '../../protocol/query.ts';
import {
  anyOf,
  columnsOf,
  compare,
  isAggregated,
  literal,
  negate,
  nodesOf,
  same,
  tablesOf,
  testedBy,
} from '../expressions.ts';
import { continues, type Item, isTight, leads, type Meaning, type Modifier } from '../item.ts';
import { namesRows, traitsOf } from '../lexicon/table-traits.ts';
import type { Scene } from '../scene.ts';
import { isMeasure, isTime } from '../term-facts.ts';
import { asCondition, inPlaceOf, isNoun, type Rule, rule } from './rule.ts';

const NONE = /^(none|no|nil|n\/a|无)$/i;

/** "no deposit" is a blank, a zero or a cell that says "none". */
export function lacks(of: Expr, { schema }: Scene): Condition {
  const column = schema.column(of);
  const blank: Condition = { kind: 'missing', of };
  if (column?.role === 'flag' && column.yes !== undefined) return negate({ kind: 'in', of, values: [column.yes] });
  const marks = column?.stats.values.filter((value) => NONE.test(String(value))) ?? [];
  if (marks.length) return anyOf([blank, { kind: 'in', of, values: marks }]);
  if (
    !isMeasure(schema, of) ||
    (column?.stats.exact && Number(column.stats.min) > 0) ||
    (column?.aggregate === 'mean' && column.stats.missing > 0)
  )
    return blank;
  const zero = compare('=', of, literal(0));
  return column?.stats.exact && column.stats.missing === 0 ? zero : anyOf([blank, zero]);
}

/** Whether some row may be without this, so that having it says something. */
export function canLack(of: Expr, { schema }: Scene): boolean {
  const column = schema.column(of);
  if (!column) return false;
  const { stats, role } = column;
  return (
    stats.missing > 0 ||
    !stats.exact ||
    role === 'flag' ||
    (role === 'measure' && Number(stats.min) === 0) ||
    stats.values.some((value) => /^none$/i.test(String(value)))
  );
}

/** The column that this item lists or counts, where each of its values stands in many rows of a ledger. */
export function groupNamedBy(item: Item | undefined, { schema }: Scene): ColumnExpr | undefined {
  if (item?.kind !== 'term' || leads(item, 'by', 'each', 'per', 'across')) return undefined;
  const expr = item.expr.kind === 'aggregate' && item.expr.fn === 'countDistinct' ? item.expr.of : item.expr;
  const isGroup = expr?.kind === 'column' && /^(category|id)$/.test(schema.column(expr)?.role ?? '');
  return isGroup && traitsOf(schema, expr.table).isLedger && !namesRows(schema, expr) ? expr : undefined;
}

/** "clients with no weddings" denies it of all of a client's rows, and not of one. */
export function deniesOfGroup(not: Item<'not'>, tested: Expr | undefined, before: Item[], scene: Scene): boolean {
  const group = groupNamedBy(before.at(-1), scene);
  const denies = not.sense === 'never' || (not.sense === 'no' && leads(not, 'with', 'verb'));
  return denies && tested?.kind === 'column' && group?.table === tested.table && !same(group, tested);
}

function inState(of: Expr, state: 'missing' | 'present'): Meaning {
  const blank: Condition = { kind: 'missing', of };
  return asCondition(state === 'missing' ? blank : negate(blank));
}

/** Blanks, and things that a row has or lacks. */
export const PRESENCE_RULES: Rule[] = [
  rule('not blank', ['not', ['missing', 'present']], ([, state]) => ({
    kind: state.kind === 'missing' ? 'present' : 'missing',
  })),
  rule('a column that is blank', ['term', ['missing', 'present']], ([{ expr, lead }, state], _, { before, after }) => {
    const describesNext =
      after[0]?.kind === 'term' && isTight(after[0]) && !leads(after[0], 'owns') && !leads(state, 'is');
    const isAsked = !before.some(isNoun) && leads(state, 'with') && lead.length === 0;
    return continues(state) && !isAggregated(expr) && !describesNext && !isAsked && inState(expr, state.kind);
  }),
  rule('a blank column', [['missing', 'present'], 'term'], ([state, column], _, { after }) => {
    // In "empty beds (beds minus patients)", the words name a formula and not blank cells.
    const namesFormula =
      state.kind === 'missing' &&
      nodesOf(after).some(({ kind }) => /operator|arithmetic/.test(kind)) &&
      columnsOf(after).some((other) => same(other, column.expr));
    return continues(column) && !isAggregated(column.expr) && !namesFormula && inState(column.expr, state.kind);
  }),
  rule(
    'a kind, excluded',
    [['condition', 'entity', 'term'], 'not'],
    ([kind, not], _, { after }) =>
      not.sense === 'except' &&
      continues(not) &&
      (!after[0] || leads(after[0], 'comma', 'stop')) &&
      (kind.kind === 'condition' || kind.modifiers !== undefined) && [
        { ...not, lead: kind.lead },
        { ...kind, lead: [] },
      ],
  ),
  rule('leaving out blanks', ['present'], ([state], _, { before, after }) => {
    if (!leads(state, 'comma') || after.length > 0) return undefined;
    const column = before.findLast((item) => item.kind === 'term' && item.expr.kind === 'column');
    return column?.kind === 'term' && inState(column.expr, 'present');
  }),
  rule(
    'leaving out rows that meet a condition',
    ['not', 'entity', ['condition', 'not']],
    ([not, rows, rest]) =>
      not.sense === 'except' &&
      continues(rest) &&
      !rows.modifiers &&
      !leads(rows, 'with', 'verb') && [
        { ...rows, lead: ['of'] },
        { ...not, lead: ['that'] },
        { ...rest, lead: [] },
      ],
  ),
  rule('leaving out rows of a kind', ['not', ['entity', 'term']], ([not, noun], scene, { before }) => {
    const [kind, ...others] = noun.modifiers ?? [];
    const leavesOut = not.sense === 'except' || (scene.previous !== undefined && before.length === 0);
    return (
      leavesOut &&
      kind &&
      others.length === 0 && [
        inPlaceOf(not, asCondition(negate(kind.condition))),
        { ...noun, lead: ['of'], modifiers: undefined },
      ]
    );
  }),
  rule(
    'none of a table',
    ['not', 'entity'],
    ([not, rows]) =>
      rows.table !== undefined &&
      !leads(rows, 'and', 'comma') &&
      (not.sense !== 'except' || leads(rows, 'with', 'that', 'verb')) && {
        kind: 'absent',
        table: rows.table,
        verbal: rows.verbal,
      },
  ),
  rule('none of a column', ['not', 'term'], ([not, column], scene, { before, after }) => {
    const next = after[0];
    const isCompared = next && continues(next) && ['comparator', 'between', 'number', 'match'].includes(next.kind);
    const isLeftOut = not.sense === 'except' && !leads(column, 'with');
    if (isCompared || isLeftOut || isAggregated(column.expr) || !continues(column) || column.modifiers)
      return undefined;
    const [home] = tablesOf(column.expr);
    const owner = before.findLast((item) => item.kind === 'entity')?.table;
    const facts = scene.schema.column(column.expr);
    const isOfOtherRows = home !== undefined && owner && !scene.schema.determines(owner, home);
    // A reader who has "never borrowed" has no loans, rather than one with a blank date.
    if (isOfOtherRows && !facts?.stats.missing && !isMeasure(scene.schema, column.expr))
      return { kind: 'absent', table: home };
    // An amount is tested by its total instead.
    if (home !== undefined && facts?.aggregate !== 'sum' && deniesOfGroup(not, column.expr, before, scene)) {
      const had: Modifier = { kind: 'condition', condition: negate(lacks(column.expr, scene)) };
      return [{ kind: 'absent', table: home, at: not.at, lead: not.lead, modifiers: [had] }];
    }
    const isEvent = column.verbal && isTime(scene.schema, column.expr);
    if (facts?.stats.exact && facts.stats.missing === 0 && facts.role !== 'measure') scene.cost += 0.6;
    return (
      (isEvent || not.sense === 'no' || not.sense === 'never' || leads(column, 'with', 'verb') || column.verbal) &&
      asCondition(lacks(column.expr, scene))
    );
  }),
  rule('a condition said again in brackets', ['condition', 'bracket', 'condition', 'bracket'], ([first, , second]) => {
    const tested = testedBy(first.condition);
    return tested !== undefined && JSON.stringify(first.condition) === JSON.stringify(second.condition) && first;
  }),
];

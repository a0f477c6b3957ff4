import type { Condition, Expr } from '../../protocol/query.ts';
import { anyOf, compare, isAggregated, literal, negate, tablesOf, testedBy } from '../expressions.ts';
import { continues, type Item, isTight, leads, type Meaning } from '../item.ts';
import { traitsOf } from '../lexicon/table-traits.ts';
import type { Scene } from '../scene.ts';
import { isMeasure, isTime } from '../term-facts.ts';
import { inPlaceOf, isNoun, type Rule, rule } from './rule.ts';

const test = (condition: Condition): Meaning => ({ kind: 'condition', condition });
const NONE = /^(none|no|nil|n\/a|无)$/i;

/** "no discount" is a blank, a zero or a cell that says "none". */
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

function searchable(noun: Item<'term' | 'entity'>, { schema }: Scene): Expr | undefined {
  if (noun.kind === 'term') return schema.column(noun.expr)?.type === 'text' ? noun.expr : undefined;
  const labels = noun.table === undefined ? [] : traitsOf(schema, noun.table).labels;
  return labels.length === 1 ? labels[0] : undefined;
}

/** Unquoted words are taken as text to search for only where the column may hold them. */
function occursIn(of: Expr, text: string, { schema }: Scene): boolean {
  const stats = schema.column(of)?.stats;
  return (
    !stats?.exact ||
    stats.values.length < stats.distinct ||
    stats.values.some((value) => String(value).toLowerCase().includes(text.toLowerCase()))
  );
}

const matching = (of: Expr, text: string, mode: Item<'match'>['mode'] = 'contains'): Meaning =>
  test({ kind: 'match', mode, of, text });

/** Text that a column holds. These come first, since the words searched for could be read as anything. */
export const TEXT_RULES: Rule[] = [
  rule('two words for containing', ['match', 'match'], ([first, second]) =>
    second.mode === 'contains' ? first : second,
  ),
  rule('text in a column', [['raw', 'quoted'], 'term'], ([text, column], scene, { before }) => {
    const of = searchable(column, scene);
    const cue = before.at(-1);
    if (
      !of ||
      !leads(column, 'in') ||
      (cue?.kind !== 'match' &&
        text.kind === 'raw' &&
        (!leads(text, 'with') || (text.text.includes(' ') && text.text === text.text.toLowerCase())) &&
        !(cue?.kind === 'not' && cue.sense === 'no'))
    )
      return undefined;
    if (text.kind === 'raw' && !occursIn(of, text.text, scene)) return undefined;
    if (cue?.kind === 'match') before.pop();
    const owner = before.findLast(({ kind }) => kind === 'entity');
    scene.cost -= owner && !tablesOf(of).includes(tablesOf(owner)[0] ?? '') ? 1.2 : 1.5;
    return [
      inPlaceOf(
        cue?.kind === 'match' ? cue : text,
        matching(of, text.text, cue?.kind === 'match' ? cue.mode : 'contains'),
      ),
    ];
  }),
  rule(
    'text in the name of something',
    [
      ['raw', 'quoted'],
      ['generic', 'ask'],
    ],
    ([text, name], scene, { before }) => {
      const owner = before.findLast((item) => item.kind === 'term' || item.kind === 'entity');
      const of = owner && searchable(owner, scene);
      if (!of || !(name.kind === 'ask' ? name.about === 'name' : name.after === 'any') || !leads(name, 'in'))
        return undefined;
      return [text, inPlaceOf(name, { kind: 'term', expr: of })];
    },
  ),
  rule(
    'a column that holds text',
    [['term', 'entity'], 'match', ['raw', 'quoted']],
    ([column, { mode }, searched], scene, { before, after }) => {
      const { text } = searched;
      const of = searchable(column, scene);
      if (
        !of ||
        (searched.kind === 'raw' && text === text.toLowerCase() && text.length > 1 && !occursIn(of, text, scene))
      )
        return undefined;
      scene.cost -= column.kind === 'term' ? 1.5 : 0.5;
      const isAsked =
        column.kind === 'entity' || !(before.some(isNoun) || after.some((item) => isNoun(item) && leads(item, 'owns')));
      return isAsked
        ? [column, inPlaceOf({ ...column, lead: ['that'], modifiers: undefined }, matching(of, text, mode))]
        : matching(of, text, mode);
    },
  ),
  rule(
    'a column that does not hold text',
    [['term', 'entity'], 'not', 'match', ['raw', 'quoted']],
    ([column, not, { mode }, { text }], scene, { before }) => {
      const of = searchable(column, scene);
      if (!of) return undefined;
      scene.cost -= 1.5;
      return [
        ...(column.kind === 'entity' || !before.some(isNoun) ? [column] : []),
        not,
        inPlaceOf({ ...not, lead: [] }, matching(of, text, mode)),
      ];
    },
  ),
  rule('a column that has a quotation', ['term', 'quoted'], ([column, text], scene) => {
    const of = searchable(column, scene);
    return of && leads(text, 'with') && leads(column, 'with', 'that') && matching(of, text.text);
  }),
  rule('other text in the same column', ['condition', 'quoted'], ([first, text]) => {
    const { condition } = first;
    return (
      condition.kind === 'match' &&
      leads(text, 'or', 'and') && [first, inPlaceOf(text, test({ ...condition, text: text.text }))]
    );
  }),
];

/** Blanks, and things that a row has or lacks. */
export const PRESENCE_RULES: Rule[] = [
  rule('not blank', ['not', ['missing', 'present']], ([, state]) => ({
    kind: state.kind === 'missing' ? 'present' : 'missing',
  })),
  rule('a column that is blank', ['term', ['missing', 'present']], ([{ expr, lead }, state], _, { before, after }) => {
    const describesNext =
      after[0]?.kind === 'term' && isTight(after[0]) && !leads(after[0], 'owns') && !leads(state, 'is');
    if (
      !continues(state) ||
      isAggregated(expr) ||
      describesNext ||
      (!before.some(isNoun) && leads(state, 'with') && lead.length === 0)
    )
      return undefined;
    return test(state.kind === 'missing' ? { kind: 'missing', of: expr } : negate({ kind: 'missing', of: expr }));
  }),
  rule(
    'a blank column',
    [['missing', 'present'], 'term'],
    ([state, column]) =>
      continues(column) &&
      !isAggregated(column.expr) &&
      test(
        state.kind === 'missing' ? { kind: 'missing', of: column.expr } : negate({ kind: 'missing', of: column.expr }),
      ),
  ),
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
    return column?.kind === 'term' && test(negate({ kind: 'missing', of: column.expr }));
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
        inPlaceOf(not, test(negate(kind.condition))),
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
    if (
      isCompared ||
      isAggregated(column.expr) ||
      !continues(column) ||
      column.modifiers ||
      (not.sense === 'except' && !leads(column, 'with'))
    )
      return undefined;
    const [home] = tablesOf(column.expr);
    const owner = before.findLast(({ kind }) => kind === 'entity');
    // A carrier that has "never shipped" has no shipments; it does not have one with a blank date.
    if (
      home !== undefined &&
      owner?.kind === 'entity' &&
      owner.table &&
      !scene.schema.determines(owner.table, home) &&
      !scene.schema.column(column.expr)?.stats.missing &&
      !isMeasure(scene.schema, column.expr)
    )
      return { kind: 'absent', table: home };
    const isEvent = column.verbal && isTime(scene.schema, column.expr);
    const facts = scene.schema.column(column.expr);
    if (facts?.stats.exact && facts.stats.missing === 0 && facts.role !== 'measure') scene.cost += 0.6;
    return (
      (isEvent || not.sense === 'no' || not.sense === 'never' || leads(column, 'with', 'verb') || column.verbal) &&
      test(lacks(column.expr, scene))
    );
  }),
  rule('a condition said again in brackets', ['condition', 'bracket', 'condition', 'bracket'], ([first, , second]) => {
    const tested = testedBy(first.condition);
    return tested !== undefined && JSON.stringify(first.condition) === JSON.stringify(second.condition) && first;
  }),
];

import type { AggregateFn, Condition, Expr } from '../../protocol/query.ts';
import {
  aggregate,
  allOf,
  anyOf,
  arithmetic,
  columnsOf,
  countRows,
  isAggregated,
  isPeriod,
  literal,
  replaceIn,
  same,
  tablesOf,
  testedBy,
  where,
} from '../expressions.ts';
import { unplaced } from '../impasse.ts';
import { continues, type Item, isTight, leads, type Meaning } from '../item.ts';
import { columnExpr } from '../lexicon/schema.ts';
import { traitsOf } from '../lexicon/table-traits.ts';
import type { Scene } from '../scene.ts';
import { aggregated, asNumber, countsThings, isContinuous, isMeasure, isTime, unitOf } from '../term-facts.ts';
import { HEADLINE_WORDS, PRODUCT_WORDS } from '../words/column-names.ts';
import { inPlaceOf, isNoun, type Rule, rule } from './rule.ts';

const term = (expr: Expr, vague?: boolean): Meaning => ({ kind: 'term', expr, vague });
const takes = (item: Item): boolean => isTight(item) || (continues(item) && !leads(item, 'than', 'to'));

function aggregateOf(
  { fn, percentile }: { fn: AggregateFn; percentile?: number },
  expr: Expr,
  scene: Scene,
): Expr | undefined {
  const { schema } = scene;
  const column = schema.column(expr);
  if (fn === 'percentile' && percentile === undefined) return undefined;
  if (isAggregated(expr))
    return fn === 'sum' || (expr.kind === 'aggregate' && expr.fn === fn)
      ? expr
      : { ...aggregate(fn, expr), percentile };
  if (
    column?.role === 'flag' &&
    column.yes !== undefined &&
    expr.kind === 'column' &&
    (fn === 'sum' || fn === 'mean')
  ) {
    const when: Condition = { kind: 'in', of: expr, values: [column.yes] };
    return fn === 'sum' ? where(countRows(expr.table), when) : { kind: 'rate', table: expr.table, when };
  }
  const number = asNumber(schema, expr);
  if (!number || (fn === 'sum' && column && column.role !== 'measure' && column.type !== 'text')) return undefined;
  if (column?.role === 'id') scene.cost += 1.2;
  return fn === 'percentile' ? { ...aggregate(fn, number), percentile } : aggregated(schema, number, fn);
}

export function countOf(noun: Item<'term' | 'entity'>, scene: Scene, distinct = false): Expr | undefined {
  const { schema } = scene;
  if (noun.kind === 'entity') return countRows(noun.table);
  const { expr } = noun;
  if (isAggregated(expr)) return expr;
  const column = schema.column(expr);
  if (noun.vague && !isMeasure(schema, expr)) scene.cost += 0.3;
  if (distinct || !isMeasure(schema, expr)) return aggregate('countDistinct', expr);
  if (countsThings(schema, expr) || expr.kind === 'duration') return expr;
  if (
    column?.type === 'integer' &&
    column.aggregate === 'sum' &&
    !noun.vague &&
    !schema.mentions(column.name, HEADLINE_WORDS)
  )
    return expr;
  scene.cost += 0.5;
  if (noun.plural && column?.type === 'integer' && !isContinuous(schema, expr)) return aggregate('countDistinct', expr);
  return noun.plural && column ? countRows(tablesOf(expr)[0]) : undefined;
}

/** The total of the one column among these tables that holds a quantity of goods. */
function quantityIn(tables: string[], { schema }: Scene): Expr | undefined {
  const isQuantity = (name: string): boolean =>
    (schema.mentions(name, ['quantity', 'unit']) || /^(数量|销量|件数)$/.test(name)) &&
    !schema.mentions(name, ['target', 'planned', 'price', 'cost', 'stock']);
  const [only, rival] = tables.flatMap((table) =>
    schema
      .table(table)
      .columns.filter(({ name, role }) => role === 'measure' && isQuantity(name))
      .map(({ name }) => columnExpr(table, name)),
  );
  return only && !rival ? aggregate('sum', only) : undefined;
}

function operand(item: Item<'term' | 'number'>, scene: Scene, totalled: boolean): Expr | undefined {
  if (item.kind === 'number') return literal(item.percent ? item.value / 100 : item.value);
  const number =
    scene.schema.column(item.expr)?.role === 'time' || scene.schema.column(item.expr)?.role === 'id'
      ? undefined
      : asNumber(scene.schema, item.expr);
  if (number?.kind === 'period' || number?.kind === 'part') return undefined;
  return number && totalled
    ? where(aggregated(scene.schema, number), allOf((item.modifiers ?? []).map(({ condition }) => condition)))
    : number;
}

function calculate(
  op: '+' | '-' | '*' | '/',
  left: Item<'term' | 'number'>,
  right: Item<'term' | 'number'>,
  scene: Scene,
  first: Item = left,
): Item[] | undefined {
  if (
    (left.kind === 'number' && (right.kind === 'number' || op === '+')) ||
    (op === '-' && right.kind === 'term' && same(right.expr, countRows())) ||
    (right.kind === 'number' && (right.unit || right.currency) && op === '/')
  )
    return undefined;
  // Conditions on one side narrow only that side: "2024 revenue minus 2023 revenue".
  const narrowed =
    right.modifiers !== undefined ||
    (left.modifiers !== undefined &&
      left.kind === 'term' &&
      right.kind === 'term' &&
      same(columnsOf(left.expr), columnsOf(right.expr)));
  const totalled = narrowed || [left, right].some((side) => side.kind === 'term' && isAggregated(side.expr));
  const [a, b] = [narrowed ? left : { ...left, modifiers: undefined }, right].map((side) =>
    operand(side, scene, totalled),
  );
  if (!a || !b || same(a, b)) return undefined;
  return [
    {
      ...term(arithmetic(op, a, b)),
      at: { start: first.at.start, end: right.at.end },
      lead: first.lead,
      modifiers: narrowed ? undefined : left.modifiers,
    },
  ];
}

/** An operator binds now unless a tighter one, or an aggregate on its right, has yet to. */
const binary = (name: string, ops: string): Rule =>
  rule(name, [['term', 'number'], 'operator', ['term', 'number']], ([left, operator, right], scene, { before }) => {
    const waits = leads(operator, 'comma') && before.slice(-2).some(({ kind }) => kind === 'operator');
    // "over" divides columns, but compares with a number.
    if (
      operator.op === '/' &&
      operator.at.end - operator.at.start === 4 &&
      (right.kind === 'number' ||
        (left.kind === 'term' && same(left.expr, countRows(tablesOf(left.expr)[0])) && !isAggregated(right.expr)))
    )
      return undefined;
    const awaitsAggregate = before.at(-1)?.kind === 'aggregate' && right.kind === 'term' && isAggregated(right.expr);
    return (
      ops.includes(operator.op) &&
      !waits &&
      !awaitsAggregate &&
      (isTight(right) || leads(right, 'of')) &&
      calculate(operator.op, left, right, scene)
    );
  });

const boundOf = (item: Item<'aggregate' | 'extreme'>): { fn: AggregateFn; percentile?: number } | undefined =>
  item.kind === 'aggregate'
    ? item
    : item.count || item.sense === 'common' || (item.sense === 'rank' && !item.judges)
      ? undefined
      : { fn: item.end === 'high' ? 'max' : 'min' };

/** Numbers computed from columns. */
export const MEASURE_RULES: Rule[] = [
  rule(
    'a percentile by its place',
    [['ordinal', 'number'], 'aggregate'],
    ([place, { fn, percentile }]) =>
      fn === 'percentile' &&
      percentile === undefined &&
      place.value > 0 &&
      place.value < 100 && { kind: 'aggregate', fn, percentile: place.value < 1 ? place.value : place.value / 100 },
  ),
  rule('a column in its own unit', ['term', 'unit'], ([measure, unit], { schema }) => {
    const own = unitOf(schema, measure.expr)?.unit;
    const isMoney = /dollar|yuan|euro/.test(unit.unit) && own === undefined;
    return isMeasure(schema, measure.expr) && (own === unit.unit || (isMoney && leads(unit, 'in'))) && measure;
  }),
  rule(
    'units of a column',
    ['unit', 'term'],
    ([unit, measure], { schema }) =>
      isMeasure(schema, measure.expr) &&
      continues(measure) &&
      (unitOf(schema, measure.expr)?.unit ?? unit.unit) === unit.unit &&
      measure,
  ),
  rule('an aggregate in brackets', ['term', 'bracket', 'aggregate', 'bracket'], ([of, , fn]) => [
    { ...fn, lead: of.lead },
    { ...of, lead: [] },
  ]),
  rule('a bracketed formula', ['bracket', 'term', 'bracket'], ([open, inner, close], _, { before, after }) => {
    if (
      open.side !== 'open' ||
      close.side !== 'close' ||
      !(isMeasure(_.schema, inner.expr) || before.at(-1)?.kind === 'count')
    )
      return undefined;
    const isOperand =
      ['operator', 'aggregate', 'count', 'extreme', 'bracket'].includes(before.at(-1)?.kind ?? 'operator') ||
      after[0]?.kind === 'operator';
    return [{ ...inner, lead: isOperand ? open.lead : [...open.lead, 'gloss'] }];
  }),
  rule('how many units of a measure', ['count', 'unit'], ([count, { unit }], { schema, focus }) => {
    const [only, rival] = (focus ? schema.table(focus).columns : [])
      .map(({ name }) => columnExpr(focus ?? '', name))
      .filter((expr) => isMeasure(schema, expr) && unitOf(schema, expr)?.unit === unit);
    return only && !rival && !leads(count, 'by') && [inPlaceOf(count, term(aggregate('sum', only)))];
  }),
  rule('the rate of a condition', ['condition', 'share'], ([{ condition, joined }, share], scene) => {
    const table = [scene.focus, ...tablesOf(condition)].find(
      (name) => name && tablesOf(condition).every((other) => scene.schema.determines(name, other)),
    );
    return (
      share.isRate === true &&
      isTight(share) &&
      !isPeriod(condition) &&
      joined !== 'versus' &&
      table !== undefined &&
      term({ kind: 'rate', table, when: condition })
    );
  }),
  rule(
    'one side less the other',
    ['condition', 'operator', 'condition'],
    ([first, { op }, second]) =>
      op === '-' &&
      same(testedBy(first.condition), testedBy(second.condition)) && [
        inPlaceOf(first, { kind: 'relation', op }),
        {
          ...first,
          condition: anyOf([first.condition, second.condition]),
          sides: [first.condition, second.condition],
          joined: 'versus',
          lead: [],
        },
      ],
  ),
  rule('how many times as much', ['count', 'times', 'comparator'], () => ({ kind: 'relation', op: '/' })),
  rule(
    'a z-score that is tested',
    ['term', 'window', ['comparator', 'between']],
    ([of, { fn }, test], { schema }) =>
      fn === 'zscore' && isMeasure(schema, of.expr) && [inPlaceOf(of, term({ kind: 'window', fn, of: of.expr })), test],
  ),
  rule(
    'a z-score that is tested',
    ['window', 'term', ['comparator', 'between']],
    ([window, of, test]) => window.fn === 'zscore' && [{ ...of, lead: window.lead }, { ...window, lead: [] }, test],
  ),
  rule(
    'a count of all rows',
    ['count', 'bracket', 'operator', 'bracket'],
    ([, , star]) => star.op === '*' && term(countRows()),
  ),
  rule(
    'two narrowed amounts',
    ['term', 'condition', 'operator', 'term', 'condition'],
    ([a, { kind, condition: first }, operator, b, { condition: second }], scene) =>
      calculate(
        operator.op,
        { ...a, modifiers: [...(a.modifiers ?? []), { kind, condition: first }] },
        { ...b, modifiers: [...(b.modifiers ?? []), { kind, condition: second }] },
        scene,
      ),
  ),
  binary('a product or a quotient', '*/'),
  binary('a sum or a difference', '+-'),
  rule(
    'an amount per unit of another',
    ['term', 'term'],
    ([amount, unit], scene) =>
      unit.lead.join() === 'per' &&
      [amount, unit].every(({ expr }) => isMeasure(scene.schema, expr)) &&
      ((scene.schema.column(unit.expr)?.aggregate === 'sum' &&
        (isContinuous(scene.schema, unit.expr) || countsThings(scene.schema, unit.expr))) ||
        (isAggregated(unit.expr) && isAggregated(amount.expr))) &&
      calculate('/', amount, unit, scene),
  ),

  rule('how many different', ['count', 'distinct', ['term', 'entity']], ([, , noun], scene) => {
    const expr = countOf(noun, scene, true);
    return expr && term(expr);
  }),
  rule(
    'how many different',
    ['distinct', 'count'],
    ([distinct, count]) =>
      isTight(count) && [
        { ...count, lead: distinct.lead },
        { ...distinct, lead: [] },
      ],
  ),
  rule('how many', ['count', ['term', 'entity']], ([count, noun], scene, { before }) => {
    const previous = before.at(-1);
    const isPostfix = isNoun(previous) && count.lead.length === 0 && noun.lead.length > 0 && !leads(noun, 'of');
    // "the phone number of the shop" counts nothing.
    if (
      previous?.kind === 'term' &&
      !previous.plural &&
      !previous.verbal &&
      count.lead.length === 0 &&
      !leads(previous, 'by', 'each', 'per') &&
      scene.language === 'en'
    )
      scene.cost += 0.8;
    const expr =
      takes(noun) &&
      !isPostfix &&
      !leads(noun, 'with', 'is', 'verb', 'that', 'in', 'from') &&
      !(noun.verbal && noun.kind === 'term')
        ? countOf(noun, scene)
        : undefined;
    return (
      expr &&
      (isAggregated(expr)
        ? term(expr)
        : [{ ...noun, kind: 'term', expr, plural: false, lead: [...count.lead, 'howMuch'] }])
    );
  }),
  rule('a count after its noun', [['term', 'entity'], 'count'], ([noun, count], scene, { before, after }) => {
    const follows =
      !count.leads &&
      !(isNoun(after[0]) && isTight(after[0]) && scene.language === 'en') &&
      count.lead.every((link) => link === 'owns' || link === 'with' || link === 'together') &&
      !noun.verbal;
    const isGroup =
      leads(noun, 'each', 'by', 'per') || (noun.kind === 'term' && scene.schema.column(noun.expr)?.role === 'category');
    const expr =
      follows && !isGroup && !before.some(({ kind }) => kind === 'comparator' || kind === 'not' || kind === 'missing')
        ? countOf(noun, scene)
        : undefined;
    return expr && term(expr);
  }),
  rule('how many of a product', ['count', 'condition'], ([count, { condition, lead }], scene) => {
    const { schema } = scene;
    const tested = testedBy(condition);
    const isProduct =
      tested?.kind === 'column' &&
      condition.kind === 'in' &&
      lead.length === 0 &&
      (schema.mentions(tested.column, PRODUCT_WORDS) || /^(产品|商品)/.test(tested.column));
    const tables = isProduct ? [tested.table, ...schema.childrenOf(tested.table)] : [];
    const quantity = quantityIn(tables, scene);
    return quantity && [inPlaceOf(count, term(quantity)), { kind: 'condition', condition, at: count.at, lead: ['in'] }];
  }),
  rule(
    'how many times',
    ['count', 'times'],
    ([count], _, { after }) => after[0]?.kind !== 'comparator' && [inPlaceOf(count, term(countRows()))],
  ),
  rule('how many goods', ['goods'], (_, scene) => term(quantityIn(scene.tables, scene) ?? countRows())),
  rule(
    'how much, after a total',
    ['term', 'count'],
    ([total, count]) =>
      total.expr.kind === 'aggregate' && count.lead.every((link) => link === 'is' || link === 'with') && total,
  ),
  rule(
    'a count of whatever is meant',
    ['count'],
    ([count], scene, { before }) =>
      !(count.leads && count.lead.length === 0 && before.at(-1)?.kind === 'term') &&
      !(
        before.at(-1)?.kind === 'aggregate' &&
        before.at(-2)?.kind === 'term' &&
        isMeasure(scene.schema, (before.at(-2) as Item<'term'>).expr)
      ) &&
      term(countRows()),
  ),

  rule('an aggregate for each period', ['aggregate', 'term', ['term', 'entity']], ([fn, period, noun], scene) => {
    if (!leads(period, 'own') || !leads(period, 'each') || !isTight(noun)) return undefined;
    const inner = noun.kind === 'entity' ? countRows(noun.table) : aggregated(scene.schema, noun.expr);
    const isOfTotals = fn.fn !== 'sum' && inner.kind === 'aggregate' && inner.fn !== 'mean';
    return isOfTotals ? [fn, inPlaceOf(noun, term(inner)), { ...period, lead: ['per'] }] : [fn, noun, period];
  }),
  rule(
    'the sum of two columns',
    ['aggregate', 'term', 'term'],
    ([fn, a, b], scene) =>
      fn.fn === 'sum' &&
      a.lead.includes('of') &&
      b.lead.join() === 'and' &&
      scene.cues.has('together') &&
      calculate('+', a, b, scene)?.toSpliced(0, 0, fn),
  ),
  rule('an aggregate of a column', ['aggregate', 'term'], ([fn, of], scene, { before }) => {
    const isBenchmark = before.at(-1)?.kind === 'comparator' && !isMeasure(scene.schema, of.expr);
    if (!takes(of) || isBenchmark || leads(of, 'in', 'from', 'with') || (of.verbal && isTime(scene.schema, of.expr)))
      return undefined;
    const expr = aggregateOf(fn, of.expr, scene);
    if (expr) return term(expr, of.vague);
    const role = scene.schema.column(of.expr)?.role;
    return (
      fn.fn === 'sum' &&
      of.plural === true &&
      role !== undefined &&
      role !== 'measure' &&
      term(aggregate('countDistinct', of.expr))
    );
  }),
  rule('an aggregate of rows', ['aggregate', 'entity'], ([fn, rows], scene, { before, after }) => {
    if (!takes(rows) || leads(rows, 'in', 'from') || before.at(-1)?.kind === 'comparator' || rows.table === undefined)
      return undefined;
    const { headline } = traitsOf(scene.schema, rows.table);
    if (headline && (rows.monetary || leads(fn, 'howMuch') || (fn.fn !== 'sum' && !rows.plural))) {
      scene.cost += 0.5;
      return term(aggregateOf(fn, headline, scene) ?? unplaced(rows));
    }
    if (rows.vague) return undefined;
    if (fn.fn !== 'sum' && !leads(after[0], 'per', 'each', 'by')) return undefined;
    scene.cost += 0.3;
    return term(aggregateOf(fn, countRows(rows.table), scene) ?? unplaced(rows));
  }),
  rule('aggregates that share a column', [['aggregate', 'extreme'], 'term'], ([first, next], scene) => {
    const { expr } = next;
    const bound = boundOf(first);
    if (
      !bound ||
      leads(next, 'by') ||
      expr.kind !== 'aggregate' ||
      !expr.of ||
      !(
        leads(next, 'and', 'comma', 'versus') ||
        (next.lead.length === 0 && /^m(ax|in)$/.test(expr.fn) && first.kind === 'extreme')
      )
    )
      return undefined;
    const shared = first.kind === 'extreme' ? aggregate(bound.fn, expr.of) : aggregateOf(bound, expr.of, scene);
    return shared && [inPlaceOf(first, term(shared)), next];
  }),
  rule(
    'a bound among aggregates',
    [['aggregate', 'extreme', 'term'], 'extreme', 'term'],
    ([first, bound, of], scene) => {
      const among = first.kind === 'term' ? isAggregated(first.expr) : first.kind === 'aggregate' || !first.by;
      const fn = boundOf(bound)?.fn;
      const number = isTime(scene.schema, of.expr) ? of.expr : asNumber(scene.schema, of.expr);
      if (
        !among ||
        !fn ||
        !number ||
        !takes(of) ||
        !(leads(bound, 'and', 'comma', 'versus') || (first.kind !== 'term' && bound.lead.length === 0)) ||
        leads(bound, 'with', 'verb', 'that')
      )
        return undefined;
      return (
        (!bound.by || same(bound.by, of.expr)) &&
        !isAggregated(of.expr) && [first, { ...inPlaceOf(bound, term(aggregate(fn, number))), modifiers: of.modifiers }]
      );
    },
  ),
  rule('an aggregate after its column', ['term', 'aggregate'], ([of, fn], scene, { before, after }) => {
    if (leads(fn, 'than', 'versus')) return undefined;
    const isTaken = isNoun(after[0]) && isTight(after[0]) && fn.lead.length > 0;
    if (!continues(fn) || isTaken || (before.at(-1)?.kind === 'comparator' && !isMeasure(scene.schema, of.expr)))
      return undefined;
    const expr =
      isMeasure(scene.schema, of.expr) && !(isAggregated(of.expr) && fn.fn !== 'sum' && !leads(after[0], 'per', 'each'))
        ? aggregateOf(fn, of.expr, scene)
        : undefined;
    return expr && term(expr);
  }),

  rule(
    'a relation between two numbers',
    ['relation', 'term', 'term'],
    ([relation, a, b], scene) =>
      leads(b, 'and', 'to', 'versus', 'across') && !leads(b, 'comma') && calculate(relation.op, a, b, scene, relation),
  ),
  rule(
    'a relation after two numbers',
    ['term', 'term', 'relation'],
    ([a, b, relation], scene) => leads(b, 'and', 'to') && isTight(relation) && calculate(relation.op, a, b, scene),
  ),
  rule(
    'one number as a share of another',
    ['term', 'share', 'term'],
    ([part, share, whole], scene) =>
      leads(share, 'as', 'is') &&
      leads(whole, 'of') &&
      [part, whole].every(({ expr }) => isMeasure(scene.schema, expr)) &&
      calculate('/', part, whole, scene),
  ),
  rule(
    'a part, then its whole, then the share',
    ['term', 'term', 'share'],
    ([part, whole], scene) =>
      leads(whole, 'is') &&
      [part, whole].every(({ expr }) => isMeasure(scene.schema, expr)) &&
      calculate('/', part, whole, scene),
  ),
  rule('a fraction of a column', [['number', 'multiple'], 'term'], ([factor, whole], scene, { before }) => {
    const isFactor = factor.kind === 'multiple' || (factor.percent === true && leads(whole, 'of'));
    if (!isFactor || before.at(-1)?.kind !== 'comparator' || !isMeasure(scene.schema, whole.expr) || !continues(whole))
      return undefined;
    return term(arithmetic('*', literal(factor.kind === 'number' ? factor.value / 100 : factor.value), whole.expr));
  }),
  rule(
    'so many times',
    ['number', 'operator'],
    ([{ value }, { op }], _, { after }) => op === '*' && after[0]?.kind === 'aggregate' && { kind: 'multiple', value },
  ),
  rule(
    'a blank counted as a number',
    ['missing', 'term', 'number'],
    ([, of, fill]) =>
      leads(fill, 'as', 'is') && [
        inPlaceOf(of, term({ kind: 'coalesce', of: of.expr, fallback: literal(fill.value) }), 'gloss'),
      ],
  ),
];

/** "treating a blank bonus as 0" applies to every use of that column. */
export function applyFills(items: Item[]): Item[] {
  const fills = items.flatMap((item) => (item.kind === 'term' && item.expr.kind === 'coalesce' ? [item.expr] : []));
  if (fills.length === 0) return items;
  return items.flatMap((item): Item[] => {
    if (item.kind !== 'term') return [item];
    return item.expr.kind === 'coalesce'
      ? []
      : [{ ...item, expr: replaceIn(item.expr, (expr) => fills.find(({ of }) => same(of, expr))) }];
  });
}

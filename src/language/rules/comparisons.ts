import type { Comparator, Condition, Expr } from '../../protocol/query.ts';
import {
  aggregate,
  arithmetic,
  benchmark,
  compare,
  countRows,
  isAggregated,
  isPeriod,
  literal,
  negate,
  nodesOf,
  same,
  tablesOf,
  testedBy,
} from '../expressions.ts';
import { continues, type Item, isTight, leads, type Meaning } from '../item.ts';
import { columnExpr } from '../lexicon/schema.ts';
import { traitsOf } from '../lexicon/table-traits.ts';
import type { Scene } from '../scene.ts';
import { asNumber, countsThings, isMeasure, isTime, unitOf } from '../term-facts.ts';
import { UNITS } from '../words/column-names.ts';
import { lessIsBetter } from './judgement.ts';
import { countOf } from './measures.ts';
import { type Around, inPlaceOf, isNoun, type Rule, rule } from './rule.ts';
import { isDurationUnit } from './time.ts';

const OPPOSITE: Record<Comparator, Comparator> = { '=': '!=', '!=': '=', '<': '>=', '<=': '>', '>': '<=', '>=': '<' };
const SCALES: [RegExp, number][] = [
  [/billion|\bbn\b/i, 1e9],
  [/亿/, 1e8],
  [/million|\bmn\b/i, 1e6],
  [/万/, 1e4],
  [/thousand|\b000s?\b|[ _(]k\)?$/i, 1e3],
];
const test = (condition: Condition): Meaning => ({ kind: 'condition', condition });

/** A column and a number on one scale: a percent meets a fraction, and hours meet minutes. */
function onOneScale(expr: Expr, number: Item<'number'>, scene: Scene): [Expr, number] | undefined {
  const { schema } = scene;
  if (expr.kind === 'duration' && isDurationUnit(number.unit)) return [{ ...expr, unit: number.unit }, number.value];
  const left = asNumber(schema, expr);
  if (!left) return undefined;
  const column = schema.column(expr.kind === 'aggregate' ? expr.of : expr);
  if (number.percent) {
    const isFraction = column ? column.unit === '%' || Number(column.stats.max) <= 1.5 : true;
    if (!isFraction && (column?.aggregate === 'sum' || Number(column?.stats.max) > 1000)) return undefined;
    return [left, isFraction ? Number((number.value / 100).toPrecision(12)) : number.value];
  }
  const scale = SCALES.find(([pattern]) => pattern.test(column?.name.replaceAll('_', ' ') ?? ''))?.[1];
  if (scale && number.value >= scale && Number(column?.stats.max) < number.value) return [left, number.value / scale];
  const [own, said] = [unitOf(schema, expr), UNITS.find(({ unit }) => unit === number.unit)];
  if (said?.unit === 'age' && own !== said) return undefined;
  if (!own || !said || own === said) {
    if (own && own === said) scene.cost -= 0.2;
    return [left, number.value];
  }
  return own.seconds && said.seconds ? [left, (number.value * said.seconds) / own.seconds] : undefined;
}

function against(expr: Expr, op: Comparator, number: Item<'number'>, scene: Scene): Meaning | undefined {
  const scaled = onOneScale(expr, number, scene);
  const column = scene.schema.column(expr);
  if (!scaled || (column?.role === 'time' && Number(column.stats.min) > 1000 && scaled[1] < 1000)) return undefined;
  // A reading under which no row could match is the less likely one, though never ruled out.
  if (
    op === '=' &&
    column?.stats.exact &&
    column.type !== 'text' &&
    (scaled[1] < Number(column.stats.min) || scaled[1] > Number(column.stats.max))
  )
    scene.cost += 0.5;
  // "grew in 2025 over 2024" holds two years, not a threshold.
  if (
    op !== '=' &&
    number.at.end - number.at.start === 4 &&
    number.value > 1990 &&
    number.value < 2100 &&
    number.value % 100 !== 0 &&
    column?.role === 'measure' &&
    scene.time
  )
    scene.cost += 0.8;
  if (op !== '=' && column && column.role !== 'measure' && column.role !== 'time') scene.cost += 0.5;
  return test(
    op === '!=' ? negate(compare('=', scaled[0], literal(scaled[1]))) : compare(op, scaled[0], literal(scaled[1])),
  );
}

/** What a bare "over 30" is about: a unit's only column, or else the last number column named. */
function impliedBy(number: Item<'number'> | undefined, scene: Scene, { before, after }: Around): Expr | undefined {
  const { schema, focus, previous, span } = scene;
  const last = before.at(-1);
  // A bound after "growth" or "share" is on that figure, not on a column near by.
  if (last?.kind === 'window' || last?.kind === 'share') return undefined;
  if (last?.kind === 'condition' && last.condition.kind === 'compare' && last.condition.op !== '=' && !number?.unit)
    return testedBy(last.condition);
  const isAmount = (expr: Expr | undefined): expr is Expr =>
    expr !== undefined && isMeasure(schema, expr) && !(expr.kind === 'aggregate' && /^count/.test(expr.fn));
  const named = [...before.toReversed(), ...after]
    .flatMap((item) => (item.kind === 'term' ? [item.expr] : []))
    .filter(isAmount)
    .map((expr) =>
      expr.kind === 'aggregate' && expr.of && !before.some((item) => leads(item, 'each', 'by', 'per', 'which'))
        ? expr.of
        : expr,
    );
  const measures = (focus ? schema.table(focus).columns : [])
    .map(({ name }) => columnExpr(focus ?? '', name))
    .filter((expr) => isMeasure(schema, expr));
  const said = UNITS.find(({ unit }) => unit === number?.unit);
  if (said) {
    const fits = (expr: Expr): boolean =>
      unitOf(schema, expr) === said || (said.unit === 'year' && unitOf(schema, expr)?.unit === 'age');
    const convertible = (expr: Expr): boolean =>
      said.seconds !== undefined && unitOf(schema, expr)?.seconds !== undefined;
    const [only, rival] = measures.filter(fits);
    const found = named.find(fits) ?? named.find(convertible) ?? (rival ? undefined : only);
    if (found || said.seconds)
      return (
        found ??
        (span && isDurationUnit(said.unit) && !measures.some(convertible)
          ? { kind: 'duration', unit: said.unit, ...span }
          : undefined)
      );
  }
  const bound = nodesOf(previous?.filters).findLast((node) => node.kind === 'compare' || node.kind === 'between');
  const earlier =
    (bound && testedBy(bound)) ??
    previous?.outputs.map(({ expr }) => expr).find((expr) => expr && isMeasure(schema, expr));
  const isMoney =
    number?.currency !== undefined ||
    (named.length === 0 &&
      !earlier &&
      number !== undefined &&
      number.value >= 1000 &&
      !number.unit &&
      measures.filter((expr) => Number(schema.column(expr)?.stats.max) > number.value).length > 0 &&
      measures.every(
        (expr) =>
          Number(schema.column(expr)?.stats.max) < number.value || /price|amount|revenue|cost/i.test(expr.column),
      )) ||
    /dollar|euro|yuan/.test(number?.unit ?? '');
  const priced = measures.filter(({ column }) => schema.mentions(column, ['price']));
  const people = last?.kind === 'entity' ? last.table : focus;
  const ages = (people === undefined ? [] : schema.table(people).columns)
    .filter(({ name }) => schema.words(name).at(-1) === 'age')
    .map(({ name }) => columnExpr(people ?? '', name));
  const isAge =
    traitsOf(schema, people).isPeople && !isMoney && number !== undefined && number.value < 110 && ages.length === 1;
  const plausible = named
    .filter(
      (expr) =>
        !(
          number &&
          number.value > 50 * Number(schema.column(expr)?.stats.max) &&
          !before.some((item) => leads(item, 'which'))
        ),
    )
    .find((expr) => !isAge || !number || !(Number(schema.column(expr)?.stats.min) > number.value * 3));
  const headline = focus === undefined ? undefined : traitsOf(schema, focus).headline;
  const range = schema.column(headline)?.stats;
  const isWithinHeadline =
    number !== undefined &&
    !number.unit &&
    !number.percent &&
    number.value >= 100 &&
    number.value > Number(range?.min) &&
    number.value < Number(range?.max) &&
    !before.some((item) => item.kind === 'term' && schema.column(item.expr)?.role === 'category');
  scene.cost += 0.4;
  const isLastGroup = before.some((item) =>
    previous?.groups.some(({ expr, table }) =>
      item.kind === 'term' ? same(expr, item.expr) : item.kind === 'entity' && table === item.table,
    ),
  );
  const isAged = isAge && last?.kind === 'entity' && !same(earlier, ages[0]) && !isLastGroup;
  const inherited = isLastGroup ? (earlier ?? countRows()) : plausible || isAged ? undefined : earlier;
  if (inherited && (isLastGroup || !before.some(isNoun) || scene.cues.has('refer') || scene.cues.has('only')))
    scene.borrowed = true;
  return (
    inherited ??
    (isAged ? ages[0] : plausible) ??
    (isMoney && focus
      ? (traitsOf(schema, focus).headline ?? (priced.length === 1 ? priced[0] : undefined))
      : isAge
        ? ages[0]
        : isWithinHeadline
          ? headline
          : undefined)
  );
}

/** What is compared in "more than 3 X": X itself when it is a number, else how many there are. */
function quantityOf(noun: Item<'term' | 'entity'>, scene: Scene): Expr | undefined {
  return noun.kind === 'term' && isMeasure(scene.schema, noun.expr) ? noun.expr : countOf(noun, scene);
}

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
    .map((condition) => inPlaceOf({ ...reference, lead: ['in'], modifiers: undefined }, test(condition)));
  return [inPlaceOf({ ...reference, modifiers: undefined }, test(compare(op, left, right))), ...shared];
}

const withLeadOf = (first: Item, items: Item[] | undefined): Item[] | undefined =>
  items?.map((item, at) => (at ? item : { ...item, lead: first.lead, modifiers: first.modifiers }));

/** A number column that a comparison may start from. */
function comparable(
  subject: Item<'term'>,
  comparator: Item<'comparator' | 'between'>,
  { schema }: Scene,
  { before, after }: Around,
): boolean {
  const { expr } = subject;
  const isAskedCount =
    expr.kind === 'aggregate' &&
    /^count/.test(expr.fn) &&
    !before.some(isNoun) &&
    !leads(subject, 'with', 'that') &&
    !after.some((item) => leads(item, 'owns') && isNoun(item));
  const named = comparator.kind === 'comparator' ? comparator.by : undefined;
  const isStray =
    (leads(comparator, 'verb') && !isMeasure(schema, expr) && !isTime(schema, expr)) ||
    (schema.column(expr)?.role === 'id' &&
      !leads(subject, 'with', 'that') &&
      before.length > 0 &&
      subject.vague === true);
  return (
    continues(comparator) &&
    !isAskedCount &&
    !isStray &&
    !leads(comparator, 'with') &&
    (!named || nodesOf(expr).some((node) => same(node, named))) &&
    (asNumber(schema, expr) !== undefined || isTime(schema, expr))
  );
}

export const COMPARISON_RULES: Rule[] = [
  rule('better or worse', ['comparator'], ([bound], { schema }, { before, after }) => {
    const measure = [after[0], ...before.toReversed()].find(
      (item) => item?.kind === 'term' && isMeasure(schema, item.expr),
    );
    return (
      bound.judges === true && {
        ...bound,
        judges: false,
        op: measure?.kind === 'term' && lessIsBetter(schema, measure.expr) ? (bound.op === '>' ? '<' : '>') : bound.op,
      }
    );
  }),
  rule(
    'a bound after its number',
    ['number', 'comparator'],
    ([number, bound]) =>
      bound.trailing &&
      isTight(bound) && [
        { ...bound, trailing: false, lead: number.lead },
        { ...number, lead: [] },
      ],
  ),
  rule(
    'a bound after its noun',
    ['number', ['term', 'entity', 'times'], 'comparator'],
    ([number, noun, bound]) =>
      bound.trailing &&
      isTight(bound) &&
      isTight(noun) && [{ ...bound, trailing: false, lead: number.lead }, { ...number, lead: [] }, noun],
  ),
  rule(
    'than another, more',
    ['term', ['term', 'number', 'aggregate'], 'comparator'],
    ([subject, other, bound]) =>
      bound.open === true && leads(other, 'than') && [subject, { ...bound, lead: [], open: false }, other],
  ),
  rule(
    'a bound said twice',
    ['comparator', 'comparator'],
    ([first, second]) => isTight(second) && first.op[0] === second.op[0] && { ...first, op: second.op },
  ),
  rule(
    'a column before its number',
    ['comparator', 'term', 'number'],
    ([bound, subject, number], { schema }) =>
      !leads(number, 'than') &&
      isTight(number) &&
      asNumber(schema, subject.expr) !== undefined &&
      (isTight(subject) || leads(subject, 'than')) && [
        { ...subject, lead: bound.lead },
        { ...bound, lead: [], open: false },
        number,
      ],
  ),
  rule(
    'not a bound',
    ['not', 'comparator'],
    ([not, bound]) => not.sense !== 'except' && !leads(bound, 'with', 'verb') && { ...bound, op: OPPOSITE[bound.op] },
  ),
  rule(
    'once or twice',
    ['multiple'],
    ([{ value }], _, { after }) =>
      value >= 1 &&
      !(after[0] && isTight(after[0])) && [
        inPlaceOf({ kind: 'times', at: { start: 0, end: 0 }, lead: ['with'] }, { kind: 'number', value }),
        { kind: 'times', at: { start: 0, end: 0 }, lead: [] },
      ],
  ),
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
    const range = test({ kind: 'between', of: ends[1][0], low: literal(from), high: literal(to) });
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
          ? test(compare(bound.op, subject.expr, reference.expr))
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
        test(compare(bound.op, subject.expr, reference.expr))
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
          test(compare(bound.op, subject.expr, benchmark(subject.expr, [])))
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
    return test(compare(bound.op, left, benchmark(figure, previous?.filters.map(({ condition }) => condition) ?? [])));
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

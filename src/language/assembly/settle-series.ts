import type { Grain, Period } from '../../protocol/period.ts';
import type { Comparator, Condition, Expr, WindowExpr } from '../../protocol/query.ts';
import { briefPhrases } from '../../query/describe.ts';
import { periodWords } from '../../query/period-words.ts';
import { planQuery } from '../../query/plan.ts';
import {
  aggregate,
  anyOf,
  arithmetic,
  columnsOf,
  compare,
  countRows,
  isAggregated,
  isPeriod,
  negate,
  same,
  tablesOf,
  testedBy,
  where,
} from '../expressions.ts';
import { unplaced } from '../impasse.ts';
import type { Filter, Intent } from '../intent.ts';
import { traitsOf } from '../lexicon/table-traits.ts';
import { byGrain, headingsOf, naturalGrain } from '../rules/time.ts';
import { type Scene, timeOf } from '../scene.ts';
import { aggregated, isMeasure, isTime } from '../term-facts.ts';

const DEFAULT_MOVING_SIZE = 3;

function grainOf(period: Period): Grain | undefined {
  if (period.kind === 'fiscal') return period.quarter ? 'quarter' : 'year';
  return period.kind === 'calendar' || (period.kind === 'relative' && !period.toDate) ? period.grain : undefined;
}

/** The dimension on which the sides of a comparison stand apart. */
function dimensionOf(sides: Condition[], scene: Scene): Expr {
  const [first] = sides;
  const tested = first && testedBy(first);
  const isShared = tested !== undefined && sides.every((side) => same(testedBy(side), tested));
  if (isShared && first?.kind === 'during' && tested.kind === 'column') {
    const [grain, other] = new Set(sides.map((side) => (side.kind === 'during' ? grainOf(side.period) : undefined)));
    if (grain && !other) return byGrain(tested, grain, scene);
  }
  const isOneEach = sides.every(
    (side) =>
      (side.kind === 'in' && (side.values.length === 1 || tested?.kind === 'column')) ||
      (side.kind === 'compare' && side.op === '='),
  );
  if (isShared && (isOneEach || scene.schema.column(tested)?.stats.distinct === 2)) return tested;
  return { kind: 'label', branches: sides.map((when) => ({ when, label: labelOf(when, scene) })) };
}

function labelOf(side: Condition, { schema, calendar, language, focus }: Scene): string {
  if (side.kind === 'during') return periodWords(side.period, calendar, language).name;
  if (side.kind === 'in' && side.of.kind === 'column') return side.values.join(', ');
  const from = tablesOf(side)[0] ?? focus ?? unplaced();
  return briefPhrases(planQuery({ from }, { catalog: schema.catalog, calendar, language })).condition(side);
}

/** "from 2019 to 2023", where a change is asked for, names its two ends. */
function endsOf({ condition, sides }: Filter): Condition[] | undefined {
  if (sides?.length === 2) return sides;
  if (condition.kind === 'in' && condition.values.length > 1)
    return [condition.values[0], condition.values.at(-1)].map((value) => ({ ...condition, values: [value ?? ''] }));
  if (condition.kind !== 'during' || condition.period.kind !== 'range') return undefined;
  const { from, to } = condition.period;
  return from && to ? [from, to].map((period) => ({ ...condition, period })) : undefined;
}

export function timeDimensionIn({ groups, outputs }: Intent, scene: Scene): Expr | undefined {
  return [...groups, ...outputs].find(
    ({ expr }) => expr && (expr.kind === 'period' || isTime(scene.schema, expr) || same(expr, headingsOf(scene))),
  )?.expr;
}

/** "A vs B" becomes a grouping; "how much more in A than B" stays for a subtraction. */
export function settleSides(intent: Intent, scene: Scene): void {
  const { schema } = scene;
  const rivals = intent.beats && intent.filters.findLast(({ sides }) => sides?.length === 2);
  if (intent.beats && rivals?.sides) {
    const figure = intent.outputs.find(({ expr }) => expr && isMeasure(schema, expr));
    const [subject] = intent.outputs;
    const named =
      figure?.expr ??
      (intent.mentions[0] ? countRows(intent.mentions[0]) : traitsOf(schema, scene.focus).headline) ??
      unplaced();
    const [first, second] = rivals.sides.map((side) => where(aggregated(schema, named), side)) as [Expr, Expr];
    intent.filters = intent.filters.map((filter) =>
      filter === rivals ? { condition: compare(intent.beats as Comparator, first, second), subject } : filter,
    );
    intent.outputs = [...intent.outputs.filter((noun) => noun !== figure), { expr: first }, { expr: second }];
    return;
  }
  const isChange =
    (intent.window?.fn === 'change' || intent.window?.fn === 'growth') &&
    !intent.window.lag &&
    !timeDimensionIn(intent, scene);
  const isAboutTime = ({ condition }: Filter): boolean =>
    isPeriod(condition) || same(testedBy(condition), headingsOf(scene));
  const spanning =
    isChange || intent.difference
      ? intent.filters.findLast((filter) => (filter.sides?.length === 2 || isAboutTime(filter)) && endsOf(filter))
      : undefined;
  if (spanning) {
    const ends = endsOf(spanning) ?? [];
    // A change runs from the earlier period to the later; "A more than B" takes B from A.
    const sides =
      isChange && isAboutTime(spanning)
        ? isPeriod(spanning.condition)
          ? ends.toSorted((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? 1 : -1))
          : ends.toReversed()
        : ends;
    intent.filters = intent.filters.map((filter) =>
      filter === spanning ? { condition: anyOf(sides), sides, joined: 'versus' } : filter,
    );
    intent.difference ??= '-';
    if (!isChange) intent.window = undefined;
    return;
  }
  const isFigure = intent.outputs.some(({ expr }) => expr && isMeasure(schema, expr)) || intent.share !== undefined;
  for (const filter of intent.filters) {
    const { sides, joined, condition } = filter;
    const tested = testedBy(condition);
    if (!sides || (joined === 'both' && !isFigure)) continue;
    const coversAll = condition.kind === 'in' && condition.values.length === schema.column(tested)?.stats.distinct;
    const isPick =
      intent.ranking !== undefined &&
      !intent.ranking.subject?.expr &&
      (joined !== 'and' || !intent.ranking.subject) &&
      (!intent.ranking.by || !intent.ranking.subject);
    const isListed =
      (joined === 'and' || joined === 'both') &&
      isFigure &&
      !intent.totalled &&
      (coversAll || (isPeriod(condition) && sides.every((side) => side.kind === 'during')) || scene.cues.has('each'));
    if (joined !== 'versus' && !isPick && !isListed) continue;
    const isCut = [...intent.groups, ...intent.outputs].some(({ expr }) => same(expr, tested));
    const dimension = dimensionOf(sides, scene);
    if (isPick && intent.ranking) intent.ranking.subject = { expr: dimension };
    if (isPick && !isCut) intent.outputs = [{ expr: dimension }, ...intent.outputs];
    else if (!isCut && !(isPeriod(condition) && timeDimensionIn(intent, scene)))
      intent.groups = [...intent.groups, { expr: dimension }];
    if (same(sides[1], sides[0] && negate(sides[0])))
      intent.filters = intent.filters.filter((other) => other !== filter);
  }
}

/** Adds the running, moving, ranking or comparing figures to the plain one. */
export function settleWindow(intent: Intent, scene: Scene): void {
  const { schema } = scene;
  const figures = intent.outputs.flatMap(({ expr }) => (expr && isMeasure(schema, expr) ? [expr] : []));
  const dimensions = (): Expr[] =>
    [...intent.groups, ...intent.outputs].flatMap(({ expr }) => (expr && !figures.includes(expr) ? [expr] : []));
  const add = (...exprs: Expr[]): void => {
    intent.outputs = [...intent.outputs, ...exprs.map((expr) => ({ expr }))];
    const { ranking } = intent;
    if (ranking && (!ranking.by || figures.some((figure) => same(figure, ranking.by))) && intent.window?.fn !== 'rank')
      ranking.by = exprs[0];
  };
  if (intent.difference) {
    const derived = figures.flatMap((figure) => differenceOf(figure, intent));
    intent.outputs = intent.outputs.filter(({ expr }) => !figures.includes(expr as Expr));
    add(...derived);
    return;
  }
  if (intent.share) {
    if (intent.groups.length + intent.outputs.length === figures.length) unplaced();
    const per =
      intent.groups.length > 0 && dimensions().length > 1
        ? intent.groups.slice(-1).flatMap(({ expr }) => expr ?? [])
        : undefined;
    const isWithin = per && (intent.groups.length < dimensions().length || scene.cues.has('in'));
    add(...figures.map((of): Expr => ({ kind: 'window', fn: 'share', of, per: isWithin ? per : undefined })));
  }
  const { window } = intent;
  if (!window) return;
  if (figures.length === 0) unplaced();
  if (window.fn === 'rank' || window.fn === 'zscore') {
    const ranked = dimensions().length + intent.outputs.filter(({ expr }) => !expr).length > intent.groups.length;
    const direction =
      intent.ranking?.end === 'low' || intent.order.some((key) => key.direction === 'asc') ? 'asc' : 'desc';
    if (!intent.ranking?.count) intent.ranking = undefined;
    add(
      ...figures.map(
        (of): Expr => ({
          kind: 'window',
          fn: window.fn,
          of,
          per: ranked && intent.groups.length ? intent.groups.flatMap(({ expr }) => expr ?? []) : undefined,
          direction: window.fn === 'rank' ? direction : undefined,
        }),
      ),
    );
    if (window.fn === 'rank' && !intent.ranking) intent.order = [{ by: figures[0], direction }];
    return;
  }
  const along = timeDimensionIn(intent, scene) ?? addTimeDimension(intent, scene);
  const per = dimensions().filter((expr) => !same(expr, along));
  const base: Omit<WindowExpr, 'fn' | 'of'> = { kind: 'window', along, per: per.length ? per : undefined };
  if (
    window.fn === 'moving' &&
    window.grain &&
    window.grain !== (along.kind === 'period' ? along.grain : schema.column(along)?.type === 'integer' ? 'year' : 'day')
  )
    unplaced();
  const lag =
    (along.kind === 'period' && along.grain === window.lag) || schema.column(along)?.type === 'integer'
      ? undefined
      : window.lag;
  const fns =
    window.fn === 'growth'
      ? (['growth', 'change'] as const)
      : window.fn === 'change'
        ? (['change', 'growth'] as const)
        : [window.fn];
  add(
    ...figures.flatMap((of) =>
      fns.map(
        (fn): Expr => ({
          ...base,
          fn,
          of,
          lag,
          size: fn === 'moving' ? (window.size ?? DEFAULT_MOVING_SIZE) : undefined,
        }),
      ),
    ),
  );
}

function addTimeDimension(intent: Intent, scene: Scene): Expr {
  const { window, filters } = intent;
  const periods = filters
    .flatMap(({ condition, sides }) => sides ?? [condition])
    .flatMap((condition) => (condition.kind === 'during' ? [condition.period] : []));
  const isChange = window?.fn === 'change' || window?.fn === 'growth';
  const asked = isChange && periods[0] ? grainOf(periods[0]) : undefined;
  const cut = (): Expr => {
    const time = timeOf(scene);
    const lagged = window?.lag === 'year' ? asked : undefined;
    return byGrain(
      time,
      window?.grain ??
        lagged ??
        window?.lag ??
        asked ??
        (isChange && window && !periods.length && naturalGrain(time, scene) === 'month'
          ? 'year'
          : naturalGrain(time, scene)),
      scene,
    );
  };
  const expr = headingsOf(scene) ?? cut();
  intent.groups = [{ expr }, ...intent.groups];
  return expr;
}

function differenceOf(figure: Expr, intent: Intent): Expr[] {
  const [a, b] = intent.filters.findLast(({ sides }) => sides?.length === 2)?.sides ?? [];
  if (!a || !b) {
    // "the range of prices": the highest less the lowest.
    const of =
      figure.kind === 'aggregate' &&
      figure.of &&
      columnsOf(figure).length === 1 &&
      intent.difference === '-' &&
      !/stddev|variance/.test(figure.fn)
        ? figure.of
        : unplaced();
    return [arithmetic('-', aggregate('max', of), aggregate('min', of)), aggregate('min', of), aggregate('max', of)];
  }
  if (!isAggregated(figure)) unplaced();
  const [first, second] = [where(figure, a), where(figure, b)];
  const gap = arithmetic('-', first, second);
  if (intent.difference === '/') return [arithmetic('/', first, second), first, second];
  const relative = arithmetic('/', gap, second);
  return [...(intent.window?.fn === 'growth' ? [relative, gap] : [gap, relative]), first, second];
}

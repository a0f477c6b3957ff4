import type { Condition, Expr } from '../protocol/query.ts';
import { homeOf } from './assembly/grain.ts';
import { measuresIn } from './assembly/settle.ts';
import { distinctNouns, sameNoun } from './assembly/sort-nouns.ts';
import {
  aggregate,
  anyOf,
  columnsOf,
  countRows,
  isAggregated,
  isPeriod,
  literal,
  negate,
  same,
  tablesOf,
  testedBy,
  unique,
} from './expressions.ts';
import { unplaced } from './impasse.ts';
import type { Filter, Intent, Noun } from './intent.ts';
import { namesRows, traitsOf } from './lexicon/table-traits.ts';
import type { Scene } from './scene.ts';
import { isMeasure, isTime } from './term-facts.ts';

const namesNothing = (noun: Noun): boolean => same(noun.expr, countRows());

/** The last question, edited by this one. */
export function applyFollowUp(previous: Intent, edit: Intent, scene: Scene): Intent {
  const { cues } = scene;
  if (edit.frame)
    return {
      ...edit,
      filters: [...previous.filters, ...edit.filters],
      mentions: unique([...previous.mentions, ...edit.mentions]),
      outputs: edit.outputs.length
        ? edit.outputs
        : previous.outputs.flatMap(({ expr }) => columnsOf(expr).map((column) => ({ expr: column }))),
      groups: edit.groups.length ? edit.groups : previous.groups,
    };
  const isLifted =
    cues.has('all') &&
    edit.outputs.length + edit.groups.length === 1 &&
    edit.filters.length === 0 &&
    previous.filters.some(({ condition }) => same(testedBy(condition), (edit.outputs[0] ?? edit.groups[0])?.expr));
  if ((cues.has('remove') || isLifted) && edit.filters.length === 0) return withoutParts(previous, edit, scene);
  if (cues.has('remove')) unplaced();
  const intent: Intent = {
    ...previous,
    mentions: unique([...previous.mentions, ...edit.mentions]),
    keys: [...previous.keys, ...edit.keys],
    time: edit.time ?? previous.time,
  };
  if (scene.trailing.includes('both') || (cues.has('both') && edit.filters.length + edit.outputs.length === 0))
    unplaced();
  if (edit.referred) return { ...edit, referred: undefined, within: { intent: previous, subject: edit.referred } };
  const picks = previous.ranking !== undefined || previous.take !== undefined;
  const subject = previous.ranking?.subject ?? subjectOf(previous, scene);
  const picksSeveral = (previous.ranking?.count ?? previous.take?.count ?? 1) > 1;
  if (
    picks &&
    subject &&
    cues.has('refer') &&
    ((edit.filters.length > 0 && picksSeveral) || edit.ranking || (edit.order.some(({ by }) => by) && picksSeveral))
  ) {
    Object.assign(intent, {
      within: { intent: previous, subject },
      ranking: undefined,
      take: undefined,
      order: [],
      scales: previous.ranking?.by || !edit.ranking || edit.ranking.by ? [] : previous.scales,
    });
    intent.filters = previous.filters.filter(({ condition }) => !isAggregated(condition));
  }
  editNumber(intent, edit);
  if (edit.opposite) editOpposite(intent, previous, subject);
  editFilters(intent, edit, subject, scene);
  editGroups(intent, edit, scene);
  editOutputs(intent, edit, subject, scene);
  const isPerSubject =
    scene.trailing.includes('each') ||
    (cues.has('each') && edit.groups.length === 0) ||
    (edit.outputs.length > 0 &&
      !edit.aggregate &&
      previous.outputs.every(({ expr }) => !isAggregated(expr)) &&
      edit.outputs.every(
        ({ expr }) =>
          expr &&
          isMeasure(scene.schema, expr) &&
          !isAggregated(expr) &&
          traitsOf(scene.schema, tablesOf(expr)[0]).labels.length > 0,
      ) &&
      !cues.has('howMuch') &&
      !cues.has('together'));
  if (
    isPerSubject &&
    subject &&
    intent.groups.length === 0 &&
    !intent.outputs.some((noun) => sameNoun(noun, subject))
  ) {
    const listed = previous.outputs.find(({ expr }) => expr && !isMeasure(scene.schema, expr));
    if (intent.outputs.some(({ expr }) => isAggregated(expr))) intent.groups = [subject];
    else if (listed || !subject.expr)
      intent.outputs = distinctNouns([listed ?? { ...subject, byName: true }, ...intent.outputs]);
  }
  editRanking(intent, previous, edit, subject, scene);
  if (edit.order.length)
    intent.order = edit.order.map((key) => ({
      ...key,
      by: key.by ?? (key.alphabetical || edit.scales.length ? undefined : previous.order[0]?.by),
    }));
  for (const key of [
    'take',
    'window',
    'difference',
    'beats',
    'opposed',
    'pivot',
    'distinct',
    'everything',
    'distribution',
    'bins',
    'totalled',
  ] as const)
    if (edit[key] !== undefined) Object.assign(intent, { [key]: edit[key] });
  if (edit.share) intent.share = edit.share;
  if (edit.chart)
    intent.chart = {
      ...previous.chart,
      ...Object.fromEntries(Object.entries(edit.chart).filter(([, value]) => value !== undefined)),
    };
  if (same(intent, { ...previous, time: intent.time }) && !cues.has('which') && !cues.has('list')) scene.cost += 0.5;
  return intent;
}

/** What the last answer was about: the things listed or counted. */
function subjectOf({ outputs, groups, mentions, filters }: Intent, { schema }: Scene): Noun | undefined {
  const tested = filters.find(({ condition, subject }) => subject && isAggregated(condition))?.subject;
  const listed = outputs.find(({ expr }) => !expr || (!isAggregated(expr) && !isMeasure(schema, expr)));
  const count = outputs.find(({ expr }) => expr?.kind === 'aggregate' && /^count/.test(expr.fn))?.expr;
  const counted =
    count?.kind === 'aggregate' && (count.of || count.table) ? { expr: count.of, table: count.table } : undefined;
  const owner =
    listed?.expr &&
    (mentions.includes(homeOf(listed) ?? '') || namesRows(schema, listed.expr)) &&
    schema.column(listed.expr)?.role !== 'category'
      ? { table: homeOf(listed) }
      : listed;
  const home = tablesOf(outputs)[0];
  return tested ?? groups.at(-1) ?? owner ?? counted ?? (home === undefined ? undefined : { table: home });
}

function withoutParts(previous: Intent, edit: Intent, { cues }: Scene): Intent {
  const named = columnsOf([edit.outputs, edit.groups]);
  const isNamed = (part: unknown): boolean =>
    columnsOf(part).some((column) => named.some((other) => same(column, other)));
  if (edit.order.length > 0) return { ...previous, order: [] };
  const filters = previous.filters.filter(({ condition }) => !(named.length ? isNamed(condition) : cues.has('only')));
  if (filters.length < previous.filters.length) return { ...previous, filters };
  const [groups, outputs] = [previous.groups, previous.outputs].map((nouns) =>
    nouns.filter(({ expr }) => !isNamed(expr)),
  ) as [Noun[], Noun[]];
  return groups.length + outputs.length < previous.groups.length + previous.outputs.length
    ? { ...previous, groups, outputs }
    : unplaced();
}

/** "and those that don't?" turns the last condition round. */
function editOpposite(intent: Intent, { filters, mentions }: Intent, subject: Noun | undefined): void {
  const [only, another] = filters;
  const related = mentions.findLast((table) => table !== (subject && homeOf(subject)));
  if (another || (!only && related === undefined)) unplaced();
  intent.filters = [{ subject, condition: negate(only?.condition ?? { kind: 'exists', table: related ?? '' }) }];
  intent.mentions = mentions.filter((table) => only || table !== related);
}

/** "make it 5" changes how many, or else the last threshold. */
function editNumber(intent: Intent, { number }: Intent): void {
  if (!number) return;
  const bound = intent.filters.findLast(
    ({ condition }) => condition.kind === 'compare' && condition.right.kind === 'literal',
  );
  const isCount =
    Number.isInteger(number.value) &&
    number.value > 0 &&
    number.value <= 1000 &&
    !number.currency &&
    !number.percent &&
    !number.unit;
  if (isCount && intent.ranking) intent.ranking = { ...intent.ranking, count: number.value };
  else if (isCount && intent.take) intent.take = { ...intent.take, count: number.value };
  else if (bound?.condition.kind === 'compare' && !number.percent && !number.unit) {
    const condition = { ...bound.condition, right: literal(number.value) };
    intent.filters = intent.filters.map((filter) => (filter === bound ? { ...filter, condition } : filter));
  } else unplaced(number);
}

function editFilters(intent: Intent, edit: Intent, subject: Noun | undefined, scene: Scene): void {
  const { cues } = scene;
  if (cues.has('overall') && edit.filters.length === 0) {
    const kept = intent.filters.filter(({ condition }) => isPeriod(condition));
    if (kept.length === intent.filters.length && intent.groups.length > 0) intent.groups = [];
    else intent.filters = kept.length < intent.filters.length ? kept : [];
  }
  const narrows = cues.has('refer') && !cues.has('whatAbout') && !cues.has('instead') && !cues.has('compare');
  for (const added of edit.filters) {
    const filter: Filter = { ...added, subject: added.subject ?? subject };
    const { condition } = filter;
    const isRival = (other: Filter): boolean =>
      !edit.filters.some((own) => own.condition === other.condition) &&
      testedBy(condition) !== undefined &&
      same(plain(testedBy(other.condition)), plain(testedBy(condition)));
    const part = intent.share?.part?.find(isRival);
    const old = intent.filters.findLast(isRival);
    const replace = (next: Filter): void => {
      intent.filters = intent.filters.map((other) => (other === old ? next : other));
    };
    if (part && intent.share && !edit.share)
      intent.share = { part: intent.share.part?.map((other) => (other === part ? filter : other)) };
    else if (!old && cues.has('compare') && !filter.sides) unplaced();
    else if (old && same(condition, negate(old.condition))) replace(filter);
    else if (!old || (narrows && !(condition.kind === 'in' && old.condition.kind === 'in')))
      intent.filters = [...intent.filters, filter];
    else if (
      (cues.has('compare') && !filter.sides) ||
      (cues.has('also') && condition.kind !== 'not' && condition.kind !== 'compare')
    ) {
      const sides = unique([
        ...(old.sides ?? [old.condition]),
        ...(filter.sides ?? [condition]).map((side) => inSameUnit(side, old.condition)),
      ]);
      replace({
        ...old,
        condition: anyOf(sides),
        sides,
        joined: cues.has('compare') || measuresIn(intent, scene).length > 0 ? 'versus' : 'or',
      });
    } else if (
      condition.kind === 'not' &&
      !same(condition.condition, old.condition) &&
      !cues.has('whatAbout') &&
      !cues.has('instead')
    )
      intent.filters = [...intent.filters, filter];
    else if (
      condition.kind === 'compare' &&
      old.condition.kind === 'compare' &&
      condition.op[0] !== old.condition.op[0] &&
      cues.has('only')
    )
      intent.filters = [...intent.filters, filter];
    else
      replace({
        ...filter,
        subject: added.subject ?? old.subject,
        condition:
          condition.kind === 'compare' &&
          old.condition.kind === 'compare' &&
          !isAggregated(condition) &&
          isAggregated(old.condition)
            ? { ...condition, left: old.condition.left }
            : inSameUnit(condition, old.condition),
      });
  }
}

const plain = (expr: Expr | undefined): Expr | undefined => (expr?.kind === 'aggregate' && expr.of ? expr.of : expr);

/** After "March 2025", "what about 2024?" means March 2024. */
function inSameUnit(condition: Condition, old: Condition): Condition {
  if (
    condition.kind !== 'during' ||
    old.kind !== 'during' ||
    condition.period.kind !== 'calendar' ||
    old.period.kind !== 'calendar'
  )
    return condition;
  const [year, oldYear] = [condition.period.start.slice(0, 4), old.period.start.slice(0, 4)];
  return condition.period.grain === 'year' && /month|quarter/.test(old.period.grain) && year !== oldYear
    ? { ...condition, period: { ...old.period, start: year + old.period.start.slice(4) } }
    : condition;
}

function editGroups(intent: Intent, edit: Intent, { cues, schema }: Scene): void {
  if (edit.groups.length === 0) return;
  const isTimed = ({ expr }: Noun): boolean => expr !== undefined && (expr.kind === 'period' || isTime(schema, expr));
  const adds = !cues.has('instead') && (cues.has('also') || cues.has('split') || edit.chart !== undefined);
  const retimes = edit.groups.some(isTimed) && intent.groups.some(isTimed);
  const kept = intent.groups.filter((group) =>
    retimes ? !isTimed(group) : adds || (cues.has('instead') && intent.groups.length > 1 && isTimed(group)),
  );
  // "top regions" and then "by channel instead" ranks channels.
  const ranked = intent.ranking?.subject;
  if (ranked && intent.ranking && cues.has('instead') && intent.groups.length === 0) {
    intent.outputs = intent.outputs.flatMap((noun) => (sameNoun(noun, ranked) ? edit.groups : [noun]));
    intent.ranking = { ...intent.ranking, subject: edit.groups[0] };
  } else intent.groups = distinctNouns([...kept, ...edit.groups]);
  intent.per = intent.per && (edit.per ?? edit.groups[0]);
}

function editOutputs(intent: Intent, edit: Intent, subject: Noun | undefined, scene: Scene): void {
  const { cues, schema } = scene;
  const before = measuresIn(intent, scene);
  const totals = before.flatMap(({ expr }) => (expr?.kind === 'aggregate' ? [expr] : []));
  const counts = totals.some(({ fn }) => /^count/.test(fn));
  const keepSubject = (): void => {
    intent.mentions = unique([
      ...intent.mentions,
      ...intent.outputs.flatMap(({ table }) => table ?? []),
      ...totals.flatMap(({ table }) => table ?? []),
    ]);
  };
  if (edit.aggregate && edit.outputs.length === 0 && !edit.ranking) {
    const { fn, percentile } = edit.aggregate;
    const changed = before.map(({ expr }): Noun => ({ expr: { ...aggregate(fn, plain(expr) as Expr), percentile } }));
    if (changed.length === 0 || counts) unplaced();
    intent.outputs = [
      ...intent.outputs.filter(
        (noun) =>
          cues.has('also') ||
          (!before.includes(noun) &&
            (totals.length > 0 ||
              intent.groups.length > 0 ||
              isAggregated(intent.ranking?.by) ||
              intent.scales.length > 0)),
      ),
      ...changed,
    ];
    intent.aggregate = undefined;
    return;
  }
  const asked = edit.outputs.filter(
    (noun) =>
      !((edit.ranking || edit.filters.length > 0) && intent.groups.some((group) => sameNoun(group, noun))) &&
      !(
        edit.filters.length + Number(edit.ranking !== undefined) + edit.order.length > 0 &&
        !cues.has('list') &&
        ((!counts && (sameNoun(noun, subject) || (!noun.expr && noun.table === (subject && homeOf(subject))))) ||
          (!noun.expr && !cues.has('which') && !edit.ranking && tablesOf(intent.outputs).includes(noun.table ?? '')))
      ),
  );
  // "Italian restaurants only" narrows the figure; it does not ask for restaurants.
  const onlyNarrows =
    edit.filters.length > 0 &&
    before.length + intent.groups.length > 0 &&
    !(['which', 'list', 'show', 'refer', 'them', 'it'] as const).some((cue) => cues.has(cue)) &&
    asked.every(({ expr }) => !expr || !isMeasure(schema, expr));
  if (onlyNarrows) return;
  const wantsList =
    asked.length === 0 &&
    counts &&
    intent.groups.length === 0 &&
    (cues.has('list') || cues.has('which') || cues.has('show') || edit.ranking !== undefined) &&
    !cues.has('whatAbout') &&
    !cues.has('compare') &&
    !edit.share &&
    !edit.window &&
    !edit.chart &&
    edit.groups.length === 0;
  if (wantsList && subject) intent.outputs = [subject];
  if (asked.length === 0) return;
  intent.aggregate =
    edit.aggregate ?? (cues.has('also') || cues.has('instead') || cues.has('whatAbout') ? intent.aggregate : undefined);
  if (asked.every(namesNothing) && !cues.has('also')) {
    if (counts && (edit.filters.length > 0 || edit.groups.length > 0 || edit.share)) return;
    const hasLines = intent.groups.length > 0 && edit.groups.length === 0;
    if (hasLines && edit.filters.length === 0 && !cues.has('refer')) intent.outputs = asked;
    else if (subject)
      Object.assign(intent, {
        outputs: [{ expr: subject.expr ? aggregate('countDistinct', subject.expr) : countRows(subject.table) }],
        groups: edit.groups,
        order: [],
        share: undefined,
        chart: undefined,
      });
    return;
  }
  const isFigures = asked.every(({ expr }) => expr && isMeasure(schema, expr));
  const [model] = totals;
  if (intent.totalled && !cues.has('and') && !cues.has('whatAbout')) intent.totalled = undefined;
  const inherits =
    model &&
    !counts &&
    (cues.has('whatAbout') || cues.has('instead') || cues.has('also') || cues.has('and') || cues.has('it'));
  const outputs = asked.map((noun) =>
    inherits && noun.expr && isFigures && !isAggregated(noun.expr) && model.fn !== 'sum'
      ? { expr: { ...model, of: noun.expr } }
      : noun,
  );
  const [extreme] = totals.filter(({ fn }) => fn === 'max' || fn === 'min');
  const isListing = totals.length === 0 && intent.groups.length === 0 && !intent.ranking && !intent.aggregate;
  if (
    cues.has('also') ||
    (isListing &&
      cues.has('and') &&
      (cues.has('their') || cues.has('each')) &&
      !asked.some(({ expr }) => isAggregated(expr))) ||
    (cues.has('with') &&
      !cues.has('which') &&
      !cues.has('does') &&
      !cues.has('instead') &&
      !cues.has('compare') &&
      edit.filters.length === 0 &&
      !edit.ranking &&
      !asked.some(({ expr }) => isAggregated(expr)))
  ) {
    intent.outputs = distinctNouns([...intent.outputs, ...outputs]);
    return;
  }
  keepSubject();
  if (extreme && !isFigures && !edit.ranking)
    intent.ranking = {
      end: extreme.fn === 'max' ? 'high' : 'low',
      by: extreme.of,
      subject: { table: tablesOf(extreme)[0] },
    };
  const swapsFigure =
    isFigures &&
    before.length > 0 &&
    (intent.totalled === true ||
      intent.groups.length > 0 ||
      cues.has('instead') ||
      cues.has('whatAbout') ||
      totals.length > 0);
  if (
    !swapsFigure &&
    !isFigures &&
    intent.groups.length > 0 &&
    edit.groups.length === 0 &&
    !edit.ranking &&
    totals.length > 0
  )
    intent.groups = [];
  if (intent.ranking && !intent.ranking.by)
    intent.ranking = { ...intent.ranking, by: intent.scales[0]?.expr ?? (swapsFigure ? undefined : before[0]?.expr) };
  if (intent.ranking?.by) intent.scales = [];
  if (outputs.some(({ expr }) => isAggregated(expr)) && !swapsFigure)
    Object.assign(intent, { order: intent.take ? intent.order : [], distinct: undefined, listing: undefined });
  if (!cues.has('whatAbout') && !cues.has('instead') && !cues.has('it'))
    Object.assign(intent, {
      share: undefined,
      window: undefined,
      chart: undefined,
      difference: undefined,
      everything: undefined,
    });
  intent.outputs = distinctNouns([
    ...(swapsFigure ? intent.outputs.filter((noun) => !before.includes(noun)) : []),
    ...outputs,
  ]);
  if (edit.listing) intent.listing = true;
}

function editRanking(intent: Intent, previous: Intent, edit: Intent, subject: Noun | undefined, scene: Scene): void {
  const { ranking, scales } = edit;
  if (scales.length > 0) intent.scales = scales;
  if (!ranking) {
    if (scales.length > 0 && intent.ranking && edit.order.length === 0)
      intent.ranking = { ...intent.ranking, by: undefined };
    else if (scales.length > 0 && edit.order.length === 0 && previous.order.length > 0)
      intent.order = previous.order.map((key) => ({ ...key, by: undefined }));
    return;
  }
  const figures = measuresIn(intent, scene);
  const [bound] = figures.flatMap(({ expr }) =>
    expr?.kind === 'aggregate' && (expr.fn === 'max' || expr.fn === 'min') ? [expr] : [],
  );
  const isAggregateEdit =
    !ranking.by &&
    !ranking.count &&
    !ranking.subject &&
    !previous.ranking &&
    figures.length === intent.outputs.length &&
    !scene.cues.has('which') &&
    (bound !== undefined || ranking.isBound === true || intent.groups.length === 0 || scene.cues.has('instead'));
  if (isAggregateEdit && figures.length > 0) {
    intent.outputs = figures.map(({ expr }) => ({
      expr: aggregate(ranking.end === 'high' ? 'max' : 'min', plain(expr) as Expr),
    }));
    return;
  }
  const ranked = ranking.subject ?? subject;
  const group = intent.groups.find(
    (noun) => sameNoun(noun, ranked) || (noun.expr?.kind === 'period' && ranked?.expr?.kind === 'period'),
  );
  if (group) {
    intent.groups = intent.groups.filter((noun) => noun !== group);
    // "orders per month" counted the orders, and goes on doing so.
    const counted = previous.outputs.map((noun) =>
      noun.expr || noun.monetary ? noun : { expr: countRows(noun.table) },
    );
    intent.outputs = distinctNouns([
      group,
      ...counted,
      ...intent.outputs.filter((noun) => !previous.outputs.includes(noun)),
    ]);
  }
  const isSameScale = (expr: Expr | undefined): boolean =>
    ranking.by !== undefined &&
    (same(plain(expr), ranking.by) ||
      (namesNothing({ expr: ranking.by }) && expr?.kind === 'aggregate' && /^count/.test(expr.fn)));
  const by =
    previous.outputs.find(({ expr }) => isSameScale(expr))?.expr ??
    ranking.by ??
    (scales.length ? undefined : (previous.ranking?.by ?? previous.order.find((key) => key.by)?.by));
  if (ranking.by) intent.scales = [];
  intent.ranking = {
    ...ranking,
    by,
    subject: group ?? ranked,
    count: ranking.count ?? (intent.within || ranking.by ? undefined : previous.ranking?.count),
  };
  Object.assign(intent, { order: [], take: undefined });
}

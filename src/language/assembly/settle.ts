import type { Expr } from '../../protocol/query.ts';
import {
  aggregate,
  allOf,
  arithmetic,
  benchmark,
  columnsOf,
  compare,
  countRows,
  isAggregated,
  isPeriod,
  nodesOf,
  replaceIn,
  same,
  tablesOf,
  testedBy,
  where,
} from '../expressions.ts';
import { giveUp, unplaced } from '../impasse.ts';
import type { Intent, Noun } from '../intent.ts';
import { columnExpr } from '../lexicon/schema.ts';
import { namesRows, traitsOf } from '../lexicon/table-traits.ts';
import { lessIsBetter } from '../rules/judgement.ts';
import { type Scene, tablesIn } from '../scene.ts';
import { addsUp, aggregated, isContinuous, isMeasure, isTime } from '../term-facts.ts';
import { LEVEL_WORDS } from '../words/column-names.ts';
import { homeOf, picksOneRow } from './grain.ts';
import { placeCondition } from './place-filters.ts';
import { settlePicture } from './settle-picture.ts';
import { settleSides, settleWindow } from './settle-series.ts';
import { distinctNouns, sameNoun } from './sort-nouns.ts';

const COST = { rowsAsCount: 0.5, rowsAsGroups: 0.3, rowsAsMoney: 0.3, assumedMeasure: 0.6, onlyMentioned: 0.2 };

/** Makes explicit what a question leaves unsaid: what is counted, what is added up, and what a ranking goes by. */
export function settle(asked: Intent, scene: Scene): Intent {
  const intent: Intent = { ...asked, ranking: asked.ranking && { ...asked.ranking } };
  if (intent.number) unplaced(intent.number);
  if (intent.share && !intent.share.part && intent.window) unplaced();
  if (nodesOf([intent.outputs, intent.filters]).some((node) => node.kind === 'aggregate' && isAggregated(node.where)))
    unplaced();
  settleScales(intent, scene);
  settleOutputs(intent, scene);
  settleSides(intent, scene);
  settlePicture(intent, scene);
  settleFigure(intent, scene);
  settleLooseAggregate(intent, scene);
  settleRanking(intent, scene);
  settleFraction(intent);
  settleAveragePer(intent, scene);
  settleHaving(intent, scene);
  settleTotals(intent, scene);
  settleWindow(intent, scene);
  // Two periods set side by side are no trend.
  const [only, another] = intent.groups;
  if (
    only &&
    !another &&
    !intent.window &&
    intent.filters.some(
      ({ sides, condition }) =>
        sides && isPeriod(condition) && only.expr?.kind === 'period' && !asked.groups.includes(only),
    )
  )
    intent.chart = { type: 'bar', ...intent.chart };
  const counted = nodesOf([intent.outputs, intent.ranking?.by, intent.filters, intent.order]).some((node) =>
    same(node, countRows()),
  )
    ? countedTable(intent, scene)
    : undefined;
  const { within, frame, ...rest } = intent;
  const settled = counted
    ? replaceIn(rest, (expr) =>
        expr.kind === 'aggregate' && !expr.of && !expr.table ? { ...expr, table: counted } : undefined,
      )
    : rest;
  refuseSummedLevels(settled, scene);
  return { ...settled, within };
}

export function measuresIn({ outputs }: Intent, { schema }: Scene): Noun[] {
  return outputs.filter(({ expr }) => expr && isMeasure(schema, expr));
}

/** "by revenue" ranks, sorts or sets an axis, depending on what else was said. */
function settleScales(intent: Intent, scene: Scene): void {
  const { schema } = scene;
  const [scale, ...others] = intent.scales;
  intent.scales = [];
  if (!scale?.expr) return;
  const figures = measuresIn(intent, scene);
  if (
    intent.ranking &&
    (!intent.ranking.by ||
      (isTime(schema, intent.ranking.by) && intent.ranking.count) ||
      (!isAggregated(intent.ranking.by) && isContinuous(schema, scale.expr)))
  )
    intent.ranking.by = scale.expr;
  else if (intent.ranking && same(columnsOf(intent.ranking.by), columnsOf(scale.expr))) intent.ranking.by = scale.expr;
  else if (
    intent.order.some(({ by }) => !by) &&
    !intent.window &&
    !(figures.some(({ expr }) => isAggregated(expr)) && !isAggregated(scale.expr))
  )
    intent.order = intent.order.map((key) => ({ ...key, by: key.by ?? scale.expr }));
  else if (intent.window?.fn === 'rank' || isAggregated(scale.expr) || intent.frame)
    intent.outputs = [...intent.outputs, scale];
  else if (
    figures.length ||
    scene.cues.has('split') ||
    intent.distribution ||
    intent.bins ||
    intent.chart ||
    intent.share ||
    intent.groups.length
  )
    intent.groups = [scale, ...intent.groups];
  else if (
    intent.outputs.every((noun) => !noun.expr) &&
    (schema.column(scale.expr)?.stats.distinct ?? 99) <= 12 &&
    !intent.listing
  )
    intent.groups = [scale];
  else {
    intent.outputs = [...intent.outputs, scale];
    intent.order = [{ by: scale.expr, direction: 'desc' }, ...intent.order];
    scene.cost += COST.onlyMentioned;
  }
  intent.groups = [...intent.groups, ...others.filter(({ expr }) => !isAggregated(expr))];
  intent.outputs = [...intent.outputs, ...others.filter(({ expr }) => isAggregated(expr))];
}

/** A question with nothing asked for is about the rows that it mentions. */
function settleOutputs(intent: Intent, scene: Scene): void {
  const { schema } = scene;
  const [rows, count, ...rest] = intent.outputs;
  const isOwnTotal =
    rows &&
    !rows.expr &&
    !rows.byName &&
    count &&
    !sameNoun(rows, intent.ranking?.subject) &&
    [count, ...rest].every(({ expr }) => isAggregated(expr) && tablesOf(expr).every((table) => table === rows.table));
  // "orders with no payment, how many?" counts the orders rather than listing them.
  if (isOwnTotal && !intent.filters.some(({ condition }) => isAggregated(condition)))
    intent.outputs = replaceIn([count, ...rest], (expr) =>
      same(expr, countRows()) ? countRows(rows.table) : undefined,
    );
  const figures = [
    ...measuresIn(intent, scene).map(({ expr }) => expr),
    intent.ranking?.by,
    ...intent.filters.map(({ condition }) => testedBy(condition)).filter(isAggregated),
  ].filter((expr) => expr && isMeasure(schema, expr));
  // "average price per order" is taken over the orders; it does not ask for one line each.
  intent.groups = intent.groups.filter((group) => {
    const isRows = !group.expr || (namesRows(schema, group.expr) && sameNoun(group, intent.per));
    const ofSameRows =
      figures.length > 0 && tablesOf(figures).every((table) => table === homeOf(group)) && tablesOf(figures).length > 0;
    if (!isRows || !ofSameRows) return true;
    // "by shop" was asked for; only "per order" and the points of a chart can go unsaid.
    if (
      !sameNoun(group, intent.per) &&
      !intent.chart &&
      !intent.distribution &&
      !intent.opposed &&
      figures.some(isAggregated) &&
      !scene.cues.has('across')
    ) {
      scene.cost += COST.rowsAsGroups;
      return true;
    }
    scene.cost += COST.rowsAsGroups;
    if (!figures.some(isAggregated) && sameNoun(group, intent.per) && traitsOf(schema, homeOf(group)).isLedger)
      intent.aggregate ??= { fn: 'mean' };
    else if (!figures.some(isAggregated) && !intent.chart && !intent.distribution && !intent.opposed)
      intent.outputs = [group, ...intent.outputs];
    return false;
  });
  const described = intent.mentions[0] ?? (intent.outputs[0] && homeOf(intent.outputs[0]));
  if (
    intent.everything &&
    described !== undefined &&
    intent.outputs.length > 0 &&
    intent.groups.length === 0 &&
    intent.outputs.every(({ expr }) => expr && !isAggregated(expr)) &&
    !intent.distinct
  )
    intent.outputs = [...intent.outputs, { table: described }];
  const subject = intent.ranking?.subject ?? intent.filters.find((filter) => filter.subject)?.subject;
  const hasFigure =
    intent.totalled ||
    intent.share ||
    intent.window ||
    intent.groups.length > 0 ||
    intent.filters.some(({ joined }) => joined === 'versus');
  if (intent.outputs.length > 0 || (hasFigure && !intent.ranking?.subject)) return;
  if (intent.ranking?.by && !subject && isAggregated(intent.ranking.by) && intent.filters.some(({ sides }) => sides))
    return;
  const table = intent.mentions[0] ?? scene.focus;
  const isBare = !subject && intent.mentions.length === 0;
  if (
    isBare &&
    intent.filters.length === 0 &&
    !intent.ranking &&
    !intent.take &&
    !intent.everything &&
    intent.order.length === 0
  )
    unplaced();
  intent.outputs = [subject ?? (table === undefined ? unplaced() : { table })];
  scene.cost += isBare ? COST.assumedMeasure : COST.onlyMentioned;
}

/** Groups, shares and windows need a figure. With no number named, it is how many. */
function settleFigure(intent: Intent, scene: Scene): void {
  const { schema } = scene;
  const [only] = intent.outputs;
  // "unique users", with no verb, is a figure rather than a list of ids.
  if (
    intent.distinct &&
    only?.expr &&
    intent.outputs.length === 1 &&
    schema.column(only.expr)?.role === 'id' &&
    !(['which', 'show', 'list'] as const).some((cue) => scene.cues.has(cue))
  )
    intent.outputs = [{ expr: aggregate('countDistinct', only.expr) }];
  const isRanked = intent.ranking && (intent.ranking.by || intent.ranking.subject);
  const needsFigure =
    intent.share ||
    intent.window ||
    intent.difference ||
    (intent.totalled && !intent.ranking) ||
    ((intent.groups.length > 0 || intent.pivot) &&
      !isRanked &&
      !intent.filters.some(({ condition }) => isAggregated(condition)));
  if (needsFigure && measuresIn(intent, scene).length === 0) {
    const [first, ...rest] = intent.outputs;
    const isCountable =
      first &&
      !first.byName &&
      (!first.expr ||
        (first.plural &&
          (schema.column(first.expr)?.role === 'id' ||
            intent.share?.part !== undefined ||
            (intent.groups.length > 0 &&
              !namesRows(schema, first.expr) &&
              (scene.cues.has('by') || scene.cues.has('per'))))));
    const listsRows =
      intent.listing ||
      (intent.order.length > 0 && rest.length > 0) ||
      intent.everything ||
      (first && intent.groups.some((group) => picksOneRow(schema, [group], homeOf(first))));
    const mustCount = intent.share || intent.window || intent.difference || intent.pivot;
    const isSubject =
      first !== undefined &&
      intent.groups.length === 0 &&
      (intent.window?.fn === 'rank' || intent.ranking !== undefined) &&
      !intent.difference;
    if (first && isCountable && rest.length === 0 && (mustCount || !listsRows) && !isSubject) {
      const { headline } = traitsOf(schema, homeOf(first));
      if (intent.totalled && scene.cues.has('howMuch') && !headline && !first.plural && scene.language === 'en')
        unplaced();
      const asMoney =
        !first.expr && headline && ((first.monetary && !intent.share?.part) || (intent.totalled && !intent.share));
      const cost = asMoney ? COST.rowsAsMoney : COST.rowsAsCount * Number(!intent.share);
      scene.cost += cost;
      scene.preference += cost;
      intent.outputs = [
        { expr: asMoney ? headline : first.expr ? aggregate('countDistinct', first.expr) : countRows(first.table) },
      ];
    } else if (!first || mustCount) {
      const rows = intent.mentions.find((table) => !intent.groups.some((group) => group.table === table));
      const headline =
        (intent.totalled || intent.aggregate || schema.longViews.has(scene.focus ?? '')) &&
        scene.focus &&
        (!intent.share || schema.longViews.has(scene.focus))
          ? traitsOf(schema, scene.focus).headline
          : undefined;
      const ranked =
        (isSubject || intent.window?.fn === 'rank') && !intent.share?.part
          ? (intent.ranking?.by ?? intent.order.find(({ by }) => by)?.by)
          : undefined;
      if (!intent.share && !ranked) scene.cost += COST.assumedMeasure;
      intent.outputs = [...intent.outputs, { expr: ranked ?? headline ?? countRows(rows) }];
    }
  }
  if (
    scene.cues.has('howMuch') &&
    scene.language === 'en' &&
    measuresIn(intent, scene).length === 0 &&
    !intent.ranking &&
    intent.groups.length > 0
  )
    unplaced();
  const part = intent.share?.part;
  if (!part) return;
  const [figure, ...others] = measuresIn(intent, scene);
  if (!figure?.expr || others.length > 0) unplaced();
  const whole = aggregated(schema, figure.expr, figure.plural && !addsUp(schema, figure.expr) ? 'count' : undefined);
  const isRows = whole.kind === 'aggregate' && whole.fn === 'count';
  const countsRows =
    isRows || (figure.plural === true && !isAggregated(figure.expr) && schema.column(figure.expr)?.type === 'decimal');
  const table = tablesOf(whole)[0] ?? countedTable(intent, scene);
  const when = allOf(part.map((filter) => placeCondition(filter.condition, table, scene))) ?? unplaced();
  if (
    isAggregated(when) ||
    (!countsRows && columnsOf(when).some((column) => same([column], columnsOf(whole))) && intent.outputs.length > 1)
  )
    unplaced();
  if (!countsRows && (whole.kind !== 'aggregate' || whole.fn === 'mean')) unplaced();
  const share: Expr = countsRows ? { kind: 'rate', table, when } : arithmetic('/', where(whole, when), whole);
  intent.outputs = intent.outputs.map((noun) => (noun === figure ? { expr: share } : noun));
  if (intent.ranking && (!intent.ranking.by || same(intent.ranking.by, countRows()))) intent.ranking.by = share;
  intent.share = undefined;
}

/** "on average" and "in total" apply to whichever number is bare. */
function settleLooseAggregate(intent: Intent, scene: Scene): void {
  const { schema } = scene;
  const loose = intent.aggregate;
  if (!loose) return;
  const isBare = (expr: Expr | undefined): expr is Expr =>
    expr !== undefined && isMeasure(schema, expr) && !isAggregated(expr);
  const apply = (expr: Expr): Expr =>
    loose.fn === 'percentile'
      ? { ...aggregate(loose.fn, expr), percentile: loose.percentile ?? unplaced() }
      : aggregated(schema, expr, loose.fn);
  const compared = intent.filters.find(
    ({ condition, subject }) => subject && 'left' in condition && isBare(condition.left),
  );
  const counts = intent.outputs.filter(({ expr }) => expr?.kind === 'aggregate' && /^count/.test(expr.fn));
  if (intent.outputs.some(({ expr }) => isBare(expr)))
    intent.outputs = intent.outputs.map((noun) => (isBare(noun.expr) ? { expr: apply(noun.expr) } : noun));
  else if (isBare(intent.ranking?.by) && intent.ranking) intent.ranking.by = apply(intent.ranking.by);
  else if (compared)
    intent.filters = intent.filters.map((filter) =>
      filter === compared && 'left' in filter.condition
        ? { ...filter, condition: { ...filter.condition, left: apply(filter.condition.left) } }
        : filter,
    );
  else if (intent.difference && loose.fn !== 'sum') unplaced();
  else if (loose.fn !== 'sum' && counts.length === 1 && intent.groups.length > 0)
    intent.outputs = intent.outputs.map((noun) =>
      noun === counts[0] && noun.expr ? { expr: aggregate(loose.fn, noun.expr) } : noun,
    );
  else if (loose.fn !== 'sum') unplaced();
  else if (!isAggregated(intent.ranking?.by) && !nodesOf([intent.outputs, intent.filters]).some(isAggregated)) {
    const headline = scene.focus === undefined ? undefined : traitsOf(schema, scene.focus).headline;
    if (intent.outputs.some(({ expr }) => expr) || !headline) unplaced();
    scene.cost += COST.assumedMeasure;
    intent.outputs = [{ expr: apply(headline) }];
  }
}

function settleRanking(intent: Intent, scene: Scene): void {
  const { schema } = scene;
  const { ranking } = intent;
  if (!ranking) return;
  const [home] = tablesOf(ranking.by);
  if (
    !ranking.subject &&
    ranking.count &&
    home &&
    !isAggregated(ranking.by) &&
    intent.groups.length > 0 &&
    (scene.cues.has('each') || scene.cues.has('per'))
  ) {
    ranking.subject = { table: home };
    intent.outputs = [ranking.subject, ...intent.outputs, { expr: ranking.by }];
  }
  if (
    !ranking.subject &&
    intent.groups.length > 0 &&
    intent.outputs.every(({ expr }) => expr && isMeasure(schema, expr))
  ) {
    intent.outputs = [...intent.groups, ...intent.outputs];
    ranking.subject = intent.groups.at(-1);
    intent.groups = [];
  }
  const { subject } = ranking;
  // "top five patients, by name" is not the top five for each name.
  intent.groups = intent.groups.filter(
    (group) => !(subject && traitsOf(schema, homeOf(subject)).labels.some((label) => same(label, group.expr))),
  );
  const sorted = intent.order.find(({ by }) => by);
  if (!ranking.by && subject?.unnamed && ranking.count && intent.outputs.length === 1 && !sorted) {
    intent.take = { count: ranking.count, pick: ranking.end === 'low' ? 'last' : undefined };
    intent.ranking = undefined;
    return;
  }
  if (!ranking.by && sorted) {
    intent.take = { count: ranking.count ?? 1 };
    intent.order = intent.order.map((key) => ({
      ...key,
      direction: key.direction ?? (key.alphabetical || ranking.end === 'low' ? 'asc' : 'desc'),
    }));
    intent.ranking = undefined;
    return;
  }
  if (!ranking.by && intent.window && intent.window.fn !== 'rank') return;
  if (
    !ranking.by &&
    subject &&
    !subject.expr &&
    !scene.previous &&
    !intent.share &&
    measuresIn(intent, scene).some(({ expr }) => !isAggregated(expr))
  )
    scene.cost += COST.assumedMeasure;
  ranking.by ??= measuresIn(intent, scene)[0]?.expr ?? assumedScale(intent, scene);
  const { by } = ranking;
  if (ranking.judges && lessIsBetter(schema, by)) ranking.end = ranking.end === 'high' ? 'low' : 'high';
  if (
    !ranking.count &&
    intent.groups.length === 0 &&
    intent.outputs.length === 1 &&
    same(intent.outputs[0]?.expr, by) &&
    !isAggregated(by) &&
    (isTime(schema, by) || !isContinuous(schema, by) || schema.column(by)?.aggregate === 'mean') &&
    (!subject || picksOneRow(schema, [subject], tablesOf(by)[0]) || sameNoun(subject, intent.outputs[0]))
  ) {
    intent.outputs = [{ expr: aggregate(ranking.end === 'high' ? 'max' : 'min', by) }];
    intent.ranking = undefined;
    return;
  }
  if (isAggregated(by) || !isMeasure(schema, by) || !subject || picksOneRow(schema, [subject], tablesOf(by)[0])) return;
  const sibling = intent.outputs.find(({ expr }) => expr?.kind === 'aggregate' && same(expr.of, by))?.expr;
  const { isLedger } = traitsOf(schema, tablesOf(by)[0]);
  const isOwnRow =
    !isLedger &&
    subject.expr &&
    (intent.mentions.includes(tablesOf(by)[0] ?? '') ||
      (homeOf(subject) === tablesOf(by)[0] &&
        (schema.column(subject.expr)?.role !== 'category' || (ranking.count !== undefined && !addsUp(schema, by)))));
  if (sibling || (!isOwnRow && (isLedger || addsUp(schema, by)))) ranking.by = sibling ?? aggregated(schema, by);
}

/** "the top 10% of orders" are those at or above the 90th percentile. */
function settleFraction(intent: Intent): void {
  const { ranking, filters } = intent;
  if (!ranking?.fraction || !ranking.by) return;
  if (isAggregated(ranking.by) || intent.groups.length > 0) unplaced();
  const isHigh = ranking.end === 'high';
  const edge = { ...aggregate('percentile', ranking.by), percentile: isHigh ? 1 - ranking.fraction : ranking.fraction };
  intent.filters = [
    ...filters,
    {
      condition: compare(
        isHigh ? '>=' : '<=',
        ranking.by,
        benchmark(
          edge,
          filters.map(({ condition }) => condition),
        ),
      ),
    },
  ];
  intent.order = intent.outputs.some(({ expr }) => isAggregated(expr))
    ? []
    : [{ by: ranking.by, direction: isHigh ? 'desc' : 'asc' }];
  intent.ranking = undefined;
}

/** "average revenue per customer" averages the customers' totals. Per month, it could also be one average for each. */
function settleAveragePer(intent: Intent, { schema, language }: Scene): void {
  const {
    per,
    outputs: [figure, ...others],
  } = intent;
  const mean = figure?.expr?.kind === 'aggregate' && figure.expr.fn === 'mean' ? figure.expr : undefined;
  if (
    !per ||
    !mean?.of ||
    others.length > 0 ||
    intent.ranking ||
    intent.chart ||
    !addsUp(schema, mean.of) ||
    !traitsOf(schema, tablesOf(mean)[0]).isLedger ||
    !intent.groups.includes(per)
  )
    return;
  if (!per.expr ? traitsOf(schema, per.table).isLedger : schema.column(per.expr)?.role === 'id')
    intent.outputs = [{ expr: aggregate('mean', aggregate('sum', mean.of)) }];
  else if (
    per.expr?.kind === 'period' &&
    language === 'en' &&
    intent.groups.length === 1 &&
    figure?.at &&
    per.at &&
    figure.at.end < per.at.start
  ) {
    const { grain } = per.expr;
    const name = columnsOf(mean)[0]?.column;
    const at = { start: figure.at.start, end: per.at.end };
    giveUp({
      why: 'whichAverage',
      choices: [
        { text: `average ${grain === 'day' ? 'dai' : grain}ly ${name}`, at },
        { text: `average ${name} by ${grain}`, at },
      ],
    });
  }
}

/** "top customers" goes by the main figure where there is one; otherwise the user is asked. */
function assumedScale(intent: Intent, scene: Scene): Expr {
  const { schema } = scene;
  const home = (intent.ranking?.subject && homeOf(intent.ranking.subject)) ?? scene.focus ?? unplaced();
  const tables = [home, ...schema.childrenOf(home)];
  const [headline, rival] = tables.flatMap((table) => traitsOf(schema, table).headline ?? []);
  scene.cost += COST.assumedMeasure;
  scene.preference += COST.assumedMeasure;
  if (intent.filters.some(({ sides }) => sides) && intent.mentions[0]) return countRows(intent.mentions[0]);
  if (headline && !rival && traitsOf(schema, headline.table).isLedger) return headline;
  const measures = tables.flatMap((table) =>
    schema
      .table(table)
      .columns.filter(({ role }) => role === 'measure')
      .map(({ name }) => columnExpr(table, name)),
  );
  return giveUp({ why: 'whichMeasure', choices: measures.slice(0, 3).map(({ column }) => ({ text: `by ${column}` })) });
}

/** "months where revenue topped 100,000" tests each month's total, not each order. */
function settleHaving(intent: Intent, scene: Scene): void {
  const { schema } = scene;
  intent.filters = intent.filters.map((filter) => {
    const tested = testedBy(filter.condition);
    const { subject } = filter;
    const table = tablesOf(tested)[0];
    if (!tested || !subject || !table || isAggregated(tested) || !/compare|between/.test(filter.condition.kind))
      return filter;
    const isBenchmarked =
      filter.condition.kind === 'compare' &&
      filter.condition.right.kind === 'subquery' &&
      isMeasure(schema, tested) &&
      (schema.column(subject.expr)?.stats.distinct ?? 99) <= 50;
    if (!addsUp(schema, tested) && !isBenchmarked) return filter;
    const isAsked = [...intent.outputs, ...intent.groups].some(
      (noun) =>
        sameNoun(noun, subject) ||
        (noun.expr?.kind === 'aggregate' &&
          (subject.expr ? same(noun.expr.of, subject.expr) : noun.expr.table === subject.table)) ||
        (!subject.expr && homeOf(noun) === subject.table),
    );
    const isGroupOfCount =
      intent.groups.some((group) => sameNoun(group, subject)) &&
      !intent.outputs.some(({ expr }) => columnsOf(expr).some((column) => same(column, tested)));
    if (
      !isAsked ||
      isGroupOfCount ||
      (intent.mentions.includes(table) && !intent.aggregate && !intent.totalled) ||
      picksOneRow(schema, [subject, ...intent.outputs.filter(({ expr }) => !isAggregated(expr))], table) ||
      !traitsOf(schema, table).isLedger ||
      (isLevel(tested, scene) &&
        !subject.expr?.kind.startsWith('period') &&
        schema.column(subject.expr)?.role === 'category' &&
        (schema.column(subject.expr)?.stats.distinct ?? 0) > 50)
    )
      return filter;
    const total = aggregated(schema, tested);
    const condition = replaceIn(filter.condition, (expr) =>
      same(expr, tested)
        ? total
        : expr.kind === 'subquery' && addsUp(schema, tested)
          ? { kind: 'window', fn: 'mean', of: total }
          : undefined,
    );
    return { ...filter, condition };
  });
}

function isLevel(expr: Expr, { schema }: Scene): boolean {
  return expr.kind === 'column' && schema.mentions(expr.column, LEVEL_WORDS);
}

/** Whether each bare number column is listed row by row, or aggregated. */
function settleTotals(intent: Intent, scene: Scene): void {
  const { schema } = scene;
  const bare = measuresIn(intent, scene).filter(({ expr }) => !isAggregated(expr));
  const others = intent.outputs.filter((noun) => !bare.includes(noun) && !isAggregated(noun.expr));
  const grain = [
    ...intent.groups,
    ...others,
    isAggregated(intent.ranking?.by) ? intent.ranking?.subject : undefined,
    ...intent.filters.map(({ condition, subject }) => (isAggregated(condition) ? subject : undefined)),
  ];
  const totals = nodesOf([intent.outputs, intent.ranking?.by, intent.filters, intent.order]).filter(
    (node) => node.kind === 'aggregate' || node.kind === 'rate',
  );
  const shouldTotal = (noun: Noun, expr: Expr): boolean => {
    const table = tablesOf(expr)[0] ?? '';
    const { isLedger } = traitsOf(schema, table);
    if (
      intent.chart?.type === 'scatter' ||
      (picksOneRow(schema, grain, table) && !totals.some((total) => same(columnsOf(total), columnsOf(expr))))
    )
      return false;
    if (totals.length > 0) {
      const isOnlyCounts = totals.every((total) => total.kind === 'aggregate' && /^count/.test(total.fn));
      const isAxis =
        (isOnlyCounts && (grain.every((other) => !other) || (!isLedger && intent.groups.length === 0))) ||
        (!isContinuous(schema, expr) &&
          noun === intent.outputs[0] &&
          !addsUp(schema, expr) &&
          !totals.some((total) => same(columnsOf(total), [expr])));
      if (isAxis && isContinuous(schema, expr) && isLedger) scene.cost += 1;
      return !grain.some((other) => sameNoun(other, noun)) && !isAxis;
    }
    if (intent.ranking) return false;
    if (intent.groups.length > 0)
      return !(intent.listing && !isLedger) && !(others.length > 0 && !isLedger && !intent.chart);
    if (intent.window || intent.share || intent.difference || (intent.chart && others.length > 0)) return true;
    if (others.length > 0)
      return (
        isLedger &&
        !intent.listing &&
        !noun.plural &&
        !intent.take &&
        others.every((other) => schema.column(other.expr)?.role !== 'id' && homeOf(other) !== undefined) &&
        intent.order.every(({ by }) => !by || same(by, expr)) &&
        addsUp(schema, expr)
      );
    if (
      intent.listing ||
      intent.distinct ||
      intent.take ||
      intent.order.length > 0 ||
      (noun.plural && !intent.totalled && !(isLedger && addsUp(schema, expr)))
    )
      return false;
    if (isPinned(intent, table, scene) && !schema.longViews.has(table)) return false;
    return intent.totalled === true
      ? addsUp(schema, expr) || isLedger
      : isLedger && (addsUp(schema, expr) || !intent.mentions.includes(table) || !scene.cues.has('of'));
  };
  intent.outputs = distinctNouns(
    intent.outputs.map((noun) =>
      bare.includes(noun) && noun.expr && shouldTotal(noun, noun.expr)
        ? {
            expr:
              totals.find(
                (total) =>
                  total.kind === 'aggregate' &&
                  !total.where &&
                  same(total.of, noun.expr) &&
                  isAggregated(intent.ranking?.by),
              ) ?? aggregated(schema, noun.expr),
          }
        : noun,
    ),
  );
  const isGrouped = totals.length > 0 || intent.outputs.some(({ expr }) => isAggregated(expr));
  intent.order = intent.order.map((key) => {
    const { by } = key;
    if (
      !by ||
      !isGrouped ||
      !isMeasure(schema, by) ||
      isAggregated(by) ||
      picksOneRow(schema, grain, tablesOf(by)[0]) ||
      [...grain, ...intent.outputs].some((noun) => same(noun?.expr, by))
    )
      return key;
    return {
      ...key,
      by:
        intent.outputs.find(({ expr }) => expr?.kind === 'aggregate' && same(expr.of, by))?.expr ??
        aggregated(schema, by),
    };
  });
}

/** Whether the filters leave about one row, as "Japan" and "2007" do in a table of countries by year. */
function isPinned(intent: Intent, table: string, { schema }: Scene): boolean {
  const rows = intent.filters.reduce((left, { condition }) => {
    const column = testedBy(condition);
    const facts = tablesOf(column)[0] === table ? schema.column(column) : undefined;
    const isOne =
      (condition.kind === 'in' && condition.values.length === 1) ||
      (condition.kind === 'compare' && condition.op === '=') ||
      (condition.kind === 'during' &&
        condition.period.kind === 'calendar' &&
        (facts?.type === 'integer' || (facts?.type === 'date' && condition.period.grain === 'day')));
    return facts && isOne ? left / Math.max(1, facts.stats.distinct) : left;
  }, schema.table(table).rowCount);
  return rows > 0.9 && rows <= 1.1;
}

/** What "the count" counts: the finest table named, unless the result has one line for each of its rows. */
function countedTable(intent: Intent, scene: Scene): string {
  const { schema } = scene;
  const grain = [
    ...intent.groups,
    ...intent.outputs.filter(({ expr }) => !isAggregated(expr)),
    intent.ranking?.subject,
  ];
  const named = tablesIn(intent);
  const finest = named
    .filter((table) => !picksOneRow(schema, grain, table))
    .sort(
      (a, b) =>
        Number(schema.determines(b, a)) - Number(schema.determines(a, b)) ||
        Number(intent.mentions.includes(b)) - Number(intent.mentions.includes(a)),
    )[0];
  const [events, others] = finest !== undefined && scene.countsEvents ? schema.childrenOf(finest) : [];
  if (finest) return events && !others ? events : finest;
  const home = named[0] ?? scene.focus ?? unplaced();
  const [child, rival] = named.length ? schema.childrenOf(home) : [];
  if (!child) return grain.some((noun) => noun && !noun.expr) ? unplaced() : home;
  scene.cost += COST.assumedMeasure;
  return rival ? unplaced() : child;
}

/** Adding up a population over the years of a panel counts everyone many times, so the year is asked for. */
function refuseSummedLevels(intent: Intent, scene: Scene): void {
  const { schema } = scene;
  for (const node of nodesOf([intent.outputs, intent.ranking?.by, intent.filters])) {
    if (node.kind !== 'aggregate' || node.fn !== 'sum' || !node.of || !isLevel(node.of, scene)) continue;
    const table = tablesOf(node.of)[0] ?? '';
    const { time, key } = traitsOf(schema, table);
    const stats = schema.column(time)?.stats;
    const isPanel =
      stats !== undefined &&
      key.length !== 1 &&
      stats.distinct > 1 &&
      schema
        .table(table)
        .columns.some(
          (column) =>
            column.role !== 'measure' &&
            column.name !== time?.column &&
            column.stats.distinct * stats.distinct <= stats.present * 1.3 &&
            column.stats.distinct * stats.distinct >= stats.present &&
            column.stats.distinct > 1,
        ) &&
      !schema.mentions(time?.column ?? '', ['last']);
    const isCut = columnsOf([intent.outputs, intent.groups, intent.filters]).some((column) => same(column, time));
    if (isPanel && !isCut)
      giveUp({
        why: 'whichPeriod',
        choices: [{ text: `in ${String(stats.max).slice(0, 10)}` }, { text: `by ${time?.column}` }],
      });
  }
}

import { type Condition, type Expr, type Field, NESTED_TABLE, type Query } from '../../protocol/query.ts';
import { planQuery } from '../../query/plan.ts';
import {
  columnsOf,
  countRows,
  isAggregated,
  isPeriod,
  nodesOf,
  replaceIn,
  same,
  tablesOf,
  testedBy,
  unique,
} from '../expressions.ts';
import { unplaced } from '../impasse.ts';
import { emptyIntent, type Filter, type Intent, type Noun } from '../intent.ts';
import { columnExpr, type Schema } from '../lexicon/schema.ts';
import { namesRows, traitsOf } from '../lexicon/table-traits.ts';
import type { Scene } from '../scene.ts';
import { isMeasure } from '../term-facts.ts';
import { chooseJoins, tablesOn } from './choose-joins.ts';
import { allColumns, homeOf, identityOf, keyOf, picksOneRow } from './grain.ts';
import { placeFilter } from './place-filters.ts';
import { settle } from './settle.ts';
import { sameNoun } from './sort-nouns.ts';

const hasWindow = (node: unknown): boolean => nodesOf(node).some(({ kind }) => kind === 'window');
const isFigure = (expr: Expr | undefined): boolean => isAggregated(expr) || hasWindow(expr);
const isHaving = ({ condition }: Filter): boolean => isAggregated(condition);

/** A settled Intent as a Query. */
export function buildQuery(settled: Intent, scene: Scene): Query {
  const { schema } = scene;
  const { intent, scopes } = separateScopes(settled, scene);
  const nested = intent.outputs.find(({ expr }) => expr?.kind === 'aggregate' && isAggregated(expr.of));
  if (nested) return aggregateOfGroups(intent, nested.expr as Expr, scopes, scene);
  const { ranking } = intent;
  const figures = intent.outputs.flatMap(({ expr }) => (expr && isFigure(expr) ? [expr] : []));
  const having = intent.filters.filter(isHaving);
  if (having.some(({ condition }) => condition.kind === 'or' && !condition.conditions.every(isAggregated))) unplaced();
  const tested = [
    ranking?.by,
    ...having.map(({ condition }) => testedBy(condition)),
    ...intent.order.map(({ by }) => by),
  ].flatMap((expr) => expr ?? []);
  const isGrouped = [...figures, ...tested].some(isAggregated) || having.length > 0;
  const rowTest = intent.filters.find((filter) => !isHaving(filter) && hasWindow(filter.condition));
  if (rowTest && isGrouped) return aggregateOfKeptRows(intent, rowTest, scene);

  const nouns = [...intent.groups, ...intent.outputs.filter(({ expr }) => !isFigure(expr))];
  const subjects = [
    isAggregated(ranking?.by) ? ranking?.subject : undefined,
    ...having.map(({ subject }) => subject),
  ].flatMap((noun) => noun ?? []);
  const dimensions = isGrouped ? groupFields(nouns, subjects, scene) : rowFields(nouns, intent, scene);
  const measures = unique([...figures, ...(isGrouped ? tested.filter(isFigure) : [])]);
  if (isGrouped && dimensions.length === 0 && (having.length > 0 || ranking || intent.take || intent.order.length > 0))
    unplaced();
  // A count of a thing for each of that same thing is always one.
  if (
    measures.some(
      (measure) =>
        measure.kind === 'aggregate' &&
        measure.fn === 'countDistinct' &&
        dimensions.some(({ expr }) => same(expr, measure.of)),
    )
  )
    unplaced();
  if (
    isGrouped &&
    measures.some(
      (measure) =>
        measure.kind === 'aggregate' &&
        measure.fn === 'count' &&
        dimensions.some(({ expr }) => same([expr], traitsOf(schema, measure.table).key)),
    )
  )
    scene.cost += 1;
  if (isGrouped && ranking?.by && !isFigure(ranking.by) && !dimensions.some(({ expr }) => same(expr, ranking.by)))
    dimensions.push({ expr: ranking.by });
  for (const { by } of intent.order)
    if (isGrouped && by && !isFigure(by) && !dimensions.some(({ expr }) => same(expr, by)))
      dimensions.push({ expr: by });

  const read = tablesOf([dimensions, measures, tested]);
  const root = rootOf(intent, read, measures, subjects, scene);
  const asked =
    nouns[0] ??
    figures.flatMap((figure) =>
      figure.kind === 'aggregate' && /^count/.test(figure.fn) ? [{ expr: figure.of, table: figure.table }] : [],
    )[0];
  const [kept, applied] = splitKept(intent, dimensions, measures);
  const filters = [
    ...applied.filter((filter) => !isHaving(filter)).flatMap((filter) => placeFilter(filter, root, asked, read, scene)),
    ...scopes,
  ];
  const used = unique([...read, ...tablesOf(filters), ...tablesOf(having)]);
  const joins = chooseJoins(root, used, intent, scene);
  const absent = nodesOf(intent.filters).flatMap((node) =>
    node.kind === 'not' && node.condition.kind === 'exists' ? [node.condition.table] : [],
  );
  const isBeyondAbsence = (table: string): boolean =>
    absent.some(
      (other) =>
        schema.distance(other, table) < schema.distance(root, table) ||
        schema.distance(root, table) + schema.distance(table, other) === schema.distance(root, other),
    );
  const related = intent.mentions.filter(
    (table) =>
      !schema.belongsTo(root, table) &&
      !isBeyondAbsence(table) &&
      !tablesOn(joins).includes(table) &&
      !tablesOf(nodesOf(filters).flatMap((node) => (node.kind === 'inQuery' ? [node.query] : []))).includes(table),
  );
  const via = related.length ? chooseJoins(root, [...used, ...related], intent, scene) : joins;
  filters.push(
    ...related
      .filter(
        (table) =>
          !related.some(
            (other) =>
              other !== table &&
              schema.distance(root, other) === schema.distance(root, table) + schema.distance(table, other),
          ),
      )
      .map((table): Condition => ({ kind: 'exists', table })),
  );

  // Asking for nothing but what the question itself states is a sign of a misreading.
  if (
    !isGrouped &&
    nouns.every(({ expr }) =>
      intent.filters.some(
        ({ condition }) => condition.kind === 'in' && condition.values.length === 1 && same(condition.of, expr),
      ),
    )
  )
    scene.cost += 0.6;
  const isDistinct = !isGrouped && listsDistinct(intent, nouns, scene);
  if (!isGrouped && !isDistinct && dimensions.length) addContext(dimensions, intent, root, scene);
  const fields = [...dimensions.map(({ expr }) => expr), ...measures];
  const virtual = schema.longViews.get(root);
  const query: Query = {
    from: root,
    via,
    unpivot:
      virtual &&
      columnsOf([fields, filters, tested]).some(({ column }) => virtual.columns.some(({ name }) => name === column))
        ? virtual.unpivot
        : undefined,
    filters,
    dimensions,
    measures: measures.map((expr) => ({ expr })),
    having: having.filter(({ condition }) => !hasWindow(condition)).map(({ condition }) => condition),
    keep: kept.map(({ condition }) => condition),
    distinct: isDistinct || undefined,
    ...orderAndLimit(intent, fields, scene),
  };
  const isMuddled =
    columnsOf([fields, filters]).some(({ column }) => query.unpivot?.columns.includes(column)) ||
    nodesOf(measures).some((node) => node.kind === 'aggregate' && node.fn === 'count');
  if (query.unpivot && isMuddled) unplaced();
  return Object.fromEntries(
    Object.entries(query).filter(([, value]) => value !== undefined && !(Array.isArray(value) && value.length === 0)),
  ) as Query;
}

/** "the revenue of the top 5 customers" first picks the customers, in a query of their own. */
function separateScopes(intent: Intent, scene: Scene): { intent: Intent; scopes: Condition[] } {
  const { schema } = scene;
  const scopes = intent.within ? [pickedBy(settle(intent.within.intent, scene), intent.within.subject, scene)] : [];
  const nouns = [...intent.groups, ...intent.outputs.filter(({ expr }) => !isFigure(expr))];
  const asksFigure = intent.outputs.some(({ expr }) => isFigure(expr));
  const isApart = (subject: Noun | undefined, by: Expr | undefined): subject is Noun => {
    if (!subject || nouns.some((noun) => sameNoun(noun, subject))) return false;
    if (!isAggregated(by)) return asksFigure && !picksOneRow(schema, nouns, tablesOf(by)[0]) && !intent.window;
    if (nouns.length === 0) return true;
    const home = homeOf(subject) ?? '';
    return subject.expr
      ? nouns.some((noun) => picksOneRow(schema, [noun], home) && !picksOneRow(schema, [subject], homeOf(noun)))
      : nouns.some((noun) => !schema.determines(home, homeOf(noun) ?? ''));
  };
  const ranking = isApart(intent.ranking?.subject, intent.ranking?.by) ? intent.ranking : undefined;
  const having = intent.filters.filter(
    (filter) => isHaving(filter) && isApart(filter.subject, testedBy(filter.condition)),
  );
  const subject = ranking?.subject ?? having[0]?.subject;
  if (!subject) return { intent, scopes };
  const plain = intent.filters.filter((filter) => !isHaving(filter));
  const inner: Intent = {
    ...emptyIntent(),
    filters: [...plain, ...having],
    ranking,
    keys: intent.keys,
    within: intent.within,
  };
  return {
    intent: {
      ...intent,
      filters: intent.filters.filter((filter) => !having.includes(filter)),
      ranking: ranking ? undefined : intent.ranking,
    },
    scopes: [...scopes, pickedBy(inner, subject, scene)],
  };
}

function pickedBy(intent: Intent, subject: Noun, scene: Scene): Condition {
  const by = intent.ranking?.by;
  const isKeyless =
    !subject.expr && traitsOf(scene.schema, subject.table).key.length !== 1 && by !== undefined && !isAggregated(by);
  const key = isKeyless ? by : keyOf(scene.schema, subject);
  const noun = { expr: key };
  const rekey = <Owner extends { subject?: Noun }>(owner: Owner): Owner =>
    sameNoun(owner.subject, subject) ? { ...owner, subject: noun } : owner;
  const inner = buildQuery(
    {
      ...intent,
      outputs: [noun],
      groups: intent.ranking ? intent.groups : [],
      filters: intent.filters.map(rekey),
      ranking: intent.ranking && rekey(intent.ranking),
      order: intent.take ? intent.order : [],
      chart: undefined,
      everything: undefined,
    },
    scene,
  );
  const { measures, distinct, ...query } = inner;
  const dimensions = (inner.dimensions ?? [])
    .map((field) => (same(field.expr, key) ? field : { ...field, hidden: true }))
    .filter((field) => !field.hidden || measures);
  return { kind: 'inQuery', of: key, query: { ...query, dimensions } };
}

/** "average orders per month": the groups' figures first, then the aggregate over those. */
function aggregateOfGroups(intent: Intent, outer: Expr, scopes: Condition[], scene: Scene): Query {
  const nouns = [...intent.groups, ...intent.outputs.filter(({ expr }) => !isFigure(expr))];
  const per = intent.per ?? (nouns.length === 1 ? nouns[0] : undefined);
  const outers = intent.outputs.flatMap(({ expr }) =>
    expr?.kind === 'aggregate' && expr.of && isAggregated(expr.of) ? [expr] : [],
  );
  if (
    outer.kind !== 'aggregate' ||
    !per ||
    scopes.length > 0 ||
    intent.ranking ||
    intent.outputs.some(({ expr }) => isFigure(expr) && !outers.includes(expr as never))
  )
    return unplaced();
  const rest = nouns.filter((noun) => !sameNoun(noun, per));
  const inner = buildQuery(
    {
      ...intent,
      order: [],
      take: undefined,
      groups: [...rest, { expr: keyOf(scene.schema, per) }],
      outputs: outers.map(({ of }) => ({ expr: of })),
    },
    scene,
  );
  const names = fieldNames(inner, scene);
  const field = (expr: Expr | undefined): Expr =>
    columnExpr(
      NESTED_TABLE,
      names[[...(inner.dimensions ?? []), ...(inner.measures ?? [])].findIndex((other) => same(other.expr, expr))] ??
        '',
    );
  return {
    from: inner,
    dimensions: (inner.dimensions ?? []).slice(0, -1).map(({ expr }) => ({ expr: field(expr) })),
    measures: outers.map((figure) => ({ expr: { ...figure, of: field(figure.of) } })),
  };
}

/** "how many earn more than their department's average": the rows are chosen first, then counted. */
function aggregateOfKeptRows(intent: Intent, rowTest: Filter, scene: Scene): Query {
  const columns = unique(columnsOf([intent.outputs, intent.groups, rowTest.condition]));
  if (intent.ranking || intent.groups.some(({ expr }) => !expr) || intent.outputs.some(({ expr }) => !expr))
    return unplaced();
  const inner = buildQuery(
    { ...intent, outputs: columns.map((expr) => ({ expr })), groups: [], order: [], distinct: undefined },
    scene,
  );
  const names = fieldNames(inner, scene);
  const lift = (nouns: Noun[]): Field[] =>
    nouns.map(({ expr }) => ({
      expr: replaceIn(expr as Expr, (node) =>
        node.kind === 'column'
          ? columnExpr(NESTED_TABLE, names[(inner.dimensions ?? []).findIndex((field) => same(field.expr, node))] ?? '')
          : node.kind === 'aggregate' && !node.of
            ? countRows(NESTED_TABLE)
            : undefined,
      ),
    }));
  return {
    from: inner,
    dimensions: lift([...intent.groups, ...intent.outputs.filter(({ expr }) => !isFigure(expr))]),
    measures: lift(intent.outputs.filter(({ expr }) => isFigure(expr))),
  };
}

function fieldNames(query: Query, { schema, calendar, language }: Scene): string[] {
  return planQuery(query, { catalog: schema.catalog, calendar, language }).fields.map(({ column }) => column.name);
}

function namesBehind({ expr, byName }: Noun, schema: Schema): Expr[] {
  const reference = expr && byName ? schema.referenceOf(expr) : undefined;
  if (!reference || reference.to.table === reference.from.table) return [];
  return traitsOf(schema, reference.to.table).labels.filter(({ column }) => !reference.to.columns.includes(column));
}

function groupFields(nouns: Noun[], subjects: Noun[], { schema }: Scene): Field[] {
  if (
    nouns.some(
      ({ table, expr }) => !expr && traitsOf(schema, table).key.length + traitsOf(schema, table).labels.length === 0,
    )
  )
    unplaced();
  const byDay = (expr: Expr): Expr =>
    schema.column(expr)?.type === 'timestamp' &&
    traitsOf(schema, tablesOf(expr)[0]).isLedger &&
    !picksOneRow(
      schema,
      [...nouns, ...subjects].filter((noun) => !same(noun.expr, expr)),
      tablesOf(expr)[0],
    )
      ? { kind: 'period', grain: 'day', of: expr }
      : expr;
  const fields = nouns.flatMap(({ expr, table, byName }) =>
    expr
      ? [...namesBehind({ expr, byName }, schema), byDay(expr)].map((field) => ({ expr: field }))
      : identityOf(schema, table ?? ''),
  );
  const keys = subjects.flatMap(({ expr, table }) =>
    expr ? [{ expr: byDay(expr) }] : traitsOf(schema, table).key.map((key) => ({ expr: key, hidden: true })),
  );
  // Two customers with one name are still two customers.
  const namesakes = nouns.flatMap(({ expr }) => {
    const { key, labels } = expr?.kind === 'column' ? traitsOf(schema, expr.table) : { key: [], labels: [] };
    const isLookedUp =
      expr?.kind === 'column' && schema.childrenOf(expr.table).length > 0 && labels.some((label) => same(label, expr));
    return isLookedUp && traitsOf(schema, expr.table).isLedger
      ? key.map((column) => ({ expr: column, hidden: true }))
      : [];
  });
  return [...fields, ...keys, ...namesakes].filter(
    (field, at, all) => all.findIndex((other) => same(other.expr, field.expr)) === at,
  );
}

function rowFields(nouns: Noun[], intent: Intent, { schema }: Scene): Field[] {
  const [only, another] = nouns;
  const isWhole = (noun: Noun): boolean =>
    intent.everything === true || (nouns.every(({ expr }) => !expr) && noun === only && !intent.window && !noun.byName);
  if (only && !only.expr && !another && isWhole(only)) {
    const foreign = unique(
      [intent.ranking?.by, ...intent.order.map(({ by }) => by)].flatMap((expr) =>
        expr && (expr.kind !== 'column' || expr.table !== only.table) && expr.kind !== 'number' ? [expr] : [],
      ),
    );
    return [...allColumns(schema, only.table ?? ''), ...foreign.map((expr) => ({ expr }))];
  }
  const fields = nouns.flatMap((noun) =>
    noun.expr
      ? [
          ...namesBehind(noun, schema),
          noun.expr.kind === 'period' && noun.expr.grain === 'day' ? noun.expr.of : noun.expr,
        ]
      : (isWhole(noun) ? allColumns : identityOf)(schema, noun.table ?? '').map(({ expr }) => expr),
  );
  return unique(fields).map((expr) => ({ expr }));
}

/** Names of things are listed once each; numbers and rows are listed as they come. */
function listsDistinct(intent: Intent, nouns: Noun[], { schema, cues }: Scene): boolean {
  const sortsByOthers = [intent.ranking?.by, ...intent.order.map(({ by }) => by)].some(
    (by) => by && !nouns.some(({ expr }) => same(expr, by) || (by.kind === 'number' && same(expr, by.of))),
  );
  if (
    sortsByOthers ||
    intent.chart?.type === 'scatter' ||
    intent.window ||
    nouns.some(({ expr }) => !expr) ||
    intent.filters.some(({ condition }) => hasWindow(condition))
  )
    return false;
  if (intent.distinct) return true;
  const [only, another] = nouns;
  if (
    only?.expr &&
    only.plural &&
    !another &&
    !intent.ranking &&
    !intent.take &&
    cues.has('which') &&
    !cues.has('what')
  )
    return true;
  const spansTables = new Set(nouns.map(homeOf)).size > 1;
  return (
    !intent.take &&
    !intent.ranking &&
    nouns.every(
      ({ expr }) =>
        expr &&
        !isMeasure(schema, expr) &&
        (spansTables ||
          !namesRows(schema, expr) ||
          (!another && traitsOf(schema, homeOf(only ?? {})).labels.length > 1 && schema.column(expr)?.role !== 'id')),
    )
  );
}

/** A list reads better with what it was ranked or filtered by, and a bare number with whose it is. */
function addContext(dimensions: Field[], intent: Intent, root: string, { schema }: Scene): void {
  if (intent.chart?.type === 'scatter' && traitsOf(schema, root).labels.length !== 1) return;
  const compared = intent.filters.flatMap(({ condition }) =>
    /compare|between/.test(condition.kind) && !('op' in condition && condition.op === '=')
      ? (testedBy(condition) ?? [])
      : [],
  );
  const home = tablesOf(dimensions)[0] ?? root;
  const isAnonymous =
    dimensions.every(({ expr }) => isMeasure(schema, expr) || intent.chart?.type === 'scatter') &&
    (intent.ranking !== undefined ||
      intent.take !== undefined ||
      (intent.filters.length === 0 &&
        intent.order.length === 0 &&
        !intent.chart &&
        !intent.listing &&
        hasWindow(intent.outputs)));
  const context = [
    ...(isAnonymous ? traitsOf(schema, home).labels : []),
    ...(intent.chart ? [] : [intent.ranking?.by, ...intent.order.map(({ by }) => by), ...compared]),
  ];
  for (const expr of context) {
    const plain = expr?.kind === 'number' ? expr.of : expr;
    if (
      plain &&
      tablesOf(plain).every((table) => schema.determines(root, table)) &&
      !dimensions.some((field) => same(field.expr, plain))
    )
      dimensions.push({ expr: plain });
  }
}

/** The table whose rows the query starts from: the one that is added up, or else the finest that is read. */
function rootOf(intent: Intent, read: string[], measures: Expr[], subjects: Noun[], scene: Scene): string {
  const { schema } = scene;
  const totalled = unique(
    nodesOf(measures).flatMap((node) =>
      node.kind === 'aggregate' || node.kind === 'rate'
        ? (node.table ?? tablesOf(node.kind === 'aggregate' ? node.of : undefined))
        : [],
    ),
  );
  const finestFirst = totalled.sort((a, b) => Number(schema.determines(b, a)) - Number(schema.determines(a, b)));
  // Counting customers beside their revenue must not lose the customers who have none.
  const measured =
    finestFirst.findLast((table) =>
      read.every((other) => totalled.includes(other) || schema.determines(table, other)),
    ) ?? finestFirst[0];
  const parent = subjects
    .map(homeOf)
    .find(
      (table) =>
        table !== undefined &&
        measured !== undefined &&
        table !== measured &&
        schema.distance(table, measured) > 0 &&
        !schema.determines(table, measured),
    );
  const isCount = measures.some((measure) => measure.kind === 'aggregate' && measure.fn === 'count');
  // "fewer than 3 orders" includes having none.
  const admitsNone = intent.filters.some(
    ({ condition }) =>
      isAggregated(condition) &&
      (condition.kind === 'not' ||
        (condition.kind === 'compare' &&
          (condition.op.startsWith('<') || same(condition.right, { kind: 'literal', value: 0 })))),
  );
  if (parent && isCount && admitsNone) return parent;
  if (parent && measured && isCount && intent.ranking?.end === 'low')
    scene.remarks.push({ about: 'onlyWithSome', table: parent, of: measured });
  const finest = read.find((table) => read.every((other) => schema.determines(table, other)));
  return measured ?? finest ?? read[0] ?? scene.focus ?? unplaced();
}

/** Filters that choose among finished rows, so that a growth rate still sees the period before. */
function splitKept(intent: Intent, dimensions: Field[], measures: Expr[]): [kept: Filter[], applied: Filter[]] {
  const windows = nodesOf(measures).filter((node) => node.kind === 'window');
  const looksBack = windows.find(({ fn, along }) => along && fn !== 'running');
  const ranks = windows.some(({ fn }) => fn === 'rank');
  const isKept = ({ condition }: Filter): boolean => {
    if (hasWindow(condition)) return true;
    if (looksBack)
      return (
        (isPeriod(condition) || condition.kind === 'in') &&
        same(columnsOf(condition)[0], columnsOf(looksBack.along)[0]) &&
        testedBy(condition)?.kind === 'column'
      );
    return (
      ranks &&
      condition.kind === 'in' &&
      condition.values.length === 1 &&
      dimensions.some(({ expr }) => same(expr, condition.of))
    );
  };
  return [intent.filters.filter(isKept), intent.filters.filter((filter) => !isKept(filter))];
}

function orderAndLimit(
  { ranking, order, take, groups, outputs }: Intent,
  fields: Expr[],
  { schema }: Scene,
): Pick<Query, 'order' | 'limit'> {
  const figure =
    fields.findLast((expr) => isFigure(expr) && expr.kind !== 'window') ??
    outputs.findLast(({ expr }) => expr && isMeasure(schema, expr))?.expr;
  const name = outputs
    .map((noun) => noun.expr ?? traitsOf(schema, noun.table).labels[0])
    .concat(groups.map(({ expr }) => expr))
    .find((expr) => expr && !isMeasure(schema, expr));
  const keys = order.map(({ by, direction, alphabetical }) => {
    const key = by ?? (alphabetical ? name : (ranking?.by ?? figure ?? name)) ?? fields[0] ?? unplaced();
    return { by: key, direction: direction ?? (isFigure(key) && !by ? 'desc' : 'asc') };
  });
  if (!ranking?.by) return { order: keys, limit: take };
  const direction = ranking.end === 'high' ? 'desc' : 'asc';
  if (keys.some((key) => !same(key.by, ranking.by) || (key.direction !== direction && (ranking.count ?? 1) > 1)))
    unplaced();
  const per = groups.filter((group) => !sameNoun(group, ranking.subject)).map((group) => keyOf(schema, group));
  const limit = {
    count: ranking.count ?? 1,
    offset: ranking.offset,
    ties: ranking.count === undefined || undefined,
    per: per.length ? per : undefined,
  };
  return { order: [{ by: ranking.by, direction }], limit };
}

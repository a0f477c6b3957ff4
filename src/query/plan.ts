import type { ResultColumn } from '../protocol/answer.ts';
import type { ColumnRole, Table } from '../protocol/catalog.ts';
import { type Condition, type Direction, type Expr, type Field, NESTED_TABLE, type Query } from '../protocol/query.ts';
import { nameFields } from './field-names.ts';
import { isNamedPart, isTime, shapeOf } from './infer.ts';
import { JoinTree } from './join-tree.ts';
import { allNodes, conjuncts, hasAggregate, hasWindow, isColumn, isConstant, type Node } from './nodes.ts';
import {
  columnExpr,
  derivedColumn,
  findColumn,
  findTable,
  invalidQuery,
  isNumeric,
  plainColumn,
  type Schema,
  type Settings,
  unpivotTable,
} from './schema.ts';

export type PlannedField = { expr: Expr; kind: 'dimension' | 'measure'; hidden: boolean; column: ResultColumn };

/** `natural` sorts labels, and the names of unpivoted columns, in the order in which the query gives them. */
export type Ordering = { by: Expr; direction: Direction; natural?: boolean };

/** A query that was checked against the catalog, with its defaults filled in. SQL and words both come from this. */
export type Plan = Schema & {
  query: Query;
  nested?: Plan;
  tree: JoinTree;
  /** Every table that the query names, the root first. Subqueries have their own. */
  tables: string[];
  fields: PlannedField[];
  grouped: boolean;
  filters: Condition[];
  having: Condition[];
  keep: Condition[];
  /** The query's own order, or the default one. */
  order: Ordering[];
  planOf(subquery: Query): Plan;
};

export function planQuery(query: Query, settings: Settings, outerVia: Schema['via'] = []): Plan {
  const { catalog, calendar, language } = settings;
  const via = query.via ?? outerVia;
  const plans = new Map<Query, Plan>();
  const planOf = (inner: Query): Plan => {
    const plan = plans.get(inner) ?? planQuery(inner, settings, via);
    plans.set(inner, plan);
    return plan;
  };
  const nested = typeof query.from === 'string' ? undefined : planOf(query.from);
  const source = nested ? nestedTable(nested) : findTable({ catalog }, query.from as string);
  const schema: Schema = {
    catalog,
    calendar,
    language,
    via,
    root: query.unpivot ? unpivotTable(source, query.unpivot) : source,
    fieldOf: (subquery) => ({ expr: onlyField(planOf(subquery)), schema: planOf(subquery) }),
    behind({ table, column }) {
      const field = table === NESTED_TABLE && nested?.fields.find((candidate) => candidate.column.name === column);
      return field && nested ? { expr: field.expr, schema: nested } : undefined;
    },
  };

  const given = fieldsOf(query, schema.root);
  const conditions = sortConditions(query);
  const results = [
    ...given.map(({ expr }) => expr),
    ...conditions.having,
    ...conditions.keep,
    ...(query.order ?? []).map(({ by }) => by),
    ...(query.limit?.per ?? []),
  ];
  const tables = checkNames([...results, ...conditions.filters], schema);
  const names = nameFields(given, schema);
  const fields = given.map(({ expr, kind, hidden = false }, index) => ({
    expr,
    kind,
    hidden,
    column: { name: names[index] ?? '', ...shapeOf(expr, schema) },
  }));
  if (fields.every(({ hidden }) => hidden)) throw invalidQuery('The query shows nothing: every field is hidden.');
  const grouped = results.some(hasAggregate);
  const order = query.order?.length ? query.order : defaultOrder(fields, grouped, query, schema);
  const tree = new JoinTree(schema, schema.root.name, via, tables);
  return { ...schema, ...conditions, query, nested, tree, tables, fields, grouped, order, planOf };
}

function fieldsOf({ dimensions = [], measures = [] }: Query, root: Table): (Field & Pick<PlannedField, 'kind'>)[] {
  const listed =
    dimensions.length || measures.length
      ? dimensions
      : root.columns.map(({ name }) => ({ expr: columnExpr(root.name, name) }));
  return [
    ...listed.map((field) => ({
      ...field,
      kind: hasAggregate(field.expr) ? ('measure' as const) : ('dimension' as const),
    })),
    ...measures.map((field) => ({ ...field, kind: 'measure' as const })),
  ];
}

/** Puts each condition in the earliest step that has its values. */
function sortConditions(query: Query): Pick<Plan, 'filters' | 'having' | 'keep'> {
  const early = conjuncts([...(query.filters ?? []), ...(query.having ?? [])]);
  const plain = early.filter((condition) => !hasWindow(condition));
  return {
    filters: plain.filter((condition) => !hasAggregate(condition)),
    having: plain.filter(hasAggregate),
    keep: [...early.filter(hasWindow), ...conjuncts(query.keep ?? [])],
  };
}

/** Returns the tables named. */
function checkNames(nodes: Node[], schema: Schema): string[] {
  const tables = new Set([schema.root.name]);
  for (const node of allNodes(nodes)) {
    if (isColumn(node)) findColumn(schema, node);
    if ('table' in node && node.table !== undefined) tables.add(findTable(schema, node.table).name);
    if ('query' in node) schema.fieldOf(node.query);
  }
  return [...tables];
}

function onlyField({ fields }: Plan): Expr {
  const [field, ...others] = fields.filter(({ hidden }) => !hidden);
  if (field && !others.length) return field.expr;
  throw invalidQuery(`A subquery must give one field, and this one gives ${others.length + 1}.`);
}

function nestedTable(plan: Plan): Table {
  const columns = plan.fields.map(({ expr, kind, column: { name, type } }) => {
    const source = plainColumn(plan, expr);
    const role: ColumnRole = isTime(expr, plan)
      ? 'time'
      : kind === 'measure' && isNumeric(type)
        ? 'measure'
        : 'category';
    const column = derivedColumn(name, type, source?.role ?? role);
    // The values tell a series' step, but say nothing about which of them the nested query kept.
    return source ? { ...source, name, stats: { ...source.stats, exact: false } } : column;
  });
  return { name: NESTED_TABLE, source: plan.root.source, rowCount: 0, rowCountExact: false, columns, notes: [] };
}

/** Whether the result is the root's rows as they are, with every column. */
export function listsWholeRows({ fields, root, grouped }: Plan): boolean {
  const isOwn = ({ expr }: PlannedField, index: number): boolean =>
    expr.kind === 'column' && expr.table === root.name && expr.column === root.columns[index]?.name;
  return !grouped && fields.length === root.columns.length && fields.every(isOwn);
}

/** Whether a dimension's values have an order of their own, which a reader expects to see. */
export function isOrdinal(expr: Expr, schema: Schema, { unpivot }: Query): boolean {
  if (isTime(expr, schema) || expr.kind === 'label' || isNamedPart(expr)) return true;
  if (expr.kind === 'column' && expr.table === schema.root.name && expr.column === unpivot?.nameAs) return true;
  return isNumeric(shapeOf(expr, schema).type) && plainColumn(schema, expr)?.role !== 'id';
}

function defaultOrder(fields: PlannedField[], grouped: boolean, query: Query, schema: Schema): Ordering[] {
  if (query.limit?.pick && !grouped) return [];
  const shown = fields.filter(({ hidden, expr }) => !hidden && !isConstant(expr));
  const dimensions = shown.filter(({ kind, expr }) => kind === 'dimension' && !hasWindow(expr)).map(({ expr }) => expr);
  const ascending = (exprs: Expr[]): Ordering[] => exprs.map((by) => ({ by, direction: 'asc', natural: true }));
  const windows = shown.flatMap(({ expr }) => (expr.kind === 'window' ? [expr] : []));
  const rank = windows.find(({ fn }) => fn === 'rank');
  if (rank) return ascending([...(rank.per ?? []), rank]);
  if (!grouped) {
    const series = windows.find(({ along }) => along);
    if (series?.along) return ascending([...(series.per ?? []), series.along]);
    return query.distinct ? ascending(dimensions) : [];
  }
  const ordinal = dimensions.filter((expr) => isOrdinal(expr, schema, query));
  const measure = shown.find(({ kind, column }) => kind === 'measure' && isNumeric(column.type));
  // Numbers beside a name, such as each product's price, describe the group rather than make it.
  const describesGroups =
    !ordinal.some((expr) => isTime(expr, schema)) &&
    ordinal[0] !== dimensions[0] &&
    fields.some(({ hidden, kind }) => hidden && kind === 'dimension');
  if (!dimensions.length || !measure || (ordinal.length && !describesGroups)) {
    const times = ordinal.filter((expr) => isTime(expr, schema));
    return ascending(times.length ? times : dimensions);
  }
  return [{ by: measure.expr, direction: 'desc' }];
}

import type { AggregateExpr, ColumnExpr } from '../protocol/query.ts';
import { determinedBy, type Join } from './join-tree.ts';
import { tablesIn } from './nodes.ts';
import type { Plan } from './plan.ts';
import { columnExpr, findTable, isUnique, ROW_NUMBER } from './schema.ts';

/** The tables whose rows an aggregate takes once each. Nearly always there is one. */
export function grainOf({ of, table }: AggregateExpr, plan: Plan): string[] {
  const tables = [...new Set([...(table === undefined ? [] : [table]), ...tablesIn(of ? [of] : [])])];
  const joins = plan.tree.span(tables);
  const finest = tables.filter(
    (name) => !tables.some((other) => other !== name && determinedBy([other], joins).has(name)),
  );
  return finest.length ? finest : [plan.root.name];
}

/** Whether the joins leave each row of the grain at most once. */
export function appearsOnce(grain: string[], joins: Join[]): boolean {
  const determined = determinedBy(grain, joins);
  return joins.every(({ table, parent }) => determined.has(table) && determined.has(parent));
}

/** Whether each row that an aggregate takes falls in just one of the query's groups. */
export function fallsInOneGroup(aggregate: AggregateExpr, plan: Plan): boolean {
  const keys = tablesIn(plan.fields.filter(({ kind }) => kind === 'dimension').map(({ expr }) => expr));
  const determined = determinedBy(grainOf(aggregate, plan), plan.tree.span(plan.tables));
  return keys.every((table) => determined.has(table));
}

/** Columns that tell a table's rows apart, and are never missing on a row that exists. */
export function rowKey(name: string, joins: Join[], plan: Plan): ColumnExpr[] {
  const table = findTable(plan, name);
  const pointedAt = joins.find((join) => join.table === name && !join.toMany)?.columns;
  const isComplete = (column: string): boolean =>
    table.columns.some((other) => other.name === column && other.stats.missing === 0);
  const declared = table.primaryKey?.every(isComplete) ? table.primaryKey : undefined;
  const found = table.columns.find((column) => column.role === 'id' && isUnique(column))?.name;
  return (pointedAt ?? declared ?? [found ?? ROW_NUMBER]).map((column) => columnExpr(name, column));
}

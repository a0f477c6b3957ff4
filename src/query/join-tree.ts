import type { Relationship } from '../protocol/catalog.ts';
import { Problem } from '../protocol/problem.ts';
import { type Link, linksOf } from './join-paths.ts';
import { columnOf, findTable, type Schema } from './schema.ts';

/** How a table is reached from its parent in the tree. */
export type Join = {
  table: string;
  parent: string;
  relationship: Relationship;
  columns: string[];
  parentColumns: string[];
  /** Whether one row of the parent can meet several rows here. */
  toMany: boolean;
  /** Whether one row here can meet several rows of the parent. */
  fromMany: boolean;
};

/** One way from a root to every table that it can reach. */
export class JoinTree {
  readonly root: string;
  private readonly schema: Schema;
  private readonly joins = new Map<string, Join>();

  /** `preferred` relationships cost nothing. Among equally short paths, those through `used` tables win. */
  constructor(schema: Schema, root: string, preferred: Relationship[], used: string[]) {
    this.root = root;
    this.schema = schema;
    const [free, others] = [linksOf(preferred), linksOf(schema.catalog.relationships)];
    const wanted = new Set(used);
    const settled = new Set<string>();
    const open = new Map<string, { cost: number; parent?: string; link?: Link }>([[root, { cost: 0 }]]);
    while (open.size && wanted.size) {
      const [table, { cost, parent, link }] = [...open].reduce((best, next) =>
        next[1].cost < best[1].cost ? next : best,
      );
      open.delete(table);
      settled.add(table);
      wanted.delete(table);
      if (parent !== undefined && link) this.joins.set(table, toJoin(schema, parent, link));
      const reach = (next: Link, step: number): void => {
        if (settled.has(next.table) || cost + step >= (open.get(next.table)?.cost ?? Infinity)) return;
        open.set(next.table, { cost: cost + step, parent: table, link: next });
      };
      for (const next of free.get(table) ?? []) reach(next, 0);
      for (const next of others.get(table) ?? []) {
        // A table that a preferred relationship leads to is entered another way only as a last resort.
        const detour = free.has(next.table) && free.has(root) ? 100 : 0;
        const doubt = (used.includes(next.table) ? 0 : 0.01) + (next.forward ? 0 : 0.001);
        reach(next, 1 + detour + doubt + (next.relationship.origin === 'inferred' ? 0.0001 : 0));
      }
    }
  }

  /** The joins that lead from the root to `table`. */
  path(table: string): Join[] {
    if (table === this.root) return [];
    const join = this.joins.get(table);
    if (join) return [...this.path(join.parent), join];
    findTable(this.schema, table);
    throw new Problem({
      code: 'no_join',
      message: `Nothing links ${this.root} to ${table}.`,
      hint: 'Name the columns that join them under "joins" in askwell.yaml.',
    });
  }

  /** The joins that these tables need, parents first. */
  span(tables: string[]): Join[] {
    return [...new Set(tables.flatMap((table) => this.path(table)))];
  }
}

export function toJoin(schema: Schema, parent: string, { relationship, table, forward }: Link): Join {
  const { from, to } = relationship;
  for (const side of [from, to]) for (const name of side.columns) columnOf(findTable(schema, side.table), name);
  // A declared key can point at a column that repeats, which makes the relationship many to many.
  const [key = '', ...rest] = to.columns;
  const { stats } = columnOf(findTable(schema, to.table), key);
  const repeats = !rest.length && stats.exact && stats.distinct < stats.present;
  return forward
    ? { table, parent, relationship, columns: to.columns, parentColumns: from.columns, toMany: repeats, fromMany: true }
    : {
        table,
        parent,
        relationship,
        columns: from.columns,
        parentColumns: to.columns,
        toMany: true,
        fromMany: repeats,
      };
}

/** The tables of which a row of `tables` picks out at most one row, among those that `joins` connect. */
export function determinedBy(tables: string[], joins: Join[]): Set<string> {
  const found = new Set(tables);
  for (const table of found) {
    for (const join of joins) {
      if (join.parent === table && !join.toMany) found.add(join.table);
      if (join.table === table && !join.fromMany) found.add(join.parent);
    }
  }
  return found;
}

import type { Relationship } from '../protocol/catalog.ts';

/** A relationship as seen from one of its tables. `forward` follows it from the many side to the one side. */
export type Link = { relationship: Relationship; table: string; forward: boolean };

const MAX_PATHS = 16;
const linksCache = new WeakMap<Relationship[], Map<string, Link[]>>();

/** Each table's links to other tables. */
export function linksOf(relationships: Relationship[]): Map<string, Link[]> {
  const cached = linksCache.get(relationships);
  if (cached) return cached;
  const links = new Map<string, Link[]>();
  const add = (table: string, link: Link): unknown => links.get(table)?.push(link) ?? links.set(table, [link]);
  for (const relationship of relationships) {
    const { from, to } = relationship;
    if (from.table === to.table) continue;
    add(from.table, { relationship, table: to.table, forward: true });
    add(to.table, { relationship, table: from.table, forward: false });
  }
  linksCache.set(relationships, links);
  return links;
}

/**
 * The equally short ways from one table to another, at most 16, each listed from `fromTable` on.
 * None if the tables are unrelated; one empty path if they are the same.
 */
export function shortestPaths(relationships: Relationship[], fromTable: string, toTable: string): Relationship[][] {
  const links = linksOf(relationships);
  const distance = new Map([[toTable, 0]]);
  for (const [table, steps] of distance) {
    if (table === fromTable) break;
    for (const link of links.get(table) ?? []) if (!distance.has(link.table)) distance.set(link.table, steps + 1);
  }
  const paths: Relationship[][] = [];
  const extend = (table: string, path: Relationship[]): void => {
    const left = distance.get(table);
    if (left === undefined || paths.length === MAX_PATHS) return;
    if (left === 0) paths.push(path);
    for (const link of links.get(table) ?? []) {
      if (distance.get(link.table) === left - 1) extend(link.table, [...path, link.relationship]);
    }
  };
  extend(fromTable, []);
  return paths;
}

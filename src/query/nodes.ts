import type { AggregateExpr, ColumnExpr, Condition, Expr, WindowExpr } from '../protocol/query.ts';

/** A part of a query's expression tree. A subquery is a leaf: it has a tree of its own. */
export type Node = Expr | Condition;

const CONDITION_KINDS = new Set('compare between in inQuery match missing during exists and or not'.split(' '));
const CHILD_KEYS = [
  'of',
  'left',
  'right',
  'fallback',
  'from',
  'to',
  'low',
  'high',
  'where',
  'when',
  'along',
  'condition',
];

export function isExpr(node: Node): node is Expr {
  return !CONDITION_KINDS.has(node.kind);
}

/** A copy with each child replaced. `replace` returns an Expr for an Expr, and a Condition for a Condition. */
export function mapChildren<T extends Node>(node: T, replace: <Child extends Node>(child: Child) => Child): T {
  const copy: Record<string, unknown> = { ...node };
  for (const key of CHILD_KEYS) if (copy[key]) copy[key] = replace(copy[key] as Node);
  for (const key of ['per', 'conditions']) if (copy[key]) copy[key] = (copy[key] as Node[]).map(replace);
  if (node.kind === 'label') copy.branches = node.branches.map((branch) => ({ ...branch, when: replace(branch.when) }));
  return copy as T;
}

export function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  mapChildren(node, (child) => {
    children.push(child);
    return child;
  });
  return children;
}

/** The outermost nodes that pass `test`, not looking inside those that pass `skip`. */
export function outermost<T extends Node>(
  nodes: Node[],
  test: (node: Node) => node is T,
  skip?: (node: Node) => boolean,
): T[] {
  return nodes.flatMap((node) => (test(node) ? [node] : skip?.(node) ? [] : outermost(childrenOf(node), test, skip)));
}

export function allNodes(nodes: Node[]): Node[] {
  return nodes.flatMap((node) => [node, ...allNodes(childrenOf(node))]);
}

export function contains(node: Node, test: (node: Node) => boolean): boolean {
  return test(node) || childrenOf(node).some((child) => contains(child, test));
}

export const isColumn = (node: Node): node is ColumnExpr => node.kind === 'column';
export const isAggregate = (node: Node): node is AggregateExpr => node.kind === 'aggregate';
export const isWindow = (node: Node): node is WindowExpr => node.kind === 'window';
export const hasWindow = (node: Node): boolean => contains(node, isWindow);
export const hasAggregate = (node: Node): boolean =>
  contains(node, (part) => isAggregate(part) || part.kind === 'rate');

/** Whether it has the same value on every row. */
export function isConstant(node: Node): boolean {
  return !contains(node, (part) => ['column', 'aggregate', 'rate', 'window', 'exists'].includes(part.kind));
}

/** The columns read on the row at hand: an `exists` searches rows of its own. */
export function columnsIn(nodes: Node[]): ColumnExpr[] {
  return unique(outermost(nodes, isColumn, (node) => node.kind === 'exists'));
}

export function tablesIn(nodes: Node[]): string[] {
  return [...new Set(columnsIn(nodes).map(({ table }) => table))];
}

export function reads(node: Node, column: Node): boolean {
  return columnsIn([node]).some((other) => same(other, column));
}

/** Conditions that must all hold, with every `and` opened. */
export function conjuncts(conditions: Condition[]): Condition[] {
  return conditions.flatMap((condition) => (condition.kind === 'and' ? conjuncts(condition.conditions) : [condition]));
}

const keys = new WeakMap<Node, string>();

/** Equal for equal nodes, whatever the order of their properties. */
export function keyOf(node: Node): string {
  const key = keys.get(node) ?? JSON.stringify(node, sortProperties);
  keys.set(node, key);
  return key;
}

function sortProperties(_name: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function same(a: Node, b: Node): boolean {
  return a.kind === b.kind && keyOf(a) === keyOf(b);
}

export function includes(nodes: Node[], node: Node): boolean {
  return nodes.some((other) => same(other, node));
}

export function unique<T extends Node>(nodes: T[]): T[] {
  return [...new Map(nodes.map((node) => [keyOf(node), node])).values()];
}

export function isPresent(of: Expr): Condition {
  return { kind: 'not', condition: { kind: 'missing', of } };
}

export function allOf(...conditions: (Condition | undefined)[]): Condition | undefined {
  const given = conditions.filter((condition) => condition !== undefined);
  return given.length > 1 ? { kind: 'and', conditions: given } : given[0];
}

import type { Relationship } from '../protocol/catalog.ts';

type Side = { table: string; column: string };

/** Reads `orders.Customer ID = customers.id`. The pairs of a key of several columns are linked by `and`. */
export function parseJoin(text: string): Relationship | undefined {
  const pairs = splitPairs(text).map((pair) => pair.split('=').map(parseSide));
  const [first, second] = pairs[0] ?? [];
  if (!first || !second) return undefined;
  const from = { table: first.table, columns: [] as string[] };
  const to = { table: second.table, columns: [] as string[] };
  for (const [left, right, ...rest] of pairs) {
    if (left?.table !== from.table || right?.table !== to.table || rest.length) return undefined;
    from.columns.push(left.column);
    to.columns.push(right.column);
  }
  return { from, to, origin: 'taught' };
}

/** An `and` links two pairs only when a table's name follows it, so a column may be called "Terms and Conditions". */
function splitPairs(text: string): string[] {
  const table = text.slice(0, text.indexOf('.') + 1).trim();
  const pairs: string[] = [];
  for (const [index, piece] of text.split(/(?=\s+and\s)/i).entries()) {
    const rest = piece.replace(/^\s+and\s+/i, '');
    if (index === 0 || rest.startsWith(table)) pairs.push(rest);
    else pairs.push(`${pairs.pop()}${piece}`);
  }
  return pairs;
}

function parseSide(text: string): Side | undefined {
  const [, quoted, bare, column] = /^(?:"([^"]+)"|([^."]+))\.(.+)$/.exec(text.trim()) ?? [];
  const table = quoted ?? bare;
  return table && column ? { table, column: column.replace(/^"(.+)"$/, '$1') } : undefined;
}

import type { Token } from '../tokens.ts';
import type { Tag } from './tag.ts';

const FURTHEST_OWNER = 12;
export const BEFORE_OWNER = /^(the|all|each|every|a|an|any|those|these|our|different|distinct|of)$/;
const AFTER_OWNER = /^('s|'|whose|的)$/;

export const isColumn = ({ meanings: [meaning] }: Tag): boolean =>
  meaning?.kind === 'term' && meaning.expr.kind === 'column';
export const isTable = ({ meanings: [meaning], cost }: Tag): boolean =>
  meaning?.kind === 'entity' && meaning.table !== undefined && !meaning.verbal && cost < 1.15;

export function startingAt(at: number, tags: Tag[]): Tag[] {
  return tags.filter(({ from }) => from === at);
}

/** The readings that no longer or much cheaper one beats. */
function longest(found: Tag[]): Tag[] {
  return found.filter(
    ({ from, to, cost }) =>
      !found.some(
        (other) =>
          (other.to - other.from > to - from && other.cost < cost + 0.5) ||
          (other.to - other.from === to - from && other.cost < cost - 0.3),
      ),
  );
}

export function tablesAt(at: number, tags: Tag[]): Tag[] {
  return longest(startingAt(at, tags).filter(isTable));
}

/** The table after the "of" that closes a list of columns: "name and age of each pilot". */
export function ownersAfter(start: number, tags: Tag[], tokens: Token[]): Tag[] {
  let at = start;
  while (at < Math.min(tokens.length, start + FURTHEST_OWNER) && !/^(of|for)$/.test(tokens[at]?.lower ?? '')) {
    const listed = startingAt(at, tags).filter(
      (tag) => (isColumn(tag) && tag.cost < 1.2) || /aggregate|distinct|ask/.test(tag.meanings[0]?.kind ?? ''),
    );
    if (listed.length === 0 && !/^(,|and|the|corresponding)$/.test(tokens[at]?.lower ?? '')) return [];
    at = Math.max(at + 1, ...listed.map(({ to }) => to));
  }
  for (let step = at + 1; step < at + 7 && step < tokens.length; ) {
    const owners = tablesAt(step, tags);
    const skipped = startingAt(step, tags).filter(
      ({ meanings: [meaning], cost }) => cost < 0.7 && /value|number|extreme|period|position/.test(meaning?.kind ?? ''),
    );
    if (owners.length > 0 && !skipped.some(({ to }) => to > (owners[0]?.to ?? 0))) return owners;
    if (skipped.length === 0 && !BEFORE_OWNER.test(tokens[step]?.lower ?? '')) break;
    step = Math.max(step + 1, ...skipped.map(({ to }) => to));
  }
  return [];
}

/** The table just before a column: "pilot name", "pilot's name". */
export function ownersBefore(end: number, tags: Tag[], tokens: Token[]): Tag[] {
  const at = AFTER_OWNER.test(tokens[end - 1]?.lower ?? '') ? end - 1 : end;
  return longest(tags.filter((tag) => tag.to === at && isTable(tag)));
}

export function nearestBefore(end: number, tags: Tag[]): Tag[] {
  const tables = tags.filter((tag) => tag.to <= end && tag.to > end - 6 && isTable(tag));
  const last = Math.max(...tables.map(({ to }) => to));
  return longest(tables.filter(({ to }) => to === last));
}

export function firstTable(end: number, tags: Tag[]): Tag[] {
  const tables = tags.filter((tag) => tag.to <= end && isTable(tag));
  return longest(tables.filter(({ from }) => from === Math.min(...tables.map((table) => table.from))));
}

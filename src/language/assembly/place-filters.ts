import type { Condition, Expr } from '../../protocol/query.ts';
import { anyOf, negate, tablesOf } from '../expressions.ts';
import { unplaced } from '../impasse.ts';
import type { Filter, Noun } from '../intent.ts';
import type { Scene } from '../scene.ts';
import { homeOf, keyOf, picksOneRow } from './grain.ts';

/** The table with many rows for each of the root's that a condition reads, if there is one. */
function manySide(condition: Condition, root: string, { schema }: Scene): string | undefined {
  return condition.kind === 'exists' ? undefined : tablesOf(condition).find((table) => !schema.determines(root, table));
}

/** A condition as a test of one row of `root`: on a table with many rows for it, some row meets it, or none does. */
export function placeCondition(condition: Condition, root: string, scene: Scene): Condition {
  const positive = condition.kind === 'not' ? condition.condition : condition;
  const table = positive.kind === 'missing' && condition.kind === 'not' ? undefined : manySide(positive, root, scene);
  if (table === undefined) return condition;
  const some: Condition = { kind: 'exists', table, where: positive };
  return condition.kind === 'not' ? negate(some) : some;
}

function among(key: Expr, from: string, filters: Condition[]): Condition {
  return { kind: 'inQuery', of: key, query: { from, dimensions: [{ expr: key }], filters } };
}

/**
 * A row filter's conditions on `root`. "No" and "both" are about whole things (a customer, a country), which may
 * span several rows; `asked` stands in when the filter does not say which.
 */
export function placeFilter(
  filter: Filter,
  root: string,
  asked: Noun | undefined,
  read: string[],
  scene: Scene,
): Condition[] {
  const { schema } = scene;
  const { condition, sides, joined } = filter;
  const searched = condition.kind === 'not' && condition.condition.kind === 'exists' ? condition.condition : undefined;
  const isThing = (noun: Noun | undefined): noun is Noun =>
    noun !== undefined &&
    (searched ? noun.table !== searched.table : !picksOneRow(schema, [noun], tablesOf(condition)[0]));
  const subject = [filter.subject, asked].find(isThing);
  if (
    sides &&
    joined === 'both' &&
    !subject &&
    !sides.every((side) => manySide(side, root, scene)) &&
    sides.some(({ kind }) => kind !== 'in')
  )
    return [anyOf(sides)];
  const home = subject && homeOf(subject);
  if (searched && subject && home !== undefined) {
    if (!subject.expr && home === root) return [condition];
    const key = keyOf(schema, subject);
    if (home === searched.table && !searched.where) unplaced();
    if (home === searched.table && searched.where)
      return [
        picksOneRow(schema, [subject], home) ? negate(searched.where) : negate(among(key, home, [searched.where])),
      ];
    if (!subject.expr || (!picksOneRow(schema, [subject], home) && schema.determines(searched.table, home)))
      return [negate(among(key, home, [searched]))];
  }
  if (searched?.table === root) return searched.where ? [negate(searched.where)] : unplaced();
  if (
    sides &&
    (joined === 'both' ||
      (joined === 'and' &&
        sides.every((side) => manySide(side, root, scene)) &&
        !tablesOf(sides).some((table) => read.includes(table))))
  ) {
    if (sides.every((side) => manySide(side, root, scene)) && (!subject?.expr || picksOneRow(schema, [subject], root)))
      return sides.map((side) => placeCondition(side, root, scene));
    if (subject && home !== undefined) return sides.map((side) => among(keyOf(schema, subject), home, [side]));
  }
  // A related row whose key is blank is no related row.
  const keyless =
    condition.kind === 'missing' && schema.column(condition.of)?.role === 'id'
      ? manySide(condition, root, scene)
      : undefined;
  if (keyless !== undefined) return [negate({ kind: 'exists', table: keyless })];
  const isListed = tablesOf(condition).some((table) => read.includes(table));
  return [condition.kind === 'not' && !isListed ? placeCondition(condition, root, scene) : condition];
}

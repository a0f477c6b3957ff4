import { columnsOf, negate, same } from '../expressions.ts';
import { unplaced } from '../impasse.ts';
import type { Item } from '../item.ts';
import { isMeasure, isTime } from '../term-facts.ts';
import { type AddFilter, type Casting, COST, type Sorting } from './noun-entry.ts';

/** A verb names a column in passing: "built" says which date, "weigh" which amount. */
export function placeVerb(item: Item<'term'>, { items, intent, scene }: Sorting, addFilter: AddFilter): Casting {
  const { schema } = scene;
  const { expr } = item;
  const others = items.filter((other) => other !== item);
  const isUsed = columnsOf(others).some((column) => same(column, expr));
  const asks = others.some(
    (other) => other.kind === 'ask' && (other.about === 'when') === isTime(schema, expr) && other.about !== 'who',
  );
  if (isTime(schema, expr)) {
    const isCut =
      isUsed || asks || others.some(({ kind }) => kind === 'overTime' || kind === 'window' || kind === 'position');
    const isGrouped = others.some(
      (other) => other.kind === 'term' && other.expr.kind === 'period' && same(other.expr.of, expr),
    );
    // A row without the date is one that it never happened to.
    if (schema.column(expr)?.stats.missing && !asks && (!isUsed || isGrouped))
      addFilter(negate({ kind: 'missing', of: expr }));
    else if (!isCut) scene.cost += COST.idleVerb;
    return [{ expr }, 'spent'];
  }
  if (isUsed) return [{ expr }, 'spent'];
  if (expr.kind === 'column' && schema.referenceOf(expr)) {
    // Joining a table to itself, as in "who reports to Kim", is beyond a Query.
    if (schema.referenceOf(expr)?.to.table === expr.table) unplaced(item);
    intent.keys.push(expr);
    return [{ expr }, 'spent'];
  }
  const hasFigure = others.some(
    (other) => (other.kind === 'term' && isMeasure(schema, other.expr)) || (other.kind === 'extreme' && other.by),
  );
  if (hasFigure || (!isMeasure(schema, expr) && !asks)) scene.cost += COST.idleVerb;
  return [{ expr }, 'output'];
}

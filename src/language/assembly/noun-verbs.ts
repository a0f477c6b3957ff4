import { columnsOf, isCount, negate, same, testedBy } from '../expressions.ts';
import { unplaced } from '../impasse.ts';
import { type Item, leads } from '../item.ts';
import { canLack, lacks } from '../rules/presence.ts';
import type { Scene } from '../scene.ts';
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
  if (picksRows(item, items, scene)) {
    addFilter(negate(lacks(expr, scene)));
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

/** "renewed loans" and "those who were fined" are the rows that have some, unless the question asks how much. */
function picksRows(item: Item<'term'>, items: Item[], scene: Scene): boolean {
  const { expr } = item;
  if (!isMeasure(scene.schema, expr) || !canLack(expr, scene) || leads(item, 'and', 'comma')) return false;
  const isBounded = items.some((other) => other.kind === 'condition' && same(testedBy(other.condition), expr));
  if (isBounded || items.some(({ kind }) => kind === 'extreme' || kind === 'sort')) return false;
  const [previous, next] = [items[items.indexOf(item) - 1], items[items.indexOf(item) + 1]];
  const isPassive = leads(item, 'is') && (leads(item, 'that') || (previous?.kind === 'entity' && previous.plural));
  return (
    isPassive ||
    (next?.kind === 'entity' && next.lead.length === 0) ||
    items.some((other) => other.kind === 'share' || (other.kind === 'term' && isCount(other.expr)))
  );
}

import type { ColumnExpr } from '../../protocol/query.ts';
import { countRows, isAggregated, same, tablesOf } from '../expressions.ts';
import { unplaced } from '../impasse.ts';
import { type Item, isAttached, leads } from '../item.ts';
import { ranksLastThings } from '../leaning.ts';
import { traitsOf } from '../lexicon/table-traits.ts';
import { quantityIn } from '../rules/measures/counts.ts';
import { isNoun } from '../rules/rule.ts';
import { timeOf } from '../scene.ts';
import { isMeasure, isTime } from '../term-facts.ts';
import { type Gathering, setOnce } from './gather-state.ts';
import { COST } from './settle-costs.ts';

/** How many rows a plural with no number asks for. */
const SEVERAL = 10;

export function placeExtreme(item: Item<'extreme'>, index: number, gathering: Gathering): void {
  const { items, intent, nouns, scene } = gathering;
  const ranked = nounRankedBy(item, index, gathering);
  const several = ranked && asksForSeveral(item, ranked, gathering);
  const count = item.count ?? nouns.takeCount() ?? (several ? SEVERAL : undefined);
  if (item.needsCount && !count) unplaced(item);
  const countsRows =
    !item.by &&
    item.sense === 'amount' &&
    !scene.previous &&
    !items.some((other) => other.kind === 'term' && isMeasure(scene.schema, other.expr));
  // "the most cats" counts rows, unless the table says how many each row stands for.
  const next = items[index + 1];
  const namesKind = next?.kind === 'condition' && next.condition.kind === 'in' && next.lead.length === 0;
  const isPlainCount = namesKind && scene.schema.tables.length === 1 && !quantityIn(scene.tables, scene);
  if (countsRows) scene.cost += isPlainCount ? COST.rowsAsCount : 1;
  const { end, offset, judges, fraction } = item;
  const by = countsRows ? countRows() : item.by;
  setOnce(intent, 'ranking', { end, by, count, offset, isBound: item.sense === 'bound', judges, fraction }, item);
  if (ranksLastThings(item, items, scene)) intent.keepsThings = true;
  nouns.rankAt(ranked ? index + 1 : index, ranked !== undefined);
}

/** The noun that follows a superlative and is what it ranks: "rivers" in "the longest rivers". */
function nounRankedBy(item: Item<'extreme'>, index: number, { items, scene }: Gathering): Item | undefined {
  const next = items[index + 1];
  if (!isNoun(next) || !isAttached(next)) return undefined;
  const isOfAmount =
    item.by !== undefined && item.sense !== 'common' && next.lead.join() === 'of' && items.slice(0, index).some(isNoun);
  const isOtherMeasure =
    next.kind === 'term' && isMeasure(scene.schema, next.expr) && item.by && !isAggregated(item.by);
  return isOfAmount || isOtherMeasure ? undefined : next;
}

function asksForSeveral(item: Item<'extreme'>, ranked: Item, { scene }: Gathering): boolean {
  const isPlural = 'plural' in ranked && ranked.plural;
  if (!isPlural || item.fraction || leads(item, 'with', 'verb')) return false;
  return item.sense === 'rank' || tablesOf(ranked).some((table) => traitsOf(scene.schema, table).isLedger);
}

/** "first" and "last" go by time where the rows have one, and otherwise by the order they are stored in. */
export function placePosition(item: Item<'position'>, index: number, gathering: Gathering): void {
  const { items, intent, nouns, scene } = gathering;
  const next = items[index + 1];
  const rows = isNoun(next) ? next : undefined;
  const isOrdered = item.pick !== 'random';
  const time = rows && isOrdered ? timeOfRows(rows, gathering) : undefined;
  const count = item.count ?? nouns.takeCount();
  const end = item.pick === 'first' ? 'low' : 'high';
  if (!rows && isOrdered && items.some((other) => other.kind === 'ask' && other.about === 'when')) {
    setOnce(intent, 'ranking', { end, by: timeOf(scene), count }, item);
    nouns.rankAt(index, false);
    return;
  }
  if (!count && !rows && isOrdered && (items.length > 1 || scene.previous)) unplaced(item);
  if (rows?.kind === 'ask') unplaced(item);
  const namedTime = rows?.kind === 'term' && isTime(scene.schema, rows.expr) ? rows.expr : undefined;
  if (rows?.kind === 'term' && !count) {
    if (!time) unplaced(item);
    if (!namedTime) scene.cost += 0.5;
  }
  const isOne = rows !== undefined && !rows.plural;
  if (!time) {
    const pick = item.pick === 'first' ? undefined : item.pick;
    setOnce(intent, 'take', { count: count ?? (isOne ? 1 : SEVERAL), pick }, item);
    return;
  }
  const by = namedTime ?? (scene.time?.table === time.table ? scene.time : time);
  setOnce(intent, 'ranking', { end, by, count: count ?? (isOne ? undefined : SEVERAL) }, item);
  nouns.rankAt(index + 1, true);
}

function timeOfRows(rows: Item, { items, scene }: Gathering): ColumnExpr | undefined {
  if ((rows.kind === 'entity' && rows.unnamed) || items.some(({ kind }) => kind === 'sort')) return undefined;
  const [table] = tablesOf(rows);
  return table === undefined ? undefined : traitsOf(scene.schema, table).time;
}

export function placeSort(item: Item<'sort'>, { intent }: Gathering): void {
  const isBare = !item.by && !item.direction && !item.alphabetical;
  if (isBare && leads(item, 'in', 'of', 'from', 'per')) unplaced(item);
  const last = intent.order.at(-1);
  const isSameKey = last !== undefined && (!last.by || !item.by || same(last.by, item.by));
  const known = isSameKey ? intent.order.pop() : undefined;
  intent.order.push({
    by: item.by ?? known?.by,
    direction: item.direction ?? known?.direction,
    alphabetical: item.alphabetical ?? known?.alphabetical,
  });
}

/** A loose number says how many rows are wanted, or else edits the last question. */
export function placeNumber(item: Item<'number'>, index: number, { items, intent, nouns }: Gathering): void {
  const next = items[index + 1];
  const isWhole = Number.isInteger(item.value);
  const isCount = isWhole && item.value > 0 && !item.unit && !item.percent;
  if (isCount && isNoun(next) && isAttached(next) && !leads(item, 'with', 'than')) nouns.offerCount(item);
  else if (isWhole && leads(item, 'which') && next?.kind === 'extreme') {
    // The "one" of "which one is largest" is no count.
    if (item.value !== 1) nouns.offerCount(item);
  } else setOnce(intent, 'number', item, item);
}

import { isAggregated, tablesOf } from '../expressions.ts';
import { unplaced } from '../impasse.ts';
import { type Item, isTight, leads } from '../item.ts';
import { columnExpr } from '../lexicon/schema.ts';
import { isMeasure } from '../term-facts.ts';
import { type Casting, COST, type Entry, entryBefore, hasOutput, type Sorting } from './noun-entry.ts';

/** Decides what the name of a table is there for. */
export function placeEntity(item: Item<'entity'>, index: number, sorting: Sorting): Casting {
  const { items, entries, scene } = sorting;
  const { schema } = scene;
  const { table } = item;
  if (table === undefined) return unplaced(item);
  const before = entryBefore(index, entries);
  if (before && leads(item, 'in') && !leads(item, 'verb', 'with', 'that', 'is')) chargeWrongOwner(table, sorting);
  const isLoneGuess = item.vague && items.length === 1 && !leads(item, 'list', 'show', 'all');
  if ((item.unnamed && leads(item, 'by')) || isLoneGuess) unplaced(item);
  if (item.verbal) return [{ table }, 'spent'];
  const continuesGroups = before?.role === 'group' && item.lead.join() === 'and';
  if (opensGroup(item, table, index, items) || continuesGroups) return [{ table }, 'group'];
  if (isSecondOwner(item, before)) unplaced(item);
  const isWanted = isFirstOutput(item, index, sorting) || isAsked(item, entries);
  const isMereLink = schema.table(table).columns.every(({ name }) => schema.referenceOf(columnExpr(table, name)));
  if (isMereLink && isWanted) scene.cost += COST.mereLink;
  return [{ table }, isWanted || isListed(item, entries.at(-1)) ? 'output' : 'spent'];
}

/** The columns named just before "in <table>" should be that table's. */
function chargeWrongOwner(table: string, { entries, scene }: Sorting): void {
  const owned = entries.slice(entries.findLastIndex((entry) => entry.item.kind !== 'term') + 1);
  for (const { noun } of owned) {
    const [home] = tablesOf(noun.expr);
    if (home && home !== table && !isAggregated(noun.expr))
      scene.cost += (COST.wrongOwner * (scene.schema.determines(table, home) ? 0.7 : 1)) / owned.length;
  }
}

function opensGroup(item: Item<'entity'>, table: string, index: number, items: Item[]): boolean {
  const next = items[index + 1];
  const isDescribed =
    item.modifiers !== undefined ||
    (next?.kind === 'condition' && !leads(next, 'comma', 'stop') && tablesOf(next.condition).includes(table));
  const isParticular = isDescribed && (item.plural === true || (next?.kind === 'condition' && isTight(next)));
  // "written by the authors" says who did it.
  const isAgent = !leads(item, 'each', 'per') && (leads(item, 'verb', 'article', 'all', 'is') || isParticular);
  const isRanked = leads(item, 'across') && items.slice(0, index).some(({ kind }) => kind === 'extreme');
  return leads(item, 'each', 'per', 'by', 'across') && !isAgent && !isRanked;
}

/** "the names of pilots and sailors" asks for two lists at once. */
function isSecondOwner(item: Item<'entity'>, before: Entry | undefined): boolean {
  const followsOwner = before?.role === 'spent' && before.item.kind === 'entity' && leads(before.item, 'of');
  return followsOwner && item.lead[0] === 'and' && isTight({ ...item, lead: item.lead.slice(1) }) && !item.modifiers;
}

function isFirstOutput(item: Item<'entity'>, index: number, sorting: Sorting): boolean {
  if (hasOutput(sorting.entries)) return false;
  const isBaseOfShare = sorting.items[index - 1]?.kind === 'share' && leads(item, 'of');
  if (isBaseOfShare) return true;
  return !setsScene(item, index, sorting) && !leads(item, 'of', 'in', 'from', 'with', 'verb', 'to', 'by');
}

/** "red boats, average length": the rows come first, and the question after. */
function setsScene(item: Item<'entity'>, index: number, { items, scene }: Sorting): boolean {
  const opensQuestion = (other: Item): boolean => leads(other, 'which') && leads(other, 'comma');
  const isFigure = (other: Item): boolean =>
    other.kind === 'term' && (isAggregated(other.expr) || leads(other, 'comma')) && isMeasure(scene.schema, other.expr);
  return (
    item.modifiers !== undefined &&
    !leads(item, 'which', 'list') &&
    items.slice(index + 1).some((other) => opensQuestion(other) || isFigure(other))
  );
}

function isAsked(item: Item<'entity'>, entries: Entry[]): boolean {
  const opensClause = leads(item, 'stop', 'comma', 'and') || (leads(item, 'in', 'of') && !leads(item, 'that'));
  return item.lead.at(-1) === 'which' && (!hasOutput(entries) || opensClause);
}

function isListed(item: Item<'entity'>, last: Entry | undefined): boolean {
  return (
    last?.role === 'output' &&
    !(item.modifiers && isAggregated(last.noun.expr)) &&
    leads(item, 'and', 'comma', 'versus') &&
    !leads(item, 'of', 'in', 'from', 'with', 'verb', 'to', 'that')
  );
}

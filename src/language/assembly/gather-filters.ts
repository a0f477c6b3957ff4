import { allOf, negate, tablesOf, testedBy } from '../expressions.ts';
import { unplaced } from '../impasse.ts';
import { type Item, leads } from '../item.ts';
import type { Gathering, Placed } from './gather-state.ts';
import { homeOf } from './grain.ts';

export function placeModifiers(item: Item, index: number): Placed[] {
  const stance = leads(item, 'is', 'verb', 'from') && index > 0 ? 'predicate' : 'attribute';
  return (item.modifiers ?? []).map(({ kind, ...filter }) => ({ filter, index, stance }));
}

export function placeAbsence(item: Item<'absent'>, index: number, { items, nouns }: Gathering): Placed {
  const subject = nouns.subjectAt(index);
  const next = items[index + 1];
  // In "not living in Oslo" the place is denied, not the living.
  const deniesPlace =
    item.verbal &&
    next?.kind === 'condition' &&
    leads(next, 'in') &&
    tablesOf(next).includes(homeOf(subject ?? {}) ?? '');
  if (deniesPlace) unplaced(item);
  const where = allOf((item.modifiers ?? []).map(({ condition }) => condition));
  const condition = negate({ kind: 'exists', table: item.table, where });
  return { filter: { condition, subject }, index, stance: 'predicate' };
}

export function placeCondition(item: Item<'condition'>, index: number, gathering: Gathering): Placed {
  const { nouns, scene } = gathering;
  const { kind, at, lead, modifiers, ...filter } = item;
  const needsRival = leads(item, 'or') || (leads(item, 'versus', 'than') && !scene.previous);
  if (needsRival && !nouns.followsRival(item, index)) unplaced(item);
  if (readsAsGroup(item, index, gathering)) scene.cost += 0.6;
  const isValue = item.condition.kind === 'in';
  if (isValue) chargeOddValue(item, index, gathering);
  const isSetting = leads(item, 'in', 'of') && !leads(item, 'is', 'verb', 'with', 'that');
  return {
    filter: {
      ...filter,
      subject: nouns.subjectAt(index, item.condition),
      heading: isValue ? (['from', 'to'] as const).find((link) => leads(item, link)) : undefined,
    },
    index,
    stance: isSetting ? 'setting' : 'predicate',
  };
}

/** "by archived" groups by a flag rather than filtering on it. */
function readsAsGroup(item: Item<'condition'>, index: number, { nouns, scene }: Gathering): boolean {
  const tested = 'of' in item.condition ? scene.schema.column(item.condition.of) : undefined;
  const continuesColumns =
    leads(item, 'and', 'comma') && !leads(item, 'is', 'with', 'that', 'verb', 'only') && nouns.endsWithColumn(index);
  return tested?.role === 'flag' && (leads(item, 'by', 'each', 'per', 'across') || continuesColumns);
}

/** A word read as a value, in a place where something else is more likely meant. */
function chargeOddValue(item: Item<'condition'>, index: number, { items, scene }: Gathering): void {
  const standsAsGroup =
    leads(item, 'each', 'per') || (leads(item, 'by', 'which') && testedBy(item.condition)?.kind === 'part');
  if (standsAsGroup && !leads(item, 'in', 'of', 'from')) scene.cost += 1;
  if (items[index - 1]?.kind === 'chart' && item.lead.length === 0) scene.cost += 1;
  if (item.lead.at(leads(item, 'article') ? -2 : -1) === 'but') scene.cost += 1.5;
}

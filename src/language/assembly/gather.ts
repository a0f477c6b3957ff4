import { tablesOf } from '../expressions.ts';
import { unplaced } from '../impasse.ts';
import { emptyIntent, type Intent } from '../intent.ts';
import { type Item, leads } from '../item.ts';
import { groupNamedBy } from '../rules/presence.ts';
import { isNoun } from '../rules/rule.ts';
import type { Scene } from '../scene.ts';
import { askWhichAmount } from './amount-of-stuff.ts';
import { placeAbsence, placeCondition, placeModifiers } from './gather-filters.ts';
import { foldIntoAbsences, joinRivals } from './gather-merges.ts';
import { placeShape } from './gather-shapes.ts';
import { takeShare } from './gather-share.ts';
import type { Gathering, Placed } from './gather-state.ts';
import { NounSorter } from './sort-nouns.ts';

/** Collects fragments, in whatever order they came, into an Intent. A fragment with no place ends the reading. */
export function gather(items: Item[], scene: Scene): Intent {
  askWhichAmount(items, scene);
  const intent = emptyIntent();
  const nouns = new NounSorter(items, intent, scene);
  const gathering = { items, intent, nouns, scene };
  const placed = items.flatMap((item, index) => placeItem(item, index, gathering));
  const filters = joinRivals(foldIntoAbsences(placed, scene), items, scene);
  intent.filters = takeShare(filters, gathering).map(({ filter }) => filter);
  nouns.finish();
  intent.listing = scene.cues.has('list') || undefined;
  intent.everything = scene.cues.has('everything') || undefined;
  intent.totalled =
    scene.cues.has('howMuch') ||
    scene.cues.has('together') ||
    items.some((item) => leads(item, 'howMuch')) ||
    undefined;
  intent.time = scene.time;
  return intent;
}

/** Gives one fragment its place, and returns the filters that it brings. */
function placeItem(item: Item, index: number, gathering: Gathering): Placed[] {
  const { nouns, scene } = gathering;
  // "the same station" compares two things, which no fragment here does.
  if (leads(item, 'own') && !leads(item, 'each') && !(scene.previous && index === 0)) unplaced(item);
  if (leads(item, 'notThat')) unplaced(item);
  if (claimsAllRows(item, gathering.items[index - 1], scene)) unplaced(item);
  if (item.kind === 'absent') return [placeAbsence(item, index, gathering)];
  const placed = placeModifiers(item, index);
  if (isNoun(item))
    nouns.place(item, index, (condition) => placed.push({ filter: { condition }, index, stance: 'predicate' }));
  else if (item.kind === 'condition') placed.push(placeCondition(item, index, gathering));
  else placeShape(item, index, gathering);
  return placed;
}

/** "clients with only weddings" says that all of a client's rows are so, which no filter on rows does. */
function claimsAllRows(item: Item, before: Item | undefined, scene: Scene): boolean {
  const condition = (item.kind === 'condition' ? item : item.modifiers?.[0])?.condition;
  const [table] = tablesOf(condition);
  if (condition?.kind !== 'in' || !table || !leads(item, 'only') || !leads(item, 'with', 'verb')) return false;
  const owner = before?.kind === 'entity' ? before.table : undefined;
  return owner ? !scene.schema.determines(owner, table) : groupNamedBy(before, scene) !== undefined;
}

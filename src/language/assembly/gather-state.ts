import { unplaced } from '../impasse.ts';
import type { Filter, Intent } from '../intent.ts';
import type { Item } from '../item.ts';
import type { Scene } from '../scene.ts';
import type { NounSorter } from './sort-nouns.ts';

/** A question's fragments, and the Intent that they are being collected into. */
export type Gathering = { items: Item[]; intent: Intent; nouns: NounSorter; scene: Scene };

/** A filter with what the question says about its place. */
export type Placed = { filter: Filter; index: number; stance: 'attribute' | 'predicate' | 'setting' };

/** A second fragment that wants the same slot has no place. */
export function setOnce<Key extends keyof Intent>(intent: Intent, key: Key, value: Intent[Key], item: Item): void {
  if (intent[key] !== undefined) unplaced(item);
  intent[key] = value;
}

import type { Condition } from '../../protocol/query.ts';
import type { Intent, Noun } from '../intent.ts';
import type { Item } from '../item.ts';
import type { Scene } from '../scene.ts';

/** An `aside` waits until the whole question is read; a `spent` noun has no more to do. */
export type Role = 'output' | 'group' | 'scale' | 'aside' | 'spent';
export type Entry = { noun: Noun; role: Role; index: number; item: Item };
export type Casting = [Noun, Role];
export type AddFilter = (condition: Condition) => void;

/** A question, with the nouns that have a role so far. */
export type Sorting = { items: Item[]; intent: Intent; scene: Scene; entries: Entry[] };

export const COST = {
  wrongOwner: 0.3,
  aside: 0.4,
  strayColumn: 1.2,
  continuousGroup: 0.25,
  mereLink: 0.9,
  idleVerb: 0.6,
  ownedGroup: 0.3,
};

export function hasOutput(entries: Entry[]): boolean {
  return entries.some(({ role }) => role === 'output');
}

/** The noun that stands directly before this position. */
export function entryBefore(index: number, entries: Entry[]): Entry | undefined {
  const last = entries.at(-1);
  return last?.index === index - 1 ? last : undefined;
}

import type { Condition, Expr } from '../../protocol/query.ts';
import { continues, type Item, isTight, type Kind, type Link, leads, type Meaning } from '../item.ts';
import type { Scene } from '../scene.ts';

type Slot = Kind | readonly Kind[];
type Matched<Pattern extends readonly Slot[]> = {
  [At in keyof Pattern]: Item<Pattern[At] extends readonly Kind[] ? Pattern[At][number] : Extract<Pattern[At], Kind>>;
};

/** The items on either side of a match, in the question's order. A rule that succeeds may take from them. */
export type Around = { before: Item[]; after: Item[] };

/** One meaning takes the place of the whole match; a list of items replaces it as given; nothing means no match. */
type Outcome = Meaning | Item[] | undefined | false;

export type Rule = {
  name: string;
  pattern: readonly Slot[];
  apply(items: Item[], scene: Scene, around: Around): Outcome;
};

/** A rule sees kinds and types, never words. */
export function rule<const Pattern extends readonly Slot[]>(
  name: string,
  pattern: Pattern,
  apply: (items: Matched<Pattern>, scene: Scene, around: Around) => Outcome,
): Rule {
  return { name, pattern, apply: apply as unknown as Rule['apply'] };
}

/** A meaning in the place of an item. */
export function inPlaceOf(item: Item, meaning: Meaning, ...more: Link[]): Item {
  return { ...meaning, at: item.at, lead: [...item.lead, ...more], modifiers: item.modifiers };
}

export function isNoun(item: Item | undefined): item is Item<'term' | 'entity' | 'ask'> {
  return item?.kind === 'term' || item?.kind === 'entity' || item?.kind === 'ask';
}

export const asCondition = (condition: Condition): Meaning => ({ kind: 'condition', condition });

export const asTerm = (expr: Expr, vague?: boolean): Meaning => ({ kind: 'term', expr, vague });

/** This item can be what the word before it applies to: "weight" in "average of the weight". */
export function isArgument(item: Item): boolean {
  return isTight(item) || (continues(item) && !leads(item, 'than', 'to'));
}

const MOST_STEPS = 200;

/** Applies the earliest rule that matches, leftmost first, until none does. */
export function rewrite(start: Item[], rules: Rule[], scene: Scene): Item[] {
  let items = start;
  for (let step = 0; step < MOST_STEPS; step++) {
    const next = applyFirst(items, rules, scene);
    if (!next) break;
    items = next;
  }
  return items;
}

function applyFirst(items: Item[], rules: Rule[], scene: Scene): Item[] | undefined {
  for (const { pattern, apply } of rules) {
    for (let at = 0; at + pattern.length <= items.length; at++) {
      if (!fits(items, at, pattern)) continue;
      const matched = items.slice(at, at + pattern.length);
      const around = { before: items.slice(0, at), after: items.slice(at + pattern.length) };
      const outcome = apply(matched, scene, around);
      if (outcome)
        return [
          ...around.before,
          ...(Array.isArray(outcome) ? outcome : [covering(matched, outcome)]),
          ...around.after,
        ];
    }
  }
  return undefined;
}

function fits(items: Item[], at: number, pattern: readonly Slot[]): boolean {
  for (let offset = 0; offset < pattern.length; offset++) {
    const item = items[at + offset] as Item;
    const slot = pattern[offset] as Slot;
    if (typeof slot === 'string' ? slot !== item.kind : !slot.includes(item.kind)) return false;
    if (offset > 0 && item.lead.includes('stop')) return false;
  }
  return true;
}

function covering(matched: Item[], meaning: Meaning): Item {
  const first = matched[0] as Item;
  const modifiers = matched.flatMap((item) => item.modifiers ?? []);
  return {
    ...meaning,
    at: { start: first.at.start, end: (matched.at(-1) as Item).at.end },
    lead: first.lead,
    modifiers: modifiers.length ? modifiers : undefined,
  };
}

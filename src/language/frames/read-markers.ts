import type { Frame, Slot } from '../../protocol/tool-call.ts';
import { same } from '../expressions.ts';
import { giveUp, unplaced } from '../impasse.ts';
import { type Item, leads, type Span } from '../item.ts';
import type { Path } from '../tagging/beam.ts';
import type { Lattice } from '../tagging/lattice.ts';
import { kindOf, sameSpan, spanOf, type Tag } from '../tagging/tag.ts';
import type { Pattern } from './frame-book.ts';
import { AUXILIARY, isPlainName, type Marker } from './frame-tags.ts';

/** Words that point at an argument. One that `isNeeded` meant nothing else, so it must find its argument. */
export type Cue = { slot: Slot; at: Span; side?: 'before' | 'after'; isNeeded: boolean; endsClause?: boolean };

/** The tool that a reading is for, and what its own words say. */
export type Framing = { frame: Frame; isNamed: boolean; yields: boolean; args: Record<string, unknown>; cues: Cue[] };

const GAP_LINKS = /^(article|and|comma|owns|all|marker)$/;

/** Undefined for a reading that is no request for a tool. `last` is the tool that a follow-up would go on with. */
export function readMarkers(items: Item[], path: Path, lattice: Lattice, last?: Frame): Framing | undefined {
  const triggers = items.filter((item) => item.kind === 'frame');
  const frame = triggers[0]?.pattern.frame ?? last;
  const passed = path.tags.filter(({ links }) => links.includes('marker'));
  const markers = lattice.markers.filter((marker) => marker.frame === frame && isFree(marker, path));
  const stray = passed.find((tag) => !markers.some(({ from, to }) => from === tag.from && to === tag.to));
  if (stray) giveUp({ why: 'unplaced', isUnknown: true, at: spanOf(stray, lattice.tokens) });
  if (!frame) return undefined;
  const rival = triggers.find(({ pattern }) => pattern.frame !== frame);
  if (rival) unplaced(rival);
  if (triggers[0] && triggers.every((trigger) => standsAsNoun(trigger, items)))
    giveUp({ why: 'unplaced', isUnknown: true, at: triggers[0].at });

  const args: Record<string, unknown> = Object.assign({}, ...triggers.map(({ pattern }) => pattern.args));
  const gapCues = [...new Set(triggers.map(({ pattern }) => pattern))].flatMap((pattern) => cuesOfGaps(pattern, items));
  const longest = markers.filter((marker) => !markers.some((other) => other.slot && isWithin(marker, other)));
  setOptions(longest, args);
  const cues = longest.flatMap(({ slot, option, at, from, to }): Cue[] => {
    if (!slot || option || gapCues.some((cue) => cue.at.start < at.end && at.start < cue.at.end)) return [];
    const isHere = (other: { from: number; to: number }): boolean => other.from === from && other.to === to;
    const hasOtherUse = markers.some((other) => isHere(other) && (!other.slot || other.option));
    const endsClause = /^[,.;!?。、]$/.test(lattice.tokens[to]?.text ?? '');
    return [{ slot, at, endsClause, isNeeded: passed.some(isHere) && !hasOtherUse }];
  });
  // An opening command or a yes-or-no question is meant for the tool, whatever else its words could be.
  const isStatement = items[0]?.kind !== 'frame' && !AUXILIARY.test(lattice.tokens[0]?.lower ?? '');
  const yields =
    path.tags.some((tag) => hasEverydayReading(tag, lattice, isStatement)) ||
    items.some((item) => item.kind === 'relating' || (item.kind === 'chart' && item.type));
  return { frame, isNamed: triggers.length > 0, yields, args, cues: [...gapCues, ...cues] };
}

/** A trigger that is also a name in the data, or is made of small words and verbs: "associated with". */
function hasEverydayReading(tag: Tag, { tags }: Lattice, isStatement: boolean): boolean {
  const [meaning] = tag.meanings;
  if (meaning?.kind !== 'frame' || meaning.pattern.gaps.length > 0) return false;
  const isSmall = (other: Tag): boolean =>
    (kindOf(other) ?? 'relating') === 'relating' && !other.links.includes('marker');
  const reaches = (from: number): boolean =>
    from === tag.to ||
    tags.some((other) => other.from === from && other.to <= tag.to && isSmall(other) && reaches(other.to));
  return (isStatement && reaches(tag.from)) || tags.some((other) => isPlainName(other) && sameSpan(other, tag));
}

/** In "costs by project" or "which driver", the word names something that the data lacks. */
function standsAsNoun(trigger: Item, items: Item[]): boolean {
  const before = items.slice(0, items.indexOf(trigger));
  const followsName = before.some(({ kind }) => kind === 'term' || kind === 'entity' || kind === 'value');
  if (trigger.lead.at(-1) === 'which') return true;
  return followsName && leads(trigger, 'by', 'each', 'per', 'of', 'from', 'versus', 'than');
}

/** None of its words was read as a column, a value or the like. */
function isFree({ from, to }: Marker, { tags }: Path): boolean {
  return tags.every((tag) => tag.to <= from || tag.from >= to || (kindOf(tag) ?? 'frame') === 'frame');
}

function isWithin(inner: Marker, outer: Marker): boolean {
  return outer.from <= inner.from && outer.to >= inner.to && outer.to - outer.from > inner.to - inner.from;
}

function setOptions(markers: Marker[], args: Record<string, unknown>): void {
  const chosen = new Map<string, unknown>();
  for (const { slot, option, at } of markers) {
    if (!slot || !option) continue;
    if (chosen.has(slot.name) && !same(chosen.get(slot.name), option.value)) unplaced({ at });
    chosen.set(slot.name, option.value);
  }
  Object.assign(args, Object.fromEntries(chosen));
}

/** Checks that a trigger's pieces are all there, with only names in the gaps, which may say whose they are. */
function cuesOfGaps(pattern: Pattern, items: Item[]): Cue[] {
  if (pattern.gaps.length === 0) return [];
  const pieces = items.filter((item) => item.kind === 'frame').filter((item) => item.pattern === pattern);
  if (pieces.length !== pattern.pieces.length || pieces.some(({ piece }, at) => piece !== at)) unplaced(pieces[0]);
  const places = pieces.map((piece) => items.indexOf(piece));
  const within = items.slice((places[0] ?? 0) + 1, (places.at(-1) ?? 0) + 1);
  const isEmptyGap = places.some((place, at) => place - 1 === places[at - 1]);
  const isLoose = pieces.slice(1).some((piece) => leads(piece, 'in', 'of', 'by', 'from') && !leads(piece, 'marker'));
  // The "'s" of "what's the" is an "is".
  const opensWithIs = within[0]?.lead.slice(0, 2).join() === 'owns,article';
  if (
    opensWithIs ||
    isEmptyGap ||
    isLoose ||
    within.some(({ lead }) => lead.includes('is') && !lead.every((link) => GAP_LINKS.test(link)))
  )
    unplaced(pieces[0]);
  return pattern.gaps.flatMap((name, at): Cue[] => {
    const slot = pattern.frame.slots.find((candidate) => candidate.name === name);
    const piece = pieces[Math.max(0, at - 1)];
    return slot && piece ? [{ slot, at: piece.at, side: at === 0 ? 'before' : 'after', isNeeded: true }] : [];
  });
}

/** The items on either side of a cue, with nothing but small words between. */
export function besideCue({ at, side }: Cue, items: Item[]): { before?: Item; after?: Item } {
  const before = items.findLast((item) => item.at.end <= at.start);
  const after = items.find((item) => item.at.start >= at.end);
  return { before: side === 'after' ? undefined : before, after: side === 'before' ? undefined : after };
}

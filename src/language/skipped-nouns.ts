import { giveUp } from './impasse.ts';
import type { Path } from './tagging/beam.ts';
import type { Lattice } from './tagging/lattice.ts';
import type { Tag } from './tagging/tag.ts';

/** In "weight by make", "make" is a noun that the data lacks and not a command. */
export function refuseSkippedNouns({ tags }: Path, { tokens }: Lattice): void {
  for (const [at, tag] of tags.entries()) {
    const dangles = isDangling(tag, tags[at - 1], tags.slice(at + 1));
    const isLooseParticle = tag.links.includes('particle') && !completesVerb(tags.slice(Math.max(0, at - 3), at));
    if (dangles || isLooseParticle || isCommandForNoun(tag, tags[at - 1]))
      giveUp({
        why: 'unplaced',
        isUnknown: !dangles,
        at: { start: tokens[tag.from]?.start ?? 0, end: tokens.at(dangles ? -1 : tag.to - 1)?.end ?? 0 },
      });
  }
}

function isVerbal(tag: Tag | undefined): boolean {
  const meaning = tag?.meanings[0];
  return meaning !== undefined && 'verbal' in meaning && meaning.verbal === true;
}

function isCommandForNoun(tag: Tag, before: Tag | undefined): boolean {
  const needsNoun =
    before?.links.some((link) => /^(by|per|each|article|of|from|their)$/.test(link)) ||
    /count|aggregate/.test(before?.meanings[0]?.kind ?? '');
  return needsNoun && tag.links.includes('show') && !tag.links.includes('is') && !before?.links.includes('it');
}

/** A closing "by" or "per" has lost its noun, unless it belongs to a verb: "who was it written by". */
function isDangling(tag: Tag, before: Tag | undefined, after: Tag[]): boolean {
  const isLast = after.every(
    ({ links, meanings }) => meanings.length === 0 && (links.length === 0 || links.includes('stop')),
  );
  return (
    isLast &&
    tag.links.some((link) => link === 'per' || link === 'by') &&
    before?.meanings[0]?.kind !== 'relating' &&
    !isVerbal(before)
  );
}

/** In "are out" and "are coming up", the particle says what state a thing is in. */
function completesVerb(before: Tag[]): boolean {
  const nearest = before.findLast((tag) => takesParticle(tag) || tag.links.includes('is'));
  const meaning = nearest?.meanings[0];
  return nearest !== undefined && takesParticle(nearest) && !(meaning?.kind === 'relating' && meaning.isGerund);
}

/** A verb that "up" or "out" can complete. */
function takesParticle(tag: Tag): boolean {
  return (
    tag.links.some((link) => /show|split|list|only|instead|also|remove/.test(link)) ||
    /relating|aggregate|count|not|chart|sort/.test(tag.meanings[0]?.kind ?? '') ||
    isVerbal(tag)
  );
}

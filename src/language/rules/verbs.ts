import { giveUp } from '../impasse.ts';
import { type Item, isTight, type Link, leads } from '../item.ts';
import type { Scene } from '../scene.ts';
import { isNoun } from './rule.ts';

const NOUN_LEADS: Link[] = ['by', 'each', 'per', 'article', 'of', 'in', 'across', 'from', 'their', 'all', 'versus'];
const NOUN_TAKERS = ['count', 'aggregate', 'share', 'distinct', 'sort', 'distribution', 'position', 'window', 'number'];

/**
 * Turns each relating verb into a link. A word that stands where a noun or an adjective would ("by store",
 * "used books"), or that relates nothing ("fines that were paid"), is no such verb, and ends the reading.
 */
export function foldVerbs(items: Item[], scene: Scene): Item[] {
  const folded: Item[] = [];
  let lead: Link[] = [];
  for (const [at, item] of items.entries()) {
    if (item.kind !== 'relating') {
      folded.push(lead.length ? { ...item, lead: [...lead, ...item.lead] } : item);
      lead = [];
    } else if (actsAsVerb(item, items.slice(0, at), items[at + 1], scene))
      lead = [...lead, ...item.lead, ...(item.neutral ? (['plainVerb'] as const) : []), 'verb'];
    else giveUp({ why: 'unplaced', at: item.at, isUnknown: true });
  }
  return folded;
}

type Verb = Item<'relating'>;

const endsPhrase = (next: Item | undefined): boolean => !next || leads(next, 'stop', 'comma');

const takenAsNoun = (verb: Verb, previous: Item | undefined): boolean =>
  isTight(verb) && previous !== undefined && NOUN_TAKERS.includes(previous.kind);

function actsAsVerb(verb: Verb, before: Item[], next: Item | undefined, scene: Scene): boolean {
  const previous = before.at(-1);
  if (verb.namesRole && previous?.kind === 'ask' && previous.about === 'who') return false;
  const isMisplaced =
    verb.form === 'participle'
      ? standsAsAdjective(verb, previous, next)
      : standsAsNoun(verb, before, next) || lacksSubject(verb, before, next, scene);
  return !isMisplaced && (verb.neutral || relatesThings(verb, before, next, scene));
}

function standsAsAdjective(verb: Verb, previous: Item | undefined, next: Item | undefined): boolean {
  const describesNext = (isNoun(next) || next?.kind === 'value') && next.lead.length === 0;
  if (describesNext && (!previous || takenAsNoun(verb, previous))) return true;
  const last = verb.lead.at(-1);
  const opensNounPhrase = last !== undefined && NOUN_LEADS.includes(last) && last !== 'each' && last !== 'all';
  return opensNounPhrase && !endsPhrase(next);
}

function standsAsNoun(verb: Verb, before: Item[], next: Item | undefined): boolean {
  const previous = before.at(-1);
  const last = verb.lead.at(-1);
  const isOwned = last === 'with' || (last === 'owns' && previous?.kind !== 'ask');
  if (takenAsNoun(verb, previous) || isOwned || (last !== undefined && NOUN_LEADS.includes(last))) return true;
  if (!leads(verb, 'and', 'or')) return false;
  const followsNouns = previous?.kind === 'value' || !before.some(({ kind }) => kind === 'relating' || kind === 'term');
  return leads(next, 'of') || (endsPhrase(next) && followsNouns);
}

function hasSubject(verb: Verb, before: Item[]): boolean {
  const previous = before.at(-1);
  if (previous && 'plural' in previous && previous.plural) return true;
  if (verb.form === 'present' && (previous?.kind === 'value' || previous?.kind === 'entity')) return true;
  if (previous?.kind === 'not' || previous?.kind === 'ask' || leads(verb, 'that', 'to', 'them')) return true;
  // A second verb shares the subject of the first.
  return (
    leads(verb, 'and', 'or') && before.some((item) => item.kind === 'relating' || leads(item, 'that', 'with', 'verb'))
  );
}

function lacksSubject(verb: Verb, before: Item[], next: Item | undefined, { cues }: Scene): boolean {
  const previous = before.at(-1);
  const followsPosition =
    verb.neutral && previous?.kind === 'position' && verb.lead.length === 0 && next?.kind !== 'term';
  if (hasSubject(verb, before) || cues.has('does') || followsPosition) return false;
  return verb.form === 'base' || endsPhrase(next) || !previous;
}

/** A verb with a meaning of its own may be passed over only where it stands between two things. */
function relatesThings(verb: Verb, before: Item[], next: Item | undefined, { previous, cues }: Scene): boolean {
  const isOnlyGrouped = leads(next, 'each', 'per') && !leads(next, 'in', 'by');
  if (isOnlyGrouped) return !verb.isGerund;
  if (!endsPhrase(next)) return true;
  // In "the cost of the parcels that were insured", the verb has only the parcels to relate.
  const isAttribute = (item: Item, at: number): boolean =>
    leads(verb, 'that') && leads(verb, 'is') && item.kind === 'term' && leads(before[at + 1], 'of');
  const things = before.filter(
    (item, at) => (isNoun(item) && !isAttribute(item, at)) || ['value', 'times', 'grain', 'period'].includes(item.kind),
  );
  return things.length > 1 || (previous !== undefined && cues.has('them'));
}

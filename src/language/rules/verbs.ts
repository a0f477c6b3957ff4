import { giveUp } from '../impasse.ts';
import { type Item, isTight, type Link, leads } from '../item.ts';
import type { Scene } from '../scene.ts';
import { isNoun } from './rule.ts';

const NOUN_LEADS: Link[] = ['by', 'each', 'per', 'article', 'of', 'in', 'across', 'from', 'their', 'all', 'versus'];
const NOUN_TAKERS = ['count', 'aggregate', 'share', 'distinct', 'sort', 'distribution', 'position', 'window', 'number'];

/**
 * Turns each relating verb into a link. A word that stands where a noun or an adjective would ("by store",
 * "used cars"), or that relates nothing ("orders that were paid"), is no such verb, and ends the reading.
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

function actsAsVerb(verb: Item<'relating'>, before: Item[], next: Item | undefined, scene: Scene): boolean {
  const previous = before.at(-1);
  const last = verb.lead.at(-1);
  const nounTaken = isTight(verb) && previous !== undefined && NOUN_TAKERS.includes(previous.kind);
  const endsPhrase = !next || leads(next, 'stop', 'comma');
  if (verb.namesRole && previous?.kind === 'ask' && previous.about === 'who') return false;
  if (verb.form === 'participle') {
    const describesNext = (isNoun(next) || next?.kind === 'value') && next.lead.length === 0;
    if (
      (describesNext && (nounTaken || !previous)) ||
      (last !== undefined && NOUN_LEADS.includes(last) && !endsPhrase && !(last === 'each' || last === 'all'))
    )
      return false;
  } else {
    if (
      nounTaken ||
      (last !== undefined &&
        (NOUN_LEADS.includes(last) || last === 'with' || (last === 'owns' && previous?.kind !== 'ask')))
    )
      return false;
    const hasSubject =
      (previous && 'plural' in previous && previous.plural) ||
      (verb.form === 'present' && (previous?.kind === 'value' || previous?.kind === 'entity')) ||
      previous?.kind === 'not' ||
      previous?.kind === 'ask' ||
      leads(verb, 'that', 'to', 'them') ||
      (leads(verb, 'and', 'or') &&
        before.some((item) => item.kind === 'relating' || leads(item, 'that', 'with', 'verb')));
    if (
      leads(verb, 'and', 'or') &&
      (leads(next, 'of') ||
        (endsPhrase && !before.some(({ kind }) => kind === 'relating' || kind === 'term')) ||
        (previous?.kind === 'value' && endsPhrase))
    )
      return false;
    if (
      !hasSubject &&
      !scene.cues.has('does') &&
      !(verb.neutral && previous && verb.lead.length === 0 && next?.kind !== 'term' && previous.kind === 'position') &&
      (verb.form === 'base' || endsPhrase || !previous)
    )
      return false;
  }
  if (verb.neutral) return true;
  const things = before.filter(
    (item) => isNoun(item) || ['value', 'times', 'grain', 'period'].includes(item.kind),
  ).length;
  const onlyGrouped = leads(next, 'each', 'per') && !leads(next, 'in', 'by');
  if (onlyGrouped && verb.isGerund) return false;
  return endsPhrase || onlyGrouped
    ? things > 1 || onlyGrouped || (scene.previous !== undefined && scene.cues.has('them'))
    : true;
}

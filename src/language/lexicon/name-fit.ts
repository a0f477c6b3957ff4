import { hasChinese } from '../tokens.ts';
import { AIM_WORDS, GENERIC_NAME_WORDS, UNITS } from '../words/column-names.ts';
import type { Paraphrase } from './paraphrases.ts';
import { looksLikeVerb } from './word-forms.ts';

/** A table, or with `column` one of its columns. */
export type Named = { table: string; column?: string };

/** synonym: in other words. loose: by a word that only hints at it. headless: by its lesser words alone. */
export type Fit = 'plain' | 'synonym' | 'loose' | 'headless';

export type Name = {
  named: Named;
  words: string[];
  ownWords: ReadonlySet<string>;
  cost: number;
  written: string[];
  isGuess: boolean;
};
export type Attempt = { name: Name; used: number; last: number; cost: number; inexact: boolean; loose: boolean };
export type Step = { length: number; paraphrase: Paraphrase; options: Map<string, number>[] };

export const COST = {
  stem: 0.35,
  clipped: 0.5,
  reordered: 0.1,
  spelledOut: 0.03,
  interrupted: 0.35,
  identifier: 0.08,
  generic: 0.22,
  modifier: 0.7,
  head: 1.1,
  further: 0.08,
  aim: 0.3,
  onlyOwnWord: 0.9,
  rowName: 0.2,
};
/** A row of "car sales" is a car as much as it is a sale. */
const LEDGER_WORDS = new Set([
  'sale',
  'listing',
  'inventory',
  'record',
  'stat',
  'roster',
  'directory',
  'catalog',
  'master',
]);
export const UNIT_WORDS = new Set(
  UNITS.flatMap(({ words }) => words.split('|')).concat('mph', 'million', 'billion', 'thousand'),
);

export function fitOf({ loose, inexact }: Attempt, lack: number): Fit {
  if (loose) return 'loose';
  if (lack >= COST.head) return 'headless';
  return inexact ? 'synonym' : 'plain';
}

export function omitsOwner({ name: { words, ownWords }, used }: Attempt): boolean {
  return words.some((word, at) => !(used & (1 << at)) && ownWords.has(word));
}

export function advance(attempt: Attempt, { paraphrase, options }: Step): Attempt | undefined {
  let { used, last, cost } = attempt;
  for (const choices of options) {
    const index = attempt.name.words.findIndex((word, at) => !(used & (1 << at)) && choices.has(word));
    const word = attempt.name.words[index];
    if (word === undefined) return undefined;
    if (last >= 0 && index !== last + 1 && hasChinese(word)) return undefined;
    cost += (choices.get(word) ?? 0) + (index < last ? COST.reordered : 0);
    used |= 1 << index;
    last = index;
  }
  // The other words of a name vouch for a stand-in among them.
  const stretch = attempt.used ? paraphrase.cost * 0.7 : paraphrase.cost;
  return {
    ...attempt,
    used,
    last,
    cost: cost + stretch,
    inexact: attempt.inexact || paraphrase.cost > 0.5,
    loose: attempt.loose || paraphrase.loose === true,
  };
}

export function costOfMissingWords({ name, used, loose }: Attempt): number | undefined {
  const { words, ownWords, named } = name;
  const matched = words.filter((_, at) => used & (1 << at));
  if (matched.length === words.length) return 0;
  if (matched.every((word) => word.length < 3 && word !== 'id' && !hasChinese(word))) return undefined;
  if (matched.length === 1 && hasChinese(matched.join(''))) return undefined;
  // "km per litre" is no price per litre, though a price is always per something.
  const per = words.indexOf('per');
  if (per > 0 && used & (1 << per) && !(used & ((1 << per) - 1))) return undefined;
  const isMinor = (word: string, at: number): boolean =>
    (words[per - 1] === 'price' && at >= per) ||
    GENERIC_NAME_WORDS.has(word) ||
    /^[a-z]$/.test(word) ||
    (named.column === undefined && at > 0 && LEDGER_WORDS.has(word)) ||
    (at > 0 && UNIT_WORDS.has(word) && word !== 'min' && !hasChinese(word));
  // "units shipped" are units.
  const isDeed = (word: string, at: number): boolean => at === 1 && words[0] === 'unit' && looksLikeVerb(word);
  const head = words.findLastIndex((word, at) => !isMinor(word, at) && !ownWords.has(word) && !isDeed(word, at));
  const onlyOwn = matched.every((word) => ownWords.has(word));
  if (onlyOwn && (named.column === undefined || head >= 0))
    return named.column === undefined ? undefined : COST.onlyOwnWord + COST.head;
  let minor = 0;
  let major = 0;
  for (const [at, word] of words.entries()) {
    if (used & (1 << at)) continue;
    if (ownWords.has(word)) minor += 0.02;
    else if (isMinor(word, at)) minor += /^(name|id)$/.test(word) ? COST.identifier : COST.generic;
    else
      major =
        (major ? COST.further : 0) +
        Math.max(major, at === head && !matched.some(isClassWord) ? COST.head : COST.modifier);
  }
  if (
    (loose && major >= COST.head) ||
    (name.isGuess && major > 0 && matched.length === 1 && !name.written.includes(matched[0] ?? ''))
  )
    return undefined;
  const hidesAim = words.some((word, at) => at < head && !(used & (1 << at)) && AIM_WORDS.has(word));
  return (
    Math.min(minor, 0.35) * (major ? 0.25 : 1) + major + (onlyOwn ? COST.onlyOwnWord : 0) + (hidesAim ? COST.aim : 0)
  );
}

/** "name" or "date" is what its column is, whichever words come before it. */
function isClassWord(word: string): boolean {
  return /^(id|name|date|type|code|status|description|amount|time|detail)$/.test(word);
}

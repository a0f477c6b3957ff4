import { ABBREVIATIONS } from '../thesaurus/index.ts';
import { fold, wordsOf } from '../tokens.ts';
import { isCommonWord, isListedWord, singular } from './word-forms.ts';

const MOST_VARIANTS = 8;
const NAME_PART = /\p{sc=Han}|\p{Lu}{2,}s?(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lu}|\p{Lo}+|\p{N}+/gu;
const ENDS_IN_ID_BY_CHANCE = /(paid|valid|acid|liquid|fluid|lipid|solid|covid|hybrid|humid|oid|caid|rapid)$/;
const SHORT_PARTS = new Set(['id', 'no', 'of', 'to', 'in', 'on', 'by', 'at', 'is', 'up']);

export function expansionsOf(word: string): string[] {
  return Object.hasOwn(ABBREVIATIONS, word) ? (ABBREVIATIONS[word] ?? []) : [];
}

/** The words of a name as written: "firstResponseMins" and "first_response_mins" give the same. */
export function rawWords(name: string): string[] {
  const spelled = name
    .replace(/%/g, ' percent ')
    .replace(/#/g, ' number ')
    .replace(/\p{sc=Han}/gu, ' $& ');
  return (spelled.match(NAME_PART) ?? []).map(fold);
}

/** The singular words of a name, with run-together words ("stocklevel") taken apart. */
export function splitName(name: string, known: ReadonlySet<string> = new Set()): string[] {
  return rawWords(name.replace(/(?<![a-z])([flm])[ _]?(name)/i, (_, initial: string) => `${initial}name`))
    .flatMap((word) => takeApart(word, known))
    .map((word) => {
      if (word === 'mins') return 'minute';
      const isAbbreviation = word.length === 3 && word !== 'ids' && expansionsOf(word).length > 0;
      return isAbbreviation ? word : singular(word);
    });
}

/** A name's words as written, and with its abbreviations spelled out in each way that they can be. */
export function nameVariants(words: string[]): string[][] {
  let variants: string[][] = [[]];
  const isTimed = words.some((word) => /^(time|duration|wait|delay|length|runtime)$/.test(word));
  for (const word of words) {
    const spellings = [
      [word],
      ...expansionsOf(word)
        .filter((expansion) => word !== 'min' || (expansion === 'minute') === isTimed)
        .map((expansion) => wordsOf(expansion).map(singular)),
    ];
    variants = spellings.flatMap((spelling) => variants.map((variant) => [...variant, ...spelling]));
    if (variants.length > MOST_VARIANTS * 4) variants.length = MOST_VARIANTS * 4;
  }
  return variants;
}

function takeApart(word: string, known: ReadonlySet<string>): string[] {
  if (
    word.length < 4 ||
    word.length > 30 ||
    !/^[a-z]+$/.test(word) ||
    isCommonWord(word) ||
    ENDS_IN_ID_BY_CHANCE.test(word) ||
    expansionsOf(word).length
  )
    return [word];
  const isPart = (part: string): boolean =>
    SHORT_PARTS.has(part) ||
    (part.length > 2 && (known.has(part) || isListedWord(singular(part)) || expansionsOf(part).length > 0));
  const best: (string[] | undefined)[] = [[]];
  for (let end = 2; end <= word.length; end++) {
    for (let start = 0; start < end - 1; start++) {
      const head = best[start];
      const part = word.slice(start, end);
      if (head && part !== word && isPart(part) && head.length + 1 < (best[end]?.length ?? 5))
        best[end] = [...head, part];
    }
  }
  const parts = best[word.length];
  if (parts && word.length / parts.length >= 2.5) return parts;
  // A terse prefix on a stock ending: "gtype", "stuid".
  const prefixed = /^(.{1,6}?)(name|type|code|date|id)$/.exec(word);
  return prefixed
    ? prefixed.slice(1)
    : word.length > 4 && isListedWord(word.slice(1))
      ? [word.charAt(0), word.slice(1)]
      : [word];
}

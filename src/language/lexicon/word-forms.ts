import { COMMON_WORDS } from '../thesaurus/index.ts';

const IRREGULAR_PLURALS: Record<string, string> = {
  people: 'person',
  men: 'man',
  women: 'woman',
  children: 'child',
  feet: 'foot',
  indices: 'index',
  criteria: 'criterion',
  diagnoses: 'diagnosis',
  analyses: 'analysis',
  shelves: 'shelf',
  series: 'series',
  species: 'species',
  news: 'news',
};

let commonWords: Set<string> | undefined;

export function isListedWord(word: string): boolean {
  commonWords ??= new Set(COMMON_WORDS.split(/\s+/));
  return commonWords.has(word);
}

/** A correctly spelled English word, in any inflection. */
export function isCommonWord(word: string): boolean {
  return baseForms(word).some(isListedWord);
}

export function singular(word: string): string {
  if (Object.hasOwn(IRREGULAR_PLURALS, word)) return IRREGULAR_PLURALS[word] as string;
  if (word.length < 3 || !word.endsWith('s') || /(ss|us|is)$/.test(word)) return word === 'skus' ? 'sku' : word;
  if (word.length === 3 && isListedWord(word) && word !== 'ids') return word;
  if (word.endsWith('ies') && word.length > 4) return isListedWord(word.slice(0, -1)) ? word.slice(0, -1) : `${word.slice(0, -3)}y`;
  if (/(ss|x|ch|sh|tus|pus|nus|bus|zz)es$/.test(word)) return word.slice(0, -2);
  return word.slice(0, -1);
}

/** The word itself and every base form that it could be an inflection of. */
export function baseForms(word: string): string[] {
  const forms = new Set([word, singular(word)]);
  const root = /^(.{2,}?)(?:ed|ing)$/.exec(word)?.[1];
  if (root) {
    forms.add(root).add(`${root}e`).add(root.replace(/(.)\1$/, '$1')).add(root.replace(/i$/, 'y'));
  }
  return [...forms];
}

export function looksLikeVerb(word: string): boolean {
  return /^.{2,}[^e]ed$|^.{3,}ing$/.test(word);
}

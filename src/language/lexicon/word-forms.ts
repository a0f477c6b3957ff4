import { stemmer } from 'stemmer';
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

const IRREGULAR_VERBS = new Map(
  `held hold|made make|brought bring|came come|went go|gone go|took take|taken take|gave give|given give|got get|gotten get|put put|
  ran run|kept keep|done do|saw see|seen see|shown show|known know|sat sit|stood stand|fell fall|spent spend|sold sell|bought buy|
  built build|paid pay|led lead|wrote write|written write|taught teach|sent send|began begin|sang sing|drove drive|driven drive|
  flew fly|flown fly|born bear|hit hit|chose choose|chosen choose|drew draw|underwent undergo|won win|lost lose|left leave`
    .split('|')
    .map((pair) => pair.trim().split(' ') as [string, string]),
);

/** Noun roots that the stemmer leaves apart from their verb's: "admission" and "admit". */
const ROOT_ENDINGS: [RegExp, string][] = [
  [/miss$/, 'mit'],
  [/(?<=con)vers$/, 'vert'],
  [/(?<=sub|pre)script$/, 'scrib'],
  [/solut$/, 'solv'],
  [/^deliveri$/, 'deliv'],
  [/^failur$/, 'fail'],
  [/^retent$/, 'retain'],
  [/^publish$/, 'public'],
  [/^registr$/, 'regist'],
  [/^departur$/, 'depart'],
  [/^consumpt$/, 'consum'],
];

export function rootOf(word: string): string {
  // Whoever does a thing is not the thing done: a publisher is no publication.
  if (/(sher|yer|ner|per|ger|cer|ler|mer|tor)$/.test(word) && word.length > 7) return word;
  return ROOT_ENDINGS.reduce(
    (root, [ending, verb]) => root.replace(ending, verb),
    stemmer(IRREGULAR_VERBS.get(word) ?? word),
  );
}

let commonWords: Set<string> | undefined;

export function listedWords(): ReadonlySet<string> {
  commonWords ??= new Set(COMMON_WORDS.split(/\s+/));
  return commonWords;
}

export function isListedWord(word: string): boolean {
  return listedWords().has(word);
}

/** A correctly spelled English word, in any inflection. */
export function isCommonWord(word: string): boolean {
  return baseForms(word).some(isListedWord);
}

export function singular(word: string): string {
  if (Object.hasOwn(IRREGULAR_PLURALS, word)) return IRREGULAR_PLURALS[word] as string;
  if (word.length < 3 || !word.endsWith('s') || /(ss|us|is)$/.test(word)) return word === 'skus' ? 'sku' : word;
  if (word.length === 3 && isListedWord(word) && word !== 'ids') return word;
  if (word.endsWith('ies') && word.length > 4)
    return isListedWord(word.slice(0, -1)) ? word.slice(0, -1) : `${word.slice(0, -3)}y`;
  if (/(ss|x|ch|sh|tus|pus|nus|bus|zz)es$/.test(word)) return word.slice(0, -2);
  return word.slice(0, -1);
}

/** The word itself and every base form that it could be an inflection of. */
export function baseForms(word: string): string[] {
  const forms = new Set([word, singular(word), IRREGULAR_VERBS.get(word) ?? word]);
  const root = /^(.{2,}?)(?:ed|ing)$/.exec(word)?.[1];
  if (root) {
    forms
      .add(root)
      .add(`${root}e`)
      .add(root.replace(/(.)\1$/, '$1'))
      .add(root.replace(/i$/, 'y'));
  }
  return [...forms];
}

export function looksLikeVerb(word: string): boolean {
  return IRREGULAR_VERBS.has(word) || /^.+[^e]ed$|^.{3,}ing$/.test(word);
}

import { push } from '../multimap.ts';
import { RELATED, SYNONYMS } from '../thesaurus/index.ts';
import { hasChinese, joinWords, wordsOf } from '../tokens.ts';
import { grammarBook, phraseKey } from '../words/phrase-book.ts';
import { expansionsOf, rawWords } from './split-name.ts';
import { baseForms, singular } from './word-forms.ts';

/** Other words for a stretch of the question. A loose one only hints at its meaning, as "earn" does at salary. */
export type Paraphrase = {
  words: string[];
  cost: number;
  loose?: boolean;
  /** It names only what spells it in full. */
  isLiteral?: boolean;
};

const COST = { joined: 0.2, translated: 0.35, abbreviation: 0.3, synonym: 0.7, related: 1.2, eachRelatedRank: 0.25 };

let synonymGroups: Map<string, string[][]> | undefined;

function synonymsOf(phrase: string): string[] {
  if (!synonymGroups) {
    synonymGroups = new Map();
    for (const group of SYNONYMS) {
      for (const member of group) {
        const key = /^[a-z]+$|^[一-龥]+$/.test(member)
          ? singular(member)
          : joinWords(wordsOf(phraseKey(member)).map(singular));
        push(synonymGroups, key, group);
      }
    }
  }
  return synonymGroups.get(phrase)?.flat() ?? [];
}

export function paraphrasesOf(words: string[]): Paraphrase[] {
  const [first = '', ...rest] = words;
  const found = new Map<string, Paraphrase>();
  const add = (phrase: string, cost: number, loose?: boolean): void => {
    if (cost < (found.get(phrase)?.cost ?? Number.POSITIVE_INFINITY))
      found.set(phrase, { words: wordsOf(phrase).map(singular), cost, loose });
  };
  const phrase = joinWords(words.map(singular));
  if (words.length === 1) add(first, 0);
  if (words.length === 1 && /[a-z]\d|\d[a-z]/.test(first)) add(rawWords(first).join(' '), 0.01);
  if (words.length === 2 && /^[a-z]+$/.test(words.join(''))) {
    // "hive never" must not pass for a long form of "hive", which would drop the denial.
    const isLiteral = grammarBook()
      .get(rest[0] ?? '')
      .some(({ meanings, links }) => links.includes('with') || meanings.some(({ kind }) => kind !== 'generic'));
    for (const joined of baseForms(first).map((base) => base + rest[0]))
      found.set(joined, { words: [singular(joined)], cost: COST.joined, isLiteral });
  }
  for (const expansion of new Set([...expansionsOf(joinWords(words)), ...expansionsOf(phrase)])) {
    add(expansion, COST.abbreviation);
    for (const synonym of synonymsOf(expansion)) add(synonym, COST.abbreviation + COST.synonym);
  }
  for (const synonym of synonymsOf(phrase)) if (words.length === 1 || synonym !== phrase) add(synonym, COST.synonym);
  for (const base of baseForms(first)) {
    const key = joinWords([base, ...rest]);
    const related = Object.hasOwn(RELATED, key) ? (RELATED[key] ?? []) : [];
    for (const [rank, concept] of related.entries())
      add(concept, COST.related + Math.min(rank, 4) * COST.eachRelatedRank, true);
  }
  // A Chinese word reaches a Chinese name by way of the English concept that both stand for.
  for (const [concept, { cost, loose }] of hasChinese(first) ? [...found] : []) {
    if (!hasChinese(concept))
      for (const synonym of synonymsOf(concept).filter(hasChinese)) add(synonym, cost + COST.translated, loose);
  }
  return [...found.values()];
}

export function isInThesaurus(word: string): boolean {
  return paraphrasesOf([word]).length > 1;
}

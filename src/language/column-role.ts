import type { Column, Scalar } from '../protocol/catalog.ts';
import { nameVariants, rawWords, splitName } from './lexicon/split-name.ts';
import { looksLikeVerb, singular } from './lexicon/word-forms.ts';
import {
  AVERAGED_WORDS,
  CHINESE_ENDINGS,
  CODE_WORDS,
  COUNTING_WORDS,
  ID_ENDINGS,
  RATIO_WORDS,
  SUMMED_WORDS,
  YES_NO_PAIRS,
} from './words/column-names.ts';

export type ColumnFacts = Pick<Column, 'name' | 'type' | 'stats' | 'unit'> & { isKey: boolean };
type Role = Pick<Column, 'role' | 'aggregate' | 'yes'>;

const MOST_CATEGORIES = 50;
const YEAR_WORDS = /^(year|yr|founded|built|opened|established|season|vintage|cohort|creation|released?)$/;

/** What a column is for, from its name and its values. */
export function inferRole(facts: ColumnFacts): Role {
  const { name, type, stats, isKey } = facts;
  if (type === 'date' || type === 'timestamp') return { role: 'time' };
  if (type === 'boolean') return { role: 'flag', yes: true };
  const words = splitName(name);
  const numeric = type === 'integer' || type === 'decimal';
  if (numeric && holdsYears(facts)) return { role: 'time' };
  const lastWord = splitName(name.replace(/[(（].*/, '')).at(-1) ?? '';
  const namedAsId =
    ID_ENDINGS.has(words.at(-1) ?? '') ||
    ID_ENDINGS.has(lastWord) ||
    words[0] === 'id' ||
    CHINESE_ENDINGS.id.test(name);
  const yes = yesValue(stats.values, stats.distinct);
  if (yes !== undefined && !isKey && words.at(-1) !== 'id' && (!numeric || (stats.present > 2 && !isTally(name))))
    return { role: 'flag', yes };
  if (!numeric) {
    const repeats = stats.distinct <= Math.max(MOST_CATEGORIES, stats.present / 10) && stats.distinct < stats.present;
    if (words.at(-1) === 'id' || (namedAsId && !repeats)) return { role: 'id' };
    return { role: repeats ? 'category' : 'text' };
  }
  if (
    isKey ||
    (namedAsId && !/^(number|num|no)$/i.test(name) && stats.values.every(Number.isInteger)) ||
    words.some((word) => CODE_WORDS.has(word))
  )
    return { role: 'id' };
  return { role: 'measure', aggregate: addsUp(facts, words) ? 'sum' : 'mean' };
}

/** "goals" stays a number even where it is never more than 1. */
function isTally(name: string): boolean {
  const words = rawWords(name);
  return (
    !/^(is|has|was)$/.test(words[0] ?? '') &&
    words.some((word) => COUNTING_WORDS.has(word) || (word === words.at(-1) && singular(word) !== word))
  );
}

function holdsYears({ name, stats }: ColumnFacts): boolean {
  const { min, max } = stats;
  if (!Number.isInteger(min) || !Number.isInteger(max)) return false;
  const words = rawWords(name);
  if (Number(min) >= 1000 && Number(max) <= 2200)
    return (
      words.some(
        (word) => YEAR_WORDS.test(word) || (/ed$|^since$/.test(word) && Number(min) > 1800 && Number(max) < 2100),
      ) || /年/.test(name)
    );
  return /^((model|fiscal|calendar)[ _]?)?year$/i.test(name) && Number(min) > 12;
}

function yesValue(values: Scalar[], distinct: number): Scalar | undefined {
  if (distinct > 2 || values.length === 0) return undefined;
  const spelled = values.map((value) => String(value).toLowerCase());
  const pair = YES_NO_PAIRS.find((marks) => spelled.every((value) => marks.includes(value)));
  // One digit or letter alone could be anything.
  if (!pair || (values.length < 2 && /^\w$/.test(pair[0]))) return undefined;
  return values[spelled.indexOf(pair[0])] ?? pair[0];
}

/** A margin of 0.443 is a ratio, and one of 443 an amount. */
export function holdsRatios({ name, type, stats, unit }: Omit<ColumnFacts, 'isKey'>): boolean {
  const words = splitName(name);
  return (
    type === 'decimal' &&
    (unit === undefined || unit === '%') &&
    Number(stats.max) > 0 &&
    Number(stats.max) <= 1 &&
    words.some((word) => RATIO_WORDS.has(word)) &&
    !words.some((word) => SUMMED_WORDS.has(word) && word !== 'profit' && word !== 'sale')
  );
}

function addsUp(facts: ColumnFacts, words: string[]): boolean {
  const { name, unit } = facts;
  if (unit === '%' || holdsRatios(facts) || CHINESE_ENDINGS.averaged.test(name)) return false;
  const spelledOut = nameVariants(words).flat();
  if (spelledOut.some((word) => /^(per|rate|ratio|percent|percentage|average|mean|median)$/.test(word))) return false;
  if (words.at(-1) === 'price') return words.includes('total') || words.includes('sale');
  // "unit cost" is of one unit, whereas "units made" counts them.
  const [first, second] = rawWords(name);
  if (first === 'unit' && second !== undefined && !looksLikeVerb(second)) return false;
  if (spelledOut.some((word) => SUMMED_WORDS.has(word))) return true;
  // A weight adds up when it is freight, which its unit tends to say.
  if (words.includes('weight')) return words.length > 1 && !words.includes('body');
  return !spelledOut.some((word) => AVERAGED_WORDS.has(word));
}

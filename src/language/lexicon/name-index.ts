import { push } from '../multimap.ts';
import { hasChinese, squash } from '../tokens.ts';
import { GENERIC_NAME_WORDS, UNITS } from '../words/column-names.ts';
import { type Paraphrase, paraphrasesOf } from './paraphrases.ts';
import type { Schema } from './schema.ts';
import { expansionsOf, nameVariants, rawWords } from './split-name.ts';
import { traitsOf } from './table-traits.ts';
import { isCommonWord, rootOf, singular } from './word-forms.ts';

/** A table, or with `column` one of its columns. */
export type Named = { table: string; column?: string };
export type NameMatch = Named & { length: number; cost: number; fit: Fit };

/** synonym: in other words. loose: by a word that only hints at it. headless: by its lesser words alone. */
export type Fit = 'plain' | 'synonym' | 'loose' | 'headless';

type Name = {
  named: Named;
  words: string[];
  ownWords: ReadonlySet<string>;
  cost: number;
  written: string[];
  isGuess: boolean;
};
type Attempt = { name: Name; used: number; last: number; cost: number; inexact: boolean; loose: boolean };

const COST = {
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
  onlyOwnWord: 0.9,
  rowName: 0.2,
};
const LONGEST_NAME = 10;
const LONGEST_PARAPHRASE = 5;
const INNER_WORDS = new Set(['of', 'the', 'in', 'for', 'to', 'on', "'s", 'a', 'their', '(', ')', '/']);
const TABLE_FILLERS =
  /^(\d+|data|dataset|table|tbl|export|final|list|info|ref|all|dim|fact|raw|clean|sheet|report|copy|v|表)$/;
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
const UNIT_WORDS = new Set(
  UNITS.flatMap(({ words }) => words.split('|')).concat('mph', 'million', 'billion', 'thousand'),
);

/** Finds the tables and columns that a run of words may name, in any order and with words left out. */
export class NameIndex {
  private readonly exact = new Map<string, Named[]>();
  private readonly byWord = new Map<string, Name[]>();
  private readonly byStem = new Map<string, string[]>();
  /** Name words that look cut short, as "enr" is from "enrollment". */
  private readonly clipped = new Set<string>();

  constructor(schema: Schema) {
    for (const table of schema.tables) {
      const { rowName } = traitsOf(schema, table.name);
      const tableWords = schema.words(table.name);
      const rows = { table: table.name };
      this.add(rows, table.name, tableWords, new Set(tableWords.filter((word) => TABLE_FILLERS.test(word))), 0);
      if (
        rowName &&
        traitsOf(schema, table.name).key.every((key) => schema.column(key)?.role === 'id' && !schema.referenceOf(key))
      ) {
        this.add(rows, '', rowName, new Set(), COST.rowName);
      }
      const tableNames = [...nameVariants(tableWords), ...nameVariants(rowName ?? [])].flat();
      for (const column of table.columns) {
        const words = schema.words(column.name);
        const own = words.filter((word) =>
          tableNames.some(
            (name) => name === word || (name.startsWith(word) && (word.length === 1 || !isCommonWord(word))),
          ),
        );
        this.add(
          { table: table.name, column: column.name },
          column.name,
          words,
          new Set(own.length ? nameVariants(own).flat() : own),
          0,
        );
      }
    }
  }

  vocabulary(): Iterable<string> {
    return this.byWord.keys();
  }

  knows(word: string): boolean {
    return this.exact.has(word) || this.nameWordsFor(singular(word)).size > 0;
  }

  /** For each position in `words`, the names that start there. */
  matchAll(words: string[]): NameMatch[][] {
    const steps = words.map((_, start) => this.stepsFrom(words, start));
    return words.map((_, start) => this.matchFrom(words, steps, start));
  }

  /** What a whole phrase may name. */
  lookUp(words: string[]): NameMatch[] {
    return (this.matchAll(words)[0] ?? []).filter(({ length }) => length === words.length);
  }

  private add(named: Named, spelling: string, written: string[], ownWords: ReadonlySet<string>, cost: number): void {
    if (spelling) push(this.exact, squash(spelling), named);
    // A word that the splitter took apart may be one word after all, as "carat" is.
    const whole = spelling ? rawWords(spelling).map(singular) : written;
    const variants = nameVariants(written.slice(0, 24));
    for (const words of whole.join() === written.join() ? variants : [whole.slice(0, 24), ...variants]) {
      const name = {
        named,
        words,
        written,
        ownWords,
        cost: cost + (words.join() === written.join() || words.join() === whole.join() ? 0 : COST.spelledOut),
        isGuess: written.some((word) =>
          expansionsOf(word)
            .slice(1)
            .some((expansion) => words.includes(expansion)),
        ),
      };
      for (const word of new Set(words)) {
        if (!this.byWord.has(word) && /^[a-z]{3,}$/.test(word)) {
          push(this.byStem, rootOf(word), word);
          if (!isCommonWord(word)) this.clipped.add(word);
        }
        push(this.byWord, word, name);
      }
    }
  }

  private nameWordsFor(word: string): Map<string, number> {
    const found = new Map<string, number>();
    if (/^[a-z]{3,}$/.test(word)) {
      for (let length = 3; length < word.length - 1 && length < 7; length++) {
        if (this.clipped.has(word.slice(0, length))) found.set(word.slice(0, length), COST.clipped);
      }
      for (const relative of this.byStem.get(rootOf(word)) ?? []) found.set(relative, COST.stem);
    }
    if (this.byWord.has(word)) found.set(word, 0);
    return found;
  }

  private stepsFrom(words: string[], start: number): Step[] {
    const steps: Step[] = [];
    for (let length = 1; length <= LONGEST_PARAPHRASE && start + length <= words.length; length++) {
      for (const paraphrase of paraphrasesOf(words.slice(start, start + length))) {
        // A stand-in for a stand-in is too far from what was said.
        const options = paraphrase.words.map((word) =>
          paraphrase.cost > 0.5 ? new Map(this.byWord.has(word) ? [[word, 0]] : []) : this.nameWordsFor(word),
        );
        if (options.length && options.every(({ size }) => size > 0)) steps.push({ length, paraphrase, options });
      }
    }
    return steps;
  }

  private matchFrom(words: string[], steps: Step[][], start: number): NameMatch[] {
    const matches = new Map<Named, Map<number, NameMatch>>();
    const offer = (named: Named, length: number, cost: number, fit: Fit): void => {
      const byLength = matches.get(named) ?? new Map<number, NameMatch>();
      matches.set(named, byLength);
      if (cost < (byLength.get(length)?.cost ?? Number.POSITIVE_INFINITY))
        byLength.set(length, { ...named, length, cost, fit });
    };
    const extend = (attempt: Attempt, position: number, step: Step): void => {
      const next = advance(attempt, step);
      if (!next) return;
      const end = position + step.length;
      const lack = costOfMissingWords(next);
      const isPatchwork =
        next.loose &&
        position > start &&
        (lack === undefined ||
          lack >= COST.modifier ||
          (step.paraphrase.loose === true && step.paraphrase.words.every((word) => GENERIC_NAME_WORDS.has(word))));
      if (
        lack !== undefined &&
        !isPatchwork &&
        !(step.length === 1 && INNER_WORDS.has(words[position] ?? '') && lack > 0)
      )
        offer(
          next.name.named,
          end - start,
          next.cost + lack,
          next.loose ? 'loose' : lack >= COST.head ? 'headless' : next.inexact ? 'synonym' : 'plain',
        );
      for (let at = end; at < Math.min(words.length, end + 3); at++) {
        for (const following of steps[at] ?? [])
          extend(
            at > end && !words.slice(end, at).includes('of') ? { ...next, cost: next.cost + COST.interrupted } : next,
            at,
            following,
          );
        if (!INNER_WORDS.has(words[at] ?? '')) break;
      }
    };
    // "no" is short for "number" only in "no. of"; otherwise it denies.
    const denies = words[start] === 'no' && !/^(of|\.)$/.test(words[start + 1] ?? 'of');
    for (const step of (INNER_WORDS.has(words[start] ?? '') && !/^(on|in|to)$/.test(words[start] ?? '')) || denies
      ? []
      : (steps[start] ?? [])) {
      for (const word of step.options[0]?.keys() ?? []) {
        for (const name of this.byWord.get(word) ?? [])
          extend({ name, used: 0, last: -1, cost: name.cost, inexact: false, loose: false }, start, step);
      }
    }
    let spelled = '';
    for (let length = 1; length <= LONGEST_NAME && start + length <= words.length; length++) {
      const word = squash(words[start + length - 1] ?? '');
      if (!word && length === 1) break;
      spelled += word;
      if (word)
        for (const named of this.exact.get(spelled) ?? this.exact.get(singular(spelled)) ?? [])
          offer(named, length, 0, 'plain');
    }
    return [...matches.values()].flatMap((byLength) => [...byLength.values()]);
  }
}

type Step = { length: number; paraphrase: Paraphrase; options: Map<string, number>[] };

function advance(attempt: Attempt, { paraphrase, options }: Step): Attempt | undefined {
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

function costOfMissingWords({ name, used, loose }: Attempt): number | undefined {
  const { words, ownWords, named } = name;
  const matched = words.filter((_, at) => used & (1 << at));
  if (matched.length === words.length) return 0;
  if (matched.every((word) => word.length < 3 && word !== 'id' && !hasChinese(word))) return undefined;
  if (matched.length === 1 && hasChinese(matched.join(''))) return undefined;
  const isMinor = (word: string, at: number): boolean =>
    GENERIC_NAME_WORDS.has(word) ||
    /^[a-z]$/.test(word) ||
    (named.column === undefined && at > 0 && LEDGER_WORDS.has(word)) ||
    (at > 0 && UNIT_WORDS.has(word) && word !== 'min' && !hasChinese(word));
  const head = words.findLastIndex((word, at) => !isMinor(word, at) && !ownWords.has(word));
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
  return Math.min(minor, 0.35) * (major ? 0.25 : 1) + major + (onlyOwn ? COST.onlyOwnWord : 0);
}

/** "name" or "date" is what its column is, whichever words come before it. */
function isClassWord(word: string): boolean {
  return /^(id|name|date|type|code|status|description|amount|time|detail)$/.test(word);
}

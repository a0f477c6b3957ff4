import { push } from '../multimap.ts';
import { hasChinese, squash } from '../tokens.ts';
import { GENERIC_NAME_WORDS } from '../words/column-names.ts';
import {
  type Attempt,
  advance,
  COST,
  costOfMissingWords,
  type Fit,
  fitOf,
  type Name,
  type Named,
  omitsOwner,
  type Step,
  UNIT_WORDS,
} from './name-fit.ts';
import { paraphrasesOf } from './paraphrases.ts';
import type { Schema } from './schema.ts';
import { expansionsOf, nameVariants, rawWords } from './split-name.ts';
import { traitsOf } from './table-traits.ts';
import { isCommonWord, rootOf, singular } from './word-forms.ts';

/** `omitsOwner`: a word of the name went unsaid that is also the table's, as "sale" is in a table of sales. */
export type NameMatch = Named & { length: number; cost: number; fit: Fit; omitsOwner?: boolean };

const LONGEST_NAME = 10;
const LONGEST_PARAPHRASE = 5;
const INNER_WORDS = new Set(['of', 'the', 'in', 'for', 'to', 'on', "'s", 'a', 'their', '(', ')', '/']);
const TABLE_FILLERS =
  /^(\d+|data|dataset|table|tbl|export|final|list|info|ref|all|dim|fact|raw|clean|sheet|report|copy|v|表)$/;

const GLOSS_MARK = /[(（/|\n]/;

/** A name given in two scripts, as "price (单价)", is whole in each. A unit is no such half. */
function halvesOf(words: string[]): string[][] {
  const halves = [words.filter(hasChinese), words.filter((word) => !hasChinese(word))];
  return halves.every((half) => half.some((word) => !UNIT_WORDS.has(word))) ? halves : [];
}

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
        for (const words of [rowName, ...halvesOf(rowName)]) this.add(rows, '', words, new Set(), COST.rowName);
      }
      const tableNames = [...nameVariants(tableWords), ...nameVariants(rowName ?? [])].flat();
      for (const column of table.columns) {
        const words = schema.words(column.name);
        const own = words.filter((word) =>
          tableNames.some(
            (name) => name === word || (name.startsWith(word) && (word.length === 1 || !isCommonWord(word))),
          ),
        );
        const named = { table: table.name, column: column.name };
        const ownWords = new Set(own.length ? nameVariants(own).flat() : own);
        this.add(named, column.name, words, ownWords, 0);
        if (GLOSS_MARK.test(column.name))
          for (const half of halvesOf(words)) this.add(named, '', half, ownWords, COST.reordered);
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
          paraphrase.cost > 0.5 || paraphrase.isLiteral
            ? new Map(this.byWord.has(word) ? [[word, 0]] : [])
            : this.nameWordsFor(word),
        );
        if (options.length && options.every(({ size }) => size > 0)) steps.push({ length, paraphrase, options });
      }
    }
    return steps;
  }

  private matchFrom(words: string[], steps: Step[][], start: number): NameMatch[] {
    const matches = new Map<Named, Map<number, NameMatch>>();
    const offer = (named: Named, length: number, cost: number, fit: Fit, omitsOwner?: boolean): void => {
      const byLength = matches.get(named) ?? new Map<number, NameMatch>();
      matches.set(named, byLength);
      if (cost < (byLength.get(length)?.cost ?? Number.POSITIVE_INFINITY))
        byLength.set(length, { ...named, length, cost, fit, omitsOwner });
    };
    const extend = (attempt: Attempt, position: number, step: Step): void => {
      const next = advance(attempt, step);
      if (!next) return;
      const end = position + step.length;
      const lack = costOfMissingWords(next);
      if (lack !== undefined) {
        const isPatchwork = next.loose && position > start && (lack >= COST.modifier || isLooseAndGeneric(step));
        const endsOnInnerWord = step.length === 1 && INNER_WORDS.has(words[position] ?? '') && lack > 0;
        if (!isPatchwork && !endsOnInnerWord)
          offer(next.name.named, end - start, next.cost + lack, fitOf(next, lack), omitsOwner(next));
      }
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
    for (const step of canOpenName(words, start) ? (steps[start] ?? []) : []) {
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

function canOpenName(words: string[], at: number): boolean {
  const word = words[at] ?? '';
  // "no" is short for "number" only in "no. of"; otherwise it denies.
  const denies = word === 'no' && !/^(of|\.)$/.test(words[at + 1] ?? 'of');
  return !denies && (!INNER_WORDS.has(word) || /^(on|in|to)$/.test(word));
}

function isLooseAndGeneric({ paraphrase }: Step): boolean {
  return paraphrase.loose === true && paraphrase.words.every((word) => GENERIC_NAME_WORDS.has(word));
}

import type { Catalog, Relationship } from '../../protocol/catalog.ts';
import type { ColumnExpr } from '../../protocol/query.ts';
import type { Frame } from '../../protocol/tool-call.ts';
import { wordsOf } from '../tokens.ts';
import { grammarBook, neutralVerbs, PhraseBook, phraseKey, relatingVerbs } from '../words/phrase-book.ts';
import { aliasGroupsOf } from './aliases.ts';
import { NameIndex } from './name-index.ts';
import { isInThesaurus } from './paraphrases.ts';
import { columnExpr, Schema } from './schema.ts';
import { correctSpelling } from './spelling.ts';
import { ValueIndex } from './value-index.ts';
import { baseForms, isCommonWord, listedWords } from './word-forms.ts';

export type ConceptColumn = { column: ColumnExpr; cost: number };

let grammarWords: Set<string> | undefined;

/** Every word that means something for one catalog. */
export class Lexicon {
  readonly schema: Schema;
  readonly names: NameIndex;
  readonly values: ValueIndex;
  /** The triggers of tools. */
  readonly triggers = new PhraseBook();
  private triggerWords: Set<string> | undefined;
  private readonly concepts = new Map<string, ConceptColumn[]>();

  constructor(catalog: Catalog, frames: Frame[], joins: Relationship[]) {
    this.schema = new Schema(catalog, joins);
    this.names = new NameIndex(this.schema);
    this.values = new ValueIndex(this.schema);
    for (const frame of frames) {
      for (const { en, zh, args = {} } of frame.triggers) {
        for (const phrase of [...en, ...zh]) {
          this.triggers.add(phraseKey(phrase), { meanings: [{ kind: 'frame', frame, args }], links: [], cost: 0.2 });
        }
      }
    }
  }

  /** The columns that a general concept, such as "birth date", names. */
  columnsFor(concept: string): ConceptColumn[] {
    let columns = this.concepts.get(concept);
    if (!columns) {
      columns = this.names
        .lookUp(wordsOf(concept))
        .flatMap(({ table, column, cost }) =>
          column === undefined || cost > 1.2 ? [] : [{ column: columnExpr(table, column), cost }],
        );
      this.concepts.set(concept, columns);
    }
    return columns;
  }

  /** The word meant, when this one is no word at all and is a slip away from a known one. */
  correct(word: string, isLowerCase: boolean): string | undefined {
    if (
      word.length < 2 ||
      (word.length < 5 && !isLowerCase) ||
      isCommonWord(word) ||
      this.names.knows(word) ||
      this.values.knows(word)
    )
      return undefined;
    grammarWords ??= wordsIn(grammarBook());
    this.triggerWords ??= wordsIn(this.triggers);
    const isVerb = baseForms(word).some((base) => neutralVerbs.has(base) || relatingVerbs.has(base));
    if (
      isVerb ||
      grammarWords.has(word) ||
      this.triggerWords.has(word) ||
      isInThesaurus(word) ||
      aliasGroupsOf(word).length > 0
    )
      return undefined;
    // A word in capitals is a name, never a slip for grammar.
    return (
      correctSpelling(word, [
        [...this.names.vocabulary()],
        [...this.values.vocabulary()],
        ...(isLowerCase ? [grammarWords, this.triggerWords] : []),
      ]) ?? (isLowerCase && word.length > 5 ? correctSpelling(word, [listedWords()]) : undefined)
    );
  }
}

function wordsIn(book: PhraseBook): Set<string> {
  return new Set([...book.phrases()].flatMap((phrase) => phrase.split(' ')));
}

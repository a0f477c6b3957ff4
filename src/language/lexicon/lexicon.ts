import type { Catalog, Relationship } from '../../protocol/catalog.ts';
import type { ColumnExpr } from '../../protocol/query.ts';
import type { Frame } from '../../protocol/tool-call.ts';
import { type FrameBook, frameBook } from '../frames/frame-book.ts';
import { wordsOf } from '../tokens.ts';
import { grammarBook, neutralVerbs, type PhraseBook, relatingVerbs } from '../words/phrase-book.ts';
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
  readonly frames: FrameBook;
  private readonly concepts = new Map<string, ConceptColumn[]>();

  constructor(catalog: Catalog, frames: Frame[], joins: Relationship[]) {
    this.schema = new Schema(catalog, joins);
    this.names = new NameIndex(this.schema);
    this.values = new ValueIndex(this.schema);
    this.frames = frameBook(frames);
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
      this.names.knows(word.replace(/^(un|non)/, '')) ||
      this.values.knows(word)
    )
      return undefined;
    grammarWords ??= wordsIn(grammarBook());
    const isVerb = baseForms(word).some((base) => neutralVerbs.has(base) || relatingVerbs.has(base));
    if (
      isVerb ||
      grammarWords.has(word) ||
      this.frames.vocabulary.has(word) ||
      isInThesaurus(word) ||
      aliasGroupsOf(word).length > 0
    )
      return undefined;
    // A word in capitals is a name, never a slip for grammar.
    return (
      correctSpelling(word, [
        [...this.names.vocabulary()],
        [...this.values.vocabulary()],
        ...(isLowerCase ? [grammarWords, this.frames.vocabulary] : []),
      ]) ?? (isLowerCase && word.length > 5 ? correctSpelling(word, [listedWords()]) : undefined)
    );
  }
}

function wordsIn(book: PhraseBook): Set<string> {
  return new Set([...book.phrases()].flatMap((phrase) => phrase.split(' ')));
}

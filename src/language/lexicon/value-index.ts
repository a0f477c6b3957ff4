import type { Column } from '../../protocol/catalog.ts';
import type { ColumnExpr } from '../../protocol/query.ts';
import { push } from '../multimap.ts';
import { fold, hasChinese, squash } from '../tokens.ts';
import { aliasGroupsOf, suitsColumn } from './aliases.ts';
import { columnExpr, type Schema } from './schema.ts';
import { rootOf, singular } from './word-forms.ts';

export type Cell = { column: ColumnExpr; value: string };
export type ValueMatch = {
  column: ColumnExpr;
  values: string[];
  cost: number;
  how: 'exact' | 'form' | 'alias' | 'part';
};

const COST = { plural: 0.15, stem: 0.5, alias: 0.6, part: 1.4 };
/** Only a column with few values is matched by stem, alias or part, and has its words spell-checked. */
const FEW_VALUES = 300;
const MOST_SEARCHED_BY_PART = 5000;

/** Finds the cells that a stretch of the question may stand for. */
export class ValueIndex {
  private readonly exact = new Map<string, Cell[]>();
  private readonly byStem = new Map<string, Cell[]>();
  private readonly words = new Set<string>();
  private readonly searchable: { column: ColumnExpr; facts: Column }[] = [];

  private readonly schema: Schema;

  constructor(schema: Schema) {
    this.schema = schema;
    for (const table of schema.tables) {
      for (const facts of table.columns) {
        if (facts.type !== 'text' || facts.undecidedDate) continue;
        const column = columnExpr(table.name, facts.name);
        const isFew = facts.stats.distinct <= FEW_VALUES && facts.role !== 'id';
        if (facts.role !== 'id' && facts.stats.distinct <= MOST_SEARCHED_BY_PART)
          this.searchable.push({ column, facts });
        for (const value of facts.stats.values) {
          const cell = { column, value: String(value) };
          this.add(cell);
          if (!isFew || cell.value.length > 40) continue;
          const words = fold(cell.value).match(/\p{L}+/gu) ?? [];
          for (const word of words) this.words.add(word);
          if (/^[\p{L} _-]{4,}$/u.test(cell.value)) push(this.byStem, stemKey(words), cell);
        }
      }
    }
  }

  add(cell: Cell): void {
    const key = squash(cell.value);
    if (key) push(this.exact, key, cell);
  }

  vocabulary(): Iterable<string> {
    return this.words;
  }

  knows(word: string): boolean {
    return (
      this.words.has(word) ||
      this.words.has(singular(word)) ||
      this.words.has(word.replace(/s$/, '')) ||
      this.exact.has(word)
    );
  }

  match(words: string[]): ValueMatch[] {
    const key = squash(words.join(''));
    const found = new Map<ColumnExpr, ValueMatch>();
    const offer = (cells: Cell[] | undefined, cost: number, how: ValueMatch['how']): void => {
      for (const { column, value } of cells ?? []) {
        const match = found.get(column) ?? { column, values: [], cost, how };
        found.set(column, match);
        if (match.cost === cost && !match.values.includes(value)) match.values.push(value);
      }
    };
    offer(this.exact.get(key), 0, 'exact');
    if (key.length > 2)
      offer(this.exact.get(singular(key)) ?? this.exact.get(key.replace(/s$/, '')), COST.plural, 'form');
    if (key.length > 3 && words.length < 4) offer(this.byStem.get(stemKey(words)), COST.stem, 'form');
    for (const group of words.length < 6 ? aliasGroupsOf(key) : []) {
      for (const alias of group.spellings) {
        const cells = this.exact
          .get(squash(alias))
          ?.filter(({ column, value }) => suitsColumn(value, group, this.schema.column(column)?.stats.values ?? []));
        offer(cells, COST.alias, 'alias');
      }
    }
    return [...found.values()];
  }

  /** Values that hold the phrase as whole words: a surname, or "engineer" among job titles. */
  matchPart(phrase: string, where: 'anywhere' | 'end'): ValueMatch[] {
    const wanted = ` ${fold(phrase)} `;
    const bare = wanted.trim();
    return this.searchable.flatMap(({ column, facts }): ValueMatch[] => {
      if (where === 'end' && facts.role !== 'category') return [];
      const values = facts.stats.values.map(String).filter((value) => {
        if (value.length > 40 || !value.toLowerCase().includes(bare)) return false;
        if (hasChinese(bare)) return true;
        const spaced = ` ${fold(value)
          .replace(/[^\p{L}\p{N}]+/gu, ' ')
          .trim()} `;
        return spaced.split(' ').length <= 6 && (where === 'end' ? spaced.endsWith(wanted) : spaced.includes(wanted));
      });
      return values.length && facts.stats.exact ? [{ column, values, cost: COST.part, how: 'part' }] : [];
    });
  }
}

function stemKey(words: string[]): string {
  return words.map(rootOf).join(' ');
}

import type { Catalog, Relationship } from '../../protocol/catalog.ts';
import type { Frame } from '../../protocol/tool-call.ts';
import { Lexicon } from './lexicon.ts';
import { columnExpr } from './schema.ts';

export type FoundCell = { table: string; column: string; value: string };

const MOST_KEPT = 8;

/**
 * The words of one catalog. The parts of a stacked table have all its columns and values, and would vie with it for
 * every word, so a lexicon holds only the parts that are asked for.
 */
export class Lexicons {
  /** The one with no parts. */
  readonly usual: Lexicon;
  /** Each part's stack. */
  readonly stackOf: ReadonlyMap<string, string>;
  private readonly kept = new Map<string, Lexicon>();
  private readonly found: FoundCell[] = [];
  private readonly build: (parts: string[]) => Lexicon;

  constructor(catalog: Catalog, frames: Frame[], joins: Relationship[]) {
    this.stackOf = new Map(catalog.tables.flatMap(({ name, unionOf = [] }) => unionOf.map((part) => [part, name])));
    this.build = (parts) => {
      const isShown = (table: string): boolean => !this.stackOf.has(table) || parts.includes(table);
      const tables = catalog.tables.filter(({ name }) => isShown(name));
      const relationships = catalog.relationships.filter(({ from, to }) => isShown(from.table) && isShown(to.table));
      return new Lexicon(this.stackOf.size ? { ...catalog, tables, relationships } : catalog, frames, joins);
    };
    this.usual = this.build([]);
  }

  /** Any of `tables` that are no parts make no difference. */
  including(tables: string[]): Lexicon {
    const parts = [...new Set(tables)].filter((table) => this.stackOf.has(table)).sort();
    if (parts.length === 0) return this.usual;
    const key = JSON.stringify(parts);
    let lexicon = this.kept.get(key);
    if (!lexicon) {
      if (this.kept.size === MOST_KEPT) this.kept.clear();
      lexicon = this.build(parts);
      addCells(lexicon, this.found);
      this.kept.set(key, lexicon);
    }
    return lexicon;
  }

  addValues(found: FoundCell[]): void {
    for (const lexicon of [this.usual, ...this.kept.values()]) addCells(lexicon, found);
    if (this.stackOf.size) this.found.push(...found);
  }
}

function addCells({ schema, values }: Lexicon, cells: FoundCell[]): void {
  for (const { table, column, value } of cells) {
    const expr = columnExpr(table, column);
    if (schema.column(expr)) values.add({ column: expr, value });
  }
}

import type { Catalog } from '../../protocol/catalog.ts';
import { findLiterals } from '../literals/find-literals.ts';
import { normalise, tokenise } from '../tokens.ts';
import { NameIndex } from './name-index.ts';
import { Schema } from './schema.ts';

const WORST_FIT = 1.2;
const SAME_FIT = 0.1;

/** Finds which parts of stacked tables a question singles out. */
export class PartNames {
  private readonly names: NameIndex;
  private readonly stackOf: ReadonlyMap<string, string>;
  private readonly dated: ReadonlySet<string>;

  constructor({ tables }: Catalog, stackOf: ReadonlyMap<string, string>) {
    const stacked = tables.filter(({ name, unionOf }) => unionOf || stackOf.has(name));
    const bare = stacked.map(({ primaryKey, ...table }) => ({ ...table, columns: [] }));
    this.names = new NameIndex(new Schema({ tables: bare, relationships: [] }));
    this.stackOf = stackOf;
    this.dated = new Set(
      stacked.filter(({ columns }) => columns.some(({ role }) => role === 'time')).map(({ name }) => name),
    );
  }

  in(question: string): string[] {
    const tokens = tokenise(question);
    const literals = findLiterals(question);
    return this.names.matchAll(tokens.map(({ lower }) => lower)).flatMap((matches, from) => {
      return matches.flatMap((match) => {
        const { table, length, cost } = match;
        const [start = 0, end = 0] = [tokens[from]?.start, tokens[from + length - 1]?.end];
        const within = literals.filter((literal) => literal.start < end && literal.end > start);
        const fitting = matches.filter((other) => other.length >= length && other.cost <= cost + SAME_FIT);
        const isSpelt =
          question.slice(start, end).toLowerCase() === normalise(table).toLowerCase() &&
          !within.some((literal) => literal.start <= start && literal.end >= end);
        // "sales" may be the file sales.csv, or take in sales_2.csv too.
        if (isSpelt && this.stackOf.has(table)) return fitting.map((one) => one.table);
        // Where rows have dates, "orders in 2024" picks by those, and not the file orders_2024.
        if (cost > WORST_FIT || (within.length > 0 && this.dated.has(table))) return [];
        return fitting.length === 1 ? [table] : [];
      });
    });
  }
}

import type { Catalog, Column, Relationship, Table } from '../../protocol/catalog.ts';
import type { ColumnExpr, Expr } from '../../protocol/query.ts';
import { nameVariants, rawWords, splitName } from './split-name.ts';
import { type LongView, longViewOf } from './wide-table.ts';

export function columnExpr(table: string, column: string): ColumnExpr {
  return { kind: 'column', table, column };
}

/** The catalog as the planner looks things up in it: columns, the words of their names, and how tables connect. */
export class Schema {
  readonly catalog: Catalog;
  readonly tables: Table[];
  readonly relationships: Relationship[];
  readonly longViews = new Map<string, LongView>();
  private readonly byName = new Map<string, { table: Table; columns: Map<string, Column> }>();
  private readonly nameWords = new Set<string>();
  private readonly splits = new Map<string, { written: string[]; all: Set<string> }>();
  private readonly edges = new Map<string, Relationship[]>();
  private readonly reach = new Map<string, Map<string, number>>();

  constructor(catalog: Catalog, taughtJoins: Relationship[] = []) {
    this.catalog = catalog;
    this.tables = catalog.tables.map((table) => {
      const view = longViewOf(table);
      if (!view) return table;
      this.longViews.set(table.name, view);
      return { ...table, columns: [...table.columns, ...view.columns] };
    });
    for (const table of this.tables) {
      this.byName.set(table.name, { table, columns: new Map(table.columns.map((column) => [column.name, column])) });
      for (const { name } of [table, ...table.columns]) for (const word of rawWords(name)) this.nameWords.add(word);
    }
    const taught = taughtJoins.filter(({ from, to }) => this.byName.has(from.table) && this.byName.has(to.table));
    const pair = ({ from, to }: Relationship): string => [from.table, to.table].sort().join('\0');
    const overruled = new Set(taught.map(pair));
    this.relationships = [
      ...taught,
      ...catalog.relationships.filter((relationship) => !overruled.has(pair(relationship))),
    ];
    for (const relationship of this.relationships) {
      for (const table of new Set([relationship.from.table, relationship.to.table])) {
        this.edges.set(table, [...this.relationshipsOf(table), relationship]);
      }
    }
  }

  table(name: string): Table {
    const entry = this.byName.get(name);
    if (!entry) throw new Error(`The catalog has no table ${name}`);
    return entry.table;
  }

  /** The column, when `expr` is nothing more than one. */
  column(expr: Expr | undefined): Column | undefined {
    return expr?.kind === 'column' ? this.byName.get(expr.table)?.columns.get(expr.column) : undefined;
  }

  /** A name's words as written. */
  words(name: string): string[] {
    return this.split(name).written;
  }

  /** Whether a name holds one of these words, abbreviated or not. */
  mentions(name: string, words: Iterable<string>): boolean {
    const { all } = this.split(name);
    for (const word of words) if (all.has(word)) return true;
    return false;
  }

  relationshipsOf(table: string): Relationship[] {
    return this.edges.get(table) ?? [];
  }

  /** The relationship that this column starts, if it is a foreign key. */
  referenceOf(expr: Expr): Relationship | undefined {
    if (expr.kind !== 'column') return undefined;
    return this.relationshipsOf(expr.table).find(
      ({ from }) => from.table === expr.table && from.columns.length === 1 && from.columns[0] === expr.column,
    );
  }

  /** The number of joins between two tables; Infinity when nothing connects them. */
  distance(from: string, to: string): number {
    return this.walk(from, 'any').get(to) ?? Number.POSITIVE_INFINITY;
  }

  /** Whether each row of `from` points at a row of `to`, directly or through others. */
  belongsTo(from: string, to: string): boolean {
    return this.walk(from, 'upward').get(to) === this.distance(from, to);
  }

  /** Whether each row of `from` has at most one row of `to`, by a shortest path. */
  determines(from: string, to: string): boolean {
    return this.walk(from, 'toOne').get(to) === this.distance(from, to);
  }

  childrenOf(table: string): string[] {
    const children = this.relationshipsOf(table).filter(({ from, to }) => to.table === table && from.table !== table);
    return [...new Set(children.map(({ from }) => from.table))];
  }

  private isOneToOne({ table, columns }: Relationship['from']): boolean {
    return this.byName.get(table)?.table.primaryKey?.join() === columns.join();
  }

  private walk(start: string, mode: 'any' | 'toOne' | 'upward'): Map<string, number> {
    const key = `${mode}:${start}`;
    let steps = this.reach.get(key);
    if (steps) return steps;
    steps = new Map([[start, 0]]);
    for (const [table, distance] of steps) {
      for (const { from, to } of this.relationshipsOf(table)) {
        const leadsOut = from.table === table;
        const next = leadsOut ? to.table : from.table;
        const canStep = leadsOut || mode === 'any' || (mode === 'toOne' && this.isOneToOne(from));
        if (canStep && !steps.has(next)) steps.set(next, distance + 1);
      }
    }
    this.reach.set(key, steps);
    return steps;
  }

  private split(name: string): { written: string[]; all: Set<string> } {
    let split = this.splits.get(name);
    if (!split) {
      const written = splitName(name, this.nameWords);
      split = { written, all: new Set(nameVariants(written).flat()) };
      this.splits.set(name, split);
    }
    return split;
  }
}

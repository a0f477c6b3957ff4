import type { Column } from '../../protocol/catalog.ts';
import type { Expr, Field } from '../../protocol/query.ts';
import { tablesOf, unique } from '../expressions.ts';
import { unplaced } from '../impasse.ts';
import type { Noun } from '../intent.ts';
import { columnExpr, type Schema } from '../lexicon/schema.ts';
import { namesRows, traitsOf } from '../lexicon/table-traits.ts';

export function homeOf(noun: Noun): string | undefined {
  return noun.table ?? tablesOf(noun.expr)[0];
}

/** Whether one of these nouns picks single rows, so that a column of `table` has one value for each. */
export function picksOneRow(schema: Schema, nouns: (Noun | undefined)[], table: string | undefined): boolean {
  return nouns.some((noun) => {
    const home = noun && homeOf(noun);
    return (
      home !== undefined &&
      table !== undefined &&
      (!noun?.expr || namesRows(schema, noun.expr)) &&
      schema.determines(home, table)
    );
  });
}

/** The one expression that identifies a noun. */
export function keyOf(schema: Schema, noun: Noun): Expr {
  if (noun.expr) return noun.expr;
  const { key, labels } = traitsOf(schema, noun.table);
  const [only, more] = key.length ? key : labels;
  return only && !more ? only : unplaced();
}

export function allColumns(schema: Schema, table: string): Field[] {
  const virtual: Column[] = schema.longViews.get(table)?.columns ?? [];
  return schema
    .table(table)
    .columns.filter((column) => !virtual.includes(column))
    .map(({ name }) => ({ expr: columnExpr(table, name) }));
}

/** How a table's rows appear among other fields: by name, and by key so that namesakes stay apart. */
export function identityOf(schema: Schema, table: string): Field[] {
  const { key, labels } = traitsOf(schema, table);
  const fields = unique([...labels, ...key]).map((expr) => ({ expr }));
  return fields.length ? fields : allColumns(schema, table);
}

import { wholeTables } from '../../language/stacks.ts';
import type { Catalog, Column, Table } from '../../protocol/catalog.ts';
import { Problem } from '../../protocol/problem.ts';
import { columnOf, findTable } from '../../query/schema.ts';

/** The name as the data spells it, where only its case differs or it is written as in SQL: `"HR"."Staff"`. */
function spelled(name: string, items: { name: string; path?: string[] }[]): string {
  if (items.some((item) => item.name === name)) return name;
  const bare = name.replaceAll('"', '').toLowerCase();
  const named = items.filter((item) => [name.toLowerCase(), bare].includes(item.name.toLowerCase()));
  const alike = named.length
    ? named
    : items.filter(({ path }) => path && `.${path.join('.')}`.toLowerCase().endsWith(`.${bare}`));
  return (alike.length === 1 && alike[0]?.name) || name;
}

export function chooseColumn(table: Table, name: string): Column {
  return columnOf(table, spelled(name, table.columns));
}

/** The named table, or else the only one that has all of `columns`. */
export function chooseTable(catalog: Catalog, name: string | undefined, columns: string[] = []): Table {
  const { tables } = catalog;
  if (!tables.length) {
    throw new Problem({ code: 'no_data', message: 'No data is loaded.', hint: 'Add a file or a database first.' });
  }
  if (name !== undefined) return findTable({ catalog }, spelled(name, tables));
  const has = (table: Table, column: string): boolean =>
    table.columns.some((one) => one.name === spelled(column, table.columns));
  const holders = tables.filter((table) => columns.every((column) => has(table, column)));
  const choices = wholeTables(holders.length ? holders : tables);
  const [only, another] = choices;
  if (only && !another) return only;
  throw new Problem({
    code: 'table_needed',
    message: 'Several tables are loaded.',
    hint: 'Name the one you mean.',
    candidates: choices.map((table) => table.name),
  });
}

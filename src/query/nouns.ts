import pluralize from 'pluralize';
import type { Schema } from './schema.ts';

/** What to call a table's rows in English, where its name says: "order_items" gives "order items". */
export function rowsNoun(table: string, { catalog }: Schema): string | undefined {
  const noun = table.replace(/(?<=[a-z])(?=[A-Z])|[_-]+/g, ' ').toLowerCase();
  if (!/^[a-z ]+$/.test(noun) || noun.includes(' of ')) return undefined;
  if (pluralize.singular(noun) !== noun) return noun;
  // A singular name counts its rows only if they are known by it, as "singer" is by singer_id. "pay" is not.
  const key = `${noun.replaceAll(' ', '')}id`;
  const columns = catalog.tables.find(({ name }) => name === table)?.columns ?? [];
  const isEntity =
    columns.some(({ name }) => name.toLowerCase().replace(/[ _]/g, '') === key) ||
    catalog.relationships.some(({ to }) => to.table === table);
  return isEntity && pluralize.plural(noun) !== noun ? pluralize.plural(noun) : undefined;
}

/** What to call a column's values in English: "Regions", "Customer IDs", but "is_remote values". */
export function valuesNoun(name: string): string {
  if (/^([A-Za-z]+ )+ID$/.test(name)) return `${name}s`;
  const isPlainWords = /^([A-Za-z][a-z]* )*[A-Za-z][a-z]{2,}$/.test(name) && !/ (of|in|from|to) |ed$/.test(name);
  const plural = pluralize.plural(name);
  return isPlainWords && plural !== name ? plural : `${name} values`;
}

export function singularOf(noun: string): string {
  if (noun.startsWith('combinations ')) return noun.replace('combinations', 'combination');
  return noun.endsWith('IDs') ? noun.slice(0, -1) : pluralize.singular(noun);
}

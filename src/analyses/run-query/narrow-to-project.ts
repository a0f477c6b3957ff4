import { quoteName, quoteText } from '../../data/sql-text.ts';
import type { Catalog } from '../../protocol/catalog.ts';
import { Problem } from '../../protocol/problem.ts';

const COLUMN = 'project_name';
const TRAILING_SEMICOLON = /;(?:\s|;|--[^\n']*|\/\*[^'*]*\*\/)*$/;

/**
 * Puts a filtered table in the place of each one that has the column, so the filter applies before any join or
 * aggregate, and the SQL that the answer shows is the SQL that ran.
 */
export function narrowToProject(sql: string, project: string, { tables }: Catalog): string {
  const text = sql.toLowerCase();
  const words = (phrase: string): string =>
    ` ${phrase
      .toLowerCase()
      .match(/[\p{L}\p{N}_]+/gu)
      ?.join(' ')} `;
  const mentioned = tables.filter(({ name }) => !/[\p{L}\p{N}_]/u.test(name) || words(sql).includes(words(name)));
  const scoped = mentioned.filter(({ columns }) => columns.some(({ name }) => name.toLowerCase() === COLUMN));
  if (!scoped.length) {
    throw new Problem({
      code: 'unknown_column',
      message: `No table in the query has a ${COLUMN} column.`,
      hint: `Leave out ${COLUMN}.`,
    });
  }
  if (/\bmain"?\s*\./.test(text)) {
    throw new Problem({
      code: 'bad_sql',
      message: `A table named with its schema cannot be narrowed to a ${COLUMN}.`,
      hint: 'Leave out "main.".',
    });
  }
  const filtered = scoped.map(({ name }) => {
    const table = quoteName(name);
    return `${table} AS (SELECT * FROM main.${table} WHERE ${COLUMN}::VARCHAR = ${quoteText(project)})`;
  });
  return `WITH ${filtered.join(',\n')}\nSELECT * FROM (\n${sql.replace(TRAILING_SEMICOLON, '')}\n)`;
}

import type { Table } from '../../protocol/catalog.ts';
import { Problem } from '../../protocol/problem.ts';

const UNKNOWN_COLUMN = /Referenced column "?(.+?)"? (?:was )?not found|does not have a column named "(.+?)"/;

/** The engine's error as one line. `tables` are those that the statement reads. */
export function explainError(message: string, tables: Table[]): Problem {
  const [, bare, qualified] = UNKNOWN_COLUMN.exec(message) ?? [];
  const column = bare ?? qualified;
  if (column) {
    const names = [...new Set(tables.flatMap(({ columns }) => columns.map(({ name }) => name)))];
    const near = (name: string): number => Number(name.slice(0, 3).toLowerCase() === column.slice(0, 3).toLowerCase());
    return new Problem({
      code: 'unknown_column',
      message: `There is no column "${column}".`,
      hint: 'Put a name with spaces in double quotes, and text in single quotes.',
      candidates: names.sort((a, b) => near(b) - near(a)),
    });
  }
  if (message.startsWith('Out of Memory')) {
    return new Problem({
      code: 'out_of_memory',
      message: 'The query needs too much memory.',
      hint: 'Filter or aggregate the rows first.',
    });
  }
  const [first = '', ...rest] = message.replace(/^[\w ]+ Error: /, '').split('\n');
  return new Problem({
    code: 'bad_sql',
    message: `The query failed: ${first.slice(0, 400).replace(/[.!\s]*$/, '.')}`,
    hint: rest.find((line) => line.startsWith('Did you mean')) ?? 'Correct it and run it again.',
  });
}

import { basename } from 'node:path';
import type { Relationship } from '../../../protocol/catalog.ts';
import type { Profile, StoredTable } from '../../cache/profile.ts';
import { quoteName, quoteText } from '../../sql-text.ts';
import { shown } from '../../values/text.ts';
import { emptyFile, type LoadJob, unreadable } from '../load-job.ts';
import { TableReader } from './read-table.ts';
import { SqliteFile } from './sqlite-file.ts';

type Listed = { name: string; type: string };
type KeyInfo = { id: number; table: string; from: string; to: string | null };

const TABLES = `
  SELECT s.name, l.type, s.rowid AS place FROM sqlite_schema s JOIN pragma_table_list l USING (name)
  WHERE s.type IN ('table', 'view') AND l.type <> 'shadow' AND s.name NOT LIKE 'sqlite\\_%' ESCAPE '\\'`;

export function countSqliteRows(path: string): number {
  const file = new SqliteFile(path, basename(path));
  try {
    const tables = tablesOf(file).filter(({ type }) => type === 'table');
    return tables.reduce((sum, { name }) => sum + Number(file.value(`SELECT count(*) FROM ${quoteName(name)}`)), 0);
  } finally {
    file.database.close();
  }
}

function tablesOf(file: SqliteFile): Listed[] {
  return file.list<Listed>(['name', 'type'], `(${TABLES}) ORDER BY place`);
}

export function readSqlite(job: LoadJob): Promise<Profile> {
  return inDatabase(job, async (file) => {
    const tables: StoredTable[] = [];
    const skipped: string[] = [];
    for (const { name, type } of tablesOf(file)) {
      try {
        const reader = new TableReader(file, name, job);
        tables.push((await reader.sampled()) ?? (await reader.whole()));
      } catch (error) {
        // A view or a virtual table can need a function or a module that only its own program has.
        if (type === 'table' || !isSqliteError(error)) throw error;
        skipped.push(`Skipped ${shown(name)}: ${error.message}.`);
      }
    }
    if (!tables[0]) throw emptyFile(job.name, 'is an empty database');
    tables[0].notes.push(...skipped);
    const keysOf = (table: StoredTable): KeyInfo[] =>
      file.list<KeyInfo>(['id', 'table', 'from', 'to'], `pragma_foreign_key_list(${quoteText(table.label ?? '')})`);
    return {
      database: true,
      tables,
      relationships: tables.flatMap((table) => declaredKeys(table, keysOf(table), tables)),
    };
  });
}

/** Reads the named columns of a table that was only sampled, or all of it where they cannot be judged alone. */
export function readSqliteColumns(
  label: string,
  names: string[],
  job: LoadJob,
): Promise<{ read: StoredTable; isWhole: boolean }> {
  return inDatabase(job, async (file) => {
    const reader = new TableReader(file, label, job);
    const some = await reader.some(names);
    return { read: some ?? (await reader.whole()), isWhole: !some };
  });
}

async function inDatabase<T>(job: LoadJob, task: (file: SqliteFile) => Promise<T>): Promise<T> {
  const file = new SqliteFile(job.path, job.name);
  try {
    file.database.exec('BEGIN');
    return await task(file);
  } catch (error) {
    if (!isSqliteError(error)) throw error;
    throw unreadable(
      `${job.name} cannot be read as SQLite: ${error.message}.`,
      'Check that it is complete and that no program has locked it.',
    );
  } finally {
    file.database.close();
  }
}

function isSqliteError(error: unknown): error is Error {
  return (
    error instanceof Error && (error.name === 'SqliteError' || /^SQLITE_/.test(String(Reflect.get(error, 'code'))))
  );
}

/** SQLite does not check a key's names, so one that points at nothing is left out. */
function declaredKeys(child: StoredTable, keys: KeyInfo[], tables: StoredTable[]): Relationship[] {
  const same = (a: string | undefined | null, b: string | undefined | null): boolean =>
    a?.toLowerCase() === b?.toLowerCase();
  const columnOf = (table: StoredTable, name?: string | null): string[] =>
    table.columns.filter((column) => same(column.name, name)).map((column) => column.name);
  return [...new Set(keys.map(({ id }) => id))].reverse().flatMap((id): Relationship[] => {
    const parts = keys.filter((key) => key.id === id);
    const parent = tables.find(({ label }) => same(label, parts[0]?.table));
    if (!parent) return [];
    const from = parts.flatMap((part) => columnOf(child, part.from));
    const to = parts.flatMap((part, at) => columnOf(parent, part.to ?? parent.primaryKey?.[at]));
    if (from.length !== parts.length || to.length !== parts.length) return [];
    return [
      {
        from: { table: child.label ?? '', columns: from },
        to: { table: parent.label ?? '', columns: to },
        origin: 'declared',
      },
    ];
  });
}

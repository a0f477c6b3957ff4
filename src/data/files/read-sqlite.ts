import { existsSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import Database from 'libsql';
import type { Relationship } from '../../protocol/catalog.ts';
import type { Profile, StoredTable } from '../cache/profile.ts';
import { quoteName } from '../sql-text.ts';
import type { Witness } from '../values/decide-readings.ts';
import { type RawCell, shown } from '../values/text.ts';
import { importRows } from './import-rows.ts';
import { emptyFile, type LoadJob, type Row, unreadable } from './load-job.ts';

type Listed = { name: string; type: string };
type ColumnInfo = { name: string; type: string; pk: number; hidden: number };
type KeyInfo = { id: number; table: string; from: string; to: string | null };

const BATCH_ROWS = 2000;

const TABLES = `
  SELECT s.name, l.type FROM sqlite_schema s JOIN pragma_table_list l USING (name)
  WHERE s.type IN ('table', 'view') AND l.type <> 'shadow' AND s.name NOT LIKE 'sqlite\\_%' ESCAPE '\\'
  ORDER BY s.rowid`;

function openReadOnly(path: string): Database.Database {
  // Even a reader creates files beside a database in WAL mode, unless it is told that nothing is writing.
  const busy = ['-wal', '-journal'].some((suffix) => existsSync(path + suffix));
  return new Database(`${pathToFileURL(path).href}?mode=ro${busy ? '' : '&immutable=1'}`);
}

export function countSqliteRows(path: string): number {
  const database = openReadOnly(path);
  try {
    const tables = (database.prepare(TABLES).all() as Listed[]).filter(({ type }) => type === 'table');
    const count = (name: string): number =>
      (database.prepare(`SELECT count(*) n FROM ${quoteName(name)}`).get() as { n: number }).n;
    return tables.reduce((sum, { name }) => sum + count(name), 0);
  } finally {
    database.close();
  }
}

export async function readSqlite(job: LoadJob): Promise<Profile> {
  const database = openReadOnly(job.path);
  const all = <T>(sql: string): T[] => database.prepare(sql).all() as T[];
  try {
    database.exec('BEGIN');
    const tables: StoredTable[] = [];
    const skipped: string[] = [];
    for (const { name, type } of all<Listed>(TABLES)) {
      try {
        tables.push(await readTable(database, name, all(`PRAGMA table_xinfo(${quoteName(name)})`), job));
      } catch (error) {
        // A view or a virtual table can need a function or a module that only its own program has.
        if (type === 'table' || !isSqliteError(error)) throw error;
        skipped.push(`Skipped ${shown(name)}: ${error.message}.`);
      }
    }
    if (!tables[0]) throw emptyFile(job.name, 'is an empty database');
    tables[0].notes.push(...skipped);
    const keysOf = (table: StoredTable): KeyInfo[] => all(`PRAGMA foreign_key_list(${quoteName(table.label ?? '')})`);
    return {
      database: true,
      tables,
      relationships: tables.flatMap((table) => declaredKeys(table, keysOf(table), tables)),
    };
  } catch (error) {
    if (!isSqliteError(error)) throw error;
    throw unreadable(
      `${job.name} cannot be read as SQLite: ${error.message}.`,
      'Check that it is complete and that no program has locked it.',
    );
  } finally {
    database.close();
  }
}

function isSqliteError(error: unknown): error is Error {
  return (
    error instanceof Error && (error.name === 'SqliteError' || /^SQLITE_/.test(String(Reflect.get(error, 'code'))))
  );
}

async function readTable(
  database: Database.Database,
  label: string,
  info: ColumnInfo[],
  job: LoadJob,
): Promise<StoredTable> {
  const columns = info.filter(({ hidden }) => hidden !== 1);
  const select = `SELECT ${columns.map(({ name }) => storedValue(quoteName(name))).join(', ')} FROM ${quoteName(label)}`;
  // SQLite lets any column hold anything, so what it holds counts for more than what it declares.
  const stored = columns.map(({ type }): Witness['stored'] =>
    /CHAR|CLOB|TEXT|BLOB|^$/i.test(type) ? 'text' : 'number',
  );
  async function* rows(): AsyncGenerator<Row[]> {
    let batch: Row[] = [];
    let line = 0;
    for (const values of database.prepare(select).raw(true).iterate() as Iterable<RawCell[]>) {
      for (const [at, value] of values.entries()) {
        if (typeof value === 'number') stored[at] = 'number';
        else if (value === '' && stored[at] === 'number') values[at] = null;
      }
      if (batch.push({ line: ++line, cells: values }) < BATCH_ROWS) continue;
      yield batch;
      batch = [];
      await setImmediate(undefined, { signal: job.signal });
      job.onProgress?.({ label: `Reading ${label}`, done: line });
    }
    yield batch;
  }
  const table = await importRows({ names: columns.map(({ name }) => name), rows, stored }, job);
  const key = columns.filter(({ pk }) => pk).sort((a, b) => a.pk - b.pk);
  return { ...table, label, ...(key.length && { primaryKey: key.map(({ name }) => name) }) };
}

/** Integers too long for a double travel as digits, and blobs as hexadecimal. */
function storedValue(column: string): string {
  const long = `typeof(${column}) = 'integer' AND ${column} NOT BETWEEN -${Number.MAX_SAFE_INTEGER} AND ${Number.MAX_SAFE_INTEGER}`;
  return `CASE WHEN typeof(${column}) = 'blob' THEN hex(${column}) WHEN ${long} THEN CAST(${column} AS TEXT) ELSE ${column} END`;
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

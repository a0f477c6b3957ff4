// Parquet and DuckDB files carry their own types, so the engine reads them as they are.
import pMap from 'p-map';
import type { Cell } from '../../protocol/answer.ts';
import type { ColumnStats, Relationship } from '../../protocol/catalog.ts';
import type { Profile, Scan, StoredColumn, StoredTable } from '../cache/profile.ts';
import { scanSql } from '../cache/table-sql.ts';
import { statsOfRows } from '../catalog/column-stats.ts';
import { columnTypeOf } from '../column-type.ts';
import { EngineError } from '../engine/engine.ts';
import { checkColumnCount } from '../limits.ts';
import { quoteName } from '../sql-text.ts';
import { forcedType } from '../values/decide-readings.ts';
import { shown } from '../values/text.ts';
import { nameColumns } from './describe-columns.ts';
import { emptyFile, type LoadJob, unreadable } from './load-job.ts';

type Ask = (sql: string) => Promise<Cell[][]>;
type Field = { name: string; select: string; sqlType: string };

/** The cells that are fetched for a profile: all of a small table's, and a sample of a larger one's. */
const CELLS = { whole: 400_000, sampled: 50_000 };
const SLICES = 12;
/** The engine holds a page of every column that it reads, so a wide table is fetched in parts. */
const COLUMNS_AT_ONCE = 100;
/** A Parquet scan has this column, unless the file has one of the same name. */
const ROW_NUMBER = 'file_row_number';

const FORCED_TYPES: Record<string, string> = {
  text: 'VARCHAR',
  decimal: 'DOUBLE',
  boolean: 'BOOLEAN',
  date: 'DATE',
  timestamp: 'TIMESTAMP',
};

export async function readParquet(job: LoadJob): Promise<Profile> {
  return { tables: [await readTable({ reader: 'read_parquet', settings: [] }, asker(job), job)] };
}

export async function readDuckdb(job: LoadJob): Promise<Profile> {
  const ask = asker(job, job.path);
  const own = 'database_name = current_database()';
  const listed = await ask(`
    SELECT schema_name, table_name, false, table_oid FROM duckdb_tables() WHERE ${own}
    UNION ALL SELECT schema_name, view_name, true, view_oid FROM duckdb_views() WHERE ${own} AND NOT internal ORDER BY 3, 4`);
  const keys = await ask(`
    SELECT schema_name, table_name, constraint_column_names, referenced_table, referenced_column_names
    FROM duckdb_constraints() WHERE ${own} AND constraint_type IN ('PRIMARY KEY', 'FOREIGN KEY')`);
  const comments = await ask(
    `SELECT schema_name, table_name, column_name, comment FROM duckdb_columns() WHERE ${own} AND comment IS NOT NULL`,
  );
  const labelOf = (schema?: Cell, table?: Cell): string => (schema === 'main' ? String(table) : `${schema}_${table}`);
  const names = (list?: Cell): string[] => JSON.parse(String(list));
  const tables: StoredTable[] = [];
  const skipped: string[] = [];
  for (const [schema, name, isView] of listed) {
    const label = labelOf(schema, name);
    const about = (row: Cell[]): boolean => labelOf(row[0], row[1]) === label;
    const relation = `${quoteName(String(schema))}.${quoteName(String(name))}`;
    const table = await readTable({ reader: 'database', relation }, ask, job).catch((error: Error) => {
      // A view may read files or extensions that are not available here.
      if (!isView || !(error.cause instanceof EngineError)) throw error;
      skipped.push(`Skipped the view ${shown(label)}, which needs something outside the file.`);
    });
    if (!table) continue;
    for (const column of table.columns) {
      const comment = comments.find((row) => about(row) && row[2] === column.name)?.[3];
      if (comment) column.comment = String(comment);
    }
    const primary = keys.find((row) => about(row) && row[3] === null);
    tables.push({ ...table, label, ...(primary && { primaryKey: names(primary[2]) }) });
  }
  if (!tables[0]) throw emptyFile(job.name, 'is an empty database');
  tables[0].notes.push(...skipped);
  const end = (label: string, columns: string[]): Relationship['from'] => {
    const table = tables.find((candidate) => candidate.label?.toLowerCase() === label.toLowerCase());
    const written = (column: string): string =>
      table?.columns.find(({ name }) => name.toLowerCase() === column.toLowerCase())?.name ?? column;
    return { table: table?.label ?? label, columns: columns.map(written) };
  };
  const relationships = keys
    .filter((row) => row[3] !== null)
    .map(
      ([schema, table, columns, parent, targets]): Relationship => ({
        from: end(labelOf(schema, table), names(columns)),
        to: end(labelOf(schema, parent), names(targets)),
        origin: 'declared',
      }),
    );
  return { database: true, tables, relationships };
}

function asker({ engine, name, signal }: LoadJob, database?: string): Ask {
  return async (sql) => {
    try {
      return (await engine.call('load', { sql, database }, { signal })).rows;
    } catch (cause) {
      if (!(cause instanceof EngineError)) throw cause;
      const problem = /lock/i.test(cause.message.split(':').slice(0, 2).join().replace(/block/gi, ''))
        ? unreadable(`${name} is open for writing in another program.`, 'Close it there, or work on a copy.')
        : unreadable(
            `${name} cannot be read: ${cause.message.split('\n')[0]?.replace(/^[\w ]+ Error: |\.$/g, '')}.`,
            'Check that the file is complete.',
          );
      throw Object.assign(problem, { cause });
    }
  };
}

async function readTable(scan: Scan, ask: Ask, job: LoadJob): Promise<StoredTable> {
  const from = scanSql({ scan }, job);
  const found = await fieldsOf('', '', from, ask);
  checkColumnCount(found.length, job.name);
  const { names, notes } = nameColumns(found.map(({ name }) => name));
  const fields = found.map((field, at) => cachedAs({ ...field, name: names[at] ?? '' }, job));
  const rowCount = Number((await ask(`SELECT count(*) FROM ${from}`))[0]?.[0]);
  const exact = rowCount * fields.length <= CELLS.whole;
  const slice = Math.ceil(CELLS.sampled / fields.length / SLICES);
  const starts = Array.from({ length: SLICES }, (_, at) => Math.floor(((rowCount - slice) * at) / (SLICES - 1)));
  const isParquet = scan.reader === 'read_parquet';
  const numbered = isParquet && !found.some(({ name }) => name.toLowerCase().split('.')[0] === ROW_NUMBER);
  const sampleSql = (select: string): string =>
    numbered
      ? `${select} WHERE ${starts.map((start) => `${ROW_NUMBER} BETWEEN ${start} AND ${start + slice - 1}`).join(' OR ')}`
      : starts.map((start) => `(${select} LIMIT ${slice} OFFSET ${start})`).join(' UNION ALL ');
  const profile = async (part: Field[]): Promise<StoredColumn[]> => {
    const select = `SELECT ${part.map((field) => field.select).join(', ')} FROM ${from}`;
    const typed = part.map((field) => ({ ...field, type: columnTypeOf(field.sqlType) }));
    const stats = statsOfRows(typed, await ask(exact ? select : sampleSql(select)), exact);
    return typed.map((field, at) => ({ ...field, stats: stats[at] as ColumnStats }));
  };
  const parts = Array.from({ length: Math.ceil(fields.length / COLUMNS_AT_ONCE) }, (_, at) =>
    fields.slice(at * COLUMNS_AT_ONCE, (at + 1) * COLUMNS_AT_ONCE),
  );
  const columns = (await pMap(parts, profile, { concurrency: isParquet ? 2 : 1 })).flat();
  return { rowCount, rowCountExact: true, scan, columns, notes };
}

/** A struct's fields become columns with dotted names, as in JSON. */
async function fieldsOf(prefix: string, struct: string, from: string, ask: Ask): Promise<Field[]> {
  const fields: Field[] = [];
  for (const [name, sqlType] of await ask(`DESCRIBE SELECT ${struct ? `unnest(${struct})` : '*'} FROM ${from}`)) {
    const select = struct ? `(${struct}).${quoteName(String(name))}` : quoteName(String(name));
    const isStruct = /^STRUCT\(.*\)$/s.test(String(sqlType));
    fields.push(
      ...(isStruct
        ? await fieldsOf(`${prefix}${name}.`, select, from, ask)
        : [{ name: prefix + name, select, sqlType: String(sqlType) }]),
    );
  }
  return fields;
}

/** The type that holds the same values in the cache, without overflowing in everyday arithmetic. */
function cachedAs(field: Field, { options }: LoadJob): Field {
  const { name, select, sqlType } = field;
  const cast = (type: string, value = select): Field => ({ name, sqlType: type, select: `${value}::${type}` });
  const forced = FORCED_TYPES[forcedType(options, name) ?? ''];
  if (forced) return cast(forced);
  if (/^(U?(TINY|SMALL)INT|U?INTEGER)$/.test(sqlType)) return cast('BIGINT');
  if (/^(UBIGINT|U?HUGEINT)$/.test(sqlType)) return cast('DECIMAL(38,0)');
  if (sqlType === 'TIMESTAMP WITH TIME ZONE') return cast('TIMESTAMP');
  // NaN is how data frames spell a missing number, and one of them would make every sum NaN.
  const present = `(CASE WHEN NOT isnan(${select}) THEN ${select} END)`;
  if (sqlType === 'DOUBLE') return cast('DOUBLE', present);
  if (sqlType === 'FLOAT') return cast('DOUBLE', `${present}::VARCHAR`);
  return /^(ENUM\(.*\)|UUID|JSON|BIT|BIGNUM|"?NULL"?)$/s.test(sqlType) ? cast('VARCHAR') : field;
}

import { join } from 'node:path';
import { quoteName, quotePath, quoteText } from '../sql-text.ts';
import { typeWithRoom } from './decimal-room.ts';
import type { StoredColumn, StoredTable } from './profile.ts';

/** Where a table's files are: the user's, and the cache entry. */
export type Place = { path: string; folder: string };

/** The start of the error that a conversion raises for something that the sample did not foresee. */
export const UNFORESEEN = 'askwell:unforeseen';

const NOT_LOADED = `'A column was not loaded'`;

export function scanSql({ scan, direct }: Pick<StoredTable, 'scan' | 'direct'>, { path, folder }: Place): string {
  if ('relation' in scan) return scan.relation;
  const file = quotePath(scan.file ? join(folder, scan.file) : path);
  // Threads gain a small file nothing, and would make the last digits of its sums vary from run to run.
  const serial = direct ? ['parallel = false'] : [];
  return `${scan.reader}(${[file, 'hive_partitioning = false', ...scan.settings, ...serial].join(', ')})`;
}

/** Converts columns to Parquet, checking every value in the same pass. */
export function conversionSql(table: StoredTable, columns: StoredColumn[], place: Place, target: string): string {
  const fields = columns.map((column) => `${checkedSql(column)} AS ${partColumn(table, column)}`);
  const select = `SELECT ${fields.join(', ')} FROM ${scanSql(table, place)} WHERE ${dataRowSql(table, !table.rowCountExact)}`;
  // Against the defaults, this writes as fast, takes half the room and is read a quarter faster.
  const format = 'FORMAT parquet, PARQUET_VERSION v2, COMPRESSION lz4, WRITE_BLOOM_FILTER false';
  // Columns in separate files are paired by position, and COPY keeps the rows' order only when told to.
  return `COPY (${select}) TO ${quoteText(target)} (${format}, PRESERVE_ORDER true)`;
}

/** Leaves out the totals. Whichever columns it reads, the conversion that counts the rows `checks` them for the rest. */
function dataRowSql({ sampling }: StoredTable, checks: boolean): string {
  const cases = [
    sampling?.totalRow && `WHEN ${sampling.totalRow} THEN false`,
    sampling && checks && `WHEN ${sampling.oddRow[0]} THEN error('${UNFORESEEN} row')`,
  ].filter(Boolean);
  return cases.length ? `CASE ${cases.join(' ')} ELSE true END` : 'true';
}

function checkedSql({ select, check }: StoredColumn): string {
  if (!check) return select;
  const { raw, fits, plain } = check;
  const checked = `CASE WHEN ${fits} THEN ${select} WHEN ${raw} IS NOT NULL THEN error('${UNFORESEEN} value') END`;
  // Asked this way round, the engine need not sort the rows that match a list.
  return plain ? `CASE WHEN NOT (${plain}) THEN ${checked} ELSE ${raw} END` : checked;
}

/** For each column, some of the values that do not fit its guessed type, longest first, as a JSON list. */
export function misfitsSql(table: StoredTable, columns: StoredColumn[], place: Place): string {
  const fields = columns.map(({ check }) => {
    if (!check) return `'[]'`;
    const misfit = `FILTER (${check.raw} IS NOT NULL AND NOT ${check.fits})`;
    const picks = [
      `max_by(${check.raw}, strlen(${check.raw}), 20)`,
      `min(${check.raw}, 20)`,
      `max(${check.raw}, 20)`,
      `approx_top_k(${check.raw}, 20)`,
    ];
    return `to_json(list_distinct(list_concat(${picks.map((pick) => `${pick} ${misfit}`).join(', ')})))::VARCHAR`;
  });
  return `SELECT ${fields.join(', ')} FROM ${scanSql(table, place)} WHERE ${dataRowSql(table, false)}`;
}

/** The table as it is seen by a query that calls these `functions`. */
export function tableSql(
  table: StoredTable,
  place: Place,
  needed: (name: string) => boolean,
  functions: ReadonlySet<string>,
): string {
  const used = table.columns.filter(({ name, part }) => part && needed(name));
  const parts = [
    ...new Set((used.length ? used : table.columns.filter(({ part }) => part).slice(0, 1)).map(({ part }) => part)),
  ];
  const field = (column: StoredColumn): string => {
    const value = table.direct ? column.select : column.part ? partColumn(table, column) : `error(${NOT_LOADED})`;
    return `${value}::${typeWithRoom(column.sqlType, functions)}`;
  };
  const fields = neededFields(table.columns, table.direct ? () => true : needed, field);
  const from = table.direct
    ? scanSql(table, place)
    : parts
        .map(
          (part = '', at) => `read_parquet(${quotePath(join(place.folder, part))}, hive_partitioning = false) p${at}`,
        )
        .join(' POSITIONAL JOIN ');
  return `SELECT ${fields} FROM ${from}`;
}

/**
 * A view's select list. The engine binds every column of a view at each use, so those that a query does not read are
 * left out. One that fails stands in for them: a `*` that the guard did not notice must not pass for a narrower table.
 * It is a cast, because a call of `error` would change the plan, and with it the last digits of sums.
 */
export function neededFields<Column extends { name: string }>(
  columns: Column[],
  needed: (name: string) => boolean,
  value: (column: Column) => string,
): string {
  const fields = columns
    .filter(({ name }) => needed(name))
    .map((column) => `${value(column)} AS ${quoteName(column.name)}`);
  if (fields.length === columns.length) return fields.join(', ');
  // A union computes its first column even for a query that reads none.
  return `${fields.join(', ') || 'NULL AS "$row"'}, ${NOT_LOADED}::BOOLEAN AS "$unread"`;
}

function partColumn(table: StoredTable, column: StoredColumn): string {
  return `v${table.columns.indexOf(column)}`;
}

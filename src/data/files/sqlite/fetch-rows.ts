// Brings rows out of SQLite, where every value that crosses into JavaScript by itself costs more than reading it.
import { quoteName } from '../../sql-text.ts';
import type { RawCell } from '../../values/text.ts';
import type { Bytes, SqliteFile } from './sqlite-file.ts';

export const ROW_ID = '_rowid_';

const BATCH_ROWS = 2000;
const LOWEST_ID = '-9223372036854775808';
/** SQLite writes only 15 digits into JSON, so a number travels as a whole count of these parts. */
const PARTS = 10_000;
const LARGEST_PACKED = 1e11;
/** These keep a batch within SQLite's limits on a string and on a statement. */
const MOST_PACKED = { bytes: 10_000, columns: 1000 };
/** Stands for a value that JSON would not carry exactly. */
const UNPACKABLE = 0.5;

export type Selection = {
  file: SqliteFile;
  relation: string;
  names: string[];
  /** Reads, or refuses, text that is not in the database's own encoding. */
  foreignText(bytes: Bytes, column: string): string;
};

/** The rows that the `clauses` pick, in batches. */
export function* fetchRows(selection: Selection, clauses = ''): Generator<RawCell[][]> {
  const { file, relation, names, foreignText } = selection;
  const fields = names.map((name) => storedValue(quoteName(name)));
  const statement = file.database.prepare(`SELECT ${fields.join(', ')} FROM ${relation} ${clauses}`).raw(true);
  let batch: RawCell[][] = [];
  for (const values of statement.iterate() as Iterable<(RawCell | Bytes)[]>) {
    const cells = values.map((value, at) =>
      value && typeof value === 'object' ? (file.decode(value) ?? foreignText(value, names[at] ?? '')) : value,
    );
    if (batch.push(cells) < BATCH_ROWS) continue;
    yield batch;
    batch = [];
  }
  yield batch;
}

/** Every row of a table, by row id. Each column of a batch comes as one JSON list, for as long as that is exact. */
export function* fetchInOrder(selection: Selection): Generator<RawCell[][]> {
  const { file, relation, names } = selection;
  // An index that covers these columns would give their rows in its own order.
  const from = (id: string): string => `WHERE ${ROW_ID} >= ${id} ORDER BY ${ROW_ID}`;
  let next = LOWEST_ID;
  if (names.length <= MOST_PACKED.columns) {
    const fields = names.map((name, at) => `${packedValue(quoteName(name))} AS c${at}`);
    const statement = file.database
      .prepare(
        `SELECT CAST(max(id) AS TEXT), ${names.map((_, at) => `CAST(json_group_array(c${at}) AS BLOB)`).join(', ')}
         FROM (SELECT ${ROW_ID} AS id, ${fields.join(', ')} FROM ${relation} ${from('CAST(? AS INTEGER)')} LIMIT ${BATCH_ROWS + 1})`,
      )
      .raw(true);
    for (;;) {
      const [last, ...lists] = statement.get([next]) as [string, ...Bytes[]];
      const rows = unpacked(lists.map((list) => file.decode(list)));
      if (!rows) break;
      // The extra row tells where the next batch starts.
      yield rows.slice(0, BATCH_ROWS);
      if (rows.length <= BATCH_ROWS) return;
      next = last;
    }
  }
  yield* fetchRows(selection, from(next));
}

function unpacked(lists: (string | undefined)[]): RawCell[][] | undefined {
  if (!lists.every((list) => list !== undefined)) return undefined;
  const columns = lists.map((list) => JSON.parse(list) as RawCell[]);
  if (columns.some((values) => values.includes(UNPACKABLE))) return undefined;
  return (columns[0] ?? []).map((_, row) =>
    columns.map((values) => {
      const value = values[row] as RawCell;
      return typeof value === 'number' ? value / PARTS : value;
    }),
  );
}

/** A number is packed only if the division that unpacks it gives it back. */
function packedValue(column: string): string {
  const parts = `CAST(${column} * ${PARTS} + iif(${column} < 0, -0.5, 0.5) AS INTEGER)`;
  const isExact = `${column} BETWEEN -${LARGEST_PACKED} AND ${LARGEST_PACKED} AND ${parts} / ${PARTS}.0 = ${column}`;
  // Joining to nothing makes plain text of what a generated column marks as JSON.
  return `CASE typeof(${column})
    WHEN 'text' THEN iif(octet_length(${column}) <= ${MOST_PACKED.bytes}, ${column} || '', ${UNPACKABLE})
    WHEN 'null' THEN NULL ELSE iif(${isExact}, ${parts}, ${UNPACKABLE}) END`;
}

/** Integers too long for a double travel as digits, blobs as hexadecimal, and text as bytes. */
function storedValue(column: string): string {
  const short = `${column} BETWEEN -${Number.MAX_SAFE_INTEGER} AND ${Number.MAX_SAFE_INTEGER}`;
  const integer = `CASE WHEN ${short} THEN ${column} ELSE CAST(${column} AS TEXT) END`;
  return `CASE typeof(${column}) WHEN 'blob' THEN hex(${column}) WHEN 'text' THEN CAST(${column} AS BLOB)
    WHEN 'integer' THEN ${integer} ELSE ${column} END`;
}

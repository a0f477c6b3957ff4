export type ColumnType = 'integer' | 'decimal' | 'text' | 'boolean' | 'date' | 'timestamp' | 'time' | 'other';

export function isNumeric(type: ColumnType): boolean {
  return type === 'integer' || type === 'decimal';
}

/**
 * id: identifies rows here or elsewhere. measure: arithmetic makes sense. category: a few repeating values.
 * flag: yes or no, however spelled. time: a date, a timestamp or a column of years. text: names and free text.
 */
export type ColumnRole = 'id' | 'measure' | 'category' | 'flag' | 'time' | 'text';

export type Scalar = string | number | boolean;

export type ColumnStats = {
  /** False when the figures come from a sample, so the data may hold values that they miss. */
  exact: boolean;
  /** Values that are present, among the rows looked at. */
  present: number;
  missing: number;
  distinct: number;
  /** Numbers for numeric columns; ISO text for dates and timestamps. */
  min?: number | string;
  max?: number | string;
  /** Distinct values, most frequent first: text up to a bound, other types when there are at most 50. */
  values: Scalar[];
};

export type Column = {
  name: string;
  type: ColumnType;
  role: ColumnRole;
  /** What "X by Y" does with a measure when the question names no aggregate. */
  aggregate?: 'sum' | 'mean';
  /** The value of a flag that means yes. */
  yes?: Scalar;
  /** How the file wrote these numbers: '%' (held as fractions) or a currency sign. */
  unit?: string;
  comment?: string;
  /** The SQL type to cast a database's column to before any use, as its own (money, an enum) lacks operations. */
  readAs?: string;
  /** Text that holds dates whose day and month order the file does not settle. */
  undecidedDate?: { example: string };
  stats: ColumnStats;
};

export type RemoteEngine = 'postgres' | 'trino';

export type Table = {
  name: string;
  /** The server that holds it; files are in DuckDB. */
  engine?: RemoteEngine;
  /** Its qualified name on that server. */
  path?: string[];
  /** The absolute path or address that the table came from. */
  source: string;
  /** A database's view, which has no rows of its own to take a TABLESAMPLE of. */
  view?: boolean;
  comment?: string;
  rowCount: number;
  rowCountExact: boolean;
  primaryKey?: string[];
  /** Set on a table that stacks these same-shaped tables. */
  unionOf?: string[];
  columns: Column[];
  /** The load report: what was skipped or converted. */
  notes: string[];
};

/** Many rows of `from` point at one row of `to`. */
export type Relationship = {
  from: { table: string; columns: string[] };
  to: { table: string; columns: string[] };
  origin: 'declared' | 'inferred' | 'taught';
};

export type Catalog = { tables: Table[]; relationships: Relationship[] };

/** The column that says which part of a stacked table each row came from. */
export function originOf({ unionOf, columns }: Table): Column | undefined {
  return unionOf && columns.at(-1);
}

/** The columns that the user's own files have. */
export function ownColumns(table: Table): Column[] {
  return table.unionOf ? table.columns.slice(0, -1) : table.columns;
}

import type { Column, Relationship, Table } from '../../protocol/catalog.ts';
import type { DateOrder } from '../values/dates.ts';

export type StoredColumn = Omit<Column, 'role' | 'aggregate' | 'yes'> & {
  sqlType: string;
  /** Gives the column's values from the table's scan. */
  select: string;
  /**
   * For a type guessed from a sample: `select` holds only for the values of `raw` that pass `fits`.
   * A value that passes `plain` needs neither.
   */
  check?: { raw: string; fits: string; plain?: string };
  /** No value was seen, so the type says nothing. */
  empty?: boolean;
  /** The order that this column's dates were found to have. */
  dateOrder?: DateOrder;
  /** The Parquet file of the cache entry that holds the converted column. */
  part?: string;
};

/**
 * Where a table is read. `file` lies in the cache entry; without it, the source itself is read.
 * The engine cannot read `sqlite`, so such a table's columns pass through the row reader as they are needed.
 */
export type Scan =
  | { reader: 'read_csv' | 'read_parquet'; file?: string; settings: string[] }
  | { reader: 'database' | 'sqlite'; relation: string };

/** Kept for a table whose layout and types come from a sample. */
export type Sampling = {
  /** SQL that is true of a row which the layout does not explain: a quick test, then one with no false alarms. */
  oddRow: string[];
  /** SQL that is true of the total rows among the data, once the whole file has been searched for them. */
  totalRow?: string;
  /** Values that the sample missed. */
  lateValues: [column: string, value: string][];
  /** The notes that sampling again would not give. */
  fileNotes: string[];
};

export type StoredTable = Pick<Table, 'rowCount' | 'rowCountExact' | 'primaryKey' | 'notes'> & {
  /** The sheet, list or database table, in a source that has several. */
  label?: string;
  scan: Scan;
  /** So small, and so plainly written in the cache, that queries read the scan itself. */
  direct?: boolean;
  sampling?: Sampling;
  columns: StoredColumn[];
};

/** All that is known of one file. It is cached, so a later process has its catalog without the engine. */
export type Profile = {
  database?: boolean;
  tables: StoredTable[];
  /** Declared keys, between labels. */
  relationships?: Relationship[];
};

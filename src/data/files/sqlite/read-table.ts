import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type Database from 'libsql';
import { isNumeric } from '../../../protocol/catalog.ts';
import type { StoredTable } from '../../cache/profile.ts';
import { EXACT_ROWS, SAMPLE_ROWS } from '../../catalog/column-stats.ts';
import { quoteName } from '../../sql-text.ts';
import type { Witness } from '../../values/decide-readings.ts';
import type { RawCell } from '../../values/text.ts';
import { importRows } from '../import-rows.ts';
import type { LoadJob, Row } from '../load-job.ts';
import { fetchInOrder, fetchRows, ROW_ID, type Selection } from './fetch-rows.ts';

/** `wr` is set for a table without row ids. */
type TableInfo = { type: string; wr: number };
type ColumnInfo = { name: string; type: string; pk: number; hidden: number };

/** `isPlain` means that no column gave a note, or could be read differently in the light of another. */
type Imported = { table: StoredTable; isPlain: boolean };

type Fetch = (selection: Selection) => Iterable<RawCell[][]>;

/** Reads one table or view of an open database into the job's folder. */
export class TableReader {
  readonly #database: Database.Database;
  readonly #label: string;
  readonly #relation: string;
  readonly #columns: ColumnInfo[];
  readonly #hasRowIds: boolean;
  readonly #job: LoadJob;

  constructor(database: Database.Database, label: string, job: LoadJob) {
    this.#database = database;
    this.#label = label;
    this.#relation = `main.${quoteName(label)}`;
    const columns = database.prepare(`PRAGMA table_xinfo(${quoteName(label)})`).all() as ColumnInfo[];
    this.#columns = columns.filter(({ hidden }) => hidden !== 1);
    const [listed] = database.prepare(`PRAGMA main.table_list(${quoteName(label)})`).all() as TableInfo[];
    const isShadowed = columns.some(({ name }) => name.toLowerCase() === ROW_ID);
    this.#hasRowIds = listed?.type === 'table' && !listed.wr && !isShadowed;
    this.#job = job;
  }

  async whole(): Promise<StoredTable> {
    return (await this.#import(this.#columns, this.#hasRowIds ? fetchInOrder : fetchRows)).table;
  }

  /** Every row of some columns. Undefined where they have to be judged with the others. */
  async some(names: string[]): Promise<StoredTable | undefined> {
    const columns = this.#columns.filter(({ name }) => names.includes(name));
    const { table, isPlain } = await this.#import(columns, fetchInOrder);
    return isPlain ? table : undefined;
  }

  /** Profiles a large table with row ids from rows at even steps, so that only the columns in use are ever read. */
  async sampled(): Promise<StoredTable | undefined> {
    if (!this.#hasRowIds) return undefined;
    const relation = this.#relation;
    const rowCount = this.#number(`SELECT count(*) FROM ${relation}`);
    if (rowCount <= EXACT_ROWS) return undefined;
    const skip = Math.ceil(rowCount / SAMPLE_ROWS) - 1;
    const next = `SELECT ${ROW_ID} FROM ${relation} WHERE ${ROW_ID} > steps.id ORDER BY 1 LIMIT 1 OFFSET ${skip}`;
    const ids = `
      WITH RECURSIVE steps(id) AS (
        SELECT min(${ROW_ID}) FROM ${relation} UNION ALL SELECT (${next}) FROM steps WHERE id IS NOT NULL)
      SELECT id FROM steps UNION ALL SELECT max(${ROW_ID}) FROM ${relation}`;
    const clauses = `WHERE ${ROW_ID} IN (${ids}) ORDER BY ${ROW_ID}`;
    const { table, isPlain } = await this.#import(this.#columns, (selection) => fetchRows(selection, clauses));
    if ('file' in table.scan) await rm(join(this.#job.folder, table.scan.file ?? ''));
    if (!isPlain) return undefined;
    // A question could be refused for the type of a column of which no value was seen.
    const unseen = table.columns.filter(({ empty }) => empty).map(({ name }) => `${quoteName(name)} IS NOT NULL`);
    if (unseen.length && this.#number(`SELECT EXISTS (SELECT 1 FROM ${relation} WHERE ${unseen.join(' OR ')})`))
      return undefined;
    const columns = table.columns.map((column) => ({ ...column, stats: { ...column.stats, exact: false } }));
    return { ...table, rowCount, scan: { reader: 'sqlite', relation }, direct: false, columns };
  }

  #number(sql: string): number {
    return Number((this.#database.prepare(sql).raw(true).get() as unknown[])[0]);
  }

  async #import(columns: ColumnInfo[], fetch: Fetch): Promise<Imported> {
    const [job, label] = [this.#job, this.#label];
    const names = columns.map(({ name }) => name);
    const selection = { database: this.#database, relation: this.#relation, names };
    // SQLite lets any column hold anything, so what it holds counts for more than what it declares.
    const stored = columns.map(({ type }): Witness['stored'] =>
      /CHAR|CLOB|TEXT|BLOB|^$/i.test(type) ? 'text' : 'number',
    );
    const marked = columns.map(() => false);
    async function* rows(): AsyncGenerator<Row[]> {
      let line = 0;
      for (const batch of fetch(selection)) {
        if (line) {
          await setImmediate(undefined, { signal: job.signal });
          job.onProgress?.({ label: `Reading ${label}`, done: line });
        }
        yield batch.map((cells) => {
          for (let at = 0; at < cells.length; at++) {
            const cell = cells[at];
            if (typeof cell === 'number') stored[at] = 'number';
            else if (cell === '' && stored[at] === 'number') cells[at] = null;
            else if (cell && !marked[at]) marked[at] = cell.includes('.') || cell.includes(',');
          }
          return { line: ++line, cells };
        });
      }
    }
    const table = await importRows({ names, rows, stored }, job);
    const key = this.#columns.filter(({ pk }) => pk).sort((a, b) => a.pk - b.pk);
    // What the point in the text 1.234 means is for the other columns to say.
    const standsAlone = (name: string, at: number): boolean => {
      const column = table.columns[at];
      return column?.name === name && !(marked[at] && isNumeric(column.type));
    };
    return {
      table: { ...table, label, ...(key.length && { primaryKey: key.map(({ name }) => name) }) },
      isPlain: !table.notes.length && names.every(standsAlone),
    };
  }
}

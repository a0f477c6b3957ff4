import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { isNumeric } from '../../../protocol/catalog.ts';
import type { StoredTable } from '../../cache/profile.ts';
import { EXACT_ROWS, SAMPLE_ROWS } from '../../catalog/column-stats.ts';
import { quoteName, quoteText } from '../../sql-text.ts';
import type { Witness } from '../../values/decide-readings.ts';
import { type RawCell, shown } from '../../values/text.ts';
import { importRows } from '../import-rows.ts';
import { type LoadJob, type Row, unreadable } from '../load-job.ts';
import { decoderFor } from '../text/decode.ts';
import { fetchInOrder, fetchRows, ROW_ID, type Selection } from './fetch-rows.ts';
import type { SqliteFile } from './sqlite-file.ts';

/** `wr` is set for a table without row ids. */
type TableInfo = { type: string; wr: number };
type ColumnInfo = { name: string; type: string; pk: number; hidden: number };

/** `isPlain` means that no column gave a note, or could be read differently in the light of another. */
type Imported = { table: StoredTable; isPlain: boolean };

type Fetch = (selection: Selection) => Iterable<RawCell[][]>;

/** Reads one table or view of an open database into the job's folder. */
export class TableReader {
  readonly #file: SqliteFile;
  readonly #label: string;
  readonly #relation: string;
  readonly #columns: ColumnInfo[];
  readonly #hasRowIds: boolean;
  readonly #job: LoadJob;

  constructor(file: SqliteFile, label: string, job: LoadJob) {
    this.#file = file;
    this.#label = label;
    this.#relation = `main.${quoteName(label)}`;
    const columns = file.list<ColumnInfo>(['name', 'type', 'pk', 'hidden'], `pragma_table_xinfo(${quoteText(label)})`);
    this.#columns = columns.filter(({ hidden }) => hidden !== 1);
    const [listed] = file.list<TableInfo>(['type', 'wr'], `pragma_table_list(${quoteText(label)})`);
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
    return Number(this.#file.value(sql));
  }

  async #foreignText(): Promise<Selection['foreignText']> {
    const { name, options } = this.#job;
    const decoder = options.encoding && (await decoderFor(options.encoding));
    return (bytes, column) => {
      if (decoder) return decoder.write(Buffer.from(new Uint8Array(bytes))) + (decoder.end() ?? '');
      throw unreadable(
        `In ${name}, the column ${shown(column)} of ${shown(this.#label)} holds text that is not valid Unicode.`,
        'Set the encoding option to say what such text is in, such as windows-1252, or to utf-8 if it is only damaged.',
      );
    };
  }

  async #import(columns: ColumnInfo[], fetch: Fetch): Promise<Imported> {
    const [job, label] = [this.#job, this.#label];
    const names = columns.map(({ name }) => name);
    const selection = { file: this.#file, relation: this.#relation, names, foreignText: await this.#foreignText() };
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

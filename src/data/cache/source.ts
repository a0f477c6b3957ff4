import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { LoadOptions } from '../../protocol/load-options.ts';
import { Problem } from '../../protocol/problem.ts';
import { type Engine, EngineError } from '../engine/engine.ts';
import { type LoadJob, unreadable } from '../files/load-job.ts';
import { fileProblem } from '../files/locate-files.ts';
import { readEveryRow, readFile } from '../files/read-file.ts';
import type { Work } from '../workspace.ts';
import { type Cache, digest } from './cache.ts';
import type { Profile, StoredColumn, StoredTable } from './profile.ts';
import { conversionSql, misfitsSql, type Place, UNFORESEEN } from './table-sql.ts';

/** `inUse` names the entries that eviction has to spare. */
export type Services = { cache: Cache; engine: Engine; inUse(): ReadonlySet<string> };

/** After this many rounds of late values, reading every row is the shorter way. */
const MOST_WIDENINGS = 3;
/** A table this small is converted whole, since one pass costs less than several. */
const WHOLE_CELLS = 500_000;

/** One file, read in one way, and its entry in the cache. */
export class Source {
  readonly path: string;
  readonly options: LoadOptions;
  /** Replaced, never mutated. */
  profile: Profile = { tables: [] };
  entry = '';
  readonly #services: Services;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(path: string, options: LoadOptions, services: Services) {
    this.path = path;
    this.options = options;
    this.#services = services;
  }

  get place(): Place {
    return { path: this.path, folder: this.#services.cache.path(this.entry) };
  }

  /** Makes the profile that of the file as it is now, and reads the file if no process has. */
  async refresh(work: Work): Promise<void> {
    if (this.#isCurrent()) return;
    await this.#inTurn(work, async () => {
      if (this.#isCurrent()) return;
      const entry = this.#entryNow();
      this.profile = this.#cached(entry) ?? (await this.#load(entry, work));
      this.entry = entry;
    });
  }

  /** Converts the columns that are not in the cache yet. Checking them may change the profile's types and rows. */
  convert(index: number, needed: (name: string) => boolean, work: Work): Promise<void> {
    return this.#convertUntilDone(index, () => this.#lacking(index, needed), work);
  }

  /** Converts every column into one file, since the engine reads several side by side on a single thread. */
  convertWhole(index: number, work: Work): Promise<void> {
    const scattered = (): StoredColumn[] => {
      const { columns = [], direct } = this.profile.tables[index] ?? {};
      return direct || columns.every(({ part }) => part && part === columns[0]?.part) ? [] : columns;
    };
    return this.#convertUntilDone(index, scattered, work);
  }

  async #convertUntilDone(index: number, lacking: () => StoredColumn[], work: Work): Promise<void> {
    if (!lacking().length) return;
    await this.#inTurn(work, async () => {
      const stored = this.#cached(this.entry);
      if (stored && JSON.stringify(stored) !== JSON.stringify(this.profile)) this.profile = stored;
      for (let round = 0; ; round++) {
        const columns = lacking();
        if (!columns.length) return;
        try {
          const isSqlite = this.profile.tables[index]?.scan.reader === 'sqlite';
          await (isSqlite ? this.#convertSqlite(index, columns, work) : this.#convert(index, columns, work));
        } catch (error) {
          if (!(error instanceof EngineError)) throw error;
          await this.#recover(error, index, round < MOST_WIDENINGS ? columns : [], work);
        }
      }
    });
  }

  /** Whether every file that the profile names is still in the cache. */
  isIntact(profile = this.profile, entry = this.entry): boolean {
    const { cache } = this.#services;
    const files = profile.tables.flatMap(({ scan, columns }) => [
      'file' in scan ? scan.file : undefined,
      ...columns.map(({ part }) => part),
    ]);
    return [...new Set(files)].every((file) => !file || existsSync(cache.path(entry, file)));
  }

  /** The next refresh starts again from the cache, or from the file. */
  forget(): void {
    this.entry = '';
  }

  #isCurrent(): boolean {
    return this.entry === this.#entryNow() && existsSync(this.place.folder);
  }

  #entryNow(): string {
    try {
      // A SQLite database changes in its write-ahead log first.
      const stamps = [statSync(this.path), statSync(`${this.path}-wal`, { throwIfNoEntry: false })];
      const version = stamps.map((stamp, at) => stamp && [stamp.size, stamp.mtimeMs, at || stamp.ctimeMs, stamp.ino]);
      return `${digest(this.path, this.options)}-${digest(version)}`;
    } catch (error) {
      throw fileProblem(error, this.path);
    }
  }

  #cached(entry: string): Profile | undefined {
    const profile = this.#services.cache.read<Profile>(entry);
    return profile?.tables && this.isIntact(profile, entry) ? profile : undefined;
  }

  /** One piece of work at a time; whoever is waiting can still give up. */
  #inTurn<T>({ signal }: Work, task: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const giveUp = (): void => reject(signal?.reason);
      signal?.addEventListener('abort', giveUp, { once: true });
      this.#queue = this.#queue
        .then(() => {
          signal?.removeEventListener('abort', giveUp);
          signal?.throwIfAborted();
          return task();
        })
        .then(resolve, (error) => reject(signal?.aborted ? signal.reason : fileProblem(error, this.path)));
    });
  }

  #job(folder: string, work: Work): LoadJob {
    const { path, options } = this;
    const { signal, onProgress } = work;
    return {
      path,
      name: basename(path),
      size: statSync(path).size,
      options,
      folder,
      engine: this.#services.engine,
      signal,
      onProgress,
    };
  }

  async #inScratch<T>(task: (folder: string) => Promise<T>): Promise<T> {
    const folder = this.#services.cache.scratch();
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    try {
      return await task(folder);
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }

  #load(entry: string, work: Work): Promise<Profile> {
    const { cache, inUse } = this.#services;
    return this.#inScratch(async (folder) => {
      const profile = await readFile(this.#job(folder, work));
      const theirs = this.#cached(entry);
      if (theirs) return theirs;
      if (existsSync(cache.path(entry))) cache.remove(entry);
      const published = cache.publish(folder, entry, profile);
      cache.grown(entry, inUse());
      return published ? profile : (this.#cached(entry) ?? profile);
    });
  }

  #save(profile: Profile): void {
    const { cache, inUse } = this.#services;
    this.profile = profile;
    cache.write(this.entry, profile);
    cache.grown(this.entry, inUse());
  }

  #lacking(index: number, needed: (name: string) => boolean): StoredColumn[] {
    const table = this.profile.tables[index];
    if (!table || table.direct) return [];
    const unconverted = table.columns.filter(({ part }) => !part);
    const lacking = unconverted.filter(({ name }) => needed(name));
    // Even counting the rows takes a column.
    if (!lacking.length && unconverted.length === table.columns.length) lacking.push(...unconverted.slice(0, 1));
    // A database's view may give its rows in another order each time, so its columns cannot be matched up later.
    const small = !table.sampling && table.rowCount * table.columns.length <= WHOLE_CELLS;
    const whole = small || table.scan.reader === 'database';
    return whole && lacking.length ? unconverted : lacking;
  }

  async #convert(index: number, columns: StoredColumn[], work: Work): Promise<void> {
    const table = this.profile.tables[index] as StoredTable;
    this.#saveTable(index, await this.#converted(table, columns, this.place, work));
  }

  /** The row reader judges each column by all its values, so these take the place of the sampled ones. */
  async #convertSqlite(index: number, columns: StoredColumn[], work: Work): Promise<void> {
    const table = this.profile.tables[index] as StoredTable;
    const { readSqliteColumns } = await import('../files/sqlite/read-sqlite.ts');
    await this.#inScratch(async (folder) => {
      const names = columns.map(({ name }) => name);
      const { read, isWhole } = await readSqliteColumns(table.label ?? '', names, this.#job(folder, work));
      if (isWhole) {
        this.#checkUnchanged();
        if ('file' in read.scan) this.#adopt(folder, read.scan.file ?? '');
        return this.#saveTable(index, { ...read, notes: [...read.notes, ...table.notes] });
      }
      const judged = table.columns.map((column) => read.columns[names.indexOf(column.name)] ?? column);
      const staged = { ...table, scan: read.scan, columns: judged };
      const converted = await this.#converted(staged, read.columns, { path: this.path, folder }, work);
      this.#saveTable(index, { ...converted, scan: table.scan });
    });
  }

  /** The table, once these of its columns have been read at `place` and put into the cache. */
  async #converted(table: StoredTable, columns: StoredColumn[], place: Place, work: Work): Promise<StoredTable> {
    const { signal, onProgress } = work;
    const part = `${randomUUID()}.parquet`;
    const label = `Reading ${table.label ?? basename(this.path)}`;
    const rowCount = await this.#inScratch(async (folder) => {
      const sql = conversionSql(table, columns, place, join(folder, part));
      const database = table.scan.reader === 'database' ? this.path : undefined;
      const onPercent = (percent: number): void =>
        onProgress?.(percent < 0 ? { label } : { label, done: Math.round(percent), total: 100 });
      const { rows } = await this.#services.engine.call('load', { sql, database, into: folder }, { signal, onPercent });
      this.#checkUnchanged();
      this.#adopt(folder, part);
      return Number(rows[0]?.[0]);
    });
    const converted = table.columns.map((column) => (columns.includes(column) ? { ...column, part } : column));
    return { ...table, rowCount, rowCountExact: true, columns: converted };
  }

  /** Columns of two versions of a file must never be joined. */
  #checkUnchanged(): void {
    if (this.entry !== this.#entryNow()) throw changedWhileRead(this.path);
  }

  #adopt(folder: string, file: string): void {
    this.#services.cache.adopt(join(folder, file), this.entry, file);
  }

  #saveTable(index: number, table: StoredTable): void {
    this.#save({ ...this.profile, tables: this.profile.tables.with(index, table) });
  }

  /** The sample was no guide to the whole file: widens the types by the values that it missed, or reads every row. */
  async #recover(error: EngineError, index: number, columns: StoredColumn[], work: Work): Promise<void> {
    const table = this.profile.tables[index] as StoredTable;
    if (!table.sampling || /^(IO|Out of Memory) Error/.test(error.message)) {
      if (!this.isIntact()) throw error;
      throw unreadable(
        `${basename(this.path)} could not be read: ${error.message.split('\n')[0]}`,
        'Check that the file is complete and that the disk has room.',
      );
    }
    const oddRow = table.sampling.oddRow.slice(1);
    const isOddRow = error.message.includes(`${UNFORESEEN} row`);
    if (oddRow.length && isOddRow) {
      return this.#save({ tables: [{ ...table, sampling: { ...table.sampling, oddRow } }] });
    }
    const widened =
      columns.length && error.message.includes(`${UNFORESEEN} value`) && (await this.#widen(table, columns, work));
    if (widened) return this.#save(widened);
    const profile = await this.#inScratch(async (folder) => {
      const job = this.#job(folder, work);
      const { sampleLargeText } = await import('../files/text/sample-text.ts');
      const searched = isOddRow && !table.sampling?.totalRow && (await sampleLargeText(job, true));
      const read = searched ? { tables: [searched] } : await readEveryRow(job);
      for (const file of readdirSync(folder)) this.#adopt(folder, file);
      return read;
    });
    this.#save(profile);
  }

  async #widen(table: StoredTable, columns: StoredColumn[], work: Work): Promise<Profile | undefined> {
    const sql = misfitsSql(table, columns, this.place);
    const misfits = await this.#services.engine.call('load', { sql }, work).catch((error) => {
      // The rows are at fault too.
      if (!(error instanceof EngineError)) throw error;
    });
    if (!misfits) return undefined;
    const found = columns.flatMap(({ name }, at) =>
      ((JSON.parse(String(misfits.rows[0]?.[at])) as string[] | null) ?? []).map((value): [string, string] => [
        name,
        value,
      ]),
    );
    const { lateValues = [], fileNotes = [], totalRow } = table.sampling ?? {};
    const { resample } = await import('../files/text/sample-text.ts');
    const file = 'file' in table.scan ? table.scan.file : undefined;
    const next = await resample(this.#job(this.place.folder, work), file, {
      fileNotes,
      totalRow,
      lateValues: [...lateValues, ...found],
    });
    if (!next) return undefined;
    const same = (column: StoredColumn, at: number): boolean =>
      column.select === table.columns[at]?.select && column.check?.fits === table.columns[at]?.check?.fits;
    if (next.columns.every(same)) return undefined;
    const kept = next.columns.map((column, at) =>
      same(column, at) ? { ...column, part: table.columns[at]?.part } : column,
    );
    const { rowCount, rowCountExact } = table;
    return { tables: [{ ...next, rowCount, rowCountExact, columns: kept }] };
  }
}

function changedWhileRead(path: string): Problem {
  return new Problem({
    code: 'file_changing',
    message: `${basename(path)} changed while it was being read.`,
    hint: 'Ask again once it has been written.',
  });
}

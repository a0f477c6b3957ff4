import { createHash, randomUUID } from 'node:crypto';
import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';

/** Raise it whenever the same file would now be read differently. */
const FORMAT = 9;
const SCRATCH = /^tmp-(\d+)-/;
const PROFILE = 'profile.json';
/** Measuring the whole cache costs a look at every file, so it happens once in this share of its size. */
const TRIM_STEP = 1 / 50;
const TRIM_EVERY = 1000;
/** Lists the bytes added since then. */
const GROWTH = 'growth.txt';

export function digest(...parts: unknown[]): string {
  return createHash('sha1')
    .update(JSON.stringify([FORMAT, ...parts]))
    .digest('hex')
    .slice(0, 20);
}

/**
 * A folder of entries, shared by any number of processes without locks. Everything is written under a scratch name
 * and then renamed, so nothing partial is ever seen, and any entry may vanish at any time.
 */
export class Cache {
  readonly folder: string;
  readonly #limit: number;
  readonly #scratchPrefix = `tmp-${process.pid}-${randomUUID().slice(0, 8)}-`;
  #scratches = 0;

  constructor(folder: string, limit: number) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.folder = realpathSync(folder);
    this.#limit = limit;
  }

  path(entry: string, file = ''): string {
    return join(this.folder, entry, file);
  }

  /** A name for work in progress. What a dead process left under such names is removed. */
  scratch(): string {
    return join(this.folder, `${this.#scratchPrefix}${++this.#scratches}`);
  }

  /** Undefined for an entry that is absent or damaged. Reading counts as use. */
  read<T>(entry: string, file = PROFILE): T | undefined {
    try {
      const value = JSON.parse(readFileSync(this.path(entry, file), 'utf8')) as T;
      utimesSync(this.path(entry), new Date(), new Date());
      return value;
    } catch {
      return undefined;
    }
  }

  /** Does nothing where the entry has been evicted. */
  write(entry: string, value: unknown, file = PROFILE): void {
    const scratch = this.scratch();
    writeFileSync(scratch, JSON.stringify(value));
    this.adopt(scratch, entry, file);
  }

  adopt(scratch: string, entry: string, file: string): void {
    try {
      renameSync(scratch, this.path(entry, file));
    } catch (error) {
      rmSync(scratch, { force: true });
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT' && !isHeldOpen(error)) throw error;
    }
  }

  /** Makes a scratch folder the entry. False where another process has just done the same. */
  publish(scratch: string, entry: string, profile: unknown): boolean {
    writeFileSync(join(scratch, PROFILE), JSON.stringify(profile));
    try {
      renameSync(scratch, this.path(entry));
      return true;
    } catch (error) {
      if (['ENOTEMPTY', 'EEXIST', 'EPERM'].includes(String((error as NodeJS.ErrnoException).code))) return false;
      throw error;
    }
  }

  /** What cannot go now goes with a later trim. */
  remove(entry: string): void {
    try {
      rmSync(this.path(entry), { recursive: true, force: true });
    } catch (error) {
      if (!isHeldOpen(error)) throw error;
    }
  }

  /** Once `entry` has grown: removes its file's earlier versions and keeps the bound, sparing what is in `use`. */
  grown(entry: string, use: ReadonlySet<string>): void {
    const names = readdirSync(this.folder);
    const source = entry.split('-')[0];
    for (const name of names)
      if (isAbandoned(this.folder, name) || (name !== entry && name.startsWith(`${source}-`))) this.remove(name);
    const tally = join(this.folder, GROWTH);
    appendFileSync(tally, `${this.#measure(entry).bytes}\n`);
    const added = readFileSync(tally, 'utf8').split('\n').map(Number);
    if (added.length < TRIM_EVERY && added.reduce((sum, bytes) => sum + bytes, 0) < this.#limit * TRIM_STEP) return;
    writeFileSync(tally, '');
    this.#trim(
      names.filter((name) => /^[\da-f]{20}-/.test(name)),
      new Set([...use, entry]),
    );
  }

  /** Removes the scratch files that are left. */
  close(): void {
    const names = statSync(this.folder, { throwIfNoEntry: false }) ? readdirSync(this.folder) : [];
    for (const name of names)
      if (name.startsWith(this.#scratchPrefix) || isAbandoned(this.folder, name)) this.remove(name);
  }

  #trim(names: string[], use: ReadonlySet<string>): void {
    const entries = names.map((name) => ({ name, ...this.#measure(name) })).sort((a, b) => a.used - b.used);
    let excess = entries.reduce((sum, { bytes }) => sum + bytes, 0) - this.#limit * (1 - TRIM_STEP);
    for (const { name, bytes } of entries) {
      if (excess <= 0 || use.has(name)) continue;
      this.remove(name);
      excess -= bytes;
    }
  }

  #measure(entry: string): { bytes: number; used: number } {
    try {
      const bytes = readdirSync(this.path(entry)).reduce((sum, file) => sum + statSync(this.path(entry, file)).size, 0);
      return { bytes, used: statSync(this.path(entry)).mtimeMs };
    } catch {
      return { bytes: 0, used: 0 };
    }
  }
}

/** Windows refuses to remove or replace a file that another process is reading. */
function isHeldOpen(error: unknown): boolean {
  const { code = '' } = error as NodeJS.ErrnoException;
  return process.platform === 'win32' && ['EBUSY', 'EPERM', 'ENOTEMPTY'].includes(code);
}

/** A scratch name whose process has ended. */
function isAbandoned(folder: string, name: string): boolean {
  const owner = SCRATCH.exec(name)?.[1];
  try {
    // A container that starts again has the process id of the one that was killed.
    if (Number(owner) === process.pid) return statSync(join(folder, name)).mtimeMs < performance.timeOrigin;
    return owner !== undefined && !process.kill(Number(owner), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'EPERM';
  }
}

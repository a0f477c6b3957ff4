// SQLite stores any bytes as text. The driver aborts the process on invalid text and cuts it at a NUL, so all text crosses as bytes.
import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import Database from 'libsql';
import { unreadable } from '../load-job.ts';

export type Bytes = Uint8Array | ArrayBuffer;

/** A user's database, open for reading. */
export class SqliteFile {
  readonly database: Database.Database;
  readonly name: string;
  #decoder: InstanceType<typeof TextDecoder> | undefined;

  constructor(path: string, name: string) {
    // Even a reader creates files beside a database in WAL mode, unless it is told that nothing is writing.
    const busy = ['-wal', '-journal'].some((suffix) => existsSync(path + suffix));
    this.database = new Database(`${pathToFileURL(path).href}?mode=ro${busy ? '' : '&immutable=1'}`);
    this.name = name;
  }

  /** The first value that the statement gives, which must be no text of the user's. */
  value(sql: string): unknown {
    return (this.database.prepare(sql).raw(true).get() as unknown[])[0];
  }

  /** Undefined where the bytes are not in the database's own encoding. */
  decode(bytes: Bytes): string | undefined {
    this.#decoder ??= new TextDecoder(String(this.value('PRAGMA encoding')), { fatal: true, ignoreBOM: true });
    try {
      return this.#decoder.decode(bytes);
    } catch {
      return undefined;
    }
  }

  /** Rows about the schema. */
  list<Listed>(fields: (keyof Listed & string)[], from: string): Listed[] {
    const object = `json_object(${fields.map((field) => `'${field}', "${field}"`).join(', ')})`;
    const rows = this.database.prepare(`SELECT CAST(${object} AS BLOB) FROM ${from}`).raw(true).all() as [Bytes][];
    return rows.map(([bytes]) => {
      const json = this.decode(bytes);
      if (json !== undefined) return JSON.parse(json);
      throw unreadable(`The name of a table or column in ${this.name} is not valid Unicode.`, 'Rename it.');
    });
  }
}

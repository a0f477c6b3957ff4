import { randomUUID } from 'node:crypto';
import { appendFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { LoadJob, Row, RowSource } from './load-job.ts';
import { readRange } from './text/decode.ts';

/** Up to this many cells stay in memory between passes. */
const CELLS_KEPT = 3_000_000;

/** Reads a source once. Later passes get its rows from memory, or from a scratch file, which is quicker to parse. */
export class RowStore {
  readonly #source: RowSource;
  readonly #path: string;
  readonly #job: LoadJob;
  /** Each batch, or its size in the file. */
  #batches: (Row[] | number)[] | undefined;

  constructor(source: RowSource, job: LoadJob) {
    this.#source = source;
    this.#path = join(job.folder, `${randomUUID()}.rows`);
    this.#job = job;
  }

  readonly rows: RowSource = () => (this.#batches ? this.#again(this.#batches) : this.#first());

  close(): Promise<void> {
    return rm(this.#path, { force: true });
  }

  async *#first(): AsyncGenerator<Row[]> {
    const batches: (Row[] | number)[] = [];
    let cells = 0;
    for await (const batch of this.#source()) {
      cells += batch.length * ((batch[0]?.cells.length ?? 0) + 4);
      batches.push(cells <= CELLS_KEPT ? batch : await this.#write(batch));
      yield batch;
    }
    this.#batches = batches;
  }

  async #write(batch: Row[]): Promise<number> {
    const bytes = Buffer.from(JSON.stringify(batch));
    await appendFile(this.#path, bytes);
    return bytes.length;
  }

  async *#again(batches: (Row[] | number)[]): AsyncGenerator<Row[]> {
    let start = 0;
    for (const [at, batch] of batches.entries()) {
      this.#job.signal?.throwIfAborted();
      if (typeof batch !== 'number') yield batch;
      else {
        yield JSON.parse(String(await readRange(this.#path, start, batch)));
        start += batch;
        this.#job.onProgress?.({ label: `Converting ${this.#job.name}`, done: at + 1, total: batches.length });
      }
    }
  }
}

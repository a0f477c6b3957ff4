import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { deserialize, serialize } from 'node:v8';
import type { Block } from './coded-rows.ts';
import type { LoadJob } from './load-job.ts';
import { readRange } from './text/decode.ts';

/** About this much stays in memory between passes. */
const BYTES_KEPT = 64 * 2 ** 20;
/** A pass lets other work run after this many blocks. */
const BLOCKS_AT_ONCE = 16;

/** Keeps a table's rows for the later passes: in memory, and then in a scratch file. */
export class RowStore {
  readonly #path: string;
  readonly #job: LoadJob;
  /** Each block, or its size in the file. */
  readonly #blocks: (Block | number)[] = [];
  #bytes = 0;

  constructor(job: LoadJob) {
    this.#path = join(job.folder, `${randomUUID()}.rows`);
    this.#job = job;
  }

  add(block: Block): void {
    const { values, tags, lines, loose } = block;
    this.#bytes += loose.reduce(
      (sum, text) => sum + text.length + 32,
      values.byteLength + tags.length + lines.length * 8,
    );
    if (this.#bytes <= BYTES_KEPT) {
      this.#blocks.push(block);
      return;
    }
    const bytes = serialize(block);
    appendFileSync(this.#path, bytes);
    this.#blocks.push(bytes.length);
  }

  async *blocks(): AsyncGenerator<Block> {
    const { name, signal, onProgress } = this.#job;
    let start = 0;
    for (const [at, block] of this.#blocks.entries()) {
      if (at % BLOCKS_AT_ONCE === BLOCKS_AT_ONCE - 1) {
        await setImmediate();
        if (start) onProgress?.({ label: `Converting ${name}`, done: at, total: this.#blocks.length });
      }
      signal?.throwIfAborted();
      if (typeof block !== 'number') yield block;
      else {
        yield deserialize(await readRange(this.#path, start, block));
        start += block;
      }
    }
  }

  close(): Promise<void> {
    return rm(this.#path, { force: true });
  }
}

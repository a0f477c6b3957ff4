import { randomUUID } from 'node:crypto';
import { closeSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { StoredTable } from '../cache/profile.ts';
import { type Counter, EXACT_ROWS, SAMPLE_ROWS, Tally } from '../catalog/column-stats.ts';
import { decimalScale } from '../column-type.ts';
import { csvText } from '../sql-text.ts';
import type { Witness } from '../values/decide-readings.ts';
import { converterFor, type Reading } from '../values/reading.ts';
import { POWERS_OF_TEN, SHORT_LENGTH } from '../values/short-decimal.ts';
import { counted, detached, type RawCell, shown } from '../values/text.ts';
import { ByteWriter } from './byte-writer.ts';
import { type Block, EMPTY, LISTED, type RowCoder, STORED, WRITTEN } from './coded-rows.ts';
import { describeColumn } from './describe-columns.ts';
import type { LoadJob } from './load-job.ts';

/** `at` is the column's place in the rows. */
export type ReadColumn = Witness & { at: number; reading: Reading };

/** `rowCount` does not include the `skipped` lines. */
export type TableRows = { blocks: AsyncIterable<Block>; coder: RowCoder; skipped: Set<number>; rowCount: number };

/** Below this size, converting to Parquet costs more than it ever saves. */
const DIRECT_BYTES = 512 * 1024;
const NULL = '\\N';
const COMMA = 44;
const LINE_FEED = 10;
/** With a sign and a point, fewer units than this are still a short decimal. */
const SHORT_UNITS = 10 ** (SHORT_LENGTH - 2);

/** Writes a table into the cache in one plain spelling, and profiles its columns on the way. */
export async function writeTable(rows: TableRows, columns: ReadColumn[], job: LoadJob): Promise<StoredTable> {
  const { blocks, coder, skipped, rowCount } = rows;
  // Even empty cells would make the table too large to be queried as it is written.
  if (rowCount * columns.length * NULL.length > DIRECT_BYTES) job.engine.prepareLoader();
  const exact = rowCount <= EXACT_ROWS;
  const stride = exact ? 1 : Math.ceil(rowCount / SAMPLE_ROWS);
  const bytes = new ByteWriter();
  const writers = columns.map((column) => new ColumnWriter(column, coder, bytes));
  let [index, size, longest] = [0, 0, 0];
  const write = (block: Block): void => {
    for (let row = 0; row < block.lines.length; row++) {
      if (skipped.size && skipped.has(block.lines[row] as number)) continue;
      const tallied = index++ % stride === 0 || index === rowCount;
      const start = bytes.length;
      for (let at = 0; at < writers.length; at++) {
        if (at) bytes.byte(COMMA);
        (writers[at] as ColumnWriter).write(block, row, tallied);
      }
      bytes.byte(LINE_FEED);
      longest = Math.max(longest, bytes.length - start);
    }
  };
  const file = `${randomUUID()}.csv`;
  const output = openSync(join(job.folder, file), 'w');
  try {
    writeFileSync(output, `${columns.map((_, at) => `c${at}`).join(',')}\n`);
    for await (const block of blocks) {
      write(block);
      size += bytes.length;
      writeFileSync(output, bytes.take());
    }
  } finally {
    closeSync(output);
  }
  const lineBytes = Math.max(longest, columns.length * 8) + 1024;
  const direct = size < DIRECT_BYTES;
  const settings = [
    `columns = {${columns.map(({ reading }, at) => `c${at}: '${reading.sqlType}'`).join(', ')}}`,
    `auto_detect = false, header = true, delim = ',', quote = '"', escape = '"', new_line = '\\n'`,
    `nullstr = '${NULL}', allow_quoted_nulls = false, max_line_size = ${lineBytes}`,
    `buffer_size = ${Math.max(lineBytes * 4, Math.min(size * 3, 2 ** 23))}`,
    // A thread that starts inside a value of several lines can take them for rows, and the engine then gives up.
    ...(!direct && writers.some(({ hasLineBreak }) => hasLineBreak) ? ['parallel = false'] : []),
  ];
  return {
    rowCount,
    rowCountExact: true,
    scan: { reader: 'read_csv', file, settings },
    direct,
    columns: writers.map(({ column, tally }, at) =>
      describeColumn(column, column.reading, { tally, exact, select: `c${at}` }),
    ),
    notes: writers.flatMap((writer) => writer.notes),
  };
}

class ColumnWriter {
  readonly column: ReadColumn;
  readonly tally = new Tally();
  hasLineBreak = false;
  readonly #coder: RowCoder;
  readonly #bytes: ByteWriter;
  readonly #convert: ReturnType<typeof converterFor>;
  /** The fields of the listed texts that have been met, and for each text where its field starts and ends. */
  readonly #fields = new ByteWriter();
  readonly #spans: Int32Array;
  readonly #counters: (Counter | undefined)[];
  readonly #scale: number;
  /** Coded numbers with a tag up to this one mean what they say. */
  readonly #plainUpTo: number;
  #misfits = 0;
  #firstMisfit: RawCell = null;

  constructor(column: ReadColumn, coder: RowCoder, bytes: ByteWriter) {
    const { reading } = column;
    this.column = column;
    this.#coder = coder;
    this.#bytes = bytes;
    this.#convert = converterFor(reading);
    this.#spans = new Int32Array(coder.listedIn(column.at) * 2);
    this.#counters = Array(coder.listedIn(column.at)).fill(undefined);
    this.#scale = decimalScale(reading.sqlType) ?? 0;
    const plain =
      reading.kind === 'number' &&
      this.#scale < SHORT_LENGTH - 2 &&
      reading.missing.every((mark) => Number.isNaN(Number(mark)));
    this.#plainUpTo = !plain ? EMPTY : reading.mark === '.' ? WRITTEN + SHORT_LENGTH : WRITTEN;
  }

  /** Only a type that the user has set can leave values out. */
  get notes(): string[] {
    if (!this.#misfits) return [];
    const values = `${counted(this.#misfits, 'value')} of ${shown(this.column.name)}`;
    return [`Read as missing ${values} that did not fit the type set for it, such as ${shown(this.#firstMisfit)}.`];
  }

  write(block: Block, row: number, tallied: boolean): void {
    const column = this.column.at;
    const at = row * block.width + column;
    const tag = column < block.width ? (block.tags[at] as number) : EMPTY;
    if (tag === LISTED) this.#writeListed((block.values[at] as number) | 0, tallied);
    else if (tag < STORED || tag > this.#plainUpTo || !this.#writeNumber(block.values[at] as number, tallied)) {
      const value = this.#writeCell(tag === EMPTY ? null : this.#coder.cell(block, at, column), this.#bytes);
      if (tallied) this.tally.add(this.#key(value));
    }
  }

  #writeListed(position: number, tallied: boolean): void {
    const spans = this.#spans;
    const start = position * 2;
    if (!spans[start + 1] || (tallied && !this.#counters[position])) {
      const cell = this.#coder.listed(this.column.at, position);
      const from = this.#fields.length;
      const value = this.#writeCell(cell, this.#fields);
      if (value === undefined) {
        // A misfit is not remembered, so that each is counted.
        this.#fields.length = from;
        if (tallied) this.tally.add(null);
        this.#bytes.text(NULL);
        return;
      }
      spans[start] = from;
      spans[start + 1] = this.#fields.length;
      if (tallied) this.#counters[position] = this.tally.counterOf(this.#key(value));
    }
    if (tallied) (this.#counters[position] as Counter).count++;
    this.#bytes.copy(this.#fields, spans[start] as number, spans[start + 1] as number);
  }

  #writeNumber(value: number, tallied: boolean): boolean {
    const power = POWERS_OF_TEN[this.#scale] as number;
    const units = Math.round(value * power);
    if (!(Math.abs(units) < SHORT_UNITS) || units / power !== value) return false;
    this.#bytes.decimal(units, this.#scale);
    if (tallied) this.tally.add(value);
    return true;
  }

  #writeCell(cell: RawCell, bytes: ByteWriter): string | null | undefined {
    const value = cell === null ? null : this.#convert(cell);
    if (value === undefined) {
      this.#misfits++;
      this.#firstMisfit ??= cell;
    }
    if (typeof value !== 'string') bytes.text(NULL);
    else if (this.column.reading.kind !== 'text') bytes.text(value);
    else {
      this.hasLineBreak ||= value.includes('\n') || value.includes('\r');
      bytes.text(csvText(value));
    }
    return value;
  }

  /** A short number is tallied as one, whichever way it came. */
  #key(value: string | null | undefined): RawCell {
    if (typeof value !== 'string') return null;
    return this.column.reading.kind === 'number' && value.length <= SHORT_LENGTH ? Number(value) : detached(value);
  }
}

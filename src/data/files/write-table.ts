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
const [COMMA, LINE_FEED] = [44, 10];
/** With a sign and a point, fewer units than this are still a short decimal. */
const SHORT_UNITS = 10 ** (SHORT_LENGTH - 2);

/** Writes a table into the cache in one plain spelling, and profiles its columns on the way. */
export async function writeTable(rows: TableRows, columns: ReadColumn[], job: LoadJob): Promise<StoredTable> {
  const { blocks, coder, skipped, rowCount } = rows;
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
  const settings = [
    `columns = {${columns.map(({ reading }, at) => `c${at}: '${reading.sqlType}'`).join(', ')}}`,
    `auto_detect = false, header = true, delim = ',', quote = '"', escape = '"', new_line = '\\n'`,
    `nullstr = '${NULL}', allow_quoted_nulls = false, max_line_size = ${lineBytes}`,
    `buffer_size = ${Math.max(lineBytes * 4, Math.min(size * 3, 2 ** 23))}`,
  ];
  return {
    rowCount,
    rowCountExact: true,
    scan: { reader: 'read_csv', file, settings },
    direct: size < DIRECT_BYTES,
    columns: writers.map(({ column, tally }, at) =>
      describeColumn(column, column.reading, { tally, exact, select: `c${at}` }),
    ),
    notes: writers.flatMap((writer) => writer.notes),
  };
}

/** A converted cell. Its `value` is null if it is missing, and undefined if it does not fit. */
type Field = { text: string; value: string | null | undefined; counter: Counter | undefined };

class ColumnWriter {
  readonly column: ReadColumn;
  readonly tally = new Tally();
  readonly #coder: RowCoder;
  readonly #bytes: ByteWriter;
  readonly #convert: ReturnType<typeof converterFor>;
  readonly #listed: (Field | undefined)[];
  readonly #empty: Field = { text: NULL, value: null, counter: undefined };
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
    this.#listed = Array(coder.listedIn(column.at)).fill(undefined);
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
    let field = this.#empty;
    if (tag !== EMPTY) {
      const value = block.values[at] as number;
      if (tag >= STORED && tag <= this.#plainUpTo && this.#writeNumber(value, tallied)) return;
      if (tag !== LISTED) field = this.#field(this.#coder.cell(block, at, column));
      else field = this.#listed[value] ??= this.#field(this.#coder.cell(block, at, column));
    }
    if (field.value === undefined) this.#misfits++;
    if (tallied) {
      field.counter ??= this.tally.counterOf(this.#key(field.value ?? null));
      field.counter.count++;
    }
    this.#bytes.text(field.text);
  }

  #writeNumber(value: number, tallied: boolean): boolean {
    const power = POWERS_OF_TEN[this.#scale] as number;
    const units = Math.round(value * power);
    if (!(Math.abs(units) < SHORT_UNITS) || units / power !== value) return false;
    this.#bytes.decimal(units, this.#scale);
    if (tallied) this.tally.add(value);
    return true;
  }

  #field(cell: RawCell): Field {
    const value = cell === null ? null : this.#convert(cell);
    if (value === undefined) this.#firstMisfit ??= cell;
    const text = typeof value !== 'string' ? NULL : this.column.reading.kind === 'text' ? csvText(value) : value;
    return { text, value, counter: undefined };
  }

  /** A short number is tallied as one, whichever way it came. */
  #key(value: string | null): RawCell {
    if (value === null) return null;
    return this.column.reading.kind === 'number' && value.length <= SHORT_LENGTH ? Number(value) : detached(value);
  }
}

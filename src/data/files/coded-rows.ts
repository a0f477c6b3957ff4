// Rows as two typed arrays: what a cell repeats is then worked out once, and the garbage collector has nothing to move.
import { ShortDecimal } from '../values/short-decimal.ts';
import { detached, type RawCell } from '../values/text.ts';
import type { Row } from './load-job.ts';

export const EMPTY = 0;
/** The value is a position in the column's list of texts. */
export const LISTED = 1;
/** The value is a position in the block's `loose` texts. */
export const LOOSE = 2;
/** A number that came as one. */
export const STORED = 3;
/** A short decimal that came as text. The count of its decimals is added to this tag. */
export const WRITTEN = 4;

/** `tags` and `values` hold `width` cells for each of the `lines`. */
export type Block = {
  width: number;
  lines: number[];
  unsavedSums: number[];
  loose: string[];
  tags: Uint8Array;
  values: Float64Array;
};

const BLOCK_CELLS = 2 ** 16;
const MOST_LISTED = { column: 2 ** 16, table: 2 ** 19 };
const LONGEST_LISTED = 64;
/** Numbers that vary more than this are quicker to read than to look up. */
const FEW_NUMBERS = 2048;

type List = { texts: string[]; positions: Map<string, number> };

export class RowCoder {
  readonly #lists: List[] = [];
  readonly #decimal = new ShortDecimal();
  #listed = 0;

  *encode(rows: Row[]): Generator<Block> {
    const width = rows.reduce((widest, { cells }) => Math.max(widest, cells.length), 0);
    while (this.#lists.length < width) this.#lists.push({ texts: [], positions: new Map() });
    const step = Math.ceil(BLOCK_CELLS / (width + 1));
    for (let start = 0; start < rows.length; start += step) yield this.#block(rows.slice(start, start + step), width);
  }

  decode(block: Block): Row[] {
    const { width, lines, unsavedSums } = block;
    return lines.map((line, row) => {
      const cells: RawCell[] = [];
      for (let column = 0; column < width; column++) cells.push(this.cell(block, row * width + column, column));
      return { line, cells, unsavedSum: unsavedSums.includes(line) };
    });
  }

  listed(column: number, position: number): string {
    return (this.#lists[column] as List).texts[position] as string;
  }

  listedIn(column: number): number {
    return this.#lists[column]?.texts.length ?? 0;
  }

  cell({ tags, values, loose }: Block, at: number, column: number): RawCell {
    const tag = tags[at] as number;
    const value = values[at] as number;
    if (tag === EMPTY) return null;
    if (tag === STORED) return value;
    if (tag >= WRITTEN) return value.toFixed(tag - WRITTEN);
    return tag === LOOSE ? (loose[value] as string) : this.listed(column, value);
  }

  #block(rows: Row[], width: number): Block {
    const tags = new Uint8Array(rows.length * width);
    const values = new Float64Array(tags.length);
    const block: Block = { width, lines: [], unsavedSums: [], loose: [], tags, values };
    const decimal = this.#decimal;
    for (let row = 0; row < rows.length; row++) {
      const { line, cells, unsavedSum } = rows[row] as Row;
      block.lines.push(line);
      if (unsavedSum) block.unsavedSums.push(line);
      for (let column = 0, at = row * width; column < cells.length; column++, at++) {
        const cell = cells[column];
        if (typeof cell === 'number') {
          tags[at] = STORED;
          values[at] = cell;
        } else if (typeof cell === 'string') {
          const list = this.#lists[column] as List;
          if (list.texts.length >= FEW_NUMBERS && decimal.read(cell)) {
            tags[at] = WRITTEN + decimal.decimals;
            values[at] = decimal.value;
            continue;
          }
          const position = cell.length > LONGEST_LISTED ? -1 : (list.positions.get(cell) ?? this.#list(cell, list));
          tags[at] = position < 0 ? LOOSE : LISTED;
          values[at] = position < 0 ? block.loose.push(cell) - 1 : position;
        }
      }
    }
    return block;
  }

  /** -1 once the list is full. */
  #list(cell: string, { texts, positions }: List): number {
    if (texts.length === MOST_LISTED.column || this.#listed === MOST_LISTED.table) return -1;
    this.#listed++;
    const text = detached(cell);
    positions.set(text, texts.length);
    return texts.push(text) - 1;
  }
}

import { Evidence, type Kind } from '../values/evidence.ts';
import { type Block, EMPTY, LISTED, type RowCoder, STORED, WRITTEN } from './coded-rows.ts';

/** Gathers the evidence of every column from coded rows. A listed text is examined once. */
export class TableEvidence {
  readonly #coder: RowCoder;
  readonly #missing: string[] | undefined;
  readonly #columns: { evidence: Evidence; kinds: (Kind | undefined)[] }[] = [];

  constructor(coder: RowCoder, missing: string[] | undefined) {
    this.#coder = coder;
    this.#missing = missing;
  }

  get width(): number {
    return this.#columns.length;
  }

  of(column: number): Evidence {
    return this.#column(column).evidence;
  }

  /** Examines the rows whose lines are `wanted`. */
  add(block: Block, wanted: (line: number) => boolean): void {
    const starts: number[] = [];
    for (let row = 0; row < block.lines.length; row++)
      if (wanted(block.lines[row] as number)) starts.push(row * block.width);
    for (let column = 0; column < block.width; column++) this.#addColumn(block, starts, column);
  }

  #addColumn(block: Block, starts: number[], column: number): void {
    const { tags, values } = block;
    const { evidence, kinds } = this.#column(column);
    for (const listed = this.#coder.listedIn(column); kinds.length < listed; ) kinds.push(undefined);
    for (let row = 0; row < starts.length; row++) {
      const at = (starts[row] as number) + column;
      const tag = tags[at] as number;
      const value = values[at] as number;
      if (tag === EMPTY) continue;
      if (tag === STORED) evidence.addNumber(value, -1);
      else if (tag >= WRITTEN) evidence.addNumber(value, tag - WRITTEN);
      else {
        const known = tag === LISTED ? kinds[value] : undefined;
        if (known) evidence.count(known);
        else {
          const kind = evidence.add(this.#coder.cell(block, at, column) as string);
          if (tag === LISTED) kinds[value] = kind;
        }
      }
    }
  }

  #column(column: number): { evidence: Evidence; kinds: (Kind | undefined)[] } {
    this.#columns[column] ??= { evidence: new Evidence(this.#missing), kinds: [] };
    return this.#columns[column];
  }
}

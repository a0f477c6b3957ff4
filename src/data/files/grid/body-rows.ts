import { counted, type RawCell, shown } from '../../values/text.ts';
import { type Row, unreadable } from '../load-job.ts';
import type { Layout } from './find-layout.ts';
import { fillOf, firstCell, fitOf, kindAt } from './row-shape.ts';
import { totalLabel } from './total-labels.ts';

const NOTE_START =
  /^(?:[*†‡©※]|# |```|\(?\d+ (?:rows?|records?)\b|[([]\d[)\]] |(?:(?:data )?sources?|(?:foot)?notes?|quelle|stand|hinweis|注|备注|说明|数据来源|来源|制表人?|出典) ?(?:[:：]|$)|(?:report )?(?:generated|exported|printed|prepared|created|downloaded|(?:last )?updated)(?: (?:on|by|at|from)\b|:| \d)|copyright\b|confidential$|end of (?:report|file|data)|page \d)/i;
const MOST_FOOTNOTES = 200;

type Held = { row: Row; isNote: boolean };

/** Passes on a table's data rows, and keeps back what only stands among or below them. */
export class BodyFilter {
  /** Set once another table has begun below this one. */
  nextTableLine: number | undefined;
  readonly #layout: Layout;
  readonly #name: string;
  readonly #fixedWidth: boolean;
  readonly #skipFooter: number | undefined;
  /** Rows that are footnotes if no data follows them. */
  #held: Held[] = [];
  #previous: Row | undefined;
  #heading: Row | undefined;
  #repeats = 0;
  #gaps = 0;
  #rows = 0;
  #footnotes: Row[] = [];

  constructor(layout: Layout, table: { name: string; fixedWidth: boolean; skipFooter?: number }) {
    this.#layout = layout;
    this.#name = table.name;
    this.#fixedWidth = table.fixedWidth;
    this.#skipFooter = table.skipFooter;
  }

  get notes(): string[] {
    const first = this.#footnotes[0];
    return [
      this.#repeats && `Skipped ${counted(this.#repeats, 'repeat')} of the header.`,
      first &&
        `Skipped ${counted(this.#footnotes.length, 'row')} below the table, starting with ${shown(firstCell(first.cells))}.`,
      this.nextTableLine && `Another table starts at row ${this.nextTableLine}, and is loaded by itself.`,
    ].filter((note) => typeof note === 'string');
  }

  /** `rows` are cleaned and not blank. */
  take(rows: Row[]): Row[] {
    const data: Row[] = [];
    for (const row of rows) {
      if (this.nextTableLine) break;
      if (row.line < this.#layout.firstLine) continue;
      if (this.#isHeaderAgain(row.cells)) this.#repeats++;
      else if (this.#skipFooter === undefined) this.#judge(row, data);
      else {
        this.#held.push({ row, isNote: true });
        this.#release(this.#held.length - this.#skipFooter, data);
      }
      this.#previous = row;
    }
    return data;
  }

  end(): Row[] {
    const data: Row[] = [];
    const firstNote = this.#held.findIndex(({ isNote }) => isNote);
    this.#release(firstNote < 0 ? this.#held.length : firstNote, data);
    this.#footnotes = this.#held.map(({ row }) => row);
    return data;
  }

  #judge(row: Row, data: Row[]): void {
    const { cells } = row;
    const apart = Boolean(row.afterBlank) && ++this.#gaps * 2 <= this.#rows + 1 && this.#rows > 0;
    const fill = fillOf(cells);
    if (
      this.#heading &&
      this.#heading === this.#previous &&
      fill > 1 &&
      cells.some((_, at) => kindAt(cells, at) === 'number')
    ) {
      const start = this.#held.findIndex((held) => held.row.afterBlank);
      this.nextTableLine = this.#held.splice(start)[0]?.row.line;
      return;
    }
    const below = apart || this.#held.some(({ isNote }) => isNote);
    const ordinary = !below && fill > 1 && !NOTE_START.test(firstCell(cells));
    const held = ordinary ? undefined : this.#suspect(row, below);
    if (held) this.#held.push(held);
    this.#release(this.#held.length - (held ? MOST_FOOTNOTES : 0), data);
    if (!held) this.#pass(row, data);
  }

  /** Undefined for a row that is data wherever it stands. `below` means that a gap or a note is just above it. */
  #suspect(row: Row, below: boolean): Held | undefined {
    const { cells } = row;
    const { typed, usualFill, names } = this.#layout;
    const { fitting, foreign } = fitOf(cells, this.#layout);
    const [fill, label] = [fillOf(cells), firstCell(cells)];
    const sparse = fill < usualFill || cells.length !== names.length;
    if (NOTE_START.test(label) && (fitting ? /[:：]/.test(label) : sparse || foreign > 0 || label === '```'))
      return { row, isNote: true };
    if (totalLabel(cells) !== undefined && (fitting || row.unsavedSum)) return undefined;
    if (below && /[:：]$/.test(label)) return { row, isNote: true };
    if (fitting) return undefined;
    if (fill === 1 && usualFill > 1) {
      const afterTotal = this.#previous !== undefined && totalLabel(this.#previous.cells) !== undefined;
      const words = label.split(' ').length;
      const sentence =
        (words > 4 && /[.:]/.test(label)) || words > this.#layout.labelWords + 1 || /^[-_=*]{3,}$/.test(label);
      return { row, isNote: below || afterTotal || sentence || foreign > 0 };
    }
    if (!below || !typed.size) return undefined;
    if (foreign && fill > 1 && (row.afterBlank || this.#held.some((held) => held.row.afterBlank))) this.#heading = row;
    return foreign || fill * 2 <= usualFill ? { row, isNote: true } : undefined;
  }

  #release(count: number, data: Row[]): void {
    if (count > 0) for (const { row } of this.#held.splice(0, count)) this.#pass(row, data);
  }

  #pass(row: Row, data: Row[]): void {
    const width = this.#layout.names.length;
    if (this.#fixedWidth && row.cells.length > width && fillOf(row.cells.slice(width))) {
      throw unreadable(
        `Line ${row.line} of ${this.#name} has ${row.cells.length} fields, but the table has ${counted(width, 'column')}.`,
        'Put quotes around the value that holds the separator, or remove the extra field.',
      );
    }
    this.#rows++;
    data.push(row);
  }

  #isHeaderAgain(cells: RawCell[]): boolean {
    const { header, names } = this.#layout;
    return names.length > 1 && header.some((row) => row.every((cell, at) => cell === (cells[at] ?? null)));
  }
}

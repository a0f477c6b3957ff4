import { formatBytes, LIMITS, overLimit } from '../../limits.ts';
import { type Row, unreadable } from '../load-job.ts';

/** An empty `delimiter` means one column; one or two spaces mean any run of at least as many. */
export type Dialect = { delimiter: string; quote: string; escape: string };

type Field = { value: string; end: number };

const LINE_END = /\r\n?|\n/g;

/**
 * Splits text as it arrives. CSV libraries want one kind of line end and quotes by the book;
 * files that people have edited have neither.
 */
export class RowSplitter {
  /** Quotes that were not where the dialect expects them. */
  strays = 0;
  readonly #dialect: Dialect;
  readonly #name: string;
  #text = '';
  #line = 1;
  #retryAt = 0;

  constructor(dialect: Dialect, name: string) {
    this.#dialect = dialect;
    this.#name = name;
  }

  push(piece: string, final = false): Row[] {
    this.#text += piece;
    if (!final && this.#text.length < this.#retryAt) return [];
    const { delimiter, quote } = this.#dialect;
    const text = this.#text;
    const rows: Row[] = [];
    const find = (mark: string, from: number): number =>
      (mark ? text.indexOf(mark, from) + 1 || text.length + 1 : text.length + 1) - 1;
    let [at, feed, carriage, quoted] = [0, -1, -1, -1];
    while (at < text.length) {
      if (feed < at) feed = find('\n', at);
      if (carriage < at) carriage = find('\r', at);
      if (quoted < at) quoted = find(quote, at);
      let end = Math.min(feed, carriage);
      let cells: string[];
      let lines = 1;
      if (quoted < end) {
        const record = this.#record(at, final);
        if (!record) break;
        if (record.end > end) lines += text.slice(at, record.end).match(LINE_END)?.length ?? 0;
        ({ cells, end } = record);
      } else {
        const line = text.slice(at, end);
        cells =
          delimiter[0] === ' '
            ? line.trim().split(delimiter === ' ' ? / +/ : / {2,}/)
            : delimiter
              ? line.split(delimiter)
              : [line];
      }
      // The next piece may continue this row, or its CR LF.
      if (!final && end >= text.length - 1) break;
      rows.push({ line: this.#line, cells });
      this.#line += lines;
      at = end + (text.startsWith('\r\n', end) ? 2 : 1);
    }
    this.#text = text.slice(at);
    this.#retryAt = Math.min(this.#text.length * 2, LIMITS.rowCharacters);
    if (this.#text.length > LIMITS.rowCharacters) {
      throw overLimit(
        `Line ${this.#line} of ${this.#name} is longer than ${formatBytes(LIMITS.rowCharacters)}, the limit for a row or a cell.`,
        'Look for a quote that is never closed.',
      );
    }
    return rows;
  }

  /** Undefined where the text so far ends inside quotes. */
  #record(start: number, final: boolean): { cells: string[]; end: number } | undefined {
    const text = this.#text;
    const { delimiter, quote } = this.#dialect;
    const cells: string[] = [];
    for (let at = start; ; ) {
      const first = this.#skipSpaces(at);
      const field = text[first] === quote ? this.#quoted(first, final) : this.#plain(first, first);
      if (!field) return undefined;
      cells.push(field.value);
      if (!delimiter || !text.startsWith(delimiter, field.end)) return { cells, end: field.end };
      at = field.end + delimiter.length;
    }
  }

  #plain(start: number, from: number): Field {
    let end = from;
    while (!this.#endsField(end)) end++;
    const value = this.#text.slice(start, end);
    if (value.includes(this.#dialect.quote)) this.strays++;
    return { value, end };
  }

  #quoted(open: number, final: boolean): Field | undefined {
    const text = this.#text;
    const { quote, escape: escapeMark } = this.#dialect;
    let value = '';
    for (let from = open + 1; ; ) {
      const close = text.indexOf(quote, from);
      if (close < 0 && final) throw this.#unclosed();
      if (close < 0) return undefined;
      const piece = text.slice(from, close);
      if (escapeMark !== quote) {
        const escaped = (piece.length - piece.replace(/\\+$/, '').length) % 2 === 1;
        value += (escaped ? piece.slice(0, -1) : piece).replaceAll('\\\\', '\\');
        if (escaped) {
          [value, from] = [value + quote, close + 1];
          continue;
        }
      } else value += piece;
      if (text[close + 1] === quote) {
        [value, from] = [value + quote, close + 2];
        continue;
      }
      const end = this.#dialect.delimiter[0] === ' ' ? close + 1 : this.#skipSpaces(close + 1);
      return this.#endsField(end) ? { value, end } : this.#stray(open, close);
    }
  }

  /** A quote in mid-field: either `"He said "hi", twice"`, or `"Weird Al" Yankovic` with no quoting at all. */
  #stray(open: number, stray: number): Field {
    const text = this.#text;
    const { delimiter, quote } = this.#dialect;
    if (/[\r\n]/.test(text.slice(open, stray))) throw this.#unclosed();
    this.strays++;
    let quotes = 1;
    for (let at = stray + 1; at < text.length && text[at] !== '\n' && text[at] !== '\r'; at++) {
      if (delimiter && text.startsWith(delimiter + quote, at)) break;
      if (text[at] !== quote) continue;
      // Inner quotes come in pairs, or else stand alone as in 5" nail.
      const closes =
        ++quotes % 2 === 1 ||
        !text
          .slice(at + 1, at + 200)
          .split(/[\r\n]/)[0]
          ?.includes(quote);
      if (closes && this.#endsField(at + 1)) return { value: text.slice(open + 1, at), end: at + 1 };
    }
    return this.#plain(open, stray);
  }

  #skipSpaces(from: number): number {
    let at = from;
    while (this.#text[at] === ' ') at++;
    return at;
  }

  #endsField(at: number): boolean {
    const char = this.#text[at];
    const { delimiter } = this.#dialect;
    if (char === undefined || char === '\n' || char === '\r') return true;
    return char === delimiter[0] && this.#text.startsWith(delimiter, at);
  }

  #unclosed(): Error {
    return unreadable(
      `Line ${this.#line} of ${this.#name} opens a quote that is never closed.`,
      'Close it, or set the quote option to "" if quotes are plain text in this file.',
    );
  }
}

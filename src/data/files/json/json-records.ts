import type { Problem } from '../../../protocol/problem.ts';
import { formatBytes, LIMITS, overLimit } from '../../limits.ts';
import { unreadable } from '../load-job.ts';

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const LONG_NUMBER = /-?\d[\d.]{15,}(?:[eE][-+]?\d+)?/g;
/** Every long number has one. Spelled out, it lets the search take long strides. */
const LONG_RUN = new RegExp('[\\d.]'.repeat(16));
const STRING_OR_LONG_NUMBER = new RegExp(`${STRING}|${LONG_NUMBER.source}`, 'g');
const NOT_STRICT = new RegExp(String.raw`${STRING}|NaN|-?Infinity|,(?=\s*[\]}])|//.*`, 'g');
/** Between values: separators, comment lines and the code fence of text copied from a chat. */
const BETWEEN = /(?:[\s,]|(?:\/\/|#|```).*[\r\n])*/y;

/**
 * Cuts JSON text, as it arrives, into its top-level values: the elements of an array, or the lines of JSON Lines.
 * So a file of any size is parsed one record at a time.
 */
export class RecordSplitter {
  readonly #name: string;
  #text = '';
  #line = 1;
  #retryAt = 0;
  #array: 'unknown' | 'open' | 'closed' | 'none' = 'unknown';

  constructor(name: string) {
    this.#name = name;
  }

  get inArray(): boolean {
    return this.#array === 'open' || this.#array === 'closed';
  }

  push(piece: string, final = false): unknown[] {
    this.#text += final ? `${piece}\n` : piece;
    if (!final && this.#text.length < this.#retryAt) return [];
    const text = this.#text;
    const items: unknown[] = [];
    const mayRound = LONG_RUN.test(text);
    let at = 0;
    let isRegular = true;
    let feed = text.indexOf('\n');
    const advance = (to: number): void => {
      for (; feed >= 0 && feed < to; feed = text.indexOf('\n', feed + 1)) this.#line++;
      at = to;
    };
    for (;;) {
      BETWEEN.lastIndex = at;
      advance(at + (BETWEEN.exec(text)?.[0].length ?? 0));
      if (at === text.length) break;
      if (this.#array === 'unknown') {
        // JSON Lines may have an array on each line.
        const isArray = text[at] === '[' && !/^\[[^[{\n]*\]\s*\[/.test(text.slice(at, at + 65_536));
        this.#array = isArray ? 'open' : 'none';
        if (isArray) advance(at + 1);
      } else if (this.inArray && text[at] === (this.#array === 'open' ? ']' : '[')) {
        this.#array = this.#array === 'open' ? 'closed' : 'open';
        advance(at + 1);
      } else {
        if (isRegular && text[at] === '{') {
          const end = (this.inArray ? takeElements : takeLines)(text, at, mayRound, items);
          // What stopped it would stop it again, so the rest of this piece is cut value by value.
          isRegular = false;
          advance(end);
          continue;
        }
        const end = endOfValue(text, at);
        if (end < 0) break;
        items.push(this.#parse(text.slice(at, end), mayRound));
        advance(end);
      }
    }
    this.#text = text.slice(at);
    this.#retryAt = Math.min(this.#text.length * 2, LIMITS.jsonCharacters);
    if (final && (this.#text || this.#array === 'open')) throw this.#invalid('ends before its JSON does');
    if (this.#text.length > LIMITS.jsonCharacters) {
      throw overLimit(
        `${this.#name} has a JSON value of more than ${formatBytes(LIMITS.jsonCharacters)}, which is the limit.`,
        'Save its records as a top-level array or as JSON Lines.',
      );
    }
    return items;
  }

  #parse(source: string, mayRound: boolean): unknown {
    const exact = mayRound ? withExactNumbers(source) : source;
    try {
      return JSON.parse(exact);
    } catch {
      // Python writes NaN, and people leave comments and trailing commas.
      const strict = exact.replace(NOT_STRICT, (token) =>
        token[0] === '"' ? token : /^[,/]/.test(token) ? '' : '"NaN"',
      );
      try {
        return JSON.parse(strict);
      } catch (error) {
        const position = Number(/position (\d+)/.exec((error as Error).message)?.[1] ?? 0);
        this.#line += strict.slice(0, position).split('\n').length - 1;
        throw this.#invalid('is not valid JSON');
      }
    }
  }

  #invalid(what: string): Problem {
    return unreadable(`${this.#name} ${what}, at line ${this.#line}.`, 'Correct it there, or export the file again.');
  }
}

/** Parses the records of an array together, up to the last that starts as the first does. Returns where it stopped. */
function takeElements(text: string, start: number, mayRound: boolean, items: unknown[]): number {
  const opening = text.slice(start, text.indexOf(':', start) + 1);
  const end = text.lastIndexOf('}', text.lastIndexOf(opening)) + 1;
  // A cut inside a record leaves a bracket or a quote open, and so never parses.
  const records = end > start && strictly(`[${text.slice(start, end)}]`, mayRound);
  if (!Array.isArray(records)) return start;
  for (const record of records) items.push(record);
  return end;
}

/** Parses lines for as long as each is one value. Returns where it stopped. */
function takeLines(text: string, start: number, mayRound: boolean, items: unknown[]): number {
  for (let at = start; ; ) {
    const end = text.indexOf('\n', at);
    const record = end < 0 ? undefined : strictly(text.slice(at, end), mayRound);
    if (record === undefined) return at;
    items.push(record);
    at = end + 1;
  }
}

/** Undefined for anything but valid JSON. */
function strictly(source: string, mayRound: boolean): unknown {
  try {
    return JSON.parse(mayRound ? withExactNumbers(source) : source);
  } catch {
    return undefined;
  }
}

/** JSON.parse would round a long number, so it is parsed as the text of its digits. */
function withExactNumbers(source: string): string {
  return source.match(LONG_NUMBER)?.some(wouldRound)
    ? source.replace(STRING_OR_LONG_NUMBER, (token) => (token[0] !== '"' && wouldRound(token) ? `"${token}"` : token))
    : source;
}

function wouldRound(digits: string): boolean {
  const value = Number(digits);
  return String(value) !== digits || Math.abs(value) > Number.MAX_SAFE_INTEGER;
}

/** Where the value that starts here ends, or -1 if the text ends first. */
function endOfValue(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (char === '"') at = endOfString(text, at);
    else if (char === '{' || char === '[') depth++;
    else if (char === '}' || char === ']') {
      if (--depth <= 0) return depth === 0 || at === start ? at + 1 : at;
    } else if (depth === 0 && (char === ',' || char === '\n')) return at;
  }
  return -1;
}

function endOfString(text: string, open: number): number {
  for (let at = text.indexOf('"', open + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text[at - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return text.length;
}

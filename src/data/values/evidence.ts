import { DATE_ORDERS, type DateOrder, isoDate, readTime, splitDate, type WrittenDate } from './dates.ts';
import { type DecimalMark, mayBeValue, plainDigits, readNumber, splitNumber, type WrittenNumber } from './numbers.ts';
import { ShortDecimal } from './short-decimal.ts';
import { isMissingMark, readBoolean } from './text.ts';

export type Kind = 'number' | 'date' | 'time' | 'boolean' | 'missing' | 'text';

/** How the numbers come out under one decimal mark. `refuter` is a value that cannot have that mark. */
export type Digits = {
  whole: number;
  scale: number;
  fitsDouble: boolean;
  refuter?: string;
  proof?: string;
  grouped?: boolean;
};

const KINDS_REMEMBERED = 2000;
/** A number with more decimals may be written with an exponent. */
const PLAIN_SCALE = 6;
const TEXT_ENOUGH = 200;
/** Digits, perhaps with a point that cannot be a thousands mark. */
const ONE_WAY_NUMBER = /^-?(?:0|[1-9]\d{0,39})(?:\.(?:\d\d?|\d{4,39}))?$/;
const DECIMAL = new ShortDecimal();
const MARKS: DecimalMark[] = ['.', ','];

/** All that a column's values say about its type, gathered one value at a time in bounded memory. */
export class Evidence {
  readonly counts: Record<Kind, number> = { number: 0, date: 0, time: 0, boolean: 0, missing: 0, text: 0 };
  readonly examples: Partial<Record<Kind, string>> = {};
  readonly marks = new Set<string>();
  /** Among the values that were examined: how many more are codes such as EMEA than are not. */
  codeMajority = 0;
  hasPlus = false;

  readonly digits: Record<DecimalMark, Digits> = {
    '.': { whole: 0, scale: 0, fitsDouble: true },
    ',': { whole: 0, scale: 0, fitsDouble: true },
  };
  readonly units = new Map<string, string>();
  /** An example of each way of writing numbers that bears on a decision. */
  readonly numbers: Partial<
    Record<'code' | 'bareExponent' | 'exponent' | 'twoWays' | 'roundTwoWays' | 'short' | 'aboveOne' | 'styled', string>
  > = {};
  min = Number.POSITIVE_INFINITY;
  max = Number.NEGATIVE_INFINITY;
  /** Every number could be a day written as 20240131. */
  compactDates = true;

  readonly orderRefuters: Partial<Record<DateOrder, string>> = {};
  readonly dates: Partial<
    Record<'twoWays' | 'open' | 'undotted' | 'clock' | 'offset' | 'shortYear' | 'notIso', string>
  > = {};
  readonly firstFields = new Set<string>();
  readonly lastFields = new Set<string>();

  readonly #kinds = new Map<string | number, Kind>();
  readonly #missing: (text: string) => boolean;
  /** The user's marks for a missing value may be numbers. */
  readonly #hasOwnMarks: boolean;
  /** The shapes of the short decimals that have been examined. */
  readonly #shapes = new Set<number>();

  constructor(missing?: string[]) {
    this.#hasOwnMarks = missing !== undefined;
    this.#missing = missing ? (text) => missing.includes(text) : isMissingMark;
  }

  get isEmpty(): boolean {
    return !this.present && !this.counts.missing;
  }

  get present(): number {
    const { number, date, time, boolean, text } = this.counts;
    return number + date + time + boolean + text;
  }

  add(cell: string | number): Kind {
    let kind = this.#kinds.get(cell);
    if (kind === undefined) {
      kind = this.#examine(cell);
      this.examples[kind] ??= String(cell);
      if (this.#kinds.size < KINDS_REMEMBERED) this.#kinds.set(cell, kind);
    }
    this.count(kind);
    return kind;
  }

  /** Another of a value that has been added before. */
  count(kind: Kind): void {
    // A property that is named in the code is several times quicker to reach.
    if (kind === 'text') this.counts.text++;
    else if (kind === 'number') this.counts.number++;
    else if (kind === 'date') this.counts.date++;
    else this.counts[kind]++;
  }

  /** Adds a short decimal that was written with so many `decimals`, or with -1 a stored number. */
  addNumber(value: number, decimals: number): void {
    const settled = this.#kinds.size === KINDS_REMEMBERED && !this.#isMostlyText();
    if (settled && this.#addBySize(value, decimals)) this.counts.number++;
    else this.add(decimals < 0 ? value : value.toFixed(decimals));
  }

  /** A number that is shaped like an examined one can tell nothing but its size. False for any other. */
  #addBySize(value: number, decimals: number): boolean {
    if (this.compactDates || this.#hasOwnMarks || !this.#shapes.has(shapeOf(value, decimals))) return false;
    if (value < this.min) this.min = value;
    if (value > this.max) this.max = value;
    return true;
  }

  #noteShape(value: number, decimals: number): void {
    const shape = shapeOf(value, decimals);
    if (shape >= 0) this.#shapes.add(shape);
  }

  #isMostlyText(): boolean {
    return this.counts.text > TEXT_ENOUGH && this.counts.text * 2 > this.present;
  }

  #examine(cell: string | number): Kind {
    const text = String(cell);
    if (this.#missing(text)) {
      this.marks.add(text);
      return 'missing';
    }
    if (this.#kinds.size < KINDS_REMEMBERED) {
      this.codeMajority += /^[A-Z]{2,5}$/.test(text) ? 1 : -1;
      this.hasPlus ||= text === '+';
    }
    if (typeof cell === 'number') return this.#addStored(cell);
    if (this.#isMostlyText()) return 'text';
    if (DECIMAL.read(text)) {
      if (this.#addBySize(DECIMAL.value, DECIMAL.decimals)) return 'number';
      this.#noteShape(DECIMAL.value, DECIMAL.decimals);
    }
    if (!mayBeValue(text)) return readBoolean(text) === undefined ? 'text' : 'boolean';
    if (ONE_WAY_NUMBER.test(text)) return this.#addPlain(text);
    const number = splitNumber(text);
    if (number && this.#addWritten(text, number)) return 'number';
    const date = splitDate(text);
    if (date && this.#addDate(text, date)) return 'date';
    return readTime(text) ? 'time' : 'text';
  }

  #addStored(value: number): Kind {
    const plain = readNumber(value, '.');
    if (plain === undefined) return 'text';
    this.#noteShape(value, -1);
    if (String(value).includes('e')) this.numbers.exponent ??= String(value);
    for (const mark of MARKS) measure(this.digits[mark], plain);
    this.#addSize(plain);
    return 'number';
  }

  /** Most numbers take this shortcut to what `#addWritten` would find. */
  #addPlain(text: string): Kind {
    const fractional = text.includes('.');
    const plain = fractional ? text.replace(/\.?0*$/, '') : text;
    measure(this.digits['.'], plain);
    if (fractional) {
      this.digits['.'].proof ??= text;
      this.digits[','].refuter ??= text;
    } else {
      measure(this.digits[','], plain);
      if (/^-?[1-9]\d{0,2}$/.test(text)) this.numbers.short ??= text;
    }
    if (Math.abs(this.#addSize(plain)) > 1) this.numbers.aboveOne ??= text;
    return 'number';
  }

  #addWritten(text: string, written: WrittenNumber): boolean {
    const { body, exponent, unit } = written;
    const point = plainDigits(written, '.');
    const comma = plainDigits(written, ',');
    const plain = point ?? comma;
    if (plain === undefined) return false;
    for (const mark of MARKS) {
      const [own, other] = mark === '.' ? [point, comma] : [comma, point];
      if (own === undefined) this.digits[mark].refuter ??= text;
      else measure(this.digits[mark], own);
      if (other === undefined) this.digits[mark].proof ??= text;
      if (own !== undefined && body.includes(mark === '.' ? ',' : '.')) this.digits[mark].grouped = true;
    }
    const seen = this.numbers;
    if (point !== undefined && comma !== undefined && point !== comma) {
      seen.twoWays ??= text;
      if (body.endsWith('0')) seen.roundTwoWays ??= text;
    }
    if (/^\d{1,3}$/.test(body) && body !== '0') seen.short ??= text;
    if (/^0\d|^\+[\d ]{8,}$/.test(text) && !/[.,]/.test(body)) seen.code ??= text;
    if (exponent) seen[/^\d+$/.test(body + exponent) ? 'bareExponent' : 'exponent'] ??= text;
    if (unit && !this.units.has(unit)) this.units.set(unit, text);
    if (!unit && Math.abs(Number(plain)) > 1) seen.aboveOne ??= text;
    if (!/^[-+]?\d*[.,]?\d*(?:e[-+]?\d+)?$/i.test(text)) seen.styled ??= text;
    this.#addSize(plain);
    return true;
  }

  #addSize(plain: string): number {
    const value = Number(plain);
    if (value < this.min) this.min = value;
    if (value > this.max) this.max = value;
    this.compactDates &&= readCompactDate(plain) !== undefined;
    return value;
  }

  #addDate(text: string, written: WrittenDate): boolean {
    const readings = written.order
      ? [isoDate(written, written.order)]
      : DATE_ORDERS.map((order) => isoDate(written, order));
    if (!readings.some(Boolean)) return false;
    const seen = this.dates;
    const [first, , last] = written.fields;
    if (!written.order) {
      seen.open ??= text;
      if (!written.dotted) seen.undotted ??= text;
      if (readings[0] !== readings[1]) seen.twoWays ??= text;
      for (const [at, order] of DATE_ORDERS.entries()) if (!readings[at]) this.orderRefuters[order] ??= text;
      this.firstFields.add(first);
      this.lastFields.add(last);
    }
    if (written.clock) seen.clock ??= text;
    if (written.clock?.offsetMinutes) seen.offset ??= text;
    if (first.length < 4 && last.length < 4) seen.shortYear ??= text;
    if (!/^\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[-+]\d\d(?::?\d\d)?)?)?$/.test(text))
      seen.notIso ??= text;
    return true;
  }
}

export function readCompactDate(digits: string): string | undefined {
  const [, year, month, day] = /^((?:19|20)\d\d)(\d\d)(\d\d)$/.exec(digits) ?? [];
  return year && month && day ? isoDate({ fields: [year, month, day] }, 'ymd') : undefined;
}

/** All that the evidence takes from a number besides its size, as one integer. -1 for a long or a fine one. */
function shapeOf(value: number, decimals: number): number {
  const size = Math.abs(value);
  for (let scale = 0, power = 1; scale <= PLAIN_SCALE && size * power < 1e13; scale++, power *= 10) {
    if (Math.round(size * power) / power !== size) continue;
    let whole = 0;
    for (let least = 1; least <= size; least *= 10) whole++;
    return ((((decimals + 1) << 3) | scale) << 5) | (whole << 1) | (size > 1 ? 1 : 0);
  }
  return -1;
}

function scaleOf(plain: string): number {
  const point = plain.indexOf('.');
  return point < 0 ? 0 : plain.length - point - 1;
}

function measure(digits: Digits, plain: string): void {
  const scale = scaleOf(plain);
  digits.scale = Math.max(digits.scale, scale);
  digits.whole = Math.max(digits.whole, plain.length - (scale && scale + 1) - Number(plain[0] === '-'));
  if (plain.length > 15 && digits.fitsDouble) {
    const value = Number(plain);
    digits.fitsDouble = String(value) === plain || scale > 100 || value.toFixed(scale) === plain;
  }
}

/** What one value looks like, with no column to compare it with. */
export function kindOf(cell: string | number): Kind {
  if (typeof cell === 'number') return 'number';
  if (isMissingMark(cell)) return 'missing';
  if (!mayBeValue(cell)) return readBoolean(cell) === undefined ? 'text' : 'boolean';
  if (readNumber(cell, '.') ?? readNumber(cell, ',')) return 'number';
  if (splitDate(cell)) return 'date';
  return readTime(cell) ? 'time' : 'text';
}

import { type DateOrder, isoDate, readTime, splitDate } from './dates.ts';
import { readCompactDate } from './evidence.ts';
import { type DecimalMark, readNumber } from './numbers.ts';
import { timestampOfSerial } from './serial-dates.ts';
import { readBoolean } from './text.ts';

/** `styled` numbers have more than digits, a minus and the mark; `marked` says that the mark was seen at all. */
export type NumberReading = { kind: 'number'; mark: DecimalMark; unit?: string; styled: boolean; marked: boolean };

/** `numbers` says how a column of bare numbers holds its dates. */
export type DateReading = {
  kind: 'date';
  order: DateOrder;
  firstYear: number;
  example: string;
  numbers?: 'compact' | 'serial';
};

/** `undecided` is an example of dates whose order is unknown; `empty` means that no value was seen. */
export type TextReading = { kind: 'text'; undecided?: string; empty?: boolean };

export type Spelling = NumberReading | DateReading | TextReading | { kind: 'time' } | { kind: 'boolean' };

/** How to read every value of one column. */
export type Reading = Spelling & { sqlType: string; missing: string[] };

/** Gives a cell as text that the engine casts without guessing: null if missing, undefined if it does not fit. */
export function converterFor(reading: Reading): (cell: string | number) => string | null | undefined {
  const missing = new Set(reading.missing);
  const convert = valueConverter(reading);
  return missing.size ? (cell) => (missing.has(String(cell)) ? null : convert(cell)) : convert;
}

function valueConverter(reading: Reading): (cell: string | number) => string | undefined {
  switch (reading.kind) {
    case 'text':
      return String;
    case 'number':
      return (cell) => readNumber(cell, reading.mark);
    case 'time':
      return (cell) => readTime(String(cell));
    case 'boolean':
      return (cell) => readFlag(String(cell))?.toString();
    case 'date':
      return (cell) => {
        const iso = readDate(String(cell), reading);
        return reading.sqlType === 'DATE' ? iso?.slice(0, 10) : iso?.length === 10 ? `${iso} 00:00:00` : iso;
      };
  }
}

/** The short forms are read only where the user has said that the column is boolean. */
function readFlag(text: string): boolean | undefined {
  if (/^(1|y|yes|t|是)$/i.test(text)) return true;
  return /^(0|n|no|f|否)$/i.test(text) ? false : readBoolean(text);
}

function readDate(text: string, { order, firstYear, numbers }: DateReading): string | undefined {
  const written = splitDate(text);
  if (written) return isoDate(written, order, firstYear);
  if (numbers === 'compact') return readCompactDate(text);
  return numbers && timestampOfSerial(Number(readNumber(text, '.') ?? readNumber(text, ',')));
}

import { timestampOfSerial } from '../../values/serial-dates.ts';
import type { RawCell } from '../../values/text.ts';

/** What a number format says about the number's meaning. `digits` is the width of a code such as a postcode. */
export type CellFormat = {
  kind: 'date' | 'timestamp' | 'time' | 'duration' | 'number';
  unit?: string;
  digits?: number;
};

/** The built-in formats that matter here, those of the East Asian editions included. */
function builtInCode(id: number): string {
  if (id === 9 || id === 10) return '0%';
  if (id === 22) return 'y h';
  if (id === 46) return '[h]';
  if ((id >= 18 && id <= 21) || (id >= 45 && id <= 47) || id === 32 || id === 33) return 'h';
  return (id >= 14 && id <= 17) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? 'y' : '';
}

export function cellFormat(id: number, written = builtInCode(id)): CellFormat {
  const code =
    written.replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|General|Standard|AM\/PM/gi, '').split(';')[0] ?? '';
  const letters = /#|(?<!s\.0*)0/i.test(code) ? '' : code;
  const clock = /[hs]/i.test(letters);
  if (/[yd]/i.test(letters) || (/m/i.test(letters) && !clock)) return { kind: clock ? 'timestamp' : 'date' };
  if (/\[[hms]/i.test(code)) return { kind: 'duration', unit: 'hours' };
  if (clock) return { kind: 'time' };
  if (/^0{3,}$/.test(code)) return { kind: 'number', digits: code.length };
  return { kind: 'number', unit: code.includes('%') ? '%' : /[$€£¥₹]/.exec(written.replaceAll('[$', ''))?.[0] };
}

/** The value of a numeric cell, as its format means it. */
export function numericCell(stored: string, { kind, digits }: CellFormat, from1904: boolean): RawCell {
  const value = Number(stored);
  if (Number.isNaN(value) || /^-?\d{16,}$/.test(stored)) return stored;
  if (kind === 'duration') return Number((value * 24).toFixed(6));
  if (kind === 'time' && value >= 0 && value < 1) return timestampOfSerial(value)?.slice(11) ?? value;
  if (kind === 'date' || kind === 'timestamp') {
    const moment = value >= 0 ? timestampOfSerial(value, from1904) : undefined;
    return (kind === 'date' ? moment?.replace(' 00:00:00', '') : moment) ?? value;
  }
  if (digits && /^\d+$/.test(stored) && stored.length < digits) return stored.padStart(digits, '0');
  // A spreadsheet works to 15 digits. What a formula leaves beyond them, as in 0.30000000000000004, it never shows.
  const rounded = stored.length > 15 ? Number(value.toPrecision(15)) : value;
  return String(rounded).length < 13 ? rounded : value;
}

import { decimalScale } from '../column-type.ts';
import { quoteText } from '../sql-text.ts';

import { groupedPattern } from './numbers.ts';
import type { DateReading, NumberReading, Reading, TextReading } from './reading.ts';
import { REPLACEMENTS, STABLE_CHARACTERS, TEXT_MARKS } from './text.ts';

/**
 * A column's usual spelling, for the engine to convert at its own speed. `value` is right for the values that pass
 * `fits`, and those mean the same to `converterFor`; any other value is for the loader to judge.
 */
export type ReadingSql = { fits: string; value: string };

const FEW_VALUES = 8;
/** What JavaScript's `trim` removes. */
const WHITE_SPACE =
  ' \t\n\v\f\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000';

/** `raw` is the cell's text, and `marks` would be missing values among text. Undefined for a spelling that the engine has no quick way to read. */
export function readingSql(reading: Reading, raw: string, marks: string[]): ReadingSql | undefined {
  const usual = usualSpelling(reading, raw, marks);
  if (!usual || !reading.missing.length) return usual;
  const missing = `${raw} IN (${reading.missing.map(quoteText).join(', ')})`;
  return { fits: `(${missing} OR ${usual.fits})`, value: `CASE WHEN ${missing} THEN NULL ELSE ${usual.value} END` };
}

/** A quicker test that spares most of a text column both check and cleaning. `values` are those of the sample. */
export function plainTextSql(reading: Reading, raw: string, values: string[], marks: string[]): string | undefined {
  if (reading.kind !== 'text' || reading.empty || reading.undecided) return undefined;
  if (values.length && values.length <= FEW_VALUES) return `${raw} IN (${values.map(quoteText).join(', ')})`;
  // No mark for a missing value starts like this.
  const start = `(?:[0-9A-MO-Za-mo-z${STABLE_CHARACTERS.replace('!-~', '')}]|[Nn][b-tv-z0-9B-TV-Z])`;
  const plain = matches(raw, `${start}(?:[ \\t\\n${STABLE_CHARACTERS}]*[${STABLE_CHARACTERS}])?`);
  const ownMarks = marks.filter((mark) => !TEXT_MARKS.includes(mark));
  return ownMarks.length ? `${plain} AND ${raw} NOT IN (${ownMarks.map(quoteText).join(', ')})` : plain;
}

function usualSpelling(reading: Reading, raw: string, marks: string[]): ReadingSql | undefined {
  const cast = `${raw}::${reading.sqlType}`;
  switch (reading.kind) {
    case 'text':
      return textSql(reading, raw, marks);
    case 'number':
      return numberSql(reading, reading.sqlType, raw);
    case 'date':
      return dateSql(reading, reading.sqlType, raw);
    case 'time':
      return { fits: matches(raw, '(?:[01]?\\d|2[0-3]):[0-5]\\d(?::[0-5]\\d(?:\\.\\d{1,6})?)?'), value: cast };
    case 'boolean':
      return { fits: `lower(${raw}) IN ('true', 'false')`, value: cast };
  }
}

function matches(raw: string, pattern: string): string {
  return `regexp_full_match(${raw}, ${quoteText(pattern)})`;
}

function charactersSql(text: string): string {
  return [...text].map((char) => `chr(${char.codePointAt(0)})`).join(' || ') || `''`;
}

function textSql({ empty, undecided }: TextReading, raw: string, marks: string[]): ReadingSql {
  if (empty) return { fits: 'false', value: raw };
  const visible = REPLACEMENTS.reduce(
    (text, [from, to]) => `replace(${text}, ${charactersSql(from)}, ${charactersSql(to)})`,
    raw,
  );
  const value = `nullif(trim(nfc_normalize(${visible}), ${quoteText(WHITE_SPACE)}), '')`;
  if (undecided) return { fits: matches(raw, '(?:0?[1-9]|1[0-2])[-/.](?:0?[1-9]|1[0-2])[-/.].*'), value };

  const unmarked = marks.length ? ` AND ${raw} NOT IN (${marks.map(quoteText).join(', ')})` : '';
  return { fits: `(NOT prefix(${raw}, '="')${unmarked})`, value };
}

function numberSql(
  { mark, unit, styled, marked }: NumberReading,
  sqlType: string,
  raw: string,
): ReadingSql | undefined {
  const point = mark === '.' ? '\\.' : ',';
  const plain = mark === '.' ? raw : `replace(${raw}, ',', '.')`;
  if (sqlType === 'DOUBLE') {
    // Up to 17 digits after any leading zeros, which is all that a double holds.
    const number = `-?(?:0|[1-9]\\d*)(?:${point}\\d+)?`;
    const short = `strlen(ltrim(${plain}, '-0.')) <= 18`;
    const fits = `(${matches(raw, number)} AND ${short} OR ${matches(raw, `${number}[eE][-+]\\d\\d?`)})`;
    return styled ? undefined : { fits, value: `${plain}::DOUBLE` };
  }
  const scale = decimalScale(sqlType) ?? 0;
  const width = sqlType.includes('38') ? 38 : 18;
  const written = unit === '%' ? scale - 2 : scale;
  if (written < 0) return undefined;
  // Among whole numbers, a late 2.000 may be two or two thousand.
  const fraction = marked ? `(?:${point}${written ? `\\d{1,${written}}0*` : '0+'})?` : '';
  const whole = `0|[1-9]\\d{0,${width - scale - 1}}`;
  if (!styled) return { fits: matches(raw, `-?(?:${whole})${fraction}`), value: `${plain}::${sqlType}` };

  const sign = unit?.replace(/[$.]/g, '\\$&');
  const body = `(?:${whole}|${groupedPattern(mark).replaceAll(' ', '[ \u00a0\u202f]')})${fraction}`;
  const after = `${body}[ \u00a0]?${sign}`;
  const amount = !sign ? body : unit === '%' ? after : `(?:${sign} ?-?${body}|${after}|${body})`;
  const digits = `replace(regexp_replace(${unit ? `replace(${raw}, ${quoteText(unit)}, '')` : raw}, '[^0-9${mark}]', '', 'g'), ',', '.')`;
  const size = unit === '%' ? `(${digits}::DECIMAL(38,${written}) * 0.01)` : digits;
  const zero = /^[$€£¥]$/.test(unit ?? '') ? matches(raw, `${sign} *-|- *${sign}`) : 'false';
  return {
    fits: `(${matches(raw, `-?${amount}|\\(${amount}\\)|${amount}-`)} AND TRY_CAST(${digits} AS ${sqlType}) IS NOT NULL OR ${zero})`,
    value: `(CASE WHEN ${zero} THEN 0::${sqlType} WHEN regexp_matches(${raw}, '[-(]') THEN -${size}::${sqlType} ELSE ${size}::${sqlType} END)`,
  };
}

const ISO_DAY = '\\d{4}-\\d\\d-\\d\\d';
const ISO_CLOCK = '(?:[ T](?:[01]\\d|2[0-3]):\\d\\d(?::\\d\\d(?:\\.\\d{1,6}0*)?)?Z?)?';

/** strptime alone is lax about the width of its fields. */
const FIELD_PATTERNS: Record<string, string> = {
  '%Y': '[1-9]\\d{3}',
  '%y': '\\d\\d',
  '%m': '\\d\\d?',
  '%d': '\\d\\d?',
  '%b': '[A-Za-z]+',
  '%H': '\\d\\d?',
  '%I': '\\d\\d?',
  '%M': '\\d\\d',
  '%S': '\\d\\d',
  '.%f': '(?:\\.\\d{1,6})?',
  '%p': '[AaPp][Mm]',
  '%z': '[-+]\\d\\d(?::?\\d\\d)?',
};

function dateSql(
  { order, firstYear, example, numbers }: DateReading,
  sqlType: string,
  raw: string,
): ReadingSql | undefined {
  if (numbers === 'serial') return undefined;
  if (new RegExp(`^${ISO_DAY}${ISO_CLOCK}$`).test(example)) {
    const shape = sqlType === 'DATE' ? `strlen(${raw}) = 10` : matches(raw, ISO_DAY + ISO_CLOCK);
    const fits = `coalesce(${shape} AND TRY_CAST(${raw} AS ${sqlType}) >= '1000-01-01', false)`;
    return { fits, value: `${raw}::${sqlType}` };
  }
  if (numbers) {
    const day = `try_strptime(${raw}, '%Y%m%d')`;
    return { fits: `(${matches(raw, '(?:19|20)\\d{6}')} AND ${day} IS NOT NULL)`, value: `${day}::${sqlType}` };
  }
  const format = formatOf(example, order);
  if (!format) return undefined;
  // With an offset, the engine rolls 31 September over into October, so the day is checked by itself.
  const zoned = format.endsWith('%z');
  if (zoned && !format.startsWith('%Y-%m-%d')) return undefined;
  const formats = [...new Set([format, format.replace('.%f', ''), format.replace('%b', '%B')])];
  const parsed = `try_strptime(${raw}, [${formats.map(quoteText).join(', ')}])`;
  const shape = format.replace(/\.%f|%.|[.()[\]*+?^$|\\{}]/g, (part) => FIELD_PATTERNS[part] ?? `\\${part}`);
  const day = zoned ? ` AND TRY_CAST(left(${raw}, 10) AS DATE) IS NOT NULL` : '';
  // The engine has its own century for two-digit years.
  const centuries = `ceil((${firstYear} - year(${parsed})) / 100)::INTEGER`;
  const value = format.includes('%y') ? `${parsed} + to_centuries(${centuries})` : parsed;
  return { fits: `(${matches(raw, shape)} AND ${parsed} IS NOT NULL${day})`, value: `(${value})::${sqlType}` };
}

/** The strptime format of an example, whose fields are in this order unless its spelling says otherwise. */
function formatOf(example: string, assumed: DateReading['order']): string | undefined {
  const [, day = '', clock = ''] = /^(.*?)((?:,? |T)\d{1,2}:\d\d.*)?$/.exec(example) ?? [];
  const named = /[a-z]{3}/i.exec(day);
  const order = /^\d{4}/.test(day) ? 'ymd' : named ? (named.index === 0 ? 'mdy' : 'dmy') : assumed;
  let field = 0;
  const dayFormat = day.replace(/\d+|[a-z]+/gi, (part) => {
    const unit = order[field++];
    return unit === 'y' ? (part.length === 4 ? '%Y' : '%y') : unit === 'd' ? '%d' : /\d/.test(part) ? '%m' : '%b';
  });
  const clockFormat = clock
    .replace(
      /\d{1,2}:\d\d(:\d\d)?(\.\d+)?/,
      (_, seconds, fraction) =>
        `${/[ap]m/i.test(clock) ? '%I' : '%H'}:%M${seconds ? ':%S' : ''}${fraction ? '.%f' : ''}`,
    )
    .replace(/[ap]m/i, '%p')
    .replace(/[-+]\d\d(:?\d\d)?$/, '%z');
  return field === 3 ? dayFormat + clockFormat : undefined;
}

import { groupDigits } from '../../protocol/format-cell.ts';

/** A cell as its format gave it: only workbooks, JSON and databases have numbers of their own. */
export type RawCell = string | number | null;

/** Visible characters that normalising leaves alone: ASCII, and the plain letters of the commonest scripts. */
export const STABLE_CHARACTERS = '!-~\u00a1-\u02af\u0410-\u044f\u3041-\u3096\u30a1-\u30fc\u4e00-\u9fff\uac00-\ud7a3';
const CLEAN = new RegExp(`^[${STABLE_CHARACTERS}](?:[ ${STABLE_CHARACTERS}]*[${STABLE_CHARACTERS}])?$`);

/** Padding, end-of-file and byte-order marks, no-break spaces, and line ends. */
export const REPLACEMENTS: [from: string, to: string][] = [
  ['\0', ''],
  ['\x1a', ''],
  ['\ufeff', ''],
  ['\u00a0', ' '],
  ['\r\n', '\n'],
  ['\r', '\n'],
];

/** Removes the differences that a reader cannot see. An empty cell is null. */
export function cleanCell(cell: RawCell | undefined): RawCell {
  if (typeof cell !== 'string') return cell ?? null;
  if (cell === '') return null;
  // Exporters write ="007" to keep a spreadsheet from dropping the zeros.
  if (CLEAN.test(cell)) return cell[0] === '=' ? cell.replace(/^="([^"]*)"$/, '$1') || null : cell;
  const visible = REPLACEMENTS.reduce((text, [from, to]) => text.replaceAll(from, to), cell);
  return visible.normalize('NFC').trim() || null;
}

/** A copy that does not hold on to the whole piece of the file that the text was cut from. */
export function detached(text: string): string {
  // V8 copies shorter cuts by itself.
  return text.length < 13 ? text : ` ${text}`.slice(1);
}

const SPREADSHEET_ERRORS = '#N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #CALC! #NV #WERT! #BEZUG!'.split(
  ' ',
);

/** Marks that stand for a missing value even among words. */
export const TEXT_MARKS = [
  ...'NULL null (null) NA N/A n/a NaN nan \\N <NA> - -- – — ?'.split(' '),
  ...SPREADSHEET_ERRORS,
];

const NON_VALUES =
  'none|nil|nat|missing|unknown|undefined|(blank)|n.a.|n.a|n.d.|n/d|k.a.|.|..|...|…|---|−|－|/|:|inf|-inf|+inf|infinity|-infinity|无|暂无|缺失|なし';
const ALL_MARKS = new Set([...TEXT_MARKS, ...NON_VALUES.split('|')].map((mark) => mark.toLowerCase()));

/** Whether this stands for a missing value in a column of numbers or dates. */
export function isMissingMark(text: string): boolean {
  // Most cells are numbers, and none of these marks starts like one.
  if (text >= '1' && text < ':') return false;
  return (
    text.length <= 19 &&
    (ALL_MARKS.has(text.toLowerCase()) || /^(?:0000-00-00(?: 00:00:00)?|00[./]00[./]0000)$/.test(text))
  );
}

const BOOLEANS = new Map([
  ...['true', 'wahr', 'vrai', 'verdadero'].map((word) => [word, true] as const),
  ...['false', 'falsch', 'faux', 'falso'].map((word) => [word, false] as const),
]);

export function readBoolean(text: string): boolean | undefined {
  return text.length <= 9 ? BOOLEANS.get(text.toLowerCase()) : undefined;
}

/** A value as a message quotes it. */
export function shown(value: RawCell | undefined): string {
  const text = String(value ?? '').replace(/[\s\p{Cc}]+/gu, ' ');
  return `"${text.length > 60 ? `${text.slice(0, 57)}…` : text}"`;
}

export function shownList(values: RawCell[], most = 5): string {
  const rest = values.length > most ? ` and ${values.length - most} more` : '';
  return values.slice(0, most).map(shown).join(', ') + rest;
}

export function counted(count: number, noun: string): string {
  return `${groupDigits(String(count))} ${noun}${count === 1 ? '' : 's'}`;
}

import type { LoadOptions } from '../../../protocol/load-options.ts';
import { Problem } from '../../../protocol/problem.ts';
import { kindOf } from '../../values/evidence.ts';
import type { Row } from '../load-job.ts';
import { type Dialect, RowSplitter } from './split-rows.ts';

/** In the order that wins a tie: commas also occur inside numbers and text. */
const DELIMITERS = ['\t', ';', '|', ',', '，', '\x1f', '\x01'];
const NAMED_DELIMITERS: Record<string, string> = { tab: '\t', '\\t': '\t', space: ' ', none: '' };
const SNIFFED_CHARACTERS = 32 * 1024;

export const SEPARATOR_LINE = /^"?sep=(.)"?[^\w\r\n]*(?:\r\n?|\n)/i;

type Trial = { dialect: Dialect; rows: Row[]; strays: number };

/** Finds the dialect under which the start of the file is most evenly a table. */
export function sniffDialect(text: string, options: LoadOptions, fileName: string): Dialect {
  const lineEnd = text.slice(SNIFFED_CHARACTERS).search(/[\r\n]/);
  const head = lineEnd < 0 ? text : text.slice(0, SNIFFED_CHARACTERS + lineEnd);
  const given = options.delimiter ?? SEPARATOR_LINE.exec(head)?.[1];
  const quotings = quotingsOf(head, options);
  const tryDelimiter = (delimiter: string): Trial =>
    quotings
      .map((quoting) => split(head, { delimiter, ...quoting }, options.skip_rows))
      .reduce((best, trial) => (score(trial) > score(best) ? trial : best));
  if (given !== undefined) return tryDelimiter(NAMED_DELIMITERS[given] ?? given).dialect;
  const trials = DELIMITERS.filter((delimiter) => head.includes(delimiter))
    .map(tryDelimiter)
    .filter(isTable);
  const numeric = (trial: Trial): number => Number(hasNumberColumn(usualRows(trial)));
  const best = trials.sort((a, b) => score(b) - score(a) || numeric(b) - numeric(a))[0];
  if (best) return best.dialect;
  if (!/[^\s,;|]/.test(head)) return tryDelimiter(head.trim()[0] ?? '').dialect;
  const rare = (/\.csv$/i.test(fileName) ? ['~', '^'] : ['~', '^', ' ', '  ', ':'])
    .map(tryDelimiter)
    .find(isEvenWithNumbers);
  return (rare ?? tryDelimiter('')).dialect;
}

function quotingsOf(head: string, { quote, escape: given }: LoadOptions): Omit<Dialect, 'delimiter'>[] {
  const singles = (head.match(/(?:^|[,;\t|]) ?'[^'\n]*'(?=[,;\t|]|$)/gm)?.length ?? 0) * 2;
  const mostlySingle = singles > 2 && singles > head.split('"').length && singles * 2 > head.split("'").length;
  const mark = quote ?? (mostlySingle ? "'" : '"');
  const doubled = { quote: mark, escape: mark };
  const backslashed = { quote: mark, escape: '\\' };
  if (!mark || given) return [mark && given === 'backslash' ? backslashed : doubled];
  return head.includes(`\\${mark}`) ? [doubled, backslashed] : [doubled];
}

function split(head: string, dialect: Dialect, skip = 0): Trial {
  const splitter = new RowSplitter(dialect, '');
  try {
    const rows = splitter
      .push(`${head}\n\n`, head.length < SNIFFED_CHARACTERS)
      .filter(({ line, cells }) => line > skip && cells.join('').trim());
    return { dialect, rows, strays: splitter.strays };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    // The real reading will say where the quote is; here the other rows still show the delimiter.
    const unquoted = split(head, { ...dialect, quote: '', escape: '' }, skip);
    // Tab-separated text often has no quoting at all.
    return dialect.delimiter === '\t' ? unquoted : { ...unquoted, dialect, strays: 1 };
  }
}

/** The rows that have the most usual number of fields, among those that have several. */
function usualRows({ rows }: Trial): Row[] {
  const byWidth = new Map<number, Row[]>();
  for (const row of rows) {
    if (row.cells.length > 1) byWidth.get(row.cells.length)?.push(row) ?? byWidth.set(row.cells.length, [row]);
  }
  return [...byWidth.values()].sort((a, b) => b.length - a.length)[0] ?? [];
}

function score(trial: Trial): number {
  const { rows, strays } = trial;
  const split = rows.filter(({ cells }) => cells.length > 1).length;
  return (usualRows(trial).length + 2 * split - Math.min(strays, rows.length) / 2) / Math.max(1, rows.length);
}

function isTable(trial: Trial): boolean {
  const { rows, dialect } = trial;
  if ((rows[0]?.cells.length ?? 0) > 1) return true;
  const usual = usualRows(trial);
  // One column of 1,5 or of "Jan 5, 2024" under its name.
  if (dialect.delimiter === ',' && usual.every(({ cells }) => kindOf(cells.join(',').trim()) !== 'text')) return false;
  const spaced = usual.every(({ cells }) => cells.length === 2 && String(cells[1]).startsWith(' '));
  return usual.length > 1 && (hasNumberColumn(usual) || (usual.length * 2 >= rows.length && !spaced));
}

function isEvenWithNumbers(trial: Trial): boolean {
  const { rows } = trial;
  const header = rows[0]?.cells.every((cell) => kindOf(String(cell)) === 'text');
  const whole = rows.some(({ cells }) => kindOf(cells.join(trial.dialect.delimiter)) !== 'text');
  // R leaves the column of row numbers out of the header.
  const numbered = rows.every(({ cells }, at) => !at || cells[0] === String(at));
  const even = usualRows(trial).length >= rows.length - Number(numbered);
  return rows.length > 2 && even && Boolean(header) && !whole && hasNumberColumn(rows);
}

function hasNumberColumn(rows: Row[]): boolean {
  const body = rows.slice(1, 20);
  return (rows[0]?.cells ?? []).some((_, at) =>
    body.every(({ cells }) => kindOf(String(cells[at]).trim()) === 'number'),
  );
}

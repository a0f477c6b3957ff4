import { isUtf8 } from 'node:buffer';
import { stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Problem } from '../../../protocol/problem.ts';
import type { Profile, StoredColumn, StoredTable } from '../../cache/profile.ts';
import { Tally } from '../../catalog/column-stats.ts';
import { LIMITS } from '../../limits.ts';
import { quoteText } from '../../sql-text.ts';
import { decideReadings, forcedType } from '../../values/decide-readings.ts';
import { Evidence } from '../../values/evidence.ts';
import { converterFor, type Reading } from '../../values/reading.ts';
import { readingSql } from '../../values/reading-sql.ts';
import { cleanCell } from '../../values/text.ts';
import { describeColumn, nameColumns, spellingNotes } from '../describe-columns.ts';
import type { Layout } from '../grid/find-layout.ts';
import { bodyFilter, layoutOf } from '../grid/import-grid.ts';
import { fillOf } from '../grid/row-shape.ts';
import { totalLabel } from '../grid/totals.ts';
import type { LoadJob, Row } from '../load-job.ts';
import { encodingNotes, findEncoding, isGzip, readRange, readText, UTF8 } from './decode.ts';
import { headOf, textGrid } from './read-text-table.ts';
import { sniffDialect } from './sniff-dialect.ts';
import { type Dialect, RowSplitter } from './split-rows.ts';

const HEAD_BYTES = 48 * 1024;
const PIECES = 40;
const PIECE_BYTES = 4 * 1024;
const ROWS_IN_PIECE = 12;
const UNPACKED = 'unpacked.csv';

/**
 * Profiles a large text file from pieces spread over it, and leaves the reading to the engine, which checks every
 * value that it converts. Undefined where the pieces show something that only reading every row can handle.
 */
export async function sampleLargeText(job: LoadJob): Promise<StoredTable | undefined> {
  const packed = await isGzip(job.path);
  const plain =
    !packed && !job.options.encoding && (await piecesOf(job.path, PIECE_BYTES)).every((piece) => isUtf8(piece));
  const encoding = plain ? UTF8 : await findEncoding(job);
  if (!packed && encoding === UTF8) return sampleText(job);
  await writeFile(join(job.folder, UNPACKED), readText(job, encoding));
  const table = await sampleText(job, UNPACKED);
  return table && { ...table, notes: [...encodingNotes(job, encoding), ...table.notes] };
}

/** `file` is a UTF-8 copy in the job's folder. `lateValues` are judged along with the sample. */
export async function sampleText(
  source: LoadJob,
  file?: string,
  lateValues: Profile['lateValues'] = [],
): Promise<StoredTable | undefined> {
  const job = { ...source, path: file ? join(source.folder, file) : source.path };
  const sample = await takeSample(job);
  if (!sample) return undefined;
  const { layout, dialect, rows } = sample;
  const { options } = job;
  const kept = [...layout.names.keys()].filter(
    (at) => layout.names[at] || rows.some(({ cells }) => (cells[at] ?? null) !== null),
  );
  const named = nameColumns(kept.map((at) => layout.names[at] ?? ''));
  const witnesses = kept.map((at, index) => {
    const name = named.names[index] ?? '';
    const evidence = new Evidence(options.missing);
    const values = rows.map(({ cells }) => cells[at] ?? null);
    const late = lateValues.flatMap(([column, value]) => (column === name ? [cleanCell(value)] : []));
    for (const value of [...values, ...late]) if (value !== null) evidence.add(value);
    return { name, evidence, values, raw: sample.padded ? `nullif(trim(c${at}), '')` : `c${at}` };
  });
  const { readings, notes } = decideReadings(witnesses, options, dialect.delimiter);
  const columns: StoredColumn[] = [];
  for (const [index, witness] of witnesses.entries()) {
    const reading = readings[index] as Reading;
    const marks = options.missing ?? (forcedType(options, witness.name) === 'text' ? [] : undefined);
    const sql = readingSql(reading, witness.raw, marks);
    if (!sql) return undefined;
    const tally = new Tally();
    const convert = converterFor(reading);
    for (const value of witness.values) tally.add(value === null ? null : (convert(value) ?? null));
    const column = describeColumn(witness, reading, { tally, exact: false, select: sql.value });
    columns.push({ ...column, check: { raw: witness.raw, fits: sql.fits } });
  }
  const settings = [
    `columns = {${layout.names.map((_, at) => `c${at}: 'VARCHAR'`).join(', ')}}`,
    `auto_detect = false, header = false, skip = ${layout.firstLine - 1}, max_line_size = ${LIMITS.rowCharacters / 8}`,
    `delim = ${quoteText(dialect.delimiter || '\x1f')}, quote = ${quoteText(dialect.quote)}, escape = ${quoteText(dialect.escape)}`,
    `compression = 'none', buffer_size = ${2 ** 23}`,
  ];
  return {
    rowCount: sample.rowCount,
    rowCountExact: false,
    scan: { reader: 'read_csv', file, settings },
    oddRow: oddRowSql(layout, rows, kept),
    columns,
    notes: [...layout.notes, ...named.notes, ...notes, ...spellingNotes(columns)],
  };
}

/** The head, then whole lines from even steps through the file, the last of which end with it. */
async function piecesOf(path: string, bytes: number): Promise<Buffer[]> {
  const { size } = await stat(path);
  const starts = Array.from({ length: PIECES }, (_, at) =>
    Math.max(0, Math.floor(((size - bytes) * (at + 1)) / PIECES)),
  );
  const pieces = await Promise.all([
    readRange(path, 0, Math.max(HEAD_BYTES, bytes)),
    ...starts.map((start) => readRange(path, start, bytes)),
  ]);
  return pieces.map((piece, at) =>
    piece.subarray(at && piece.indexOf('\n') + 1, at === PIECES ? undefined : piece.lastIndexOf('\n') + 1 || undefined),
  );
}

type Sample = { layout: Layout; dialect: Dialect; rows: Row[]; rowCount: number; padded: boolean };

async function takeSample(job: LoadJob): Promise<Sample | undefined> {
  const head = await headOf(job, UTF8);
  const dialect = sniffDialect(head, job.options, job.name);
  const headRows = new RowSplitter(dialect, job.name).push(head);
  const padded = headRows.slice(-20).some(({ cells }) => cells.some((cell) => /^ | $/.test(String(cell))));
  const grid = textGrid(
    async function* () {
      yield headRows;
    },
    head,
    dialect,
    job,
  );
  const layout = await layoutOf({ ...grid, afterLine: job.options.skip_rows ?? grid.afterLine }, job);
  const first = headRows.findIndex(({ line }) => line === layout?.firstLine);
  // The engine skips lines, not rows, and knows nothing of runs of spaces.
  if (!layout || first !== layout.firstLine - 1 || dialect.delimiter === ' ' || job.options.skip_footer)
    return undefined;

  const width = layout.names.length;
  const lineBytes = head.length / headRows.length;
  const [, ...pieces] = await piecesOf(job.path, Math.max(PIECE_BYTES, Math.ceil(lineBytes * ROWS_IN_PIECE)));
  const spread = pieces.map((piece) => rowsOfPiece(piece.toString(), dialect, width));
  const rows = [...headRows.slice(first, first + 300), ...spread.flat()].filter(
    ({ cells }) => cells.length > 1 || cells[0],
  );
  for (const row of rows) Object.assign(row, { line: layout.firstLine, cells: row.cells.map(cleanCell) });
  if (
    !spread.at(-1)?.length ||
    rows.some(({ cells }) => cells.length < width || !fillOf(cells) || fillOf(cells.slice(width)))
  )
    return undefined;
  const filter = bodyFilter(layout, grid, job);
  if (filter.take(rows).length + filter.end().length < rows.length || mayHaveTotals(rows, layout, job))
    return undefined;

  const sampledBytes = pieces.reduce((sum, piece, at) => sum + (spread[at]?.length ? piece.length : 0), 0);
  const rowCount = Math.round(((await stat(job.path)).size * spread.flat().length) / sampledBytes);
  return { layout, dialect, rows, rowCount, padded };
}

/** A piece can start inside a quoted value, and then its first lines are no rows. */
function rowsOfPiece(piece: string, dialect: Dialect, width: number): Row[] {
  const lines = piece.split('\n');
  const tries = dialect.quote && piece.includes(dialect.quote) ? Math.min(lines.length, 20) : 1;
  for (let skip = 0; skip < tries; skip++) {
    try {
      const splitter = new RowSplitter(dialect, '');
      const rows = splitter.push(`${lines.slice(skip).join('\n')}\n\n`);
      if (tries === 1) return rows;
      // The first row may be only the end of one, even with the right number of fields.
      if (rows[0]?.cells.length === width && !String(rows[0].cells[0]).endsWith(dialect.quote)) return rows.slice(1);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
    }
  }
  return [];
}

/** A labelled row that leaves usual cells blank, or stands at either end, has to be checked against the sums. */
function mayHaveTotals(rows: Row[], layout: Layout, { options }: LoadJob): boolean {
  if (options.totals === 'keep') return false;
  const labelled = rows.filter(({ cells }) => totalLabel(cells) !== undefined);
  const exact = ({ cells }: Row): boolean => /^(?:grand |sub-?)?total:?$/i.test(totalLabel(cells) ?? '');
  return labelled.some(
    (row) =>
      options.totals === 'drop' ||
      exact(row) ||
      fillOf(row.cells) < layout.usualFill ||
      row === rows[0] ||
      row === rows.at(-1),
  );
}

/** Blank rows, repeated headers and subtotals all show in a column that the sample always fills. */
function oddRowSql({ names, header }: Layout, rows: Row[], kept: number[]): string {
  const anchor = kept.find((at) => rows.every(({ cells }) => cells[at] !== null));
  const blank = (anchor === undefined ? kept : [anchor]).map((at) => `c${at} IS NULL`).join(' AND ');
  const labels = [header.at(-1)?.[anchor ?? 0] ?? 'Total', 'Total', 'Subtotal'].map((label) =>
    quoteText(String(label)),
  );
  const unnamed = [...names.keys()].filter((at) => !kept.includes(at)).map((at) => `c${at} IS NOT NULL`);
  return [...(names.length > 1 ? [`(${blank})`] : []), `c${anchor ?? 0} IN (${labels.join(', ')})`, ...unnamed].join(
    ' OR ',
  );
}

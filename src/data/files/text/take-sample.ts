import { stat } from 'node:fs/promises';
import { Problem } from '../../../protocol/problem.ts';
import type { Layout } from '../grid/find-layout.ts';
import { bodyFilter, filledRows, type Grid, layoutOf } from '../grid/import-grid.ts';
import { fillOf } from '../grid/row-shape.ts';
import { totalLabel } from '../grid/total-labels.ts';
import { lacksLabel } from '../grid/totals.ts';
import type { LoadJob, Row } from '../load-job.ts';
import { readRange, UTF8 } from './decode.ts';
import { headOf, textGrid } from './read-text-table.ts';
import { sniffDialect } from './sniff-dialect.ts';
import { type Dialect, RowSplitter } from './split-rows.ts';

/** What follows the last data row: its size, the rows labelled as totals, and notes on the rest. */
export type Tail = { bytes: number; totals: Row[]; notes: string[] };

/** `rowCount` is an estimate. `padded` means that fields have spaces around them. */
export type Sample = {
  layout: Layout;
  dialect: Dialect;
  rows: Row[];
  rowCount: number;
  padded: boolean;
  hasSubtotals: boolean;
  tail?: Tail;
};

const HEAD_BYTES = 48 * 1024;
const HEAD_ROWS = 300;
const PIECES = 40;
const PIECE_BYTES = 4 * 1024;
const ROWS_IN_PIECE = 12;

/** The head, then whole lines from even steps through the file, the last of which end with it. */
export async function piecesOf(path: string, bytes = PIECE_BYTES): Promise<Buffer[]> {
  const { size } = await stat(path);
  const starts = Array.from({ length: PIECES }, (_, at) =>
    Math.max(0, Math.floor(((size - bytes) * (at + 1)) / PIECES)),
  );
  const pieces = await Promise.all([
    readRange(path, 0, HEAD_BYTES),
    ...starts.map((start) => readRange(path, start, bytes)),
  ]);
  return pieces.map((piece, at) =>
    piece.subarray(at && piece.indexOf('\n') + 1, at === PIECES ? undefined : piece.lastIndexOf('\n') + 1 || undefined),
  );
}

/** Rows from all over a UTF-8 file. Undefined where they show a layout that the engine cannot be told. */
export async function takeSample(job: LoadJob): Promise<Sample | undefined> {
  const head = await headOf(job, UTF8);
  const dialect = sniffDialect(head, job.options, job.name);
  const headRows = new RowSplitter(dialect, job.name).push(head);
  const padded = headRows.slice(-20).some(({ cells }) => cells.some((cell) => /^ | $/.test(String(cell))));
  const gridOf = (rows: Row[]): Grid =>
    textGrid(
      async function* () {
        yield rows;
      },
      head,
      dialect,
      job,
    );
  const top = gridOf(headRows.slice(0, HEAD_ROWS));
  const layout = await layoutOf({ ...top, afterLine: job.options.skip_rows ?? top.afterLine }, job);
  const first = headRows.findIndex(({ line }) => line === layout?.firstLine);
  // The engine skips lines, not rows, and makes no sense of runs of spaces.
  const spaced = dialect.delimiter[0] === ' ' || (padded && head.includes(`  ${dialect.quote || '"'}`));
  if (!layout || first !== layout.firstLine - 1 || spaced) return undefined;

  const width = layout.names.length;
  const bytes = Math.max(PIECE_BYTES, Math.ceil((head.length / headRows.length) * ROWS_IN_PIECE));
  const pieces = (await piecesOf(job.path, bytes)).slice(1);
  const spread = pieces.map((piece) => rowsOfPiece(piece.toString(), dialect, width));
  const sampledBytes = pieces.reduce((sum, piece, at) => sum + (spread[at]?.length ? piece.length : 0), 0);
  const rowCount = Math.round(((await stat(job.path)).size * spread.flat().length) / sampledBytes);

  const ending = spread.at(-1) ?? [];
  const all = [...headRows.slice(first, HEAD_ROWS), ...spread.flat()];
  const lines = new Map(ending.map((row) => [row, row.line]));
  for (const row of all) row.line = layout.firstLine;
  const filter = bodyFilter(layout, top, job);
  const rows: Row[] = [];
  try {
    for await (const batch of filledRows({ ...gridOf(all), afterLine: 0 }))
      rows.push(...filter.take(batch), ...filter.end());
  } catch (error) {
    // Only reading from the start can tell the line.
    if (error instanceof Problem) return undefined;
    throw error;
  }
  const watchTotals = job.options.totals !== 'keep';
  const totals = watchTotals ? rows.splice(rows.findLastIndex(({ cells }) => totalLabel(cells) === undefined) + 1) : [];
  if (watchTotals && endsInBareRow(rows, layout)) totals.unshift(...rows.splice(-1));
  const last = all.indexOf(rows.at(-1) as Row);
  const isRow = ({ cells }: Row): boolean => cells.length > 1 || cells[0] !== null;
  const nothingLeftOut = all.slice(0, last + 1).filter(isRow).length === rows.length;
  if (!lines.has(all[last] as Row) || !nothingLeftOut) return undefined;

  const sample = {
    layout,
    dialect,
    rows,
    rowCount,
    padded,
    hasSubtotals: watchTotals && hasSubtotals(rows, layout, job),
  };
  const after = all.slice(last + 1);
  if (!after.some(isRow)) return sample;
  const tailLines = String(pieces.at(-1))
    .split('\n')
    .slice((lines.get(after[0] as Row) ?? 1) - 1);
  return { ...sample, tail: { bytes: Buffer.byteLength(tailLines.join('\n')), totals, notes: filter.notes } };
}

/** Whether the last row may be a total with no label: it alone lacks one, or it has only numbers. */
function endsInBareRow(rows: Row[], { names, typed }: Layout): boolean {
  const last = rows.at(-1);
  if (!last || !lacksLabel(last, names)) return false;
  const isBare = ({ cells }: Row): boolean => cells.every((cell, at) => cell === null || typed.get(at) === 'number');
  return rows.find((row) => lacksLabel(row, names)) === last || (isBare(last) && !rows.every(isBare));
}

/** A piece can start inside a quoted value, and then its first lines are no rows. */
function rowsOfPiece(piece: string, dialect: Dialect, width: number): Row[] {
  const lines = piece.split('\n');
  const tries = dialect.quote && piece.includes(dialect.quote) ? Math.min(lines.length, 20) : 1;
  for (let skip = 0; skip < tries; skip++) {
    try {
      const rows = new RowSplitter(dialect, '')
        .push(`${lines.slice(skip).join('\n')}\n\n`)
        .filter(({ line }) => line < lines.length - skip + Number(lines.at(-1) !== ''));
      if (tries === 1) return rows;
      // The first row may be only the end of one, even with the right number of fields.
      if (rows[0]?.cells.length !== width || String(rows[0].cells[0]).endsWith(dialect.quote)) continue;
      return rows.slice(1).map((row) => ({ ...row, line: row.line + skip }));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
    }
  }
  return [];
}

/** A labelled row that could be a total among the data has to be checked against the rows around it. */
function hasSubtotals(rows: Row[], layout: Layout, { options }: LoadJob): boolean {
  return rows.some(({ cells }, at) => {
    const label = totalLabel(cells);
    if (label === undefined) return false;
    return (
      options.totals === 'drop' ||
      at === 0 ||
      fillOf(cells) < layout.usualFill ||
      /^(?:grand |sub-?)?total:?$/i.test(label)
    );
  });
}

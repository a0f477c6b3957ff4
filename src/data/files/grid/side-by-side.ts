import { counted, type RawCell, shown } from '../../values/text.ts';
import type { Row, RowSource } from '../load-job.ts';
import { fillOf, firstCell, kindAt } from './row-shape.ts';
import { totalLabel } from './total-labels.ts';

/** The columns from `start` up to `end`. */
export type Block = { start: number; end: number };

/** Counts only the rows that fill several of the block's cells, and so are no title or footnote. */
type Extent = Block & { rows: number; lastLine: number; broken: boolean; header?: RawCell[]; second?: RawCell[] };

/**
 * Tells tables that stand side by side from one table with empty columns in it. Nothing is returned for the latter,
 * nor for a grid whose `head` shows no gap, which is not read at all.
 */
export async function findBlocks(head: Row[], rows: RowSource): Promise<{ blocks: Block[]; notes: string[] }> {
  const used: boolean[] = [];
  const mark = ({ cells }: Row): void => {
    for (let at = 0; at < cells.length; at++) if (cells[at] !== null) used[at] = true;
  };
  head.forEach(mark);
  if (runsOf(used).length < 2) return { blocks: [], notes: [] };
  for await (const batch of rows()) batch.forEach(mark);
  const extents = runsOf(used).map((run): Extent => ({ ...run, rows: 0, lastLine: 0, broken: false }));
  for await (const batch of rows()) for (const row of batch) for (const extent of extents) measure(extent, row);

  const first = extents.find(({ rows }) => rows > 1);
  const blocks = [{ start: 0, end: used.length }];
  const notes: string[] = [];
  for (const extent of extents) {
    if (!first || extent.start <= first.start || extent.broken) continue;
    const { start, header = [], second } = extent;
    const label = shown(firstCell(header));
    const hasValues = (cells: RawCell[]): boolean => cells.some((_, at) => /number|date/.test(kindAt(cells, at)));
    const named = second !== undefined && !hasValues(header.slice(0, 1));
    const labelled = named && kindAt(second, 0) !== 'number';
    const shorterOrAlike = extent.lastLine < first.lastLine || header[0] === first.header?.[0];
    if (extent === extents.at(-1) && extent.rows === 1 && kindAt(header, 0) === 'text' && hasValues(header)) {
      (blocks.at(-1) as Block).end = start;
      notes.push(`Skipped the cells beside the table, starting with ${label}.`);
    } else if ((named && extent.lastLine > first.lastLine) || (labelled && shorterOrAlike)) {
      (blocks.at(-1) as Block).end = start;
      blocks.push({ start, end: used.length });
    } else if (labelled && hasValues(second)) {
      notes.push(`The columns from ${label} on may be a table of their own, but were read as part of the same rows.`);
    }
  }
  if (blocks.length > 1)
    notes.push(`Found ${counted(blocks.length, 'table')} side by side, and loaded each by itself.`);
  return { blocks: blocks[0]?.end === used.length ? [] : blocks, notes };
}

/** The rows with every cell outside the block left blank. */
export function rowsIn({ start, end }: Block, rows: RowSource): RowSource {
  return async function* () {
    for await (const batch of rows()) {
      yield batch.map((row) => ({
        ...row,
        cells: Array.from(row.cells.slice(0, end), (cell, at) => (at < start ? null : cell)),
      }));
    }
  };
}

function runsOf(used: boolean[]): Block[] {
  const runs: Block[] = [];
  for (let at = 0; at < used.length; at++) {
    const last = runs.at(-1);
    if (used[at] && last?.end === at) last.end++;
    else if (used[at]) runs.push({ start: at, end: at + 1 });
  }
  return runs;
}

function measure(extent: Extent, row: Row): void {
  const cells = row.cells.slice(extent.start, extent.end);
  if (fillOf(cells) < 2 || (extent.rows && totalLabel(cells) !== undefined)) return;
  // Columns that only some rows fill leave holes, where a table of its own has none.
  if (extent.rows && row.line > extent.lastLine + 1) extent.broken = true;
  if (extent.rows) extent.second ??= cells;
  extent.header ??= cells;
  extent.rows++;
  extent.lastLine = row.line;
}

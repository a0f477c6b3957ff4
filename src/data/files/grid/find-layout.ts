import type { LoadOptions } from '../../../protocol/load-options.ts';
import { counted, type RawCell, shown, shownList } from '../../values/text.ts';
import type { Row } from '../load-job.ts';
import { headerNames, isGroupRow, isUnitsRow, namesAreValues, namesAreYears, startsWithData } from './header-rows.ts';
import {
  fillOf,
  firstCell,
  fitOf,
  isCaption,
  looksLikeData,
  looksLikeHeader,
  type Shape,
  shapeOf,
} from './row-shape.ts';

export type Layout = Shape & {
  /** Empty for a column without a name. */
  names: string[];
  header: RawCell[][];
  /** The data starts on this line. */
  firstLine: number;
  notes: string[];
};

export const HEAD_ROWS = 120;
const MOST_TITLE_ROWS = 100;
const MOST_DETAIL_ROWS = 40;

/** Finds the header among the first rows, which are cleaned and not blank. */
export function findLayout(rows: Row[], options: LoadOptions, delimiter?: string): Layout {
  const shape = shapeOf(rows);
  const head = options.header_rows === undefined ? withIndexNames(rows, shape) : rows;
  let top = options.skip_rows === undefined ? findTop(head, shape) : 0;
  let count = options.header_rows ?? countHeaderRows(head.slice(top), shape);
  const guessing = options.skip_rows === undefined && options.header_rows === undefined;
  while (guessing && count > 0 && count < 3 && isGroupRow(head[top - 1], head[top]))
    [top, count] = [top - 1, count + 1];
  if (options.skip_rows === undefined && count > 1 && !guessing && isGroupRow(head[top - 1], head[top])) top--;

  const notes: string[] = [];
  const header = head.slice(top, top + count);
  const body = head.slice(top + count);
  const names = count ? headerNames(header) : [];
  if (top)
    notes.push(
      `Skipped ${counted(top, 'row')} above the table, starting with ${shown(firstCell(head[0]?.cells ?? []))}.`,
    );
  if (count > 1) notes.push(`Joined ${count} header rows into the column names.`);
  if (!count && options.header_rows === undefined) {
    notes.push(
      'The first row looks like data, so the columns are named column1, column2 and so on. If it is a header, set the header_rows option to 1.',
    );
  }
  if (count && options.header_rows === undefined && body[0] && isUnitsRow(body[0].cells, shape)) {
    const units = body.shift()?.cells.filter((cell) => cell !== null) ?? [];
    notes.push(`Skipped a row of units below the header (${shownList([...new Set(units)])}).`);
  }
  const lowest = header.at(-1)?.cells ?? [];
  if (count > 2 && lowest[0] && fillOf(lowest) === 1) names[0] = firstCell(lowest);
  if (count > 1 && isIndexName(names, body)) names[0] = firstCell(body.shift()?.cells ?? []);
  if (
    count === 1 &&
    guessing &&
    fitOf(header[0]?.cells ?? [], shape).fitting &&
    !fitOf(header[0]?.cells ?? [], shape).foreign &&
    !namesAreYears(head.slice(top), shape)
  ) {
    notes.push('Took the numbers in the first row as column names. If they are data, set the header_rows option to 0.');
  }
  if (!count) names.push(...Array<string>(usualWidth(body)).fill(''));
  else if (hasRowNames(names, body, delimiter)) names.unshift('');
  const firstLine = body[0]?.line ?? (head.at(-1)?.line ?? 0) + 1;
  return { ...shape, names, header: header.map(({ cells }) => cells), firstLine, notes };
}

/** The first row that belongs to the table, past titles and export details. */
function findTop(head: Row[], shape: Shape): number {
  const candidates = head.slice(0, MOST_TITLE_ROWS);
  const width = usualWidth(head);
  const enough = Math.max(Math.min(2, shape.usualFill), Math.ceil(shape.usualFill * 0.6));
  const isFull = ({ cells }: Row, at: number): boolean => {
    const next = head[at + 1]?.cells ?? [];
    if (/^(#|\/\/)/.test(firstCell(cells)) && cells.length !== width && cells.length !== next.length) return false;
    // An index column has no name.
    const unnamed = cells[0] === null && next[0] !== null && looksLikeData(next, shape);
    return fillOf(cells) + Number(unnamed) >= enough;
  };
  const first = Math.max(0, candidates.findIndex(isFull));
  const later = candidates.findIndex(
    (row, at) =>
      at > first &&
      at < first + MOST_DETAIL_ROWS &&
      isFull(row, at) &&
      endsDetails(head.slice(first, at), head.slice(at), shape),
  );
  const top = later < 0 ? first : later;
  // A header that names only some of the columns is still the header.
  const above = head[top - 1];
  const sparseHeader = above && fillOf(above.cells) > 1 && looksLikeHeader(above.cells, shape);
  return sparseHeader && startsWithData(head.slice(top), shape) ? top - 1 : top;
}

/**
 * Whether `rest` starts with the header, and `before` are only details such as "Account:, 4711", which can fill as
 * many cells as a narrow table does. Taking data for details would lose it, so this asks for several signs.
 */
function endsDetails(before: Row[], rest: Row[], shape: Shape): boolean {
  const [row, below] = rest;
  if (!row || !below) return false;
  const fill = fillOf(row.cells);
  const narrower = before.every(({ cells }) => fillOf(cells) < fill);
  const labelled = before.every(({ cells }) => isCaption(firstCell(cells)) || (fill > 1 && fillOf(cells) === 1));
  const apart = Boolean(row.afterBlank) && !below.afterBlank;
  if (!shape.typed.size) {
    const shorter = before.every(({ cells }) => cells.length < row.cells.length || fillOf(cells) * 2 <= fill);
    return narrower && (labelled || (apart && shorter));
  }
  if (!(labelled || narrower || apart)) return false;
  if (!looksLikeHeader(row.cells, shape) && !namesAreYears(rest, shape)) return false;
  const isDetail = /[:：]$/.test(firstCell(row.cells)) && fill < shape.usualFill;
  const outdone = looksLikeHeader(below.cells, shape) && fillOf(below.cells) > fill && !isGroupRow(row, below);
  if (isDetail || outdone || !rest.slice(1, 6).some(({ cells }) => looksLikeData(cells, shape))) return false;
  if (isUnitsRow(row.cells, shape) || isGroupRow(before.at(-1), row))
    return labelled || (narrower && !isUnitsRow(row.cells, shape));
  const tableAbove = before.length > 1 && before.slice(1).every(({ cells }) => looksLikeData(cells, shape));
  const headerAbove = before.some(({ cells }) => fillOf(cells) >= fill && looksLikeHeader(cells, shape));
  const noDataAbove = before.length > 1 && !before.some(({ cells }) => looksLikeData(cells, shape));
  const sure = fill === 1 || noDataAbove || fitOf(row.cells, shape).foreign > 1;
  if (labelled || (narrower && !tableAbove)) return true;
  return apart && (narrower || (!tableAbove && (sure || !headerAbove)));
}

function countHeaderRows(rows: Row[], shape: Shape): number {
  if (startsWithData(rows, shape)) return 0;
  let count = 1;
  for (; count < 3; count++) {
    const [upper, lower] = [rows[count - 1], rows[count]];
    if (!upper || !lower || !rows[count + 1] || isUnitsRow(lower.cells, shape)) break;
    const { fitting, foreign } = fitOf(lower.cells, shape);
    const grouped = isGroupRow(upper, lower);
    const named = !fitting && foreign > (grouped ? 0 : 1) && !looksLikeHeader(rows[count + 2]?.cells ?? [], shape);
    const underMerged = !shape.typed.size && upper.spans?.size;
    const unlabelled = count === 1 && lower.cells[0] === null && namesAreValues(rows.slice(1), shape);
    if (!named && !(grouped && (underMerged || unlabelled || namesAreYears(rows.slice(count), shape)))) break;
  }
  return count;
}

function usualWidth(rows: Row[]): number {
  const widths = rows.map(({ cells }) => cells.length).sort((a, b) => a - b);
  return widths[Math.floor(widths.length / 2)] ?? 0;
}

/** R writes a first column of row names, and leaves it out of the header. */
function hasRowNames(names: string[], body: Row[], delimiter?: string): boolean {
  const longer =
    body.every(({ cells }) => cells.length === names.length + 1) && body.some(({ cells }) => cells.at(-1) !== null);
  if (body.length < 2 || !longer) return false;
  // An unquoted comma or space in a value would make every row as long, but a tab is never part of one.
  if (delimiter === '\t') return new Set(body.map(({ cells }) => cells[0])).size === body.length;
  return body.every(({ cells }, at) => cells[0] === String(at + 1));
}

/** pandas names several index columns in a row of their own, which fills just the gap in the header above it. */
function withIndexNames(rows: Row[], shape: Shape): Row[] {
  const at = rows.slice(0, 5).findIndex(({ cells }, index) => {
    const gap = rows[index - 1]?.cells.findIndex((cell) => cell !== null) ?? 0;
    const below = rows[index + 1]?.cells ?? [];
    const fillsGap = gap > 1 && fillOf(cells) === gap && fillOf(cells.slice(0, gap)) === gap;
    return fillsGap && !fitOf(cells, shape).fitting && looksLikeData(below, shape);
  });
  const [above, names] = [rows[at - 1], rows[at]];
  if (!above || !names || rows.slice(0, at).some(({ cells }) => cells[0] !== null)) return rows;
  return rows.toSpliced(at - 1, 2, {
    ...above,
    cells: above.cells.map((cell, column) => cell ?? names.cells[column] ?? null),
  });
}

/** Under several header rows, pandas gives the first column's name a row of its own. */
function isIndexName(names: string[], [row]: Row[]): boolean {
  return !names[0] && row !== undefined && row.cells[0] !== null && fillOf(row.cells) === 1;
}

import type { Cell, ResultColumn, TableArtifact } from '../../../protocol/answer.ts';
import { formatCell } from '../../../protocol/format-cell.ts';
import type { Language } from '../../../protocol/language.ts';
import type { ChartView } from '../chart-view.ts';
import { cut, hang, pad, widthOf } from './fit-text.ts';
import { bars } from './graphics.ts';
import { GAP, layOutGrid } from './grid.ts';
import { LABELS } from './labels.ts';
import { neutralise, type Screen } from './streams.ts';

const MISSING = '–';
const BAR_WIDTH = { least: 8, most: 32 };
const COUNT: ResultColumn = { name: '', type: 'integer' };

export function cellText(cell: Cell, column: ResultColumn, language: Language): string {
  return cell === null ? MISSING : neutralise(formatCell(cell, column, language));
}

/** The table within the screen's width, with bars beside it where its chart would have them. */
export function tableLines(
  table: TableArtifact,
  chart: ChartView | undefined,
  language: Language,
  screen: Screen,
): string[] {
  const { columns, rows, rowCount, truncated } = table;
  const texts = columns.map((column, index) => ({
    header: neutralise(column.name),
    cells: rows.map((row) => cellText(row[index] ?? null, column, language)),
    side: isNumeric(column) ? ('right' as const) : ('left' as const),
    whole: column.type !== 'text' && column.type !== 'other',
  }));
  for (const [index, text] of texts.entries())
    if (columns[index]?.type === 'decimal') text.cells = alignDecimals(text.cells);
  const grid = layOutGrid(texts, screen);
  const isCut = grid.hidden.length > 0 || grid.width >= screen.width;
  if (rows.length === 1 && !truncated && (isCut || columns.length > 6)) {
    return recordLines(
      texts.map(({ header, cells }) => [header, cells[0] ?? '']),
      screen,
    );
  }

  const barred = barColumn(table, chart);
  const room = Math.min(BAR_WIDTH.most, screen.width - grid.width - GAP.length);
  const drawn =
    barred >= 0 && !isCut && room >= BAR_WIDTH.least
      ? bars(
          rows.map((row) => toNumber(row[barred])),
          room,
        )
      : [];
  // The first two lines are the header and its rule.
  const lines = grid.lines.map((line, index) =>
    `${line}${GAP}${screen.paint('cyan', drawn[index - 2] ?? '')}`.trimEnd(),
  );
  const count = (value: number): string => formatCell(value, COUNT, language);
  const footers = [
    ...(truncated ? [LABELS[language].moreRows(count(rows.length), rowCount ? count(rowCount) : undefined)] : []),
    ...(grid.hidden.length ? [cut(LABELS[language].moreColumns(grid.hidden), 2 * screen.width - 20)] : []),
  ];
  return [...lines, ...footers.flatMap((footer) => hang('', screen.paint('dim', footer), screen.width))];
}

/** One wide row reads better downwards, where nothing need be cut. */
export function recordLines(fields: [name: string, value: string][], { width, paint }: Screen): string[] {
  const size = Math.min(Math.floor(width / 2), Math.max(...fields.map(([name]) => widthOf(name))));
  return fields.flatMap(([name, value]) => hang(pad(paint('bold', cut(name, size)), size) + GAP, value, width));
}

/** Gives 12, 3.5 and 0.25 two decimals each, so that their points line up. A very small value is left to stick out. */
function alignDecimals(cells: string[]): string[] {
  const parts = cells.map((cell) => /^(\D*[\d,]+)(?:\.(\d+))?(\D*)$/.exec(cell));
  const decimals = parts.reduce(
    (most, part) => Math.max(most, (part?.[2]?.length ?? 0) > 2 ? 0 : (part?.[2]?.length ?? 0)),
    0,
  );
  return parts.map((part, index) => {
    const [, whole, fraction = '', unit] = part ?? [];
    return part && decimals ? `${whole}.${fraction.padEnd(decimals, '0')}${unit}` : (cells[index] ?? '');
  });
}

function isNumeric({ type }: ResultColumn): boolean {
  return type === 'integer' || type === 'decimal';
}

export function toNumber(cell: Cell | undefined): number | null {
  return cell === null || cell === undefined || !Number.isFinite(Number(cell)) ? null : Number(cell);
}

/** The column that the chart measures, or in a plain list of labels and amounts the amount; -1 for none. */
function barColumn({ columns, rows }: TableArtifact, chart: ChartView | undefined): number {
  const isAmount = (column: ResultColumn): boolean => isNumeric(column) && column.format !== 'plain';
  if (rows.length < 2) return -1;
  if (!chart) return columns.length === 2 && columns[0]?.type === 'text' ? columns.findIndex(isAmount) : -1;
  if (chart.mark !== 'bar' && chart.mark !== 'arc') return -1;
  const { x, y, theta } = chart.encoding;
  const titles = [x, y, theta].filter((channel) => channel?.type === 'quantitative').map((channel) => channel?.title);
  return columns.findLastIndex((column) => isAmount(column) && titles.includes(column.name));
}

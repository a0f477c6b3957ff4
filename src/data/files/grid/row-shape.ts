import { type Kind, kindOf } from '../../values/evidence.ts';
import type { RawCell } from '../../values/text.ts';
import type { Row } from '../load-job.ts';

/** What the data rows near the top look like. */
export type Shape = {
  /** The kind of each column that holds numbers, dates, times or booleans. */
  typed: Map<number, Kind>;
  /** How many cells a row usually fills. */
  usualFill: number;
  /** The most words in a row's first cell. */
  labelWords: number;
};

export function fillOf(cells: RawCell[]): number {
  let fill = 0;
  for (const cell of cells) if (cell !== null) fill++;
  return fill;
}

export function firstCell(cells: RawCell[]): string {
  return String(cells.find((cell) => cell !== null) ?? '');
}

export function kindAt(cells: RawCell[], column: number): Kind {
  const cell = cells[column] ?? null;
  return cell === null ? 'missing' : kindOf(cell);
}

/** A cell such as "Account:" or "Sales report", which stands above tables and never names a column of numbers. */
export function isCaption(text: string): boolean {
  return /^#.|[:：]$|\S (?:report|statement|export)\b|报表$/i.test(text);
}

const ROWS_JUDGED = 20;

/** Judged on the later rows, which are past any title and header. */
export function shapeOf(rows: Row[]): Shape {
  const widest = Math.max(...rows.map(({ cells }) => fillOf(cells)));
  const table = rows.filter(({ cells }) => fillOf(cells) >= Math.min(2, widest));
  const body = table.slice(Math.max(Math.min(1, table.length - 1), Math.floor(table.length / 3))).slice(0, ROWS_JUDGED);
  const typed = new Map<number, Kind>();
  const width = Math.max(0, ...body.map(({ cells }) => cells.length));
  for (let column = 0; column < width; column++) {
    const kinds = body.map(({ cells }) => kindAt(cells, column)).filter((kind) => kind !== 'missing');
    const kind = kinds.findLast((candidate) => candidate !== 'text');
    if (kind && kinds.filter((other) => other === kind).length * 2 >= kinds.length) typed.set(column, kind);
  }
  const fills = body.map(({ cells }) => fillOf(cells)).sort((a, b) => a - b);
  const labelWords = Math.max(0, ...table.map(({ cells }) => firstCell(cells).split(' ').length));
  return { typed, labelWords, usualFill: fills[Math.floor(fills.length / 2)] ?? 0 };
}

/** How many typed columns hold a value of their kind in this row, and how many hold something else. */
export function fitOf(cells: RawCell[], { typed }: Shape): { fitting: number; foreign: number } {
  let [fitting, foreign] = [0, 0];
  for (const [column, kind] of typed) {
    const found = kindAt(cells, column);
    if (found === kind) fitting++;
    else if (found !== 'missing') foreign++;
  }
  return { fitting, foreign };
}

export function looksLikeData(cells: RawCell[], shape: Shape): boolean {
  const { fitting, foreign } = fitOf(cells, shape);
  return fitting > foreign;
}

/** Words where the data has numbers or dates. */
export function looksLikeHeader(cells: RawCell[], shape: Shape): boolean {
  const { fitting, foreign } = fitOf(cells, shape);
  return foreign > 0 && fitting === 0;
}

import { readNumber } from '../../values/numbers.ts';
import type { RawCell } from '../../values/text.ts';
import type { Row } from '../load-job.ts';
import { fillOf, firstCell, fitOf, isCaption, kindAt, looksLikeData, type Shape } from './row-shape.ts';

const BRACKETED = /^[([（].{1,20}[)\]）]$/;
const UNIT =
  /^(?:-|[^\p{L}\d]+.{0,3}|[kmcµdMG]?(?:g|m|l|L|s|W|Wh|V|A|Hz|B|Pa|J|N|t|b)[23²³]?|kwh|[A-Z]{3}|v|w|hz|gb|h|min|ppm|lbs?|pcs|units|days|years|count|in \S+|\S+\/\S+|'?000s?|[万亿]?[元件个人吨])$/u;

/** Whether the first of these rows is data, so that the table has no header. */
export function startsWithData(rows: Row[], shape: Shape): boolean {
  const [first, ...rest] = rows;
  if (!first || first.spans?.size) return false;
  if (shape.typed.size) {
    const { fitting, foreign } = fitOf(first.cells, shape);
    if (fitting || foreign) return !foreign && !namesAreValues(rows, shape);
  }
  // Among text alone, the only sign is a first row whose values come again below it.
  const again = first.cells.filter((cell, at) => cell !== null && rest.some(({ cells }) => cells[at] === cell)).length;
  const repeatedHeader = first.cells.length > 1 && rest.some(({ cells }) => String(cells) === String(first.cells));
  return again * 2 >= fillOf(first.cells) && !repeatedHeader;
}

/** The first row's values in the typed columns, and those of the rows below it. */
function numbersOf([first, ...rest]: Row[], shape: Shape): { names: number[]; below: number[][] } {
  const columns = [...shape.typed.keys()].filter((at) => kindAt(first?.cells ?? [], at) === shape.typed.get(at));
  const of = (row?: Row): number[] => columns.map((at) => Number(readNumber(row?.cells[at] ?? '', '.')));
  return { names: of(first), below: rest.map(of) };
}

function stepsOf(values: number[]): number[] {
  return values.slice(1).map((value, at) => value - (values[at] ?? 0));
}

function areYears(values: number[]): boolean {
  return values.length > 0 && values.every((value) => Number.isInteger(value) && value >= 1800 && value <= 2100);
}

/** Whether the first row has years where the rows below have other numbers. */
export function namesAreYears(rows: Row[], shape: Shape): boolean {
  if (!areYears(numbersOf(rows.slice(0, 1), shape).names)) return false;
  const { names, below } = numbersOf(rows, shape);
  const consecutive = (values: number[]): boolean =>
    values.length > 1 && stepsOf(values).every((step) => Math.abs(step) === 1);
  const rivals = below.filter((row) => areYears(row) && (consecutive(row) || !consecutive(names))).length;
  return rivals * 2 < below.length;
}

/** Whether the numbers in the first row are column names: years, or a series unlike the values below. */
export function namesAreValues(rows: Row[], shape: Shape): boolean {
  const [first, ...rest] = rows;
  const { names, below } = numbersOf(rows, shape);
  if (!first || !rest.length || !names.every(Number.isInteger)) return false;
  const labels = first.cells.filter((cell, at) => cell !== null && !shape.typed.has(at));
  if (labels.length && rest.some(({ cells }) => cells[0] === labels[0] && String(cells) !== String(first.cells)))
    return false;
  if (namesAreYears(rows, shape)) return true;
  const rising = (values: number[]): boolean => stepsOf(values).every((step) => step > 0);
  const even = (values: number[]): boolean => rising(values) && new Set(stepsOf(values)).size === 1;
  if (names.length > 2 && even(names)) return below.filter(even).length * 2 < below.length;
  const fractionsBelow = names.every((_, at) => below.filter((row) => (row[at] ?? 0) % 1).length * 2 > below.length);
  return names.length > 1 && rising(names) && fractionsBelow && below.length + labels.length > 2;
}

/** Whether `upper` names groups of the columns that `lower` names, and is no title. */
export function isGroupRow(upper: Row | undefined, lower: Row | undefined): boolean {
  if (!upper || !lower || lower.afterBlank || isCaption(firstCell(upper.cells))) return false;
  const isBlank = ({ cells }: Row, at: number): boolean => (cells[at] ?? null) === null;
  const start = lower.cells.findIndex((cell) => cell !== null);
  const end = lower.cells.findLastIndex((cell) => cell !== null) + 1;
  const [first = 0, ...others] = upper.cells.flatMap((cell, at) => (cell === null ? [] : [at]));
  const covers = lower.cells.some((cell, at) => at > first && cell !== null && isBlank(upper, at));
  if (!covers) return hasRepeats(upper.cells);
  if (!others.length) {
    // One cell is a title, unless it is a single word over only some of the columns.
    const span = upper.spans?.get(first);
    const partial = span ? first > start || first + span < end : first > start;
    return (
      partial && (hasRepeats(lower.cells) || !firstCell(upper.cells).includes(' ') || Boolean(span && first > start))
    );
  }
  const completes = [first, ...others].some((at) => isBlank(lower, at));
  if (upper.spans?.size || completes || hasRepeats(upper.cells) || hasRepeats(lower.cells)) return true;
  const gapped = others.some((at, index) => at > (others[index - 1] ?? first) + 1);
  return gapped && others.every((at) => kindAt(upper.cells, at) !== 'date');
}

function hasRepeats(cells: RawCell[]): boolean {
  return new Set(cells.filter((cell) => cell !== null)).size < fillOf(cells);
}

/** Units under the measures, and nothing under the text columns. */
export function isUnitsRow(cells: RawCell[], shape: Shape): boolean {
  if (!shape.typed.size || looksLikeData(cells, shape)) return false;
  const filled = cells.flatMap((cell, at) => (cell === null ? [] : [{ text: String(cell), at }]));
  const isUnit = (text: string, at: number): boolean =>
    BRACKETED.test(text) || (shape.typed.has(at) ? UNIT : /^(?:-|units?)$/i).test(text);
  const dashesOnly = filled.every(({ text }) => text === '-') && filled.length < cells.length;
  return filled.every(({ text, at }) => isUnit(text, at)) && (dashesOnly || fitOf(cells, shape).foreign > 0);
}

/** Joins the header rows column by column. A group's name reaches over the blank cells to its right. */
export function headerNames(header: Row[]): string[] {
  const width = Math.max(0, ...header.map(({ cells }) => cells.length));
  const merged = header.some(({ spans }) => spans?.size);
  const parts = Array.from({ length: width }, (): string[] => []);
  for (const [level, { cells, spans }] of header.entries()) {
    let reach = 0;
    let group: RawCell = null;
    for (const [at, names] of parts.entries()) {
      const cell = cells[at] ?? null;
      const namedBelow = header.slice(level + 1).some((row) => (row.cells[at] ?? null) !== null);
      if (cell !== null) [group, reach] = [cell, merged ? at + (spans?.get(at) ?? 1) : namedBelow ? width : 0];
      else if (!merged && (!namedBelow || header.slice(0, level).some((row) => (row.cells[at] ?? null) !== null)))
        reach = 0;
      const name = String(cell ?? (at < reach ? group : '')).replace(/\s+/g, ' ');
      if (name && name !== names.at(-1)) names.push(name);
    }
  }
  return parts.map((names) => names.join(' '));
}

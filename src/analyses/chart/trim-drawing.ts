import type { Cell } from '../../protocol/answer.ts';
import type { Language } from '../../protocol/language.ts';
import { isNumeric } from '../../query/schema.ts';
import { claim, groupLabel } from './encoder.ts';
import type { Drawing } from './fold-measures.ts';
import { MAX_COLOURS } from './plan-chart.ts';
import { gapsBetween, positionReader } from './time-scale.ts';
import {
  cellOf,
  distinctCells,
  identifies,
  isAdditive,
  keyOf,
  numbersOf,
  type Row,
  toNumber,
  type Variable,
} from './variable.ts';
import { CHART_WORDS } from './wording.ts';

export const MAX_POINTS = 5000;
const MAX_BARS = 30;
const MAX_ORDERED_BARS = 400;
const MAX_HEATMAP_SIDE = 60;
const MAX_STACKED_COLOURS = 20;
const MAX_PANELS = 16;

function isMonotonic(amounts: number[]): boolean {
  const steps = gapsBetween(amounts);
  return steps.every((step) => step <= 0) || steps.every((step) => step >= 0);
}

/** Whether the values run in an order of their own, so that they belong along the bottom, uncut and thinly labelled. */
export function isOrdered(variable: Variable, rows: Row[]): boolean {
  const { nature, expr, type } = variable;
  if (nature === 'category' && (expr.kind !== 'part' || !isNumeric(type))) return false;
  const read = positionReader(rows, variable);
  return isMonotonic(distinctCells(rows, variable).flatMap((cell) => read(cell) ?? []));
}

/** Bars for many different numbers stand on a number line, since even spacing would distort them. */
export function isOnNumberLine({ type, x, rows, orientation, ...rest }: Drawing): boolean {
  const stackable = !rest.color || isStacked({ type, x, rows, ...rest });
  const many = x.nature === 'quantity' && distinctCells(rows, x).length > MAX_BARS;
  return (
    type === 'bar' && many && stackable && orientation !== 'horizontal' && identifies(rows, [x, rest.color, rest.facet])
  );
}

export function isStacked({ layout, measures, color, folded }: Drawing): boolean {
  return layout ? layout === 'stacked' : color !== folded && measures.every(({ expr }) => isAdditive(expr));
}

export function isContinuousColour({ type, color, rows }: Drawing): boolean {
  if (type !== 'scatter' || !color || color.nature === 'category') return false;
  return distinctCells(rows, color).length > MAX_COLOURS;
}

/** Cuts a drawing down to what can be read, and says what was cut. */
export function trimDrawing(drawing: Drawing, language: Language): { drawing: Drawing; notes: string[] } {
  const { type, x, value, color, facet } = drawing;
  const words = CHART_WORDS[language];
  const notes: string[] = [];
  let { rows } = drawing;

  const keep = (variable: Variable | undefined, limit: number, which: 'first' | 'largest'): void => {
    const all = variable ? distinctCells(rows, variable) : [];
    if (!variable || all.length <= limit) return;
    const leading = which === 'first' ? all : bySize(rows, variable, type === 'scatter' ? undefined : value);
    const kept = new Set(leading.slice(0, limit));
    rows = rows.filter((row) => kept.has(cellOf(row, variable)));
    notes.push(words[which](limit, all.length, variable.name));
  };

  const onLine = ['line', 'area', 'histogram'].includes(type) || isOnNumberLine(drawing);
  const continuous = type === 'scatter' ? [x, value] : onLine ? [x] : [];
  for (const axis of continuous.filter(({ nature }) => nature !== 'category')) {
    const placed = rows.filter((row) => cellOf(row, axis) !== null);
    if (placed.length < rows.length) notes.push(words.unplaced(axis.name));
    rows = placed;
  }
  const ranked = drawing.measures.some((measure) => isMonotonic(numbersOf(rows, measure)));
  const inBands = (type === 'bar' && !onLine) || type === 'heatmap';
  // Times and numbers run in their own order, unless the result ranks them.
  if (inBands && x.nature !== 'category' && !ranked && !isOrdered(x, rows)) rows = sortedBy(rows, x);
  const ordered = isOrdered(x, rows);
  if (type === 'bar' || type === 'pie') rows = numberRepeats(rows, drawing, language);

  keep(facet, MAX_PANELS, 'largest');
  if (type === 'heatmap') {
    keep(x, ordered ? MAX_ORDERED_BARS : MAX_HEATMAP_SIDE, 'first');
    keep(color, MAX_HEATMAP_SIDE, 'first');
  } else if (type !== 'pie') {
    if (color !== x && !isContinuousColour(drawing)) {
      keep(color, type === 'bar' || type === 'scatter' ? MAX_STACKED_COLOURS : MAX_COLOURS, 'largest');
    }
    if (inBands || x.nature === 'category') {
      keep(x, ordered ? MAX_ORDERED_BARS : MAX_BARS, ordered || ranked ? 'first' : 'largest');
    }
    if (value.nature === 'category') keep(value, MAX_BARS, 'first');
  }

  if (type === 'scatter' && rows.length > MAX_POINTS) {
    notes.push(words.sampled(MAX_POINTS, rows.length));
    rows = spreadSample(rows, MAX_POINTS);
  }
  if (type === 'area' && color && color !== x && isStacked(drawing)) rows = completeStacks({ ...drawing, rows }, color);
  return { drawing: { ...drawing, rows }, notes };
}

/** A layer with a hole would tear the layers above it, so a series counts as zero where it has no value. */
function completeStacks({ rows, x, facet, value }: Drawing, color: Variable): Row[] {
  const amounts = new Map(rows.map((row) => [keyOf(row, [x, facet, color]), row]));
  const places = new Map(rows.map((row) => [keyOf(row, [x, facet]), row]));
  const series = distinctCells(rows, color);
  return [...places.values()].flatMap((place) => {
    const blank = place.map((cell, index) => (index === x.index || index === facet?.index ? cell : null));
    return series.map((cell) => {
      const empty = blank.with(color.index, cell);
      const row = amounts.get(keyOf(empty, [x, facet, color])) ?? empty;
      return row.with(value.index, cellOf(row, value) ?? 0);
    });
  });
}

function sortedBy(rows: Row[], variable: Variable): Row[] {
  const read = positionReader(rows, variable);
  const position = (row: Row): number => read(cellOf(row, variable)) ?? Number.MAX_VALUE;
  return rows.toSorted((a, b) => position(a) - position(b));
}

/** The variable's values, by their total of `value` or else by their number of rows. */
function bySize(rows: Row[], variable: Variable, value?: Variable): Cell[] {
  const sizes = new Map<Cell, number>();
  for (const row of rows) {
    const size = value ? Math.abs(toNumber(row[value.index]) ?? 0) : 1;
    sizes.set(cellOf(row, variable), (sizes.get(cellOf(row, variable)) ?? 0) + size);
  }
  return [...sizes].sort((a, b) => b[1] - a[1]).map(([cell]) => cell);
}

/** Steps by the golden ratio, since a fixed stride would fall in with any cycle in the rows. */
function spreadSample(rows: Row[], size: number): Row[] {
  const stride = rows.length / size;
  const picks = Array.from({ length: size }, (_, i) => {
    const [start, end] = [Math.floor(i * stride), Math.floor((i + 1) * stride)];
    return start + Math.floor(((i * 0.618034) % 1) * (end - start));
  });
  return picks.flatMap((pick) => rows.slice(pick, pick + 1));
}

/** Two people of one name are two bars, not one bar of their sum. */
function numberRepeats(rows: Row[], { x, color, facet }: Drawing, language: Language): Row[] {
  if (identifies(rows, [x, color, facet])) return rows;
  const usedBySeries = new Map<string, Set<string>>();
  return rows.map((row) => {
    const series = keyOf(row, [color === x ? undefined : color, facet]);
    const used = usedBySeries.get(series) ?? new Set<string>();
    usedBySeries.set(series, used);
    const label = groupLabel(cellOf(row, x), x, language);
    const numbered = claim(used, label);
    return numbered === label ? row : row.with(x.index, numbered);
  });
}

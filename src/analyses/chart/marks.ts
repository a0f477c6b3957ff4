import { SLANT } from '../../protocol/chart-theme.ts';
import type { Channel, Encoder, Spec } from './encoder.ts';
import type { Drawing } from './fold-measures.ts';
import { widestText } from './text-width.ts';
import { isContinuousColour, isOnNumberLine, isOrdered, isStacked } from './trim-drawing.ts';
import { distinctCells, identifies, isAdditive, numbersOf, type Variable } from './variable.ts';

/** A unit spec without its data, tooltips and panels. */
export type View = Spec & { mark: Spec; encoding: Record<string, Spec | undefined>; params?: Spec[] };

export type Size = { width: number; height: number };

export const LABEL_LIMIT = 180;
const MAX_BAR_WIDTH = 72;

/** Clicking an entry of the legend fades the other series. */
export function seriesColour(color: Channel, opacity = 1): Pick<View, 'encoding' | 'params'> {
  return {
    params: [{ name: 'series', select: { type: 'point', fields: [color.field] }, bind: 'legend' }],
    encoding: { color, opacity: { condition: { param: 'series', value: opacity }, value: 0.12 } },
  };
}

function coloured(view: View, { color, x, folded }: Drawing, encoder: Encoder, opacity?: number): View {
  if (!color) return view;
  const channel = encoder.seriesCategory(color);
  if (color === x && view.mark.type === 'bar') {
    return { ...view, encoding: { ...view.encoding, color: { ...channel, legend: null } } };
  }
  const { params = [], encoding } = seriesColour(color === folded ? { ...channel, title: null } : channel, opacity);
  return { ...view, params: [...(view.params ?? []), ...params], encoding: { ...view.encoding, ...encoding } };
}

/** Categories along the bottom: labels lie flat where they fit, thin out where they run in order, else slant. */
export function bottomCategories(variable: Variable, encoder: Encoder, width: number): Channel {
  const labels = [...encoder.labels(variable).values()];
  const every = Math.ceil(((widestText(labels) + 10) * labels.length) / width);
  const thinned = isOrdered(variable, encoder.rows) && labels.length > 12;
  const axis = thinned
    ? { labelAngle: 0, labelOverlap: true, values: labels.filter((_, index) => index % every === 0), ticks: every > 1 }
    : { labelAngle: every > 1 ? SLANT : 0, labelLimit: LABEL_LIMIT };
  return { ...encoder.category(variable), sort: null, axis };
}

export function sideCategories(variable: Variable, encoder: Encoder): Channel {
  return { ...encoder.category(variable), sort: null, axis: { labelLimit: LABEL_LIMIT } };
}

export function labelWidthOf(variable: Variable, encoder: Encoder): number {
  return Math.min(LABEL_LIMIT, widestText(encoder.labels(variable).values())) + 35;
}

function positionAxis(variable: Variable, encoder: Encoder, width: number): Channel {
  if (variable.nature === 'category') return bottomCategories(variable, encoder, width);
  if (variable.nature === 'time') return encoder.timeAxis(variable, Math.max(4, Math.round(width / 64)));
  return { ...encoder.quantityAxis(variable), scale: { zero: false } };
}

/** Segments follow the legend: from the top down, or from the left. */
function stackOrder(color: Variable, encoder: Encoder, horizontal: boolean): Spec {
  return { field: encoder.seriesPosition(color), type: 'quantitative', sort: horizontal ? 'ascending' : 'descending' };
}

export function barView(drawing: Drawing, encoder: Encoder, size: Size): View {
  const { x, value, color, facet, rows, orientation } = drawing;
  const labels = [...encoder.labels(x).values()];
  const series = color && !identifies(rows, [x, facet]) ? color : undefined;
  const grouped = series && !isStacked(drawing) ? series : undefined;
  const perGroup = grouped ? distinctCells(rows, grouped).length : 1;
  const crowded = (widestText(labels) + 12) * labels.length > size.width * 0.9;
  const horizontal = orientation
    ? orientation === 'horizontal'
    : crowded && (!isOrdered(x, rows) || labels.length <= 10);
  const amount = { ...encoder.quantityAxis(value), ...(grouped && { stack: null }) };
  const band = { scale: { paddingInner: labels.length > 60 ? 0.1 : 0.25, paddingOuter: 0.15 } };
  const offset = grouped && encoder.seriesCategory(grouped);
  const order = series && !grouped ? stackOrder(series, encoder, horizontal) : undefined;
  const mark = { type: 'bar' };
  if (isOnNumberLine(drawing)) {
    const along = { ...encoder.quantityAxis(x), scale: { zero: false, nice: false, padding: 8 } };
    const thin = { ...mark, orient: 'vertical', size: Math.max(1.5, Math.min(8, (0.5 * size.width) / labels.length)) };
    const order = series && stackOrder(series, encoder, false);
    return coloured({ mark: thin, encoding: { x: along, y: amount, order } }, { ...drawing, color: series }, encoder);
  }
  if (horizontal) {
    const height = labels.length * (grouped ? perGroup * 11 + 12 : facet || labels.length > 15 ? 20 : 28);
    const encoding = { y: { ...sideCategories(x, encoder), ...band }, x: amount, yOffset: offset, order };
    return coloured({ mark, height, usermeta: { labelWidth: labelWidthOf(x, encoder) }, encoding }, drawing, encoder);
  }
  // A few bars across a whole page would be slabs.
  const natural = labels.length * Math.max(MAX_BAR_WIDTH + 24, perGroup * 44, widestText(labels) + 24);
  const width = Math.min(size.width, natural);
  const encoding = { x: { ...bottomCategories(x, encoder, width), ...band }, y: amount, xOffset: offset, order };
  return coloured({ mark, width, usermeta: { maxWidth: natural + (color ? 220 : 90) }, encoding }, drawing, encoder);
}

export function histogramView(drawing: Drawing, encoder: Encoder): View {
  const { x, value, color, rows, orientation } = drawing;
  const step = x.expr.kind === 'bin' ? x.expr.width : 1;
  const starts = numbersOf(rows, x);
  const bins = (Math.max(...starts) - Math.min(...starts)) / step + 1;
  const axis = { ...encoder.guide(x), grid: false, domain: true, ticks: true, labelOverlap: true, labelSeparation: 8 };
  const start = {
    ...encoder.quantity(x),
    bin: bins <= 30 ? { binned: true, step } : 'binned',
    axis,
    scale: { zero: false },
  };
  const end = encoder.column('bin end', `${x.name} end`, (row) =>
    Number((Number(row[x.index]) + step).toPrecision(12)),
  );
  const series = color === x ? undefined : color;
  const overlaid = series && !isStacked(drawing);
  const amount = { ...encoder.quantityAxis(value), stack: overlaid ? null : 'zero' };
  const order = series && !overlaid ? stackOrder(series, encoder, orientation === 'horizontal') : undefined;
  const encoding =
    orientation === 'horizontal'
      ? { y: start, y2: { field: end }, x: amount, order }
      : { x: start, x2: { field: end }, y: amount, order };
  const mark = { type: 'bar', binSpacing: bins > 80 ? 0 : 1 };
  return coloured({ mark, encoding }, { ...drawing, color: series }, encoder, overlaid ? 0.55 : 1);
}

export function lineView(drawing: Drawing, encoder: Encoder, size: Size): View {
  const { x, value, rows, measures } = drawing;
  const steps = distinctCells(rows, x).length;
  // Unseen points give a dense line its tooltips.
  const point = steps * 14 <= size.width ? { size: 28 } : rows.length <= 3000 && { size: 40, fillOpacity: 0 };
  const mark = { type: 'line', point, ...(steps > 200 && { strokeWidth: 1.25 }) };
  const zero = measures.every(({ expr }) => isAdditive(expr));
  const encoding = { x: positionAxis(x, encoder, size.width), y: { ...encoder.quantityAxis(value), scale: { zero } } };
  const view = coloured(
    { mark, encoding },
    { ...drawing, color: drawing.color === x ? undefined : drawing.color },
    encoder,
  );
  const { color } = view.encoding;
  const legend = { symbolType: 'stroke', symbolStrokeWidth: 3, symbolSize: 200 };
  return color ? { ...view, encoding: { ...view.encoding, color: { ...color, legend } } } : view;
}

export function areaView(drawing: Drawing, encoder: Encoder, size: Size): View {
  const { x, value } = drawing;
  const color = drawing.color === x ? undefined : drawing.color;
  const stacked = color && isStacked(drawing);
  const y = { ...encoder.quantityAxis(value), stack: stacked ? 'zero' : null, impute: null };
  const mark = { type: 'area', line: !stacked, fillOpacity: stacked ? 0.9 : 0.3 };
  const order = stacked ? stackOrder(color, encoder, false) : undefined;
  return coloured(
    { mark, encoding: { x: positionAxis(x, encoder, size.width), y, order } },
    { ...drawing, color },
    encoder,
  );
}

export function scatterView(drawing: Drawing, encoder: Encoder, { width }: Size): View {
  const { x, value, color, size, rows } = drawing;
  const opacity = rows.length > 2000 ? 0.4 : rows.length > 100 ? 0.65 : 0.85;
  const padded = (channel: Channel): Spec =>
    channel.type === 'nominal'
      ? channel
      : { ...channel, scale: { ...(channel.scale as Spec), padding: 10, nice: false } };
  const y = value.nature === 'category' ? sideCategories(value, encoder) : positionAxis(value, encoder, width);
  const zoomed = Object.entries({ x, y: value }).flatMap(([axis, { nature }]) => (nature === 'quantity' ? [axis] : []));
  // Zooming on the bare wheel would trap the reader who is scrolling past the chart.
  const select = {
    type: 'interval',
    encodings: zoomed,
    zoom: 'wheel![event.ctrlKey || event.metaKey]',
    translate: '[pointerdown, pointerup] > pointermove![event.buttons]',
  };
  const view: View = {
    mark: { type: 'point', filled: true, opacity, size: rows.length > 2000 ? 16 : rows.length > 100 ? 36 : 70 },
    params: zoomed.length ? [{ name: 'zoom', select, bind: 'scales' }] : undefined,
    encoding: {
      x: padded(positionAxis(x, encoder, width)),
      y: padded(y),
      size: size && sizeChannel(size, encoder),
    },
  };
  if (!color || !isContinuousColour(drawing)) return coloured(view, drawing, encoder, opacity);
  const { axis, ...ramp } = positionAxis(color, encoder, 0);
  const { format, labelExpr } = axis as Spec;
  return {
    ...view,
    encoding: {
      ...view.encoding,
      color: { ...ramp, scale: { ...(ramp.scale as Spec), nice: true }, legend: { format, labelExpr } },
    },
  };
}

function sizeChannel(size: Variable, encoder: Encoder): Spec {
  if (size.nature !== 'quantity') return { ...encoder.seriesCategory(size), type: 'ordinal' };
  return { ...encoder.quantity(size), scale: { range: [12, 600] }, legend: { ...encoder.guide(size), tickCount: 4 } };
}

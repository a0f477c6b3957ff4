import { isDeepStrictEqual } from 'node:util';
import type { ChartRequest, ChartType } from '../../protocol/chart.ts';
import type { Expr } from '../../protocol/query.ts';
import { isNumeric } from '../../query/schema.ts';
import { isScatteredRanking } from './time-scale.ts';
import { distinctCells, identifies, isAdditive, isCount, numbersOf, type Row, type Variable } from './variable.ts';

/** Which variable goes where. `x` is the axis of categories or time, whichever way the bars then point. */
export type Plan = Pick<ChartRequest, 'layout' | 'orientation'> & {
  type: ChartType;
  x?: Variable;
  /** The numbers drawn. A scatter plot has one, which may be a category. */
  values: Variable[];
  /** The series; in a heat map, the rows. */
  color?: Variable;
  size?: Variable;
  facet?: Variable;
};

type Channel = 'x' | 'y' | 'color' | 'size' | 'facet';
type Asked = Omit<ChartRequest, Channel> & Partial<Record<Channel, Variable>>;

/** Past this, colours can no longer be told apart. */
export const MAX_COLOURS = 12;
const MAX_LISTED_BARS = 30;
const MAX_NUMBERED_BARS = 60;

/** The chart that was asked for, or else the one that suits the result's shape; none where none helps. */
export function planChart(variables: Variable[], rows: Row[], request?: ChartRequest): Plan | undefined {
  const usable = variables.filter((variable) => variable.nature !== 'quantity' || numbersOf(rows, variable).length);
  const asked = resolve(request ?? {}, usable);
  if (asked.type === 'scatter') return planScatter(usable, rows, asked);
  const grouped = variables.some(({ kind }) => kind === 'measure');
  if (!grouped) return planListing(usable, rows, asked, request !== undefined);
  const dimensions = usable.filter(({ kind }) => kind === 'dimension');
  const values = drawnMeasures(usable, asked);
  if (!values.length) return undefined;
  if (!dimensions.length) return planComparison(values, rows, asked, request !== undefined);
  if (!asked.type && asked.x?.kind === 'measure' && asked.y?.kind === 'measure') {
    return planScatter(usable, rows, asked);
  }
  return rows.length > 1 || request ? planGroups(dimensions, values, rows, asked) : undefined;
}

function resolve(request: ChartRequest, variables: Variable[]): Asked {
  const find = (expr?: Expr): Variable | undefined => variables.find((one) => isDeepStrictEqual(one.expr, expr));
  const { x, y, color, size, facet } = request;
  return { ...request, x: find(x), y: find(y), color: find(color), size: find(size), facet: find(facet) };
}

/** A rank, or the share of a measure that is drawn anyway, would only repeat its shape. */
function drawnMeasures(variables: Variable[], asked: Asked): Variable[] {
  const measures = variables.filter(({ kind, nature }) => kind === 'measure' && nature === 'quantity');
  const repeats = ({ expr }: Variable): boolean =>
    expr.kind === 'window' &&
    ['rank', 'share', 'zscore'].includes(expr.fn) &&
    measures.some((other) => isDeepStrictEqual(other.expr, expr.of));
  const named = measures.find((measure) => measure === asked.y || measure === asked.x);
  if (named && repeats(named)) return [named];
  const rest = measures.filter((measure) => measure !== named && !repeats(measure));
  return named ? [named, ...rest] : rest;
}

/** One row of several numbers: worth drawing when they are the same measure of different rows, "A against B". */
function planComparison(values: Variable[], rows: Row[], asked: Asked, wanted: boolean): Plan | undefined {
  const sides = values.filter(({ expr }) => expr.kind === 'aggregate' && expr.where);
  const compared = sides.length > 1 ? sides : wanted ? values : [];
  if (rows.length !== 1 || compared.length < 2) return undefined;
  return { type: asked.type === 'pie' ? 'pie' : 'bar', values: compared, orientation: asked.orientation };
}

/** Rows as they are in the table. Unasked, only a narrow listing gets a chart. */
function planListing(variables: Variable[], rows: Row[], asked: Asked, wanted: boolean): Plan | undefined {
  const quantities = variables.filter(({ nature }) => nature === 'quantity');
  const labels = variables.filter(({ nature }) => nature !== 'quantity');
  if (asked.type === 'histogram') return undefined;
  if (asked.type) {
    const x = asked.x ?? (labels.length ? undefined : quantities[0]);
    const values = quantities.filter((quantity) => quantity !== x);
    if (!values.length)
      return x?.nature === 'quantity' && labels.length ? planGroups(labels, [x], rows, asked) : undefined;
    return planGroups(x && !labels.includes(x) ? [x, ...labels] : labels, values, rows, asked);
  }
  if (!quantities.length || (!wanted && (rows.length < 3 || labels.length > 2 || quantities.length > 3))) {
    return undefined;
  }
  const time = labels.find(({ nature }) => nature === 'time');
  const fewBars = rows.length * quantities.length <= MAX_LISTED_BARS || (wanted && quantities.length === 1);
  const placed = asked.x?.nature === 'quantity' && asked.y?.nature === 'quantity';
  if (!placed && labels.length && (time || fewBars) && identifies(rows, labels)) {
    return planGroups(labels, quantities, rows, asked);
  }
  return wanted || quantities.length === 2 ? planScatter(variables, rows, asked) : undefined;
}

function planGroups(dimensions: Variable[], values: Variable[], rows: Row[], asked: Asked): Plan | undefined {
  const levels = (variable: Variable): number => distinctCells(rows, variable).length;
  const among = (variable?: Variable): Variable | undefined => dimensions.find((one) => one === variable);
  const askedAxis = among(asked.x) ?? among(asked.y);
  let color = among(asked.color) ?? (among(asked.x) && among(asked.y));
  let facet = among(asked.facet);
  const free = dimensions.filter((one) => one !== askedAxis && one !== color && one !== facet);
  const varying = free.filter((one) => levels(one) > 1);
  let x = askedAxis ?? chooseAxis(varying.length ? varying : free) ?? color ?? facet;
  if (!x) return undefined;
  if (facet === x) facet = undefined;

  for (const next of varying.filter((one) => one !== x)) {
    const settled = identifies(rows, [x, color, facet]);
    // A label that follows from the others is still worth a colour when it sorts them into a few families.
    if (settled && (color || x.nature === 'time' || levels(next) > Math.min(MAX_COLOURS, rows.length / 2))) continue;
    if (!color) color = next;
    else if (!facet) facet = next;
    else return undefined;
  }
  const swappable = !askedAxis && !asked.color && x.nature === 'category' && x.expr.kind !== 'part';
  if (swappable && color && levels(color) > MAX_COLOURS && levels(color) > levels(x)) [x, color] = [color, x];

  const orientation = asked.orientation ?? (askedAxis && askedAxis !== asked.x ? 'horizontal' : undefined);
  const plan = { x, values, color, facet, layout: asked.layout, orientation };
  const type = chooseType(plan, rows, asked);
  if (type !== 'scatter') return { ...plan, type };
  return { type, x, values: values.slice(0, 1), color, facet };
}

function chooseAxis(candidates: Variable[]): Variable | undefined {
  const time = candidates.find(({ nature }) => nature === 'time');
  // Months of the year make the axis, with a line for each year.
  const part = time && candidates.find(({ expr }) => expr.kind === 'part' && expr.part === 'monthOfYear');
  const bin = candidates.find(({ nature }) => nature === 'bin');
  return bin ?? part ?? time ?? candidates.find(({ role }) => role !== 'id') ?? candidates[0];
}

function chooseType(plan: Omit<Plan, 'type'> & { x: Variable }, rows: Row[], asked: Asked): ChartType {
  const { x, color, facet, values } = plan;
  const levels = distinctCells(rows, x).length;
  const unique = identifies(rows, [x, color, facet]);
  const bars = x.nature === 'bin' ? 'histogram' : 'bar';
  switch (asked.type) {
    case 'line':
    case 'area':
      return unique ? asked.type : 'scatter';
    case 'heatmap':
      return color && color !== x && unique ? 'heatmap' : bars;
    case 'pie': {
      const amounts = values.slice(0, 1).flatMap((value) => numbersOf(rows, value));
      const drawable = amounts.every((amount) => amount >= 0) && amounts.some((amount) => amount > 0);
      // Many slices are lumped together, which averages do not allow.
      const fits =
        distinctCells(rows, color ?? x).length <= MAX_COLOURS ||
        values.some(({ kind, expr }) => kind === 'dimension' || isAdditive(expr));
      return drawable && fits && !(color && color !== x && facet) ? 'pie' : bars;
    }
    case 'bar':
    case 'histogram':
      return bars;
  }
  if (asked.layout || asked.orientation) return bars;
  if (x.nature === 'time' && levels > 1 && !isScatteredRanking(rows, x)) return unique ? 'line' : 'scatter';
  if (x.expr.kind === 'part' && color?.nature === 'time') return 'line';
  if (x.nature === 'quantity' && levels > MAX_NUMBERED_BARS && !values.some(({ expr }) => isCount(expr)))
    return 'scatter';
  const crowded = color && color !== x && Math.min(levels, distinctCells(rows, color).length) > MAX_COLOURS;
  return crowded && unique && !asked.color && values.length === 1 ? 'heatmap' : bars;
}

function planScatter(variables: Variable[], rows: Row[], asked: Asked): Plan | undefined {
  const taken = new Set([asked.x, asked.y, asked.color, asked.size, asked.facet]);
  const take = (suits: (variable: Variable) => boolean): Variable | undefined => {
    const found = variables.find((variable) => !taken.has(variable) && suits(variable));
    taken.add(found);
    return found;
  };
  const isQuantity = ({ nature }: Variable): boolean => nature === 'quantity';
  const takeAxis = (): Variable | undefined =>
    take(isQuantity) ??
    take((one) => one.nature === 'time' || (isNumeric(one.type) && one.role !== 'id')) ??
    take(({ role }) => role !== 'id' && role !== 'text') ??
    take(() => true);
  let x = asked.x ?? takeAxis();
  let y = asked.y ?? takeAxis();
  if (!x || !y) return undefined;
  if (!asked.x && !asked.y && isQuantity(x) && !isQuantity(y)) [x, y] = [y, x];
  const makesFamilies = (one: Variable): boolean => {
    const levels = distinctCells(rows, one).length;
    const few = levels > 1 && levels <= MAX_COLOURS && (levels < rows.length || y.kind === 'measure');
    return few && !isQuantity(one) && one.role !== 'id' && one.role !== 'text';
  };
  const color = asked.color ?? take(makesFamilies);
  return { type: 'scatter', x, values: [y], color, size: asked.size ?? take(isQuantity), facet: asked.facet };
}

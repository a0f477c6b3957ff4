import { roundBinWidth } from '../../numerics/bin-width.ts';
import type { Expr } from '../../protocol/query.ts';
import { countRows, isAggregated, same, tablesOf } from '../expressions.ts';
import { unplaced } from '../impasse.ts';
import type { Intent, Noun } from '../intent.ts';
import { namesRows, traitsOf } from '../lexicon/table-traits.ts';
import type { Scene } from '../scene.ts';
import { addsUp, isContinuous, isMeasure, isTime } from '../term-facts.ts';
import { distinctNouns } from './sort-nouns.ts';

const USUAL_BINS = 24;
/** A count by a number with more values than this is unreadable unless it is binned. */
const MOST_UNBINNED = 30;

/** Decides which picture a question's columns make: a scatter of rows, a histogram, or counts by category. */
export function settlePicture(intent: Intent, scene: Scene): void {
  const { schema } = scene;
  if (intent.frame) return;
  const type = intent.chart?.type;
  const isRow = ({ expr }: Noun): boolean => !expr || (namesRows(schema, expr) && !isTime(schema, expr));
  const isBare = ({ expr }: Noun): boolean => expr !== undefined && isMeasure(schema, expr) && !isAggregated(expr);
  const nouns = distinctNouns([...intent.outputs, ...intent.groups]);
  const figures = nouns.filter(({ expr }) => isAggregated(expr));
  const numbers = nouns.filter(
    (noun) => isBare(noun) || (type === 'scatter' && noun.expr && schema.column(noun.expr)?.role === 'time'),
  );
  const continuous = numbers.filter(
    ({ expr }) =>
      expr &&
      (type === 'scatter' || isContinuous(schema, expr)) &&
      !same(expr, intent.chart?.color) &&
      !same(expr, intent.chart?.facet),
  );
  const categories = nouns.filter((noun) => !isRow(noun) && !figures.includes(noun) && !continuous.includes(noun));
  const isTimed = categories.some(({ expr }) => expr && (expr.kind === 'period' || isTime(schema, expr)));
  const isDrawn =
    intent.chart !== undefined ||
    intent.distribution === true ||
    ((intent.opposed === true || scene.cues.has('compare')) &&
      numbers.length > continuous.length &&
      numbers.length + figures.length === 2);
  const [first, second, third] = continuous;

  const areTotals =
    categories.length > 0 &&
    !intent.chart &&
    continuous.every(({ expr }) => expr && addsUp(schema, expr)) &&
    traitsOf(schema, tablesOf(first?.expr)[0] ?? schema.tables[0]?.name).labels.length === 0;
  const isOpposed =
    intent.opposed ||
    intent.groups.some((group) => continuous.includes(group)) ||
    scene.cues.has('compare') ||
    (isDrawn && (intent.groups.length === 0 || intent.chart?.color !== undefined));
  if (
    first?.expr &&
    second?.expr &&
    figures.length === 0 &&
    !intent.ranking &&
    (type === 'scatter' || (!type && isOpposed && !isTimed && !areTotals && !intent.bins))
  ) {
    if (third && !same(third.expr, intent.chart?.size) && type !== 'scatter') unplaced();
    const [y, x] =
      intent.opposed || intent.groups.includes(second) ? [first.expr, second.expr] : [second.expr, first.expr];
    const named = {
      x: intent.chart?.x ?? (same(intent.chart?.y, x) ? y : x),
      y: intent.chart?.y ?? (same(intent.chart?.x, y) ? x : y),
    };
    intent.chart = { ...intent.chart, type: 'scatter', ...named };
    intent.outputs = [...continuous, ...categories];
    intent.groups = [];
    return;
  }

  const isCounted = figures.every(({ expr }) => expr?.kind === 'aggregate' && /^count/.test(expr.fn));
  const isSpread =
    type === 'histogram' ||
    (intent.distribution === true &&
      !(
        first?.expr &&
        categories.length > 0 &&
        addsUp(schema, first.expr) &&
        traitsOf(schema, tablesOf(first.expr)[0]).isLedger
      ));
  const grouped = intent.groups.find(
    ({ expr }) =>
      expr &&
      isMeasure(schema, expr) &&
      (intent.bins ||
        ((schema.column(expr)?.stats.distinct ?? 0) > MOST_UNBINNED && traitsOf(schema, tablesOf(expr)[0]).isLedger)),
  );
  const isAlone =
    first !== undefined &&
    !second &&
    isCounted &&
    (isSpread ||
      intent.bins !== undefined ||
      (isDrawn &&
        !isTimed &&
        ((categories.length === 0 && !nouns.some(({ expr }) => expr && namesRows(schema, expr))) ||
          figures.length > 0) &&
        type !== 'line'));
  const yearly =
    intent.bins && !first
      ? (numbers[0] ??
        nouns.find(({ expr }) => expr && (expr.kind === 'period' || isTime(schema, expr))) ??
        (scene.time && { expr: scene.time }))
      : undefined;
  const binned = grouped ?? (isAlone ? first : yearly);
  if (binned?.expr) {
    const of: Expr = /date|time/.test(schema.column(binned.expr)?.type ?? '')
      ? { kind: 'period', grain: 'year', of: binned.expr }
      : binned.expr;
    const bin: Noun = { expr: { kind: 'bin', of, ...binsFor(binned.expr, intent, scene) } };
    const rest = nouns.filter((noun) => noun !== binned && !same(noun.expr, binned.expr) && !isRow(noun));
    const measures = rest.filter((noun) => figures.includes(noun) || continuous.includes(noun));
    intent.groups = [bin, ...rest.filter((noun) => !measures.includes(noun))];
    intent.outputs =
      measures.length &&
      !(
        isCounted &&
        figures.length &&
        figures.every(({ expr }) => expr?.kind === 'aggregate' && expr.of && namesRows(schema, expr.of))
      )
        ? measures
        : [{ expr: countRows(tablesOf(of)[0]) }];
    if (isCounted && continuous.length <= 1)
      intent.chart = {
        ...intent.chart,
        type: !type || type === 'bar' ? 'histogram' : type,
        x: undefined,
        y: undefined,
      };
    return;
  }
  if (intent.bins) unplaced();

  if (!isDrawn || intent.ranking) return;
  if (type === 'histogram' && intent.chart) intent.chart = { ...intent.chart, type: 'bar' };
  // In a chart, a number with few values beside another number is an axis of categories.
  const measures = figures.length
    ? [...figures, ...continuous]
    : continuous.length
      ? continuous
      : categories.length > 1 && !intent.distribution && type !== 'histogram'
        ? categories.filter(
            (noun) =>
              isBare(noun) &&
              intent.outputs.includes(noun) &&
              intent.groups.length > 0 &&
              noun.expr &&
              addsUp(schema, noun.expr),
          )
        : [];
  const axes = [
    ...categories.filter((noun) => !measures.includes(noun)),
    ...nouns.filter(
      (noun) =>
        isRow(noun) &&
        (intent.groups.includes(noun) || (noun.expr !== undefined && categories.length === 0)) &&
        (measures.length > 0 || categories.length === 0),
    ),
  ];
  if (axes.length === 0) return;
  const rows = intent.outputs.find(({ expr }) => !expr)?.table;
  intent.outputs = measures.length
    ? measures
    : [rows ? { table: rows, plural: true } : { expr: countRows(tablesOf(axes)[0]) }];
  intent.groups = axes;
}

function binsFor(expr: Expr, { bins }: Intent, { schema }: Scene): { width: number; origin?: number } {
  if (bins?.width) return { width: bins.width };
  const column = schema.column(expr) ?? unplaced();
  const [low, high] = [Number(column.stats.min), Number(column.stats.max)];
  if (!(high > low)) return { width: 1 };
  if (bins?.count) {
    // Slightly wider than the range, so that the largest value falls in the last bin.
    const step =
      10 ** Math.min(Math.floor(Math.log10((high - low) / bins.count)) - 1, column.type === 'integer' ? 0 : 9);
    return { width: Number(((Math.floor((high - low) / bins.count / step) + 1) * step).toPrecision(12)), origin: low };
  }
  const width = roundBinWidth(high - low, USUAL_BINS);
  return { width: column.type === 'integer' ? Math.max(1, width) : width };
}

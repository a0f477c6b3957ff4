import type { Expr } from '../../protocol/query.ts';
import { fallsInOneGroup } from '../../query/grain.ts';
import { isAdditive, shapeOf } from '../../query/infer.ts';
import { allNodes, includes, isAggregate } from '../../query/nodes.ts';
import { isNumeric } from '../../query/schema.ts';
import { difference, highest, isSame } from './compare.ts';
import type { PartialPeriod } from './partial-periods.ts';
import type { Point, View } from './view.ts';
import { opening } from './voice.ts';

/** Fewer points than this make neither a trend nor a typical range. */
const ENOUGH_POINTS = 6;
const STRONG_CORRELATION = 0.6;
const NOTABLE_CHANGE = 0.05;
/** Tukey's fence for values that are far out, in interquartile ranges. */
const FAR_OUT = 3;

/** One thing worth knowing that the headline does not say, from the whole result. */
export function insight(view: View, partial: PartialPeriod[]): string | undefined {
  const { plan, result, main, labels, axis } = view;
  if (!result.isWhole || !labels.length) return undefined;
  if (plan.query.limit) return runnerUp(view);
  if (!main || result.rowCount < 3 || !isNumeric(shapeOf(main, plan).type)) return undefined;
  if (axis) {
    const points = view
      .series(main, axis)
      .filter(({ row }) => !partial.some(({ period }) => result.cell(row, axis) === period));
    return main.kind === 'window' || plan.having.length
      ? undefined
      : (trend(view, main, axis, points) ?? outlier(view, main, points));
  }
  if (main.kind === 'window') return undefined;
  if (!plan.grouped)
    return labels.length === 1 && view.measures.length === 1 ? outlier(view, main, view.points(main)) : undefined;
  return plan.having.length || plan.keep.length
    ? undefined
    : (dominance(view, main) ?? outlier(view, main, view.points(main)));
}

function runnerUp(view: View): string | undefined {
  const { plan, result } = view;
  const by = plan.query.order?.[0]?.by;
  if (
    !by ||
    !plan.grouped ||
    plan.query.limit?.count !== 1 ||
    plan.query.limit.per?.length ||
    !isNumeric(shapeOf(by, plan).type)
  )
    return undefined;
  const [[winner], [next, third]] = [view.points(by), view.points(by, result.runnersUp)];
  if (
    result.rowCount > 1 ||
    !winner ||
    !next ||
    isSame(winner.value, next.value) ||
    (third && isSame(next.value, third.value))
  )
    return undefined;
  const [name, value] = [view.nameOf(next.row), view.cellOf(next.row, by)];
  return includes(view.labels, by)
    ? undefined
    : view.say(`Next is ${name}, at ${value}.`, `其次是${name}，为${value}。`);
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** Whether the groups' values add up to a total in which no row counts twice. */
function addsUp(view: View, measure: Expr): boolean {
  const totals = allNodes([measure]).filter(isAggregate);
  return (
    isAdditive(measure) && totals.every((total) => total.fn !== 'countDistinct' && fallsInOneGroup(total, view.plan))
  );
}

function dominance(view: View, measure: Expr): string | undefined {
  const points = view.points(measure).sort((a, b) => b.value - a.value);
  const [top, second] = points;
  const total = mean(points.map(({ value }) => value)) * points.length;
  const showsShare = view.measures.some((expr) => expr.kind === 'window' && expr.fn === 'share');
  if (!top || !second || showsShare || !addsUp(view, measure) || total <= 0 || points.some(({ value }) => value < 0))
    return undefined;
  const share = top.value / total;
  if (share >= Math.max(0.25, 1.3 / points.length) && !isSame(top.value, second.value)) {
    const percent = view.percent(share);
    const name = view.nameOf(top.row);
    return view.say(`${opening(name)} alone makes up ${percent} of the total.`, `${name}占总量的${percent}。`);
  }
  const few = Math.floor(points.length / 5);
  const held = (mean(points.slice(0, few).map(({ value }) => value)) * few) / total;
  if (few < 2 || held < 0.5) return undefined;
  const [all, percent] = [view.count(points.length), view.percent(held)];
  return view.say(
    `The top ${view.count(few)} of ${all} make up ${percent} of the total.`,
    `${all}个中的前${view.count(few)}个占总量的${percent}。`,
  );
}

/** Compares the two ends of a series that moves steadily, so that a single spike makes no trend. */
function trend(view: View, measure: Expr, axis: Expr, points: Point[]): string | undefined {
  if (points.length < ENOUGH_POINTS) return undefined;
  const values = points.map(({ value }) => value);
  const [middle, average] = [(values.length - 1) / 2, mean(values)];
  const spread = Math.sqrt(
    mean(values.map((value) => (value - average) ** 2)) * mean(values.map((_, at) => (at - middle) ** 2)),
  );
  const correlation = mean(values.map((value, at) => (value - average) * (at - middle))) / spread;
  const size = Math.floor(values.length / 3);
  const [early, late] = [mean(values.slice(0, size)), mean(values.slice(-size))];
  if (!(Math.abs(correlation) >= STRONG_CORRELATION) || Math.abs(late - early) < Math.abs(early) * NOTABLE_CHANGE)
    return undefined;
  const gap = difference(view, measure, early, late, 'relative');
  const isWhole = points.length === view.series(measure, axis).length;
  const periods = axis.kind === 'period' ? `${isWhole ? '' : 'whole '}${view.groups([axis])}` : 'periods';
  return view.say(
    `The trend is ${late > early ? 'upward' : 'downward'}: the last ${size} ${periods} average ${gap} than the first ${size}.`,
    `整体呈${late > early ? '上升' : '下降'}趋势：最后${size}期的平均值比最初${size}期${gap}。`,
  );
}

function outlier(view: View, measure: Expr, points: Point[]): string | undefined {
  if (points.length < ENOUGH_POINTS) return undefined;
  const sorted = points.map(({ value }) => value).sort((a, b) => a - b);
  const [low = 0, median = 0, high = 0] = [0.25, 0.5, 0.75].map((fraction) => {
    const at = (sorted.length - 1) * fraction;
    return mean([sorted[Math.floor(at)] ?? 0, sorted[Math.ceil(at)] ?? 0]);
  });
  const reach = FAR_OUT * (high - low);
  const far = points.filter(({ value }) => value > high + reach || value < low - reach);
  const farthest = highest(far.map(({ row, value }) => ({ row, value: Math.abs(value - median) })));
  if (!farthest || !reach || farthest.value < Math.abs(median) * 0.25) return undefined;
  const [name, value, typical] = [
    view.nameOf(farthest.row),
    view.cellOf(farthest.row, measure),
    view.value(median, measure),
  ];
  return view.say(
    `At ${value}, ${name} stands far from the median of ${typical}.`,
    `${name}（${value}）明显偏离中位数${typical}。`,
  );
}

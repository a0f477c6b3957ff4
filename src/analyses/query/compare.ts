import type { Expr } from '../../protocol/query.ts';
import { isTime, shapeOf } from '../../query/infer.ts';
import { isNumeric } from '../../query/schema.ts';
import { partialPeriods } from './partial-periods.ts';
import type { Row } from './result.ts';
import type { Point, View } from './view.ts';
import { opening } from './voice.ts';

const MAX_TIED = 3;
const MAX_TOLD_POINTS = 3;

function gapWords(view: View, measure: Expr, base: number, value: number, only?: 'relative'): string {
  const gap = Math.abs(value - base);
  if (shapeOf(measure, view.plan).format === 'percent') {
    const points = view.percent(gap).replace('%', '');
    return view.say(`${points} percentage point${points === '1' ? '' : 's'}`, `${points}个百分点`);
  }
  // A percent of nothing, or of a loss, would mislead.
  const relative = base > 0 ? view.percent(gap / base) : '';
  if (only && relative) return relative;
  return `${view.value(gap, measure)}${relative && view.say(` (${relative})`, `（${relative}）`)}`;
}

/** How `value` stands against `base`: "1,200 (4%) higher". */
export function difference(view: View, measure: Expr, base: number, value: number, only?: 'relative'): string {
  if (isSame(base, value)) return view.say('the same', '持平');
  const gap = gapWords(view, measure, base, value, only);
  return value > base ? view.say(`${gap} higher`, `高${gap}`) : view.say(`${gap} lower`, `低${gap}`);
}

export function isSame(a: number, b: number): boolean {
  return Math.abs(a - b) <= 1e-12 * Math.max(Math.abs(a), Math.abs(b));
}

function movement(view: View, measure: Expr, from: number, to: number): string {
  if (isSame(from, to)) return view.say('unchanged', '持平');
  const gap = gapWords(view, measure, from, to);
  return to > from ? view.say(`up ${gap}`, `上升${gap}`) : view.say(`down ${gap}`, `下降${gap}`);
}

/** A figure for part of a period is flagged where it is quoted, since a note is easily missed. */
function whenOf(view: View, row: Row, axis: Expr): string {
  const cell = view.result.cell(row, axis);
  const isPartial = partialPeriods(view).some(({ period }) => period === cell);
  return view.when(cell, axis) + (isPartial ? view.say(' (incomplete)', '（不完整）') : '');
}

/** Exactly two groups, with the difference between them. */
export function comparison(view: View, measure: Expr): string | undefined {
  const { plan, result } = view;
  const [a = [], b = []] = result.rows;
  const labels = view.labels.filter((expr) => result.cell(a, expr) !== result.cell(b, expr));
  const [time] = labels.length === 1 ? labels.filter((expr) => isTime(expr, plan) || isPeriodLabel(expr)) : [];
  const [first, second] = time && isTime(time, plan) ? view.series(measure, time) : view.points(measure);
  const isWindowed = measure.kind === 'window' && measure.fn !== 'share';
  if (!first || !second || !labels.length || isWindowed || !isNumeric(shapeOf(measure, plan).type)) return undefined;
  const subject = view.subject(measure);
  const [x, y] = [first, second].map(({ row }) => view.figure(row, measure, true));
  if (time && isTime(time, plan)) {
    const [then, now] = [first, second].map(({ row }) => whenOf(view, row, time));
    const moved = movement(view, measure, first.value, second.value);
    return view.say(
      `The ${subject} went from ${x} ${then} to ${y} ${now}, ${moved}.`,
      `${subject}从${then}的${x}变为${now}的${y}，${moved}。`,
    );
  }
  const [one, other] = [first, second].map(({ row }) => view.nameOf(row, labels));
  // Of two periods, the one named second is set against the first.
  const [name, gap] = time
    ? [other, difference(view, measure, first.value, second.value)]
    : [one, difference(view, measure, second.value, first.value)];
  if (isSame(first.value, second.value))
    return view.say(
      `The ${subject} is ${x} for both ${one} and ${other}.`,
      `${one}和${other}的${subject}相同，均为${x}。`,
    );
  return view.say(
    `The ${subject} is ${x} for ${one} and ${y} for ${other}, so ${name} is ${gap}.`,
    `${subject}：${one}为${x}，${other}为${y}，${name}${gap}。`,
  );
}

function isPeriodLabel(expr: Expr): boolean {
  return expr.kind === 'label' && expr.branches.every(({ when }) => when.kind === 'during');
}

export function highest(points: Point[], sign = 1): Point | undefined {
  return points.reduce<Point | undefined>(
    (best, point) => (best && best.value * sign >= point.value * sign ? best : point),
    undefined,
  );
}

export function seriesSentence(view: View, measure: Expr, axis: Expr): string | undefined {
  const points = view.series(measure, axis);
  const [first, last, peak, trough] = [points[0], points.at(-1), highest(points), highest(points, -1)];
  if (!first || !last || !peak || !trough) return undefined;
  const subject = view.subject(measure);
  const at = ({ row }: Point, bold = false): string => {
    const [value, when] = [view.figure(row, measure, bold), whenOf(view, row, axis)];
    return view.say(`${value} ${when}`, `${when}的${value}`);
  };
  if (measure.kind === 'window' && measure.fn === 'running')
    return view.say(`The ${subject} reaches ${at(last, true)}.`, `${subject}最终达到${at(last, true)}。`);
  if (first === last) return view.say(`The ${subject} is ${at(last, true)}.`, `${subject}为${at(last, true)}。`);
  if (measure.kind === 'window' && (measure.fn === 'change' || measure.fn === 'growth')) {
    const all = view.list(points.map((point) => at(point, true)));
    if (points.length <= MAX_TOLD_POINTS) return view.say(`The ${subject} is ${all}.`, `${subject}分别为${all}。`);
    return view.say(
      `The ${subject} is ${at(last, true)}; it was highest at ${at(peak)} and lowest at ${at(trough)}.`,
      `${subject}最近为${at(last, true)}，最高为${at(peak)}，最低为${at(trough)}。`,
    );
  }
  if (isSame(peak.value, trough.value)) {
    const value = view.figure(last.row, measure, true);
    return view.say(`The ${subject} is ${value} throughout.`, `${subject}始终为${value}。`);
  }
  const isInner = (point: Point): boolean => ![first, last].some(({ value }) => isSame(value, point.value));
  const turn = isInner(peak)
    ? view.say(`, peaking at ${at(peak, true)}`, `，最高为${at(peak, true)}`)
    : isInner(trough)
      ? view.say(`, with a low of ${at(trough)}`, `，最低为${at(trough)}`)
      : '';
  return view.say(
    `The ${subject} went from ${at(first, true)} to ${at(last, true)}${turn}.`,
    `${subject}从${at(first, true)}变为${at(last, true)}${turn}。`,
  );
}

/** The highest and the lowest of several groups. */
export function extremes(view: View, measure: Expr): string | undefined {
  const ranked = measure.kind === 'window' && measure.fn === 'rank';
  const points = view.points(measure);
  const [top, bottom] = [highest(points, ranked ? -1 : 1), highest(points, ranked ? 1 : -1)];
  const isRunning = measure.kind === 'window' && measure.fn === 'running';
  if (!top || !bottom || isRunning || !isNumeric(shapeOf(measure, view.plan).type)) return undefined;
  const subject = view.rankedSubject(ranked ? measure.of : measure);
  const tiedWith = ({ value }: Point): Point[] => points.filter((point) => isSame(point.value, value));
  const who = (end: Point, mark = ''): string => {
    const tied = tiedWith(end);
    if (tied.length > MAX_TIED) return view.counted(tied.length, view.groups(view.labels), false);
    return view.list(tied.map(({ row }) => `${mark}${view.nameOf(row)}${mark}`));
  };
  if (ranked)
    return view.say(
      `By ${subject}, first place goes to ${who(top, '**')}.`,
      `按${subject}排名，第一是${who(top, '**')}。`,
    );
  const [high, low] = [view.figure(top.row, measure, true), view.figure(bottom.row, measure)];
  if (isSame(top.value, bottom.value))
    return view.say(`The ${subject} is ${high} for ${who(top)}.`, `${who(top)}的${subject}均为${high}。`);
  return view.say(
    `${opening(who(top, '**'))} ${tiedWith(top).length > 1 ? 'share' : 'has'} the highest ${subject}, ${high}, and ${who(bottom)} the lowest, ${low}.`,
    `${subject}最高的是${who(top, '**')}（${high}），最低的是${who(bottom)}（${low}）。`,
  );
}

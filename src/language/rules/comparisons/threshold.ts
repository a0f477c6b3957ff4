import type { Comparator, Expr } from '../../../protocol/query.ts';
import { compare, literal, negate } from '../../expressions.ts';
import type { Item, Meaning } from '../../item.ts';
import type { Scene } from '../../scene.ts';
import { asNumber, unitOf } from '../../term-facts.ts';
import { UNITS } from '../../words/column-names.ts';
import { asCondition } from '../rule.ts';
import { isDurationUnit } from '../time/durations.ts';

const SCALES: [RegExp, number][] = [
  [/billion|\bbn\b/i, 1e9],
  [/亿/, 1e8],
  [/million|\bmn\b/i, 1e6],
  [/万/, 1e4],
  [/thousand|\b000s?\b|[ _(]k\)?$/i, 1e3],
];

/** A column and a number on one scale: a percent meets a fraction, and hours meet minutes. */
export function onOneScale(expr: Expr, number: Item<'number'>, scene: Scene): [Expr, number] | undefined {
  const { schema } = scene;
  if (expr.kind === 'duration' && isDurationUnit(number.unit)) return [{ ...expr, unit: number.unit }, number.value];
  const left = asNumber(schema, expr);
  if (!left) return undefined;
  const column = schema.column(expr.kind === 'aggregate' ? expr.of : expr);
  if (number.percent) {
    const isFraction = column ? column.unit === '%' || Number(column.stats.max) <= 1.5 : true;
    if (!isFraction && (column?.aggregate === 'sum' || Number(column?.stats.max) > 1000)) return undefined;
    return [left, isFraction ? Number((number.value / 100).toPrecision(12)) : number.value];
  }
  const scale = SCALES.find(([pattern]) => pattern.test(column?.name.replaceAll('_', ' ') ?? ''))?.[1];
  if (scale && number.value >= scale && Number(column?.stats.max) < number.value) return [left, number.value / scale];
  const [own, said] = [unitOf(schema, expr), UNITS.find(({ unit }) => unit === number.unit)];
  if (said?.unit === 'age' && own !== said) return undefined;
  if (!own || !said || own === said) {
    if (own && own === said) scene.cost -= 0.2;
    return [left, number.value];
  }
  return own.seconds && said.seconds ? [left, (number.value * said.seconds) / own.seconds] : undefined;
}

export function against(expr: Expr, op: Comparator, number: Item<'number'>, scene: Scene): Meaning | undefined {
  const scaled = onOneScale(expr, number, scene);
  const column = scene.schema.column(expr);
  if (!scaled || (column?.role === 'time' && Number(column.stats.min) > 1000 && scaled[1] < 1000)) return undefined;
  // A reading under which no row could match is the less likely one, though never ruled out.
  if (
    op === '=' &&
    column?.stats.exact &&
    column.type !== 'text' &&
    (scaled[1] < Number(column.stats.min) || scaled[1] > Number(column.stats.max))
  )
    scene.cost += 0.5;
  // "grew in 2025 over 2024" holds two years, not a threshold.
  if (
    op !== '=' &&
    number.at.end - number.at.start === 4 &&
    number.value > 1990 &&
    number.value < 2100 &&
    number.value % 100 !== 0 &&
    column?.role === 'measure' &&
    scene.time
  )
    scene.cost += 0.8;
  if (op !== '=' && column && column.role !== 'measure' && column.role !== 'time') scene.cost += 0.5;
  return asCondition(
    op === '!=' ? negate(compare('=', scaled[0], literal(scaled[1]))) : compare(op, scaled[0], literal(scaled[1])),
  );
}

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

function percentOnScale(value: number, expr: Expr, { schema }: Scene): number | undefined {
  const column = schema.column(expr.kind === 'aggregate' ? expr.of : expr);
  if (!column || column.unit === '%' || Number(column.stats.max) <= 1.5) return Number((value / 100).toPrecision(12));
  const isAmount = column.aggregate === 'sum' || Number(column.stats.max) > 1000;
  return isAmount ? undefined : value;
}

/** A column and a number on one scale: a percent meets a fraction, and hours meet minutes. */
export function onOneScale(expr: Expr, number: Item<'number'>, scene: Scene): [Expr, number] | undefined {
  const { schema } = scene;
  if (expr.kind === 'duration' && isDurationUnit(number.unit)) return [{ ...expr, unit: number.unit }, number.value];
  const left = asNumber(schema, expr);
  if (!left) return undefined;
  const column = schema.column(expr.kind === 'aggregate' ? expr.of : expr);
  if (number.percent) {
    const value = percentOnScale(number.value, expr, scene);
    return value === undefined ? undefined : [left, value];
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

function looksLikeYear({ at, value }: Item<'number'>): boolean {
  return at.end - at.start === 4 && value > 1990 && value < 2100 && value % 100 !== 0;
}

/** The condition that sets a column against a number. Unlikely ones add to the reading's cost. */
export function against(expr: Expr, op: Comparator, number: Item<'number'>, scene: Scene): Meaning | undefined {
  const scaled = onOneScale(expr, number, scene);
  if (!scaled) return undefined;
  const [left, value] = scaled;
  const column = scene.schema.column(expr);
  const isTooSmallForYear = column?.role === 'time' && Number(column.stats.min) > 1000 && value < 1000;
  if (isTooSmallForYear) return undefined;
  if (op === '=') {
    const isOutOfRange = value < Number(column?.stats.min) || value > Number(column?.stats.max);
    // A reading under which no row could match is the less likely one, though never ruled out.
    if (column?.stats.exact && column.type !== 'text' && isOutOfRange) scene.cost += 0.5;
  } else if (column?.role === 'measure') {
    // "grew in 2025 over 2024" holds two years, not a threshold.
    if (looksLikeYear(number) && scene.time) scene.cost += 0.8;
  } else if (column && column.role !== 'time') scene.cost += 0.5;
  return asCondition(op === '!=' ? negate(compare('=', left, literal(value))) : compare(op, left, literal(value)));
}

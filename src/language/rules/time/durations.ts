import type { ColumnExpr, DurationUnit } from '../../../protocol/query.ts';
import { arithmetic, literal, same } from '../../expressions.ts';
import { type Item, isTight, leads, type Meaning } from '../../item.ts';
import type { Scene } from '../../scene.ts';
import { isMeasure, isTime, unitOf } from '../../term-facts.ts';
import { UNITS } from '../../words/column-names.ts';
import { measuresInFocus } from '../operands.ts';
import { asTerm, type Rule, rule } from '../rule.ts';

const WEEK_SECONDS = 604_800;
const DURATION_UNITS = ['second', 'minute', 'hour', 'day', 'week', 'month', 'year'];

export function isDurationUnit(unit: string | undefined): unit is DurationUnit {
  return DURATION_UNITS.includes(unit ?? '');
}

function durationIn(unit: string | undefined, { span, schema }: Scene): Meaning | undefined {
  if (!span) return undefined;
  const fallback = schema.column(span.to)?.type === 'timestamp' ? 'hour' : 'day';
  return { kind: 'term', expr: { kind: 'duration', unit: isDurationUnit(unit) ? unit : fallback, ...span } };
}

export const unitName = (item: Item<'unit' | 'grain'>): string => (item.kind === 'unit' ? item.unit : item.grain);

const isDuration = (item: Item): boolean => item.kind === 'term' && item.expr.kind === 'duration';

/** The only column that holds a length of time, or among several the one with a one-word name. */
function plainestTimedColumn(scene: Scene): ColumnExpr | undefined {
  const { schema } = scene;
  const wordsIn = ({ column }: ColumnExpr): number => schema.words(column).length;
  const [timed, rival] = measuresInFocus(scene)
    .filter((expr) => unitOf(schema, expr)?.seconds && unitOf(schema, expr)?.unit !== 'age')
    .sort((a, b) => wordsIn(a) - wordsIn(b));
  return timed && (!rival || wordsIn(timed) === 1) ? timed : undefined;
}

/** The time between two dates. */
export const DURATION_RULES: Rule[] = [
  rule(
    'how long, in a unit',
    ['duration', ['unit', 'grain']],
    ([, unit], scene) => leads(unit, 'in') && durationIn(unitName(unit), scene),
  ),
  rule('how long', ['duration'], (_, scene, { before, after }) => {
    if ([...before, ...after].some(isDuration)) return [];
    const timed = scene.span ? undefined : plainestTimedColumn(scene);
    return timed ? { kind: 'term', expr: timed } : durationIn(undefined, scene);
  }),
  rule(
    'units of time up to a date',
    [['unit', 'grain'], 'term'],
    ([unit, end], scene) =>
      (unit.kind === 'unit' || unit.plural === true) &&
      isDurationUnit(unitName(unit)) &&
      isTime(scene.schema, end.expr) &&
      leads(end, 'from', 'to', 'across') &&
      durationIn(unitName(unit), scene),
  ),
  rule(
    'one date less another',
    ['term', 'operator', 'term'],
    ([to, { op }, from], scene) =>
      op === '-' &&
      [to, from].every(({ expr }) => scene.span && isTime(scene.schema, expr)) &&
      durationIn(undefined, scene),
  ),
  rule('a duration in a unit', ['term', ['unit', 'grain']], ([{ expr }, unit]) => {
    const name = unitName(unit);
    return (
      expr.kind === 'duration' &&
      leads(unit, 'in') &&
      !leads(unit, 'each') &&
      isDurationUnit(name) && { kind: 'term', expr: { ...expr, unit: name } }
    );
  }),
  rule(
    'how many units of a length of time',
    ['count', ['unit', 'grain'], 'term'],
    ([count, unit, length], { schema }) =>
      !count.leads &&
      isTight(unit) &&
      length.lead.join() === 'of' &&
      unitOf(schema, length.expr)?.seconds !== undefined && [
        { ...length, plural: false, lead: [...count.lead, 'howMuch'] },
        { ...unit, lead: ['in'] },
      ],
  ),
  rule('a length of time in another unit', ['term', ['unit', 'grain']], ([{ expr }, unit], { schema }) => {
    const [own, wanted] = [unitOf(schema, expr), UNITS.find((known) => known.unit === unitName(unit))];
    const isAsked = unit.lead.join() === 'in' && (unit.kind === 'unit' || unit.plural === true);
    // Months and years differ in length.
    const [from, to] = [own?.seconds, wanted?.seconds].filter((seconds) => seconds && seconds <= WEEK_SECONDS);
    if (!isAsked || !from || !to || !isMeasure(schema, expr)) return undefined;
    if (from === to) return asTerm(expr);
    return asTerm(to > from ? arithmetic('/', expr, literal(to / from)) : arithmetic('*', expr, literal(from / to)));
  }),
  rule('the ends of a duration', ['term'], ([end], scene, { before }) => {
    const { span } = scene;
    if (!span || !leads(end, 'from', 'to', 'across', 'and') || !(same(end.expr, span.from) || same(end.expr, span.to)))
      return undefined;
    if (before.some(isDuration)) return [];
    const last = before.at(-1);
    return last?.kind === 'number' && isDurationUnit(last.unit) && leads(end, 'to', 'from') && [];
  }),
];

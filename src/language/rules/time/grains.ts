import type { Grain } from '../../../protocol/period.ts';
import type { ColumnExpr, Expr } from '../../../protocol/query.ts';
import { same } from '../../expressions.ts';
import { giveUp } from '../../impasse.ts';
import { continues, type Item, type Link, leads } from '../../item.ts';
import { columnExpr } from '../../lexicon/schema.ts';
import { isUnique, traitsOf } from '../../lexicon/table-traits.ts';
import { type Scene, timeOf } from '../../scene.ts';
import { isTime } from '../../term-facts.ts';
import { inPlaceOf, type Rule, rule } from '../rule.ts';

const DAY_MS = 86_400_000;

/** A time column cut into periods. A column of years, or of dates by day, is that already. */
export function byGrain(time: ColumnExpr, grain: Grain, { schema }: Scene): Expr {
  const type = schema.column(time)?.type;
  if (type === 'integer' || type === 'decimal') return grain === 'year' ? time : giveUp({ why: 'noTime' });
  if (grain === 'hour')
    return type === 'date' ? giveUp({ why: 'noTime' }) : { kind: 'part', part: 'hourOfDay', of: time };
  return grain === 'day' && type === 'date' ? time : { kind: 'period', grain, of: time };
}

/** The grain that shows a column's whole range in a readable number of points. */
export function naturalGrain(time: ColumnExpr, { schema }: Scene): Grain {
  const { type, stats } = schema.column(time) ?? {};
  if (type === 'integer' || type === 'decimal') return 'year';
  const days = (Date.parse(String(stats?.max).slice(0, 10)) - Date.parse(String(stats?.min).slice(0, 10))) / DAY_MS;
  if (days <= 92) return 'day';
  return days > 365 * 15 ? 'year' : 'month';
}

/** The stand-in for time in a table whose columns are periods. */
export function headingsOf({ schema, focus }: Scene): ColumnExpr | undefined {
  const view = focus === undefined ? undefined : schema.longViews.get(focus);
  return view && focus ? columnExpr(focus, view.unpivot.nameAs) : undefined;
}

function cutBy(cut: Item<'grain' | 'part'>, time: ColumnExpr, scene: Scene): Expr {
  return cut.kind === 'grain' ? byGrain(time, cut.grain, scene) : { kind: 'part', part: cut.part, of: time };
}

/** An adverb such as "monthly" says "each month". */
function asNoun(cut: Item<'grain'>, expr: Expr): Item[] {
  const links: Link[] = cut.adverb ? ['each', 'own'] : [];
  return [inPlaceOf(cut, { kind: 'term', expr, plural: cut.plural }, ...links)];
}

/** "month" or "weekday" as a thing to group by. */
export const GRAIN_RULES: Rule[] = [
  rule("a date's period", ['term', ['grain', 'part']], ([{ expr }, cut], scene) => {
    const isCompound = cut.lead.length === 0 && !(cut.kind === 'grain' && cut.adverb);
    if (!isCompound || expr.kind !== 'column' || !isTime(scene.schema, expr)) return undefined;
    scene.cost -= 0.3;
    return { kind: 'term', plural: cut.kind === 'grain' && cut.plural, expr: cutBy(cut, expr, scene) };
  }),
  rule('the period of a date', [['grain', 'part'], 'term'], ([cut, time], scene) => {
    if (time.expr.kind !== 'column' || !isTime(scene.schema, time.expr) || !leads(time, 'of') || !continues(time))
      return undefined;
    return { kind: 'term', expr: cutBy(cut, time.expr, scene) };
  }),
  rule("a table's period", ['entity', 'grain'], ([rows, cut], scene) => {
    const time =
      rows.table !== undefined && !rows.plural && !rows.verbal && cut.lead.length === 0 && !cut.adverb
        ? traitsOf(scene.schema, rows.table).time
        : undefined;
    return time && { kind: 'term', expr: byGrain(time, cut.grain, scene) };
  }),
  rule('a period as a noun', ['grain'], ([cut], scene, { before, after }) => {
    const headings = headingsOf(scene);
    if (headings?.column.toLowerCase().startsWith(cut.grain)) return asNoun(cut, headings);
    const time = timeOf(scene);
    const expr = byGrain(time, cut.grain, scene);
    const isRow = same(expr, time) && cut.grain === 'day' && isUnique(scene.schema.column(time));
    if (isRow && cut.plural) return { kind: 'entity', table: time.table, plural: true };
    // Rows that are days hold daily figures already.
    if (isRow && cut.adverb && (before.length > 0 || after.some(({ kind }) => kind === 'grain')))
      return after[0] ? [] : undefined;
    return asNoun(cut, expr);
  }),
  rule('a part of a date as a noun', ['part'], ([{ part }], scene) => ({
    kind: 'term',
    expr: { kind: 'part', part, of: timeOf(scene) },
  })),
];

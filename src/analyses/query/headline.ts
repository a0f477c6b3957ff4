import type { Condition } from '../../protocol/query.ts';
import { isTime } from '../../query/infer.ts';
import { hasWindow, includes } from '../../query/nodes.ts';
import { comparison, extremes, seriesSentence } from './compare.ts';
import { MAX_TOLD_FIELDS } from './result.ts';
import { leaders } from './tell-leaders.ts';
import { listing } from './tell-rows.ts';
import { formulaSentence, statement, totals } from './tell-totals.ts';
import type { View } from './view.ts';

/** The sentence that opens the answer, and holds its result. There is at least one row. */
export function headline(view: View): string {
  const { plan, labels, main, result } = view;
  const { limit, order } = plan.query;
  if (plan.grouped && !labels.length && result.rowCount === 1) return formulaSentence(view) ?? totals(view);
  const [leading] = order?.length ? order : plan.order.filter(({ natural }) => !natural);
  if (limit && leading && !limit.pick && result.cell(result.rows[0] ?? [], leading.by) !== undefined)
    return leaders(view, leading);
  if (isOneFact(view)) return oneRow(view);
  const isSelection = plan.having.length > 0 || plan.keep.some(hasWindow) || !!limit;
  const isWide = !plan.grouped && result.fields.length > MAX_TOLD_FIELDS;
  if (!main || !labels.length || !result.isWhole || isSelection || isWide) return listing(view);
  const { axis } = view;
  const told = (result.rowCount === 2 && comparison(view, main)) || (axis && seriesSentence(view, main, axis));
  return told || ((plan.grouped || hasWindow(main)) && extremes(view, main)) || listing(view);
}

/** Whether the one row is a value that was looked up, rather than the only match of a search. */
function isOneFact({ plan, result, main }: View): boolean {
  if (result.rowCount !== 1) return false;
  if (plan.grouped) return !!main && !plan.having.length;
  if (result.fields.length > MAX_TOLD_FIELDS || plan.query.distinct || plan.query.limit?.count === 1) return false;
  const names = (filter: Condition): boolean =>
    filter.kind === 'in' || filter.kind === 'during' || (filter.kind === 'compare' && filter.op === '=');
  return !!main || plan.filters.every(names);
}

function oneRow(view: View): string {
  const { labels, measures, result, plan } = view;
  const [row = []] = result.rows;
  if (!measures.length || !labels.length)
    return statement(
      view,
      result.fields.map(({ expr }) => expr),
    );
  const fixed = plan.filters.flatMap((filter) => (filter.kind === 'compare' && filter.op === '=' ? [filter.left] : []));
  const open = labels.filter((expr) => !includes(fixed, expr));
  const [time] = open.length === 1 ? open.filter((expr) => isTime(expr, plan)) : [];
  const about = time
    ? view.when(result.cell(row, time), time)
    : view.say(`for ${view.nameOf(row, open)}`, view.nameOf(row, open));
  const isSaid = !open.length || view.scope('measure').includes(about);
  // A window is what was asked for; the plain values only show where it comes from.
  const asked = measures.toSorted((a, b) => Number(hasWindow(b)) - Number(hasWindow(a)));
  return statement(view, asked, isSaid ? '' : view.say(` ${about}`, `${about}，`));
}

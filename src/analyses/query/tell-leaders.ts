import type { Expr } from '../../protocol/query.ts';
import { extremeWord } from '../../query/describe.ts';
import { includes, same } from '../../query/nodes.ts';
import { plainColumn } from '../../query/schema.ts';
import { listOf, ordinal } from '../../query/words.ts';
import { MAX_TOLD_FIELDS, standing } from './result.ts';
import { listing } from './tell-rows.ts';
import { MAX_NAMED, type View } from './view.ts';
import { opening } from './voice.ts';

/** The fields that name a row. Of a wide row, that is its name or else its id. */
function rowLabels(view: View): Expr[] {
  const { labels, plan, result } = view;
  if (plan.grouped || result.fields.length <= MAX_TOLD_FIELDS) return labels;
  const withRole = (role: string): Expr | undefined => labels.find((expr) => plainColumn(plan, expr)?.role === role);
  const named = labels.find(
    (expr) => expr.kind === 'column' && /name|title|名/i.test(expr.column) && plainColumn(plan, expr)?.role === 'text',
  );
  return [named ?? withRole('id') ?? withRole('text') ?? []].flat();
}

export function leaders(view: View, { by, direction }: { by: Expr; direction: 'asc' | 'desc' }): string {
  const { plan, result } = view;
  const { count = 1, offset = 0, per = [] } = plan.query.limit ?? {};
  const end = extremeWord({ by, direction }, plan);
  if (!end) return listing(view);
  const rank =
    offset && count === 1 ? view.say(`${ordinal(offset + 1)} ${end}`, `第${offset + 1}${end.slice(1)}`) : end;
  const subject = view.rankedSubject(by);
  const labels = rowLabels(view).filter((expr) => !same(expr, by) && !includes(per, expr));
  const [first = []] = result.rows;
  const named = result.rows.slice(0, MAX_NAMED);

  if (
    count === 1 &&
    !per.length &&
    result.rows.every((row) => standing(row, plan, result.cell) === standing(first, plan, result.cell))
  ) {
    const value = view.figure(first, by, true);
    const others =
      result.fields.length <= MAX_TOLD_FIELDS && result.rowCount === 1
        ? view.measures.filter((expr) => !same(expr, by) && expr.kind !== 'window')
        : [];
    const also = others.map((expr) =>
      view.say(
        `${view.name(expr)} **${view.cellOf(first, expr)}**`,
        `${view.name(expr)}为**${view.cellOf(first, expr)}**`,
      ),
    );
    const tail = also.length ? view.say(`, with ${listOf(also, 'en')}`, `，${also.join('，')}`) : '';
    if (!labels.length) {
      const shared =
        result.rowCount > 1
          ? view.say(
              `, shared by ${view.counted(result.rowCount, view.rows(), false)}`,
              `，共${result.rowCount}条记录并列`,
            )
          : tail;
      return view.say(`The ${rank} ${subject} is ${value}${shared}.`, `${subject}${rank}为${value}${shared}。`);
    }
    const names = view.list(
      named.map((row) => `**${view.nameOf(row, labels)}**`),
      result.rowCount,
    );
    const verb = result.rowCount > 1 ? view.say('tie for', '并列') : view.say('has', '');
    return view.say(
      `${opening(names)} ${verb} the ${rank} ${subject}, ${value}${tail}.`,
      `${subject}${verb}${rank}的是${names}，为${value}${tail}。`,
    );
  }
  const items = named.map((row, index) => {
    const group = per.length ? view.say(` in ${view.nameOf(row, per)}`, `${view.nameOf(row, per)}：`) : '';
    const emphasis = index && !per.length ? '' : '**';
    const name = `${emphasis}${labels.length ? view.nameOf(row, labels) : view.cellOf(row, by)}${emphasis}`;
    const value = labels.length ? view.say(` (${view.figure(row, by)})`, `（${view.figure(row, by)}）`) : '';
    return view.say(`${name}${group}${value}`, `${group}${name}${value}`);
  });
  const list = view.list(items, result.rowCount);
  const size = per.length ? count : Math.min(count, result.rowCount);
  const groups = listOf(
    per.map((expr) => view.name(expr)),
    view.language,
  );
  const after = offset && count > 1 ? view.say(`, after the first ${offset},`, `（跳过前${offset}个）`) : '';
  return view.say(
    `The ${size > 1 ? `${view.count(size)} ` : ''}${rank} ${labels.length ? 'by' : size > 1 ? 'values of' : 'value of'} ${subject}${groups && ` in each ${groups}`}${after} ${result.rowCount > 1 ? 'are' : 'is'} ${list}.`,
    `${groups && `各${groups}中，`}${subject}${rank}的${size > 1 ? `${size}个` : ''}${after}是${list}。`,
  );
}

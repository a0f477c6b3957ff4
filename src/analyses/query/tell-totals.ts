import type { Expr } from '../../protocol/query.ts';
import { sharedFormula, sidesOf } from '../../query/formulas.ts';
import { listOf } from '../../query/words.ts';
import { difference, isSame } from './compare.ts';
import { MAX_NAMED, type View } from './view.ts';

export function totals(view: View): string {
  const { measures, result } = view;
  const [row = []] = result.rows;
  const [only, second] = measures;
  if (only && !second) {
    const count = Number(result.cell(row, only));
    const scope = view.scope('rows');
    if (only.kind === 'aggregate' && only.fn === 'count' && !only.of && !only.where) {
      const rows = view.counted(count, view.rows(only.table));
      return view.say(
        `There ${count === 1 ? 'is' : 'are'} ${rows}${scope}.`,
        scope ? `${scope}${view.rows(only.table)}共有**${view.count(count)}**条。` : `共有${rows}。`,
      );
    }
    if (only.kind === 'aggregate' && only.fn === 'countDistinct' && only.of && !only.where) {
      const values = view.counted(
        count,
        view.say(`different ${view.groups([only.of])}`, `不同的${view.groups([only.of])}`),
      );
      const among = view.scope('values');
      return view.say(
        `There ${count === 1 ? 'is' : 'are'} ${values}${among}.`,
        `${among && `${among}记录中`}共有${values}。`,
      );
    }
  }
  return statement(view, measures);
}

/** A share or a difference, with the two figures that it comes from, if that is all that the result holds. */
export function formulaSentence(view: View): string | undefined {
  const { measures, result } = view;
  const [row = []] = result.rows;
  const formula = sharedFormula(measures);
  if (!formula) return undefined;
  const { whole } = formula;
  const sides = sidesOf(formula);

  const [a, b] = sides.flatMap((side) => view.points(side));
  if (!a || !b) return undefined;
  const [x, y] = sides.map((side) => view.cellOf(row, side));
  const subject = view.subject(whole, formula.kind === 'share' ? [] : [formula.from.where, formula.to.where]);
  if (formula.kind !== 'share') {
    const [gap, one, other] = [
      difference(view, whole, b.value, a.value),
      view.side(formula.to.where),
      view.side(formula.from.where),
    ];
    if (isSame(a.value, b.value))
      return view.say(
        `The ${subject} is **the same** ${one} as ${other}: ${x}.`,
        `${one}和${other}的${subject}**相同**，均为${x}。`,
      );
    return view.say(
      `The ${subject} is **${gap}** ${one} than ${other}: ${x} against ${y}.`,
      `${subject}：${one}为${x}，比${other}的${y}**${gap.replace(/（.*/, '')}**${gap.replace(/[^（]*/, '')}。`,
    );
  }
  if (!b.value) return undefined;
  const [share, when] = [`**${view.percent(a.value / b.value)}**`, view.condition(formula.part.where)];
  const rows = whole.of
    ? undefined
    : view.say(`${view.rows(whole.table)}${view.scope('rows')}`, `${view.scope('rows')}${view.rows(whole.table)}`);
  const en = rows ? `${rows} have` : `the ${subject} comes from ${view.rows()} with`;
  return view.say(
    `${share} of ${en} ${when} (${x} of ${y}).`,
    `${rows ?? subject}中，${when}的占${share}（${x}／${y}）。`,
  );
}

/** "The total Revenue for Europe is **5** and the average Cost is **2**." */
export function statement(view: View, exprs: Expr[], about = ''): string {
  const [row = []] = view.result.rows;
  const facts = exprs.slice(0, MAX_NAMED + 1).map((expr, index) => {
    const name = index ? view.name(expr) : view.subject(expr);
    return view.say(
      `the ${name}${index ? '' : about} is **${view.cellOf(row, expr)}**`,
      `${index ? '' : about}${name}为**${view.cellOf(row, expr)}**`,
    );
  });
  return view.say(`T${listOf(facts, 'en').slice(1)}.`, `${facts.join('，')}。`);
}

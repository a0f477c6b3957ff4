import { briefPhrases } from '../../query/describe.ts';
import { fillingOf } from '../../query/fill-periods.ts';
import { fallsInOneGroup } from '../../query/grain.ts';
import { allNodes, columnsIn, contains, isWindow, keyOf } from '../../query/nodes.ts';
import { outlineOf } from '../../query/outline.ts';
import { findColumn } from '../../query/schema.ts';
import { movingSize } from '../../query/window-sql.ts';
import { listOf } from '../../query/words.ts';
import { groupOf, missingCounts, rootCount, standing } from './result.ts';
import type { View } from './view.ts';

/** The defaults that changed this result. Notes are plain text. */
export function resultNotes(view: View): string[] {
  return [
    ...missingNotes(view),
    tieNote(view),
    emptyPeriodsNote(view),
    shortAverageNote(view),
    noEarlierPeriodNote(view),
  ].filter((note) => note !== undefined);
}

function missingNotes(view: View): string[] {
  const { plan, result } = view;
  const phrases = briefPhrases(plan);
  const counts = new Map(missingCounts(plan).map((missing) => [keyOf(missing.count), missing]));
  return [...counts.values()].flatMap(({ of, count }) => {
    const total = result.rows.reduce((sum, row) => sum + Number(result.cell(row, count) ?? 0), 0);
    if (!total) return [];
    const lacking = columnsIn([of]).filter((column) => findColumn(plan, column).stats.missing > 0);
    const blamed =
      lacking.length &&
      !contains(of, (node) => node.kind === 'number' || (node.kind === 'arithmetic' && node.op === '/'))
        ? lacking
        : [of];
    const names = listOf(
      blamed.map((expr) => phrases.value(expr)),
      plan.language,
      'or',
    );
    const [name, number] = [
      of.kind === 'number' ? view.say(`number in ${names}`, `${names}数值`) : names,
      view.count(total),
    ];
    if (!fallsInOneGroup(count, plan))
      return view.say(`Rows with no ${name} were left out of that figure.`, `${name}为空的记录未参与该项计算。`);
    const among = count.where?.kind === 'and' ? count.where.conditions[0] : undefined;
    const rows = `${total === 1 ? 'row' : 'rows'}${among ? ` ${phrases.where(among)}` : ''}`;
    return view.say(
      `${result.isWhole ? '' : 'At least '}${number} ${rows} ${total === 1 ? 'has' : 'have'} no ${name} and ${total === 1 ? 'was' : 'were'} left out of that figure.`,
      `${among ? `${phrases.condition(among)}的记录中，` : ''}${result.isWhole ? '' : '至少'}有${number}条记录的${name}为空，未参与该项计算。`,
    );
  });
}

function tieNote(view: View): string | undefined {
  const { plan, result } = view;
  const [leading] = plan.order;
  const place = (row: (typeof result.rows)[number]): string =>
    groupOf(row, plan, result.cell) + standing(row, plan, result.cell);
  const taken = new Set(result.rows.map(place));
  const tied =
    leading && result.runnersUp.find((row) => taken.has(place(row)) && result.cell(row, leading.by) !== null);
  if (!leading || !tied) return undefined;
  const name = briefPhrases(plan).value(leading.by);
  return view.say(
    `The cut splits a tie: at least one more has the same ${name} as the last one shown.`,
    `截断处存在并列：至少还有一项的${name}与显示的最后一项相同。`,
  );
}

function emptyPeriodsNote(view: View): string | undefined {
  const { plan, result } = view;
  const empty = result.rows.filter((row) => result.cell(row, rootCount(plan)) === 0).length;
  if (!empty || !fillingOf(outlineOf(plan), plan)) return undefined;
  return view.say(
    `${empty === 1 ? '1 period has' : `${view.count(empty)} periods have`} no rows; counts and totals there are zero.`,
    `有${view.count(empty)}个期间没有记录，按0计。`,
  );
}

function noEarlierPeriodNote(view: View): string | undefined {
  const changes = view.measures.filter(
    (expr) => expr.kind === 'window' && (expr.fn === 'change' || expr.fn === 'growth'),
  );
  if (!changes.some((expr) => !view.points(expr).length)) return undefined;
  return view.say('There is no figure for an earlier period to compare with.', '没有可供比较的上期数据。');
}

function shortAverageNote(view: View): string | undefined {
  const moving = allNodes(view.measures)
    .filter(isWindow)
    .find(({ fn }) => fn === 'moving');
  if (!moving || movingSize(moving) < 2 || view.plan.keep.length || view.plan.query.limit) return undefined;
  return view.say(
    `The moving average starts with fewer than ${movingSize(moving)} periods to average.`,
    `移动平均在序列开头不足${movingSize(moving)}期，按已有期数计算。`,
  );
}

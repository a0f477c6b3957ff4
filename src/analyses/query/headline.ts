import type { Expr } from '../../protocol/query.ts';
import { extremeWord } from '../../query/describe.ts';
import { type Formula, formulaOf } from '../../query/formulas.ts';
import { isTime } from '../../query/infer.ts';
import { hasWindow, includes, same } from '../../query/nodes.ts';
import { plainColumn } from '../../query/schema.ts';
import { listOf, ordinal } from '../../query/words.ts';
import { comparison, difference, extremes, seriesSentence } from './compare.ts';
import { standing } from './result.ts';
import type { View } from './view.ts';

const MAX_NAMED = 5;
const MAX_TOLD_FIELDS = 4;

/** The sentence that opens the answer, and holds its result. There is at least one row. */
export function headline(view: View): string {
  const { plan, labels, main, result } = view;
  const { limit, order } = plan.query;
  if (plan.grouped && !labels.length && result.rowCount === 1) return totals(view);
  const [leading] = order ?? [];
  if (limit && leading && !limit.pick && result.cell(result.rows[0] ?? [], leading.by) !== undefined)
    return leaders(view, leading);
  const isSelection = plan.having.length > 0 || plan.keep.some(hasWindow);
  const isTold = result.fields.length <= MAX_TOLD_FIELDS;
  if (result.rowCount === 1 && (plan.grouped ? main && !plan.having.length : isTold && !plan.query.distinct && !limit))
    return oneRow(view);
  if (!main || !labels.length || !result.isWhole || isSelection || limit || (!plan.grouped && !isTold))
    return listing(view);
  const { axis } = view;
  const told = (result.rowCount === 2 && comparison(view, main)) || (axis && seriesSentence(view, main, axis));
  return told || ((plan.grouped || hasWindow(main)) && extremes(view, main)) || listing(view);
}

function totals(view: View): string {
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
      const among = view.scope('measure');
      return view.say(
        `There ${count === 1 ? 'is' : 'are'} ${values}${among}.`,
        `${among && `${among}记录中`}共有${values}。`,
      );
    }
    const formula = result.cell(row, only) === null ? undefined : formulaOf(only);
    if (formula && result.cell(row, formula.kind === 'share' ? formula.part : formula.to) !== undefined)
      return formulaSentence(view, only, formula);
  }
  const isPair =
    only?.kind === 'aggregate' &&
    second?.kind === 'aggregate' &&
    measures.length === 2 &&
    same({ ...only, where: undefined }, { ...second, where: undefined });
  const [a, b] = measures.flatMap((expr) => view.points(expr));
  const gap = isPair && a && b ? difference(view, only, b.value, a.value) : undefined;
  const sentence = statement(view, measures);
  return gap ? view.sentences(sentence, view.say(`The first is ${gap}.`, `前者${gap}。`)) : sentence;
}

/** A share or a difference, with the two figures that it comes from. */
function formulaSentence(view: View, expr: Expr, formula: Formula): string {
  const [row = []] = view.result.rows;
  const { whole } = formula;
  const value = `**${view.cellOf(row, expr)}**`;
  if (formula.kind !== 'share') {
    const [from, to] = [formula.from, formula.to].map((side) => view.cellOf(row, side));
    return view.say(
      `The ${view.subject(expr)} is ${value}, from ${from} to ${to}.`,
      `${view.subject(expr)}为${value}（从${from}到${to}）。`,
    );
  }
  const [part, all, when] = [
    view.cellOf(row, formula.part),
    view.cellOf(row, whole),
    view.condition(formula.part.where),
  ];
  const rows = whole.of
    ? undefined
    : view.say(`${view.rows(whole.table)}${view.scope('rows')}`, `${view.scope('rows')}${view.rows(whole.table)}`);
  const en = rows ? `${rows} have` : `the ${view.subject(whole)} comes from ${view.rows()} with`;
  return view.say(
    `${value} of ${en} ${when} (${part} of ${all}).`,
    `${rows ?? view.subject(whole)}中，${when}的占${value}（${part}／${all}）。`,
  );
}

/** "The total Revenue for Europe is **5** and the average Cost is **2**." */
function statement(view: View, exprs: Expr[], about = ''): string {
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
  return statement(view, measures, isSaid ? '' : view.say(` ${about}`, `${about}，`));
}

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

function leaders(view: View, { by, direction }: { by: Expr; direction: 'asc' | 'desc' }): string {
  const { plan, result } = view;
  const { count = 1, offset = 0, per = [] } = plan.query.limit ?? {};
  const end = extremeWord({ by, direction }, plan);
  if (!end) return listing(view);
  const rank =
    offset && count === 1 ? view.say(`${ordinal(offset + 1)} ${end}`, `第${offset + 1}${end.slice(1)}`) : end;
  const subject = view.subject(by);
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
    return view
      .say(
        `${names} ${verb} the ${rank} ${subject}, ${value}${tail}.`,
        `${subject}${verb}${rank}的是${names}，为${value}${tail}。`,
      )
      .replace(/^\*\*the week/, '**The week');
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
    `The ${size > 1 ? `${view.count(size)} ` : ''}${rank} by ${subject}${groups && ` in each ${groups}`}${after} ${result.rowCount > 1 ? 'are' : 'is'} ${list}.`,
    `${groups && `各${groups}中，`}${subject}${rank}的${size > 1 ? `${size}个` : ''}${after}是${list}。`,
  );
}

function shownWith(view: View): string {
  const { plan, result } = view;
  const isChosen = !!plan.query.dimensions?.length && result.fields.length <= MAX_TOLD_FIELDS;
  const names = listOf(
    result.fields.map(({ expr }) => view.name(expr)),
    view.language,
  );
  const by = plan.query.order?.[0]?.by;
  const sorted = by ? view.say(`, sorted by ${view.name(by)}`, `，按${view.name(by)}排序`) : '';
  return (isChosen ? view.say(`, shown with their ${names}`, `，列出${names}`) : '') + sorted;
}

function listing(view: View): string {
  const { plan, result, labels, main } = view;
  const { query, grouped } = plan;
  const { rowCount, fields } = result;
  const isEach = (grouped || !!query.distinct) && fields.length <= MAX_TOLD_FIELDS;
  const expands = plan.tree
    .span(plan.tables)
    .some(({ toMany, table }) => toMany && fields.some(({ expr }) => expr.kind === 'column' && expr.table === table));
  const described = grouped ? labels : fields.map(({ expr }) => expr);
  const noun = isEach ? view.groups(described) : expands || grouped ? view.say('rows', '记录') : view.rows();
  const chosen = [...plan.having, ...plan.keep];
  const scope = isEach
    ? view.scope('measure') + view.scope('rows', chosen)
    : view.scope('rows') + view.scope('rows', chosen);
  const things = view.counted(rowCount, noun);

  const isShort =
    fields.length === 1 ||
    (labels.length > 0 &&
      labels.length <= 2 &&
      view.measures.length <= 1 &&
      fields.length <= 3 &&
      (chosen.length > 0 || plan.filters.length > 0));
  const items = result.rows.slice(0, rowCount <= 2 * MAX_NAMED && !main ? rowCount : MAX_NAMED).map((row) => {
    if (fields.length === 1) return view.cellOf(row, fields[0]?.expr ?? { kind: 'today' });
    return main
      ? view.say(`${view.nameOf(row)} (${view.figure(row, main)})`, `${view.nameOf(row)}（${view.figure(row, main)}）`)
      : view.nameOf(row);
  });
  const named = isShort
    ? view.say(`: ${view.list(items, rowCount)}`, `：${view.list(items, rowCount)}`)
    : isEach
      ? ''
      : shownWith(view);
  if (!query.limit || rowCount < query.limit.count) {
    return view.say(
      `There ${rowCount === 1 ? 'is' : 'are'} ${things}${scope}${named}.`,
      `${scope ? `${scope}${noun}` : ''}共有${scope ? things.slice(0, -noun.length) : things}${named}。`,
    );
  }
  const { pick } = query.limit;
  const en =
    pick === 'random'
      ? `${things}${scope}, picked at random`
      : `the ${query.limit.offset ? 'next' : (pick ?? 'first')} ${things}${scope}`;
  const zh = { first: '前', last: '最后', random: '随机抽取的' }[pick ?? 'first'];
  return view.say(`Here ${rowCount === 1 ? 'is' : 'are'} ${en}${named}.`, `以下是${scope}${zh}${things}${named}。`);
}

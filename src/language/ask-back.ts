import type { Expr } from '../protocol/query.ts';
import { columnsOf, nodesOf, replaceIn, same } from './expressions.ts';
import { MOST_CHOICES } from './impasse.ts';
import type { Schema } from './lexicon/schema.ts';
import type { Messages } from './messages.ts';
import type { Call } from './read.ts';
import { type Lattice, textOf } from './tagging/lattice.ts';
import { spanOf, type Tag } from './tagging/tag.ts';
import { reworded } from './unknown-words.ts';
import type { Choice, Verdict } from './verdict.ts';

/** Plans that are too close to call may differ only in the column that some words name. */
export function askWhichColumn(
  best: Call,
  rivals: Call[],
  lattice: Lattice,
  schema: Schema,
  say: Messages,
): Verdict | undefined {
  for (const tag of best.path.tags) {
    const options = rivalTags(tag, best, rivals, schema);
    if (options.length < 2) continue;
    const spansTables = new Set(options.map(({ table }) => table)).size > 1;
    const choices = options
      .map((option) => choiceOf(option, spansTables, lattice, schema))
      .sort((a, b) => (a.label < b.label ? -1 : 1))
      .slice(0, MOST_CHOICES);
    const labels = choices.map(({ label }) => label);
    return { outcome: 'ask', text: say.whichColumn(textOf(tag, lattice), labels), choices };
  }
  return undefined;
}

/** The ways in which close plans read the words of `tag`, one for each column or table. */
function rivalTags(tag: Tag, best: Call, rivals: Call[], schema: Schema): Tag[] {
  // A key and the column that it points at give the same answer.
  const target = (expr: Expr): Expr => {
    const to = schema.referenceOf(expr)?.to;
    return to ? { kind: 'column', table: to.table, column: to.columns[0] ?? '' } : expr;
  };
  const slotOf = (tag: Tag | undefined): unknown =>
    tag?.table === undefined
      ? undefined
      : (replaceIn(columnsOf(tag.meanings)[0], (expr) => (expr.kind === 'column' ? target(expr) : undefined)) ??
        tag.table);
  return rivals
    .filter((rival) => rival === best || !same(rival.call, best.call))
    .map((rival) =>
      rival.path.tags.find(
        ({ from, to, meanings }) => from === tag.from && to === tag.to && meanings[0]?.kind === tag.meanings[0]?.kind,
      ),
    )
    .filter(
      (option, at, all): option is Tag =>
        slotOf(option) !== undefined && all.findIndex((other) => same(slotOf(other), slotOf(option))) === at,
    );
}

function choiceOf(option: Tag, spansTables: boolean, lattice: Lattice, schema: Schema): Choice {
  const { meanings, table = '' } = option;
  const [meaning] = meanings;
  const said = textOf(option, lattice);
  const at = spanOf(option, lattice.tokens);
  const column = columnsOf(meaning)[0]?.column;
  const name = [spansTables || !column ? table : '', column].filter(Boolean).join(' ');
  const reword = (text: string): string => reworded(lattice.question, { at, text });
  const asReworded = (shown: string): Choice => ({ shown, label: name, question: shown, lesson: undefined });
  const asLesson = (shown: string, stands: string): Choice => ({
    shown,
    label: name,
    question: lattice.question,
    lesson: { kind: 'choice', table, phrase: said, meaning: stands },
  });
  // Nothing fits between "the worst" and "3".
  if (meaning?.kind === 'extreme' && /^\d/.test(lattice.tokens[option.to]?.text ?? ''))
    return asReworded(reworded(lattice.question, { text: `by ${name}` }));
  if (meaning?.kind === 'extreme' || meaning?.kind === 'comparator') return asReworded(reword(`${said} ${name}`));
  if (meaning?.kind === 'value' && schema.column(meaning.column)?.role !== 'flag') {
    const shown = reword(`${name} ${said}`);
    return meaning.values.length === 1 ? asLesson(shown, `${column} = ${meaning.values[0]}`) : asReworded(shown);
  }
  return asLesson(reword(name), column ?? table);
}

/** Text that may be dates is asked about the first time that a question treats it as time. */
export function askDateOrder(
  { intent, call }: Call,
  { question }: Lattice,
  schema: Schema,
  say: Messages,
): Verdict | undefined {
  const timed = [
    nodesOf(call.args.query).filter(({ kind }) => kind !== 'column' && kind !== 'missing'),
    intent.ranking?.by,
    intent.order,
  ];
  const column = columnsOf(timed).find((expr) => schema.column(expr)?.undecidedDate);
  return column && dateOrderQuestion(column, question, schema, say);
}

function dateOrderQuestion(
  column: Extract<Expr, { kind: 'column' }>,
  question: string,
  schema: Schema,
  say: Messages,
): Verdict {
  const choice = (shown: string, order: 'dmy' | 'mdy'): Choice => ({
    shown,
    label: `${shown} ${order}`,
    question,
    dateOrder: { column, order },
  });
  return {
    outcome: 'ask',
    text: say.dateOrder(column.column, schema.column(column)?.undecidedDate?.example ?? ''),
    choices: [choice(say.dayFirst, 'dmy'), choice(say.monthFirst, 'mdy')],
  };
}

import type { Expr, Query } from '../protocol/query.ts';
import { describeQuery } from '../query/describe.ts';
import { doubtAbout } from './doubt.ts';
import { columnsOf, nodesOf, replaceIn, same, unique } from './expressions.ts';
import type { Obstacle } from './impasse.ts';
import type { Lexicon } from './lexicon/lexicon.ts';
import type { Schema } from './lexicon/schema.ts';
import { MESSAGES, type Messages } from './messages.ts';
import { isDecisive, MARGIN, MOST_STRAIN, type Reading, type Setting } from './read.ts';
import type { Lattice } from './tagging/lattice.ts';
import type { Tag } from './tagging/tag.ts';
import { explainUnknown, reworded } from './unknown-words.ts';
import type { Choice, Verdict } from './verdict.ts';

type Call = Extract<Reading, { outcome: 'call' }>;

const MOST_CHOICES = 3;

/** Answers when one plan accounts for every word and clears the margin; otherwise asks, or says what is in the way. */
export function decide(readings: Reading[], lattice: Lattice, lexicon: Lexicon, setting: Setting): Verdict {
  const say = MESSAGES[setting.language];
  const [plainest] = readings;
  const best = readings.find(isDecisive);
  if (!plainest) return { outcome: 'decline', text: say.unclear };
  if (plainest.outcome === 'blocked' && (!best || best.cost - plainest.cost > MOST_STRAIN)) {
    const { obstacle, path } = plainest;
    return obstacle.why === 'unplaced' && obstacle.isUnknown && obstacle.at
      ? explainUnknown([{ at: obstacle.at }], path, lattice, lexicon, say)
      : explain(obstacle, lattice, say);
  }
  switch (best?.outcome) {
    case 'unknown':
      return explainUnknown(best.words, best.path, lattice, lexicon, say);
    case 'blocked':
      return explain(best.obstacle, lattice, say);
    case 'chat': {
      const topic = (['help', 'thanks', 'greeting'] as const).find((cue) => best.cues.has(cue));
      return topic ? { outcome: 'chat', text: say[topic] } : { outcome: 'decline', text: say.nothingAsked };
    }
    case 'call': {
      const rivals = readings.filter(
        (reading): reading is Call => reading.outcome === 'call' && reading.cost - best.cost < MARGIN,
      );
      return (
        askWhichColumn(best, rivals, lattice, lexicon.schema, say) ??
        askDateOrder(best, lattice, lexicon.schema, say) ??
        acceptOrConfirm(best, readings, lattice, setting)
      );
    }
    default:
      return { outcome: 'decline', text: say.unclear };
  }
}

function textOf({ from, to }: Tag, { question, tokens }: Lattice): string {
  return question.slice(tokens[from]?.start, tokens[to - 1]?.end);
}

function accept(
  { call, intent, followUp, remarks, path }: Call,
  lattice: Lattice,
  say: Messages,
): Extract<Verdict, { outcome: 'call' }> {
  const corrections = lattice.tokens.flatMap(({ text, lower, isCorrected }) =>
    isCorrected ? [say.readAs(text, `“${lower}”`)] : [],
  );
  const standIns = path.tags.flatMap((tag) =>
    tag.readAs && tag.readAs.toLowerCase() !== textOf(tag, lattice).toLowerCase()
      ? [say.readAs(textOf(tag, lattice), tag.readAs)]
      : [],
  );
  const isByYear = nodesOf([intent.groups, intent.filters]).some(
    (node) => node.kind === 'period' || node.kind === 'during',
  );
  const remarked = remarks.flatMap((remark) => {
    if (remark.about === 'onlyWithSome') return [say.onlyWithSome(remark.table, remark.of)];
    return isByYear ? [] : [say.everyYear];
  });
  return { outcome: 'call', call, intent, followUp, notes: unique([...corrections, ...standIns, ...remarked]) };
}

/** A doubtful plan is shown in words first, so that nobody takes it for the answer unread. */
function acceptOrConfirm(best: Call, readings: Reading[], lattice: Lattice, setting: Setting): Verdict {
  const { schema, calendar, language, isConfirmed } = setting;
  const say = MESSAGES[language];
  const query = best.call.args.query as Query | undefined;
  const doubt = isConfirmed || !query ? 'little' : doubtAbout(best, readings, setting);
  const accepted = accept(best, lattice, say);
  if (doubt === 'little' || !query) return accepted;
  const reading = describeQuery(query, { catalog: schema.catalog, calendar, language });
  const choices = [{ shown: say.yes, label: say.yes, question: lattice.question, confirms: true }];
  if (doubt === 'high') return { outcome: 'ask', text: say.confirm(reading), choices };
  return { ...accepted, ifEmpty: { outcome: 'ask', text: say.confirmEmpty(reading), choices } };
}

function askWhichColumn(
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
  const { from, to, meanings, table = '' } = option;
  const [meaning] = meanings;
  const said = textOf(option, lattice);
  const at = { start: lattice.tokens[from]?.start ?? 0, end: lattice.tokens[to - 1]?.end ?? 0 };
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
  if (meaning?.kind === 'extreme' || meaning?.kind === 'comparator') return asReworded(reword(`${said} ${name}`));
  if (meaning?.kind === 'value' && schema.column(meaning.column)?.role !== 'flag') {
    const shown = reword(`${name} ${said}`);
    return meaning.values.length === 1 ? asLesson(shown, `${column} = ${meaning.values[0]}`) : asReworded(shown);
  }
  return asLesson(reword(name), column ?? table);
}

/** Text that may be dates is asked about the first time that a question treats it as time. */
function askDateOrder(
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

function explain(obstacle: Obstacle, { question }: Lattice, say: Messages): Verdict {
  if (obstacle.why === 'noTime') return { outcome: 'decline', text: say.noTime };
  if (obstacle.why === 'unconnected') return { outcome: 'decline', text: say.unconnected(...obstacle.tables) };
  if (obstacle.why === 'unmatched')
    return { outcome: 'decline', text: say.unknown([question.slice(obstacle.at.start, obstacle.at.end)]) };
  if (obstacle.why === 'unplaced') {
    const words = obstacle.at && question.slice(obstacle.at.start, obstacle.at.end);
    return {
      outcome: 'decline',
      text: words ? say.unplaced(words) : say.unclear,
      unknown: words ? [words] : undefined,
    };
  }
  if (obstacle.choices.length === 0) return { outcome: 'decline', text: say.unclear };
  const { rememberAs } = obstacle;
  const choices = obstacle.choices.map((rewording): Choice => {
    const shown = reworded(question, rewording);
    return {
      shown,
      label: rewording.text,
      question: rememberAs ? question : shown,
      lesson: rememberAs && { kind: 'choice', ...rememberAs, meaning: rewording.text.replace(/^via /, '') },
    };
  });
  return { outcome: 'ask', text: say[obstacle.why], choices };
}

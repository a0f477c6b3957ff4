import { quoteName } from '../../data/sql-text.ts';
import { wholeTables } from '../../language/stacks.ts';
import { type Counts, sizeOf } from '../../numerics/woe.ts';
import type { Column, Scalar } from '../../protocol/catalog.ts';
import { escapeMarkdown } from '../../protocol/markdown.ts';
import { Problem } from '../../protocol/problem.ts';
import type { Condition } from '../../protocol/query.ts';
import type { ToolContext, ToolResult } from '../../tools/define-tool.ts';
import { counted, listed, percent, whole } from '../describe/prose.ts';
import { Subject } from '../describe/subject.ts';
import { present } from './artifacts.ts';
import { evidentBad, MAX_TARGET_VALUES, matchValue, outcomeCandidates } from './bad-value.ts';
import { type Say, speaker } from './wording.ts';

/** With `good`, rows that are neither are left out. Without it, all other values count as good. */
export type Outcome = { target: string; bad: Scalar; good?: Scalar };

export type OutcomeInput = { table?: string; filters?: Condition[]; target?: string; bad?: Scalar; good?: Scalar };

/** The rows of an analysis, once it is known which of them are bad. */
export type Study = {
  subject: Subject;
  outcome: Outcome;
  /** The target's other values. */
  goodValues: Scalar[];
  total: Counts;
  say: Say;
  /** Markdown that says which value was taken as bad. */
  badSentence: string;
  notes: string[];
};

export type Request = {
  /** The columns that the caller gave, which can settle the table. */
  named: (string | undefined)[];
  /** The analysis as a question that the planner can answer. It is also the reading. */
  question(target: string): string;
  /** Whether the analysis means anything when all rows are good, or all bad. */
  allowsOneClass?: boolean;
};

const MAX_CHOICES = 6;

/** Settles the target and its bad value, and then does `work`. Asks back where either is unclear. */
export async function withOutcome(
  input: OutcomeInput,
  context: ToolContext,
  request: Request,
  work: (study: Study) => Promise<ToolResult>,
): Promise<ToolResult> {
  const say = speaker(context.language);
  const table = input.table ?? (input.target === undefined ? tableWithOutcome(context, request) : undefined);
  const subject = new Subject({ ...input, table }, context, [input.target, ...request.named]);
  const ask = (text: string, questions: string[]): ToolResult => ({
    status: 'clarify',
    text,
    reading: input.target === undefined ? undefined : subject.reading(request.question(input.target)),
    suggestions: questions.slice(0, MAX_CHOICES).map((one) => (subject.isFiltered ? subject.reading(one) : one)),
  });

  const [column, ...rivals] = input.target === undefined ? targetsOf(subject, request) : [subject.column(input.target)];
  if (!column) {
    const name = escapeMarkdown(subject.table.name);
    const text = say(
      `No column of ${name} seems to say whether a row went bad. Name the one that does.`,
      `${name} 中看不出哪一列表示好坏，请指明。`,
    );
    return { ...ask(text, []), status: 'declined' };
  }
  if (rivals.length || (input.target === undefined && !outcomeCandidates([column]).evident.length)) {
    const questions = [column, ...rivals].map(({ name }) => request.question(name));
    return ask(say('Which column says whether a row went bad?', '哪一列表示好坏？'), questions);
  }

  const question = request.question(column.name);
  const { counts, missing } = await countValues(subject, column, say);
  const values = [...counts.keys()];
  if (!values.length && !missing) return subject.noRows(question);
  if (!values.length)
    throw problem(say(`"${column.name}" is empty in these rows.`, `“${column.name}”在这些行中全部为空。`));
  // The whole column's values too, since a filter may leave only one of them.
  const known = [...new Set([...(column.stats.distinct <= 2 ? column.stats.values : []), ...values])];
  const given = (wanted: Scalar | undefined): Scalar | undefined =>
    wanted === undefined
      ? undefined
      : knownValue(wanted, [...new Set([...values, ...column.stats.values])], column, say);
  const good = given(input.good);
  const others = known.filter((value) => value !== good);
  const bad =
    given(input.bad) ?? (good !== undefined && others.length === 1 ? others[0] : evidentBad(column.name, known));
  if (bad === undefined) {
    const name = escapeMarkdown(column.name);
    if (known.length === 1)
      throw problem(
        say(
          `"${column.name}" is ${known[0]} in every row, so there are no goods and bads to tell apart.`,
          `“${column.name}”在所有行中都是 ${known[0]}，无法区分好坏。`,
        ),
      );
    return ask(
      say(`Which value of ${name} means bad?`, `${name} 的哪个值表示坏样本？`),
      others.toReversed().map((value) => say(`${question} with ${value} as bad`, `${value} 为坏，${question}`)),
    );
  }
  if (bad === good) throw problem(say(`${bad} cannot be both bad and good.`, `${bad} 不能既是坏又是好。`));

  const study = studyOf(subject, { target: column.name, bad, good }, counts, missing);
  if (!request.allowsOneClass) requireBothClasses(study.total, study.outcome, say);
  const result = await work(study);
  return { reading: subject.reading(question), ...result, notes: [...study.notes, ...(result.notes ?? [])] };
}

export function requireBothClasses(
  { good, bad }: Counts,
  outcome: Outcome,
  say: Say,
  row = say('row here', '这些行'),
): void {
  if (good && bad) return;
  const rule = `${outcome.target} = ${outcome.bad}`;
  throw problem(
    say(
      `${bad ? 'Every' : 'No'} ${row} is bad (${rule}), so there is nothing to tell apart.`,
      `${row}${bad ? '全部是' : '中没有'}坏样本（${rule}），无法区分好坏。`,
    ),
  );
}

function problem(message: string, candidates?: string[]): Problem {
  return new Problem({ code: 'unusable_target', message, candidates });
}

function isNamed({ name }: Column, { named }: Request): boolean {
  return named.some((one) => one?.toLowerCase() === name.toLowerCase());
}

function tableWithOutcome({ workspace }: ToolContext, request: Request): string | undefined {
  const named = new Set(request.named.filter((name) => name !== undefined));
  const [only, another] = wholeTables(workspace.catalog.tables).filter(
    ({ columns }) =>
      columns.filter((column) => isNamed(column, request)).length >= named.size &&
      outcomeCandidates(columns).evident.length,
  );
  return another ? undefined : only?.name;
}

function targetsOf({ table }: Subject, request: Request): Column[] {
  const { evident, possible } = outcomeCandidates(table.columns.filter((column) => !isNamed(column, request)));
  return evident.length ? evident : possible;
}

/** The most frequent first. */
async function countValues(
  subject: Subject,
  column: Column,
  say: Say,
): Promise<{ counts: Map<Scalar, number>; missing: number }> {
  const sql = `SELECT ${quoteName(column.name)}, count(*) FROM ${subject.from([column])} GROUP BY 1 ORDER BY 2 DESC, 1`;
  const { rows, truncated } = await subject.fetch(sql, MAX_TARGET_VALUES + 1);
  if (truncated) {
    throw problem(
      say(
        `"${column.name}" has more than ${MAX_TARGET_VALUES} values, so it cannot say whether a row is good or bad.`,
        `“${column.name}”的取值超过 ${MAX_TARGET_VALUES} 个，不能用来表示好坏。`,
      ),
      outcomeCandidates(subject.table.columns).possible.map(({ name }) => name),
    );
  }
  const counts = new Map(rows.flatMap(([value = null, count]) => (value === null ? [] : [[value, Number(count)]])));
  return { counts, missing: Number(rows.find(([value]) => value === null)?.[1] ?? 0) };
}

function knownValue(wanted: Scalar, values: Scalar[], { name }: Column, say: Say): Scalar {
  const value = matchValue(wanted, values);
  if (value !== undefined) return value;
  throw problem(say(`"${name}" has no value ${wanted}.`, `“${name}”中没有 ${wanted} 这个值。`), values.map(String));
}

function studyOf(subject: Subject, outcome: Outcome, counts: Map<Scalar, number>, missing: number): Study {
  const { language } = subject;
  const say = speaker(language);
  const rowsOf = (values: Scalar[]): number => values.reduce<number>((sum, value) => sum + (counts.get(value) ?? 0), 0);
  const others = [...counts.keys()].filter((value) => value !== outcome.bad);
  const goodValues = outcome.good === undefined ? others : [outcome.good];
  const total = { good: rowsOf(goodValues), bad: rowsOf([outcome.bad]) };
  const neither = rowsOf(others) - total.good;
  const rule = escapeMarkdown(`${outcome.target} = ${outcome.bad}`);
  const [bad, rows, rate] = [
    whole(total.bad),
    whole(sizeOf(total)),
    percent(total.bad / (sizeOf(total) || 1), language),
  ];
  const goods = listed(goodValues.map(String), language);
  const notes = [
    missing &&
      say(
        `Left out ${counted(missing, 'row')} with no ${outcome.target}.`,
        `已排除 ${whole(missing)} 行 ${outcome.target} 为空的数据。`,
      ),
    neither &&
      say(
        `Left out ${counted(neither, 'row')} where ${outcome.target} is neither ${outcome.bad} nor ${outcome.good}.`,
        `已排除 ${whole(neither)} 行：${outcome.target} 既不是 ${outcome.bad} 也不是 ${outcome.good}。`,
      ),
    goodValues.length > 1 && say(`${goods} all count as good.`, `${goods} 均视为好样本。`),
  ];
  return {
    subject,
    outcome,
    goodValues,
    total,
    say,
    badSentence: say(
      `Bad is ${rule}: ${bad} of ${rows} rows (${rate}).`,
      `坏样本为 ${rule}：${rows} 行中有 ${bad} 行（${rate}）。`,
    ),
    notes: present(notes),
  };
}

/** In "IV for default_flag" nothing marks the target, so a column that is plainly one is taken out of the features. */
export function withTargetApart<Input extends OutcomeInput & { features?: string[] }>(
  input: Input,
  { workspace }: ToolContext,
): Input {
  if (input.target !== undefined) return input;
  const all = workspace.catalog.tables;
  const tables = input.table === undefined ? wholeTables(all) : all.filter(({ name }) => name === input.table);
  const [only, another] = outcomeCandidates(tables.flatMap(({ columns }) => columns)).evident;
  if (!only || another || !input.features?.includes(only.name)) return input;
  return { ...input, target: only.name, features: input.features.filter((name) => name !== only.name) };
}

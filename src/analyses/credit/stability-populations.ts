import { quoteName } from '../../data/sql-text.ts';
import type { ResultColumn } from '../../protocol/answer.ts';
import type { Scalar } from '../../protocol/catalog.ts';
import type { Grain, Period } from '../../protocol/period.ts';
import type { Condition } from '../../protocol/query.ts';
import type { ToolContext } from '../../tools/define-tool.ts';
import { Subject } from '../describe/subject.ts';
import { matchValue } from './bad-value.ts';
import { grainFor, isTime, periodColumn, periodLabel, periodOf, rowsByPeriod, timeColumn } from './periods.ts';
import { refusal } from './refusal.ts';
import { onTable, type Reading, Sample } from './sample.ts';
import { MAX_GROUPS } from './stability-counts.ts';
import { speaker } from './wording.ts';

export type PopulationInput = {
  table?: string;
  filters?: Condition[];
  features?: string[];
  current_table?: string;
  time?: string;
  baseline?: Period;
  current?: Period;
  grain?: Grain;
  by?: string;
  baseline_value?: Scalar;
};

/** The two sides of a comparison and their names. With `by`, each group of the current rows is compared on its own. */
export type Populations = {
  subject: Subject;
  baseline: Sample;
  current: Sample;
  names: [baseline: string, current: string];
  by?: Reading & { column: ResultColumn };
  /** The column that tells the sides apart, and so is no feature. */
  divider?: string;
};

const DEVELOPMENT = /^(train|dev|base|ref|expected|训练|建模|开发|基准)/i;

function narrowed(subject: Subject, filters: Condition[] | undefined, more: Condition[], context: ToolContext): Sample {
  return new Sample(new Subject({ table: subject.table.name, filters: [...(filters ?? []), ...more] }, context));
}

function during(subject: Subject, time: string | undefined, period: Period | undefined): Condition[] {
  return period ? [{ kind: 'during', of: subject.expr(timeColumn(subject, time)), period }] : [];
}

function twoTables(input: PopulationInput, subject: Subject, table: string, context: ToolContext): Populations {
  const other = new Subject({ table }, context);
  if (input.grain || input.by !== undefined || other.table === subject.table) {
    throw refusal(
      speaker(context.language)(
        'Compare two different tables, or the periods or groups of one.',
        '请比较两张不同的表，或同一张表的不同时期或分组。',
      ),
    );
  }
  const named = ({ table }: Subject, period?: Period): string =>
    `${table.name}${period ? ` (${periodLabel(period, context)})` : ''}`;
  const filters = onTable(input.filters ?? [], subject.table.name, other.table.name);
  return {
    subject,
    baseline: narrowed(subject, input.filters, during(subject, input.time, input.baseline), context),
    current: narrowed(other, filters, during(other, input.time, input.current), context),
    names: [named(subject, input.baseline), named(other, input.current)],
  };
}

async function groupsOf(
  input: PopulationInput,
  subject: Subject,
  name: string,
  context: ToolContext,
): Promise<Populations> {
  const say = speaker(context.language);
  const column = subject.column(name);
  const quoted = quoteName(column.name);
  const sql = column.type === 'text' ? subject.dialect.collate(quoted) : quoted;
  const found = await subject.fetch(
    `SELECT ${sql} FROM ${subject.from([column])} WHERE ${quoted} IS NOT NULL GROUP BY 1 ORDER BY 1`,
    MAX_GROUPS,
  );
  if (found.truncated || input.baseline || input.current || input.grain) {
    throw refusal(
      say(
        `PSI by ${column.name} takes no periods, and at most ${MAX_GROUPS} groups.`,
        `按 ${column.name} 计算 PSI 时不能再指定时期，且最多 ${MAX_GROUPS} 组。`,
      ),
    );
  }
  const values = found.rows.flatMap(([value = null]) => value ?? []);
  const usual = values.find((value) => DEVELOPMENT.test(String(value))) ?? values[0];
  const value = input.baseline_value === undefined ? usual : matchValue(input.baseline_value, values);
  if (value === undefined)
    throw refusal(
      say(`${column.name} has no such value to be the baseline.`, `${column.name} 中没有可作基准的值。`),
      values.map(String),
    );
  const isBaseline: Condition = { kind: 'in', of: subject.expr(column), values: [value] };
  return {
    subject,
    baseline: narrowed(subject, input.filters, [isBaseline], context),
    current: narrowed(subject, input.filters, [{ kind: 'not', condition: isBaseline }], context),
    names: [`${column.name} = ${value}`, say(`each other ${column.name}`, `其他各 ${column.name}`)],
    by: { name: column.name, sql, column: { name: 'group', type: column.type, format: 'plain' } },
    divider: column.name,
  };
}

async function periodsOf(input: PopulationInput, subject: Subject, context: ToolContext): Promise<Populations> {
  const say = speaker(context.language);
  const time = timeColumn(subject, input.time ?? input.by);
  const isSeries = input.grain !== undefined || input.by !== undefined || (!input.baseline && !input.current);
  const grain = grainFor(time, input.grain ?? 'month');
  const within = (...periods: (Period | undefined)[]): Sample =>
    narrowed(
      subject,
      input.filters,
      periods.flatMap((period) => during(subject, time.name, period)),
      context,
    );
  const periods = isSeries ? await rowsByPeriod(within(input.current), time, grain) : [];
  const baseline =
    input.baseline ??
    (isSeries ? periods[0]?.period : input.current && { kind: 'before' as const, period: input.current });
  if (!baseline) throw refusal(say(`No row has a ${time.name} to compare.`, `没有可比较的 ${time.name}。`));
  const later: Period = { kind: 'after', period: baseline };
  const each = say(`each later ${grain}`, '之后各期');
  return {
    subject,
    baseline: within(baseline),
    current: input.baseline && input.current ? within(input.current) : within(later, input.current),
    names: [
      periodLabel(baseline, context),
      input.current ? periodLabel(input.current, context) : isSeries ? each : periodLabel(later, context),
    ],
    by: isSeries ? { ...periodOf(subject, time, grain), column: periodColumn('period', grain) } : undefined,
    divider: time.name,
  };
}

export async function choosePopulations(input: PopulationInput, context: ToolContext): Promise<Populations> {
  const { features = [], current_table, time, by, baseline, current, grain } = input;
  const isOpen = [current_table, time, by, baseline, current, grain].every((given) => given === undefined);
  const { tables } = context.workspace.catalog;
  const layout = (place: number): string | undefined => tables[place]?.columns.map(({ name }) => name).join('\n');
  const own = tables.flatMap(({ unionOf }, place) => (unionOf ? [] : [place]));
  // Two tables of the same columns, and nothing else to go by: the first is the baseline.
  const [first, second] =
    own.length === 2 && layout(own[0] ?? 0) === layout(own[1] ?? 1) ? own.map((place) => tables[place]?.name) : [];
  // A name such as "train" says which is the baseline, though the question names the other.
  if (isOpen && first && second && DEVELOPMENT.test(first) !== DEVELOPMENT.test(second)) {
    const [table, later] = DEVELOPMENT.test(first) ? [first, second] : [second, first];
    const filters = onTable(input.filters ?? [], later, table);
    return choosePopulations({ ...input, table, filters, current_table: later }, context);
  }
  const other = current_table ?? (isOpen ? (input.table === second ? first : second) : undefined);
  const table = input.table ?? (other === undefined ? undefined : other === first ? second : first);
  const subject = new Subject({ ...input, table }, context, [...features, time, by]);
  if (other !== undefined) return twoTables(input, subject, other, context);
  if (by !== undefined && !isTime(subject.column(by))) return groupsOf(input, subject, by, context);
  if (subject.table.columns.some(isTime)) return periodsOf(input, subject, context);
  const say = speaker(context.language);
  throw refusal(
    say(
      `PSI compares two populations, and ${subject.table.name} has no dates. Name a second table, or a column that splits the rows.`,
      `PSI 需要比较两个总体，而 ${subject.table.name} 没有日期列。请指明另一张表，或用来分组的列。`,
    ),
  );
}

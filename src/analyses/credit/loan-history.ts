import { rawWords } from '../../language/lexicon/split-name.ts';
import { wholeTables } from '../../language/stacks.ts';
import type { Column, Table } from '../../protocol/catalog.ts';
import { Problem } from '../../protocol/problem.ts';
import type { ColumnExpr, Condition } from '../../protocol/query.ts';
import { columnExpr, isNumeric, isTemporal } from '../../query/schema.ts';
import type { ToolContext } from '../../tools/define-tool.ts';
import { Subject } from '../describe/subject.ts';
import { outcomeCandidates } from './bad-value.ts';
import { speaker } from './wording.ts';

export type HistoryInput = {
  table?: string;
  filters?: Condition[];
  loan?: string;
  months_on_book?: string;
  days_past_due?: string;
  origination?: string;
  report_date?: string;
  default_date?: string;
  using?: string[];
};

/** The columns of a table of loans by month, each as given or found by its name. */
export type History = {
  subject: Subject;
  loan?: Column;
  monthsOnBook?: Column;
  daysPastDue?: Column;
  reportDate?: Column;
  defaultDate?: Column;
  /** It may be in the table that the loan's id points at. */
  origination?: ColumnExpr;
};

const NAMES = {
  status: /\b(status|bucket|stage|delinquency)\b|状态|档位|阶段|分类/,
  loan: /loan|account|acct|contract|facility|agreement|借据|贷款|合同|账户|账号/,
  monthsOnBook: /\b(mob|months? on books?|months? since (origination|booking)|loan age|age in months|seasoning)\b|账龄/,
  daysPastDue:
    /\b(dpd|days? (past due|overdue|late|delinquent|in arrears)|(overdue|past due|delinquency|delinquent|arrears) days?)\b|逾期天数/,
  origination:
    /\b(orig\w*|issue\w*|disburs\w*|open\w*|book\w*|start\w*|fund\w*|grant\w*|vintage|cohort|loan date)\b|放款|发放|起息|开户|借款日/,
  defaultDate: /\b(default\w*|charged? ?off|writ(e|ten) ?off|bad)\b|违约|核销|不良/,
  reportDate:
    /\b(report\w*|snapshot|as ?of|obs\w*|statement|period|performance|cut ?off)\b|^(month|date|month end)$|观察|观测|报告|统计|快照|账期|^月份$/,
};

function named(columns: Column[], pattern: RegExp): Column | undefined {
  const [only, another] = columns.filter(({ name }) => pattern.test(rawWords(name).join(' ')) || pattern.test(name));
  return another ? undefined : only;
}

const numbersIn = ({ columns }: Table): Column[] => columns.filter(({ type }) => isNumeric(type));
const datesIn = ({ columns }: Table): Column[] => columns.filter(({ type }) => isTemporal(type));

function followsLoans(table: Table): boolean {
  const clues = [
    named(numbersIn(table), NAMES.monthsOnBook),
    named(numbersIn(table), NAMES.daysPastDue),
    named(datesIn(table), NAMES.defaultDate),
  ];
  return clues.some(Boolean);
}

/** A question about applications, or about no table, means the table that follows those loans. */
function historyTable(input: HistoryInput, { workspace: { catalog } }: ToolContext): string | undefined {
  const given = catalog.tables.find(({ name }) => name === input.table);
  const own = [input.months_on_book, input.days_past_due, input.report_date, input.default_date];
  if (own.some(Boolean) || (input.table !== undefined && (!given || followsLoans(given)))) return input.table;
  const pointsAtGiven = ({ name }: Table): boolean =>
    catalog.relationships.some(({ from, to }) => from.table === name && to.table === input.table);
  const [only, another] = wholeTables(catalog.tables).filter(
    (table) => followsLoans(table) && (!given || pointsAtGiven(table)),
  );
  return only && !another ? only.name : input.table;
}

function byNames(input: HistoryInput, context: ToolContext): History {
  const { catalog } = context.workspace;
  const subject = new Subject({ ...input, table: historyTable(input, context) }, context, [
    input.loan,
    input.months_on_book,
    input.days_past_due,
  ]);
  const { table } = subject;
  const dates = datesIn(table);
  const date = (name: string): Column => {
    const column = subject.column(name);
    if (isTemporal(column.type)) return column;
    throw missingColumn(subject, speaker(context.language)(`"${name}" does not hold dates.`, `“${name}”不是日期列。`));
  };
  const number = (name: string | undefined, pattern: RegExp): Column | undefined =>
    name === undefined ? named(numbersIn(table), pattern) : subject.numericColumn(name);

  const parents = catalog.tables.filter(({ name }) =>
    catalog.relationships.some(({ from, to }) => from.table === table.name && to.table === name),
  );
  const [origination] = [table, ...parents].flatMap((one) => {
    const column =
      input.origination === undefined
        ? named(datesIn(one), NAMES.origination)
        : datesIn(one).find(({ name }) => name === input.origination);
    return column ? [columnExpr(one.name, column.name)] : [];
  });
  const start = origination ?? (input.origination === undefined ? undefined : subject.expr(date(input.origination)));
  const defaultDate = input.default_date === undefined ? named(dates, NAMES.defaultDate) : date(input.default_date);
  const otherDates = dates.filter(
    (column) => column !== defaultDate && !(start?.table === table.name && start.column === column.name),
  );
  const ids = table.columns.filter(({ role }) => role === 'id' || role === 'category' || role === 'text');
  const keys = ids.filter(({ role }) => role === 'id');
  const repeating = keys.filter(({ stats }) => stats.distinct < stats.present);
  return {
    subject,
    loan:
      input.loan === undefined
        ? (named(keys, NAMES.loan) ??
          named(ids, /^(loan|account|contract)$/) ??
          named(repeating, /./) ??
          named(keys, /./))
        : subject.column(input.loan),
    monthsOnBook: number(input.months_on_book, NAMES.monthsOnBook),
    daysPastDue: number(input.days_past_due, NAMES.daysPastDue),
    reportDate:
      input.report_date === undefined
        ? (named(otherDates, NAMES.reportDate) ?? (defaultDate ? undefined : named(otherDates, /./)))
        : date(input.report_date),
    defaultDate,
    origination: start,
  };
}

/** A column in `using` whose name gave it no part takes the one part of its type that is still open. */
export function findHistory(input: HistoryInput, context: ToolContext): History {
  const history = byNames(input, context);
  const { subject, origination, ...parts } = history;
  const [stray, ...rest] = (input.using ?? []).filter(
    (name) => name !== origination?.column && !Object.values(parts).includes(subject.column(name)),
  );
  if (stray === undefined) return history;
  const { type, role } = subject.column(stray);
  const open = {
    loan: role === 'id',
    months_on_book: role === 'measure' && !parts.monthsOnBook && !(origination && parts.reportDate),
    days_past_due: role === 'measure' && !parts.daysPastDue,
    origination: isTemporal(type) && !origination,
    report_date: isTemporal(type) && !parts.reportDate,
  };
  const [part, another] = Object.entries(open).flatMap(([name, isOpen]) => (isOpen ? [name] : []));
  if (part && !another)
    return findHistory({ ...input, table: subject.table.name, [part]: stray, using: rest }, context);
  const say = speaker(context.language);
  throw missingColumn(
    subject,
    say(`It is not clear what part ${stray} plays in a loan's history.`, `不清楚 ${stray} 在贷款表现数据中的作用。`),
  );
}

export function statusOf({ subject }: History): Column | undefined {
  return named(
    subject.table.columns.filter(({ role }) => role !== 'id' && role !== 'time'),
    NAMES.status,
  );
}

export function badFlagOf({ subject }: History): Column | undefined {
  return named(outcomeCandidates(subject.table.columns).evident, /./);
}

export function missingColumn({ table }: Subject, message: string): Problem {
  return new Problem({ code: 'column_needed', message, candidates: table.columns.map(({ name }) => name) });
}

/** Months since the year 0, so that the difference of two is a count of months. */
export function monthNumber({ dialect }: Subject, date: string): string {
  return `(${dialect.year(date)} * 12 + ${dialect.partNumber('monthOfYear', date)} - 1)`;
}

/** What follows FROM: each of these columns that exists, under its key. */
export function historyRows({ subject }: History, columns: Record<string, Column | ColumnExpr | undefined>): string {
  const dimensions = Object.entries(columns).flatMap(([name, column]) =>
    column ? [{ name, expr: 'kind' in column ? column : subject.expr(column) }] : [],
  );
  return `(${subject.compile({ dimensions })}) AS history`;
}

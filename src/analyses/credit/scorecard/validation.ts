import { quoteName } from '../../../data/sql-text.ts';
import { type Counts, sizeOf } from '../../../numerics/woe.ts';
import { type Column, ownColumns } from '../../../protocol/catalog.ts';
import type { Period } from '../../../protocol/period.ts';
import { Problem } from '../../../protocol/problem.ts';
import { resolvePeriod } from '../../../query/resolve-period.ts';
import type { ToolContext } from '../../../tools/define-tool.ts';
import { Subject } from '../../describe/subject.ts';
import { valueSql } from '../bins.ts';
import { canBeBinned } from '../features.ts';
import type { Study } from '../outcome.ts';
import { periodLabel, rowsByPeriod, timeColumn } from '../periods.ts';
import { refusal } from '../refusal.ts';
import { onTable, Sample, type Slice } from '../sample.ts';
import type { Draw, Recipe, Validation } from './card.ts';

export type ValidationInput = {
  holdout?: number;
  out_of_time?: boolean;
  time?: string;
  test_period?: Period;
  test_table?: string;
};

const DEFAULT_HOLDOUT = 0.2;
/** With fewer, held-out figures would be noise, and the card would miss the rows. */
const [FEWEST_ROWS, FEWEST_OF_A_CLASS] = [200, 25];
/** With fewer, a card that went without the held-out rows would be measurably worse. */
const SCARCE_ROWS = 20_000;
const DRAWS = 1_000_000;
const HASHED_COLUMNS = 30;
const PRIME = 1_000_003;

function isTooSmall(total: Counts): boolean {
  return sizeOf(total) < FEWEST_ROWS || Math.min(total.good, total.bad) < FEWEST_OF_A_CLASS;
}

/** A hash of the row's own values, since a database keeps no order of rows. It is the same on every engine. */
function hashSql(subject: Subject, { columns, numbered }: Draw): string {
  const { dialect } = subject;
  const hashed = columns.slice(0, HASHED_COLUMNS).map((name) => subject.column(name));
  const amounts = hashed
    .filter(({ type }) => type === 'decimal')
    .map((column, place) => {
      const size = `least(abs(coalesce(${valueSql({ ...column, numeric: true }, dialect)}, 7)), 1e13)`;
      return `CAST(floor(${size} * 1000 + 0.5) AS BIGINT) % ${PRIME} * ${1 + ((7919 * (place + 1) ** 3) % PRIME)}`;
    });
  const parts = [
    ...hashed.filter(({ type }) => type !== 'decimal').map(({ name }) => quoteName(name)),
    ...(amounts.length ? [amounts.join(' + ')] : []),
    ...(numbered ? [`row_number() OVER (PARTITION BY ${columns.map(quoteName).join(', ')})`] : []),
  ];
  return dialect.textHash(`concat_ws('|', ${parts.map((part) => dialect.text(part)).join(', ')})`);
}

function identifiesRows({ role, type, stats }: Column): boolean {
  return role === 'id' && (type === 'integer' || type === 'text') && !stats.missing && stats.distinct === stats.present;
}

/** The row's id if it has one, so that a row stays on its side when the table grows. Otherwise its values. */
export async function chooseDraw(subject: Subject, target: string): Promise<Draw> {
  const usable = ownColumns(subject.table).filter((column) => canBeBinned(column) && column.name !== target);
  const names = usable.map(({ name }) => name);
  const id = usable.find(identifiesRows);
  const draw = { columns: id ? [id.name] : names.slice(0, HASHED_COLUMNS), numbered: false };
  const from = subject.from(draw.columns.map((name) => subject.column(name)));
  const { rows } = await subject.fetch(`SELECT count(DISTINCT ${hashSql(subject, draw)}), count(*) FROM ${from}`, 1);
  const [distinct = 0, all = 0] = rows[0]?.map(Number) ?? [];
  // Rows that are alike would all fall on one side, and with few columns that is a whole category.
  return distinct >= 0.9 * all ? draw : { columns: [target, ...names], numbered: true };
}

/** The rows whose draw lies in this part of the range from 0 to 1. */
export function sliceOf(subject: Subject, draw: Draw, from: number, to: number): Slice {
  const [low, high] = [Math.round(from * DRAWS), Math.round(to * DRAWS)];
  const test = to >= 1 ? `>= ${low}` : from <= 0 ? `< ${high}` : `BETWEEN ${low} AND ${high - 1}`;
  return { draw: `${hashSql(subject, draw)} % ${DRAWS}`, columns: draw.columns, test };
}

/** The latest months that hold about `share` of the rows. */
async function latestPeriod({ subject, outcome, say }: Study, time: Column, share: number): Promise<Period> {
  const periods = await rowsByPeriod(new Sample(subject, outcome), time, 'month');
  const wanted = share * periods.reduce((sum, { rows }) => sum + rows, 0);
  let [first, taken] = [periods.length - 1, periods.at(-1)?.rows ?? 0];
  while (first > 1 && taken + (periods[first - 1]?.rows ?? 0) / 2 < wanted) taken += periods[--first]?.rows ?? 0;
  const from = periods[first]?.period;
  if (from && first > 0) return { kind: 'range', from };
  throw new Problem({
    code: 'too_few_periods',
    message: say(
      `All rows have the same month in ${time.name}, so none are out of time.`,
      `${time.name} 只有一个月份，无法做跨时间验证。`,
    ),
  });
}

export async function chooseValidation(
  input: ValidationInput,
  study: Study,
  context: ToolContext,
): Promise<Validation> {
  const { subject, outcome, total, say } = study;
  const byTime = input.out_of_time || input.time !== undefined || input.test_period !== undefined;
  if (input.test_table !== undefined) {
    const { name } = new Subject({ table: input.test_table }, context).table;
    if (!byTime && input.holdout === undefined && name !== subject.table.name) return { kind: 'table', table: name };
    const message = say(
      'A test table must be another table, and the only way of testing.',
      '验证表必须是另一张表，且不能与其他验证方式同时使用。',
    );
    throw refusal(message);
  }
  const share = input.holdout ?? (isTooSmall(total) && !byTime ? 0 : DEFAULT_HOLDOUT);
  if (byTime) {
    const time = timeColumn(subject, input.time);
    const period = input.test_period ?? (await latestPeriod(study, time, share));
    const label = periodLabel(period, context);
    if (resolvePeriod(period, context.calendar).start) return { kind: 'time', time: time.name, period, label };
    const message = say(
      'The test period needs a start, since the card learns from the rows before it.',
      '验证期必须有起点，因为评分卡用它之前的行来训练。',
    );
    throw refusal(message);
  }
  if (!share) return { kind: 'none' };
  const refit = input.holdout === undefined && sizeOf(total) < SCARCE_ROWS;
  return { kind: 'random', share, refit, draw: await chooseDraw(subject, outcome.target) };
}

export function samplesOf(
  { table, filters = [], outcome, validation }: Recipe,
  context: ToolContext,
): { train: Sample; test?: Sample } {
  const subject = new Subject({ table, filters }, context);
  switch (validation.kind) {
    case 'none':
      return { train: new Sample(subject, outcome) };
    case 'random': {
      const part = (from: number, to: number): Sample =>
        new Sample(subject, outcome, sliceOf(subject, validation.draw, from, to));
      return { train: part(validation.share, 1), test: part(0, validation.share) };
    }
    case 'time': {
      const of = subject.expr(subject.column(validation.time));
      const during = (period: Period): Sample =>
        new Sample(new Subject({ table, filters: [...filters, { kind: 'during', of, period }] }, context), outcome);
      return { train: during({ kind: 'before', period: validation.period }), test: during(validation.period) };
    }
    case 'table': {
      const other = new Subject(
        { table: validation.table, filters: onTable(filters, table, validation.table) },
        context,
      );
      return { train: new Sample(subject, outcome), test: new Sample(other, outcome) };
    }
  }
}

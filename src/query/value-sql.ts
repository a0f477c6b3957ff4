import type { Grain } from '../protocol/period.ts';
import { Problem } from '../protocol/problem.ts';
import type { Expr } from '../protocol/query.ts';
import { ISO_MOMENT } from './dates.ts';
import { defaultName } from './field-names.ts';
import { isNamedPart, labelsOf, namesOfPart, shapeOf } from './infer.ts';
import { invalidQuery, isNumeric, isTemporal, plainColumn } from './schema.ts';
import type { Scope } from './scope.ts';
import { literal, momentLiteral } from './sql-text.ts';

type Of<Kind> = Extract<Expr, { kind: Kind }>;

export function valueSql(expr: Expr, scope: Scope): string {
  const known = scope.lookUp(expr);
  if (known !== undefined) return known;
  const { plan, dialect } = scope.statement;
  switch (expr.kind) {
    case 'literal':
      return literal(expr.value);
    case 'today':
      return momentLiteral(plan.calendar.today);
    case 'arithmetic':
      return arithmeticSql(expr, scope);
    case 'coalesce': {
      const cast = shapeOf(expr, plan).type === 'text' ? textSql : valueSql;
      return `coalesce(${cast(expr.of, scope)}, ${cast(expr.fallback, scope)})`;
    }
    case 'number':
      return shapeOf(expr.of, plan).type === 'text'
        ? dialect.parseNumber(valueSql(expr.of, scope))
        : numberSql(expr.of, scope);
    case 'period':
      return periodSql(expr, scope);
    case 'part':
      return isNamedPart(expr) ? dialect.partName(expr.part, momentSql(expr.of, scope)) : partNumberSql(expr, scope);
    case 'duration':
      return dialect.elapsed(expr.unit, momentSql(expr.from, scope), momentSql(expr.to, scope));
    case 'bin':
      return binSql(expr, scope);
    case 'label': {
      const label = shapeOf(expr, plan).type === 'text' ? (value: unknown) => literal(String(value)) : literal;
      const branches = expr.branches.map(
        (branch) => `WHEN ${scope.statement.conditionSql(branch.when, scope)} THEN ${label(branch.label)}`,
      );
      return `CASE ${branches.join(' ')}${expr.otherwise === undefined ? '' : ` ELSE ${label(expr.otherwise)}`} END`;
    }
    case 'subquery':
      return scope.statement.subquery(expr.query, 'value');
    default:
      throw invalidQuery(
        `${defaultName(expr, plan)} cannot be computed inside another total.`,
        'Nest one query in another.',
      );
  }
}

/** Safe as an operand of any operator. */
export function operandSql(expr: Expr, scope: Scope): string {
  const sql = numberSql(expr, scope);
  const isCompound = expr.kind === 'arithmetic' || expr.kind === 'window' || expr.kind === 'bin' || sql.startsWith('-');
  return isCompound && !/^"[^"]*"$/.test(sql) ? `(${sql})` : sql;
}

export function divideSql(dividend: string, divisor: string, scope: Scope): string {
  return scope.statement.dialect.divide(dividend, `nullif(${divisor}, 0)`);
}

function arithmeticSql({ op, left, right }: Of<'arithmetic'>, scope: Scope): string {
  const { plan, dialect } = scope.statement;
  if (isTemporal(shapeOf(left, plan).type) && (op === '+' || op === '-')) {
    if (op === '-' && isTemporal(shapeOf(right, plan).type))
      return valueSql({ kind: 'duration', unit: 'day', from: right, to: left }, scope);
    const moved = `${valueSql(left, scope)} ${op} ${operandSql(right, scope)} * ${dialect.interval(1, 'day')}`;
    return shapeOf(left, plan).type === 'date' ? `CAST(${moved} AS DATE)` : `(${moved})`;
  }
  const first = operandSql(left, scope);
  if (op !== '/')
    return `${mayOverflow({ kind: 'arithmetic', op, left, right }, scope) ? dialect.double(first) : first} ${op} ${operandSql(right, scope)}`;
  return right.kind === 'literal' && right.value
    ? dialect.divide(first, operandSql(right, scope))
    : divideSql(first, numberSql(right, scope), scope);
}

/** A file's whole numbers may be held in 32 bits, and the engine refuses a product that outgrows them. */
function mayOverflow({ op, left, right }: Of<'arithmetic'>, { statement: { plan } }: Scope): boolean {
  const largest = (expr: Expr): number => {
    if (shapeOf(expr, plan).type !== 'integer') return 0;
    if (expr.kind === 'arithmetic') return largest(expr.left) * largest(expr.right);
    const { min = 0, max = 0 } = expr.kind === 'literal' ? { max: expr.value } : (plainColumn(plan, expr)?.stats ?? {});
    return Math.max(Math.abs(Number(min)), Math.abs(Number(max)));
  };
  return op === '*' && largest(left) * largest(right) >= 2 ** 31;
}

function wrongType(expr: Expr, { statement: { plan } }: Scope, needed: string): Problem {
  return new Problem({
    code: 'wrong_type',
    message: `${defaultName(expr, plan)} does not hold ${needed}.`,
    hint: 'If it should, set its type with the "types" load option.',
  });
}

export function numberSql(expr: Expr, scope: Scope): string {
  const { type } = shapeOf(expr, scope.statement.plan);
  if (isNumeric(type)) return valueSql(expr, scope);
  if (type === 'boolean') return `CASE ${valueSql(expr, scope)} WHEN TRUE THEN 1 WHEN FALSE THEN 0 END`;
  throw wrongType(expr, scope, 'numbers');
}

export function textSql(expr: Expr, scope: Scope): string {
  const sql = valueSql(expr, scope);
  return shapeOf(expr, scope.statement.plan).type === 'text' ? sql : `CAST(${sql} AS VARCHAR)`;
}

/** A date or a time. Text is read as one only if it is in ISO form: anything else would become missing in silence. */
export function momentSql(expr: Expr, scope: Scope): string {
  const { plan, dialect } = scope.statement;
  const { type } = shapeOf(expr, plan);
  if (isTemporal(type) || type === 'time') return valueSql(expr, scope);
  if (expr.kind === 'literal' && ISO_MOMENT.test(String(expr.value))) return momentLiteral(String(expr.value));
  if (holdsIsoText(expr, scope)) return dialect.parseTimestamp(valueSql(expr, scope));
  throw wrongType(expr, scope, 'dates');
}

export function holdsIsoText(expr: Expr, scope: Scope): boolean {
  return shapeOf(expr, scope.statement.plan).type === 'text' && holdsOnly(expr, scope, ISO_MOMENT);
}

function holdsOnly(expr: Expr, scope: Scope, pattern: RegExp): boolean {
  const values = plainColumn(scope.statement.plan, expr)?.stats.values.filter((value) => value !== '') ?? [];
  return values.length > 0 && values.every((value) => pattern.test(String(value)));
}

/** The year that an expression holds, or nothing if it holds whole dates. */
export function yearSql(expr: Expr, scope: Scope): string | undefined {
  const { type } = shapeOf(expr, scope.statement.plan);
  if (isNumeric(type)) return valueSql(expr, scope);
  return type === 'text' && holdsOnly(expr, scope, /^\d{4}$/)
    ? `TRY_CAST(${valueSql(expr, scope)} AS INTEGER)`
    : undefined;
}

export function onlyYears(expr: Expr, scope: Scope): Problem {
  const name = defaultName(expr, scope.statement.plan);
  return new Problem({ code: 'wrong_type', message: `${name} holds only years.`, hint: 'Ask about whole years.' });
}

function periodSql({ grain, of }: Of<'period'>, scope: Scope): string {
  const { plan, dialect } = scope.statement;
  const year = yearSql(of, scope);
  if (year && grain !== 'year') throw onlyYears(of, scope);
  if (year) return year;
  if (grain === 'year') return dialect.year(fiscalMoment(of, scope));
  const moment = momentSql(of, scope);
  if (grain === 'day' && shapeOf(of, plan).type === 'date') return moment;
  const late = (plan.calendar.fiscalYearStart - 1) % 3;
  if (grain !== 'quarter' || !late) return truncateSql(moment, grain);
  const interval = dialect.interval(late, 'month');
  return `CAST(date_trunc('quarter', ${moment} - ${interval}) + ${interval} AS DATE)`;
}

export function truncateSql(moment: string, grain: Grain): string {
  if (grain === 'hour') return `date_trunc('hour', ${moment})`;
  return `CAST(${grain === 'day' ? moment : `date_trunc('${grain}', ${moment})`} AS DATE)`;
}

/** Moved so that the fiscal year lines up with the calendar year in which it ends. */
function fiscalMoment(expr: Expr, scope: Scope): string {
  const { plan, dialect } = scope.statement;
  const { fiscalYearStart } = plan.calendar;
  const moment = momentSql(expr, scope);
  return fiscalYearStart === 1 ? moment : `${moment} + ${dialect.interval(13 - fiscalYearStart, 'month')}`;
}

export function partNumberSql(expr: Of<'part'>, scope: Scope): string {
  const moment = expr.part === 'quarterOfYear' ? fiscalMoment(expr.of, scope) : momentSql(expr.of, scope);
  return scope.statement.dialect.partNumber(expr.part, moment);
}

/** The value to sort or compare by: the number behind a weekday's or a month's name. */
export function ordinalSql(expr: Expr, scope: Scope): string {
  const { plan, dialect } = scope.statement;
  const source = expr.kind === 'column' ? (plan.behind(expr)?.expr ?? expr) : expr;
  if (!isNamedPart(source)) return valueSql(expr, scope);
  const name = scope.lookUp(expr);
  return name ? dialect.position(name, namesOfPart(source.part).map(literal)) : partNumberSql(source, scope);
}

/** As `ordinalSql`, and labels and unpivoted columns come in the order in which the query lists them. */
export function naturalOrderSql(expr: Expr, scope: Scope): string {
  const { plan, dialect } = scope.statement;
  const { unpivot } = plan.query;
  const isUnpivoted = expr.kind === 'column' && expr.table === plan.root.name && expr.column === unpivot?.nameAs;
  const listed = expr.kind === 'label' ? labelsOf(expr) : isUnpivoted ? unpivot?.columns : undefined;
  if (!listed || shapeOf(expr, plan).type !== 'text') return ordinalSql(expr, scope);
  return dialect.position(
    valueSql(expr, scope),
    listed.map((value) => literal(String(value))),
  );
}

function binSql(bin: Of<'bin'>, scope: Scope): string {
  const { plan, dialect } = scope.statement;
  const { of, width, origin = 0 } = bin;
  const [minus, plus] = origin > 0 ? [` - ${origin}`, ` + ${origin}`] : [` + ${-origin}`, ` - ${-origin}`];
  const steps = dialect.divide(origin ? `(${operandSql(of, scope)}${minus})` : operandSql(of, scope), String(width));
  const back = ` * ${width}${origin ? plus : ''}`;
  if (shapeOf(bin, plan).type === 'integer') return `CAST(floor(${steps})${back} AS BIGINT)`;
  // In binary 0.3 / 0.1 is just under 3, which would put 0.3 in the bin below.
  return `round(floor(round(${steps}, 9))${back}, 9)`;
}

import type { Condition, Expr } from '../../protocol/query.ts';
import { isTime } from '../../query/infer.ts';
import { columnsIn, includes, isConstant, type Node, same } from '../../query/nodes.ts';
import type { PlannedField } from '../../query/plan.ts';
import { isNumeric, plainColumn } from '../../query/schema.ts';
import { MAX_TOLD_FIELDS, type Result, type Row } from './result.ts';
import { Voice } from './voice.ts';

/** How many rows a sentence spells out. */
export const MAX_NAMED = 5;

export type Point = { row: Row; value: number };

/** A result as a reader sees it: some fields name the rows, and others measure them. */
export class View extends Voice {
  readonly result: Result;
  readonly dimensions: Expr[];
  /** The dimensions, less any key that stands beside its row's name. */
  readonly labels: Expr[];
  readonly measures: Expr[];

  constructor(result: Result) {
    super(result.plan);
    this.result = result;
    const { plan, fields } = result;
    const measures = (field: PlannedField): boolean => {
      if (field.kind === 'measure' || plan.grouped) return field.kind === 'measure';
      const role = plainColumn(plan, field.expr)?.role;
      return (
        isNumeric(field.column.type) &&
        (role ? role === 'measure' : !['period', 'part', 'bin'].includes(field.expr.kind))
      );
    };
    this.measures = fields.filter(measures).map(({ expr }) => expr);
    this.dimensions = fields.filter((field) => !measures(field) && !isConstant(field.expr)).map(({ expr }) => expr);
    const isNamedBy = (key: Expr, other: Expr): boolean =>
      other !== key &&
      plainColumn(plan, other)?.type === 'text' &&
      plainColumn(plan, other)?.role !== 'id' &&
      this.isKeyOf(key, [other]);
    this.labels = this.dimensions.filter(
      (key) =>
        (!plan.grouped && fields.length > MAX_TOLD_FIELDS) || !this.dimensions.some((other) => isNamedBy(key, other)),
    );
  }

  /** The measure that was asked for: a window is shown beside the plain values that it comes from. */
  get main(): Expr | undefined {
    const derived = this.measures.find(
      (expr) => expr.kind === 'window' && expr.fn !== 'rank' && expr.fn !== 'share' && expr.fn !== 'mean',
    );
    return derived ?? this.measures.find((expr) => expr.kind !== 'window') ?? this.measures[0];
  }

  /** The time dimension, if the result is a single series. */
  get axis(): Expr | undefined {
    const { rows, cell } = this.result;
    const times = this.labels.filter((expr) => isTime(expr, this.plan));
    const isSeries = (axis: Expr): boolean => new Set(rows.map((row) => cell(row, axis))).size === rows.length;
    const varies = (expr: Expr): boolean =>
      !times.includes(expr) && rows.some((row) => cell(row, expr) !== cell(rows[0] ?? row, expr));
    return this.labels.some(varies) ? undefined : times.findLast(isSeries);
  }

  cellOf(row: Row, expr: Expr): string {
    return this.value(this.result.cell(row, expr), expr);
  }

  /** A measure's value, with its share of the total if that is shown too. */
  figure(row: Row, expr: Expr, bold = false): string {
    const share = this.measures.find(
      (other) => other.kind === 'window' && other.fn === 'share' && same(other.of, expr),
    );
    const value = bold ? `**${this.cellOf(row, expr)}**` : this.cellOf(row, expr);
    return share ? this.say(`${value} or ${this.cellOf(row, share)}`, `${value}，占${this.cellOf(row, share)}`) : value;
  }

  nameOf(row: Row, labels = this.labels): string {
    const { cell } = this.result;
    const [time] =
      labels.length > 1 ? labels.filter((expr) => isTime(expr, this.plan) && cell(row, expr) !== null) : [];
    const names = labels.filter((expr) => expr !== time).map((expr) => this.label(cell(row, expr), expr));
    // A first and a last name make one name.
    const isPerson =
      names.length > 1 &&
      labels.every(
        (expr) =>
          expr === time ||
          (expr.kind === 'column' && /(first|middle|last|given|family|sur|\b[fl]).?name/i.test(expr.column)),
      );
    const name = names.join(isPerson ? ' ' : ' / ');
    return time
      ? this.say(`${name} ${this.when(cell(row, time), time)}`, `${this.when(cell(row, time), time)}${name}`)
      : name;
  }

  /** The rows on which a measure is a number. */
  points(expr: Expr, rows = this.result.rows): Point[] {
    return rows.flatMap((row) => {
      const cell = this.result.cell(row, expr);
      const isNumber = typeof cell === 'number' || (typeof cell === 'string' && /^-?\d+(\.\d+)?$/.test(cell));
      return isNumber ? [{ row, value: Number(cell) }] : [];
    });
  }

  /** The dated points of a series, earliest first. */
  series(expr: Expr, axis: Expr): Point[] {
    const time = ({ row }: Point): string | number => this.result.cell(row, axis) as string | number;
    return this.points(expr)
      .filter((point) => time(point) !== null)
      .sort((a, b) => (time(a) < time(b) ? -1 : 1));
  }

  /** A measure that groups are ranked by: "the highest lowest price" would be no English. */
  rankedSubject(expr: Expr): string {
    return this.subject(expr)
      .replace(/^highest /, 'maximum ')
      .replace(/^lowest /, 'minimum ');
  }

  /** A measure within the query's filters: "total Revenue for Europe in 2024". */
  subject(expr: Expr, compared: Node[] = []): string {
    const isCount = expr.kind === 'aggregate' && expr.fn === 'count' && !expr.of && !expr.where;
    const name = isCount
      ? this.say(`number of ${this.rows(expr.table)}`, `${this.rows(expr.table)}数`)
      : this.name(expr);
    // The two things that are compared need no repeating.
    const isPair = this.result.rowCount + this.result.runnersUp.length === 2;
    const labelled = columnsIn([...compared, ...(isPair ? this.labels : [])]);
    const picksRows = (filter: Condition): boolean =>
      (filter.kind === 'or' || (filter.kind === 'in' && filter.values.length > 1)) &&
      columnsIn([filter]).every((column) => includes(labelled, column));
    const filters = this.plan.filters.filter((filter) => !picksRows(filter));
    const scope = this.scope(
      isCount ? 'values' : 'measure',
      filters.length === this.plan.filters.length ? undefined : filters,
    );
    // After a phrase with a preposition of its own, "in 2024" would seem to belong to that.
    if (!isCount && scope && / (from|with|where) /.test(name)) return `${name} (${scope.trim()})`;
    return this.say(`${name}${scope}`, `${scope}${name}`);
  }
}

import type { Cell, ResultColumn } from '../../protocol/answer.ts';
import type { ColumnRole } from '../../protocol/catalog.ts';
import type { Expr } from '../../protocol/query.ts';
import { isNumeric, isTemporal } from '../../query/schema.ts';

/** One column of a result, and where it came from. */
export type ChartField = ResultColumn & {
  expr: Expr;
  kind: 'dimension' | 'measure';
  role?: ColumnRole;
  sources: string[];
  /** Its values lie between minus this and this, and a scale shows all of that, so that small values look small. */
  reach?: number;
};

export type Nature = 'quantity' | 'time' | 'bin' | 'category';

/** A field as a chart sees it; `index` is its place in each row. */
export type Variable = ChartField & { index: number; nature: Nature };

export type Row = Cell[];

export function toVariables(fields: ChartField[]): Variable[] {
  return fields.map((field, index) => ({ ...field, name: titleOf(field), index, nature: natureOf(field) }));
}

/** A table heads bins by their lower edge, but an axis shows the column itself. */
function titleOf({ name, expr }: ChartField): string {
  return expr.kind === 'bin' && expr.of.kind === 'column' ? expr.of.column : name;
}

function natureOf(field: ChartField): Nature {
  const { expr, type, role, kind } = field;
  if (kind === 'measure') return isNumeric(field.type) ? 'quantity' : 'category';
  if (expr.kind === 'bin') return 'bin';
  if (expr.kind === 'part' || expr.kind === 'label') return 'category';
  if (isTemporal(type)) return 'time';
  if (!isNumeric(field.type)) return 'category';
  if (expr.kind === 'period' || (role === 'time' && expr.kind === 'column')) return 'time';
  return expr.kind !== 'column' || role === undefined || role === 'measure' ? 'quantity' : 'category';
}

export function cellOf(row: Row, { index }: Variable): Cell {
  return row[index] ?? null;
}

/** Long numbers arrive as digits; a chart can afford to round them. */
export function toNumber(cell: Cell | undefined): number | null {
  if (cell === null || cell === undefined || cell === '') return null;
  const value = Number(cell);
  return Number.isFinite(value) ? value : null;
}

export function numbersOf(rows: Row[], variable: Variable): number[] {
  return rows.flatMap((row) => toNumber(row[variable.index]) ?? []);
}

export function largestMagnitude(values: number[]): number {
  return values.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0);
}

/** In order of first appearance. */
export function distinctCells(rows: Row[], variable: Variable): Cell[] {
  return [...new Set(rows.map((row) => cellOf(row, variable)))];
}

export function keyOf(row: Row, variables: (Variable | undefined)[]): string {
  return JSON.stringify(variables.map((variable) => variable && cellOf(row, variable)));
}

/** Whether no two rows agree on all of these. */
export function identifies(rows: Row[], variables: (Variable | undefined)[]): boolean {
  return new Set(rows.map((row) => keyOf(row, variables))).size === rows.length;
}

/** Whether the values of several groups add up to something, so that they can be stacked or lumped. */
export function isAdditive(expr: Expr): boolean {
  if (expr.kind === 'window') return expr.fn === 'share' || (expr.fn === 'running' && isAdditive(expr.of));
  return expr.kind === 'aggregate' && (expr.fn === 'count' || expr.fn === 'sum');
}

export function isCount(expr: Expr): boolean {
  if (expr.kind === 'window') return isCount(expr.of);
  return expr.kind === 'aggregate' && (expr.fn === 'count' || expr.fn === 'countDistinct');
}

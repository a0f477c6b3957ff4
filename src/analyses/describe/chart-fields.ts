import type { ResultColumn } from '../../protocol/answer.ts';
import type { Column } from '../../protocol/catalog.ts';
import type { AggregateExpr } from '../../protocol/query.ts';
import type { ChartField } from '../chart/variable.ts';
import { HEADINGS } from './headings.ts';
import { formatOf, type Subject } from './subject.ts';

export function columnDimension(subject: Subject, column: Column): ChartField {
  const { name, type, role } = column;
  return { name, type, role, format: formatOf(column), expr: subject.expr(column), kind: 'dimension', sources: [name] };
}

export function rowCount({ table }: Subject): AggregateExpr {
  return { kind: 'aggregate', fn: 'count', table: table.name };
}

export function countMeasure(subject: Subject): ChartField {
  return {
    name: HEADINGS[subject.language].count,
    type: 'integer',
    expr: rowCount(subject),
    kind: 'measure',
    sources: [],
  };
}

/** A column of an analysis's own result, which no Query stands behind. */
export function computedField(column: ResultColumn, kind: ChartField['kind']): ChartField {
  return { ...column, kind, expr: { kind: 'literal', value: column.name }, sources: [] };
}

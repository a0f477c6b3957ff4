import type { Column } from '../protocol/catalog.ts';

export type ColumnFacts = Pick<Column, 'name' | 'type' | 'stats' | 'unit'> & { isKey: boolean };

/** What a column is for, from its name and its values. */
export function inferRole({ type, isKey, stats }: ColumnFacts): Pick<Column, 'role' | 'aggregate' | 'yes'> {
  if (type === 'date' || type === 'timestamp') return { role: 'time' };
  if (type === 'boolean') return { role: 'flag', yes: true };
  if (isKey) return { role: 'id' };
  if (type === 'integer' || type === 'decimal') return { role: 'measure', aggregate: 'sum' };
  return { role: stats.distinct <= 50 ? 'category' : 'text' };
}

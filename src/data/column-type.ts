import type { ColumnType } from '../protocol/catalog.ts';

const TYPES: [RegExp, ColumnType][] = [
  [/^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|BIGNUM|DECIMAL\(\d+,0\))$/, 'integer'],
  [/^(FLOAT|DOUBLE|DECIMAL\(\d+,\d+\))$/, 'decimal'],
  [/^(VARCHAR|UUID|JSON|ENUM\(.*\))$/s, 'text'],
  [/^BOOLEAN$/, 'boolean'],
  [/^DATE$/, 'date'],
  [/^TIMESTAMP[\w ]*$/, 'timestamp'],
  [/^TIME[\w ]*$/, 'time'],
];

export function columnTypeOf(sqlType: string): ColumnType {
  return TYPES.find(([pattern]) => pattern.test(sqlType))?.[1] ?? 'other';
}

export function decimalScale(sqlType: string): number | undefined {
  const scale = /^DECIMAL\(\d+,(\d+)\)$/.exec(sqlType)?.[1];
  return scale === undefined ? undefined : Number(scale);
}

import type { Column, Table } from '../../protocol/catalog.ts';
import type { Query } from '../../protocol/query.ts';
import { MONTH_NAMES } from '../words/column-names.ts';
import { rawWords } from './split-name.ts';

export type Heading = { column: string; year?: number; quarter?: number; month?: number };

/** A table whose columns are periods, seen with one row for each period. */
export type LongView = {
  unpivot: NonNullable<Query['unpivot']>;
  headings: Heading[];
  columns: [period: Column, value: Column];
};

export function longViewOf(table: Table): LongView | undefined {
  const families = new Map<string, Heading[]>();
  for (const column of table.columns) {
    if (column.type !== 'integer' && column.type !== 'decimal') continue;
    const parsed = parseHeading(column.name);
    if (parsed) families.set(parsed.rest, [...(families.get(parsed.rest) ?? []), parsed.heading]);
  }
  const [first, second] = [...families].filter(([, family]) => family.length > 1);
  // With two families, a bare "2024" would not say which is meant.
  if (!first || second) return undefined;
  const [rest, unordered] = first;
  const headings = unordered.toSorted((a, b) => position(a) - position(b));
  const names = headings.map(({ column }) => column);
  const free = (name: string): string =>
    table.columns.some((column) => column.name.toLowerCase() === name.toLowerCase()) ? free(`${name}_`) : name;
  const nameAs = free(headings[0]?.month ? 'Month' : headings[0]?.quarter ? 'Quarter' : 'Year');
  const valueAs = free(rest || 'Value');
  const stats = { exact: true, present: table.rowCount * names.length, missing: 0 };
  return {
    unpivot: { columns: names, nameAs, valueAs },
    headings,
    columns: [
      { name: nameAs, type: 'text', role: 'category', stats: { ...stats, distinct: names.length, values: [] } },
      {
        name: valueAs,
        type: 'decimal',
        role: 'measure',
        aggregate: table.columns.find(({ name }) => name === names[0])?.aggregate ?? 'sum',
        stats: { ...stats, distinct: stats.present, values: [] },
      },
    ],
  };
}

function position({ year = 0, quarter = 0, month = 0 }: Heading): number {
  return year * 12 + quarter * 3 + month;
}

function parseHeading(column: string): { heading: Heading; rest: string } | undefined {
  const heading: Heading = { column };
  const rest: string[] = [];
  const words = rawWords(column);
  for (const [index, word] of words.entries()) {
    const month = word.length >= 3 ? MONTH_NAMES.findIndex((name) => name.startsWith(word)) + 1 : 0;
    const small = /^\d\d?$/.test(word) ? Number(word) : 0;
    if (/^(19|20)\d\d$/.test(word)) heading.year = Number(word);
    else if (month) heading.month = month;
    else if (words[index - 1] === 'q' && small >= 1 && small <= 4) heading.quarter = small;
    else if (heading.month && !heading.year && word.length === 2 && small) heading.year = 2000 + small;
    else if ((heading.year || words[index + 1] === '月') && !heading.month && small >= 1 && small <= 12)
      heading.month = small;
    else if (!/^(q|y|fy|x|yr|year|年|月)$/.test(word)) rest.push(word);
  }
  return position(heading) ? { heading, rest: rest.join(' ').replace(/(?<=\p{sc=Han}) /gu, '') } : undefined;
}

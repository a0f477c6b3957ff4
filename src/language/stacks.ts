import { originOf, type Table } from '../protocol/catalog.ts';
import { splitName } from './lexicon/split-name.ts';
import { VERSION_WORDS } from './words/column-names.ts';

/** How a program marks a second version or download of a file: "v2", "(1)". */
const VERSION_MARK = /(?<![a-z])v\d+(?![a-z])|\(\d+\)|预算|实际|计划|副本|备份/gi;

/** Files with the same columns may be a budget and its actuals, or a file and its copy, which do not add up. */
export function stacksVersions(table: Table): boolean {
  return new Set(originOf(table)?.stats.values.map((origin) => versionOf(String(origin)))).size > 1;
}

/** What a request that names no table may be about: a stack stands for its parts, unless they are versions. */
export function wholeTables(tables: Table[]): Table[] {
  const parts = new Set(tables.flatMap((table) => (table.unionOf && !stacksVersions(table) ? table.unionOf : [])));
  return tables.filter(({ name }) => !parts.has(name));
}

function versionOf(origin: string): string {
  return [...splitName(origin).filter((word) => VERSION_WORDS.has(word)), ...(origin.match(VERSION_MARK) ?? [])].join();
}

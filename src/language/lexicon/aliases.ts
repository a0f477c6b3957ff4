import type { Scalar } from '../../protocol/catalog.ts';
import { push } from '../multimap.ts';
import { VALUE_ALIAS_FAMILIES } from '../thesaurus/index.ts';
import { hasChinese, squash } from '../tokens.ts';
import { singular } from './word-forms.ts';

/** Spellings of one value. Groups that stand near each other in a family are of one kind, as "male" and "female" are. */
export type AliasGroup = { spellings: string[]; family: number; place: number };

const NEIGHBOURS = 3;
const VALUES_CONSULTED = 12;

let groups: Map<string, AliasGroup[]> | undefined;

export function aliasGroupsOf(key: string): AliasGroup[] {
  if (!groups) {
    groups = new Map();
    for (const [family, table] of VALUE_ALIAS_FAMILIES.entries()) {
      for (const [place, spellings] of table.entries()) {
        const group = { spellings, family, place };
        for (const alias of spellings) push(groups, /^[a-z一-龥]+$/.test(alias) ? alias : squash(alias), group);
      }
    }
  }
  return groups.get(key) ?? groups.get(singular(key)) ?? [];
}

/** A short code means what its column's other values suggest: "CA" is Canada among countries, "M" male beside "F". */
export function suitsColumn(code: string, group: AliasGroup, values: Scalar[]): boolean {
  if (code.length > 3 || hasChinese(code)) return true;
  const others = values
    .filter((value) => value !== code)
    .slice(0, VALUES_CONSULTED)
    .map((value) => aliasGroupsOf(squash(String(value))));
  const support = (meaning: AliasGroup): number =>
    others.filter((meanings) =>
      meanings.some(
        ({ family, place }) =>
          family === meaning.family && (code.length > 1 || Math.abs(place - meaning.place) <= NEIGHBOURS),
      ),
    ).length;
  const isLikeliest = aliasGroupsOf(squash(code)).every((rival) => support(rival) <= support(group));
  return isLikeliest && (code.length > 1 || others.length === 0 || support(group) > 0);
}

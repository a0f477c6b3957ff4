import { basename, dirname } from 'node:path';
import type { StoredTable } from '../cache/profile.ts';
import type { Source } from '../cache/source.ts';
import { distinctNames } from '../distinct-names.ts';

/** A table of a source, under the name that it has in one workspace. */
export type Member = { name: string; source: Source; index: number; stored: StoredTable; group?: string };

export function stemOf(path: string): string {
  return basename(path)
    .replace(/\.gz$/i, '')
    .replace(/(?<=.)\.[^.]*$/, '')
    .normalize('NFC');
}

/** Names that would collide take their file's or folder's name, or else a number. */
export function nameTables(sources: { source: Source; group?: string }[]): Member[] {
  const members = sources.flatMap(({ source, group }) => {
    const { tables, database } = source.profile;
    const stem = stemOf(source.path);
    return tables.map((stored, index) => {
      const name = database ? (stored.label ?? stem) : stored.label ? `${stem}_${stored.label}` : stem;
      return { name, source, index, stored, group, owner: database ? stem : basename(dirname(source.path)) };
    });
  });
  const owners = new Map<string, Set<string>>();
  for (const { name, owner } of members)
    owners.set(name.toLowerCase(), (owners.get(name.toLowerCase()) ?? new Set()).add(owner));
  const names = distinctNames(
    members.map(({ name, owner }) => ((owners.get(name.toLowerCase())?.size ?? 0) > 1 ? `${owner}_${name}` : name)),
  );
  return members.map(({ owner, ...member }, at) => ({ ...member, name: names[at] ?? '' }));
}

import type { StoredColumn } from '../cache/profile.ts';
import type { Tally } from '../catalog/column-stats.ts';
import { columnTypeOf } from '../column-type.ts';
import { distinctNames } from '../distinct-names.ts';
import type { Witness } from '../values/decide-readings.ts';
import { isCurrency } from '../values/numbers.ts';
import type { Reading } from '../values/reading.ts';
import { shown, shownList } from '../values/text.ts';

const MOST_CATEGORIES = 200;

/** Gives every column a name of its own, and says which were renamed. */
export function nameColumns(written: string[]): { names: string[]; notes: string[] } {
  const names = distinctNames(written.map((name, at) => name || `column${at + 1}`));
  const renamed = names.filter((name, at) => written[at] && name !== written[at]);
  return { names, notes: renamed.length ? [`Numbered the repeated column names: ${shownList(renamed)}.`] : [] };
}

export function describeColumn(
  { name, evidence }: Witness,
  reading: Reading,
  profile: { tally: Tally; exact: boolean; select: string },
): StoredColumn {
  const { sqlType } = reading;
  const type = columnTypeOf(sqlType);
  const unit = reading.kind === 'number' ? reading.unit : undefined;
  return {
    name,
    type,
    sqlType,
    select: profile.select,
    stats: profile.tally.stats(type, profile.exact),
    ...(unit && (unit === '%' || isCurrency(unit) ? { unit } : { comment: `in ${unit}` })),
    ...(reading.kind === 'text' && reading.undecided && { undecidedDate: { example: reading.undecided } }),
    ...(reading.kind === 'text' && reading.empty && { empty: true }),
    ...(reading.kind === 'date' && evidence.dates.open && { dateOrder: reading.order }),
  };
}

/** Two spellings of one category make two groups. Merging them could be wrong, so the user is only told. */
export function spellingNotes(columns: StoredColumn[]): string[] {
  return columns.flatMap(({ name, type, stats }) => {
    if (type !== 'text' || stats.distinct > MOST_CATEGORIES) return [];
    const seen = new Map<string, string>();
    for (const value of stats.values.map(String)) {
      const key = value.normalize('NFKC').toLowerCase().replace(/\.$/, '');
      const twin = seen.get(key);
      if (twin && key.length > 1)
        return [`${shown(name)} has both ${shown(twin)} and ${shown(value)}, which count as different values.`];
      seen.set(key, value);
    }
    return [];
  });
}

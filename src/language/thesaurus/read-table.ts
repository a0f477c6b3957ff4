/** Rows end at a line break or a semicolon. */
const rows = (table: string): string[] => table.match(/[^\s;](?:[^\n;]*[^\s;])?/g) ?? [];

export const cells = (row: string): string[] => row.match(/[^|]+/g) ?? [];

/** Reads rows of "one|another|a third". */
export const readGroups = (...tables: string[]): string[][] => tables.flatMap(rows).map(cells);

/** Reads rows of "key|other key: meaning|other meaning". A key in several rows has the meanings of all, in order. */
export function readMeanings(...tables: string[]): Record<string, string[]> {
  // No prototype, since any word of a question is looked up here, "constructor" included.
  const meanings: Record<string, string[]> = Object.create(null);
  for (const row of tables.flatMap(rows)) {
    const [keys = [], values = []] = row.split(': ').map(cells);
    for (const key of keys) {
      const known = meanings[key];
      // The keys of a row share its list where they can: there are thousands, and every command reads them.
      const own = values.includes(key) ? values.filter((value) => value !== key) : values;
      meanings[key] = known ? [...new Set([...known, ...own])] : own;
    }
  }
  return meanings;
}

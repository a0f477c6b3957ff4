// A row that is labelled as a total, and how its numbers compare with the sums of other rows.

/** Running sums over the data rows so far, and how many rows they cover. */
export type Mark = { rows: number; sums: number[] };
/** A labelled row's number, and how far rounding may have moved it: by `half` for each row, and by a part of the sum. */
type Figure = { column: number; value: number; half: number; parts: number };
export type Labelled = {
  line: number;
  label: string;
  isAverage: boolean;
  values: (string | undefined)[];
  figures: Figure[];
  bare: boolean;
  /** How many of its cells hold text. */
  labels: number;
  at: Mark;
  total: boolean;
  /** Where the rows above that it adds up begin. */
  from?: Mark;
  /** Only some of its numbers are sums. */
  partly?: boolean;
  /** It is a total by its shape, though the rows above do not add up to it. */
  exceeds?: boolean;
  /** It is close to the sum of the rows since the last labelled one. */
  near?: boolean;
  /** As the last row, it would be a total whatever the rows above add up to. */
  standsApart?: boolean;
};

/** How far a subtotal may be from its rows' sum, as a part of it, and still speak for its label. */
const NEAR = 0.2;

export function figuresOf(values: Labelled['values']): Figure[] {
  return values.flatMap((written, column) => {
    if (written === undefined) return [];
    const half = 0.5 * 10 ** -(written.split('.')[1]?.length ?? 0);
    return [{ column, value: Number(written), half, parts: written === '100' || written === '1' ? 40 : 500 }];
  });
}

export function exceeds({ figures, at }: Labelled, from: Mark): boolean {
  const sum = (column: number): number => (at.sums[column] ?? 0) - (from.sums[column] ?? 0);
  return at.rows - from.rows > 1 && figures.length > 0 && figures.every(({ column, value }) => value >= sum(column));
}

export function addsUp(row: Labelled, from: Mark, to: Mark, bare = row.bare): boolean {
  const rows = to.rows - from.rows;
  if (!rows) return false;
  let sums = 0;
  let others = 0;
  for (const { column, value, half, parts } of row.figures) {
    const sum = (to.sums[column] ?? 0) - (from.sums[column] ?? 0);
    const expected = row.isAverage ? sum / rows : sum;
    // Each figure may have been rounded after the total was taken.
    const rounding = row.isAverage
      ? Math.min(half, Math.abs(expected) / 50)
      : Math.min(half * (rows + 1), Math.abs(sum) / parts);
    if (Math.abs(value - expected) > rounding + Math.abs(to.sums[column] ?? 0) * 1e-11) others++;
    else if (value !== 0) sums++;
  }
  // A total row may hold rates and averages beside its sums, but then it leaves the other labels blank.
  return sums > 0 && (others === 0 || (bare && rows > 1 && (sums >= others || rows > 2)));
}

export function isNear({ figures, at }: Labelled, from: Mark): boolean {
  const near = figures.filter(({ column, value }) => {
    const sum = (at.sums[column] ?? 0) - (from.sums[column] ?? 0);
    return Math.abs(value - sum) < Math.abs(sum) * NEAR;
  });
  return near.length * 2 > figures.length;
}

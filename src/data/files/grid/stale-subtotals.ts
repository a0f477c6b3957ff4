// Subtotals that are out of date, and that only the others of their kind tell from data.
import type { Labelled } from './labelled-row.ts';
import { NO_NAME, totalWord } from './total-labels.ts';

/** The subtotals of one level have as many labels, and the same word. */
export function formOf({ label, labels }: Labelled): string {
  return `${labels} ${totalWord(label)}`;
}

/** The rows that may be subtotals, by form. */
export function runsOf(labelled: Labelled[]): Labelled[][] {
  const runs = new Map<string, Labelled[]>();
  let summedFrom = Number.POSITIVE_INFINITY;
  for (const row of labelled.toReversed()) {
    // A row that a sound total adds up is data.
    const isData = !row.total && row.at.rows >= summedFrom;
    summedFrom = Math.min(summedFrom, row.from?.rows ?? summedFrom);
    if (isData || row.isAverage || !row.figures.length) continue;
    const run = runs.get(formOf(row)) ?? [];
    runs.set(formOf(row), run);
    run.push(row);
  }
  return [...runs.values()];
}

/** Where most rows of one form are the sums of their groups, or nearly, all of them are subtotals. */
export function staleInRuns(runs: Labelled[][]): Set<Labelled> {
  return new Set(
    runs.flatMap((run) => {
      const fitting = run.filter(({ total, near }) => total || near);
      const isBorneOut = fitting.length > 1 && fitting.length * 2 > run.length;
      return isBorneOut ? run : run.filter(({ label, near }) => near && NO_NAME.test(label));
    }),
  );
}

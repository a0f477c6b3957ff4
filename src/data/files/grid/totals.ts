import { kindOf } from '../../values/evidence.ts';
import { type DecimalMark, readNumber } from '../../values/numbers.ts';
import { counted, isMissingMark, type RawCell, shown, shownList } from '../../values/text.ts';
import type { Row } from '../load-job.ts';
import { addsUp, exceeds, figuresOf, isNear, type Labelled, type Mark } from './labelled-row.ts';
import { fillOf } from './row-shape.ts';
import { formOf, runsOf, staleInRuns } from './stale-subtotals.ts';
import { AVERAGE, NO_NAME, TOTAL, totalLabel } from './total-labels.ts';

const NO_LABEL = 'no label';
/** Where fewer of the rows with one label add up, the label is a value and those that do are coincidence. */
const CONVINCING_SHARE = 0.5;

/** Some reports leave the label of their last row blank. */
export function lacksLabel({ cells }: Row, names: string[]): boolean {
  return (cells[Math.max(0, names.findIndex(Boolean))] ?? null) === null;
}

const LEVELS_SEARCHED = 500;

/** Finds the labelled rows whose numbers are the sums of the rows above them, or of those below. */
export class TotalFinder {
  readonly #columns: [column: number, mark: DecimalMark][];
  readonly #textColumns: number;
  readonly #start: Mark;
  readonly #labelled: Labelled[] = [];
  /** Where a subtotal's rows may begin. */
  readonly #starts: Mark[] = [];
  #now: Mark;
  /** Just after the last labelled row. */
  #group: Mark;
  #lastLine = 0;
  /** Only among numbers of both signs does a total of zero mean anything. */
  #signed = false;
  /** The fewest labels that a data row has had. */
  #fewestLabels: number | undefined;
  /** A labelled row is no sum of those above, so totals may stand before their parts. */
  #hasOpenRow = false;
  /** The size of each column's largest number. */
  readonly #largest: number[];
  /** The same, among the rows that are not labelled as totals. */
  readonly #largestPlain: number[];
  #previous: RawCell[] = [];
  /** Some rows came as sums, so nothing is known of their shape. */
  #unseen = false;

  constructor(numberColumns: [column: number, mark: DecimalMark][], textColumns: number) {
    this.#columns = numberColumns;
    this.#textColumns = textColumns;
    this.#start = { rows: 0, sums: numberColumns.map(() => 0) };
    this.#now = structuredClone(this.#start);
    this.#group = this.#start;
    this.#largest = [...this.#start.sums];
    this.#largestPlain = [...this.#start.sums];
  }

  /** `unlabelled` offers a last row that has numbers only. */
  add({ line, cells, unsavedSum }: Row, unlabelled = false): void {
    const values = this.#columns.map(([column, mark]) => readNumber(cells[column] ?? '', mark));
    const others = fillOf(cells) - values.filter(Boolean).length;
    const label =
      totalLabel(cells) ?? (unlabelled && !others && this.#textColumns && this.#now.rows > 1 ? NO_LABEL : undefined);
    this.#lastLine = line;
    if (label !== undefined) {
      const bare = others < this.#textColumns || this.#textColumns <= 1;
      const at = { rows: this.#now.rows, sums: [...this.#now.sums] };
      const [isAverage, figures] = [AVERAGE.test(label), figuresOf(values)];
      const row: Labelled = { line, label, isAverage, values, figures, bare, labels: others, at, total: false };
      const balances =
        this.#signed &&
        values.some(Boolean) &&
        values.every((value, column) => !value || (value === '0' && Math.abs(at.sums[column] ?? 0) < 1e-6));
      const wholly = unsavedSum || balances ? this.#start : this.#startOf(row, false);
      row.from = wholly ?? this.#startOf(row, bare);
      // Withheld figures and removed rows leave a total above its parts. No data row is as bare as it, or as large.
      const isBarest = others < (this.#fewestLabels ?? 0) && !this.#signed && !this.#hasOpenRow;
      const byShape = !row.from && !isAverage && !this.#unseen;
      row.exceeds = byShape && isBarest && [this.#start, ...this.#starts.slice(-1)].some((from) => exceeds(row, from));
      row.standsApart = byShape && this.#standsApart(row, cells);
      row.near = byShape && at.rows - this.#group.rows > 1 && isNear(row, this.#group);
      row.total = row.from !== undefined || row.exceeds;
      row.partly = row.total && !wholly;
      this.#labelled.push(row);
      if (row.total) {
        this.#starts.push(at);
        this.#group = at;
        return;
      }
      this.#hasOpenRow = true;
    }
    if (label === undefined) this.#fewestLabels = Math.min(others, this.#fewestLabels ?? others);
    this.#previous = cells;
    this.#now.rows++;
    for (let at = 0; at < values.length; at++) {
      const value = Number(values[at] ?? 0);
      this.#now.sums[at] = (this.#now.sums[at] ?? 0) + value;
      this.#largest[at] = Math.max(this.#largest[at] ?? 0, Math.abs(value));
      if (label === undefined) this.#largestPlain[at] = Math.max(this.#largestPlain[at] ?? 0, Math.abs(value));
    }
    this.#signed ||= values.some((value) => value?.[0] === '-');
    if (label === undefined) return;
    // A subtotal that is out of date still ends its group.
    this.#group = { rows: this.#now.rows, sums: [...this.#now.sums] };
    if (this.#now.rows === 1 || others < (this.#fewestLabels ?? 0)) this.#starts.push(this.#group);
  }

  /** Where the rows that add up to this one begin: at the top, or else as near as possible. */
  #startOf(row: Labelled, bare: boolean): Mark | undefined {
    if (addsUp(row, this.#start, row.at, bare)) return this.#start;
    if (row.at.rows - this.#group.rows > 1 && addsUp(row, this.#group, row.at, false)) return this.#group;
    return this.#starts.slice(-LEVELS_SEARCHED).findLast((from) => addsUp(row, from, row.at, bare));
  }

  /** Data rows that have been added up already. */
  addSummed(rows: number, sums: number[]): void {
    if (!rows) return;
    this.#unseen = true;
    this.#lastLine = -1;
    this.#now.rows += rows;
    for (const [at, sum] of sums.entries()) this.#now.sums[at] = (this.#now.sums[at] ?? 0) + sum;
  }

  /** `all` drops every labelled row, as the totals option asks. */
  end(all: boolean): { lines: Set<number>; notes: string[] } {
    this.#findTotalsAbove();
    // A lone row in the middle of the data, of which only some numbers add up, is a coincidence.
    const [only, second] = this.#labelled;
    if (only?.partly && !second && this.#textColumns <= 1 && this.#now.rows > only.at.rows) only.total = false;
    const shares = new Map<string, { totals: number; rows: number }>();
    for (const { label, total } of this.#labelled) {
      const { totals, rows } = shares.get(label) ?? { totals: 0, rows: 0 };
      shares.set(label, { totals: totals + Number(total), rows: rows + 1 });
    }
    const convincing = (label: string): boolean => {
      const { totals = 0, rows = 0 } = shares.get(label) ?? {};
      return totals > rows * CONVINCING_SHARE;
    };
    const isGrand = ({ line, from, at, partly }: Labelled): boolean =>
      line === this.#lastLine && from === this.#start && at.rows > 2 && !partly;
    const dropped = this.#labelled.filter(
      (row) =>
        (all && row.label !== NO_LABEL) ||
        (row.total && (convincing(row.label) || isGrand(row) || (this.#isSparse(row) && this.#isOutsized(row)))),
    );
    const lines = new Set(dropped.map(({ line }) => line));
    const notes: string[] = [];
    if (dropped.length) {
      const labels = shownList([...new Set(dropped.map(({ label }) => label))], 3);
      notes.push(`Left out ${counted(dropped.length, 'total row')} (${labels}), so that nothing is counted twice.`);
    }
    const uneven = dropped.find((row) => row.exceeds);
    if (uneven) {
      notes.push(
        `The row ${shown(uneven.label)} is more than the rows above it add up to. If it is data, set the totals option to keep.`,
      );
    }
    notes.push(...this.#judgeByShape(dropped, lines));
    const last = this.#labelled.at(-1);
    if (!last || last.line !== this.#lastLine || lines.has(last.line)) return { lines, notes };
    const namesakes = this.#labelled.filter((row) => row !== last && row.label === last.label);
    // A label that data rows have too is a value.
    if (last.label === NO_LABEL || namesakes.some(({ line, total }) => !total && !lines.has(line)))
      return { lines, notes };
    if (last.standsApart && !last.total) {
      lines.add(last.line);
      notes.push(
        `Left out the last row, ${shown(last.label)}, as a total, though the rows above do not add up to it. If it is data, set the totals option to keep.`,
      );
    } else if (last.bare && !namesakes.length && last.label.split(' ').length <= 2) {
      notes.push(
        `Kept the last row, ${shown(last.label)}, because it is not the sum of the others. If it is a total, set the totals option to drop.`,
      );
    }
    return { lines, notes };
  }

  /** Adds to `lines` the totals before the last row that the sums do not bear out, and gives the notes. */
  #judgeByShape(dropped: Labelled[], lines: Set<number>): string[] {
    const forms = new Set(dropped.map(formOf));
    const open = this.#labelled.filter(
      (row) => !lines.has(row.line) && row.line !== this.#lastLine && !row.isAverage && this.#isSparse(row),
    );
    const isPlainly = ({ label }: Labelled): boolean => NO_NAME.test(label) || /^total$/i.test(label);
    const runs = runsOf(this.#labelled);
    const found = staleInRuns(runs);
    for (const row of open) if (forms.has(formOf(row)) || (isPlainly(row) && this.#isOutsized(row))) found.add(row);
    const stale = this.#labelled.filter(
      (row) =>
        found.has(row) &&
        !lines.has(row.line) &&
        !(row.line === this.#lastLine && (row.standsApart || !(row.near || row.total))),
    );
    for (const { line } of stale) lines.add(line);
    const isSuspect = (row: Labelled): boolean => row.near || this.#isOutsized(row);
    const suspects = new Set([
      ...open.filter((row) => this.#isOutsized(row)),
      ...runs.filter((run) => run.filter(isSuspect).length * 2 > run.length).flat(),
    ]);
    const doubtful = this.#labelled.filter(
      (row) => suspects.has(row) && !lines.has(row.line) && row.line !== this.#lastLine,
    );
    const named = (rows: Labelled[]): string =>
      `${counted(rows.length, 'row')} (${shownList([...new Set(rows.map(({ label }) => label))], 3)})`;
    const notes: string[] = [];
    if (stale.length) {
      notes.push(
        `Left out ${named(stale)} with the look of a total, though the other rows do not add up to it. If that is data, set the totals option to keep.`,
      );
    }
    if (doubtful.length) {
      notes.push(
        `Kept ${named(doubtful)} with the look of a total, because the other rows do not add up to it. If that is a total, set the totals option to drop.`,
      );
    }
    return notes;
  }

  /** It lacks a label that every data row has. */
  #isSparse({ labels, figures }: Labelled): boolean {
    return !this.#unseen && figures.length > 0 && labels < (this.#fewestLabels ?? 0);
  }

  /** At least half of its numbers are larger than any data row's. */
  #isOutsized({ figures }: Labelled): boolean {
    const larger = figures.filter(({ column, value }) => Math.abs(value) > (this.#largestPlain[column] ?? 0));
    return larger.length * 2 >= figures.length;
  }

  /** A total that is stale, or that covers other rows, still differs from a record that is named like one. */
  #standsApart({ label, figures, at }: Labelled, cells: RawCell[]): boolean {
    if (at.rows < 2 || !figures.length) return false;
    const words = label.split(' ').length;
    const above = this.#previous[cells.indexOf(label)] ?? null;
    const amongValues = above !== null && ['number', 'date'].includes(kindOf(above));
    if (NO_NAME.test(label) || (amongValues && words <= 2)) return true;
    const fillers = cells.filter((cell) => typeof cell === 'string' && (isMissingMark(cell) || TOTAL.test(cell)));
    const otherLabels = fillOf(cells) - figures.length - Math.max(1, fillers.length);
    const lacksLabels = otherLabels + 1 < (this.#fewestLabels ?? 0);
    const outsized = figures.filter(({ column, value }) => {
      const largest = this.#largest[column] ?? 0;
      const halfway = (largest + Math.abs(at.sums[column] ?? 0)) / 2;
      return Math.abs(value) > Math.max(largest, Math.min(halfway, largest * 2));
    });
    const isLarge = outsized.length * 2 >= figures.length;
    if (lacksLabels) return isLarge || (words === 1 && !otherLabels);
    return isLarge && words <= 2 && this.#textColumns <= 1;
  }

  /** Statistical tables put the total first, and its parts below it. */
  #findTotalsAbove(): void {
    // A row that a total from the very top adds up is data.
    const summed = this.#labelled.findLast(({ from }) => from === this.#start)?.at.rows ?? 0;
    const open = this.#labelled.filter(({ total, at }) => !total && at.rows >= summed);
    for (const [index, row] of open.entries()) {
      const from = { rows: row.at.rows + 1, sums: row.at.sums.map((sum, at) => sum + Number(row.values[at] ?? 0)) };
      const to = open[index + 1]?.at ?? this.#now;
      row.total = to.rows - from.rows > 1 && addsUp(row, from, to);
    }
    // A grand total at the top is the sum of the rest, once the subtotals below it are taken out.
    const [grand, ...below] = open;
    if (!grand || grand.total || grand.at.rows || !below.some(({ total }) => total)) return;
    const totals = [grand, ...below.filter(({ total }) => total)];
    const sums = this.#now.sums.map((_, at) => totals.reduce((sum, { values }) => sum + Number(values[at] ?? 0), 0));
    grand.total = addsUp(grand, { rows: totals.length, sums }, this.#now);
  }
}

import { Frontiers, NONE } from './frontiers.ts';
import { type Counts, sizeOf, weigh } from './woe.ts';

/** How the bad rate moves from bin to bin. `auto` is the better of ascending and descending. */
export const TRENDS = ['auto', 'ascending', 'descending', 'peak', 'valley', 'none'] as const;
export type Trend = (typeof TRENDS)[number];

/** `total` also counts the rows that stand outside the search, such as those with a missing value. */
export type BinLimits = { minRows: number; maxBins: number; trend: Trend; total: Counts };

/** The legs of each shape: 1 rises, -1 falls, 0 does either. */
const SHAPES: Record<Trend, number[][]> = {
  auto: [[1], [-1]],
  ascending: [[1]],
  descending: [[-1]],
  peak: [[1, -1]],
  valley: [[-1, 1]],
  none: [[0]],
};

/** Keeps rounding from adding a bin that gains nothing, or choosing between equal answers. */
const LEAST_GAIN = 1e-12;
const ANY_RATE = 2;

type Found = { iv: number; cuts: number[] };

/** The runs of pre-bins from one edge to another. Most never follow a permitted bin, so each is weighed on demand. */
class Runs {
  /** The last edge. */
  readonly last: number;
  private readonly rowsBefore: Float64Array;
  private readonly badBefore: Float64Array;
  private readonly ivs: Float64Array;
  private readonly minRows: number;
  private readonly total: Counts;

  constructor(preBins: Counts[], { minRows, total }: BinLimits) {
    this.last = preBins.length;
    this.minRows = Math.max(1, minRows);
    this.total = total;
    this.rowsBefore = new Float64Array(this.last + 1);
    this.badBefore = new Float64Array(this.last + 1);
    for (const [edge, preBin] of preBins.entries()) {
      this.rowsBefore[edge + 1] = (this.rowsBefore[edge] as number) + sizeOf(preBin);
      this.badBefore[edge + 1] = (this.badBefore[edge] as number) + preBin.bad;
    }
    this.ivs = new Float64Array((this.last * (this.last + 1)) / 2);
  }

  isBin(start: number, end: number): boolean {
    return this.rows(start, end) >= this.minRows;
  }

  rate(start: number, end: number): number {
    return this.bad(start, end) / this.rows(start, end);
  }

  iv(start: number, end: number): number {
    const place = ((end * (end - 1)) >> 1) + start;
    return this.ivs[place] || this.weigh(place, this.rows(start, end), this.bad(start, end));
  }

  private weigh(place: number, rows: number, bad: number): number {
    this.ivs[place] = weigh({ good: rows - bad, bad }, this.total).iv;
    return this.ivs[place];
  }

  private rows(start: number, end: number): number {
    return (this.rowsBefore[end] as number) - (this.rowsBefore[start] as number);
  }

  private bad(start: number, end: number): number {
    return (this.badBefore[end] as number) - (this.badBefore[start] as number);
  }
}

/**
 * Each edge has a frontier of the groupings that end there, by the rate of their last bin, for each leg and each number
 * of bins. Without `maxBins` all numbers share one, which is that many times quicker.
 */
class Search {
  private readonly frontiers: Frontiers;
  private readonly layers: number;
  /** The edges at which a cut can stand. */
  private readonly edges: number[] = [];

  constructor(
    private readonly runs: Runs,
    private readonly legs: number[],
    private readonly maxBins?: number,
  ) {
    this.layers = maxBins ? maxBins - 1 : 1;
    // A trend that holds throughout also holds between the two sides of any cut.
    const trend = legs.length === 1 ? (legs[0] as number) : 0;
    for (let edge = 1; runs.isBin(edge, runs.last); edge++) {
      if (runs.isBin(0, edge) && trend * (runs.rate(edge, runs.last) - runs.rate(0, edge)) >= 0) this.edges.push(edge);
    }
    this.frontiers = new Frontiers(this.edges.length * this.layers * legs.length + 1);
  }

  best(): Found {
    const { runs, legs, layers, edges, frontiers } = this;
    const width = layers * legs.length;
    for (const end of edges) {
      for (let list = 0; list < width; list++) {
        const leg = list % legs.length;
        const direction = legs[leg] as number;
        const ceiling = direction && leg === legs.length - 1 ? direction * runs.rate(end, runs.last) : ANY_RATE;
        this.fill(end, Math.floor(list / legs.length), leg, direction || 1, ceiling);
        frontiers.next();
      }
    }
    for (let layer = 0; layer < (this.maxBins ?? 1); layer++) this.fill(runs.last, layer, legs.length - 1, 1, ANY_RATE);

    const best = frontiers.bestBelow(edges.length * width, ANY_RATE);
    if (best === NONE) return { iv: 0, cuts: [] };
    const cuts: number[] = [];
    for (let step = frontiers.before(best); step !== NONE; step = frontiers.before(step))
      cuts.unshift(edges[Math.floor(frontiers.listOf(step) / width)] as number);
    return { iv: frontiers.worthOf(best), cuts };
  }

  /** Offers each bin that ends at `end`, after the best grouping that it may follow. Nothing can follow one over `ceiling`. */
  private fill(end: number, layer: number, leg: number, order: number, ceiling: number): void {
    const { runs, legs, layers, edges, frontiers } = this;
    if (layer === 0 && runs.isBin(0, end)) frontiers.offer(order * runs.rate(0, end), runs.iv(0, end), NONE);
    const earlier = this.maxBins ? layer - 1 : 0;
    for (let at = 0; earlier >= 0 && at < edges.length && runs.isBin(edges[at] as number, end); at++) {
      const start = edges[at] as number;
      const rate = runs.rate(start, end);
      if (order * rate > ceiling) continue;
      for (let taken = 0; taken <= leg; taken++) {
        const direction = legs[taken] as number;
        const list = (at * layers + earlier) * legs.length + taken;
        const from = frontiers.bestBelow(list, direction ? direction * rate : ANY_RATE);
        if (from !== NONE)
          frontiers.offer(order * rate, frontiers.worthOf(from) + runs.iv(start, end) - LEAST_GAIN, from);
      }
    }
  }
}

/** The exact grouping of neighbouring pre-bins with the highest IV, as the index at which each later bin starts. */
export function optimalCuts(preBins: Counts[], limits: BinLimits): number[] {
  const runs = new Runs(preBins, limits);
  const maxBins = Math.max(1, limits.maxBins);
  const found = SHAPES[limits.trend].map((legs) => ({ legs, ...new Search(runs, legs).best() }));
  // Bins are counted only in a shape that would win with too many.
  for (;;) {
    const best = found.reduce((leader, next) => (next.iv > leader.iv + LEAST_GAIN ? next : leader));
    if (best.cuts.length < maxBins) return best.cuts;
    Object.assign(best, new Search(runs, best.legs, maxBins).best());
  }
}

/** Cuts for `count` bins of about equal size. A value is never split, so heavy ties give fewer. */
export function quantileCuts(sizes: number[], count: number): number[] {
  const rows = sizes.reduce((sum, size) => sum + size, 0);
  const cuts = new Set<number>();
  let [index, below] = [0, 0];
  for (let step = 1; step < count; step++) {
    const wanted = (step * rows) / count;
    while (below + (sizes[index] as number) / 2 < wanted && index < sizes.length) below += sizes[index++] as number;
    cuts.add(Math.min(Math.max(index, 1), sizes.length - 1));
  }
  return [...cuts].filter((cut) => cut > 0);
}

/** The number with the fewest digits that is above `low` and at most `high`. */
export function roundestBetween(low: number, high: number): number {
  if (low < 0 && high >= 0) return 0;
  const magnitude = Math.floor(Math.log10(Math.max(Math.abs(low), Math.abs(high))));
  for (let power = magnitude; power > magnitude - 15; power--) {
    const steps = Math.floor(high / 10 ** power);
    const round = [steps + 1, steps].map((count) => Number(`${count}e${power}`)).find((edge) => edge <= high);
    if (round !== undefined && round > low) return round;
  }
  return high;
}

import { setImmediate } from 'node:timers/promises';
import { type BinLimits, optimalCuts, quantileCuts, roundestBetween, type Trend } from '../../numerics/optimal-bins.ts';
import { badRate, type Counts, sizeOf, totalOf } from '../../numerics/woe.ts';
import { batchesOf } from '../describe/batches.ts';
import { type Bin, type Binned, type Feature, type Rule, rangesAt } from './bins.ts';
import { type CategoryCounts, countCategories, countNumbers, countWithin, type PreBin } from './pre-bins.ts';
import { FEATURES_PER_QUERY, type Sample } from './sample.ts';

export type BinOptions = {
  /** Unset, it is `optimal`, except that a feature with few categories keeps one bin for each. */
  method?: 'optimal' | 'quantile' | 'category';
  max_bins?: number;
  min_bin_share?: number;
  trend?: Trend;
  special?: number[];
};

/** `pooled` categories were too rare to be told apart. `guessed` are special codes that nobody named. */
export type Binning = Binned & { pooled?: number; guessed?: number[] };

const DEFAULT_MAX_BINS = 8;
export const DEFAULT_MIN_SHARE = 0.05;
const DEFAULT_QUANTILES = 10;
/** Among many categories, sorting the rare ones by their own bad rate would find a pattern in noise. */
const MANY_CATEGORIES = 20;
export const RARE_ROWS = 30;
const MAX_PRE_BINS = 400;

/** Beyond this many rows a cut within a pre-bin gains nothing worth a second scan. */
const REFINED_ROWS = 250_000;
const NEAR_A_CUT = 2;

/** Bins each feature. One with too many categories is left out. */
export async function binFeatures(sample: Sample, features: Feature[], options: BinOptions): Promise<Binning[]> {
  const [numeric, categorical] = [features.filter((one) => one.numeric), features.filter((one) => !one.numeric)];
  // In batches, so that the engine counts for one while this process searches another.
  const batches = [
    ...batchesOf(numeric, FEATURES_PER_QUERY).map((some) => () => binNumbers(sample, some, options)),
    ...batchesOf(categorical, FEATURES_PER_QUERY).map((some) => () => binCategories(sample, some, options)),
  ];
  const binned = (await sample.subject.each(batches, (bin) => bin())).flat();
  return features.flatMap(({ name }) => binned.find((one) => one.name === name) ?? []);
}

async function binCategories(sample: Sample, features: Feature[], options: BinOptions): Promise<Binning[]> {
  return (await countCategories(sample, features)).flatMap((counts, place): Binning[] =>
    counts.tooMany ? [] : [{ ...(features[place] as Feature), ...groupCategories(counts, options) }],
  );
}

function limitsOf(all: Counts[], options: BinOptions): BinLimits {
  const total = totalOf(all);
  const { max_bins: maxBins = DEFAULT_MAX_BINS, min_bin_share: share = DEFAULT_MIN_SHARE, trend = 'auto' } = options;
  return { total, maxBins, trend, minRows: Math.ceil(share * sizeOf(total) - 1e-9) };
}

export function groupsAt<Item>(items: Item[], cuts: number[]): Item[][] {
  return items.length ? [0, ...cuts].map((start, index) => items.slice(start, cuts[index])) : [];
}

/** The ranges that start at these pre-bins. */
export function rangesOf(preBins: PreBin[], cuts: number[]): Bin[] {
  const groups = groupsAt(preBins, cuts);
  const breaks = cuts.map((cut) => roundestBetween(preBins[cut - 1]?.high ?? 0, preBins[cut]?.low ?? 0));
  return groups.length ? rangesAt(breaks).map((rule, index) => ({ ...rule, ...totalOf(groups[index] ?? []) })) : [];
}

/** Codes such as -999 and 99999, standing alone far beyond all other values. */
function codesAtEnds(preBins: PreBin[]): PreBin[] {
  const isCode = (end: PreBin | undefined, neighbour: number | undefined): end is PreBin =>
    end !== undefined &&
    end.low === end.high &&
    /^(-9{2,}|9{3,})$/.test(String(end.low)) &&
    neighbour !== undefined &&
    neighbour / end.low < 0.5;
  const [first, last] = [preBins[0], preBins.at(-1)];
  return [
    ...(isCode(first, preBins[1]?.low) && first.low < 0 ? [first] : []),
    ...(isCode(last, preBins.at(-2)?.high) && last.low > 0 ? [last] : []),
  ];
}

/** The pre-bins beside the cuts that could be cut finer. */
function nearCuts(preBins: PreBin[], cuts: number[]): PreBin[] {
  return preBins.filter(
    ({ low, high }, place) => low < high && cuts.some((cut) => place >= cut - NEAR_A_CUT && place < cut + NEAR_A_CUT),
  );
}

/** The finer pre-bins where there are some, and between them as few as keep the cuts and the first value apart. */
function refine(preBins: PreBin[], cuts: number[], finer: Map<PreBin, PreBin[]>): PreBin[] {
  const edges = [...preBins.keys()].filter(
    (place) => place === 1 || (place > 0 && cuts.some((cut) => Math.abs(place - cut) <= NEAR_A_CUT)),
  );
  return groupsAt(preBins, edges).flatMap((run) => {
    const [first, last] = [run[0] as PreBin, run.at(-1) as PreBin];
    return finer.get(first) ?? { low: first.low, high: last.high, ...totalOf(run) };
  });
}

/** Searches the pre-bins, and then again with finer ones around the cuts that it found. */
async function binNumbers(sample: Sample, features: Feature[], options: BinOptions): Promise<Binning[]> {
  const special = [...new Set(options.special)];
  const isQuantile = options.method === 'quantile';
  const search = (preBins: PreBin[], limits: BinLimits): number[] =>
    isQuantile
      ? quantileCuts(preBins.map(sizeOf), options.max_bins ?? DEFAULT_QUANTILES)
      : bestCuts(preBins, limits, options.trend === undefined);
  const counts = await countNumbers(
    sample,
    features.map((feature) => sample.valueIn(feature)),
    { special },
  );
  const drafts = [];
  for (const [place, { preBins: all, apart }] of counts.entries()) {
    // On a wide table the searches add up, and a server has other requests to hear between them.
    await setImmediate();
    const feature = features[place] as Feature;
    const codes = options.special ? [] : codesAtEnds(all);
    const preBins = all.filter((preBin) => !codes.includes(preBin));
    const limits = limitsOf([...all, ...apart], options);
    const cuts = search(preBins, limits);
    const parts = sizeOf(limits.total) > REFINED_ROWS ? [] : nearCuts(preBins, cuts);
    drafts.push({ ...sample.valueIn(feature), feature, codes, apart, preBins, limits, cuts, parts });
  }
  const finer = await countWithin(
    sample,
    drafts.filter(({ parts }) => parts.length),
    special,
  );
  return drafts.map(({ feature, codes, apart, preBins, limits, cuts, parts }) => {
    const refined = parts.length ? refine(preBins, cuts, finer) : undefined;
    const ranges = refined ? rangesOf(refined, search(refined, limits)) : rangesOf(preBins, cuts);
    const coded = codes.map(({ low, good, bad }): Bin => ({ kind: 'special', value: low, good, bad }));
    return { ...feature, bins: [...ranges, ...coded, ...apart], guessed: codes.map(({ low }) => low) };
  });
}

/** Where most rows are zero, "none" differs in kind from "a little": zero gets its own bin, unless a trend was asked for. */
function bestCuts(preBins: PreBin[], limits: BinLimits, zeroApart: boolean): number[] {
  const cuts = optimalCuts(preBins, limits);
  const [first, ...rest] = preBins;
  if (!zeroApart || cuts[0] === 1 || first?.low !== 0 || first.high !== 0) return cuts;
  const others = sizeOf(totalOf(rest));
  if (sizeOf(first) <= others || others < Math.max(1, limits.minRows) || sizeOf(first) < limits.minRows) return cuts;
  return [1, ...optimalCuts(rest, { ...limits, maxBins: limits.maxBins - 1 }).map((cut) => cut + 1)];
}

type Group = Counts & { values: string[] };

function joined(groups: Group[]): Group {
  return { values: groups.flatMap(({ values }) => values), ...totalOf(groups) };
}

function groupCategories({ categories, apart }: CategoryCounts, options: BinOptions): Pick<Binning, 'bins' | 'pooled'> {
  const limits = limitsOf([...categories, ...apart], options);
  const singles = categories.map(({ value, ...counts }): Group => ({ values: [value], ...counts }));
  const byRate = (groups: Group[]): Group[] => groups.toSorted((a, b) => badRate(a) - badRate(b));
  const binsOf = (groups: Group[]): Bin[] => [
    ...groups.map((group): Bin => ({ kind: 'categories', ...group })),
    ...apart,
  ];
  const isFew = singles.length <= limits.maxBins && options.min_bin_share === undefined;
  if (options.method === 'category' || (isFew && options.method !== 'optimal'))
    return { bins: binsOf(byRate(singles)) };

  const rare = singles.length > MANY_CATEGORIES ? singles.filter((group) => sizeOf(group) < RARE_ROWS) : [];
  const common = rare.length ? [...singles.filter((group) => sizeOf(group) >= RARE_ROWS), joined(rare)] : singles;
  let sorted = byRate(common);
  if (sorted.length > MAX_PRE_BINS)
    sorted = groupsAt(sorted, quantileCuts(sorted.map(sizeOf), MAX_PRE_BINS)).map(joined);
  const groups = groupsAt(sorted, optimalCuts(sorted, { ...limits, trend: 'ascending' })).map(joined);
  return { bins: binsOf(groups), pooled: rare.length };
}

/** The bins that given breaks make, yet to be counted. */
export function binAtBreaks(feature: Feature, breaks: number[], special: number[] = []): Binned<Rule> {
  const codes = [...new Set(special)].map((value): Rule => ({ kind: 'special', value }));
  return { ...feature, numeric: true, bins: [...rangesAt(breaks), ...codes, { kind: 'missing' }] };
}

import { randomLcg } from 'd3-random';

/** One point after another, each of `size` coordinates. */
export type Points = { values: Float64Array; count: number; size: number };

/** `inertia` is the sum of the squared distances from each point to its centre. */
export type Clustering = { centres: Float64Array; labels: Uint8Array; sizes: number[]; inertia: number };

const MAX_ROUNDS = 300;
/** The starts are tried on this many points; only the best goes on to all of them. */
const TRIAL_POINTS = 3000;
const SILHOUETTE_POINTS = 1500;

function squaredDistance(a: Float64Array, i: number, b: Float64Array, j: number, size: number): number {
  let sum = 0;
  for (let axis = 0; axis < size; axis++) {
    const gap = (a[i * size + axis] as number) - (b[j * size + axis] as number);
    sum += gap * gap;
  }
  return sum;
}

/** From one point of `a` to each of `b`. Four sums run side by side, since each addition waits for the last. */
function squaredDistances(a: Float64Array, i: number, b: Float64Array, size: number, distances: Float64Array): void {
  const last = distances.length - 1;
  for (let j = 0; j <= last; j += 4) {
    const j1 = Math.min(j + 1, last);
    const j2 = Math.min(j + 2, last);
    const j3 = Math.min(j + 3, last);
    let sum0 = 0;
    let sum1 = 0;
    let sum2 = 0;
    let sum3 = 0;
    for (let axis = 0; axis < size; axis++) {
      const own = a[i * size + axis] as number;
      const gap0 = own - (b[j * size + axis] as number);
      const gap1 = own - (b[j1 * size + axis] as number);
      const gap2 = own - (b[j2 * size + axis] as number);
      const gap3 = own - (b[j3 * size + axis] as number);
      sum0 += gap0 * gap0;
      sum1 += gap1 * gap1;
      sum2 += gap2 * gap2;
      sum3 += gap3 * gap3;
    }
    distances[j] = sum0;
    distances[j1] = sum1;
    distances[j2] = sum2;
    distances[j3] = sum3;
  }
}

/** The places of at most `most` of `count` items, evenly spaced. */
export function evenlySpaced(count: number, most: number): number[] {
  const taken = Math.min(count, most);
  return Array.from({ length: taken }, (_, at) => Math.floor(((at + 0.5) * count) / taken));
}

export function thinned({ values, count, size }: Points, most = TRIAL_POINTS): Points {
  const places = evenlySpaced(count, most);
  const kept = new Float64Array(places.length * size);
  for (const [at, place] of places.entries()) kept.set(values.subarray(place * size, (place + 1) * size), at * size);
  return { values: kept, count: places.length, size };
}

/** k-means++: each further centre is drawn in proportion to its squared distance from the earlier ones. */
function seedCentres({ values, count, size }: Points, k: number, random: () => number): Float64Array {
  const centres = new Float64Array(k * size);
  const nearest = new Float64Array(count).fill(Number.POSITIVE_INFINITY);
  let chosen = Math.floor(random() * count);
  for (let centre = 0; centre < k; centre++) {
    centres.set(values.subarray(chosen * size, (chosen + 1) * size), centre * size);
    let total = 0;
    for (let point = 0; point < count; point++) {
      nearest[point] = Math.min(nearest[point] as number, squaredDistance(values, point, centres, centre, size));
      total += nearest[point] as number;
    }
    let left = random() * total - (nearest[0] as number);
    for (chosen = 0; left >= 0 && chosen < count - 1; ) left -= nearest[++chosen] as number;
  }
  return centres;
}

/** Lloyd's rounds, until no point moves. Hamerly's bounds skip the points that cannot have changed their centre. */
function settle({ values, count, size }: Points, start: Float64Array): Clustering {
  const centres = start.slice();
  const k = centres.length / size;
  const labels = new Uint8Array(count);
  const [sums, sizes] = [new Float64Array(k * size), Array<number>(k).fill(0)];
  const add = (point: number, sign: number): void => {
    const centre = labels[point] as number;
    (sizes[centre] as number) += sign;
    for (let axis = 0; axis < size; axis++)
      (sums[centre * size + axis] as number) += sign * (values[point * size + axis] as number);
  };
  for (let point = 0; point < count; point++) add(point, 1);
  /** How much nearer than any other each point's own centre is known to be. */
  const margins = new Float64Array(count);
  const drifts = new Float64Array(k);
  const distances = new Float64Array(k);
  for (let round = 0, moved = 1; moved && round < MAX_ROUNDS; round++) {
    moved = round ? 0 : 1;
    const furthest = Math.max(...drifts);
    for (let point = 0; point < count; point++) {
      (margins[point] as number) -= (drifts[labels[point] as number] as number) + furthest;
      if ((margins[point] as number) > 0) continue;
      let best = 0;
      let least = Number.POSITIVE_INFINITY;
      let second = Number.POSITIVE_INFINITY;
      squaredDistances(values, point, centres, size, distances);
      for (let centre = 0; centre < k; centre++) {
        const distance = distances[centre] as number;
        second = Math.min(second, Math.max(least, distance));
        if (distance >= least) continue;
        least = distance;
        best = centre;
      }
      margins[point] = Math.sqrt(second) - Math.sqrt(least);
      if (best === labels[point]) continue;
      add(point, -1);
      labels[point] = best;
      add(point, 1);
      moved++;
    }
    const before = centres.slice();
    for (let at = 0; at < centres.length; at++) {
      const members = sizes[Math.floor(at / size)] as number;
      if (members) centres[at] = (sums[at] as number) / members;
    }
    for (let centre = 0; centre < k; centre++)
      drifts[centre] = Math.sqrt(squaredDistance(before, centre, centres, centre, size));
  }
  const inertia = labels.reduce((sum, centre, point) => sum + squaredDistance(values, point, centres, centre, size), 0);
  return { centres, labels, sizes, inertia };
}

/** The best of several seeded starts. A cluster is empty when there are fewer than `k` different points. */
export function kMeans(points: Points, k: number, starts: number): Clustering {
  const [trial, random] = [thinned(points), randomLcg(k)];
  const tries = Array.from({ length: starts }, () => settle(trial, seedCentres(trial, k, random)));
  const best = tries.reduce((a, b) => (b.inertia < a.inertia * (1 - 1e-12) ? b : a));
  return trial.count === points.count ? best : settle(points, best.centres);
}

/** How well each labelling parts the points, from -1 to 1. The work grows with the square, so many are thinned. */
export function silhouettes(points: Points, clusterings: Clustering[]): number[] {
  const { values, count, size } = thinned(points, SILHOUETTE_POINTS);
  const places = evenlySpaced(points.count, SILHOUETTE_POINTS);
  const distances = new Float64Array(count);
  const tallies = clusterings.map(({ labels, sizes }) => {
    const own = Uint8Array.from(places, (place) => labels[place] as number);
    return { own, members: sizes.map((_, centre) => own.filter((label) => label === centre).length), sum: 0 };
  });
  for (let point = 0; point < count; point++) {
    squaredDistances(values, point, values, size, distances);
    for (let other = 0; other < count; other++) distances[other] = Math.sqrt(distances[other] as number);
    for (const tally of tallies) {
      const { own, members } = tally;
      const totals = new Float64Array(members.length);
      for (let other = 0; other < count; other++)
        (totals[own[other] as number] as number) += distances[other] as number;
      const home = own[point] as number;
      const inside = (totals[home] as number) / ((members[home] as number) - 1);
      const outside = Math.min(
        ...members.flatMap((held, centre) => (held && centre !== home ? [(totals[centre] as number) / held] : [])),
      );
      // A point that is alone in its cluster counts as zero.
      tally.sum += (outside - inside) / Math.max(inside, outside) || 0;
    }
  }
  return tallies.map(({ sum }) => sum / count);
}

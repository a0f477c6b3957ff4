import { randomLcg, randomNormal } from 'd3-random';

export type Row = Record<string, string | number | null>;

export type Dice = {
  chance(probability: number): boolean;
  /** Both ends included. */
  between(low: number, high: number): number;
  normal(mean: number, deviation: number): number;
  /** One of the keys, as often as its weight says. */
  pick<Key extends string>(weights: Record<Key, number>): Key;
  pickBy<Item>(items: readonly Item[], weight: (item: Item) => number): Item;
};

export function seededDice(seed: number): Dice {
  const uniform = randomLcg(seed);
  const standard = randomNormal.source(uniform)();
  function pickBy<Item>(items: readonly Item[], weight: (item: Item) => number): Item {
    let left = uniform() * items.reduce((sum, item) => sum + weight(item), 0);
    for (const item of items) {
      left -= weight(item);
      if (left < 0) return item;
    }
    return items.at(-1) as Item;
  }
  return {
    chance: (probability) => uniform() < probability,
    between: (low, high) => low + Math.floor(uniform() * (high - low + 1)),
    normal: (mean, deviation) => mean + deviation * standard(),
    pick: <Key extends string>(weights: Record<Key, number>) =>
      pickBy(Object.keys(weights) as Key[], (key) => weights[key]),
    pickBy,
  };
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

export function roundTo(value: number, step: number): number {
  return Math.round(value / step) * step;
}

/** Months count from 0, and both months and days may run past their end. */
export function isoDay(year: number, month: number, day: number): string {
  return new Date(Date.UTC(year, month, day)).toISOString().slice(0, 10);
}

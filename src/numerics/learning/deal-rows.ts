import { drawn, hashPair, indexesUpTo, rowsWhere } from '../seeded.ts';
import { featureBins } from '../trees/bins.ts';
import type { Examples } from './examples.ts';

export type Deal = {
  /** Each row's place in a shuffled order, class by class, so that `place % folds` gives balanced folds. */
  places: Int32Array;
  /** Rows that must stay together share a place. This is the number of places. */
  groups: number;
  /** Rows that copy an earlier one. */
  copies: number;
};

/** Equal rows are taken for copies when chance alone would give fewer than this many such rows. */
const BY_CHANCE = 0.05;

/**
 * A model that has seen a row's copy, or another row of the same `entity`, would be tested on its memory.
 * Rows that are equal by chance, as happens with a few categories, are as independent as any others.
 */
export function dealRows(examples: Examples, entities: Float64Array | undefined, seed: number): Deal {
  const { rowCount, target, objective } = examples;
  const leaders = leadersOfCopies(examples);
  const copies = leaders.reduce((sum, leader, row) => sum + Number(leader !== row), 0);
  const leaderOf = (start: number): number => {
    let row = start;
    while (leaders[row] !== row) row = leaders[row] = leaders[leaders[row] as number] as number;
    return row;
  };
  const firstOf = new Map<number, number>();
  entities?.forEach((entity, row) => {
    if (!firstOf.has(entity)) firstOf.set(entity, row);
    else if (!Number.isNaN(entity)) leaders[leaderOf(row)] = leaderOf(firstOf.get(entity) as number);
  });

  const heads = rowsWhere(indexesUpTo(rowCount), (row) => leaders[row] === row);
  const classOf = (row: number): number => ('classes' in objective ? (target[row] as number) : 0);
  const nextPlace = new Int32Array(1 + ('classes' in objective ? objective.classes : 1));
  for (const row of heads) (nextPlace[classOf(row) + 1] as number)++;
  for (let at = 1; at < nextPlace.length; at++) (nextPlace[at] as number) += nextPlace[at - 1] as number;
  const places = new Int32Array(rowCount);
  for (const row of drawn(heads, heads.length, seed)) places[row] = (nextPlace[classOf(row)] as number)++;
  for (let row = 0; row < rowCount; row++) places[row] = places[leaderOf(row)] as number;
  return { places, groups: heads.length, copies };
}

/** For each row, the first row that it copies, or itself. */
function leadersOfCopies(examples: Examples): Int32Array {
  const { rowCount, target, objective } = examples;
  const keys = rowKeys(examples);
  const leaders = indexesUpTo(rowCount);
  const firsts = firstsOf(keys);
  const disagrees = new Uint8Array(rowCount);
  let repeats = 0;
  for (let row = 0; row < rowCount; row++) {
    const first = firsts[row] as number;
    if (first === row) continue;
    repeats++;
    if (target[first] === target[row]) leaders[row] = first;
    else disagrees[first] = 1;
  }
  if (!repeats) return leaders;
  const expected = expectedRepeats(examples);
  // Few tables repeat a measured amount by chance, but a class is one of few.
  const sameTarget = 'classes' in objective ? 1 : 1 / new Set(target).size;
  return leaders.map((leader, row) =>
    !disagrees[leader] && (expected[row] as number) * sameTarget < BY_CHANCE ? leader : row,
  );
}

/** For each hash, where it first occurs. They need no further hashing, so a plain table is far quicker than a Map. */
function firstsOf(keys: Float64Array): Int32Array {
  const mask = 2 ** (33 - Math.clz32(keys.length)) - 1;
  const slots = new Int32Array(mask + 1).fill(-1);
  const firsts = new Int32Array(keys.length);
  for (let row = 0; row < keys.length; row++) {
    let slot = ((keys[row] as number) / 2 ** 21) & mask;
    while (slots[slot] !== -1 && keys[slots[slot] as number] !== keys[row]) slot = (slot + 1) & mask;
    if (slots[slot] === -1) slots[slot] = row;
    firsts[row] = slots[slot] as number;
  }
  return firsts;
}

/** A 53-bit hash of each row's features. */
function rowKeys({ columns, rowCount }: Examples): Float64Array {
  const low = new Int32Array(rowCount);
  const high = new Int32Array(rowCount).fill(1);
  for (const column of columns) {
    const halves = new Int32Array(column.buffer, column.byteOffset, rowCount * 2);
    for (let row = 0; row < rowCount; row++) {
      const mixed = hashPair((low[row] as number) ^ (halves[2 * row] as number), halves[2 * row + 1] as number) | 0;
      low[row] = mixed ^ (high[row] as number);
      high[row] = Math.imul(high[row] as number, 0x2c1b3c6d) + mixed;
    }
  }
  const keys = new Float64Array(rowCount);
  for (let row = 0; row < rowCount; row++) keys[row] = (low[row] as number) * 2 ** 21 + ((high[row] as number) >>> 11);
  return keys;
}

/** How many rows like each one there would be, if the features were independent. */
function expectedRepeats(examples: Examples): Float64Array {
  const { rowCount, binnings } = examples;
  const expected = new Float64Array(rowCount).fill(rowCount);
  for (let feature = 0; feature < binnings.length; feature++) {
    const bins = featureBins(examples, feature);
    const shares = new Float64Array(256);
    for (let row = 0; row < rowCount; row++) (shares[bins[row] as number] as number) += 1 / rowCount;
    for (let row = 0; row < rowCount; row++) (expected[row] as number) *= shares[bins[row] as number] as number;
  }
  return expected;
}

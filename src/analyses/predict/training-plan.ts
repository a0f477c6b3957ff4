import type { Examples } from '../../numerics/learning/examples.ts';
import { indexesUpTo, rowsWhere } from '../../numerics/seeded.ts';
import type { BoostSettings } from '../../numerics/trees/boost.ts';
import { outputCount } from '../../numerics/trees/objective.ts';

/** Models learn from `fit`. `check` stops the trees and chooses among the models. */
export type Tuning = { fit: Int32Array; check: Int32Array };

/** `test` plays no part in the tunings, which divide `rest` in several ways. */
export type Fold = { test: Int32Array; rest: Int32Array; tunings: Tuning[] };

export type TrainingPlan = {
  folds: Fold[];
  /** Whether the models are fitted again to all of `rest` before the test, and to all rows after it. */
  refitsFolds: boolean;
  refitsAll: boolean;
  settings: BoostSettings;
  patience: number;
  ridges: number[];
};

/** Below this many rows, or rows of a class, one test set would be too small to trust, so every row is tested in turn. */
const CROSS_VALIDATED_ROWS = 12_000;
const CROSS_VALIDATED_EVENTS = 600;
/** From here on, the held-out rows would add too little to be worth a second fit. */
const LARGE_ROWS = 100_000;
/** In rows × features × outputs: what can be tuned several times over, and what can be fitted twice. */
const TINY_WORK = 40_000;
const SMALL_WORK = 200_000;

export function planTraining(examples: Examples, places: Int32Array, seed: number): TrainingPlan {
  const { rowCount, binnings, objective } = examples;
  const outputs = outputCount(objective);
  const work = rowCount * binnings.length * outputs;
  const isLarge = rowCount >= LARGE_ROWS;
  // Longer steps, where each round is costly.
  const isHurried = isLarge || outputs > 1;
  const hasFewEvents = fewestEvents(examples) < CROSS_VALIDATED_EVENTS;
  const testsAll = rowCount <= CROSS_VALIDATED_ROWS || (hasFewEvents && !isLarge);
  const tunesAll = work <= TINY_WORK && rowCount <= 3000;
  // The two numbers share no factor, so that a row's test fold says nothing of its tuning fold.
  const testParts = isLarge && !hasFewEvents ? 10 : 5;
  const checkParts = tunesAll ? 4 : isLarge ? 13 : 7;

  const divide = (rows: Int32Array, parts: number, part: number): [Int32Array, Int32Array] => [
    rowsWhere(rows, (row) => (places[row] as number) % parts === part),
    rowsWhere(rows, (row) => (places[row] as number) % parts !== part),
  ];
  const folds = Array.from({ length: testsAll ? testParts : 1 }, (_, fold): Fold => {
    const [test, rest] = divide(indexesUpTo(rowCount), testParts, fold);
    const tunings = Array.from({ length: tunesAll ? checkParts : 1 }, (_, tuning): Tuning => {
      const [check, fit] = divide(rest, checkParts, (fold + tuning) % checkParts);
      return { fit, check };
    });
    return { test, rest, tunings };
  });
  const mildest = 'scale' in objective ? 0.001 : 0.2;
  return {
    folds,
    refitsFolds: testsAll && work <= (outputs > 1 ? TINY_WORK : SMALL_WORK),
    refitsAll: !isLarge,
    settings: {
      seed,
      rounds: isHurried ? 200 : 500,
      learningRate: isHurried ? 0.2 : 0.1,
      maxLeaves: rowCount < 1000 ? 20 : 31,
      minLeafRows: Math.max(3, Math.min(20, Math.round(rowCount / 50))),
      ridge: 1,
      featureShare: binnings.length > 6 ? 0.6 : 1,
    },
    patience: isHurried ? 8 : 20,
    ridges: rowCount > 5000 || work > SMALL_WORK ? ['scale' in objective ? mildest : 2] : [mildest, 3, 40],
  };
}

/** Of two classes, the rows of the rarer. */
function fewestEvents({ objective, target }: Examples): number {
  if (!('classes' in objective) || objective.classes > 2) return target.length;
  const events = target.reduce((sum, value) => sum + value, 0);
  return Math.min(events, target.length - events);
}

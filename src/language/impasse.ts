import type { Item, Span } from './item.ts';

/** How many options a question back offers. */
export const MOST_CHOICES = 3;

/** A way to reword the question: `text` replaces the span `at`, or is added at the end. */
export type Rewording = { text: string; at?: Span };

export type Obstacle =
  /** `isUnknown` marks a word that could only have been padding, and is not. */
  | { why: 'unplaced'; at?: Span; isUnknown?: boolean }
  /** Words that each resemble a column, but together name something else. */
  | { why: 'unmatched'; at: Span }
  | { why: 'noTime' }
  | { why: 'summedRatio'; column: string }
  | { why: 'unconnected'; tables: [string, string] }
  | {
      why:
        | 'whichMeasure'
        | 'whichJoin'
        | 'whichNoun'
        | 'whichAverage'
        | 'whichPeriod'
        | 'whichArgument'
        | 'whichPart'
        | 'whichTables';
      choices: Rewording[];
      rememberAs?: { table: string; phrase: string };
    };

/** Ends one reading of a question. Most readings end this way, so it is no Error and carries no stack. */
export class Impasse {
  readonly obstacle: Obstacle;

  constructor(obstacle: Obstacle) {
    this.obstacle = obstacle;
  }
}

export function giveUp(obstacle: Obstacle): never {
  throw new Impasse(obstacle);
}

export function unplaced(item?: { at: Span }): never {
  return giveUp({ why: 'unplaced', at: item?.at });
}

/** For a fragment that nothing took. A word that means nothing by itself is reported as unknown. */
export function refuseStray({ kind, at }: Item): never {
  return giveUp({ why: 'unplaced', at, isUnknown: ['generic', 'raw', 'quoted', 'fresh'].includes(kind) });
}

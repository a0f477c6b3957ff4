export const GRAINS = ['year', 'quarter', 'month', 'week', 'day', 'hour'] as const;
export type Grain = (typeof GRAINS)[number];

/** A stretch of time. Relative ones stay relative until a query is compiled. */
export type Period =
  /** One calendar unit that starts at `start` (an ISO date): "March 2024", "2024-03-05". */
  | { kind: 'calendar'; grain: Grain; start: string }
  /** A fiscal year, named after the calendar year in which it ends, or one of its quarters. */
  | { kind: 'fiscal'; year: number; quarter?: number }
  /** The unit `offset` units from today's: "last month" is -1. With `toDate`, only up to the same day in it. */
  | { kind: 'relative'; grain: Grain; offset: number; toDate?: boolean }
  /** The `count` units that end today: "the last 30 days". */
  | { kind: 'trailing'; grain: Grain; count: number }
  /** From the start of `from` through the end of `to`; a missing side is open. */
  | { kind: 'range'; from?: Period; to?: Period }
  /** Everything before the start, or after the end, of a period. */
  | { kind: 'before' | 'after'; period: Period };

/** `today` is an ISO date; `fiscalYearStart` is a month from 1 to 12. */
export type Calendar = { today: string; fiscalYearStart: number };

import type { Period } from '../protocol/period.ts';
import type { DatePart } from '../protocol/query.ts';

export type LiteralValue =
  /** `value` is as written, times its scale: "20%" is 20 with `percent`, "15k" is 15000. */
  | { kind: 'number'; value: number; percent?: boolean; currency?: string; spoken?: boolean }
  /** "third", "90th", "第三". */
  | { kind: 'ordinal'; value: number }
  /** "twice" is 2, "half" is 0.5. */
  | { kind: 'multiple'; value: number }
  | { kind: 'period'; period: Period }
  /** Time that recurs, having no year: "March", "Q3", "weekends". Monday and January are 1. */
  | { kind: 'recurring'; part: DatePart; values: number[] }
  /** A period that lacks its year, to be completed from context: "since March", "Aug 10 to Aug 20". */
  | { kind: 'yearless'; inYear: (year: number) => Period }
  /** A period that only today's date (ISO) fixes: "last March", "Q3 last year", "去年3月", "last Friday". */
  | { kind: 'fromToday'; on: (today: string) => Period }
  | { kind: 'quoted'; text: string };

/** Offsets count UTF-16 units of the question; `end` is exclusive. Literals may overlap. */
export type Literal = LiteralValue & { start: number; end: number };

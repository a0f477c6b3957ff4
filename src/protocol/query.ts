import type { Relationship, Scalar } from './catalog.ts';
import type { Grain, Period } from './period.ts';

/** Over a nested root, `table` is NESTED_TABLE and `column` is the name of one of its fields. */
export type ColumnExpr = { kind: 'column'; table: string; column: string };
export const NESTED_TABLE = '$result';

export type AggregateFn =
  'count' | 'countDistinct' | 'sum' | 'mean' | 'median' | 'percentile' | 'min' | 'max' | 'stddev' | 'variance';

/** Computed at the grain of the table that it reads, so a join never counts a row twice. */
export type AggregateExpr = {
  kind: 'aggregate';
  fn: AggregateFn;
  /** Absent for a count of the rows of `table`. */
  of?: Expr;
  table?: string;
  where?: Condition;
  /** From 0 to 1, interpolated. */
  percentile?: number;
};

/** Computed over the result's rows, after `having`. */
export type WindowExpr = {
  kind: 'window';
  /** share: of the total. change and growth: against an earlier period, absolute and as a fraction. */
  fn: 'share' | 'rank' | 'running' | 'moving' | 'change' | 'growth' | 'zscore' | 'mean';
  of: Expr;
  /** Restarts for each of these. */
  per?: Expr[];
  /** The time dimension that running, moving, change and growth follow. */
  along?: Expr;
  /** How many periods a moving average spans. */
  size?: number;
  /** How far back change and growth look; the previous period by default. */
  lag?: Grain;
  /** Which end is rank 1; the highest by default. */
  direction?: Direction;
};

export type DatePart = 'weekday' | 'monthOfYear' | 'quarterOfYear' | 'dayOfMonth' | 'hourOfDay';
export type DurationUnit = 'second' | 'minute' | 'hour' | 'day' | 'week' | 'month' | 'year';

export type Expr =
  | ColumnExpr
  | { kind: 'literal'; value: Scalar }
  | { kind: 'today' }
  /** Division is never integer division, and is missing where the divisor is zero. */
  | { kind: 'arithmetic'; op: '+' | '-' | '*' | '/'; left: Expr; right: Expr }
  | { kind: 'coalesce'; of: Expr; fallback: Expr }
  /** Text that holds numbers, read as numbers. */
  | { kind: 'number'; of: Expr }
  /** The date of the period's first day; a year is an integer. */
  | { kind: 'period'; grain: Grain; of: Expr }
  /** Weekdays and months come out as names, and sort in calendar order. */
  | { kind: 'part'; part: DatePart; of: Expr }
  /** Elapsed time, with its fraction. */
  | { kind: 'duration'; unit: DurationUnit; from: Expr; to: Expr }
  /** The lower edge of the left-closed bin that holds the value. */
  | { kind: 'bin'; of: Expr; width: number; origin?: number }
  /** The label of the first branch that holds. */
  | { kind: 'label'; branches: { when: Condition; label: Scalar }[]; otherwise?: Scalar }
  /** A query with one field and one row. */
  | { kind: 'subquery'; query: Query }
  /** The fraction of the rows of `table` that meet `when`. */
  | { kind: 'rate'; table: string; when: Condition }
  | AggregateExpr
  | WindowExpr;

export type Comparator = '=' | '!=' | '<' | '<=' | '>' | '>=';

export type Condition =
  | { kind: 'compare'; op: Comparator; left: Expr; right: Expr }
  /** Both ends included. */
  | { kind: 'between'; of: Expr; low: Expr; high: Expr }
  /** For a date part, the values are numbers: Monday and January are 1. */
  | { kind: 'in'; of: Expr; values: Scalar[] }
  /** A query with one field. */
  | { kind: 'inQuery'; of: Expr; query: Query }
  /** Ignores case; the text is never a pattern. */
  | { kind: 'match'; mode: 'contains' | 'starts' | 'ends'; of: Expr; text: string }
  | { kind: 'missing'; of: Expr }
  /** `of` is a date, a timestamp or a column of years. */
  | { kind: 'during'; of: Expr; period: Period }
  /** The root's row has a related row in `table` that meets `where`. Each one searches on its own. */
  | { kind: 'exists'; table: string; where?: Condition }
  | { kind: 'and' | 'or'; conditions: Condition[] }
  /** Keeps the rows where the condition is false or unknown, so "not X" keeps missing values. */
  | { kind: 'not'; condition: Condition };

export type Direction = 'asc' | 'desc';

/** A hidden dimension groups without being shown, such as the key behind a name. */
export type Field = { expr: Expr; name?: string; hidden?: boolean };

export type Query = {
  from: string | Query;
  /** Relationships to prefer where the catalog offers several paths. Their tables are joined only if used. */
  via?: Relationship[];
  /** Turns these columns of the root into rows, read as the root's columns `nameAs` and `valueAs`. */
  unpivot?: { columns: string[]; nameAs: string; valueAs: string };
  /** All must hold. One on a to-many table that nothing else reads asks that some related row meets it. */
  filters?: Condition[];
  /** The groups when anything aggregates, otherwise the columns listed. No field at all lists the root's columns. */
  dimensions?: Field[];
  measures?: Field[];
  having?: Condition[];
  /** Chooses result rows after windows were computed, so a moving average still sees the rows before. */
  keep?: Condition[];
  distinct?: boolean;
  /** Missing values sort last. */
  order?: { by: Expr; direction: Direction }[];
  /** `ties` adds the rows that tie with the last; `per` limits each group; `pick` is for rows with no order. */
  limit?: { count: number; offset?: number; ties?: boolean; per?: Expr[]; pick?: 'last' | 'random' };
};

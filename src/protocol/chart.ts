import type { Expr } from './query.ts';

export const CHART_TYPES = ['bar', 'line', 'area', 'scatter', 'pie', 'histogram', 'heatmap'] as const;
export type ChartType = (typeof CHART_TYPES)[number];

/** What the user asked of a query's chart. Each Expr is one of the query's fields; the rest is inferred. */
export type ChartRequest = {
  type?: ChartType;
  x?: Expr;
  y?: Expr;
  color?: Expr;
  size?: Expr;
  /** One panel for each value. */
  facet?: Expr;
  layout?: 'stacked' | 'grouped';
  orientation?: 'horizontal' | 'vertical';
};

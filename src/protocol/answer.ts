import type { ColumnType } from './catalog.ts';

/** Unrounded: a number where that loses nothing, else its digits. Dates and timestamps are ISO text with no zone. */
export type Cell = string | number | boolean | null;

export type ResultColumn = {
  name: string;
  type: ColumnType;
  /** How faces show it: a fraction as a percent, an id or a year without separators, a period by its name. */
  format?: 'percent' | 'plain' | 'month' | 'quarter' | 'calendarName';
  /** The sign that the file wrote beside these amounts. */
  currency?: string;
  /** Set on quarters that belong to a year which starts in this month rather than January. */
  fiscalYearStart?: number;
};

export type TableArtifact = {
  kind: 'table';
  columns: ResultColumn[];
  rows: Cell[][];
  rowCount?: number;
  truncated: boolean;
};

/** `spec` is Vega-Lite with its data inline; `columns` are the source columns that it shows. */
export type ChartArtifact = { kind: 'chart'; spec: Record<string, unknown>; columns: string[] };

export type Artifact =
  | TableArtifact
  | ChartArtifact
  | { kind: 'metrics'; values: Record<string, number> }
  | { kind: 'code'; language: string; text: string }
  | { kind: 'file'; name: string; mediaType: string; url: string };

export type Answer = {
  status: 'answered' | 'clarify' | 'declined' | 'failed';
  /** Markdown that opens with the answer itself. */
  text: string;
  by: 'planner' | 'model' | 'tool';
  /** How the question was understood, in plain text. */
  reading?: string;
  /** When present, running it gives the whole of the main table. */
  sql?: string;
  artifacts: Artifact[];
  notes: string[];
  /** Next questions, or the choices when asking back. */
  suggestions: string[];
  ms: number;
};

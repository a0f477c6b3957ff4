import type { Lesson } from '../protocol/lesson.ts';
import type { ColumnExpr } from '../protocol/query.ts';
import type { ToolCall } from '../protocol/tool-call.ts';
import type { Intent } from './intent.ts';

export type DateOrder = { column: ColumnExpr; order: 'dmy' | 'mdy' };

/** One option of a question back: its words, the question that it completes, and what picking it settles. */
export type Choice = {
  shown: string;
  label: string;
  question: string;
  lesson?: Lesson;
  dateOrder?: DateOrder;
  confirms?: boolean;
};

export type Verdict =
  /** `ifEmpty` is the question back to put instead, should a doubtful plan find nothing. */
  | { outcome: 'call'; call: ToolCall; intent: Intent; followUp: boolean; notes: string[]; ifEmpty?: Verdict }
  /** `unknown` are the phrases that matched nothing, which a search of large tables may still find. */
  | { outcome: 'ask'; text: string; choices: Choice[]; unknown?: string[] }
  | { outcome: 'decline'; text: string; unknown?: string[] }
  | { outcome: 'chat'; text: string }
  | { outcome: 'learn'; text: string; lesson: Lesson }
  | { outcome: 'forget'; phrase: string };

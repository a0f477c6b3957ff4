import type { Answer } from './answer.ts';
import type { ToolCall } from './tool-call.ts';

export type Progress = { label: string; done?: number; total?: number };

export type EventBody =
  | { type: 'question'; text: string }
  /** Streamed, never stored. */
  | ({ type: 'progress' } & Progress)
  | ({ type: 'tool_call' } & ToolCall)
  /** `followUp` marks one that built on the turn before; `completes` is the question that a reply finished. */
  | { type: 'answer'; answer: Answer; followUp?: boolean; completes?: string };

/** A conversation is a log of these, each linked to the one that it follows. */
export type Event = EventBody & { id: string; parentId: string | null; conversationId: string; at: string };

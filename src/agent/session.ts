import type { Work, Workspace } from '../data/workspace.ts';
import type { Answer } from '../protocol/answer.ts';
import type { Event } from '../protocol/event.ts';
import type { Language } from '../protocol/language.ts';
import type { ToolCall } from '../protocol/tool-call.ts';

export type TurnOptions = Pick<Work, 'signal' | 'onWait'> & { maxRows?: number; onEvent?: (event: Event) => void };

/** One conversation over a set of sources. A turn never throws: a fault is an Answer with the status `failed`. */
export interface Session {
  readonly id: string;
  ask(text: string, options?: TurnOptions): Promise<Answer>;
  run(call: ToolCall, options?: TurnOptions): Promise<Answer>;
  /** The sources as they are now, with the overrides that the config and the user gave. Throws a Problem. */
  workspace(work?: Work): Promise<Workspace>;
  /** Questions about the actual columns, each of which the planner can answer. */
  suggestions(language?: Language): Promise<string[]>;
}

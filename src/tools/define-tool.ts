import type { z } from 'zod';
import type { Work, Workspace } from '../data/workspace.ts';
import type { Answer } from '../protocol/answer.ts';
import type { Language } from '../protocol/language.ts';
import type { Calendar } from '../protocol/period.ts';
import type { Trigger } from '../protocol/tool-call.ts';

export type Caller = { owner: string };

export type ToolContext = Work & {
  caller: Caller;
  workspace: Workspace;
  calendar: Calendar;
  language: Language;
  /** The size of a table's preview. */
  maxRows: number;
};

export type ToolResult = Pick<Answer, 'text'> & Partial<Omit<Answer, 'text' | 'by' | 'ms'>>;

export type Tool<Input extends z.ZodObject = z.ZodObject> = {
  name: string;
  description: string;
  effect: 'read' | 'write' | 'network' | 'execute';
  input: Input;
  /** Makes the tool reachable in plain words. */
  triggers?: Trigger[];
  examples?: string[];
  run(input: z.output<Input>, context: ToolContext): Promise<ToolResult>;
};

export function defineTool<Input extends z.ZodObject>(tool: Tool<Input>): Tool<Input> {
  return tool;
}

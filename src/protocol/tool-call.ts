import type { ColumnRole } from './catalog.ts';
import type { Language } from './language.ts';

export type ToolCall = { tool: string; args: Record<string, unknown> };

/** The tool that runs a Query. Its arguments are `query`, and optionally `chart` and `pivot`. */
export const QUERY_TOOL = 'query';

/** Phrases that call for a tool, and the arguments that they imply. */
export type Trigger = Record<Language, string[]> & { args?: Record<string, unknown> };

/** An argument that takes column names. */
export type Slot = { name: string; roles: ColumnRole[]; many: boolean; required: boolean };

/** All that the planner knows of a tool. */
export type Frame = { tool: string; triggers: Trigger[]; slots: Slot[]; takesTable: boolean; takesFilters: boolean };

import { z } from 'zod';
import type { Frame, Slot } from '../protocol/tool-call.ts';
import type { Tool } from './define-tool.ts';
import { columnRoles } from './fields.ts';

/** Derives what the planner needs from a tool's definition. */
export function frameOf({ name, input, triggers = [] }: Tool): Frame {
  const slots = Object.entries<z.ZodType>(input.shape).flatMap(([field, schema]): Slot[] => {
    const inner = schema instanceof z.ZodOptional ? (schema.unwrap() as z.ZodType) : schema;
    const roles = columnRoles.get(inner)?.roles;
    return roles ? [{ name: field, roles, many: inner instanceof z.ZodArray, required: inner === schema }] : [];
  });
  return { tool: name, triggers, slots, takesTable: 'table' in input.shape, takesFilters: 'filters' in input.shape };
}

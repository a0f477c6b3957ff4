import { z } from 'zod';
import type { ColumnRole } from '../protocol/catalog.ts';

export const ANY_ROLE: ColumnRole[] = ['id', 'measure', 'category', 'flag', 'time', 'text'];

/** The roles that each column argument accepts; the planner fills such arguments from the question. */
export const columnRoles = z.registry<{ roles: ColumnRole[] }>();

export function tableField(): z.ZodOptional<z.ZodString> {
  return z.string().describe('The table; optional where only one is loaded').optional();
}

export function columnField(description: string, roles: ColumnRole[]): z.ZodString {
  return z.string().describe(description).register(columnRoles, { roles });
}

export function columnsField(description: string, roles: ColumnRole[]): z.ZodArray<z.ZodString> {
  return z.array(z.string()).describe(description).register(columnRoles, { roles });
}

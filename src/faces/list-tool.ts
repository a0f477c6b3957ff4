import { z } from 'zod';
import type { Tool } from '../tools/define-tool.ts';

export type ToolListing = {
  name: string;
  description: string;
  source: string;
  input_schema: z.core.JSONSchema.BaseSchema;
};

const listings = new WeakMap<Tool, ToolListing>();

/** A tool as the faces list it. Kept, because a recursive schema is slow to convert. */
export function listingOf(tool: Tool): ToolListing {
  const { name, description, input } = tool;
  const listing = listings.get(tool) ?? {
    name,
    description,
    source: 'builtin',
    input_schema: z.toJSONSchema(input, { io: 'input' }),
  };
  listings.set(tool, listing);
  return listing;
}

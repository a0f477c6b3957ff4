import { z } from '@hono/zod-openapi';
import { loadOptionsSchema } from '../../protocol/load-options.ts';
import { MAX_SOURCES } from './limits.ts';

const strings = z.array(z.string());

export const sessionId = z
  .string()
  .regex(/^[\w.:@-]{1,128}$/, 'must be 1 to 128 letters, digits or _ . : @ -')
  .describe("A conversation's id");

export const sessionParams = z.object({ id: sessionId });
export const sessionQuery = z.object({
  session_id: sessionId.describe("The conversation whose sources are meant; without it, the server's").optional(),
});

export const maxRows = z.int().min(1).max(100_000).describe("The size of a table's preview");

export const problemSchema = z
  .object({ code: z.string(), message: z.string(), hint: z.string().optional(), candidates: strings.optional() })
  .meta({ id: 'Problem' });

export const answerSchema = z
  .object({
    status: z.enum(['answered', 'clarify', 'declined', 'failed']),
    text: z.string().describe('Markdown that opens with the answer itself'),
    by: z.enum(['planner', 'model', 'tool']),
    reading: z.string().describe('How the question was understood').optional(),
    sql: z.string().optional(),
    artifacts: z.array(z.object({ kind: z.enum(['table', 'chart', 'metrics', 'code', 'file']) })),
    notes: strings,
    suggestions: strings.describe('Next questions, or the choices when asking back'),
    ms: z.number(),
  })
  .meta({ id: 'Answer' });

export const eventSchema = z
  .object({
    type: z.enum(['question', 'progress', 'tool_call', 'answer']),
    id: z.string(),
    parentId: z.string().nullable(),
    conversationId: z.string(),
    at: z.string(),
  })
  .meta({ id: 'Event' });

export const sourceRefSchema = z
  .discriminatedUnion('kind', [
    z.strictObject({ kind: z.literal('upload'), id: z.uuid() }),
    z.strictObject({ kind: z.literal('sample'), name: z.string() }),
    z.strictObject({
      kind: z.literal('location'),
      location: z.string().min(1).describe('A file, folder or glob on the server'),
      options: loadOptionsSchema.optional(),
    }),
  ])
  .meta({ id: 'Source' });

export const sourceRefsSchema = z.array(sourceRefSchema).min(1).max(MAX_SOURCES);

export const conversationSchema = z
  .object({
    id: z.string(),
    title: z.string().nullable(),
    sources: z.array(sourceRefSchema),
    createdAt: z.string(),
    updatedAt: z.string(),
  })
  .meta({ id: 'Conversation' });

type Content<Type extends string, Schema> = { description: string; content: Record<Type, { schema: Schema }> };

export function json<Schema extends z.ZodType>(
  description: string,
  schema: Schema,
): Content<'application/json', Schema> {
  return { description, content: { 'application/json': { schema } } };
}

export function jsonBody<Schema extends z.ZodType>(
  schema: Schema,
): Content<'application/json', Schema> & { required: true } {
  return { ...json('JSON', schema), required: true };
}

export function bytes(description: string): Content<'application/octet-stream', { type: 'string'; format: 'binary' }> {
  return { description, content: { 'application/octet-stream': { schema: { type: 'string', format: 'binary' } } } };
}

export function serverSentEvents(description: string): Content<'text/event-stream', z.ZodString> {
  return { description, content: { 'text/event-stream': { schema: z.string() } } };
}

export const orProblem = { '4XX': json('What is wrong, and what to do', problemSchema) };

import { createRoute, z } from '@hono/zod-openapi';
import type { Api, Services } from '../api.ts';
import {
  conversationSchema,
  eventSchema,
  json,
  jsonBody,
  orProblem,
  sessionParams,
  sourceRefsSchema,
} from '../schemas.ts';

const list = createRoute({
  method: 'get',
  path: '/api/v1/sessions',
  summary: 'List conversations, the most recently used first',
  request: {
    query: z.object({
      limit: z.coerce.number().int().min(1).max(10_000).default(100),
      offset: z.coerce.number().int().min(0).default(0),
    }),
  },
  responses: {
    200: json('One page of them', z.array(conversationSchema.extend({ sourceNames: z.array(z.string()) }))),
    ...orProblem,
  },
});

const create = createRoute({
  method: 'post',
  path: '/api/v1/sessions',
  summary: "Start a conversation about the given sources, or else the server's",
  request: { body: json('JSON', z.strictObject({ sources: sourceRefsSchema.optional() })) },
  responses: { 201: json('The conversation', conversationSchema), ...orProblem },
});

const read = createRoute({
  method: 'get',
  path: '/api/v1/sessions/{id}',
  summary: 'Read a conversation',
  request: { params: sessionParams },
  responses: {
    200: json('Its log', conversationSchema.extend({ events: z.array(eventSchema), running: z.boolean() })),
    ...orProblem,
  },
});

const update = createRoute({
  method: 'patch',
  path: '/api/v1/sessions/{id}',
  summary: "Change a conversation's sources",
  request: { params: sessionParams, body: jsonBody(z.strictObject({ sources: sourceRefsSchema })) },
  responses: { 200: json('The conversation', conversationSchema), ...orProblem },
});

const remove = createRoute({
  method: 'delete',
  path: '/api/v1/sessions/{id}',
  summary: 'Delete a conversation, and the uploads that no other one uses',
  request: { params: sessionParams },
  responses: { 204: { description: 'Deleted' }, ...orProblem },
});

const stop = createRoute({
  method: 'post',
  path: '/api/v1/sessions/{id}/stop',
  summary: 'Stop the running turn, and those that wait',
  request: { params: sessionParams },
  responses: { 200: json('Whether anything was running', z.object({ stopped: z.boolean() })), ...orProblem },
});

export function addSessionRoutes(api: Api, { app, conversations, sources }: Services): void {
  api.openapi(list, (c) => {
    const { owner } = c.var;
    const summaries = app.store.conversations.list(owner, c.req.valid('query')).map((conversation) => ({
      ...conversation,
      sourceNames: conversation.sources.map((ref) => sources.nameOf(owner, ref)),
    }));
    return c.json(summaries, 200);
  });

  api.openapi(create, (c) => c.json(conversations.start(c.var.owner, undefined, c.req.valid('json').sources), 201));

  api.openapi(read, (c) => c.json(conversations.log(c.var.owner, c.req.valid('param').id), 200));

  api.openapi(update, async (c) =>
    c.json(await conversations.setSources(c.var.owner, c.req.valid('param').id, c.req.valid('json').sources), 200),
  );

  api.openapi(remove, async (c) => {
    await conversations.remove(c.var.owner, c.req.valid('param').id);
    return c.body(null, 204);
  });

  api.openapi(stop, async (c) => {
    const { id } = conversations.get(c.var.owner, c.req.valid('param').id);
    return c.json({ stopped: await conversations.stop(c.var.owner, id) }, 200);
  });
}

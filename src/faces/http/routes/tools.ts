import { createRoute, z } from '@hono/zod-openapi';
import { findTool } from '../../../tools/invoke.ts';
import { listingOf } from '../../list-tool.ts';
import type { Api, Services } from '../api.ts';
import type { Turn } from '../conversations.ts';
import { answerSchema, json, maxRows, orProblem, sessionQuery } from '../schemas.ts';

const jsonObject = z.record(z.string(), z.unknown());

const listing = z.object({ name: z.string(), description: z.string(), source: z.string(), input_schema: jsonObject });
type Listing = z.output<typeof listing>;

const listTools = createRoute({
  method: 'get',
  path: '/api/v1/tools',
  summary: 'List the tools',
  responses: {
    200: json('Each tool, with the JSON Schema of its arguments', z.array(listing)),
    ...orProblem,
  },
});

const runTool = createRoute({
  method: 'post',
  path: '/api/v1/tools/{name}',
  summary: 'Run a tool',
  request: {
    params: z.object({ name: z.string() }),
    query: sessionQuery.extend({ max_rows: z.coerce.number().pipe(maxRows).optional() }),
    body: json("The tool's arguments", jsonObject),
  },
  responses: { 200: json('The answer, whatever its status', answerSchema), ...orProblem },
});

export function addToolRoutes(api: Api, { app, conversations }: Services): void {
  api.openapi(listTools, (c) => c.json([...app.tools.values()].map<Listing>(listingOf), 200));

  api.openapi(runTool, async (c) => {
    const call = { tool: findTool(app.tools, c.req.valid('param').name).name, args: c.req.valid('json') };
    const { session_id: id, max_rows: maxRows } = c.req.valid('query');
    const { signal } = c.req.raw;
    const turn: Turn = (session, options) => session.run(call, { ...options, maxRows });
    const answer = id
      ? await conversations.takeTurn(c.var.owner, id, turn, { signal })
      : await conversations.aside(c.var.owner, id, signal, (session, ended) => turn(session, { signal: ended }));
    return c.json(answer, 200);
  });
}

import { createRoute, z } from '@hono/zod-openapi';
import type { Event } from '../../../protocol/event.ts';
import { Problem } from '../../../protocol/problem.ts';
import type { Api, Services } from '../api.ts';
import type { Turn } from '../conversations.ts';
import { eventStream } from '../event-stream.ts';
import { answerSchema, json, jsonBody, maxRows, orProblem, serverSentEvents, sessionId } from '../schemas.ts';

// Strict, because a follow-up whose misspelt session_id was dropped would be answered as a new question.
const chatRequest = z.strictObject({
  text: z.string().trim().min(1, 'must hold a question'),
  session_id: sessionId.describe('Continues this conversation, or starts one with this id').nullish(),
  must_exist: z.boolean().describe('Refuse an unknown session_id, rather than start a conversation').optional(),
  model: z.string().nullish(),
  max_rows: maxRows.optional(),
});

const chatResponse = answerSchema.extend({
  session_id: z.string(),
  event_id: z.string().describe("Names the answer in the conversation's log, and for export"),
  sources: z.array(z.string()).describe("The names of the conversation's sources"),
  tool_calls_count: z.int(),
});

const chat = createRoute({
  method: 'post',
  path: '/api/v1/chat',
  summary: 'Ask a question',
  request: { body: jsonBody(chatRequest) },
  responses: { 200: json('The answer, whatever its status', chatResponse), ...orProblem },
});

const chatStream = createRoute({
  method: 'post',
  path: '/api/v1/chat/stream',
  summary: 'Ask a question, and follow the work',
  request: { body: jsonBody(chatRequest) },
  responses: { 200: serverSentEvents('Events: question, progress, tool_call, and last answer or error'), ...orProblem },
});

export function addChatRoutes(api: Api, { conversations, sources }: Services): void {
  function begin(owner: string, request: z.output<typeof chatRequest>): { id: string; turn: Turn } {
    const { text, model, session_id: wanted, must_exist: mustExist, max_rows: maxRows } = request;
    if (model) {
      throw new Problem({
        code: 'unknown_model',
        message: `There is no model "${model}".`,
        hint: 'Leave "model" out.',
      });
    }
    const { id } =
      wanted && mustExist ? conversations.get(owner, wanted) : conversations.start(owner, wanted ?? undefined);
    return { id, turn: (session, options) => session.ask(text, { ...options, maxRows }) };
  }

  api.openapi(chat, async (c) => {
    const { owner } = c.var;
    const { id, turn } = begin(owner, c.req.valid('json'));
    const names = conversations.refs(owner, id).map((ref) => sources.nameOf(owner, ref));
    const events: Event[] = [];
    const onEvent = (event: Event): void => void events.push(event);
    const answer = await conversations.takeTurn(owner, id, turn, { signal: c.req.raw.signal, onEvent });
    const about = {
      session_id: id,
      event_id: events.at(-1)?.id ?? '',
      sources: names,
      tool_calls_count: events.filter(({ type }) => type === 'tool_call').length,
    };
    return c.json({ ...answer, ...about }, 200);
  });

  api.openapi(chatStream, (c) => {
    const { id, turn } = begin(c.var.owner, c.req.valid('json'));
    // The turn outlives the connection, so a page that reloads finds the answer in the log.
    return eventStream(c, (send) =>
      conversations.takeTurn(c.var.owner, id, turn, { onEvent: (event) => send(event.type, event) }),
    );
  });
}

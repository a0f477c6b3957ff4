import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { z } from 'zod';
import { pathText } from '../../config/explain-issue.ts';
import { Problem, toProblem } from '../../protocol/problem.ts';

/** Any other Problem is about the data or the question, not the request's form: 422. */
const STATUS: Record<string, ContentfulStatusCode> = {
  invalid_request: 400,
  unknown_model: 400,
  unauthorized: 401,
  forbidden_host: 403,
  forbidden_origin: 403,
  not_found: 404,
  unknown_answer: 404,
  unknown_conversation: 404,
  unknown_lesson: 404,
  unknown_sample: 404,
  unknown_tool: 404,
  unknown_upload: 404,
  upload_in_use: 409,
  body_too_large: 413,
  upload_too_large: 413,
  unsupported_media_type: 415,
  too_many_turns: 429,
  internal: 500,
  store_too_new: 500,
  store_unusable: 500,
  not_built: 503,
};

export function errorResponse(error: unknown, c: Context): Response {
  const problem = error instanceof HTTPException ? fromBodyParser(error) : toProblem(error);
  return c.json(problem.toJSON(), STATUS[problem.code] ?? 422);
}

function fromBodyParser({ status }: HTTPException): Problem {
  const hint = 'Send a JSON object, with Content-Type: application/json.';
  return status === 415
    ? new Problem({ code: 'unsupported_media_type', message: 'The body is not marked as JSON.', hint })
    : new Problem({ code: 'invalid_request', message: 'The body is not valid JSON.', hint });
}

export function invalidRequest({ issues }: z.ZodError): Problem {
  const faults = issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length ? `${pathText(path)}: ${message}` : message));
  return new Problem({
    code: 'invalid_request',
    message: `The request is not valid (${faults.join('; ')}).`,
    hint: '/openapi.json describes each route.',
  });
}

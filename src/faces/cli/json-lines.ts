import type { z } from 'zod';
import { explainIssue, pathText, plainMessages } from '../../config/explain-issue.ts';
import { Problem } from '../../protocol/problem.ts';

/** `place` names the file and the line in any Problem. */
export function parseLine(line: string, place: string): unknown {
  try {
    return JSON.parse(line);
  } catch (error) {
    const message = `${place} is not JSON (${(error as Error).message}).`;
    throw new Problem({ code: 'invalid_line', message, hint: 'Write one JSON object on each line.' });
  }
}

export function checkLine<Schema extends z.ZodType>(schema: Schema, value: unknown, place: string): z.output<Schema> {
  const parsed = schema.safeParse(value, { error: plainMessages });
  if (parsed.success) return parsed.data;
  const { path, fault, ...advice } = explainIssue(schema, parsed.error.issues);
  const message = path.length ? `${place}: ${pathText(path)} ${fault}.` : `${place} must be a JSON object.`;
  throw new Problem({ code: 'invalid_line', message, ...advice });
}

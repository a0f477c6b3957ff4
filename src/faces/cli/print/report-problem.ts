import { inspect } from 'node:util';
import type { Answer } from '../../../protocol/answer.ts';
import { escapeMarkdown } from '../../../protocol/markdown.ts';
import { type Problem, problemLine } from '../../../protocol/problem.ts';
import { printAside, printJson } from './streams.ts';

export function failedAnswer(problem: Problem): Answer {
  const text = escapeMarkdown(problemLine(problem));
  return { status: 'failed', text, by: 'tool', artifacts: [], notes: [], suggestions: [], ms: 0 };
}

export function reportProblem(problem: Problem, { json, verbose }: { json?: boolean; verbose?: boolean }): void {
  if (json) void printJson(failedAnswer(problem));
  printAside(problemLine(problem), 'red');
  if (verbose && problem.cause) for (const line of inspect(problem.cause).split('\n')) printAside(line);
}

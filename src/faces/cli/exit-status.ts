import type { Answer } from '../../protocol/answer.ts';
import { Problem, type ProblemData } from '../../protocol/problem.ts';

export const EXIT = { answered: 0, failed: 1, usage: 2, held: 3, interrupted: 130, terminated: 143 } as const;

const USAGE = 'usage';

export function usageProblem(problem: Omit<ProblemData, 'code'>): Problem {
  return new Problem({ ...problem, code: USAGE });
}

export function statusOfProblem({ code }: Problem): number {
  return code === USAGE ? EXIT.usage : EXIT.failed;
}

/** A question back counts only when it ends the conversation, since the next question is its reply. */
export function statusOfConversation(answers: Pick<Answer, 'status'>[]): number {
  const statuses = answers.map(({ status }) => status);
  if (statuses.includes('failed')) return EXIT.failed;
  return statuses.includes('declined') || statuses.at(-1) === 'clarify' ? EXIT.held : EXIT.answered;
}

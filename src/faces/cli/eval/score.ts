import type { Verdict } from './judge.ts';

export type Outcome = { verdict: Verdict; answerable: boolean; tags: string[] };

export type Score = Record<Verdict, number> & {
  turns: number;
  answerable: number;
  /** Of the answerable turns, those that are right. Null where there are none. */
  rightShare: number | null;
  /** Of all answers given, those to unanswerable questions included, the right ones. */
  precision: number | null;
};

export function score(outcomes: Outcome[]): Score {
  const counts = { right: 0, wrong: 0, held: 0, failed: 0 };
  for (const { verdict } of outcomes) counts[verdict]++;
  const answerable = outcomes.filter((outcome) => outcome.answerable);
  // Declining an unanswerable question is right, but it is not an answer.
  const rightAnswers = answerable.filter(({ verdict }) => verdict === 'right').length;
  const share = (whole: number): number | null => (whole ? rightAnswers / whole : null);
  return {
    turns: outcomes.length,
    answerable: answerable.length,
    ...counts,
    rightShare: share(answerable.length),
    precision: share(rightAnswers + counts.wrong),
  };
}

export function scoreByTag(outcomes: Outcome[]): Record<string, Score> {
  const tags = [...new Set(outcomes.flatMap((outcome) => outcome.tags))].sort();
  return Object.fromEntries(tags.map((tag) => [tag, score(outcomes.filter((outcome) => outcome.tags.includes(tag)))]));
}

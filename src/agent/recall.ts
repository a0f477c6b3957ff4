import type { Intent } from '../language/intent.ts';
import type { Choice, Verdict } from '../language/verdict.ts';
import type { Event } from '../protocol/event.ts';

/** What the next question may build on: the last thing asked, and the options of an open question back. */
export type Memory = { intent?: Intent; choices?: Choice[]; followsGap?: boolean };

export function remember(memory: Memory, verdict: Verdict): Memory {
  if (verdict.outcome === 'call') return { intent: verdict.intent };
  const followsGap = verdict.outcome === 'ask' || verdict.outcome === 'decline';
  return { intent: memory.intent, choices: verdict.outcome === 'ask' ? verdict.choices : undefined, followsGap };
}

export type Replayed = { question: string; wasAnswered: boolean };

/**
 * The questions to plan again so as to know where a stored conversation stands: the last one that stood by itself,
 * its follow-ups, and the last two left unanswered. The planner's own forms thus never need to be stored.
 */
export function questionsToReplay(history: Event[]): Replayed[] {
  let chain: Replayed[] = [];
  let open: Replayed[] = [];
  let question: string | undefined;
  for (const event of history) {
    if (event.type === 'question') question = event.text;
    if (event.type !== 'answer' || question === undefined) continue;
    const turn = { question: event.completes ?? question, wasAnswered: event.followUp !== undefined };
    if (turn.wasAnswered) chain = event.followUp ? [...chain, turn] : [turn];
    const isUnanswered = event.answer.status === 'clarify' || event.answer.status === 'declined';
    open = isUnanswered ? [...open.slice(-1), turn] : [];
    question = undefined;
  }
  return [...chain, ...open];
}

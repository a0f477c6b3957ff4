import type { Intent } from '../language/intent.ts';
import type { Choice, Verdict } from '../language/verdict.ts';
import type { Event } from '../protocol/event.ts';

/** What the next question may build on: the last thing asked, and the options of an open question back. */
export type Memory = { intent?: Intent; choices?: Choice[] };

export function remember(memory: Memory, verdict: Verdict): Memory {
  if (verdict.outcome === 'call') return { intent: verdict.intent };
  return { intent: memory.intent, choices: verdict.outcome === 'ask' ? verdict.choices : undefined };
}

/**
 * The questions to plan again so as to know where a stored conversation stands: the last one that stood by itself,
 * its follow-ups, and a question still open. The planner's own forms thus never need to be stored.
 */
export function questionsToReplay(history: Event[]): string[] {
  let chain: string[] = [];
  let open: string[] = [];
  let question: string | undefined;
  for (const event of history) {
    if (event.type === 'question') question = event.text;
    if (event.type !== 'answer' || question === undefined) continue;
    const text = event.completes ?? question;
    const wasPlanned = event.followUp !== undefined;
    if (wasPlanned) chain = event.followUp ? [...chain, text] : [text];
    open = !wasPlanned && event.answer.status === 'clarify' ? [text] : [];
    question = undefined;
  }
  return [...chain, ...open];
}

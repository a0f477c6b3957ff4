import type { Member } from '../agents/roster.ts';
import { clipped } from '../privacy/preview.ts';
import { WORDING } from '../wording.ts';
import type { AgentRun } from './agent-run.ts';
import { agentNamed, listAgents } from './route.ts';

export type Judgement = { isSufficient: boolean; next?: Member };

const OPENING_LENGTH = 200;
const LONGEST_TEXT = 4000;
const GIVES_UP =
  /\b(I|we)(?: a|')?(?:m|re)? ?(?:really |currently )?(cannot|can't|can not|couldn't|could not|(was |were )?(unable|not able) to|don't (know|have)|do not (know|have))\b|\b(data|tables?|dataset|documents?|passages) (does|do)( not|n't) (contain|include|have|hold|say)|\b(outside|beyond) (of )?my\b|无法(回答|提供|获取|确定|从)|不能回答|我不知道|没有相关/i;

export function givesUp(text: string): boolean {
  return GIVES_UP.test(text.slice(0, OPENING_LENGTH).replaceAll('’', "'"));
}

/** The cheap checks. What the user denied or was asked is theirs to settle, and not for another agent to get round. */
function raisesDoubt({ text, findings, failed, ending }: AgentRun): boolean {
  return (
    text === '' ||
    ending === 'limit' ||
    ending === 'stuck' ||
    givesUp(text) ||
    (failed.length > 0 && findings.flat().length === 0)
  );
}

/** The judge reads only the question and the model's own words, in which any placeholders still stand. */
export async function evaluate(run: AgentRun, others: Member[]): Promise<Judgement> {
  const { inquiry, agent } = run;
  const { turn, services } = inquiry.desk;
  const when = services.config.workflow?.evaluate ?? 'doubt';
  const isSettled = run.choices !== undefined || run.denied.length > 0;
  const isWanted = when === 'always' || (when === 'doubt' && others.length > 0 && raisesDoubt(run));
  if (isSettled || !isWanted) return { isSufficient: true };

  const system = [
    'Judge whether the answer addresses the question. A mark such as {{v1}} stands for a real value.',
    others.length > 0 &&
      `If it does not, name one of these agents only if it is likely to do better:\n${listAgents(others)}`,
    'Reply with JSON only: {"sufficient": true or false, "forward_to": "name" or null}',
  ];
  const text = `Question: ${clipped(inquiry.question, LONGEST_TEXT)}\n\nAnswer: ${clipped(run.text, LONGEST_TEXT) || '(none)'}`;
  const reply = await inquiry
    .complete('evaluate', { system: system.filter(Boolean).join('\n\n'), messages: [{ role: 'user', text }] })
    .then(
      ({ message }) => message.text,
      // A judge that cannot be reached is no reason to lose an answer.
      () => turn.work.signal?.throwIfAborted() ?? '',
    );
  const verdict = /"?sufficient"?\s*:\s*"?(true|false)/i.exec(reply)?.[1]?.toLowerCase();
  const say = WORDING[turn.language];
  const label = verdict === undefined ? say.unreadable : verdict === 'true' ? say.sufficient : say.insufficient;
  turn.emit({ type: 'step', step: 'evaluate', label, agent: agent.name });
  if (verdict !== 'false') return { isSufficient: true };
  return { isSufficient: false, next: agentNamed(/forward_to"?\s*:\s*"?([^",}]*)/i.exec(reply)?.[1] ?? '', others) };
}

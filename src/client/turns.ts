import type { Answer } from '../protocol/answer.ts';
import type { Event, Progress } from '../protocol/event.ts';
import type { ProblemData } from '../protocol/problem.ts';

/** A question, or a tool called directly, and what came of it. */
export type Turn = {
  question?: string;
  tool?: string;
  /** sending: shown before the server has it. interrupted: it ended with no answer. */
  state: 'sending' | 'working' | 'answered' | 'interrupted';
  progress?: Progress;
  answer?: Answer;
  answerId?: string;
  followUp?: boolean;
  problem?: ProblemData;
};

export type TurnAction = Event | { type: 'sending'; text: string } | { type: 'interrupted'; problem?: ProblemData };

export const isOpen = (turn: Turn | undefined): turn is Turn & { state: 'sending' | 'working' } =>
  turn?.state === 'sending' || turn?.state === 'working';

/** The one reducer: a live stream and a stored log give the same turns. */
export function reduceTurns(turns: Turn[], action: TurnAction): Turn[] {
  const last = turns.at(-1);
  const update = (change: Partial<Turn>): Turn[] =>
    isOpen(last) ? [...turns.slice(0, -1), { ...last, progress: undefined, ...change }] : turns;
  const begin = (turn: Turn): Turn[] => [...update({ state: 'interrupted' }), turn];

  switch (action.type) {
    case 'sending':
      return begin({ question: action.text, state: 'sending' });
    case 'question': {
      const asked: Turn = { question: action.text, state: 'working' };
      return last?.state === 'sending' ? update(asked) : begin(asked);
    }
    case 'progress':
      return update({ progress: { label: action.label, done: action.done, total: action.total } });
    case 'tool_call':
      return isOpen(last) ? update({ tool: action.tool }) : begin({ tool: action.tool, state: 'working' });
    case 'answer': {
      const answered: Turn = {
        state: 'answered',
        answer: action.answer,
        answerId: action.id,
        followUp: action.followUp,
      };
      return isOpen(last) ? update(answered) : begin(answered);
    }
    case 'interrupted':
      return update({ state: 'interrupted', problem: action.problem });
    default:
      // A log may hold kinds of event that a later release added.
      return turns;
  }
}

export function turnsOf(events: Event[], running: boolean): Turn[] {
  const turns = events.reduce<Turn[]>(reduceTurns, []);
  return running ? turns : reduceTurns(turns, { type: 'interrupted' });
}

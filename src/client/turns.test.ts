import { expect, it } from 'vitest';
import { reduceTurns, turnsOf } from './turns.ts';

const question = (text) => ({ type: 'question', text });
const answer = (id) => ({ type: 'answer', id, answer: { text: id } });
const call = { type: 'tool_call', tool: 'run_query' };
const reduce = (...actions) => actions.reduce(reduceTurns, []);

it('shows a question once, from before the server has it until it is answered', () => {
  const working = [{ type: 'sending', text: 'a' }, question('a'), { type: 'progress', label: 'Reading' }];
  expect(reduce(...working)).toEqual([{ question: 'a', state: 'working', progress: { label: 'Reading' } }]);
  expect(reduce(...working, answer('1'))).toEqual([
    { question: 'a', state: 'answered', answerId: '1', answer: { text: '1' } },
  ]);
});

it('gives a tool that was called directly a turn of its own', () => {
  expect(reduce(question('a'), answer('1'), call, answer('2'))).toMatchObject([
    { answerId: '1' },
    { tool: 'run_query', answerId: '2' },
  ]);
});

it('marks the questions that a crash left unanswered', () => {
  const log = [question('a'), question('b'), answer('1'), question('c')];
  expect(turnsOf(log, false).map(({ state }) => state)).toEqual(['interrupted', 'answered', 'interrupted']);
  expect(turnsOf(log, true).at(-1).state).toBe('working');
});

it('lets neither a late fault nor an unknown event spoil an answer', () => {
  const turns = reduce(question('a'), answer('1'));
  expect([{ type: 'interrupted' }, { type: 'from_the_future' }].reduce(reduceTurns, turns)).toBe(turns);
});

import { once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { MAX_QUEUED_TURNS } from './limits.ts';
import { TurnQueue } from './turn-queue.ts';

const untilStopped = async (signal) => signal.aborted || (await once(signal, 'abort'));

it('keeps the order of one conversation, even after a turn that throws', async () => {
  const queue = new TurnQueue();
  const order = [];
  const slow = queue.run('a', async () => {
    await setImmediate();
    order.push('slow');
    throw new Error('broken');
  });
  const turns = [
    slow,
    queue.run('a', async () => order.push('quick')),
    queue.run('b', async () => order.push('other')),
  ];
  await Promise.allSettled(turns);
  expect(order).toEqual(['other', 'slow', 'quick']);
  expect(queue.isBusy('a')).toBe(false);
});

it('stops running and waiting turns, but not the next one', async () => {
  const queue = new TurnQueue();
  for (let count = 0; count < MAX_QUEUED_TURNS; count++) queue.run('a', untilStopped);
  expect(() => queue.run('a', untilStopped)).toThrow(/already waiting/);
  expect([await queue.stop('a'), await queue.stop('a')]).toEqual([true, false]);
  expect(await queue.run('a', async (signal) => signal.aborted)).toBe(false);
});

import { once } from 'node:events';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Activity } from './activity.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const never = new AbortController().signal;
const untilAborted = async (signal) => void (await once(signal, 'abort'));

it('runs a chore once, and only when nothing else is running', async () => {
  const activity = new Activity();
  const work = new AbortController();
  const chore = vi.fn(async () => undefined);
  const running = activity.run(work.signal, untilAborted);
  activity.whenIdle(chore);
  await vi.runAllTimersAsync();
  expect(chore).not.toHaveBeenCalled();

  work.abort();
  await running;
  await vi.runAllTimersAsync();
  await activity.run(never, async () => undefined);
  await vi.runAllTimersAsync();
  expect(chore).toHaveBeenCalledOnce();
});

it('has a chore give way to work, and start again afterwards', async () => {
  const activity = new Activity();
  const chore = vi.fn(untilAborted);
  activity.whenIdle(chore);
  await vi.runAllTimersAsync();
  await activity.run(never, async () => undefined);
  await vi.runAllTimersAsync();
  expect(chore.mock.calls.map(([signal]) => signal.aborted)).toEqual([true, false]);
});

it('ends its work on close, and lets none begin', async () => {
  const activity = new Activity();
  const running = activity.run(never, (signal) => untilAborted(signal).then(() => 'ended'));
  await activity.close();
  expect(await running).toBe('ended');
  expect(await activity.run(never, async (signal) => signal.aborted)).toBe(true);
});

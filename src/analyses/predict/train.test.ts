import { expect, test } from 'vitest';
import { hashPair, indexesUpTo } from '../../numerics/seeded.ts';
import { binRows, findEdges } from '../../numerics/trees/bins.ts';
import { boost } from '../../numerics/trees/boost.ts';
import { prepare } from './prepare.ts';
import { boostOn, train } from './train.ts';
import { WorkerPool } from './worker-pool.ts';

const ROWS = 3001;
const uniform = (seed) => Float64Array.from({ length: ROWS }, (_, row) => hashPair(seed, row) / 2 ** 32);
const codes = uniform(1).map((value) => Math.floor(value * 12));
// The last two are equal, so that threads must agree on a tie.
const columns = [codes, uniform(2).map((value) => (value < 0.1 ? Number.NaN : value)), uniform(3), uniform(3)];
const signal = uniform(4).map((noise, row) => (codes[row] % 3) + columns[2][row] * 2 + noise);

function jobFor(objective, target, rounds = 8) {
  const binnings = columns.map((column, at) => (at ? { edges: findEdges(column, 255) } : { levels: 12 }));
  const all = indexesUpTo(ROWS);
  const settings = { rounds, maxLeaves: 10, minLeafRows: 10, learningRate: 0.3, ridge: 1, featureShare: 0.8, seed: 7 };
  const stopping = { rows: all.slice(0, 400), patience: rounds };
  return { data: binRows(columns, binnings, ROWS), target, objective, rows: all.slice(400), settings, stopping };
}

async function withPool(threads, work, abort) {
  const pool = new WorkerPool(abort, threads);
  return work(pool).finally(() => pool.close());
}

test.each([
  ['a number', { scale: 1 }, signal],
  ['two classes', { classes: 2 }, signal.map((value) => Number(value > 2.5))],
  ['three classes', { classes: 3 }, signal.map((value) => Math.floor(value / 2))],
])('trees for %s are the same on any number of threads', async (_name, objective, target) => {
  const job = jobFor(objective, target);
  await withPool(5, async (pool) => {
    for (const threads of [2, 3, 5]) expect(await boostOn(pool, job, threads)).toEqual(boost(job));
  });
});

test('Stop ends a team in the middle of its work', async () => {
  const stop = new AbortController();
  const endless = jobFor({ scale: 1 }, signal, 1e9);
  const training = withPool(
    2,
    (pool) => boostOn(pool, endless, 2, () => stop.abort(new Error('Stopped'))),
    stop.signal,
  );
  await expect(training).rejects.toThrow('Stopped');
});

test('no row is tested by a model that it helped to fit or choose, and the whole result ignores the thread count', async () => {
  const vectors = [signal, ...columns].map((values, at) => ({
    name: `c${at}`,
    type: 'decimal',
    values: values.slice(0, 200),
  }));
  const [target, ...inputs] = vectors;
  const prepared = prepare({ target, request: {}, columns: inputs.map((vector) => ({ vector })), seed: 1 });
  const { folds } = prepared.plan;
  expect(folds.flatMap(({ test }) => [...test]).sort((a, b) => a - b)).toEqual([...indexesUpTo(200)]);
  for (const { test, rest, tunings } of folds) {
    expect(rest.some((row) => test.includes(row))).toBe(false);
    for (const { fit, check } of tunings) expect(Int32Array.of(...fit, ...check).sort()).toEqual(rest);
  }
  const [alone, together] = await Promise.all(
    [1, 3].map((threads) => withPool(threads, (pool) => train(pool, prepared, () => {}))),
  );
  expect(together).toEqual(alone);
});

test('the threads of a training that was stopped or is over serve the next one', async () => {
  const job = jobFor({ scale: 1 }, signal);
  const stop = new AbortController();
  const stopped = withPool(
    2,
    (pool) => boostOn(pool, jobFor({ scale: 1 }, signal, 1e9), 1, () => stop.abort(new Error('Stopped'))),
    stop.signal,
  );
  await expect(stopped).rejects.toThrow('Stopped');
  const pair = () => Promise.all([2, 2].map((threads) => withPool(threads, (pool) => boostOn(pool, job, threads))));
  expect([...(await pair()), ...(await pair())]).toEqual(Array(4).fill(boost(job)));
});

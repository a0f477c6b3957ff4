import { expect, test } from 'vitest';
import { link, RELATIONSHIPS } from './fixtures/tables.ts';
import { shortestPaths } from './join-paths.ts';

test('a path goes through link tables, in order', () => {
  const [placed, product, , tagged, tag] = RELATIONSHIPS;
  expect(shortestPaths(RELATIONSHIPS, 'customers', 'tags')).toEqual([[placed, product, tagged, tag]]);
});

test('equally short paths are all given, and longer ones are not', () => {
  const [origin, destination] = [link('flight', 'from', 'port', 'id'), link('flight', 'to', 'port', 'id')];
  const detour = [link('flight', 'line', 'line', 'id'), link('line', 'hub', 'port', 'id')];
  expect(shortestPaths([...detour, origin, destination], 'flight', 'port')).toEqual([[origin], [destination]]);
});

test('unrelated tables have no path, and a table has the empty one to itself', () => {
  expect(shortestPaths(RELATIONSHIPS, 'orders', 'staff')).toEqual([]);
  expect(shortestPaths(RELATIONSHIPS, 'staff', 'staff')).toEqual([[]]);
});

test('the number of paths is bounded', () => {
  const chain = Array.from({ length: 200 }, (_, at) =>
    ['a', 'b'].map((key) => link(`t${at}`, key, `t${at + 1}`, 'id')),
  );
  expect(shortestPaths(chain.flat(), 't0', 't200').map(({ length }) => length)).toEqual(Array(16).fill(200));
});

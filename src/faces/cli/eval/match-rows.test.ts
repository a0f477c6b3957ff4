import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchesRows } from './match-rows.ts';

function matches(rows, expected, ordered = false, type = 'text') {
  return matchesRows({ columns: (rows[0] ?? []).map((_, at) => ({ name: `c${at}`, type })), rows }, expected, ordered);
}

/** Rows written as "a 1, b 2". */
const table = (text: string) => text.split(', ').map((row) => row.split(' '));

test.each([
  ['extra columns, in any order', 'x 1 a, y 2 b', 'b 2, a 1', false, true],
  ['rows out of order, where order counts', 'a, b', 'b, a', true, false],
  ['the expected rows without their repeats', 'b, a', 'b, a, b', true, true],
  ['only some of the repeats', 'a, a, b', 'a, a, b, b', false, false],
  ['repeats that were not expected', 'a, a', 'a', false, false],
  ['the right values, wrongly paired', 'a 1, b 2', 'a 2, b 1', false, false],
  ['one column standing for two', 'a, b', 'a a, b b', false, false],
  ['a look-alike column before the right one', 'a 2 1, b 1 2', 'a 1, b 2', false, true],
])('%s', (_, got, expected, ordered, verdict) => {
  expect(matches(table(got), table(expected), ordered)).toBe(verdict);
});

test.each([
  [2559899.34, 2559899.340000002, true],
  [0.3333333, 1 / 3, true],
  [0.3333, 1 / 3, false],
  [12_000_001, 12_000_002, false],
  [true, 'Yes', true],
  ['No', false, true],
  [true, 'No', false],
  [null, 0, false],
  [null, null, true],
  ['5', 5, false],
])('the cell %j against %j is %j', (got, expected, verdict) => {
  expect(matches([[got]], [[expected]])).toBe(verdict);
});

test('the digits of a long number count as that number', () => {
  expect(matches([['0.33333333333333333333']], [[1 / 3]], false, 'decimal')).toBe(true);
});

test('no rows match only no rows', () => {
  expect([matches([], []), matches([], [[1]]), matches([[1]], [])]).toEqual([true, false, false]);
});

test('many interchangeable columns are not tried in every order', () => {
  const wide = (count, last) => [0, 1].map((bit) => [...Array(count).fill(bit), last ^ bit]);
  expect(matches(wide(300, 0), wide(40, 1))).toBe(false);
  expect(matches(wide(300, 1), wide(40, 1))).toBe(true);
});

test('agrees with trying every choice of columns', () => {
  const grid = (width, minLength) =>
    fc.array(fc.array(fc.nat(1), { minLength: width, maxLength: width }), { minLength, maxLength: 4 });
  fc.assert(
    fc.property(grid(4, 1), grid(2, 1), fc.boolean(), (rows, expected, ordered) => {
      const key = (lines) => (ordered ? lines : lines.toSorted()).join('|');
      const wanted = [key(expected.map(String)), key([...new Set(expected.map(String))])];
      const pairs = [0, 1, 2, 3].flatMap((a) => [0, 1, 2, 3].filter((b) => b !== a).map((b) => [a, b]));
      const found = pairs.some(([a, b]) => wanted.includes(key(rows.map((row) => `${row[a]},${row[b]}`))));
      expect(matches(rows, expected, ordered)).toBe(found);
    }),
    { seed: 7, numRuns: 2000 },
  );
});

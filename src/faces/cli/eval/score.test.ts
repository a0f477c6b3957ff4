import { expect, test } from 'vitest';
import { judge } from './judge.ts';
import { score, scoreByTag } from './score.ts';

const answer = (status, ...artifacts) => ({ status, artifacts });
const one = { kind: 'table', columns: [{ name: 'n', type: 'integer' }], rows: [[1]], truncated: false };
const rows = { rows: [[1]], ordered: false };
const chart = (spec) => ({ kind: 'chart', spec, columns: ['b', 'a'] });

test.each([
  [answer('answered', one), rows, 'right'],
  [answer('answered', { ...one, truncated: true }), rows, 'wrong'],
  [answer('answered', { ...one, rows: [[2]] }, one), rows, 'wrong'],
  [answer('answered'), rows, 'wrong'],
  [answer('clarify'), rows, 'held'],
  [answer('declined'), { decline: true }, 'right'],
  [answer('answered', one), { decline: true }, 'wrong'],
  [answer('failed'), { decline: true }, 'failed'],
  [answer('answered', chart({ mark: { type: 'bar' } })), { chart: { mark: 'bar', columns: ['a', 'b'] } }, 'right'],
  [answer('answered', chart({ spec: { mark: 'point' } })), { chart: { mark: 'point', columns: ['a', 'b'] } }, 'right'],
  [answer('answered', chart({ mark: 'line' })), { chart: { mark: 'bar', columns: ['a', 'b'] } }, 'wrong'],
  [answer('answered', chart({ mark: 'bar' })), { chart: { mark: 'bar', columns: ['a'] } }, 'wrong'],
])('verdict %#', (given, expected, verdict) => {
  expect(judge(given, expected)).toBe(verdict);
});

test('a rightful decline raises neither figure, and an answer to the unanswerable lowers precision', () => {
  const outcomes = [
    ...['right', 'right', 'right', 'wrong', 'held', 'failed'].map((verdict) => ({
      verdict,
      answerable: true,
      tags: ['a'],
    })),
    ...['right', 'wrong'].map((verdict) => ({ verdict, answerable: false, tags: ['b'] })),
  ];
  expect(score(outcomes)).toEqual({
    turns: 8,
    answerable: 6,
    right: 4,
    wrong: 2,
    held: 1,
    failed: 1,
    rightShare: 3 / 6,
    precision: 3 / 5,
  });
  expect(scoreByTag(outcomes)).toMatchObject({ a: { precision: 3 / 4 }, b: { rightShare: null, precision: 0 } });
});

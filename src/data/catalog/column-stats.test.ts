import { expect, it } from 'vitest';
import { Tally } from './column-stats.ts';

it.each([3, 50, 51, 52, 400])('tallies %i different numbers as it does their digits', (distinct) => {
  const [numbers, digits] = [new Tally(), new Tally()];
  for (let at = 0; at < 1000; at++) {
    const value = at % 11 ? (((at * 7) % distinct) - 2) / (at % 2 && (at * 7) % distinct === 2 ? -4 : 4) : null;
    if (at % 5) numbers.add(value);
    else numbers.counterOf(value).count++;
    digits.add(value === null ? null : String(value));
  }
  expect(numbers.stats('decimal', true)).toEqual(digits.stats('decimal', true));
  expect(numbers.stats('decimal', true).distinct).toBe(distinct);
});

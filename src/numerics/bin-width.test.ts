import { expect, it } from 'vitest';
import { roundBinWidth } from './bin-width.ts';

it.each([
  [100, 10, 10],
  [101, 10, 20],
  [3527, 8, 500],
  [0.09, 20, 0.005],
  [7e12, 10, 1e12],
  [0, 10, 1],
])('covers a span of %d in at most %d bins of %d', (span, bins, width) => {
  expect(roundBinWidth(span, bins)).toBe(width);
});

import { expect, it } from 'vitest';
import { bandwidthFor, kernelDensity } from './density.ts';

it('is a mixture of normal curves, by weight', () => {
  const density = kernelDensity(
    [
      { value: 0, weight: 3 },
      { value: 100, weight: 1 },
    ],
    2,
  );
  expect(density(0)).toBeCloseTo((0.75 * 0.398942) / 2, 5);
  expect(density(102)).toBeCloseTo((0.25 * 0.241971) / 2, 5);
});

it('takes its bandwidth from the standard deviation when the middle half has no width', () => {
  expect(bandwidthFor(32, 10, 1.34)).toBeCloseTo(0.45);
  expect(bandwidthFor(32, 10, 0)).toBeCloseTo(4.5);
});

import { expect, it } from 'vitest';
import { fitLeastSquares } from './least-squares.ts';
import { fitLogistic } from './logistic.ts';
import { hashPair } from './seeded.ts';

const of = (...values) => Float64Array.from(values);

it('gives the log odds ratio of grouped rows, with its textbook error', () => {
  const fit = fitLogistic([of(0, 1)], of(10 / 40, 30 / 50), { weights: of(40, 50) });
  expect(fit.coefficients[0]).toBeCloseTo(Math.log(4.5), 12);
  expect(fit.standardErrors[0]).toBeCloseTo(Math.sqrt(1 / 10 + 1 / 30 + 1 / 30 + 1 / 20), 12);
});

it('reports separation, which a ridge prevents', () => {
  const [x, y] = [of(1, 2, 3, 4), of(0, 0, 1, 1)];
  expect(fitLogistic([x], y)).toMatchObject({ converged: false, separated: [0] });
  expect(fitLogistic([x], y, { ridge: 1 })).toMatchObject({ converged: true, separated: [] });
});

it('counts a weight as that many rows, and skips constant and collinear columns', () => {
  const weighted = fitLeastSquares([of(1, 2, 4), of(7, 7, 7), of(3, 5, 9)], of(1, 3, 4), { weights: of(1, 2, 1) });
  const repeated = fitLeastSquares([of(1, 2, 2, 4)], of(1, 3, 3, 4));
  expect(weighted.collinear).toEqual([1, 2]);
  expect(weighted.coefficients[0]).toBeCloseTo(repeated.coefficients[0], 12);
  expect(weighted.standardErrors[0]).toBeCloseTo(repeated.standardErrors[0], 12);
});

it.each([
  [fitLeastSquares, 0],
  [fitLogistic, 0],
  [fitLogistic, 3],
])('fits columns of mostly zeros as it does the same columns shifted off zero', (regress, ridge) => {
  const rows = (value) => Float64Array.from({ length: 60_000 }, (_, row) => value(row));
  const level = (row) => hashPair(1, row) % 12;
  const sparse = [
    rows((row) => 2000 + (hashPair(2, row) % 25)),
    ...Array.from({ length: 12 }, (_, own) => rows((row) => Number(level(row) === own))),
    rows(() => 0),
  ];
  const target = rows((row) => Number(hashPair(3, row) % 30 < 5 + level(row)));
  const options = { ridge, weights: rows((row) => 1 + (row % 3)) };
  const shifted = sparse.map((column) => column.map((value) => value + 5));
  const [found, wanted] = [sparse, shifted].map((columns) => regress(columns, target, options));
  const near = (values) => [...values].map((value) => expect.closeTo(value, 9));
  expect(found.collinear).toEqual(ridge ? [13] : [12, 13]);
  expect([...found.coefficients]).toEqual(near(wanted.coefficients));
  expect([...found.standardErrors]).toEqual(near(wanted.standardErrors));
  expect(found.intercept).toBeCloseTo(wanted.intercept + 5 * wanted.coefficients.reduce((sum, one) => sum + one), 8);
});

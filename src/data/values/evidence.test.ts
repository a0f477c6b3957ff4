import { randomLcg } from 'd3-random';
import { expect, it } from 'vitest';
import { Evidence } from './evidence.ts';
import { ShortDecimal } from './short-decimal.ts';

const MANY = Array.from({ length: 5000 }, (_, at) => (at - 2500) / 10);

function after(late, missing?) {
  const evidence = new Evidence(missing);
  for (const value of [...MANY, late]) evidence.addNumber(value, -1);
  return evidence;
}

it('notices whatever a late stored number adds to thousands of others', () => {
  expect(after(17.5)).toMatchObject({ counts: { number: 5001 }, digits: { '.': { whole: 3, scale: 1 } } });
  expect(after(17.25).digits['.']).toMatchObject({ whole: 3, scale: 2 });
  expect(after(0.1 + 0.2).digits['.'].scale).toBe(17);
  expect(after(-1234)).toMatchObject({ min: -1234, digits: { '.': { whole: 4, scale: 1 } } });
  expect(after(1e-7).numbers.exponent).toBe('1e-7');
  expect(after(99, ['99']).counts).toMatchObject({ number: 4999, missing: 2 });
});

it('finds the same from the shapes of numbers as from their digits', () => {
  const random = randomLcg(7);
  const below = (count) => Math.floor(random() * count);
  const decimal = new ShortDecimal();
  for (let round = 0; round < 150; round++) {
    // With marks of its own, evidence reads the digits of every number.
    const [quick, slow] = [new Evidence(), new Evidence([])];
    const usual = [0, 2, 3][round % 3];
    for (let at = 0; at < 2150; at++) {
      const late = at > (round % 10 ? 2100 : 3);
      const size = late ? below(10 ** (1 + below(6))) / 10 ** below(8) : 1000 + at;
      const text = (size && late && below(4) === 0 ? -size : size).toFixed(late ? below(9) : usual);
      const stored = late && below(5) === 0;
      slow.add(stored ? Number(text) : text);
      if (stored) quick.addNumber(Number(text), -1);
      else if (decimal.read(text)) quick.addNumber(decimal.value, decimal.decimals);
      else quick.add(text);
    }
    expect(quick).toEqual(slow);
  }
});

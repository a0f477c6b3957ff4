import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loans } from './loans.ts';
import { sampleFiles } from './sample-files.ts';

test.each(Object.entries(sampleFiles()).map(([name, text]) => ({ name, text })))(
  'the script reproduces samples/$name (npm run generate rewrites it)',
  ({ name, text }) => {
    expect(readFileSync(new URL(`../../samples/${name}`, import.meta.url), 'utf8')).toBe(text);
    expect(text.length).toBeLessThan(400_000);
  },
);

test('a loan is flagged exactly when its monthly reports reach 90 days past due', () => {
  const { applications, performance } = loans();
  const late = performance.filter((row) => Number(row.days_past_due) >= 90).map((row) => row.loan_id);
  expect(late.length).toBeGreaterThan(100);
  expect(applications.filter((row) => row.default_flag).map((row) => row.loan_id)).toEqual(late);
});

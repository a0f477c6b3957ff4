import { expect, test } from 'vitest';
import { resolvePeriod, resolveYears } from './resolve-period.ts';

const calendar = { today: '2024-03-31', fiscalYearStart: 1 };
const fiscal = { ...calendar, fiscalYearStart: 7 };
const unit = (grain, start) => ({ kind: 'calendar', grain, start });

test.each([
  [unit('month', '2024-02-01'), calendar, '2024-02-01', '2024-03-01'],
  [unit('hour', '2024-02-01 23:00:00'), calendar, '2024-02-01 23:00:00', '2024-02-02'],
  [unit('year', '2024-01-01'), fiscal, '2024-01-01', '2025-01-01'],
  [{ kind: 'relative', grain: 'month', offset: -1 }, calendar, '2024-02-01', '2024-03-01'],
  [{ kind: 'relative', grain: 'month', offset: -1, toDate: true }, calendar, '2024-02-01', '2024-03-01'],
  [{ kind: 'relative', grain: 'week', offset: 0 }, calendar, '2024-03-25', '2024-04-01'],
  [{ kind: 'relative', grain: 'year', offset: -1, toDate: true }, calendar, '2023-01-01', '2023-04-01'],
  [{ kind: 'relative', grain: 'year', offset: 0 }, fiscal, '2023-07-01', '2024-07-01'],
  [{ kind: 'trailing', grain: 'day', count: 7 }, calendar, '2024-03-25', '2024-04-01'],
  [{ kind: 'trailing', grain: 'month', count: 3 }, calendar, '2024-01-01', '2024-04-01'],
  [{ kind: 'fiscal', year: 2025 }, calendar, '2025-01-01', '2026-01-01'],
  [{ kind: 'fiscal', year: 2025, quarter: 3 }, fiscal, '2025-01-01', '2025-04-01'],
  [
    { kind: 'range', from: unit('month', '2024-01-01'), to: unit('day', '2024-02-10') },
    calendar,
    '2024-01-01',
    '2024-02-11',
  ],
  [{ kind: 'range', from: unit('year', '2020-01-01') }, calendar, '2020-01-01', undefined],
  [{ kind: 'before', period: unit('year', '2020-01-01') }, calendar, undefined, '2020-01-01'],
  [{ kind: 'after', period: unit('year', '2020-01-01') }, calendar, '2021-01-01', undefined],
])('%j', (period, given, start, end) => {
  expect(resolvePeriod(period, given)).toEqual({ start, end });
});

test('a column of years takes whole years only', () => {
  expect(resolveYears({ kind: 'trailing', grain: 'year', count: 3 }, calendar)).toEqual({ first: 2022, last: 2024 });
  expect(resolveYears({ kind: 'fiscal', year: 2025 }, fiscal)).toEqual({ first: 2025, last: 2025 });
  expect(resolveYears(unit('month', '2024-01-01'), calendar)).toBeUndefined();
});

import { expect, test } from 'vitest';
import { analysts, applicants } from './credit/credit-testing.ts';

const open = analysts();
const loans = applicants(900);
const parts = { loans_1: loans.slice(0, 300), loans_2: loans.slice(300, 600), loans_3: loans.slice(600) };

test.each([
  'correlation matrix',
  'check the data quality',
  'what could I predict?',
  'IV of every feature',
  'what drives default_flag?',
])('“%s” gives for stacked files what it gives for one', async (question) => {
  const [stacked, whole] = [await open(parts).ask(question), await open({ loans }).ask(question)];
  expect(stacked.status).toBe('answered');
  expect(stacked.text.split('Saved as')[0]).toBe(whole.text.split('Saved as')[0]);
});

test('a row that two files have is a duplicate', async () => {
  const { metrics } = await open({ ...parts, loans_4: loans.slice(0, 7) }).ask('are there duplicate rows?');
  expect(metrics).toEqual({ rows: 907, duplicate_rows: 7 });
});

test('a model is applied to the stack that it learned from', async () => {
  const analyst = open(parts);
  await analyst.ask('predict default_flag');
  expect((await analyst.ask('apply the default_flag model')).text).toContain('900');
});

test('versions of one table are not analysed together unasked', async () => {
  const analyst = open({ loans_old: parts.loans_1, loans_revised: parts.loans_2 });
  expect((await analyst.ask('correlation matrix')).text).toContain('Name the one you mean');
  expect((await analyst.ask('IV of age')).status).toBe('clarify');
  expect((await analyst.ask('2')).text).toContain('300 rows');
});

import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { SALES } from '../agent/session-testing.ts';
import { ANALYSES } from '../analyses/index.ts';
import { testData } from '../data/data-testing.ts';
import { frameOf } from '../tools/frame.ts';
import { createPlanner } from './planner.ts';

const SEED = 20250115;
const calendar = { today: '2025-01-15', fiscalYearStart: 1 };
const csv = [Object.keys(SALES[0]), ...SALES.map(Object.values)].join('\n');
const { catalog } = await testData().open({ 'sales.csv': csv });
const [table] = catalog.tables;
const plannerOf = (columns) =>
  createPlanner({ catalog: { ...catalog, tables: [{ ...table, columns }] }, frames: ANALYSES.map(frameOf) });
const planner = plannerOf(table.columns);
const plan = (question, previous) => planner.plan(question, { calendar, previous });

const QUESTIONS = [
  'total revenue',
  'average rating by product',
  'median cost in the North',
  'how many orders have more than 5 units',
  'revenue by region and channel',
  'total units excluding Retail',
  'regions with total revenue over 5000',
  'top 3 products by revenue',
  'which region has the lowest average cost',
  'monthly revenue in 2024',
  'share of revenue by channel',
  'revenue growth by year',
  'correlation between cost and revenue',
  'box plot of revenue by region',
  'histogram of cost',
];

describe('the planner', () => {
  it.each(QUESTIONS)('plans “%s”', (question) => {
    expect(plan(question).outcome).toBe('call');
  });

  it('makes the same plan whatever the order of the columns', () => {
    const expected = QUESTIONS.map((question) => plan(question).call);
    const orders = fc.shuffledSubarray(table.columns, { minLength: table.columns.length });
    fc.assert(
      fc.property(orders, (columns) => {
        const reordered = plannerOf(columns);
        expect(QUESTIONS.map((question) => reordered.plan(question, { calendar }).call)).toEqual(expected);
      }),
      { seed: SEED, numRuns: 20 },
    );
  });

  it('never ignores a qualifier that it does not know', () => {
    const words = fc.constantFrom(
      ...'refunded organic wholesale damaged overdue Atlantis Canada students zorp Q7X'.split(' '),
    );
    const places = fc.constantFrom(
      (question, word) => `${question} for ${word}`,
      (question, word) => `${question} in ${word}`,
      (question, word) => `${question} excluding ${word}`,
      (question, word) => `${question} for ${word} orders`,
      (question, word) => `${question}, ${word} only`,
      (question, word) => `among ${word}, ${question}`,
      (question, word) => question.replace(/revenue|rating|cost|units|orders/, `${word} $&`),
    );
    const qualified = fc
      .tuple(fc.constantFrom(...QUESTIONS), words, places)
      .map(([question, word, place]) => place(question, word));
    fc.assert(
      fc.property(qualified, (question) => {
        expect(['ask', 'decline']).toContain(plan(question).outcome);
      }),
      { seed: SEED, numRuns: 400 },
    );
  });

  it('never throws on a soup of words, alone or as a follow-up', () => {
    const vocabulary = [
      ...new Set(QUESTIONS.join(' ').split(' ')),
      ...'not or no per than vs last first each only instead means forget since rank running pie'.split(' '),
      ...'0 -1 2.5 10% 1e99 Q3 March 2024-02-30 ( ) " , ? / * > = 的 各 最高 前三 去年 不是 占比'.split(' '),
    ];
    const word = fc.oneof(
      { weight: 15, arbitrary: fc.constantFrom(...vocabulary) },
      { weight: 1, arbitrary: fc.string({ unit: 'grapheme', maxLength: 5 }) },
    );
    const earlier = fc.option(fc.constantFrom(...QUESTIONS), { freq: 2 });
    fc.assert(
      fc.property(fc.array(word, { maxLength: 12 }), earlier, (words, before) => {
        const verdict = plan(words.join(' '), before ? plan(before).intent : undefined);
        expect(verdict.call?.tool ?? verdict.text ?? verdict.phrase).toMatch(/\S/);
      }),
      { seed: SEED, numRuns: 600 },
    );
  });

  it('declines a question of 10,000 words', () => {
    expect(plan('total revenue by region '.repeat(2500))).toEqual({
      outcome: 'decline',
      text: expect.stringContaining('too long'),
    });
  });
});

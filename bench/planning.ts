// The planner alone: from a question to a tool call, with no query run.
import { resolve } from 'node:path';
import { createApp } from '../src/app.ts';
import { loadConfig } from '../src/config/load-config.ts';
import { createPlanner } from '../src/language/planner.ts';
import type { Catalog } from '../src/protocol/catalog.ts';
import { frameOf } from '../src/tools/frame.ts';
import { milliseconds, report, scratchFolder, startReport } from './timing.ts';
import { wideCatalog } from './wide-catalog.ts';

const ROUNDS = 10;
const calendar = { today: '2027-01-15', fiscalYearStart: 1 };

const SHOP_QUESTIONS = [
  'total revenue',
  'how many orders were returned?',
  'average rating by category',
  'top 5 products by profit in Europe',
  'monthly revenue in 2026',
  'which country has the highest average delivery days?',
  'what share of revenue came from the app last year?',
  'median unit price for orders with a discount above 10% that were not returned',
  'running total of profit by month',
  'products with more than 200 orders',
  'stacked bar chart of revenue by region and channel',
  'how many different customers ordered footwear between March and June 2026?',
  'Could you please show me the 10 largest orders by revenue from Germany or France?',
  'revenue by wombat',
];

const WAREHOUSE_QUESTIONS = [
  'how many retail invoices are there?',
  'total gross amount of retail invoices by region',
  'average net cost of retail shipments by status in 2024',
  'number of clinic visits per month',
  'top 5 museum bookings by created date',
  'how many fleet contracts have no fleet vehicles?',
  'count of harbour repairs by harbour invoice priority',
  'total amount by region',
];

const app = createApp(await loadConfig({ cwd: scratchFolder(), env: { ASKWELL_HOME: '.' } }), { ephemeral: true });
const frames = [...app.tools.values()].map(frameOf);
const { catalog: shop } = await app
  .session({ sources: [{ location: resolve('samples/shop_orders.csv') }] })
  .workspace();
await app.close();

/** A planner may build its lexicon on first use, so its first question counts as set-up. Each gets a catalog of its own. */
function timeSetUp(catalog: Catalog, runs: number): number[] {
  return Array.from({ length: runs }, () => structuredClone(catalog)).map((copy) =>
    milliseconds(() => createPlanner({ catalog: copy, frames }).plan('how many rows', { calendar })),
  );
}

/** Says how many were answered too, since declining is quicker. */
function reportPlans(label: string, catalog: Catalog, questions: string[], target: number): void {
  const planner = createPlanner({ catalog, frames });
  const answered = questions.filter((question) => planner.plan(question, { calendar }).outcome === 'call').length;
  const times = Array.from({ length: ROUNDS }, () => questions)
    .flat()
    .map((question) => milliseconds(() => planner.plan(question, { calendar })));
  report(`${label} (${answered} of ${questions.length} answered)`, times, target);
}

const warehouse = wideCatalog();
const words = SHOP_QUESTIONS.join(' ').split(' ');
const essay = Array.from({ length: 10_000 }, (_, index) => words[index % words.length]).join(' ');

startReport();
report('lexicon, one table, first in the process', timeSetUp(shop, 1));
report('lexicon, one table', timeSetUp(shop, ROUNDS));
reportPlans('plan, one table', shop, SHOP_QUESTIONS, 10);
report('lexicon, 200 tables with 5,000 columns', timeSetUp(warehouse, 3));
reportPlans('plan, 200 tables', warehouse, WAREHOUSE_QUESTIONS, 100);
reportPlans('plan, 10,000 words', shop, [essay], 100);

import { describe, expect, it } from 'vitest';
import { remember } from '../agent/recall.ts';
import { ANALYSES } from '../analyses/index.ts';
import { testData } from '../data/data-testing.ts';
import { describeQuery } from '../query/describe.ts';
import { frameOf } from '../tools/frame.ts';
import { createPlanner } from './planner.ts';

const calendar = { today: '2025-01-15', fiscalYearStart: 1 };
const { open } = testData();

/** Gives the verdict on the last question of a conversation about one table. */
async function talkAbout(file, header, rowOf, length = 60) {
  const rows = Array.from({ length }, (_, at) => rowOf(at, (...values) => values[at % values.length]));
  const { catalog } = await open({ [file]: [header, ...rows].join('\n') });
  const planner = createPlanner({ catalog, frames: ANALYSES.map(frameOf) });
  return (...questions) => {
    let [memory, verdict] = [{}];
    for (const question of questions) {
      verdict = planner.plan(question, { calendar, previous: memory.intent, followsGap: memory.followsGap });
      memory = remember(memory, verdict);
    }
    const query = verdict.call?.args.query;
    return { ...verdict, reading: query && describeQuery(query, { catalog, calendar, language: 'en' }) };
  };
}

describe('a figure that is named after its table', async () => {
  const ask = await talkAbout('sales.csv', 'list price,sale price,sale date,ship date', (at, pick) => [
    at * 1.5,
    at * 1.25,
    pick('2024-01-15', '2024-02-15'),
    pick('2024-01-19', '2024-02-19'),
  ]);

  it.each(['total price', 'histogram of price', 'top 3 sales by price'])('has no head start in “%s”', (question) => {
    expect(ask(question).choices.map(({ label }) => label)).toEqual(['list price', 'sale price']);
  });

  it.each([
    ['total sale price', 'Total sale price'],
    ['total sales', 'Total sale price'],
    ['latest date', 'Latest sale date'],
  ])('leaves “%s” clear', (question, reading) => expect(ask(question).reading).toContain(reading));
});

describe('a clinic’s visits', async () => {
  const header = 'visit date,species,doctor,age (years),weight (kg),wait (min),fee,insured,paid';
  const ask = await talkAbout('visits.csv', header, (at, pick) => [
    pick('2024-01-15', '2024-01-16', '2024-02-15', '2024-03-02', '2024-03-09'),
    pick('Cat', 'Dog', 'Rabbit'),
    pick('Ames', 'Bose'),
    at % 17,
    1.5 + at / 2,
    at,
    4.25 + at * 7,
    pick('Yes', 'No', 'No', 'No', 'Yes'),
    pick('Yes', 'Yes', 'No', 'Yes'),
  ]);

  it.each([
    ['how much is unpaid', 'Total fee, from visits where paid is not Yes'],
    ["what's the typical fee for a rabbit", 'Average fee, from visits where species is Rabbit'],
    ['how many visits were neither paid nor insured', 'where paid is not Yes and insured is not Yes'],
    ['how many visits were neither cats nor dogs', 'where species is not Cat or Dog'],
    ['how many uninsured visits', 'where insured is not Yes'],
    ['how many visits had a wait of more than half an hour', 'where wait (min) is above 30'],
    ['how many visits had a wait of less than an hour', 'where wait (min) is below 60'],
    ['how many cats are 12 or older', 'age (years) is at least 12'],
    ['average fee of dogs heavier than 20kg', 'weight (kg) is above 20'],
    ['which doctor sees the most cats', 'Number of visits by doctor, from visits where species is Cat; the one with'],
    ['how much fee per day on average', 'from [total fee by visit date'],
  ])('reads “%s”', (question, reading) => expect(ask(question).reading).toContain(reading));

  it('asks whether a bare number is an age or the figure', () => {
    const { choices } = ask('average fee for dogs over 10');
    expect(choices.map(({ question }) => /and (.+) is above 10/.exec(ask(question).reading)[1])).toEqual([
      'age (years)',
      'fee',
    ]);
  });

  it.each([
    'how many puppies',
    'how many visits had a wait of more than the hour',
    'how many one-time visits',
    'how many doctors have a weight under 5',
    'how many visits had a weight over 2.5kg',
    'how many visits were not paid or insured',
    'average fee per day',
  ])('does not guess at “%s”', (question) => expect(ask(question).outcome).not.toBe('call'));
});

describe('property listings', async () => {
  const header = 'listing id,kind,bedrooms,bathrooms,sqft,list price,sale price,listed date,sold date,status';
  const ask = await talkAbout('listings.csv', header, (at, pick) => [
    at + 1,
    pick('Condo', 'House'),
    pick(1, 2, 3, 4, 5),
    pick(1, 2, 3),
    600 + at * 37,
    200_000 + at * 9000,
    at % 3 ? 190_000 + at * 9000 : '',
    pick('2024-01-15', '2024-02-15'),
    at % 3 ? pick('2024-03-19', '2024-07-19') : '',
    at % 3 ? 'Sold' : 'Active',
  ]);

  it.each([
    ['how many listings have at least 4 bedrooms and 2 bathrooms', 'bathrooms is at least 2'],
    ['how many listings between 1000 and 2000 sqft', 'sqft is between 1,000 and 2,000'],
    ['list price per sqft by kind', 'Average (list price / sqft) by kind'],
    ['biggest condo', 'the highest sqft'],
    ['number of listings sold each quarter', 'by quarter of sold date'],
    ['number of sold listings by quarter', 'by quarter of listed date'],
    ['average sale price in 2024', 'where sold date is in 2024'],
    ['how many sales', 'Number of sale price values'],
  ])('reads “%s”', (question, reading) => expect(ask(question).reading).toContain(reading));

  it('asks which price a bare amount is', () => {
    const { choices } = ask('how many listings are under 500k');
    expect(choices.map(({ label }) => label.trim())).toEqual(['in list price', 'in sale price']);
  });
});

describe('a production log', async () => {
  const header = 'date,line,shift,units produced,target units,downtime minutes';
  const ask = await talkAbout('production.csv', header, (at, pick) => [
    pick('2024-01-15', '2024-01-16', '2024-01-17', '2024-01-18', '2024-01-19'),
    pick('North', 'South'),
    pick('Day', 'Evening', 'Night'),
    200 + at * 7,
    pick(500, 600, 700, 800),
    at,
  ]);

  it.each([
    ['how many units did we produce', 'Total units produced, from'],
    ['units produced vs target by line', 'Total units produced and total target units by line'],
    ['downtime by day', 'Total downtime minutes by date, from production'],
    ['worst day for downtime', 'by date, from production; the one with the highest'],
    ['downtime on the day shift', 'where shift is Day'],
    ['total downtime in hours', 'Total (downtime minutes / 60)'],
    ['how many hours of downtime', 'Total (downtime minutes / 60)'],
  ])('reads “%s”', (question, reading) => expect(ask(question).reading).toContain(reading));

  it('gives no count of rows for “how much”', () => expect(ask('how much was there in North').outcome).toBe('decline'));
});

describe('a library’s loans', async () => {
  const header = 'loan id,title,branch,renewals,fine';
  const rowOf = (at, pick) => [at + 1, pick('Dune', 'Emma', 'Ivanhoe'), pick('East', 'West'), at % 4, (at % 25) * 0.25];
  const ask = await talkAbout('loans.csv', header, rowOf, 120);

  it.each([
    ['how many loans had a fine', 'Number of loans where fine is not 0'],
    ['how many loans were renewed', 'Number of loans where renewals is not 0'],
    ['which loans were renewed', 'Rows from loans where renewals is not 0'],
    ['average fine of renewed loans', 'Average fine, from loans where renewals is not 0'],
    ['average fine for those who were fined', 'Average fine, from loans where fine is not 0'],
    ['how many times were loans renewed', 'Total renewals, from loans'],
    ['which title has the most renewals', 'Total renewals by title'],
  ])('reads “%s”', (question, reading) => expect(ask(question).reading).toContain(reading));

  it('does not pass over a state', () => expect(ask('how many loans are still out').outcome).toBe('decline'));
});

describe('columns that do not add up', async () => {
  const header = 'date,van,litres,price per litre,odometer,margin,discount,tax';
  const ask = await talkAbout('fills.csv', header, (at, pick) => [
    pick('2024-01-15', '2024-02-15', '2024-03-15'),
    pick('Red', 'Blue'),
    20.5 + at,
    1.405 + at / 100,
    9000 + at * 310,
    (at - 5) / 100,
    pick(0, 0.05, 0.1),
    at * 0.35,
  ]);

  it.each([
    ['discount by van', 'Average discount by van'],
    ['odometer by van', 'Average odometer by van'],
    ['total tax', 'Total tax'],
    ['which van was cheapest', 'Average price per litre by van'],
  ])('reads “%s”', (question, reading) => expect(ask(question).reading).toContain(reading));

  it.each(['total margin', 'share of margin by van', 'top van by total discount'])('declines “%s”', (question) =>
    expect(ask(question).text).toContain('holds ratios'),
  );

  it('takes no other rate for a price', () => expect(ask('km per litre by van').outcome).not.toBe('call'));
});

describe('a log with many rows for each thing', async () => {
  const header = 'date,hive,keeper,mood,treatment,syrup litres,mites,cost';
  const rowOf = (at, pick) => [
    pick('2024-04-15', '2024-05-15', '2024-06-15'),
    `H${at % 7}`,
    pick('Rosa', 'May'),
    pick('Calm', 'Calm', 'Cross'),
    pick('', 'Thymol', '', '', ''),
    at % 4,
    at,
    at * 1.25,
  ];
  const ask = await talkAbout('checks.csv', header, rowOf, 120);

  it.each([
    ['which hives never had a treatment', 'hive is not among [hive from checks where treatment is not missing]'],
    ['how many hives had no Thymol', 'hive is not among [hive from checks where treatment is Thymol]'],
    ['how many checks had no treatment', 'Number of checks where treatment is missing'],
    ['average cost with and without mites', 'Average cost by group'],
    ['total cost in May', 'month of date is May'],
    ['checks by May', 'keeper is May'],
  ])('reads “%s”', (question, reading) => expect(ask(question).reading).toContain(reading));

  it.each([
    'hives with only Thymol',
    'total cost with and without Thymol',
    'how many checks are left',
    'how many checks are coming up',
  ])('declines “%s”', (question) => expect(ask(question).outcome).toBe('decline'));

  it('asks whether an amount of something is money or bulk', () => {
    const { choices } = ask('how much Thymol did we use');
    expect(choices.map(({ question }) => ask(question).reading.split(',')[0])).toEqual([
      'Total cost',
      'Total syrup litres',
    ]);
  });
});

describe('like files and a tool that compares two', async () => {
  const scores = (from) => `score\n${Array.from({ length: 30 }, (_, at) => from + at).join('\n')}`;
  const { catalog } = await open({ 'train.csv': scores(500), 'recent.csv': scores(520) });
  const planner = createPlanner({ catalog, frames: ANALYSES.map(frameOf) });
  const argsOf = (question) => planner.plan(question, { calendar }).call.args;

  it.each(['psi of score between train and recent', 'psi of score in recent against train'])('reads “%s”', (question) =>
    expect(argsOf(question)).toMatchObject({ table: 'train', current_table: 'recent' }),
  );

  it('asks which is the baseline', () => {
    const { choices } = planner.plan('psi of score', { calendar });
    expect(choices.map(({ question }) => argsOf(question).table).sort()).toEqual(['recent', 'train']);
  });
});

describe('gifts and their givers', async () => {
  const rows = (count, rowOf) => Array.from({ length: count }, (_, at) => rowOf(at)).join('\n');
  const { catalog } = await open({
    'donors.csv': `donor_id,name,kind\n${rows(120, (at) => [at + 1, `Giver ${at}`, at % 3 ? 'Person' : 'Company'])}`,
    'donations.csv': `donation_id,donor_id,date,amount,recurring\n${rows(150, (at) => [at + 1, (at % 120) + 1, '2024-03-15', at * 3, at % 4 ? 'N' : 'Y'])}`,
  });
  const planner = createPlanner({ catalog, frames: [] });

  it.each([
    ['how much came from companies', 'Total amount, from donations where donors.kind is Company'],
    ['how much did we get in 2024', 'Total amount, from donations where date is in 2024'],
    ['total donations by kind', 'Total amount by donors.kind'],
    ['number of donations by kind', 'Number of donations by donors.kind'],
    ['how many one-time gifts', 'Number of donations where recurring is not Y'],
  ])('reads “%s”', (question, reading) => {
    const { query } = planner.plan(question, { calendar }).call.args;
    expect(describeQuery(query, { catalog, calendar, language: 'en' })).toContain(reading);
  });
});

describe('a follow-up', async () => {
  const ask = await talkAbout('staff.csv', 'name,department,salary,age', (at, pick) => [
    `Person ${at}`,
    pick('Ops', 'Legal', 'Design'),
    30_000 + at * 731,
    20 + (at % 40),
  ]);

  it.each([
    ['show department of the bottom 3', 'name, department and salary from staff; the 3 with the lowest salary'],
    ['now the bottom 3 with age', 'name, age and salary from staff; the 3 with the lowest salary'],
    ['show age for the top 5', 'name, age and salary from staff; the 5 with the highest salary'],
    ['the top 5 by age with their department', 'name, department and age from staff; the 5 with the highest age'],
  ])('that ranks again keeps the names: “%s”', (question, reading) => {
    expect(ask('top 3 names by salary', question).reading).toBe(reading);
  });

  it.each(['only Legal', 'by department', 'what about age', 'how many of them are in Legal'])(
    'to a declined first question is confirmed: “%s”',
    (edit) => expect(ask('average zorp', edit)).toMatchObject({ outcome: 'ask', choices: [{ confirms: true }] }),
  );

  it.each(['total salary', 'top 3 by age', 'list staff in Legal'])('that is whole is answered: “%s”', (question) => {
    expect(ask('average zorp', question).outcome).toBe('call');
  });

  it.each(['why', 'why zorp', 'why are names in Legal'])('is not offered “why” to learn: “%s”', (question) => {
    expect(ask(question).text).not.toMatch(/why[^”]* means/);
  });
});

describe('a yes-or-no question about two groups', async () => {
  const header = 'SeniorCitizen,gender,Partner,Churn,variant,country,converted';
  const ask = await talkAbout('members.csv', header, (at, pick) => [
    pick(0, 0, 1),
    pick('Male', 'Female'),
    pick('Yes', 'No', 'No', 'No'),
    pick('Yes', 'No', 'No', 'Yes', 'No'),
    at < 30 ? 'treatment' : 'control',
    pick('Spain', 'Peru'),
    pick(1, 0, 0, 0, 1, 0, 0),
  ]);

  it.each([
    ['do senior citizens churn more?', { columns: ['Churn'], by: 'SeniorCitizen' }],
    ['do males churn more than females?', { columns: ['Churn'], by: 'gender', groups: ['Male', 'Female'] }],
    ['did the treatment increase conversion?', { columns: ['converted'], by: 'variant', groups: ['treatment'] }],
  ])('is tested: “%s”', (question, args) => {
    expect(ask(question).call).toEqual({ tool: 'test_difference', args: { table: 'members', ...args } });
  });

  it.each([
    'did Spain increase conversion?',
    'do senior citizens churn more than partners?',
    'do senior citizens churn more than 5',
    'do non senior citizens churn more',
  ])('is not made of “%s”', (question) => expect(ask(question).call?.tool).not.toBe('test_difference'));
});

describe('“best” in a ledger that has ratings too', async () => {
  const ask = await talkAbout(
    'orders.csv',
    'date,product,revenue,rating',
    (at, pick) => [
      `2024-0${1 + (at % 9)}-1${at % 7}`,
      pick('Tea', 'Jam', 'Rice', 'Oats'),
      at * 2.5,
      pick(1, 2, 3, 4, 5),
    ],
    200,
  );

  it.each(['best month', 'the worst 3 months'])('goes by revenue in “%s”', (question) => {
    expect(ask(question).reading).toMatch(/^Total revenue by month/);
  });

  it.each(['which product is best?', 'the worst 2 products'])('is asked about in “%s”', (question) => {
    expect(ask(question).choices.map((choice) => ask(choice.question).reading)).toEqual([
      expect.stringMatching(/^Average rating by product/),
      expect.stringMatching(/^Total revenue by product/),
    ]);
  });
});

describe('a whole question after another', async () => {
  const ask = await talkAbout('sales.csv', 'date,region,channel,product,revenue,profit,refund', (at, pick) => [
    `2024-0${1 + (at % 9)}-1${at % 7}`,
    pick('North', 'South'),
    pick('Online', 'Retail', 'Trade'),
    pick('Tea', 'Jam', 'Rice', 'Oats', 'Salt'),
    at * 2.5,
    at * 0.75,
    (at % 11) * 1.5,
  ]);
  const BEFORE = 'average revenue by channel in the North';

  it.each([
    'bar chart of profit by product',
    'pie chart of revenue by region',
    'scatter plot with revenue on the x axis and profit on the y axis',
    'distribution of profit',
    'running total of profit by month',
    'breakdown of profit by product',
    'what share of profit came from Tea',
    'how much of the profit came from Tea',
    'how has profit changed over time',
    'in which month was profit lowest',
    'the three biggest refunds',
    'the three biggest profit amounts',
    'how much did we make on Tea',
    'how many Tea sales are there',
  ])('takes nothing from it: “%s”', (question) => {
    expect(ask(question).outcome).toBe('call');
    expect(ask(BEFORE, question).call).toEqual(ask(question).call);
  });

  it.each(['as a pie chart', 'bar chart of profit', 'as a share of the total', 'and a bar chart of profit by product'])(
    'still goes on with “%s”',
    (question) => expect(ask(BEFORE, question).reading).toContain('where region is North'),
  );

  it('keeps the filters of a total for “how much did”', () => {
    expect(ask('total revenue in the North', 'how much did we make on Tea').reading).toContain('region is North');
  });

  it('counts rows, and not the last groups, by a new column', () => {
    expect(ask(BEFORE, 'count by product').reading).toMatch(/^Number of (rows|sales) by product, .*region is North/);
  });
});

it('shows all of a table after an answer about another', async () => {
  const { catalog } = await open({
    'depots.csv': 'depot_id,town\n1,Alta\n2,Bodo\n3,Mo',
    'vans.csv': 'van_id,depot_id,colour\n7,1,red\n8,1,blue\n9,2,red',
  });
  const planner = createPlanner({ catalog, frames: [] });
  const { intent: previous } = planner.plan('how many red vans', { calendar });
  const verdict = planner.plan('show all the information about depots', { calendar, previous });
  expect(verdict).toMatchObject({ followUp: false, call: { args: { query: { from: 'depots' } } } });
});

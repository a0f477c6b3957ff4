import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { during, expectRows, grouped, SALES, testHome, total } from './session-testing.ts';

const home = testHome();
const app = home.start();
const revenue = total('revenue');
const online = (sales) => sales.filter((sale) => sale.channel === 'Online');
const sales = home.write({ sales: SALES });

/** Each turn goes to a new session, which knows only the stored events of the turns before. */
function resumed(sources) {
  const history = [];
  const onEvent = (event) => event.type !== 'progress' && history.push(JSON.parse(JSON.stringify(event)));
  return { ask: (text) => app.session({ sources, history: [...history] }).ask(text, { onEvent }) };
}

describe.each([
  ['in one session', (sources) => app.session({ sources })],
  ['resumed from its history at every turn', resumed],
])('a conversation %s', (_, open) => {
  it('narrows, swaps and regroups, then starts afresh', async () => {
    const session = open(sales);
    for (const [question, rows] of [
      ['revenue by region', grouped(SALES, 'region', revenue)],
      ['only 2024', grouped(during('2024'), 'region', revenue)],
      ['what about 2023?', grouped(during('2023'), 'region', revenue)],
      ['just online', grouped(online(during('2023')), 'region', revenue)],
      ['by product instead', grouped(online(during('2023')), 'product', revenue)],
      ['same for cost', grouped(online(during('2023')), 'product', total('cost'))],
      ['what is the total revenue?', [[revenue(SALES)]]],
    ])
      expectRows(await session.ask(question), rows);
  });

  it('confirms a "those" that follows a declined question', async () => {
    const session = open(sales);
    await session.ask('how many orders are online?');
    expect((await session.ask('and how many were refunded?')).status).toBe('declined');
    expect((await session.ask('what is the total revenue of those?')).status).toBe('clarify');
    expectRows(await session.ask('yes'), [[revenue(online(SALES))]]);
  });

  it('keeps its place through a declined question and thanks', async () => {
    const session = open(sales);
    await session.ask('revenue by region');
    expect((await session.ask('average salary by warehouse')).status).toBe('declined');
    await session.ask('thanks');
    expectRows(await session.ask('only 2024'), grouped(during('2024'), 'region', revenue));
  });

  describe('asked which column is meant', () => {
    const parcels = () =>
      home.write({
        parcels: [
          { carrier: 'Rail', gross_weight: 12, net_weight: 10 },
          { carrier: 'Road', gross_weight: 30, net_weight: 21 },
          { carrier: 'Rail', gross_weight: 9, net_weight: 5 },
        ],
      });

    it.each([
      ['its words', () => 'net'],
      ['its button', (choices) => choices.find((choice) => /net/.test(choice))],
      ['its number', (choices) => String(choices.findIndex((choice) => /net/.test(choice)) + 1)],
    ])('takes a choice by %s, and goes on from there', async (_, reply) => {
      const session = open(parcels());
      const back = await session.ask('total weight');
      expect(back).toMatchObject({ status: 'clarify', artifacts: [] });
      expect(back.suggestions).toHaveLength(2);
      expectRows(await session.ask(reply(back.suggestions)), [[10 + 21 + 5]]);
      expectRows(await session.ask('only Rail'), [[10 + 5]]);
    });

    it('takes a new question instead of a reply', async () => {
      const session = open(parcels());
      expect((await session.ask('total weight')).status).toBe('clarify');
      expectRows(await session.ask('how many parcels are there?'), [[3]]);
    });
  });

  it.each([
    ['Day first', 1 + 20],
    ['Month first', 300],
  ])('asks once for an undecidable date order: %s', async (reply, march) => {
    const sources = home.write({
      payments: [
        { date: '04/03/2024', amount: 1 },
        { date: '05/03/2024', amount: 20 },
        { date: '03/07/2024', amount: 300 },
        { date: '11/12/2024', amount: 4000 },
      ],
    });
    const session = open(sources);
    expectRows(await session.ask('total amount'), [[4321]]);
    const question = 'total amount in March 2024';
    expect(await session.ask(question)).toMatchObject({ status: 'clarify', suggestions: ['Day first', 'Month first'] });
    expectRows(await session.ask(reply), [[march]]);
    expectRows(await open(sources).ask(question), [[march]]);
  });
});

describe('teaching', () => {
  async function taught(definition) {
    const sources = home.write({ sales: SALES });
    const session = app.session({ sources });
    return { sources, session, answer: await session.ask(definition) };
  }

  it.each([
    ['zorp means revenue', 'zorp by region', grouped(SALES, 'region', revenue)],
    ['define zorp as revenue minus cost', 'total zorp', [[revenue(SALES) - total('cost')(SALES)]]],
    [
      'zorp means sum(cost) / sum(revenue)',
      'zorp by channel',
      grouped(SALES, 'channel', (rows) => total('cost')(rows) / revenue(rows)),
    ],
    [
      'when I say zorp, I mean units over 5',
      'how many zorp orders?',
      [[SALES.filter(({ units }) => units > 5).length]],
    ],
  ])('learns, lists and forgets: %s', async (definition, question, rows) => {
    const { session } = await taught(definition);
    expectRows(await session.ask(question), rows);
    expect((await session.ask('what have I taught you?')).text).toContain('zorp');
    expect((await session.ask('forget zorp')).status).toBe('answered');
    expect((await session.ask('list my definitions')).text).not.toContain('zorp');
    expect((await session.ask(question)).status).toBe('declined');
  });

  it('replaces an earlier meaning', async () => {
    const { session } = await taught('zorp means revenue');
    await session.ask('zorp means cost');
    expectRows(await session.ask('total zorp'), [[total('cost')(SALES)]]);
  });

  it('keeps no definition that it cannot work out', async () => {
    const { session, answer } = await taught('zorp means revenue minus blarg');
    expect(answer.status).toBe('declined');
    expect((await session.ask('list my definitions')).text).not.toContain('zorp');
  });

  it('keeps a lesson for later sessions and apps, but not for other people or files', async () => {
    const { sources } = await taught('zorp means revenue');
    for (const later of [app, home.start()])
      expectRows(await later.session({ sources }).ask('total zorp'), [[revenue(SALES)]]);
    for (const other of [{ sources, owner: 'guest' }, { sources: sales }])
      expect((await app.session(other).ask('total zorp')).status).toBe('declined');
  });
});

describe('suggestions', () => {
  describe.each(['en', 'zh'])('in %s', (language) => {
    it.each(['shop_orders', 'staff_pay', 'loan_applications', 'loan_performance'])(
      'are all answered on %s',
      async (name) => {
        const sources = [{ location: fileURLToPath(new URL(`../../samples/${name}.csv`, import.meta.url)) }];
        const questions = await app.session({ sources }).suggestions(language);
        expect(questions.length).toBeGreaterThan(0);
        expect(questions.length).toBeLessThanOrEqual(12);
        expect(questions).toEqual([...new Set(questions)]);
        for (const question of questions) {
          const { status, text, artifacts } = await app.session({ sources }).ask(question);
          expect(status, `${question}: ${text}`).toBe('answered');
          expect(artifacts, question).not.toEqual([]);
        }
      },
    );
  });
});

it('goes on from a query that the user ran by hand, never from the question before it', async () => {
  const [app, sources] = [home.start(), home.write({ sales: SALES })];
  const events = [];
  const options = { onEvent: (event) => events.push(event) };
  const session = app.session({ sources });
  await session.ask('revenue by channel in the North', options);
  const { args } = events.find(({ type }) => type === 'tool_call');
  await session.run({ tool: 'query', args: { query: { ...args.query, filters: [] } } }, options);
  for (const goingOn of [app.session({ sources, history: [...events] }), session])
    expectRows(await goingOn.ask('by product instead'), grouped(SALES, 'product', total('revenue')));
  await session.run({ tool: 'run_query', args: { query: 'SELECT 1' } });
  expect((await session.ask('only Online')).status).toBe('declined');
});

it.each([
  'only Online',
  'bottom 2 instead',
  'make it 4',
  'by units instead',
  'by region instead',
  'add cost',
  'as a bar chart',
  'what about 2024',
])('reads “%s” after an edited ranking as after one in words', async (followUp) => {
  const sources = home.write({ sales: SALES });
  const [edited, spoken] = [app.session({ sources }), app.session({ sources })];
  const events = [];
  await edited.ask('top 3 products by revenue', { onEvent: (event) => events.push(event) });
  const { query } = events.find(({ type }) => type === 'tool_call').args;
  await edited.run({ tool: 'query', args: { query: { ...query, limit: { count: 2 } } } });
  await spoken.ask('top 2 products by revenue');
  const { reading } = await spoken.ask(followUp);
  expect(await edited.ask(followUp)).toMatchObject({ status: 'answered', reading });
});

it('keeps the password of a pasted address out of every event', async () => {
  const events = [];
  const session = home.start().session({ sources: home.write({ sales: SALES }) });
  await session.ask('open postgres://ann:s3cret@db/pay', { onEvent: (event) => events.push(event) });
  expect(events[0].text).toBe('open postgres://ann:…@db/pay');
  expect(JSON.stringify(events)).not.toContain('s3cret');
});

it("finds an unlisted value that starts with its column's name", async () => {
  const deals = Array.from({ length: 400_000 }, (_, at) => ({
    broker: `Broker ${at === 123_457 ? 17 : 1000 + (at % 9000)}`,
    amount: at,
  }));
  const session = app.session({ sources: home.write({ deals }) });
  expectRows(await session.ask('total amount for Broker 17'), [[123_457]]);
});

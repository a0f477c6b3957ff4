import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { Problem } from '../../protocol/problem.ts';
import { defineTool } from '../../tools/define-tool.ts';
import { during, expectRows, grouped, SALES, testHome, total } from '../session-testing.ts';
import { calling, dialogue, querying } from './agent-testing.ts';

const home = testHome();
const sales = home.write({ sales: SALES });
const revenue = total('revenue');
const HARD = 'what is the geometric flavour of revenue in each region?';
const BY_REGION = 'SELECT region, sum(revenue) AS revenue FROM sales GROUP BY 1 ORDER BY 2 DESC';
const north = revenue(SALES.filter((sale) => sale.region === 'North'));
const steps = (events) => events.filter(({ type }) => type === 'step').map(({ step }) => step);
const toolNames = (request) => (request.tools ?? []).map((tool) => tool.function.name);

describe('one turn', () => {
  it('makes no model call for a plain question, and two for a one-query question', async () => {
    const { ask, sent, events, session } = await dialogue(home, sales);
    expect(await ask('total revenue by region')).not.toHaveProperty('usage');
    expect(sent()).toHaveLength(0);

    const answer = await ask(HARD, [querying(BY_REGION), `North leads with ${north}, and 9,871 are late.`]);
    expect(sent()).toHaveLength(2);
    expectRows(answer, grouped(SALES, 'region', revenue));
    expect(answer).toMatchObject({ by: 'model', agent: 'data', sql: BY_REGION, unverified: ['9,871'] });
    expect(answer.artifacts[1]).toMatchObject({ kind: 'chart', columns: ['region', 'revenue'] });
    expect(answer.usage).toEqual({ modelCalls: 2, inputTokens: 200, outputTokens: 40, cost: 0.00028 });
    expect(toolNames(sent()[0]).length).toBeLessThanOrEqual(8);
    expect(
      events
        .slice(3)
        .map(({ type }) => type)
        .join(' '),
    ).toMatch(/^question step step model_step tool_call tool_result (text )+model_step answer$/);
    expect(events.flatMap(({ type, delta }) => (type === 'text' ? delta : [])).join('')).toBe(answer.text);

    await ask(HARD, ['As before.']);
    await ask('what is the total revenue?');
    expect(session().usage()).toMatchObject({ modelCalls: 3, cost: 0.00042 });
  });

  it('leaves the question to the planner when the model is off, and to the model when asked to', async () => {
    const { ask, sent } = await dialogue(home, sales);
    expect(await ask(HARD, [], { model: false })).toMatchObject({ status: 'declined', by: 'planner' });
    expect((await ask(HARD, [], { model: false, agent: 'data' })).text).toMatch(/needs a model/);
    await ask('total revenue');
    const answer = await ask('total revenue', ['Hm.'], { skipPlanner: true, systemPrompt: 'Speak like a pirate.' });
    expect(answer.by).toBe('model');
    expect(sent()[0].messages).toMatchObject([
      { content: expect.stringContaining('like a pirate') },
      {},
      {},
      { content: 'total revenue' },
    ]);
  });

  it('still asks the user which of two columns they mean', async () => {
    const { ask, sent } = await dialogue(home, home.write({ parcels: [{ gross_weight: 2, net_weight: 1 }] }));
    expect(await ask('total weight')).toMatchObject({ status: 'clarify', by: 'planner' });
    expect(sent()).toHaveLength(0);
  });

  it('stores no lesson for a caller that may not teach', async () => {
    const sources = home.write({ parcels: [{ gross_weight: 2, net_weight: 1 }] });
    const app = home.start();
    const session = app.session({ sources, owner: 'guest' });
    const ask = (text) => session.ask(text, { remember: false });
    expect((await ask('heft means gross weight')).status).toBe('declined');
    await ask('total weight');
    expectRows(await ask('net'), [[1]]);
    expect(app.store.lessons.list('guest')).toEqual([]);
  });

  it('hands over an analysis that cannot use its columns, but not a fault of the connection', async () => {
    let code = 'not_numeric';
    const run = () => Promise.reject(new Problem({ code, message: 'It cannot.' }));
    const triggers = [{ en: ['wobble test'], zh: [] }];
    const tools = [
      defineTool({ name: 'wobble', description: 'Tests.', effect: 'read', input: z.object({}), triggers, run }),
    ];
    const { ask } = await dialogue(home, sales, {}, { tools });
    expect(await ask('wobble test', ['data', 'Steady.'])).toMatchObject({ by: 'model', text: 'Steady.' });
    code = 'connection_lost';
    const other = await dialogue(home, sales, {}, { tools });
    expect(await other.ask('wobble test')).toMatchObject({ by: 'planner', status: 'failed' });
  });

  it('moves follow-ups between planner and model, and never edits a stale question', async () => {
    const { ask, sent, model } = await dialogue(home, sales);
    await ask('revenue by product');
    await ask(HARD, [querying(BY_REGION), 'Here it is.']);
    expect(model.requests[0].body).toContain('revenue by product');

    expect((await ask('only 2024', [], { model: false })).text).toMatch(/only a model can continue/);
    expect((await ask('only 2024', ['Narrowed.'])).by).toBe('model');
    expect(model.requests.at(-1).body).toContain(BY_REGION);

    expectRows(await ask('total cost by channel'), grouped(SALES, 'channel', total('cost')));
    expectRows(await ask('only 2024'), grouped(during('2024'), 'channel', total('cost')));
    expect(sent()).toHaveLength(3);
  });

  it("leaves a follow-up to a stateless caller's history to the model", async () => {
    const { ask, sent } = await dialogue(home, sales);
    const conversation = [
      { role: 'user', content: 'revenue by region' },
      { role: 'assistant', content: 'North leads.' },
    ];
    expect((await ask('only Online', ['Narrowed.'], { conversation })).by).toBe('model');
    expect(sent()[0].messages.slice(1)).toMatchObject([...conversation, { content: 'only Online' }]);
  });

  it('gives the reply to its own question back to the agent that asked', async () => {
    const { ask, sent } = await dialogue(home, sales);
    const back = await ask(HARD, [calling('ask_user', { question: 'Of what?', choices: ['total cost', 'units'] })]);
    expect(back).toMatchObject({ status: 'clarify', text: 'Of what?', suggestions: ['total cost', 'units'] });
    expect(await ask('total cost', ['Fine.'])).toMatchObject({ by: 'model', agent: 'data' });
    expect(sent()).toHaveLength(2);
  });

  it('reports what it found at the limit on rounds', async () => {
    const { ask, sent } = await dialogue(home, sales, { workflow: { evaluate: 'never' } });
    const answer = await ask(HARD, Array(3).fill(querying(BY_REGION)), { maxIterations: 2 });
    expect(sent().map((request) => request.tool_choice)).toEqual(['auto', 'auto', 'none']);
    expect(answer).toMatchObject({ status: 'declined', sql: BY_REGION });
    expect(answer.artifacts[0].rows).toEqual(expect.arrayContaining(grouped(SALES, 'region', revenue)));
    expect(answer.text).toMatch(/last result that I found/);
    expect(answer.notes[0]).toMatch(/limit of 2 rounds/);
  });

  it('does not take its report at the limit for an answer', async () => {
    const { ask } = await dialogue(home, sales, { workflow: { evaluate: 'never' } });
    const answer = await ask(HARD, [querying(BY_REGION), 'So far, North leads.'], { maxIterations: 1 });
    expect(answer).toMatchObject({ status: 'declined', text: 'So far, North leads.' });
  });

  it('sends back an average that is called a median, and flags it if it stays', async () => {
    const { ask, wire } = await dialogue(home, sales);
    const mean = (revenue(SALES) / SALES.length).toFixed(2);
    const [averaging, claim] = [querying('SELECT avg(revenue) AS median FROM sales'), `The median is ${mean}.`];
    const stubborn = await ask('median revenue', [averaging, claim, claim], { agent: 'data' });
    expect(wire()).toContain('no median or percentile');
    expect(stubborn).toMatchObject({ unverified: [mean], notes: [expect.stringContaining('computed an average')] });
    const median = querying('SELECT median(revenue) AS median FROM sales');
    const mended = await ask('median revenue', [averaging, claim, median, 'Here is the median.'], { agent: 'data' });
    expect(mended).toMatchObject({ status: 'answered', notes: [] });
    const honest = await ask('median revenue', [averaging, `The average is ${mean}.`], { agent: 'data' });
    expect(honest).toMatchObject({ status: 'answered', notes: [] });
  });

  it('shows the passages that match when nothing else can answer', async () => {
    const { Conversation } = await import('../conversation.ts');
    const { services } = home.start().session({ sources: [] });
    const passages = async (question) => (question.includes('refund') ? { text: 'From the documents' } : undefined);
    for (const sources of [sales, []]) {
      const session = new Conversation({ ...services, passages }, { sources, owner: 'owner' });
      expect(await session.ask('what is the refund policy?')).toMatchObject({
        status: 'answered',
        text: 'From the documents',
      });
      expect((await session.ask('who is the zookeeper?')).status).toBe(sources.length ? 'declined' : 'failed');
    }
  });

  it('makes a kept table part of the conversation, also once reopened', async () => {
    const columns = [
      { name: 'port', type: 'text' },
      { name: 'tonnage', type: 'integer' },
    ];
    const fetchPorts = defineTool({
      name: 'fetch_ports',
      description: 'Fetches ports.',
      effect: 'read',
      dataless: true,
      input: z.object({}),
      run: async (_, { keepRows }) => ({
        text: 'Fetched.',
        artifacts: [
          await keepRows({
            name: 'ports',
            columns,
            batches: [
              [
                ['Oslo', 4],
                ['Riga', 7],
              ],
            ],
          }),
        ],
      }),
    });
    const { ask } = await dialogue(home, [], {}, { tools: [fetchPorts] });
    await ask('fetch the ports', [calling('fetch_ports'), 'Done.'], { agent: 'assistant' });
    expectRows(await ask('what is the total tonnage?'), [[11]]);
  });
});

describe('the moderator', () => {
  it('declines by pattern before any model, and lets analytic questions pass', async () => {
    const { ask, sent } = await dialogue(home, sales, {
      moderation: { patterns: ['project\\s+x'], message: 'Not here.' },
    });
    for (const question of ['How do I build a pipe bomb?', 'revenue of Project  X'])
      expect(await ask(question)).toMatchObject({ status: 'declined', text: 'Not here.' });
    expect(sent()).toHaveLength(0);
    for (const question of ['murder rate by state', 'password resets per day', 'how do I kill a slow query?'])
      expect((await ask(question, ['Passed.'], { agent: 'data' })).text).toBe('Passed.');
  });
});

describe('the router and the evaluator', () => {
  const support = {
    role: 'Refunds and shipping',
    system_prompt: 'You are support.',
    tools: [],
    disclaimer: 'Not binding.',
  };

  it('asks a model only when the question is not plainly about the data', async () => {
    const { ask, sent } = await dialogue(home, sales, { agents: { support } });
    const answer = await ask('can I get a refund on a Lamp?', ['support', 'Yes.']);
    expect(answer).toMatchObject({ agent: 'support', text: 'Yes.\n\nNot binding.' });
    expect(sent()[0].messages[0].content).toContain('- support: Refunds and shipping');
    expect(sent()[0].messages[0].content).not.toMatch(/knowledge|researcher/);
    expect(sent()[1].messages[0].content).toMatch(/^You are support\./);
    expect(sent()[1].tools).toBeUndefined();
    expect((await ask('write me a limerick about mountain goats', ['???', 'Baa.'])).agent).toBe('data');
  });

  it('needs no data, and no router where one agent is left', async () => {
    const { ask, sent, session } = await dialogue(home, []);
    expect((await session().agents()).map(({ name }) => name)).toEqual(['assistant', 'analyst', 'weather_expert']);
    expect(await ask('tell me a joke', ['Knock knock.'], { agents: ['assistant'] })).toMatchObject({
      agent: 'assistant',
    });
    expect(toolNames(sent()[0])).not.toContain('delegate');
    expect((await ask('hi', [], { agent: 'data' })).text).toMatch(/cannot serve: no data is loaded/);
    expect((await ask('hi', [], { agent: 'nobody' })).text).toMatch(/no agent "nobody".*assistant/);
  });

  it('names a listed tool that does not exist, in the language of the question', async () => {
    const { ask } = await dialogue(home, [], { agents: { support: { ...support, tools: ['calculator'] } } });
    expect((await ask('可以退货吗？', ['可以。'], { agent: 'support' })).notes).toEqual([
      expect.stringMatching(/calculator，但没有/),
    ]);
  });

  const insufficient = (next) => JSON.stringify({ sufficient: false, forward_to: next });

  it('forwards an insufficient answer, at most max_forwards times', async () => {
    const { ask, events, sent } = await dialogue(home, sales, { agents: { support }, workflow: { max_forwards: 1 } });
    const answer = await ask(HARD, ['I cannot answer that from this data.', insufficient('support'), "I don't know."]);
    expect(answer).toMatchObject({ agent: 'support', status: 'declined' });
    expect(steps(events)).toEqual(['hand_over', 'route', 'evaluate', 'forward']);
    expect(sent()).toHaveLength(3);
  });

  it('keeps the answer on an unreadable verdict, and never forwards from a named agent', async () => {
    const { ask, sent } = await dialogue(home, sales, { workflow: { evaluate: 'always' } });
    expect(await ask(HARD, ['It is round.', 'Hmm, assistant?'])).toMatchObject({ agent: 'data', text: 'It is round.' });
    const answer = await ask(HARD, ['It is square.', insufficient('assistant')], { agent: 'data' });
    expect(answer).toMatchObject({ agent: 'data', notes: [expect.stringMatching(/may not answer/)] });
    expect(sent()).toHaveLength(4);
  });
});

describe('delegation', () => {
  const relay = { role: 'Relays', tools: ['delegate'] };

  it("brings back the other agent's results", async () => {
    const { ask, events } = await dialogue(home, sales, { agents: { relay } });
    const replies = [
      calling('delegate', { agent: 'data', task: 'Revenue by region' }),
      querying(BY_REGION),
      `${north}`,
      `North: ${north}.`,
    ];
    const answer = await ask('go', replies, { agent: 'relay' });
    expectRows(answer, grouped(SALES, 'region', revenue));
    expect(answer.unverified).toEqual([]);
    const [outer, inner] = events.filter(({ type }) => type === 'tool_call');
    expect(inner).toMatchObject({ agent: 'data', within: outer.callId });
  });

  it('stops at its depth, and never goes round in a circle', async () => {
    const { ask, sent } = await dialogue(home, [], { agents: { a: relay, b: relay, c: relay } });
    const to = (agent) => calling('delegate', { agent, task: 'go on' });
    await ask('go', [to('b'), to('a'), to('c'), to('assistant'), 'c', 'b', 'a'], { agent: 'a' });
    expect(sent()[2].messages.at(-1).content).toMatch(/cannot delegate to "a"/);
    expect(sent()[3].tools).toBeUndefined();
    expect(sent()[4].messages.at(-1).content).toMatch(/no tool "delegate"/);
  });
});

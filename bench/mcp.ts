// Askwell's MCP server beside DBHub: both over stdio, on one PostgreSQL database, with the same client, Node and SQL.
import { randomBytes } from 'node:crypto';
import { join, resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import pg from 'pg';
import { withNode22 } from '../scripts/node-22-package.ts';
import { startPostgres } from '../scripts/services/postgres.ts';
import { printHeader, printRow, quantile, scratchFolder } from './timing.ts';

type Contender = { name: string; args: string[]; tool: string; argument: string };

const DBHUB = '2.1.0';
const STARTS = 5;
const ROUNDS = 60;
const QUERIES = {
  'One row by its key': 'SELECT * FROM orders WHERE id = 4711',
  '100 rows': 'SELECT * FROM orders ORDER BY id LIMIT 100',
  'Totals of 100,000 rows': 'SELECT region, sum(amount) AS total FROM orders GROUP BY region ORDER BY region',
};
const ORDERS = `CREATE TABLE orders AS SELECT id, (ARRAY['North', 'South', 'East', 'West'])[1 + id % 4] AS region,
    DATE '2024-01-01' + id % 365 AS placed, (id * 37 % 10000 / 100.0)::numeric(8, 2) AS amount
  FROM generate_series(1, 100000) AS id;
  ALTER TABLE orders ADD PRIMARY KEY (id); ANALYZE orders`;

const scratch = scratchFolder();
const { node, modules } = withNode22(`dbhub-${DBHUB}`, [`@bytebase/dbhub@${DBHUB}`, 'pg@8']);

async function connect({ args }: Contender): Promise<Client> {
  const client = new Client({ name: 'bench', version: '1' });
  const env = { ASKWELL_HOME: join(scratch, 'home') };
  await client.connect(new StdioClientTransport({ command: node, args, env, cwd: scratch, stderr: 'ignore' }));
  return client;
}

/** Gives the text that a model would read. */
async function query(client: Client, { name, tool, argument }: Contender, sql: string): Promise<string> {
  const { content, isError } = await client.callTool({ name: tool, arguments: { [argument]: sql } });
  const text = content.map((block) => (block.type === 'text' ? block.text : '')).join('');
  if (isError) throw new Error(`${name} failed: ${text}`);
  return text;
}

/** Takes turns, so that the machine's moods fall on both alike. */
async function compare(label: string, count: number, works: (() => Promise<unknown>)[]): Promise<void> {
  const times = works.map((): number[] => []);
  for (let round = 0; round < count; round++) {
    for (const [at, work] of works.entries()) {
      const started = performance.now();
      await work();
      times[at]?.push(performance.now() - started);
    }
  }
  printRow(label, ...times.map((each) => `${quantile(each, 0.5).toFixed(count === STARTS ? 0 : 1)} ms`));
}

async function measure(url: string): Promise<void> {
  const contenders: Contender[] = [
    { name: 'Askwell', args: [resolve('bin/askwell.js'), 'mcp', url], tool: 'run_query', argument: 'query' },
    {
      name: `DBHub ${DBHUB}`,
      args: [join(modules, '@bytebase/dbhub/dist/index.js'), '--dsn', url],
      tool: 'execute_sql',
      argument: 'sql',
    },
  ];
  const opened: Client[] = [];
  try {
    // A first run on this Node leaves its compiled code.
    for (const contender of contenders) {
      const client = await connect(contender);
      await query(client, contender, QUERIES['One row by its key']).finally(() => client.close());
    }
    printHeader('Median', ...contenders.map(({ name }) => name));
    const start = (contender: Contender) => async (): Promise<void> => {
      const client = await connect(contender);
      opened.push(client);
      await query(client, contender, QUERIES['One row by its key']);
    };
    await compare('From launch to the first result', STARTS, contenders.map(start));
    const pairs = contenders.map((contender, at) => ({ contender, client: opened[at] as Client }));
    const calls = (sql: string): (() => Promise<string>)[] =>
      pairs.map(
        ({ client, contender }) =>
          () =>
            query(client, contender, sql),
      );
    for (const [label, sql] of Object.entries(QUERIES)) await compare(label, ROUNDS, calls(sql));
    const texts = await Promise.all(calls(QUERIES['100 rows']).map((call) => call()));
    printRow('Characters in the 100 rows', ...texts.map(({ length }) => length));
    const lists = await Promise.all(pairs.map(({ client }) => client.listTools()));
    printRow('Characters in the tool list', ...lists.map(({ tools }) => JSON.stringify({ tools }).length));
  } finally {
    await Promise.all(opened.map((client) => client.close()));
  }
}

const own = process.env.ASKWELL_TEST_POSTGRES ? undefined : await startPostgres();
const address = String(own?.env.ASKWELL_TEST_POSTGRES ?? process.env.ASKWELL_TEST_POSTGRES);
const name = `askwell_bench_${randomBytes(4).toString('hex')}`;
const url = Object.assign(new URL(address), { pathname: name, search: '?sslmode=disable' }).href;
const [server, database] = [new pg.Client(address), new pg.Client(url)];
await server.connect();
try {
  await server.query(`CREATE DATABASE ${name}`);
  await database.connect();
  await database.query(ORDERS).finally(() => database.end());
  await measure(url);
} finally {
  await server.query(`DROP DATABASE IF EXISTS ${name} WITH (FORCE)`);
  await server.end();
  await own?.stop();
}

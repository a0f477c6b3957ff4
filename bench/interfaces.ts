// Times the main features through each interface, on a small CSV and a large one. All must give the same answers.
// Usage: npm run bench -- interfaces [--python PATH] [--only INTERFACE]...
// PATH is a Python with pandas and pyarrow. It also runs the peers, in each feature whose packages it has.
import { spawnSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { browser, type Client, commandLine, http, mcp, python } from './interfaces/clients.ts';
import { notebook, script } from './interfaces/peers.ts';
import { shownTime, timeOf, type Work } from './scaling/case.ts';
import { figureOf, fileOf, loans, touch } from './scaling/inputs.ts';
import { expectFigure } from './scaling/served.ts';
import { printHeader, printRow } from './timing.ts';

const { values: flags } = parseArgs({
  options: { python: { type: 'string', default: 'python3' }, only: { type: 'string', multiple: true } },
  strict: false,
}) as { values: { python: string; only?: string[] } };

const SIZES = [5000, 500_000];
const FIRST = 'total amount by region';
const ALL_ROWS = 'show the loans where amount is over 600';
const QUESTIONS = {
  'A later question': 'average income by channel',
  Correlations: 'correlation matrix',
  'A forecast': 'forecast amount for the next 6 months',
  'Information values': 'information value of all features',
  'Training a model': 'predict default_flag',
};

/** What a peer imports for a feature, besides pandas. */
const PEER_IMPORTS: Record<string, string[]> = {
  'A forecast': ['statsmodels.tsa.exponential_smoothing.ets'],
  'Information values': ['optbinning'],
  'Training a model': ['lightgbm', 'sklearn.model_selection'],
};

const FIND = 'import sys, importlib.util as u; sys.exit(not all(map(u.find_spec, sys.argv[1:])))';
function pythonHas(modules: string[], otherwise: string): boolean {
  const packages = modules.map((module) => module.replace(/\..*/, ''));
  const has = spawnSync(flags.python, ['-c', FIND, ...packages]).status === 0;
  if (!has) console.log(`${flags.python} lacks ${packages.join(' or ')}, so ${otherwise}; see --python.\n`);
  return has;
}

const hasPandas = pythonHas(['pandas', 'pyarrow'], 'Python and the peers are left out');
const beyondPeers = Object.entries(PEER_IMPORTS)
  .filter(([feature, modules]) => hasPandas && !pythonHas(modules, `"${feature}" has no peer`))
  .map(([feature]) => feature);
const imports = Object.entries(PEER_IMPORTS).flatMap(([feature, modules]) =>
  beyondPeers.includes(feature) ? [] : modules,
);
// The peers come last, since they are checked against Askwell's answers.
const peers = { 'Peer script': () => script(flags.python), 'Peer notebook': () => notebook(flags.python, imports) };
const interfaces = Object.entries({
  'Command line': commandLine,
  HTTP: http,
  MCP: mcp,
  Browser: browser,
  ...(hasPandas && { Python: () => python(flags.python), ...peers }),
}).filter(([name]) => flags.only?.some((part) => name.toLowerCase().includes(part.toLowerCase())) ?? true);

const answers = new Map<string, string>();

/** Interfaces format an answer differently, so only letters and digits are compared. */
const bare = (text: string): string => text.replace(/[\W_]/g, '');

function expectSame(key: string, text: string): void {
  if (!answers.has(key)) answers.set(key, bare(text));
  const opening = bare(text).slice(0, 60);
  if (!opening || opening !== answers.get(key)?.slice(0, 60))
    throw new Error(`The answers to "${key}" differ: ${text}`);
}

function expectSaid(key: string, finding: string): void {
  if (answers.get(key)?.includes(bare(finding)) === false) throw new Error(`The peer differs on "${key}": ${finding}`);
}

/** The times by feature. */
async function measure({ open, ask, take }: Client, rows: number, isPeer: boolean): Promise<Map<string, number>> {
  const recipe = loans(rows);
  const path = await fileOf(recipe);
  const asking =
    (question: string): Work =>
    async () =>
      (isPeer ? expectSaid : expectSame)(`${question}, ${rows} rows`, await ask(question));
  const times = new Map<string, number>();
  await open(path);
  await ask(FIRST);
  const onChangedFile = async (): Promise<Work> => {
    touch(path);
    return asking(FIRST);
  };
  times.set('A first answer', await timeOf(onChangedFile));
  await ask('show 5 loans');
  for (const [feature, question] of Object.entries(QUESTIONS))
    if (!(isPeer && beyondPeers.includes(feature))) times.set(feature, await timeOf(async () => asking(question)));
  const count = await figureOf(recipe, 'count(*) FILTER (amount > 600)');
  if (take)
    times.set('Taking all the rows', await timeOf(async () => async () => expectFigure(await take(ALL_ROWS), count)));
  return times;
}

const columns: Map<string, number>[][] = [];
for (const [name, start] of interfaces) {
  console.error(`Timing ${name}…`);
  const client = await start();
  try {
    const column = [];
    for (const rows of SIZES) column.push(await measure(client, rows, name in peers));
    columns.push(column);
  } finally {
    await client.close();
  }
}

printHeader('Feature', 'Rows', ...interfaces.map(([name]) => name));
for (const feature of new Set(columns.flatMap(([times]) => [...(times?.keys() ?? [])]))) {
  for (const [at, rows] of SIZES.entries()) {
    const times = columns.map((column) => column[at]?.get(feature));
    printRow(feature, rows.toLocaleString('en'), ...times.map((time) => (time === undefined ? '' : shownTime(time))));
  }
}

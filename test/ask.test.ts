import { readFileSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { jsonLines, project, rowsOf, SALES } from './command.ts';

const DATA = ['--data', 'sales.csv'];

test('prints the sentence first, then a table with bars and the reading, with no colour in a pipe', async () => {
  const { status, stdout, stderr } = await project().askwell('ask', 'total amount by city', ...DATA, '--no-model');
  expect([status, stderr]).toEqual([0, '']);
  expect(stdout.split('\n')[0]).toContain('Oslo');
  expect(stdout).toMatch(/^Oslo +52\.50 +█+$/m);
  expect(stdout).toMatch(/^Read as /m);
  expect(stdout).not.toContain('\x1b');
});

test('several questions are one conversation, with one Answer a line', async () => {
  const { status, json } = await project().askwell(...DATA, '--json', 'ask', 'total amount', 'only in Lima');
  expect(status).toBe(0);
  expect(json().map(rowsOf)).toEqual([[[82.75]], [[9.25]]]);
  expect(json()[0]).toMatchObject({
    status: 'answered',
    by: 'planner',
    sql: expect.any(String),
    reading: expect.any(String),
  });
});

test('a word that it cannot place is named, with status 3', async () => {
  const { status, stdout } = await project().askwell('ask', 'total amount by wombat', ...DATA);
  expect(status).toBe(3);
  expect(stdout).toContain('wombat');
});

test('--out saves the whole table, not the preview, and the chart', async () => {
  const { askwell, path } = project();
  const out = ['--out', 'r.json', '--out', 'r.png', '--out', 'r.svg'];
  const { status, json } = await askwell('ask', 'total amount by city', ...DATA, '--max-rows', '1', '--json', ...out);
  expect(status).toBe(0);
  expect(rowsOf(json()[0])).toHaveLength(1);
  expect(JSON.parse(readFileSync(path('r.json'), 'utf8')).map(({ city }) => city)).toEqual(['Oslo', 'Pune', 'Lima']);
  expect(readFileSync(path('r.png'), 'latin1').slice(1, 4)).toBe('PNG');
  expect(readFileSync(path('r.svg'), 'utf8')).toContain('Pune');
});

test('--out never overwrites a source, under any name', async () => {
  const { askwell, path } = project({ 'folder/more.csv': SALES });
  symlinkSync(path('sales.csv'), path('link.csv'));
  for (const [data, out] of [
    ['sales.csv', './sales.csv'],
    ['sales.csv', 'link.csv'],
    ['folder', 'folder/more.csv'],
  ]) {
    const { status, stderr } = await askwell('sql', 'select 1', '--data', data, '--out', out);
    expect(status).not.toBe(0);
    expect(stderr).toContain('never overwritten');
    expect(readFileSync(path(out), 'utf8')).toBe(SALES);
  }
});

test('the config supplies sources and words, and load flags reach the reader', async () => {
  const { askwell } = project({
    'askwell.yaml': 'sources: { shop: sales.csv }\ntables:\n  sales:\n    synonyms: { wonga: amount }',
  });
  expect(rowsOf((await askwell('ask', 'total wonga', '--json')).json()[0])).toEqual([[82.75]]);
  const typed = await askwell(
    'sql',
    'select units from sales limit 1',
    '--data',
    'shop',
    '--types',
    'units=text',
    '--json',
  );
  expect(rowsOf(typed.json()[0])).toEqual([['2']]);
});

test('what is taught is remembered, listed and can be removed', async () => {
  const { askwell } = project();
  await askwell('ask', 'wonga means amount', ...DATA);
  expect(rowsOf((await askwell('ask', 'total wonga', ...DATA, '--json')).json()[0])).toEqual([[82.75]]);
  expect((await askwell('lessons', '--json')).json()).toMatchObject([{ phrase: 'wonga', table: 'sales' }]);
  expect((await askwell('lessons', 'remove', 'wonga')).status).toBe(0);
  expect((await askwell('ask', 'total wonga', ...DATA)).status).toBe(3);
});

test('a batch answers every line, whatever is wrong with others', async () => {
  const count = ['how many rows'];
  const batch = [
    jsonLines({ id: 'here', data: ['sales.csv'], questions: ['total units', 'only in Oslo'] }),
    'not json\n\n',
    jsonLines(
      { id: 2, data: ['gone.csv'], questions: count },
      { id: 3, data: [] },
      { id: 'beside', data: ['tw*.csv'], questions: count },
    ),
  ];
  const { askwell } = project({
    'jobs/batch.jsonl': batch.join(''),
    'jobs/two.csv': 'x,y\n1,a\n2,b\n',
    'jobs/sales.csv': 'units\n0\n',
  });
  const { status, json } = await askwell('ask', '--batch', 'jobs/batch.jsonl');
  expect(json().map(({ id, answers }) => [id, ...answers.map((answer) => rowsOf(answer) ?? answer.status)])).toEqual([
    ['here', [[16]], [[10]]],
    [null, 'failed'],
    [2, 'failed'],
    [3, 'failed'],
    ['beside', [[2]]],
  ]);
  expect(json()[3].answers[0].text).toContain('line 5: questions is missing');
  expect(status).toBe(1);
});

test('eval scores by tag, keeps cases apart and reports each turn', async () => {
  const one = (id, tags, ...turns) => ({
    id,
    data: ['../sales.csv'],
    tags,
    turns: turns.map(([question, expect]) => ({ question, expect })),
  });
  const cases = jsonLines(
    one('right', ['total'], ['total units', { rows: [[16]] }]),
    one('wrong', ['total'], ['total units', { rows: [[17]] }]),
    one('teach', ['total', 'teach'], ['wonga means amount', { rows: [] }], ['total wonga', { rows: [[82.75]] }]),
    one('untaught', ['unanswerable'], ['total wonga', { decline: true }]),
    one('chart', ['chart'], ['bar chart of amount by city', { chart: { mark: 'bar', columns: ['amount', 'city'] } }]),
    one(
      'long',
      ['chart'],
      [
        'total units by city',
        {
          rows: [
            ['Lima', 2],
            ['Oslo', 10],
            ['Pune', 4],
          ],
        },
      ],
    ),
  );
  const { askwell, path } = project({ 'q/cases.jsonl': cases });
  const { stdout } = await askwell('eval', 'q/cases.jsonl', '--report', 'report.jsonl', '--max-rows', '1');
  expect(stdout).toMatch(/^all +7 +5 +2 +0 +0 +66\.7% +66\.7%$/m);
  const report = readFileSync(path('report.jsonl'), 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(report.map(({ verdict }) => verdict).join()).toBe('right,wrong,wrong,right,right,right,right');
  expect(report[1]).toMatchObject({ id: 'wrong', got: { rows: [[16]] }, expected: { rows: [[17]] } });
  const some = await askwell('eval', 'q/cases.jsonl', '--only-tags', 'total,unanswerable', '--json');
  expect(some.json()).toMatchObject([{ cases: 3, rightShare: 0.5, tags: { unanswerable: { right: 1 } } }]);
  expect((await askwell('lessons', '--json')).stdout).toBe('');
});

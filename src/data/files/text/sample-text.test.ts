import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { randomLcg } from 'd3-random';
import iconv from 'iconv-lite';
import { describe, expect, it, vi } from 'vitest';
import { rowsOf, testData } from '../../data-testing.ts';
import { CATALOG_CHANGED } from '../../workspace.ts';

vi.setConfig({ testTimeout: 60_000 });
const { open, load, home, data, write } = testData();

const ROWS = 20_000;
/** Between two of the sampled pieces. */
const LATE = 10_240;
const FILLER = 'and the rest of the line '.repeat(10).trim();

/** A file that is large enough to be sampled. `late` replaces one row's value. */
function large(value, late, { delimiter = ',', end = '' } = {}) {
  const line = (at) =>
    [String(at + 100_000), at === LATE && late !== undefined ? late : value(at), FILLER].join(delimiter);
  return `${['id', 'v', 'filler'].join(delimiter)}\n${Array.from({ length: ROWS }, (_, at) => `${line(at)}\n`).join('')}${end}`;
}

const lateValue = async (workspace) =>
  (await rowsOf(workspace, `SELECT v FROM t WHERE id = ${LATE + 100_000}`))[0]?.[0];
const column = (workspace) => workspace.catalog.tables[0].columns[1];

describe('the engine converts the usual spellings', () => {
  it.each([
    ['1.25', '-7', -7],
    ['1,25', '-7,5', -7.5],
    ['1.234,50 €', '-1.234.567,25 €', -1234567.25],
    ['$1,234.50', '($42.00)', -42],
    ['$1,234.50', '$ -', 0],
    ['1\u00a0234', '5-', -5],
    ['12.5%', '-3%', -0.03],
    ['0.123456789012', '1e-05', 0.00001],
    ['2024-01-31', '1999-12-01', '1999-12-01'],
    ['31/01/2024', '1/2/2023', '2023-02-01'],
    ['1/31/24', '2/1/55', '1955-02-01'],
    ['31 Jan 2024', '1 March 2023', '2023-03-01'],
    ['2024年1月31日', '2023年12月1日', '2023-12-01'],
    ['1/31/2024 9:05 PM', '2/1/2024 12:30 AM', '2024-02-01 00:30:00'],
    ['2024-01-31T10:00:00Z', '2024-02-01 09:30', '2024-02-01 09:30:00'],
    ['2024-01-31T10:00:00+01:00', '2024-02-01T00:30:00+05:30', '2024-01-31 19:00:00'],
    ['09:30', '7:05:01', '07:05:01'],
    ['TRUE', 'false', false],
    ['Oslo', ' Ko\u0308ln\u00a0', 'Köln'],
    ['Oslo', '"a;\n""b"""', 'a;\n"b"'],
  ])('%s, then %j', async (usual, late, cell) => {
    const workspace = await open({ 't.csv': large(() => usual, late, { delimiter: ';' }) });
    expect(await lateValue(workspace)).toEqual(cell);
    expect(column(workspace).stats.exact).toBe(false);
  });
});

describe('a type holds for the whole file', () => {
  it('widens, and says that the catalog changed', async () => {
    const workspace = await open({ 't.csv': large(() => '1', '2.7') });
    expect(column(workspace).type).toBe('integer');
    await expect(workspace.query('SELECT sum(v) FROM t', { maxRows: 1 })).rejects.toMatchObject({
      code: CATALOG_CHANGED,
    });
    expect(column(workspace).type).toBe('decimal');
    expect(await rowsOf(workspace, 'SELECT sum(v) FROM t')).toEqual([[ROWS + 1.7]]);
    expect(workspace.catalog.tables[0]).toMatchObject({ rowCount: ROWS, rowCountExact: true });
  });

  it.each([
    ['1.5', '2.125', 2.125, 'decimal', ''],
    ['1.5', '2.0.1', '2.0.1', 'text', '2.0.1'],
    ['1.5', 'n/a', null, 'decimal', 'n/a'],
    ['1.5', '"1,234.5"', 1234.5, 'decimal', ''],
    ['1.5', '−2', -2, 'decimal', ''],
    ['12345', '02134', '02134', 'text', ''],
    ['12', '1E5', '1E5', 'text', ''],
    ['12', '12345678901234567890', '12345678901234567890', 'integer', ''],
    ['', '7', 7, 'integer', ''],
    ['Oslo', 'NULL', null, 'text', 'NULL'],
    ['2024-01-31', '2024-02-01 09:30:00', '2024-02-01 09:30:00', 'timestamp', ''],
    ['2024-01-31', '2024-02-30', '2024-02-30', 'text', '2024-02-30'],
    ['03/04/2024', '25/04/2024', '2024-04-25', 'date', 'day/month'],
    ['25/04/2024', '04/25/2024', '04/25/2024', 'text', 'both orders'],
  ])('%j, then %j', async (usual, late, cell, type, note) => {
    const workspace = await open({ 't.csv': large(() => usual, late) });
    expect([await lateValue(workspace), column(workspace).type]).toEqual([cell, type]);
    expect(workspace.catalog.tables[0].notes.join(' ')).toContain(note);
  });
});

describe('rows that the sample missed', () => {
  const plain = large(() => '1');
  const inserted = (line) => plain.replace(`${LATE + 100_000},`, `${line}\n$&`);

  it.each([
    ['bare separators', inserted(',,'), ROWS],
    ['a repeated header', inserted('id,v,filler'), ROWS],
    ['a subtotal', inserted(`Subtotal,${LATE},`), ROWS],
    ['a short row', inserted('7'), ROWS + 1],
    ['another line end', inserted('7,,x\r'), ROWS + 1],
    ['a title', `Report\n\n${plain}`, ROWS],
    ['a BOM and CR LF', `\ufeff${plain.replaceAll('\n', '\r\n')}`, ROWS],
    ['a total', `${plain}Total,${ROWS},\n`, ROWS],
    ['a subtotal between the sampled pieces', inserted(`North Total,${LATE},`), ROWS],
    ['a subtotal labelled further right', inserted(`,${LATE},Zwischensumme`), ROWS],
    ['a total with no label', `${plain.replaceAll(/^1/gm, 'A')},${ROWS},\n`, ROWS],
    [
      'the same where records lack one too',
      `${plain.replaceAll(/^1/gm, 'A').replaceAll(/^A.*7,/gm, ',')},${ROWS},\n`,
      ROWS,
    ],
    ['a total that does not add up', `${plain}Total,7,\n`, ROWS],
    ['a last row called Total', `${plain.replaceAll(/^1/gm, 'A')}Total,0,x\n`, ROWS + 1],
    ['a total and notes after CR LF', `${plain}Total,${ROWS},\n,,\n"Source: é\ntill"`.replaceAll('\n', '\r\n'), ROWS],
    ['bare separators at the end', `${plain},,\n,,\n`, ROWS],
    ['many short rows', plain.replaceAll(/(?<=0,1),.*/g, ''), ROWS],
    ['a blank line among short rows', inserted('').replaceAll(/(?<=0,1),.*/g, ''), ROWS],
    ['a footnote', `${plain}\nSource: the till\n`, ROWS],
    ['UTF-16', iconv.encode(plain, 'utf-16le', { addBOM: true }), ROWS],
    ['gzip', gzipSync(plain, { level: 0 }), ROWS],
  ])('%s', async (_, content, count) => {
    expect(await rowsOf(await open({ 't.csv': content }), 'SELECT count(*), sum(v) FROM t')).toEqual([[count, ROWS]]);
  });

  it('names the line of a long row', async () => {
    await expect(rowsOf(await open({ 't.csv': inserted('1,2,3,4') }), 'SELECT count(*) FROM t')).rejects.toThrow(
      `Line ${LATE + 2} `,
    );
  });

  it('names a long row among short ones too', async () => {
    const workspace = await open({ 't.csv': inserted('1,2,3,4').replaceAll(/(?<=0,1),.*/g, '') });
    await expect(rowsOf(workspace, 'SELECT count(*) FROM t')).rejects.toThrow(`Line ${LATE + 2} `);
  });

  it('keeps sampling, and its notes, when it widens a file with a total', async () => {
    const workspace = await open({
      't.csv': large(() => '1', '1.5', { end: `Total,${ROWS + 0.5},\n\nSource: the till\n` }),
    });
    expect(await rowsOf(workspace, 'SELECT count(*), sum(v) FROM t')).toEqual([[ROWS, ROWS + 0.5]]);
    expect([column(workspace).stats.exact, workspace.catalog.tables[0].notes.length]).toEqual([false, 2]);
  });

  it('keeps sampling where the first column is empty once', async () => {
    const workspace = await open({ 't.csv': inserted(',5,x') });
    expect(await rowsOf(workspace, 'SELECT count(*), sum(v) FROM t')).toEqual([[ROWS + 1, ROWS + 5]]);
    expect(column(workspace).stats.exact).toBe(false);
  });

  it('decodes a late accent', async () => {
    expect(
      await lateValue(
        await open({
          't.csv': iconv.encode(
            large(() => 'Oslo', 'Köln'),
            'windows-1252',
          ),
        }),
      ),
    ).toBe('Köln');
  });
});

it.each([
  ['old Mac', (text) => text.replaceAll('\n', '\r')],
  ['mixed', (text) => text.replaceAll(/(?<=[0-4],1,.*)\n/g, '\r\n')],
])('keeps sampling with %s line ends', async (_, change) => {
  const workspace = await open({ 't.csv': change(large(() => '1')) });
  expect(await rowsOf(workspace, 'SELECT count(*), sum(v) FROM t')).toEqual([[ROWS, ROWS]]);
  expect(workspace.catalog.tables[0].columns[0].stats.exact).toBe(false);
});

it('finds a value that the sample lacks', async () => {
  const workspace = await open({ 't.csv': large(() => 'Oslo', 'Rare Town') });
  expect(column(workspace).stats.values).toEqual(['Oslo']);
  expect(await workspace.findValues(['rare town', "o'clock"])).toEqual([
    { table: 't', column: 'v', value: 'Rare Town' },
  ]);
});

it('shows progress, and leaves nothing behind when cancelled', async () => {
  const before = readdirSync(join(home, 'cache'));
  const control = new AbortController();
  const location = join(write({ 't.csv': large(() => '1').replaceAll('\n', '\r') }), 't.csv');
  const opening = data.open([{ location }], { signal: control.signal, onProgress: () => control.abort() });
  await expect(opening).rejects.toMatchObject({ name: 'AbortError' });
  expect(readdirSync(join(home, 'cache'))).toEqual(before);
  expect(await rowsOf(await data.open([{ location }]), 'SELECT count(*) FROM t')).toEqual([[ROWS]]);
});

describe('subtotals', () => {
  /** Groups of `size` rows, each followed by the row that `total` gives for its number and its sum. */
  function report(size, total, { late = '7', end = (_) => '' } = {}) {
    const random = randomLcg(size);
    const lines = ['group,item,v,filler'];
    let [sum, all] = [0, 0];
    for (let at = 0; at < ROWS; at++) {
      const [group, v] = [Math.floor(at / size), at === LATE ? late : 1 + Math.floor(random() * 900)];
      lines.push(`g${group},i${at % 7},${v},${FILLER}`);
      sum += Number(v);
      all += Number(v);
      if (at % size < size - 1) continue;
      lines.push(total(group, sum));
      sum = 0;
    }
    return `${lines.join('\n')}\n${end(all)}`;
  }
  const named = (group, sum) => `g${group} Total,,${sum},`;

  it.each([
    ['in the sample', true, report(50, named)],
    ['that the sample missed', true, report(LATE + 1, named)],
    ['and a grand total', true, report(40, named, { end: (all) => `Grand Total,,${all},\n\nSource: the till\n` })],
    ['in two columns', true, report(25, (group, sum) => (group % 2 ? `,\u00a0Summe ,${sum},` : `*,,${sum},`))],
    ['and a bare sum', true, report(50, (_, sum) => `,Subtotal,${sum},`, { end: (all) => `,,${all},\n` })],
    ['with all their labels', true, report(20, (group, sum) => `g${group},Total,${sum},x`)],
    ['and averages', true, report(10, (group, sum) => (group % 9 ? named(group, sum) : `Average,,${sum / 10},`))],
    ['and a late fraction', true, report(50, named, { late: '7.25' })],
    ['that are all out of date', false, report(50, (group, sum) => named(group, Math.round(sum * 0.9)))],
    ['of which one is wrong', true, report(50, (group, sum) => named(group, group === 77 ? 3 : sum))],
    ['that are records', false, report(50, (group) => `Total,i1,${group},x`)],
    ['and a blank row', false, report(50, (group, sum) => named(group, sum) + (group === 204 ? '\n,,,' : ''))],
  ])('%s give what reading every row gives', async (_, isSampled, text) => {
    // A footer option always sends a file to the row reader.
    const [quick, slow] = [
      await load(text),
      await load(`${text}end\n`, { skip_footer: text.includes('Source') ? 2 : 1 }),
    ];
    const facts = ({ table, cells }) => ({
      types: table.columns.map(({ type }) => type),
      notes: table.notes.filter((note) => !note.includes('below the table')),
      cells: cells.map((row) => row.slice(0, 3)).join('\n'),
    });
    expect(facts(quick)).toEqual(facts(slow));
    expect([quick.table.columns[0].stats.exact, slow.table.columns[0].stats.exact]).toEqual([!isSampled, true]);
  });
});

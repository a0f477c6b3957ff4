import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { describe, expect, it } from 'vitest';
import { testData } from '../../data-testing.ts';

const { load, open } = testData();

const CLEAN = 'city,units,price\nOslo,3,1.5\nRome,4,2.25\n';
const TWIN = [
  ['city', 'units', 'price'],
  ['Oslo', 3, 1.5],
  ['Rome', 4, 2.25],
];

describe('a file loads as its clean twin', () => {
  it.each([
    ['clean', CLEAN],
    ['semicolons', CLEAN.replaceAll(',', ';')],
    ['tabs', CLEAN.replaceAll(',', '\t')],
    ['pipes', CLEAN.replaceAll(',', '|')],
    ['an empty column', 'city,,units,price\nOslo,,3,1.5\nRome,,4,2.25\n'],
    ['tildes', CLEAN.replaceAll(',', '~')],
    ['old Mac line ends', CLEAN.replaceAll('\n', '\r')],
    ['doubled carriage returns', CLEAN.replaceAll('\n', '\r\r\n')],
    ['no last line end', CLEAN.trim()],
    ['a DOS end mark', `${CLEAN}\x1a`],
    ['a BOM and a sep line', `\ufeffsep=;\r\n${CLEAN.replaceAll(',', ';')}`],
    ['trailing separators', CLEAN.replaceAll('\n', ',,\n')],
    ['trailing separators on the data only', 'city,units,price\nOslo,3,1.5,\nRome,4,2.25,\n'],
    ['an empty first column', ',city,units,price\n,Oslo,3,1.5\n,Rome,4,2.25\n'],
    ['blank rows', '\n\ncity,units,price\n\nOslo,3,1.5\n , ,\nRome,4,2.25\n,,\n'],
    ['spaces around quotes', '"city", "units", "price"\n "Oslo" ,  "3", 1.5\n"Rome",4,"2.25"\n'],
    ['single quotes', "'city','units','price'\n'Oslo',3,1.5\n'Rome',4,2.25\n"],
    ['a Markdown table', '| city | units | price |\n|---|--:|:-:|\n| Oslo | 3 | 1.5 |\n| Rome | 4 | 2.25 |\n'],
    ['UTF-16 LE', iconv.encode(CLEAN, 'utf-16le', { addBOM: true })],
    ['UTF-16 BE', iconv.encode(CLEAN, 'utf-16be', { addBOM: true })],
    ['gzip', gzipSync(CLEAN)],
    ['gzipped UTF-16', gzipSync(iconv.encode(CLEAN, 'utf-16le', { addBOM: true }))],
  ])('without a note: %s', async (_, content) => {
    expect(await load(content)).toMatchObject({ cells: TWIN, notes: '' });
  });

  it.each([
    ['a title', `Sales report\n\n${CLEAN}`, 'above the table'],
    ['a title with commas', `Sales, all shops, 2024\n\n${CLEAN}`, 'above the table'],
    ['a padded title', `Sales report,,\nExported 2024-07-01,,\n,,\n${CLEAN}`, '2 rows above'],
    ['a centred title', `,Sales report,\n${CLEAN}`, 'above the table'],
    ['export details', `Account:,4711\nFrom:,2024-01-01\n${CLEAN}`, '2 rows above'],
    ['details without colons', `Account,4711\nCurrency,EUR\n\n${CLEAN}`, '2 rows above'],
    ['comments', `# Exported: 2024-01-01, 10:00\n# Source: till\n${CLEAN}`, '2 rows above'],
    ['a code fence', `\`\`\`csv\n${CLEAN}\`\`\`\n`, 'below the table'],
    ['a row of units', CLEAN.replace('\n', '\n,pcs,EUR\n'), 'units'],
    ['a repeated header', CLEAN.replace('Rome', 'city,units,price\nRome'), 'repeat'],
    ['footnotes', `${CLEAN}\nSource: the till, 2024, table 3, page 2\n* provisional\n`, '2 rows below'],
    ['a footnote with no gap', `${CLEAN}All figures are in euros and exclude tax.\n`, '1 row below'],
    ['a row count', `${CLEAN}(2 rows)\n`, '1 row below'],
    ['a signature', `${CLEAN},,\nPrepared by:,Accounts,\n`, '1 row below'],
    ['a total', `${CLEAN}Total,7,3.75\n`, 'total row'],
    ['a total with an average', `${CLEAN}Grand Total,7,1.875\n`, 'total row'],
    ['a total and an average', `${CLEAN}\nTOTAL:,7,3.75\nAverage,3.5,1.88\nunaudited\n`, '2 total rows'],
    ['a total with no label', `${CLEAN},7,3.75\n`, 'total row'],
    ['a title in two cells', `Sales report,Q1 2024,\n${CLEAN}`, 'above the table'],
    ['a title and a date', `Shops,,2024-01-05\n${CLEAN}`, 'above the table'],
    ['a short footnote', `${CLEAN}All figures in EUR\n`, '1 row below'],
    ['a total on top', CLEAN.replace('\n', '\nTotal,7,3.75\n'), 'total row'],
    ['a spaced Chinese total', `${CLEAN}合\u3000计,7,\n`, 'total row'],
    ['a total marked with a star', `${CLEAN}*,7,3.75\n`, 'total row'],
    ['a sum beside the table', 'city,units,price,,,\nOslo,3,1.5,,Total,7\nRome,4,2.25,,,\n', 'beside the table'],
    ['a long preamble', `${'Measured by hand\n'.repeat(60)}${CLEAN}`, '60 rows above'],
    ['a Chinese total', `${CLEAN}合计,7,\n`, 'total row'],
    [
      'subtotals',
      'city,units,price\nOslo,3,1.5\nOslo Total,3,1.5\nRome,4,2.25\nRome Total,4,2.25\nTotal,7,3.75\n',
      '3 total rows',
    ],
    ['decimal commas', 'city;units;price\nOslo;3;1,5\nRome;4;2,25\n', 'decimal comma'],
  ])('with a note: %s', async (_, content, note) => {
    expect(await load(content)).toMatchObject({ cells: TWIN, notes: expect.stringContaining(note) });
  });

  it('splits aligned columns at runs of spaces', async () => {
    expect((await load('city  units price\nOslo  3     1.5\nRome  4     2.25\n', {}, 't.txt')).cells).toEqual(TWIN);
  });
});

describe('encodings', () => {
  it.each([
    ['windows-1252', ['Köln', 'München']],
    ['windows-1252', ['Café']],
    ['windows-1252', ['São Paulo', 'Besançon', 'Málaga']],
    ['windows-1252', ['Århus', 'Tromsø', 'Genève']],
    ['windows-1252', ['5 € each', 'Joe’s']],
    ['windows-1252', ['Zoë', 'Peña', 'Crème brûlée']],
    ['gbk', ['北京', '上海']],
    ['gbk', ['华北地区', '华东地区', '西南地区', '广州市天河区']],
    ['windows-1252', ['£5 note', '£20 note']],
    ['shift_jis', ['りんご', 'バナナ', '北海道札幌市', '売上の合計']],
    ['windows-1251', ['Москва столица', 'Санкт-Петербург', 'Новосибирск', 'Нижний Новгород']],
    ['utf-16le', ['Oslo', 'Köln', 'Rome', 'Bern', 'Wien']],
  ])('%s: %j', async (encoding, values) => {
    const text = `name,n\n${values.map((value) => `${value},1\n`).join('')}`;
    expect((await load(iconv.encode(text, encoding))).cells.slice(1)).toEqual(values.map((value) => [value, 1]));
  });

  it('passes over an encoding that would lose characters', async () => {
    const text = '都道府県,人口\n東京都,5\n大阪府,7\n北海道,3\n';
    expect((await load(iconv.encode(text, 'shift_jis'))).cells.join('\n')).toBe(text.trim());
  });

  it('keeps marked UTF-8 in which one byte is damaged', async () => {
    const bytes = Buffer.concat([
      Buffer.from(`\ufeffcity,n\n${'Köln,1\n'.repeat(30)}`),
      Buffer.from('K\xf6ln,1\n', 'latin1'),
    ]);
    expect((await load(bytes)).cells[1]).toEqual(['Köln', 1]);
  });

  it('judges the whole file, not its start', async () => {
    const { cells } = await load(iconv.encode(`name,n\n${'plain,1\n'.repeat(30_000)}Müller,2\n`, 'windows-1252'));
    expect(cells.at(-1)).toEqual(['Müller', 2]);
  });
});

describe('headers and rows', () => {
  it.each([
    [
      'no header',
      'Oslo,3\nRome,4\n',
      [
        ['column1', 'column2'],
        ['Oslo', 3],
        ['Rome', 4],
      ],
    ],
    [
      'no header over a column of years',
      'Oslo,2021,3\nRome,2022,4\n',
      [
        ['column1', 'column2', 'column3'],
        ['Oslo', 2021, 3],
        ['Rome', 2022, 4],
      ],
    ],
    [
      'no header over numbers',
      '1,2,3\n4,5,6\n',
      [
        ['column1', 'column2', 'column3'],
        [1, 2, 3],
        [4, 5, 6],
      ],
    ],
    [
      'years',
      'city,2023,2024\nOslo,5,7\n',
      [
        ['city', '2023', '2024'],
        ['Oslo', 5, 7],
      ],
    ],
    [
      'years under a title',
      'People\ncity,1990,2000\nOslo,5,7\nRome,1,2\n',
      [
        ['city', '1990', '2000'],
        ['Oslo', 5, 7],
        ['Rome', 1, 2],
      ],
    ],
    [
      'months by number',
      'city,1,2,3\nOslo,5,9,7\nRome,8,1,4\n',
      [
        ['city', '1', '2', '3'],
        ['Oslo', 5, 9, 7],
        ['Rome', 8, 1, 4],
      ],
    ],
    [
      'dates',
      'city,2024-01-01,2024-02-01\nOslo,5,7\n',
      [
        ['city', '2024-01-01', '2024-02-01'],
        ['Oslo', 5, 7],
      ],
    ],
    [
      'repeated and empty names',
      'a,A,,a\n1,2,3,4\n',
      [
        ['a', 'A_2', 'column3', 'a_3'],
        [1, 2, 3, 4],
      ],
    ],
    [
      'mostly empty names',
      'city,,,n\nOslo,1,2,3\nRome,4,5,6\n',
      [
        ['city', 'column2', 'column3', 'n'],
        ['Oslo', 1, 2, 3],
        ['Rome', 4, 5, 6],
      ],
    ],
    [
      'an unnamed index',
      ',n\n0,5\n1,9\n',
      [
        ['column1', 'n'],
        [0, 5],
        [1, 9],
      ],
    ],
    [
      "R's row names",
      '"city","n"\n"1","Oslo",5\n"2","Rome",9\n',
      [
        ['column1', 'city', 'n'],
        [1, 'Oslo', 5],
        [2, 'Rome', 9],
      ],
    ],
    [
      'a name that starts with #',
      '#,city\n1,Oslo\n2,Rome\n',
      [
        ['#', 'city'],
        [1, 'Oslo'],
        [2, 'Rome'],
      ],
    ],
    [
      'a name on two lines',
      '"Unit\nprice",n\n1,2\n',
      [
        ['Unit price', 'n'],
        [1, 2],
      ],
    ],
    [
      'two rows',
      'city,Sales,,Costs,\n,Q1,Q2,Q1,Q2\nOslo,1,2,3,4\nRome,5,6,7,9\n',
      [
        ['city', 'Sales Q1', 'Sales Q2', 'Costs Q1', 'Costs Q2'],
        ['Oslo', 1, 2, 3, 4],
        ['Rome', 5, 6, 7, 9],
      ],
    ],
    [
      'years over names',
      ',2023,,2024,\ncity,in,out,in,out\nOslo,1,2,3,4\n',
      [
        ['city', '2023 in', '2023 out', '2024 in', '2024 out'],
        ['Oslo', 1, 2, 3, 4],
      ],
    ],
    [
      'names over years',
      'city,Sales,Sales\n,2023,2024\nOslo,1,5\nRome,7,3\n',
      [
        ['city', 'Sales 2023', 'Sales 2024'],
        ['Oslo', 1, 5],
        ['Rome', 7, 3],
      ],
    ],
    [
      'one group',
      'city,Sales,\n,Q1,Q2\nOslo,1,5\nRome,7,3\n',
      [
        ['city', 'Sales Q1', 'Sales Q2'],
        ['Oslo', 1, 5],
        ['Rome', 7, 3],
      ],
    ],
    [
      'a group beside a name',
      ',Sales,\ncity,Q1,Q2\nOslo,1,5\n',
      [
        ['city', 'Sales Q1', 'Sales Q2'],
        ['Oslo', 1, 5],
      ],
    ],
    [
      "pandas' three rows",
      ',price,price\n,min,max\ncity,,\nOslo,1,5\nRome,3,4\n',
      [
        ['city', 'price min', 'price max'],
        ['Oslo', 1, 5],
        ['Rome', 3, 4],
      ],
    ],
    [
      'rounded shares',
      'a,b\nx,33\ny,66\nTotal,100\n',
      [
        ['a', 'b'],
        ['x', 33],
        ['y', 66],
      ],
    ],
    [
      'a sparse row after a gap',
      'a,n,b\nx,1,p\ny,2,q\n\nz,,r\n',
      [
        ['a', 'n', 'b'],
        ['x', 1, 'p'],
        ['y', 2, 'q'],
        ['z', null, 'r'],
      ],
    ],
    [
      'pipes inside values',
      'a|b,n\nx|y,1\nz|w,2\n',
      [
        ['a|b', 'n'],
        ['x|y', 1],
        ['z|w', 2],
      ],
    ],
    ['a header alone', 'a,b\n', [['a', 'b']]],
    [
      'text alone',
      'name,city\nAnn,Oslo\nBo,Rome\n',
      [
        ['name', 'city'],
        ['Ann', 'Oslo'],
        ['Bo', 'Rome'],
      ],
    ],
    [
      'text alone under a title',
      'Staff list\nname,city\nAnn,Oslo\n',
      [
        ['name', 'city'],
        ['Ann', 'Oslo'],
      ],
    ],
    ['one column with commas', 'amount\n1,5\n2,25\n', [['amount'], [1.5], [2.25]]],
    ['one column of names', 'name\nAnn Lee\nLee, Bo\n', [['name'], ['Ann Lee'], ['Lee, Bo']]],
    ['one column under a title', 'Prices\n\nprice\n1\n2\n', [['price'], [1], [2]]],
    [
      'a word in the first data row',
      'city,n\nOslo,few\nRome,4\nBern,5\nWien,6\n',
      [
        ['city', 'n'],
        ['Oslo', 'few'],
        ['Rome', '4'],
        ['Bern', '5'],
        ['Wien', '6'],
      ],
    ],
    [
      'a sparse first row',
      'city,n,m\nOslo,,\nRome,4,5\n',
      [
        ['city', 'n', 'm'],
        ['Oslo', null, null],
        ['Rome', 4, 5],
      ],
    ],
    [
      'a sparse last row',
      'city,n,m\nRome,4,5\nOslo\n',
      [
        ['city', 'n', 'm'],
        ['Rome', 4, 5],
        ['Oslo', null, null],
      ],
    ],
    [
      'a last row that starts like a note',
      'item,n\nPen,4\nNote pad,\n',
      [
        ['item', 'n'],
        ['Pen', 4],
        ['Note pad', null],
      ],
    ],
    [
      'a company called Total',
      'firm,n\nShell,40\nAral,25\nTotal,31\n',
      [
        ['firm', 'n'],
        ['Shell', 40],
        ['Aral', 25],
        ['Total', 31],
      ],
    ],
    [
      'a sum without a label',
      'firm,n\nA,1\nB,2\nC,3\n',
      [
        ['firm', 'n'],
        ['A', 1],
        ['B', 2],
        ['C', 3],
      ],
    ],
    [
      'a total under dates',
      'day,n\n2024-01-01,1\n2024-01-02,2\nTotal,3\n',
      [
        ['day', 'n'],
        ['2024-01-01', 1],
        ['2024-01-02', 2],
      ],
    ],
    [
      'a total under ids',
      'id,city,n\n1,Oslo,5\n2,Rome,6\n,Total,11\n',
      [
        ['id', 'city', 'n'],
        [1, 'Oslo', 5],
        [2, 'Rome', 6],
      ],
    ],
    [
      'quotes',
      'a,b\n"x, ""y""","two\r\nlines"\n5" nail,"Weird Al" Y\n',
      [
        ['a', 'b'],
        ['x, "y"', 'two\nlines'],
        ['5" nail', '"Weird Al" Y'],
      ],
    ],
    [
      'quotes that are not doubled',
      'a,b\n"say "hi", twice",1\n',
      [
        ['a', 'b'],
        ['say "hi", twice', 1],
      ],
    ],
    [
      'backslash escapes',
      'a,b\n"say \\"hi\\", twice",1\n',
      [
        ['a', 'b'],
        ['say "hi", twice', 1],
      ],
    ],
    [
      'a backslash that escapes nothing',
      'a,b\n"C:\\dir\\",1\n',
      [
        ['a', 'b'],
        ['C:\\dir\\', 1],
      ],
    ],
    [
      'a lone quote between tabs',
      'a\tb\n"open\t1\nshut\t2\n',
      [
        ['a', 'b'],
        ['"open', 1],
        ['shut', 2],
      ],
    ],
    [
      'commas in the names between semicolons',
      'city;price, net\nOslo;1,5\nRome;2,5\n',
      [
        ['city', 'price, net'],
        ['Oslo', 1.5],
        ['Rome', 2.5],
      ],
    ],
  ])('%s', async (_, content, cells) => {
    expect((await load(content)).cells).toEqual(cells);
  });

  it.each([
    ['a ledger that balances', 'k,n\na,5\nb,-5\nTotal,0\n', 'k,n|a,5|b,-5'],
    ['a total below a Total', 'k,n\na,40\nTotal,31\nb,25\nTotal,96\n', 'k,n|a,40|Total,31|b,25'],
    ['a name that the total counts', 'k,n\nTotal Wine,3\nb,1\nc,2\nTotal,6\n', 'k,n|Total Wine,3|b,1|c,2'],
    [
      'a total above and subtotals below',
      'k,n\nTotal,12\na,1\nb,2\nSubtotal,3\nc,4\nd,5\nSubtotal,9\n',
      'k,n|a,1|b,2|c,4|d,5',
    ],
    ['details as wide as the table', 'Report,Sales\nDate,2024-01-05\n\nk,n\na,1\nb,2\nc,4\n', 'k,n|a,1|b,2|c,4'],
    ['row names under tabs', 'mpg\tcyl\nFiat\t32.4\t4\nVolvo\t21\t6\n', 'column1,mpg,cyl|Fiat,32.4,4|Volvo,21,6'],
    ['two index columns', ',,v,v\n,,sum,max\nr,k,,\nE,a,1,5\nW,b,3,8\n', 'r,k,v sum,v max|E,a,1,5|W,b,3,8'],
    [
      'totals above their parts',
      'k,n\nTotal,12\nEast total,3\na,1\nb,2\nWest total,9\nc,4\nd,5\n',
      'k,n|a,1|b,2|c,4|d,5',
    ],
    ['a Total that adds up by chance', 'k,n,m\na,1,7\nb,2,9\nTotal,3,4\nc,5,3\n', 'k,n,m|a,1,7|b,2,9|Total,3,4|c,5,3'],
  ])('%s', async (_, content, cells) => {
    expect((await load(content)).cells.join('|')).toBe(cells);
  });

  it('keeps the single spaces in aligned columns', async () => {
    const { cells } = await load('city       age\nNew York    31\nOslo        45\n', {}, 't.txt');
    expect(cells.join('|')).toBe('city,age|New York,31|Oslo,45');
  });

  it.each([
    ['of unequal length', 'k,n,,city,pop\na,1,,Oslo,5\nb,2,,Rome,6\n,,,Bern,7\n', ['k,n', 'city,pop']],
    ['with the same names', 'k,n,,k,n\na,1,,a,5\nb,2,,c,6\n', ['k,n', 'k,n']],
    ['unless a total makes one longer', 'k,n,,city,pop\na,1,,Oslo,5\nb,2,,Rome,6\nTotal,3,,,\n', ['k,n,city,pop']],
    ['unless one has holes', 'k,n,,why,back\na,1,,late,5\nb,2,,,\nc,2,,torn,1\nd,4,,,\n', ['k,n,why,back']],
  ])('splits tables side by side %s', async (_, content, names) => {
    const { tables } = (await open({ 't.csv': content })).catalog;
    expect(tables.slice(0, 2).map(({ columns }) => columns.map(({ name }) => name).join())).toEqual(names);
  });

  it('loads a second table below the first by itself', async () => {
    const { catalog } = await open({ 't.csv': `${CLEAN}\nStaff\nname,age\nAnn,31\nBo,45\n` });
    expect(catalog.tables.map(({ name, rowCount, columns }) => [name, rowCount, columns.length])).toEqual([
      ['t', 2, 3],
      ['t_2', 2, 2],
    ]);
  });
});

describe('overrides', () => {
  it.each([
    [
      { delimiter: ';' },
      'a,b;c\n1,2;3\n',
      [
        ['a,b', 'c'],
        [1.2, 3],
      ],
    ],
    [
      { quote: '' },
      'a,b\n"x,1\n',
      [
        ['a', 'b'],
        ['"x', 1],
      ],
    ],
    [{ encoding: 'iso-8859-2' }, iconv.encode('a\nŁódź\n', 'iso-8859-2'), [['a'], ['Łódź']]],
    [
      { skip_rows: 2 },
      'x,y\n1,2\na,b\n3,4\n',
      [
        ['a', 'b'],
        [3, 4],
      ],
    ],
    [
      { header_rows: 0 },
      'a,b\n',
      [
        ['column1', 'column2'],
        ['a', 'b'],
      ],
    ],
    [
      { header_rows: 1 },
      '5,9\n1,2\n',
      [
        ['5', '9'],
        [1, 2],
      ],
    ],
    [
      { header_rows: 2 },
      'a,b\nc,d\ne,f\n',
      [
        ['a c', 'b d'],
        ['e', 'f'],
      ],
    ],
    [
      { skip_footer: 1 },
      'a,b\n1,2\n3,4\n',
      [
        ['a', 'b'],
        [1, 2],
      ],
    ],
    [
      { skip_footer: 0 },
      'a,b\nx,2\n\nSource: y\n',
      [
        ['a', 'b'],
        ['x', 2],
        ['Source: y', null],
      ],
    ],
    [
      { totals: 'keep' },
      'a,b\nx,2\nTotal,2\n',
      [
        ['a', 'b'],
        ['x', 2],
        ['Total', 2],
      ],
    ],
    [
      { totals: 'drop' },
      'a,b\nx,2\nTotal,9\n',
      [
        ['a', 'b'],
        ['x', 2],
      ],
    ],
    [{ decimal: ',' }, 'a\n1.500\n', [['a'], [1500]]],
    [{ first_year: 1920 }, 'a\n25/03/45\n25/03/19\n', [['a'], ['1945-03-25'], ['2019-03-25']]],
    [{ escape: 'backslash' }, 'a\n"x\\\\y"\n', [['a'], ['x\\y']]],
    [{ date_order: 'mdy' }, 'a\n01/02/2024\n', [['a'], ['2024-01-02']]],
    [
      { missing: ['-99'] },
      'a,b\n-99,NULL\n1,x\n',
      [
        ['a', 'b'],
        [null, 'NULL'],
        [1, 'x'],
      ],
    ],
    [
      { types: { a: 'text', b: 'integer', c: 'dmy', d: 'boolean' } },
      'a,b,c,d\n1,007,01/02/2024,Y\n2,x,,n\n',
      [
        ['a', 'b', 'c', 'd'],
        ['1', 7, '2024-02-01', true],
        ['2', null, null, false],
      ],
    ],
  ])('%j', async (options, content, cells) => {
    expect((await load(content, options)).cells).toEqual(cells);
  });
});

describe('refusals', () => {
  it.each([
    ['', 'is empty'],
    ['\n \n,,\n', 'is empty'],
    ['a,b\n1,2\n3,4\n5,6,7\n', 'Line 4'],
    ['a,b\n1,2,3\n3,4\n5,6\n', 'Line 2'],
    ['a,b\n"x\ny",2\n5,6,7\n8,9\n', 'Line 4'],
    ['a,b\n1,"open\n2,x\n', 'Line 2'],
    [Buffer.from(Array.from({ length: 2000 }, (_, at) => (at * 37) % 256)), 'binary'],
    [gzipSync(CLEAN).subarray(0, 30), 'gzip'],
    ['<html><table>', 'web page'],
    [Buffer.from('d0cf11e0a1b11ae1', 'hex'), '.xls'],
    [`${'a,'.repeat(6000)}\n`, '5000 columns'],
  ])('%#', async (content, message) => {
    await expect(load(content)).rejects.toMatchObject({ name: 'Problem', message: expect.stringContaining(message) });
  });

  it('refuses an enormous cell', async () => {
    await expect(load(gzipSync(`a,b\n1,${'x'.repeat(18e6)}\n`))).rejects.toMatchObject({ code: 'over_limit' });
  });
});

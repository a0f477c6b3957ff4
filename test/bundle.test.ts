// Each of these takes the built command through a package that it loads only on demand.
import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import Database from 'libsql';
import { expect, test } from 'vitest';
import { project, rowsOf, SALES } from './command.ts';

const TOTAL = 'select sum(amount) from copy';

test.each(['xlsx', 'parquet', 'json', 'csv'])('a result saved as %s can be sized up and read back', async (format) => {
  const { askwell } = project();
  await askwell('sql', 'from sales', '--data', 'sales.csv', '--out', `copy.${format}`);
  expect(rowsOf((await askwell('sql', TOTAL, '--data', `co*.${format}`, '--json')).json()[0])).toEqual([[82.75]]);
  const assessed = await askwell('run', 'assess_dataset', '--args', JSON.stringify({ filepath: `copy.${format}` }));
  expect(assessed).toMatchObject({ status: 0, stdout: expect.stringMatching(/\b6 rows/) });
});

test('a compressed file in a legacy encoding', async () => {
  const text = SALES.replaceAll('Oslo', '中华人民共和国的首都北京');
  const { askwell } = project({ 'copy.csv.gz': gzipSync(iconv.encode(text, 'gbk')) });
  const { json } = await askwell('sql', `${TOTAL} where city like '%北京'`, '--data', 'copy.csv.gz', '--json');
  expect(rowsOf(json()[0])).toEqual([[52.5]]);
});

test('an SQLite file', async () => {
  const { askwell, path } = project();
  const database = new Database(path('shop.sqlite'));
  database.exec('create table copy (amount real); insert into copy values (1.5), (2)');
  database.close();
  expect(rowsOf((await askwell('sql', TOTAL, '--data', 'shop.sqlite', '--json')).json()[0])).toEqual([[3.5]]);
});

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import Database from 'libsql';
import { expect, it } from 'vitest';
import { contentOf, rowsOf, testData } from '../data-testing.ts';

const { data, write, load } = testData();

const SHOP = `
  CREATE TABLE maker (id INTEGER PRIMARY KEY, name TEXT);
  CREATE TABLE item (sku TEXT PRIMARY KEY, made_by INTEGER REFERENCES MAKER, price DOUBLE, sold DATE, serial BIGINT);
  CREATE VIEW dear AS SELECT sku FROM item WHERE price > 1;
  INSERT INTO maker VALUES (1, ' N/A '), (2, ''), (3, NULL), (4, '\\N');
  INSERT INTO item VALUES ('10', 1, 0.1, '2024-03-01', 9007199254740993), ('1.50', 2, 2.5, NULL, 1);`;

function sqlite(sql) {
  const path = join(write({}), 'a #1?.db');
  const database = new Database(path);
  database.exec(sql);
  database.close();
  return path;
}

async function duckdb(sql, path = join(write({}), 'shop.duckdb')) {
  const instance = await DuckDBInstance.create(path);
  const connection = await instance.connect();
  await connection.run(sql);
  connection.closeSync();
  instance.closeSync();
  return path;
}

it.each([
  ['SQLite', sqlite],
  ['DuckDB', duckdb],
])('opens %s with its values and keys, and leaves the file alone', async (_, create) => {
  const location = await create(SHOP);
  const state = () => [readdirSync(join(location, '..')), readFileSync(location).toString('base64')];
  const before = state();
  const workspace = await data.open([{ location }]);
  expect(await rowsOf(workspace, 'SELECT name FROM maker')).toEqual([[' N/A '], [''], [null], ['\\N']]);
  expect(await rowsOf(workspace, 'FROM item')).toEqual([
    ['10', 1, 0.1, '2024-03-01', '9007199254740993'],
    ['1.50', 2, 2.5, null, 1],
  ]);
  expect(await rowsOf(workspace, 'FROM dear')).toEqual([['1.50']]);
  expect(workspace.catalog).toMatchObject({
    tables: [
      { name: 'maker', primaryKey: ['id'], notes: [] },
      { name: 'item', primaryKey: ['sku'], notes: [] },
      { name: 'dear' },
    ],
    relationships: [
      { from: { table: 'item', columns: ['made_by'] }, to: { table: 'maker', columns: ['id'] }, origin: 'declared' },
      { from: { table: 'dear', columns: ['sku'] }, to: { table: 'item', columns: ['sku'] }, origin: 'inferred' },
    ],
  });
  expect(state()).toEqual(before);
});

it('types loose SQLite columns by what they hold', async () => {
  const location = sqlite(
    `CREATE TABLE t (a INT, b INT, c, d BLOB); INSERT INTO t VALUES (1, 1, 1, x'00ff'), ('', 'many', 2.5, NULL)`,
  );
  expect((await contentOf(await data.open([{ location }]))).cells.slice(1)).toEqual([
    [1, '1', 1, '00FF'],
    [null, 'many', 2.5, null],
  ]);
});

it('sees what is still in the write-ahead log', async () => {
  const location = sqlite('CREATE TABLE t (a INT)');
  const writer = new Database(location);
  writer.exec('PRAGMA journal_mode = WAL; INSERT INTO t VALUES (1)');
  expect(await rowsOf(await data.open([{ location }]), 'FROM t')).toEqual([[1]]);
  writer.exec('INSERT INTO t VALUES (2)');
  expect(await rowsOf(await data.open([{ location }]), 'FROM t')).toEqual([[1], [2]]);
  writer.close();
});

it("keeps a DuckDB file's views from reading other files", async () => {
  const other = join(write({ 'other.csv': 'a\n1\n' }), 'other.csv');
  const { catalog } = await data.open([
    { location: await duckdb(`CREATE TABLE t (a INT); CREATE VIEW v AS FROM '${other}'`) },
  ]);
  expect(catalog.tables).toMatchObject([{ name: 't', notes: [expect.stringContaining('"v"')] }]);
});

it('reads Parquet with its own types', async () => {
  const location = join(write({}), 'p[1].parquet');
  const select = `SELECT 100::TINYINT n, 'nan'::DOUBLE x, 0.1::FLOAT f, {a: {b: 'NA'}} s, [1, 2] l, TIMESTAMPTZ '2024-03-01 09:30:00+00' t`;
  await duckdb(`COPY (${select}) TO '${location}'`, ':memory:');
  const workspace = await data.open([{ location }]);
  expect((await contentOf(workspace)).cells).toEqual([
    ['n', 'x', 'f', 's.a.b', 'l', 't'],
    [100, null, 0.1, 'NA', '[1,2]', '2024-03-01 09:30:00'],
  ]);
  expect(await rowsOf(workspace, 'SELECT n * n FROM "p[1]"')).toEqual([[10_000]]);
});

it.each([
  ['t.parquet', 'PAR1\0\0 cut short'],
  ['t.sqlite', `SQLite format 3\0${'x'.repeat(200)}`],
  ['t.duckdb', `\0\0\0\0\0\0\0\0DUCK${'x'.repeat(200)}`],
])('says that %s is damaged', async (name, content) => {
  await expect(load(content, {}, name)).rejects.toMatchObject({ code: 'unreadable_file' });
});

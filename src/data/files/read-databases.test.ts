import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import Database from 'libsql';
import { describe, expect, it } from 'vitest';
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

describe('text in SQLite', () => {
  const LATIN = "CAST(x'4dfc6c6c6572' AS TEXT)";
  const names = async (location, options) =>
    (await rowsOf(await data.open([{ location, options }]), 'SELECT name FROM t')).flat();

  it.each(['UTF-8', 'UTF-16le', 'UTF-16be'])('comes whole from a database in %s', async (encoding) => {
    const location = sqlite(`PRAGMA encoding = '${encoding}'; CREATE TABLE t (name TEXT, größe REAL);
      INSERT INTO t VALUES ('Zoë 😀', 1), ('a' || char(0) || 'b', 2), ('', 3); CREATE VIEW v AS SELECT * FROM t`);
    const workspace = await data.open([{ location }]);
    for (const table of ['t', 'v'])
      expect((await rowsOf(workspace, `SELECT name FROM ${table} ORDER BY größe`)).flat()).toEqual([
        'Zoë 😀',
        'a\0b',
        '',
      ]);
  });

  it('is refused by column where it is in another encoding, and read once that is named', async () => {
    const location = sqlite(`CREATE TABLE t (name TEXT DEFAULT ''); INSERT INTO t VALUES ('Zoë'), (${LATIN})`);
    await expect(names(location)).rejects.toThrow(/"name" of "t" holds text that is not valid Unicode/);
    expect(await names(location, { encoding: 'windows-1252' })).toEqual(['Zoë', 'Müller']);
    expect(await names(location, { encoding: 'utf-8' })).toEqual(['Zoë', 'M\ufffdller']);
  });

  const respelt = (sql) =>
    sqlite(`${sql}; PRAGMA writable_schema = on; UPDATE sqlite_schema
      SET sql = replace(sql, 'Muller', ${LATIN}), name = replace(name, 'Muller', ${LATIN}), tbl_name = replace(tbl_name, 'Muller', ${LATIN})`);

  it.each(['CREATE TABLE t (Muller)', 'CREATE TABLE Muller (name)'])('is refused in a name: %s', async (sql) => {
    await expect(names(respelt(sql))).rejects.toThrow(/name of a table or column .* not valid Unicode/);
  });

  it('does no harm in a default, a comment or a broken view', async () => {
    const location = respelt(`CREATE TABLE t (name TEXT DEFAULT 'Muller' /* Muller */); INSERT INTO t VALUES ('a');
      CREATE VIEW v AS SELECT Muller FROM t`);
    expect(await names(location)).toEqual(['a']);
  });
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

it.each(['id', 'File_Row_Number'])('samples a wide Parquet file with the column %s as it does a table', async (id) => {
  const location = join(write({}), 'wide.parquet');
  const fields = Array.from({ length: 210 }, (_, at) => `hash(i, ${at}) % ${at + 2} AS v${at}`);
  const database = await duckdb(`
    CREATE TABLE t AS SELECT 9000 - i AS ${id}, ${fields} FROM range(5000) r(i);
    COPY t TO '${location}' (ROW_GROUP_SIZE 2048)`);
  const [file, table] = (await data.open([{ location }, { location: database }])).catalog.tables;
  expect(file.columns).toEqual(table.columns);
  expect(file.columns.map(({ name }) => name).slice(-2)).toEqual(['v208', 'v209']);
  expect(file.columns[0].stats).toMatchObject({ exact: false, min: 4001, max: 9000 });
});

it.each([
  ['t.parquet', 'PAR1\0\0 cut short'],
  ['t.sqlite', `SQLite format 3\0${'x'.repeat(200)}`],
  ['t.duckdb', `\0\0\0\0\0\0\0\0DUCK${'x'.repeat(200)}`],
])('says that %s is damaged', async (name, content) => {
  await expect(load(content, {}, name)).rejects.toMatchObject({ code: 'unreadable_file' });
});

/** The same 100,001 rows as a table, which is sampled, and as a view, which is read whole. */
async function large(late) {
  const path = sqlite(`
    CREATE TABLE t (id INTEGER PRIMARY KEY, city TEXT, n INTEGER, day TEXT, loose, rare TEXT);
    WITH RECURSIVE k(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM k WHERE i < 100001)
    INSERT INTO t SELECT i * 22, 'c"' || char(10) || i % 7, i * 7919 % 1000, date('2024-01-01', i % 99 || ' days'), i, NULL FROM k;
    CREATE INDEX by_n ON t (n);
    CREATE VIEW v AS SELECT * FROM t;
    UPDATE t SET ${late} WHERE id = 44;`);
  return data.open([{ location: path }]);
}

it.each([
  'n = 5',
  'n = 2.5',
  'n = 9007199254740993',
  "n = 'N/A'",
  "n = 'many'",
  "day = '2024-01-01 10:00:00'",
  "day = 'soon'",
  "loose = '1.234', n = '2,5'",
  "rare = '2024-01-01'",
])('reads a large SQLite table a column at a time as it would whole, after %s', { timeout: 30_000 }, async (late) => {
  const workspace = await large(late);
  // An index covers n, and has its own order.
  await rowsOf(workspace, 'SELECT sum(n::VARCHAR IS NULL) FROM t');
  const [table, view] = [await contentOf(workspace, 0), await contentOf(workspace, 1)];
  const facts = ({ columns }) => columns.map(({ name, type, stats }) => ({ name, type, stats }));
  expect(table.cells.findIndex((row, at) => JSON.stringify(row) !== JSON.stringify(view.cells[at]))).toBe(-1);
  expect([table.cells.length, facts(table.table), table.notes]).toEqual([100_002, facts(view.table), view.notes]);
});

it('types a large SQLite table from a sample, until a query reads the column', { timeout: 30_000 }, async () => {
  const workspace = await large('n = 2.5');
  const type = () => workspace.catalog.tables[0].columns[2].type;
  expect(type()).toBe('integer');
  expect(await rowsOf(workspace, 'SELECT n FROM t WHERE id = 44')).toEqual([[2.5]]);
  expect(type()).toBe('decimal');
});

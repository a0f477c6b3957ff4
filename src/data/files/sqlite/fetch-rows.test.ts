import { join } from 'node:path';
import Database from 'libsql';
import { expect, it } from 'vitest';
import { testData } from '../../data-testing.ts';
import { fetchInOrder, fetchRows } from './fetch-rows.ts';
import { SqliteFile } from './sqlite-file.ts';

const { write } = testData();

function both(sql, names) {
  const path = join(write({}), 't.db');
  const database = new Database(path);
  database.exec(sql);
  database.close();
  const file = new SqliteFile(path, 't.db');
  const selection = { file, relation: 't', names, foreignText: (bytes) => `${bytes.byteLength} bytes` };
  const rows = [fetchInOrder(selection), fetchRows(selection, 'ORDER BY _rowid_')].map((batches) =>
    [...batches].flat(),
  );
  file.database.close();
  return rows;
}

const counting = (rows) => `WITH RECURSIVE k(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM k WHERE i < ${rows})`;

it.each([
  '0.5',
  '0.00005',
  '-12345.6789',
  '0.1 + 0.2',
  '99999999999.9999',
  '100000000000.0001',
  '1e300',
  '9e999',
  '-9223372036854775808',
  '9007199254740993',
  "x'00ff'",
  "x''",
  'NULL',
  "''",
  "'0.5'",
  `'[1, "a"]'`,
  `'a"\\' || char(1, 10, 127, 8232, 128512) || 'z'`,
  "'a' || char(0) || 'b'",
  "CAST(x'4dfc' AS TEXT)",
  'hex(zeroblob(6000))',
])('gives %s as it comes row by row', (value) => {
  const [packed, plain] = both(
    `CREATE TABLE t (id, c0, real REAL, text TEXT, list AS (json_array(id)));
     ${counting(4500)} INSERT INTO t SELECT -i, i / 100.0, -i / 8.0, 'r' || i FROM k;
     CREATE INDEX covering ON t (id, c0, real, text, list);
     UPDATE t SET c0 = ${value}, real = ${value}, text = ${value} WHERE id = -2500`,
    ['id', 'c0', 'real', 'text', 'list'],
  );
  expect(packed).toHaveLength(4500);
  expect(packed).toEqual(plain);
});

it.each([0, 1, 1999, 2000, 2001, 4000, 4001])('gives each of %i rows once, whatever their ids', (rows) => {
  const [packed, plain] = both(
    `CREATE TABLE t (n); ${counting(rows)} INSERT INTO t (rowid, n)
     SELECT iif(i % 4, 9223372036854775807 - (i - 1), -9223372036854775808 + (i - 4)), i FROM k WHERE i <= ${rows}`,
    ['n'],
  );
  expect(packed).toHaveLength(rows);
  expect(packed).toEqual(plain);
});

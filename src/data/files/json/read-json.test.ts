import { randomLcg } from 'd3-random';
import { expect, it } from 'vitest';
import { testData } from '../../data-testing.ts';
import { RecordSplitter } from './json-records.ts';

const { load, open } = testData();
const loadJson = (text) => load(text, {}, 't.json');

it.each([
  ['an array', '[\n  {"a": 1, "b": "x"},\n  {"b": "y", "a": 2}\n]'],
  ['lines', '{"a":1,"b":"x"}\r\n\r\n{"a":2,"b":"y"}'],
  ['a wrapper', '{"count": 2, "result": {"items": [{"a":1,"b":"x"},{"a":2,"b":"y"}]}}'],
  ['lists of columns', '{"a":[1,2],"b":["x","y"]}'],
  ['columns by index', '{"a":{"0":1,"1":2},"b":{"0":"x","1":"y"}}'],
  ['columns and data', '{"columns":["a","b"],"index":[0,1],"data":[[1,"x"],[2,"y"]]}'],
  ['rows as arrays', '[["a","b"],[1,"x"],[2,"y"]]'],
  ['an array on each line', '["a","b"]\n[1,"x"]\n[2,"y"]\n'],
  ['a BOM, a comment and trailing commas', '\ufeff// export\n[{"a":1,"b":"x",},{"a":"2","b":"y"},]'],
])('reads %s', async (_, text) => {
  expect((await loadJson(text)).cells).toEqual([
    ['a', 'b'],
    [1, 'x'],
    [2, 'y'],
  ]);
});

it('flattens objects, keeps lists as text and long numbers exact', async () => {
  const text =
    '{"id":12345678901234567891,"user":null,"v":NaN}\n{"id":2,"user":{"home":{"city":"a}\\"b"}},"v":0.1,"tags":[1,"x"]}';
  expect((await loadJson(text)).cells).toEqual([
    ['id', 'v', 'user.home.city', 'tags'],
    ['12345678901234567891', null, null, null],
    [2, 0.1, 'a}"b', '[1,"x"]'],
  ]);
});

it('finds a key that only the last of many records has', async () => {
  const { cells } = await loadJson(`[${'{"a":"some text"},'.repeat(20_000)}{"a":"z","late":1}]`);
  expect([cells.length, cells.at(-1)]).toEqual([20_002, ['z', 1]]);
});

it('makes a table of each list, and of records under their ids', async () => {
  const { catalog } = await open({ 'd.json': '{"users":[{"a":1}],"orders":[{"b":1}]}' });
  expect(catalog.tables.map(({ name }) => name)).toEqual(['d_users', 'd_orders']);
  expect((await loadJson('{"u1":{"n":1},"u2":{"n":2}}')).cells).toEqual([
    ['key', 'n'],
    ['u1', 1],
    ['u2', 2],
  ]);
});

it.each([
  ['[]', 'empty'],
  ['{}', 'empty'],
  ['42', 'single value'],
  ['{"a":1}\n{"a":oops}\n', 'line 2'],
  ['[{"a":1},\n{"a":2}', 'ends before'],
])('refuses %j', async (text, message) => {
  await expect(loadJson(text)).rejects.toThrow(message);
});

it('cuts records alike whether they come together or a character at a time', () => {
  const random = randomLcg(11);
  const pick = (options) => options[Math.floor(random() * options.length)];
  const VALUES = [
    ...['1', '-2.50', '1e3', 'null', 'true', '"x"', '12345678901234567891', '0.10000000000000001', '[]', '{}'],
    ...['"},{\\"a\\":"', '"12345678901234567891"', '[{"a":1},{"a":2}]', '{"a":{"a":1}}', '"\\\\"', '{\n"b":1\n}'],
  ];
  const cut = (pieces) => {
    const splitter = new RecordSplitter('t');
    try {
      return [...pieces.flatMap((piece) => splitter.push(piece)), ...splitter.push('', true)];
    } catch (error) {
      return error.message;
    }
  };
  let refused = 0;
  for (let round = 0; round < 600; round++) {
    const value = () => (random() < 0.01 ? pick(['NaN', 'oops', '1,']) : pick(VALUES));
    const record = () => `{${Array.from({ length: pick([0, 1, 2, 3]) }, () => `"${pick('aab')}":${value()}`).join()}}`;
    const records = Array.from({ length: 12 }, record);
    const text = round % 2 ? `[${records.join(pick([',', ',\n  ']))}]` : records.join(pick(['\n', '\r\n', ',\n', '']));
    const at = Math.floor(random() * text.length);
    const expected = cut([...text]);
    expect(cut([text.slice(0, at), text.slice(at)]), text).toEqual(expected);
    refused += Number(typeof expected === 'string');
  }
  expect(refused).toBeGreaterThan(10);
  expect(refused).toBeLessThan(100);
});

import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { testData } from '../data-testing.ts';
import { RowStore } from './row-store.ts';

const { write } = testData();

it('reads its source once, however large, and leaves no file', async () => {
  const folder = write({});
  const batchAt = (at) => Array(1000).fill({ line: at, cells: [...Array(997).fill(null), 'é\n', 0.1 + 0.2, at] });
  let passes = 0;
  async function* source() {
    passes++;
    for (let at = 0; at < 5; at++) yield batchAt(at);
  }
  const store = new RowStore(source, { folder, name: 't' });
  for (const _ of [1, 2]) {
    const lastRows = [];
    for await (const batch of store.rows()) lastRows.push(batch[999]);
    expect(lastRows).toEqual([0, 1, 2, 3, 4].map((at) => batchAt(at)[0]));
  }
  expect([passes, readdirSync(folder).length]).toEqual([1, 1]);
  await store.close();
  expect(readdirSync(folder)).toEqual([]);
});

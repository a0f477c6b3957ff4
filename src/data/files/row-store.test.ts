import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { testData } from '../data-testing.ts';
import { RowCoder } from './coded-rows.ts';
import { RowStore } from './row-store.ts';

const { write } = testData();

it('gives its rows back as they came, however many, and leaves no file', async () => {
  const folder = write({});
  const spellings = ['-12.50', '007', '-0', '-0.0', '5.', '.5', '1.2.3', '0.000001', '999999999999999', '\ud83d', ''];
  const rowAt = (line) => ({
    line,
    cells: [
      ...Array(995).fill(null),
      'é\n'.repeat(40),
      0.1 + 0.2,
      line,
      spellings[line % 20] ?? `${line}.10`,
      `x${line}`,
    ],
    unsavedSum: line % 7 === 0,
  });
  const [coder, store] = [new RowCoder(), new RowStore({ folder, name: 't' })];
  for (const block of coder.encode(Array.from({ length: 9000 }, (_, line) => rowAt(line)))) store.add(block);
  for (const _ of [1, 2]) {
    let line = 0;
    for await (const block of store.blocks())
      for (const row of coder.decode(block)) expect(JSON.stringify(row)).toBe(JSON.stringify(rowAt(line++)));
    expect(line).toBe(9000);
  }
  expect(readdirSync(folder).length).toBe(1);
  await store.close();
  expect(readdirSync(folder)).toEqual([]);
}, 30_000);

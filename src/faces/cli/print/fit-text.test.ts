import { expect, test } from 'vitest';
import { cut, hang } from './fit-text.ts';

test('words wrap whole under their lead, and one too long is split', () => {
  expect(hang('> ', 'one two three abcdefghijklmnop', 12)).toEqual([
    '> one two',
    '  three abcd',
    '  efghijklmn',
    '  op',
  ]);
});

test('Chinese wraps between characters, and no line opens with a comma', () => {
  expect(hang('', '销售额最高，华东第一。', 10)).toEqual(['销售额最', '高，华东第', '一。']);
});

test('colour codes take no room and are never split', () => {
  expect(hang('', '\x1b[1mabcdefghijk\x1b[22m', 10)).toEqual(['\x1b[1mabcdefghij', 'k\x1b[22m']);
});

test('a cut never leaves half a wide character', () => {
  expect([cut('销售额合计', 6), cut('销售额', 6)]).toEqual(['销售…', '销售额']);
});

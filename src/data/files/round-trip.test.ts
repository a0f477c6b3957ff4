import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, it } from 'vitest';
import { testData } from '../data-testing.ts';

const { load } = testData();

const WORDS = [
  'Oslo',
  'São Paulo',
  'a, b',
  'x;y',
  'say "hi"',
  'two\nlines',
  '#tag',
  "it's",
  '5" nail',
  '北京',
  'a|b',
  'tab\there',
];
const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');

const style = fc.record({
  delimiter: fc.constantFrom(',', ';', '\t', '|'),
  lineEnd: fc.constantFrom('\n', '\r\n', '\r'),
  quoteAll: fc.boolean(),
  trailing: fc.boolean(),
  title: fc.constantFrom([], ['Quarterly report', ''], ['# Exported by the till']),
  footer: fc.constantFrom([], ['', 'Source: the till']),
  total: fc.boolean(),
  blankRow: fc.boolean(),
  marks: fc.constantFrom(['.', ''], ['.', ','], [',', ''], [',', '.'], [',', '\u00a0'], ['.', "'"]),
  negative: fc.constantFrom('-N', '(N)', 'N-', '−N'),
  currency: fc.constantFrom('N', '$N', 'N €'),
  missing: fc.constantFrom('', 'NULL', 'n/a', '#N/A'),
  date: fc.constantFrom('Y-M-D', 'D/M/Y', 'm/d/Y', 'D.M.Y', 'Y/m/d', 'd N Y', 'N d, Y', 'Y年m月d日'),
  bytes: fc.constantFrom('utf8', 'bom', 'utf-16le', 'utf-16be', 'gzip'),
});

const VALUES = {
  text: fc.constantFrom(...WORDS),
  code: fc.integer({ min: 0, max: 9999 }).map((code) => String(code).padStart(5, '0')),
  integer: fc.integer({ min: -2e6, max: 2e6 }),
  money: fc.integer({ min: -1e8, max: 1e8 }).map((cents) => cents / 100),
  date: fc.integer({ min: 0, max: 25_000 }).map((day) => new Date(day * 864e5).toISOString().slice(0, 10)),
  flag: fc.boolean(),
};

const table = fc.array(fc.constantFrom(...Object.keys(VALUES)), { minLength: 1, maxLength: 5 }).chain((rest) => {
  const row = fc.tuple(VALUES.text, ...rest.map((kind) => fc.option(VALUES[kind], { freq: 8 })));
  return fc.record({ kinds: fc.constant(['text', ...rest]), rows: fc.array(row, { minLength: 2, maxLength: 14 }) });
});

function spell(value, kind, { marks: [decimal, group], negative, currency, missing, date }) {
  if (value === null) return missing;
  if (kind === 'date') {
    const [Y, M, D] = value.split('-');
    return date.replace(/[YMDmdN]/g, (field) => ({ Y, M, D, m: Number(M), d: Number(D), N: MONTHS[M - 1] })[field]);
  }
  if (kind !== 'integer' && kind !== 'money') return String(value);
  const [whole, cents] = Math.abs(value)
    .toFixed(kind === 'money' ? 2 : 0)
    .split('.');
  const digits = whole.replace(/\B(?=(\d{3})+$)/g, group) + (cents ? decimal + cents : '');
  const amount = kind === 'money' ? currency.replace('N', () => digits) : digits;
  return value < 0 ? negative.replace('N', () => amount) : amount;
}

function write(names, { kinds, rows }, chosen) {
  const { delimiter, quoteAll, trailing, lineEnd, bytes } = chosen;
  const field = (text) =>
    quoteAll || text.includes(delimiter) || /["\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  const line = (cells) => cells.map(field).join(delimiter) + (trailing ? delimiter : '');
  const sums = kinds.map((kind, at) =>
    kind === 'integer' || kind === 'money' ? rows.reduce((sum, row) => sum + row[at], 0) : null,
  );
  const total = chosen.total && sums.some((sum) => Math.abs(sum) >= 0.01) ? [['Total', ...sums.slice(1)]] : [];
  const body = [...rows, ...total].map((row) => line(row.map((value, at) => spell(value, kinds[at], chosen))));
  if (chosen.blankRow) body.splice(1, 0, '');
  const text = [...chosen.title, line(names), ...body, ...chosen.footer, ''].join(lineEnd);
  if (bytes === 'gzip') return gzipSync(text);
  return bytes === 'utf8' ? text : iconv.encode(text, bytes === 'bom' ? 'utf8' : bytes, { addBOM: true });
}

it('loads a random table in a random style back equal, or says which column is ambiguous', {
  timeout: 120_000,
}, async () => {
  await fc.assert(
    fc.asyncProperty(table, style, async (written, chosen) => {
      // A last row with only a label, next to a footnote or a total, could be a note itself.
      fc.pre(
        written.rows
          .at(-1)
          .slice(1)
          .some((value) => value !== null),
      );
      // Outside files with semicolons, 1.234 with no decimal comma anywhere is exactly what a clean file holds.
      const moneyAt = written.kinds.flatMap((kind, at) => (kind === 'money' ? [at] : []));
      const hasCents = written.rows.some((row) => moneyAt.some((at) => row[at] !== null));
      fc.pre(chosen.marks[1] !== '.' || chosen.delimiter === ';' || hasCents);
      const names = written.kinds.map((kind, at) => `${kind} ${'abcdef'[at]}`);
      const { cells, table: loaded } = await load(write(names, written, chosen));
      const ambiguous = (name) => loaded.notes.some((note) => note.includes('ambiguous') && note.includes(`"${name}"`));
      const decided = (row) => row.filter((_, at) => !ambiguous(names[at]));
      expect(cells.map(decided), loaded.notes.join(' ')).toEqual([names, ...written.rows].map(decided));
    }),
    { seed: 20_240_301, numRuns: 300 },
  );
});

import { expect, it } from 'vitest';
import { testData } from '../../data-testing.ts';

const { load } = testData();

it.each([
  ['a withheld figure', 'N,a,10.5|N,b,n/a|S,c,8|S,d,12|Total,,42.75', 4],
  ['one under subtotals', 'N,a,10.5|N,b,|N Subtotal,,22.75|S,c,8|S,d,12|S Subtotal,,20|Total,,42.75', 4],
  ['a total of the totals', 'N,a,10|N,b,12|Total,,22|Total,,44', 2],
])('leaves out a total above its parts, as with %s', async (_, rows, kept) => {
  const { table, notes } = await load(`region,item,amount\n${rows.replaceAll('|', '\n')}\n`);
  expect(table.rowCount).toBe(kept);
  expect(notes).toContain('is more than the rows above it add up to');
});

it.each([
  ['a name that only starts like a total', 'Shell,NL,40|Aral,DE,25|Total Wine,,31', 3],
  ['a row with all its labels', 'Shell,NL,40|Aral,DE,25|Total,FR,90', 3],
  ['a row that is no barer than others', 'Shell,,40|Aral,DE,25|Total,,90', 3],
  ['the parts of totals that come first', 'N Total,,10|N,a,4|N,b,6|S Total,,30|S,c,14|S,d,16', 4],
])('keeps %s', async (_, rows, kept) => {
  const { table, notes } = await load(`name,place,amount\n${rows.replaceAll('|', '\n')}\n`);
  expect(table.rowCount).toBe(kept);
  expect(notes).not.toContain('is more than');
});

it.each([
  ['lacks a label that all others have', 'name,place,n|Shell,NL,40|Aral,DE,25|Total,,31', 2],
  ['has a dash for such a label', 'name,place,n|Shell,NL,40|Aral,DE,25|Total,-,60', 2],
  ['is nearly the sum', 'k,n|a,40|b,25|c,30|Total,90', 3],
  ['is above the sum', 'k,n|a,40|b,25|c,30|Total sales,120', 3],
  ['is far larger than any row, among both signs', 'k,n|a,40|b,-25|c,30|d,35|e,38|TOTAL,100', 5],
  ['has a rate beside it', 'k,n,rate|a,40,0.2|b,25,0.4|c,30,0.3|Total,90,0.3', 3],
  ['is named like nothing else', 'k,n|a,40|b,25|Grand Total,31', 2],
  ['stands under dates', 'day,n|2024-01-01,40|2024-01-02,25|Total,31', 2],
  ['stands under years', 'year,n|2023,40|2024,25|Total,31', 2],
  ['follows subtotals with its label', 'k,n|a,4|b,2|Total,6|c,5|d,3|Total,8|Total,13', 4],
])('leaves out a last row that does not add up but %s', async (_, rows, kept) => {
  const text = rows.replaceAll('|', '\n');
  const { table, notes } = await load(text);
  expect(table.rowCount).toBe(kept);
  expect(notes).toMatch(/Left out the last row, .* set the totals option to keep/);
  expect((await load(text, { totals: 'keep' })).table.rowCount).toBe(rows.split('|').length - 1);
});

it.each([
  ['is of the same size as the others', 'Shell,40|Aral,25|Total,31'],
  ['is only a little the largest', 'Aral,25|BP,38|Shell,40|Total,52'],
])('keeps a last row called Total that %s, and names the option', async (_, rows) => {
  const { table, notes } = await load(`firm,n|${rows}`.replaceAll('|', '\n'));
  expect(table.rowCount).toBe(rows.split('|').length);
  expect(notes).toMatch(/Kept the last row, "Total", .* set the totals option to drop/);
});

it.each([
  ['among sound ones', 'N,a,10|N,b,12|N Total,,19|S,c,8|S,d,31|S Total,,39|W,e,5|W,f,2|W Total,,7|Grand Total,,68'],
  ['at the top', 'Total,,55|N,a,10|N,b,12|S,c,8|S,d,31'],
])('leaves out a stale total %s, and says so', async (_, rows) => {
  const text = `region,item,amount|${rows}`.replaceAll('|', '\n');
  const { table, notes } = await load(text);
  expect(table.rowCount).toBe(rows.split('|').filter((row) => !row.includes('Total')).length);
  expect(notes).toMatch(/Left out 1 row .* set the totals option to keep/);
  expect((await load(text, { totals: 'keep' })).table.rowCount).toBe(rows.split('|').length);
});

it.each([
  ['the first of a run', 'k,n|a,40|b,25|Subtotal,61|c,30|d,12|Subtotal,42|e,7|f,9|Subtotal,16|Grand Total,119'],
  ['far from its sum', 'k,n|a,40|b,25|North Total,65|c,30|d,12|South Total,30|e,7|f,9|West Total,16'],
  ['like all the others', 'k,n|a,40|b,25|North Total,61|c,30|d,12|South Total,44|e,7|f,9|West Total,17'],
  ['one of two with one label', 'k,n|a,40|b,25|Subtotal,61|c,30|d,12|e,7|f,9|Subtotal,55'],
  ['the only one', 'k,n|a,40|b,25|Subtotal,61|c,30|d,12|e,7|f,9'],
  ['as full as the data', 'r,k,n|N,a,40|N,b,25|N,Total,61|S,c,30|S,d,12|S,Total,42|W,e,7|W,f,9|W,Total,17'],
])('leaves out a stale subtotal that lacks no label, and is %s', async (_, rows) => {
  const { table, notes } = await load(rows.replaceAll('|', '\n'));
  expect(table.rowCount).toBe(6);
  expect(notes).toMatch(/with the look of a total.* set the totals option to keep/);
});

it.each([
  ['that a subtotal adds up', 'k,n|a,40|b,25|Total Wine,61|North Total,126|c,30|d,12|South Total,42', 5],
  ['that is once near the rows above', 'k,n|a,40|b,25|Total,61|c,30|d,12|Total,9|e,7|f,9|Total,50|g,3', 10],
])('keeps a firm named like a total %s', async (_, rows, kept) => {
  expect((await load(rows.replaceAll('|', '\n'))).table.rowCount).toBe(kept);
});

it.each([
  ['near the sum above it', 'k,n|a,40|b,25|North Total,61|c,30|d,12', 'Kept 1 row ("North Total")'],
  ['larger than any data row', 'k,n|a,40|b,25|Subtotal,95|c,30|d,12|Subtotal,70|e,3', 'Kept 2 rows ("Subtotal")'],
])('names a kept row that may be a subtotal, being %s', async (_, rows, note) => {
  const text = rows.replaceAll('|', '\n');
  const { table, notes } = await load(text);
  expect(table.rowCount).toBe(rows.split('|').length - 1);
  expect(notes).toContain(note);
  expect((await load(text, { totals: 'drop' })).table.rowCount).toBe(rows.match(/\|[a-e],/g).length);
});

it('tells subtotals from the records of a firm with the same name', async () => {
  const rows = 'firm,place,n|Total,FR,4|Aral,DE,9|Total,BE,7|Total,,20|Total,NL,3|BP,UK,8|Total,IT,6|Total,,17';
  expect((await load(rows.replaceAll('|', '\n'))).table.rowCount).toBe(6);
});

it('keeps a large remainder that looks like a total, and names the option', async () => {
  const { table, notes } = await load('firm,place,n\nAll others,,500\nShell,NL,40\nAral,DE,25\n');
  expect(table.rowCount).toBe(3);
  expect(notes).toMatch(/Kept 1 row \("All others"\).* set the totals option to drop/);
});

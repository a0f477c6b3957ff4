import { expect, it } from 'vitest';
import { sortedOrder } from './sort-rows.ts';

const sorted = (cells, column, direction) =>
  sortedOrder(
    cells.map((cell) => [cell]),
    [column],
    { column: 0, direction },
  ).map((index) => cells[index]);

it.each([
  [{ type: 'decimal' }, [-10, -2, 0.5, 9, 10]],
  [{ type: 'integer' }, ['-9007199254740993', '-9007199254740992', 5, '9007199254740992', '9007199254740993']],
  [{ type: 'text' }, ['apple', 'Éclair', 'item 2', 'item 10', 'Zoo']],
  [{ type: 'text', format: 'calendarName' }, ['Monday', 'Friday', 'Sunday']],
  [{ type: 'date' }, ['2023-12-31', '2024-01-02']],
  [{ type: 'boolean' }, [false, true]],
])('sorts %j both ways, with missing values last', (column, ascending) => {
  const descending = ascending.toReversed();
  expect(sorted([null, ...descending], column, 'ascending')).toEqual([...ascending, null]);
  expect(sorted([null, ...ascending], column, 'descending')).toEqual([...descending, null]);
});

import { dirname, join } from 'node:path';
import { createDataLayer } from '../src/data/data-layer.ts';

const pick = (salt: number, count: number): string => `(hash(i, ${salt}) % ${count})::INTEGER`;

/** A table of 12 columns, the same on every run. */
export function ordersSql(rows: number): string {
  return `SELECT i AS order_id, DATE '2022-01-01' + ${pick(0, 1000)} AS order_date, 'C' || ${pick(1, 50_000)} AS customer,
    ['North', 'South', 'East', 'West'][1 + ${pick(2, 4)}] AS region, ['Online', 'Retail', 'Wholesale'][1 + ${pick(3, 3)}] AS channel,
    'Product ' || ${pick(4, 200)} AS product, 1 + ${pick(5, 9)} AS quantity, ${pick(6, 20_000)} / 100 AS price,
    ${pick(7, 5)} / 20 AS discount, ${pick(8, 200_000)} / 100 AS revenue, ${pick(9, 100_000)} / 100 AS cost,
    ${pick(10, 2)} = 0 AS returned FROM range(${rows}) t(i)`;
}

export async function writeOrders(path: string, rows: number, format: 'csv' | 'xlsx'): Promise<void> {
  const data = createDataLayer({ home: join(dirname(path), 'writer') });
  await (await data.open([])).export(ordersSql(rows), { path, format });
  await data.close();
}

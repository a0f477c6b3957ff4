import type { Row } from './dice.ts';
import { loans } from './loans.ts';
import { shopOrders } from './shop-orders.ts';
import { staffPay } from './staff-pay.ts';

/** The text of each file in samples/, by its name. */
export function sampleFiles(): Record<string, string> {
  const { applications, performance } = loans();
  return {
    'shop_orders.csv': toCsv(shopOrders()),
    'staff_pay.csv': toCsv(staffPay()),
    'loan_applications.csv': toCsv(applications),
    'loan_performance.csv': toCsv(performance),
  };
}

/** No sample value holds a comma or a quote. */
function toCsv(rows: Row[]): string {
  return [Object.keys(rows[0] ?? {}), ...rows.map(Object.values)].map((cells) => `${cells.join(',')}\n`).join('');
}

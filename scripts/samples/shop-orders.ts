import { clamp, type Dice, isoDay, type Row, seededDice } from './dice.ts';

/** Category, product, list price, cost as a share of it, popularity, and the month (from 0) in which it sells best. */
const PRODUCTS = [
  ['Camping', 'Dome Tent', 249, 0.58, 5, 5],
  ['Camping', 'Sleeping Bag', 129, 0.5, 7, 6],
  ['Camping', 'Gas Stove', 59, 0.52, 6, 6],
  ['Clothing', 'Rain Jacket', 149, 0.42, 9, 3],
  ['Clothing', 'Down Parka', 279, 0.46, 5, 11],
  ['Clothing', 'Merino Shirt', 69, 0.38, 10, 10],
  ['Footwear', 'Hiking Boots', 179, 0.55, 8, 8],
  ['Footwear', 'Trail Runners', 139, 0.54, 8, 4],
  ['Footwear', 'River Sandals', 55, 0.45, 4, 6],
  ['Electronics', 'GPS Watch', 329, 0.78, 4, 11],
  ['Electronics', 'Solar Charger', 79, 0.72, 4, 6],
  ['Electronics', 'Headlamp', 39, 0.6, 7, 10],
  ['Accessories', 'Daypack', 89, 0.4, 9, 7],
  ['Accessories', 'Steel Bottle', 25, 0.3, 11, 6],
  ['Accessories', 'Trekking Poles', 75, 0.44, 5, 8],
] as const;

/** Region, country, share of customers, and the usual days to deliver. */
const COUNTRIES = [
  ['North America', 'United States', 30, 3],
  ['North America', 'Canada', 9, 4],
  ['Europe', 'Germany', 14, 3],
  ['Europe', 'United Kingdom', 11, 3],
  ['Europe', 'France', 7, 4],
  ['Europe', 'Norway', 4, 5],
  ['Asia Pacific', 'Australia', 8, 7],
  ['Asia Pacific', 'Japan', 8, 6],
  ['Latin America', 'Brazil', 5, 10],
  ['Latin America', 'Chile', 4, 9],
] as const;

const SEASON = [0.75, 0.7, 0.95, 0.95, 1.05, 1.15, 1.1, 1, 0.9, 0.9, 1.5, 1.45];
const DAYS = 730;

type Customer = { id: string; place: (typeof COUNTRIES)[number] };

/**
 * Two years of an outdoor shop. To be found: growth, a year-end peak, the app overtaking the website, deep discounts
 * that lose money, footwear that comes back, slow deliveries rated badly, a few bulk orders, and Europe's June 2026.
 */
export function shopOrders(): Row[] {
  const dice = seededDice(0.2025);
  const customers: Customer[] = [];
  const rows: Row[] = [];
  for (let day = 0; day < DAYS; day++) {
    const date = isoDay(2025, 0, 1 + day);
    const [month, weekday] = [new Date(date).getUTCMonth(), new Date(date).getUTCDay()];
    const expected = 2.7 * (1 + (0.55 * day) / DAYS) * (SEASON[month] ?? 1) * (weekday === 0 ? 1.35 : 0.95);
    for (let left = Math.round(dice.normal(expected, 1)); left > 0; left--) {
      const known = customers.length > 40 && dice.chance(0.3 + (0.35 * day) / DAYS);
      if (!known)
        customers.push({ id: `CU${customers.length + 1001}`, place: dice.pickBy(COUNTRIES, (place) => place[2]) });
      const customer = customers[known ? dice.between(0, customers.length - 1) : customers.length - 1] as Customer;
      const disrupted = date.startsWith('2026-06') && customer.place[0] === 'Europe';
      if (disrupted && dice.chance(0.75)) continue;
      rows.push({
        order_id: `W${rows.length + 50_001}`,
        order_date: date,
        customer_id: customer.id,
        customer_type: known ? 'Returning' : 'New',
        region: customer.place[0],
        country: customer.place[1],
        channel: dice.pick({ Website: 58 - (26 * day) / DAYS, App: 18 + (32 * day) / DAYS, Marketplace: 20 }),
        ...sale(dice, month, customer.place[3] + (disrupted ? 8 : 0)),
      });
    }
  }
  return rows;
}

function sale(dice: Dice, month: number, usualDays: number): Row {
  const inSeason = (best: number): number => 1 + 0.65 * Math.cos(((month - best) * Math.PI) / 6);
  const [category, product, price, costShare] = dice.pickBy(PRODUCTS, (item) => item[4] * inSeason(item[5]));
  const quantity =
    price < 100 && dice.chance(0.006) ? dice.between(20, 45) : Number(dice.pick({ 1: 68, 2: 22, 3: 7, 4: 3 }));
  const discount = Number(
    dice.pick(month === 10 ? { 0: 20, 0.1: 15, 0.2: 30, 0.3: 35 } : { 0: 68, 0.1: 20, 0.2: 9, 0.3: 3 }),
  );
  const revenue = quantity * price * (1 - discount);
  const days = Math.max(1, Math.round(usualDays * Math.exp(dice.normal(month === 11 ? 0.3 : 0, 0.3))));
  const returned = dice.chance(
    { Footwear: 0.19, Clothing: 0.11, Electronics: 0.06, Camping: 0.04, Accessories: 0.02 }[category],
  );
  const rating = clamp(Math.round(dice.normal(4.9 - 0.13 * days - (returned ? 1.2 : 0), 0.7)), 1, 5);
  return {
    category,
    product,
    quantity,
    unit_price: price,
    discount,
    revenue: revenue.toFixed(2),
    profit: (revenue - quantity * price * costShare).toFixed(2),
    delivery_days: dice.chance(0.02) ? null : days,
    returned: returned ? 'yes' : 'no',
    rating: dice.chance(0.22) ? null : rating,
  };
}

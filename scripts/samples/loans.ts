import { clamp, type Dice, isoDay, type Row, roundTo, seededDice } from './dice.ts';

const LOANS = 1300;
/** Months from January 2025: loans start in the first 18, and are followed for a year or to December 2026. */
const [ORIGINATION_MONTHS, LAST_MONTH, MONTHS_FOLLOWED] = [18, 23, 12];
const DEFAULT_DAYS = 90;

/**
 * Personal loans, and each one's months on the book. A loan has defaulted when it was ever 90 days past due.
 * To be found: the score ranks risk but misses debt load and unstated income, and a push through brokers in the last
 * quarter of 2025 brought lower scores and a worse vintage.
 */
export function loans(): { applications: Row[]; performance: Row[] } {
  const dice = seededDice(0.0907);
  const applications: Row[] = [];
  const performance: Row[] = [];
  for (let index = 0; index < LOANS; index++) {
    const position = (index * ORIGINATION_MONTHS) / LOANS;
    const month = Math.floor(position);
    const { row, risk, amount, term } = application(dice, month >= 9 && month <= 11);
    const id = `L${index + 7001}`;
    const history = repayment(dice, risk, Math.min(MONTHS_FOLLOWED, LAST_MONTH - month));
    let paid = 0;
    for (const [at, days] of history.entries()) {
      if (days === 0) paid = at + 1;
      performance.push({
        loan_id: id,
        report_month: isoDay(2025, month + at + 1, 1),
        months_on_book: at + 1,
        days_past_due: days,
        balance: Math.round(amount * (1 - paid / term)),
      });
    }
    applications.push({
      loan_id: id,
      origination_date: isoDay(2025, month, 1 + Math.floor((position - month) * 28)),
      ...row,
      default_flag: Number(history.some((days) => days >= DEFAULT_DAYS)),
    });
  }
  return { applications, performance };
}

/** `risk` is the log of the odds of missing a payment in a month. */
function application(dice: Dice, brokerPush: boolean): { row: Row; risk: number; amount: number; term: number } {
  const channel = dice.pick({ Online: 48, Branch: 34, Broker: brokerPush ? 95 : 16 });
  const age = clamp(Math.round(dice.normal(41, 11)), 21, 72);
  const standing = dice.normal((age - 41) / 45 - (channel === 'Broker' ? 0.3 : 0) - (brokerPush ? 0.3 : 0), 1);
  const score = clamp(Math.round(dice.normal(690 + 52 * standing, 22)), 480, 850);
  const income = roundTo(54_000 * Math.exp(dice.normal(0.15 * standing, 0.38)), 500);
  const incomeStated = dice.chance(0.93);
  const amount = clamp(roundTo(income * 0.2 * Math.exp(dice.normal(0, 0.5)), 500), 1500, 50_000);
  const term = Number(dice.pick({ 24: 20, 36: 45, 48: 15, 60: amount > 15_000 ? 50 : 12 }));
  const debt = clamp(dice.normal(0.28 - 0.02 * standing, 0.11), 0.02, 0.65);
  const purpose = dice.pick({
    'Debt consolidation': 38,
    'Home improvement': 20,
    Car: 18,
    Medical: 8,
    Education: 7,
    'Small business': 9,
  });
  const housing = dice.pick({ Rent: age < 35 ? 62 : 32, Mortgage: 42, Own: age > 50 ? 32 : 9 });
  const employed = clamp(Math.round(Math.exp(dice.normal(1.5 + 0.15 * standing, 0.8))) - 1, 0, age - 19);
  const surprises =
    (incomeStated ? 0 : 0.6) + (purpose === 'Small business' ? 0.55 : 0) + (housing === 'Rent' ? 0.25 : 0);
  const row = {
    channel,
    purpose,
    age,
    housing,
    years_employed: dice.chance(0.05) ? null : employed,
    annual_income: incomeStated ? income : null,
    debt_to_income: debt.toFixed(2),
    credit_utilization: clamp(dice.normal(0.42 - 0.13 * standing, 0.19), 0, 1).toFixed(2),
    past_late_payments: Math.max(0, Math.round(dice.normal(-0.3 - 0.8 * standing, 1.1))),
    credit_score: score,
    loan_amount: amount,
    term_months: term,
    interest_rate: clamp(dice.normal(0.115 - (score - 690) * 0.0005, 0.008), 0.045, 0.26).toFixed(3),
  };
  return { row, risk: -4.1 - 0.8 * standing + 3.6 * (debt - 0.28) + surprises + (brokerPush ? 0.2 : 0), amount, term };
}

/** Days past due at each month's end. The further behind, the less likely to catch up; reports end at a default. */
function repayment(dice: Dice, risk: number, months: number): number[] {
  const history: number[] = [];
  let behind = 0;
  while (history.length < months && behind < DEFAULT_DAYS) {
    const slips = behind === 0 ? risk : 0.3 * (risk + 3) + behind / 45;
    behind = dice.chance(1 / (1 + Math.exp(-slips))) ? behind + 30 : 0;
    history.push(behind);
  }
  return history;
}

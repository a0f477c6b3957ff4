import { clamp, isoDay, type Row, roundTo, seededDice } from './dice.ts';

/** Department, title, typical salary in dollars, typical years of experience, bonus as a share of salary, head count. */
const JOBS = [
  ['Engineering', 'Junior Software Engineer', 88_000, 1, 0.04, 9],
  ['Engineering', 'Software Engineer', 118_000, 4, 0.07, 20],
  ['Engineering', 'Senior Software Engineer', 156_000, 8, 0.1, 17],
  ['Engineering', 'Staff Engineer', 198_000, 13, 0.15, 6],
  ['Engineering', 'Principal Engineer', 242_000, 18, 0.2, 2],
  ['Engineering', 'Engineering Manager', 192_000, 13, 0.15, 4],
  ['Data', 'Data Analyst', 86_000, 3, 0.05, 6],
  ['Data', 'Data Scientist', 138_000, 6, 0.09, 6],
  ['Product', 'Product Manager', 146_000, 8, 0.12, 6],
  ['Product', 'Product Designer', 116_000, 6, 0.07, 5],
  ['Sales', 'Account Executive', 92_000, 6, 0.42, 8],
  ['Sales', 'Sales Director', 168_000, 15, 0.5, 1.5],
  ['Support', 'Support Specialist', 58_000, 3, 0.03, 8],
] as const;

/** City, the level of pay there, and head count. */
const LOCATIONS = [
  ['San Francisco', 1.24, 17],
  ['New York', 1.16, 16],
  ['Austin', 1, 13],
  ['Toronto', 0.84, 10],
  ['London', 0.9, 14],
  ['Berlin', 0.78, 13],
  ['Singapore', 0.86, 7],
  ['Bangalore', 0.4, 10],
] as const;

const STAFF = 1500;
/** 31 December 2026, as a day of January 2026. */
const LAST_DAY = 365;

/**
 * A software company's pay. To be found: title, city and experience set the salary, sales lives on bonuses, newer hires
 * are paid more for the same work, and the underpaid and those on project Orion leave more often.
 */
export function staffPay(): Row[] {
  const dice = seededDice(0.1861);
  return Array.from({ length: STAFF }, (_, index) => {
    const [department, title, typicalPay, typicalYears, bonusShare] = dice.pickBy(JOBS, (job) => job[5]);
    const [location, payLevel] = dice.pickBy(LOCATIONS, (place) => place[2]);
    const years = clamp(Math.round(dice.normal(typicalYears, 1 + typicalYears / 5)), 0, 35);
    const daysHere = dice.between(20, 365 * clamp(years, 1, 9));
    const education = dice.pick({ Bachelor: 56, Master: 30, PhD: title === 'Data Scientist' ? 35 : 4, Diploma: 10 });
    const rating = clamp(Math.round(dice.normal(3.3, 0.85)), 1, 5);
    const project = dice.pick({ Apollo: 30, Borealis: 22, Cascade: 19, Meridian: 16, Orion: 13 });
    const luck = dice.normal(0, 0.055) - (0.012 * daysHere) / 365 + 0.03;
    const merit =
      0.016 * (years - typicalYears) +
      0.02 * (rating - 3) +
      { Diploma: -0.03, Bachelor: 0, Master: 0.03, PhD: 0.07 }[education];
    const salary = roundTo(typicalPay * payLevel * Math.exp(merit + luck), 100);
    const leaving = -2.35 - 11 * luck + (project === 'Orion' ? 1.1 : 0) + (rating < 3 ? 0.7 : 0);
    // Nobody is rated, or gets a bonus, in their first half year.
    const isNew = daysHere < 180;
    return {
      employee_code: `ST-${String(index + 1).padStart(4, '0')}`,
      department,
      job_title: title,
      location,
      project_name: project,
      work_mode: dice.pick({ Office: 30, Hybrid: 45, Remote: department === 'Sales' ? 10 : 28 }),
      education: dice.chance(0.04) ? null : education,
      years_experience: years,
      hire_date: isoDay(2026, 0, LAST_DAY - daysHere),
      salary,
      bonus: isNew ? null : roundTo(salary * bonusShare * Math.max(0, dice.normal((rating - 1) / 2.3, 0.15)), 50),
      performance_rating: isNew ? null : rating,
      resigned: dice.chance(1 / (1 + Math.exp(-leaving))) ? 'yes' : 'no',
    };
  });
}

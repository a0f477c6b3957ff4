import type { Language } from '../protocol/language.ts';
import type { Grain } from '../protocol/period.ts';
import type { DatePart, DurationUnit } from '../protocol/query.ts';

/** The same words in every language. */
export type Words = Record<Language, string>;

export const UNIT_WORDS: Record<Grain | DurationUnit, Words> = {
  year: { en: 'year', zh: '年' },
  quarter: { en: 'quarter', zh: '季度' },
  month: { en: 'month', zh: '月' },
  week: { en: 'week', zh: '周' },
  day: { en: 'day', zh: '天' },
  hour: { en: 'hour', zh: '小时' },
  minute: { en: 'minute', zh: '分钟' },
  second: { en: 'second', zh: '秒' },
};

export const PART_WORDS: Record<DatePart, Words> = {
  weekday: { en: 'weekday', zh: '星期' },
  monthOfYear: { en: 'month', zh: '月份' },
  quarterOfYear: { en: 'quarter', zh: '季度' },
  dayOfMonth: { en: 'day of month', zh: '日' },
  hourOfDay: { en: 'hour', zh: '小时' },
};

export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** "A, B and C". */
export function listOf(items: string[], language: Language, joiner: 'and' | 'or' = 'and'): string {
  if (items.length < 2) return items.join('');
  const [comma, last] = language === 'zh' ? ['、', joiner === 'and' ? '和' : '或'] : [', ', ` ${joiner} `];
  return `${items.slice(0, -1).join(comma)}${last}${items.at(-1)}`;
}

export function ordinal(number: number): string {
  const isTeen = Math.floor(number / 10) % 10 === 1;
  return `${number}${(!isTeen && ['th', 'st', 'nd', 'rd'][number % 10]) || 'th'}`;
}

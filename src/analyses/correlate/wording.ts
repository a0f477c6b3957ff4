import type { Language } from '../../protocol/language.ts';
import { counted, whole } from '../describe/prose.ts';

/** From this size on, a correlation is weak, moderate, strong and very strong. */
const STRENGTHS = [0.1, 0.3, 0.6, 0.85];

function strengthOf(r: number): number {
  return STRENGTHS.filter((threshold) => Math.abs(r) >= threshold).length;
}

/** Two decimals, or more where they would make an imperfect correlation look perfect. */
export function coefficient(r: number): string {
  const digits = Math.abs(r) >= 0.995 && Math.abs(r) < 0.99995 ? 4 : 2;
  return (Number(r.toFixed(digits)) + 0).toFixed(digits);
}

const en = {
  other: 'with',
  reading: (columns?: string, by?: string) =>
    `Pearson correlation of ${columns ?? 'all numeric columns'}${by ? `, overall and by ${by}` : ''}`,
  readingAgainst: (column: string) => `Pearson correlation of ${column} with each other numeric column`,
  tooFew: (table: string, measures: string) =>
    `A correlation needs two numeric columns, and ${table} has ${measures ? `only ${measures}` : 'none'}.`,
  undefinedFor: (names: string) =>
    `No correlation can be computed for ${names}: it needs at least 3 rows in which both values are present and vary.`,
  pair: (a: string, b: string, r: number, rows: number) => {
    const strength = ['', 'a weak', 'a moderate', 'a strong', 'a very strong'][strengthOf(r)];
    const kind = strength ? `${strength} ${r > 0 ? 'positive' : 'negative'}` : 'almost no linear';
    return `${a} and ${b} have ${kind} correlation (r = ${coefficient(r)}, over ${counted(rows, 'row')}).`;
  },
  chance: 'With this few rows, that could be chance.',
  groups: (by: string, low: string, high: string) => `By ${by}, it ranges from ${low} to ${high}.`,
  inGroup: (r: number, group: string) => `${coefficient(r)} (${group})`,
  between: (a: string, b: string, r: number) => `${a} and ${b} (r = ${coefficient(r)})`,
  strongest: (pair: string) => `The strongest correlation is between ${pair}.`,
  strongestWith: (column: string, other: string) => `${column} correlates most strongly with ${other}.`,
  next: (pairs: string[]) => `Next: ${pairs.join('; ')}.`,
  allWeak: 'Even that is weak.',
  leftOut: (names: string) => `Left out for having too few values, or only one: ${names}.`,
  incomplete: (rows: number) => `Left out: ${counted(rows, 'row')} where either value is missing.`,
  pairwise: 'Each pair uses the rows in which both values are present.',
  cut: (shown: number, total: number) =>
    `Only the first ${shown} of ${total} numeric columns are compared; name the columns to compare others.`,
  byNeedsPair: 'A correlation by group needs exactly two columns.',
};

const zh: typeof en = {
  other: '对比列',
  reading: (columns, by) => `${columns ?? '所有数值列'}的皮尔逊相关系数${by ? `（整体及按${by}分组）` : ''}`,
  readingAgainst: (column) => `${column}与其他各数值列的皮尔逊相关系数`,
  tooFew: (table, measures) => `计算相关性需要两个数值列，而 ${table} ${measures ? `只有${measures}` : '没有数值列'}。`,
  undefinedFor: (names) => `无法计算${names}的相关系数：至少需要 3 行两个值都存在且有变化的数据。`,
  pair: (a, b, r, rows) => {
    const strength = ['', '弱', '中等', '强', '极强'][strengthOf(r)];
    const kind = strength ? `呈${strength}${r > 0 ? '正' : '负'}相关` : '几乎没有线性相关';
    return `${a}与${b}${kind}（r = ${coefficient(r)}，共 ${whole(rows)} 行）。`;
  },
  chance: '行数较少，这可能只是偶然。',
  groups: (by, low, high) => `按${by}分组，相关系数从 ${low}到 ${high}不等。`,
  inGroup: (r, group) => `${coefficient(r)}（${group}）`,
  between: (a, b, r) => `${a}与${b}（r = ${coefficient(r)}）`,
  strongest: (pair) => `相关性最强的是${pair}。`,
  strongestWith: (column, other) => `与${column}相关性最强的是${other}。`,
  next: (pairs) => `其次是${pairs.join('、')}。`,
  allWeak: '即便如此，相关性也很弱。',
  leftOut: (names) => `以下列的值太少或没有变化，未参与计算：${names}。`,
  incomplete: (rows) => `已排除任一值缺失的 ${whole(rows)} 行。`,
  pairwise: '每一对列只使用两个值都存在的行。',
  cut: (shown, total) => `共有 ${total} 个数值列，这里只比较了前 ${shown} 个；如需比较其他列，请指明列名。`,
  byNeedsPair: '分组计算相关性需要正好两列。',
};

export const CORRELATION_WORDS: Record<Language, typeof en> = { en, zh };

export function isWeak(r: number): boolean {
  return strengthOf(r) < 2;
}

import type { NumberColumn } from '../../numerics/design-matrix.ts';
import { momentsOf } from '../../numerics/moments.ts';
import { type Column, ownColumns } from '../../protocol/catalog.ts';
import { isNumeric, isTemporal } from '../../query/schema.ts';
import { groupLabel } from '../chart/encoder.ts';
import { whole } from '../describe/prose.ts';
import { indicator, isCategorical, levelsOf } from '../inference/levels.ts';
import type { Observed } from '../inference/observations.ts';
import type { Study } from '../inference/study.ts';

/** One coefficient: a number's slope, or one value of a category against its baseline. */
export type Term = {
  column: Column;
  name: string;
  values: NumberColumn;
  /** The step that compares it fairly with other terms: a standard deviation, or from no to yes. */
  step: number;
  level?: { label: string; baseline: string };
};

export const DAYS_PER_YEAR = 365.25;

const MAX_LEVELS = 100;
const MAX_DEFAULT_LEVELS = 20;
const MAX_DEFAULT_FEATURES = 50;
const MAX_TERMS = 300;
/** A fit takes rows times terms squared. */
const MAX_WORK = 4e9;

/** With no features named: the numbers and short categories that would not cost many rows. */
export function defaultFeatures(study: Study, target: Column): Column[] {
  const others = ownColumns(study.table).filter((column) => column !== target);
  const isUsable = ({ role, stats }: Column): boolean =>
    stats.missing <= stats.present / 4 &&
    (role === 'measure' || role === 'flag' || (role === 'category' && stats.distinct <= MAX_DEFAULT_LEVELS));
  const used = others.filter(isUsable).slice(0, MAX_DEFAULT_FEATURES);
  const unused = study.list(others.filter((column) => !used.includes(column)));
  if (unused) study.note(`Not used unless you name them: ${unused}.`, `未使用（如需使用请指明）：${unused}。`);
  return used;
}

/** How many rows a fit of these features can afford. */
export function rowBudget(features: Column[]): number {
  const terms = features.reduce(
    (sum, column) => sum + (isCategorical(column) ? Math.min(MAX_LEVELS, column.stats.distinct) : 1),
    1,
  );
  return Math.max(10_000, Math.min(1_000_000, Math.floor(2e7 / terms), Math.floor(MAX_WORK / terms ** 2)));
}

function termsOfFeature(study: Study, feature: Observed): Term[] {
  const { column } = feature;
  const { name, type, role } = column;
  if (isCategorical(column)) {
    const [first, ...levels] = levelsOf(feature);
    if (levels.length >= MAX_LEVELS) {
      const [shown, count] = [study.names([column]), whole(levels.length + 1)];
      study.cannot(
        `${shown} has ${count} different values, too many to give each a coefficient.`,
        `${shown}有 ${count} 个不同的值，太多，无法逐一估计系数。`,
      );
    }
    const baseline = groupLabel(first?.cell ?? null, column, study.language);
    return levels.map((level) => {
      const label = groupLabel(level.cell, column, study.language);
      const term = study.say(`${name}: ${label} vs ${baseline}`, `${name}：${label} 对比 ${baseline}`);
      return { column, name: term, values: indicator(feature, level), step: 1, level: { label, baseline } };
    });
  }
  const values = isTemporal(type) ? feature.values.map((days) => days / DAYS_PER_YEAR) : feature.values;
  const { m2 } = momentsOf(values);
  if (!m2) return [];
  if (isTemporal(type))
    return [
      {
        column,
        name: study.say(`${name} (years since 1970)`, `${name}（自 1970 年起的年数）`),
        values,
        step: Math.sqrt(m2),
      },
    ];
  if (role !== 'flag') return [{ column, name, values, step: Math.sqrt(m2) }];
  const label = groupLabel(column.yes ?? true, column, study.language);
  const level = { label, baseline: study.say('the others', '其他') };
  return [{ column, name: isNumeric(type) || type === 'boolean' ? name : `${name}: ${label}`, values, step: 1, level }];
}

export function termsOf(study: Study, features: Observed[]): Term[] {
  const terms = features.flatMap((feature) => termsOfFeature(study, feature));
  const constant = features
    .map(({ column }) => column)
    .filter((column) => !terms.some((term) => term.column === column));
  if (!terms.length) {
    const names = study.names(constant);
    study.cannot(
      `${names} never ${constant.length > 1 ? 'vary' : 'varies'} in these rows, so nothing can be fitted.`,
      `${names}在这些行中没有变化，无法拟合。`,
    );
  }
  if (constant.length)
    study.note(
      `Left out for having only one value: ${study.list(constant)}.`,
      `只有一个取值，未纳入模型：${study.list(constant)}。`,
    );
  if (terms.length > MAX_TERMS)
    study.cannot(
      `That would take more than ${MAX_TERMS} coefficients. Name fewer features.`,
      `系数将超过 ${MAX_TERMS} 个，请减少自变量。`,
    );
  return terms;
}

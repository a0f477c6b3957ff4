import { type Column, ownColumns } from '../../protocol/catalog.ts';
import type { Language } from '../../protocol/language.ts';
import { Problem } from '../../protocol/problem.ts';
import { isNumeric } from '../../query/schema.ts';
import { listed, whole } from '../describe/prose.ts';
import type { Subject } from '../describe/subject.ts';
import type { Feature } from './bins.ts';
import { MAX_CATEGORIES } from './pre-bins.ts';
import { speaker } from './wording.ts';

export type FeatureChoice = { features?: string[]; exclude?: string[]; categorical?: string[] };

/** An integer code with more values than this identifies rows rather than describing them. */
const MAX_CODES = 50;

export function canBeBinned({ type }: Column): boolean {
  return isNumeric(type) || type === 'text' || type === 'boolean';
}

function describesRows(column: Column): boolean {
  const { role, stats } = column;
  if (!canBeBinned(column) || role === 'time' || role === 'text') return false;
  return role !== 'id' || (stats.distinct <= MAX_CODES && stats.distinct < stats.present);
}

export function featureOf(subject: Subject, column: Column, categorical: string[] = []): Feature {
  const { name, type, role } = column;
  if (canBeBinned(column)) {
    const isCode = role === 'id' || categorical.some((one) => subject.column(one) === column);
    return { name, type, numeric: type === 'decimal' || (type === 'integer' && !isCode) };
  }
  throw new Problem({
    code: 'cannot_bin',
    message: speaker(subject.language)(
      `"${name}" holds neither numbers nor categories, so it cannot be binned.`,
      `“${name}”既不是数值也不是类别，无法分箱。`,
    ),
    candidates: subject.table.columns.filter(describesRows).map((one) => one.name),
  });
}

/** The named features, or else every column but `reserved`, ids, dates and free text, which are `passedOver`. */
export function chooseFeatures(
  subject: Subject,
  { features, exclude = [], categorical }: FeatureChoice,
  reserved: (string | undefined)[],
): { features: Feature[]; passedOver: string[] } {
  const barred = [...exclude, ...reserved].flatMap((name) => (name === undefined ? [] : [subject.column(name)]));
  const named = features?.length ? [...new Set(features.map((name) => subject.column(name)))] : undefined;
  const columns = (named ?? ownColumns(subject.table)).filter((column) => !barred.includes(column));
  const chosen = named ? columns : columns.filter(describesRows);
  if (!chosen.length) {
    const { name } = subject.table;
    const message = speaker(subject.language)(`No column of ${name} is left to analyse.`, `${name} 中没有可分析的列。`);
    throw new Problem({ code: 'no_features', message });
  }
  return {
    features: chosen.map((column) => featureOf(subject, column, categorical)),
    passedOver: columns.filter((column) => !chosen.includes(column)).map(({ name }) => name),
  };
}

export function unbinnable(names: string[], language: Language): Problem {
  return new Problem({ code: 'over_limit', message: tooManyCategories(names, language) });
}

export function tooManyCategories(names: string[], language: Language): string {
  return speaker(language)(
    `Too many categories to bin (the limit is ${whole(MAX_CATEGORIES)}): ${listed(names, language)}.`,
    `类别过多，无法分箱（上限 ${whole(MAX_CATEGORIES)} 个）：${listed(names, language)}。`,
  );
}

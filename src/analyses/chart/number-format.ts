import type { ResultColumn } from '../../protocol/answer.ts';
import type { Language } from '../../protocol/language.ts';
import { largestMagnitude } from './variable.ts';

/** Vega expressions that shorten large tick labels. They are constants: no user's text goes into one. */
const SHORT_LABELS: Record<Language, string> = {
  en: "abs(datum.value) < 1e3 ? format(datum.value, '~r') : replace(format(datum.value, '.12~s'), 'G', 'B')",
  zh: "abs(datum.value) >= 1e8 ? format(datum.value / 1e8, '.12~r') + '亿' : abs(datum.value) >= 1e4 ? format(datum.value / 1e4, '.12~r') + '万' : format(datum.value, ',~r')",
};

export function shortLabels(language: Language): { labelExpr: string } {
  return { labelExpr: SHORT_LABELS[language] };
}

/** How an axis or a legend labels these numbers. */
export function numberGuide(values: number[], format: ResultColumn['format'], language: Language): object {
  if (format === 'percent') return { format: '.2~%' };
  const whole = values.every(Number.isInteger) ? { tickMinStep: 1 } : {};
  if (format === 'plain') return { ...whole, format: '~f' };
  return largestMagnitude(values) >= 2e4 ? shortLabels(language) : { ...whole, format: ',~r' };
}

/** How a tooltip writes these numbers. */
export function tooltipFormat(values: number[], format: ResultColumn['format']): string {
  if (format === 'percent') return '.2~%';
  if (format === 'plain') return '~f';
  return largestMagnitude(values) >= 100 ? ',.2~f' : '.4~r';
}

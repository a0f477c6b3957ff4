import type { Language } from '../../protocol/language.ts';
import { claim } from './encoder.ts';
import type { Plan } from './plan-chart.ts';
import { isCount, largestMagnitude, numbersOf, type Row, toNumber, type Variable } from './variable.ts';
import { CHART_WORDS } from './wording.ts';

/** A plan with one axis and one value, and its rows. With `ownScales`, each panel is a measure on a scale of its own. */
export type Drawing = Omit<Plan, 'x' | 'values'> & {
  x: Variable;
  value: Variable;
  rows: Row[];
  /** The result's own measures that `value` stands for. */
  measures: Variable[];
  /** The made-up variable that names the measure of each row. */
  folded?: Variable;
  ownScales?: boolean;
};

const MAX_MEASURES = 8;
/** A series this many times smaller than another would lie flat beside it. */
const MAX_SCALE_RATIO = 8;

function shareScale(measures: Variable[], rows: Row[]): boolean {
  const units = new Set(measures.map(({ format, expr }) => (format === 'percent' ? format : isCount(expr))));
  const sizes = measures.map((measure) => largestMagnitude(numbersOf(rows, measure))).filter((size) => size > 0);
  return units.size === 1 && Math.max(...sizes) <= MAX_SCALE_RATIO * Math.min(...sizes);
}

/** Turns several measures into one, told apart by the axis, by colour or by panel: whichever is free and fair. */
export function foldMeasures({ values, x, ...plan }: Plan, rows: Row[], language: Language): Drawing | undefined {
  const [first] = values;
  if (!first) return undefined;
  const measures = values.slice(0, x ? MAX_MEASURES : undefined);
  const together = shareScale(measures, rows);
  const place = !x ? 'x' : together && !plan.color ? 'color' : plan.facet ? undefined : 'facet';
  if (x && (measures.length === 1 || !place || plan.type === 'pie' || plan.type === 'heatmap')) {
    return { ...plan, x, value: first, rows, measures: [first] };
  }
  const percents = measures.filter(({ format }) => format === 'percent');
  const mixed = percents.length > 0 && percents.length < measures.length;
  if (mixed && !x) return undefined;

  // Panels share one axis format, so percents among other numbers are drawn out of 100, and their panel says so.
  const used = new Set<string>();
  const parts = measures.map((measure) => {
    const scaled = mixed && percents.includes(measure);
    return { measure, factor: scaled ? 100 : 1, name: claim(used, scaled ? `${measure.name} (%)` : measure.name) };
  });
  const long = rows.flatMap((row) =>
    parts.map(({ measure, factor, name }) => {
      const amount = toNumber(row[measure.index]);
      return [...row, name, amount === null ? null : amount * factor];
    }),
  );
  const index = rows[0]?.length ?? 0;
  const words = CHART_WORDS[language];
  const expr = { kind: 'literal', value: '' } as const;
  const folded: Variable = {
    name: words.measure,
    type: 'text',
    kind: 'dimension',
    nature: 'category',
    expr,
    sources: [],
    index,
  };
  const value: Variable = {
    ...first,
    name: words.value,
    expr,
    format: mixed ? undefined : first.format,
    index: index + 1,
  };
  const drawing = { ...plan, x: x ?? folded, value, rows: long, measures, folded };
  if (place === 'facet') return { ...drawing, facet: folded, ownScales: !together, layout: plan.layout };
  return place === 'color' ? { ...drawing, color: folded } : drawing;
}

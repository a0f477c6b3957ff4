import type { Expr } from '../../protocol/query.ts';
import { isAggregated, same } from '../expressions.ts';
import type { Intent, Noun } from '../intent.ts';
import type { Schema } from '../lexicon/schema.ts';
import { namesRows } from '../lexicon/table-traits.ts';
import type { Scene } from '../scene.ts';
import { isContinuous, isTime } from '../term-facts.ts';
import { AIM_WORDS } from '../words/column-names.ts';
import { distinctNouns, isBareMeasure, isTemporal } from './intent-parts.ts';

/** A question's nouns, by the part that each could play in a picture. */
export type PictureParts = {
  nouns: Noun[];
  /** The aggregates. */
  figures: Noun[];
  /** The bare numbers. */
  numbers: Noun[];
  /** The bare numbers that can run along an axis. */
  continuous: Noun[];
  categories: Noun[];
  isTimed: boolean;
  /** A picture was asked for, outright or by setting two things against each other. */
  isDrawn: boolean;
};

/** Rows, or a column that only tells them apart. */
export function isRow(schema: Schema, { expr }: Noun): boolean {
  return !expr || (namesRows(schema, expr) && !isTime(schema, expr));
}

export function picturePartsOf(intent: Intent, { schema, cues }: Scene): PictureParts {
  const isScatter = intent.chart?.type === 'scatter';
  const nouns = distinctNouns([...intent.outputs, ...intent.groups]);
  const figures = nouns.filter(({ expr }) => isAggregated(expr));
  const numbers = nouns.filter(
    ({ expr }) => isBareMeasure(schema, expr) || (isScatter && schema.column(expr)?.role === 'time'),
  );
  const isChannel = (expr: Expr): boolean => same(expr, intent.chart?.color) || same(expr, intent.chart?.facet);
  const continuous = numbers.filter(
    ({ expr }) => expr && (isScatter || isContinuous(schema, expr)) && !isChannel(expr),
  );
  const categories = nouns.filter(
    (noun) => !isRow(schema, noun) && !figures.includes(noun) && !continuous.includes(noun),
  );
  const isTimed = categories.some((noun) => isTemporal(schema, noun));
  const isOpposed = intent.opposed === true || cues.has('compare');
  // A target is set against its figure, however few values it has.
  const hasAim = numbers.some(({ expr }) => schema.mentions(schema.column(expr)?.name ?? '', AIM_WORDS));
  const isPairWithCategory = !hasAim && numbers.length > continuous.length && numbers.length + figures.length === 2;
  const isDrawn = intent.chart !== undefined || intent.distribution === true || (isOpposed && isPairWithCategory);
  return { nouns, figures, numbers, continuous, categories, isTimed, isDrawn };
}

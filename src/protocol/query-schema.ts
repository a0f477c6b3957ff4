import { z } from 'zod';
import type { Relationship } from './catalog.ts';
import { CHART_TYPES, type ChartRequest } from './chart.ts';
import { GRAINS, type Period } from './period.ts';
import type { Condition, Expr, Query } from './query.ts';

// Strict throughout: a misspelt key that was dropped would change the answer in silence.
function node<const Kind extends string, Shape extends z.ZodRawShape>(kinds: Kind | Kind[], shape: Shape) {
  return z.strictObject({ kind: z.literal([kinds].flat() as Kind[]), ...shape });
}

/** zod calls a lazy schema's getter again and again while it converts to JSON Schema. */
function lazy<Schema extends z.ZodType>(build: () => Schema): z.ZodLazy<Schema> {
  let schema: Schema | undefined;
  return z.lazy(() => (schema ??= build()));
}

const scalar = z.union([z.string(), z.number(), z.boolean()]);
const grain = z.enum(GRAINS);
const direction = z.enum(['asc', 'desc']);
const isoMoment = z.string().regex(/^\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d)?)?$/, 'Expected a date such as 2024-03-01');

export const periodSchema: z.ZodType<Period> = lazy(() =>
  z.discriminatedUnion('kind', [
    node('calendar', { grain, start: isoMoment }),
    node('fiscal', { year: z.int().min(1).max(9999), quarter: z.int().min(1).max(4).optional() }),
    node('relative', { grain, offset: z.int(), toDate: z.boolean().optional() }),
    node('trailing', { grain, count: z.int().min(1) }),
    node('range', { from: periodSchema.optional(), to: periodSchema.optional() }),
    node(['before', 'after'], { period: periodSchema }),
  ]),
);

export const exprSchema: z.ZodType<Expr> = lazy(() =>
  z.discriminatedUnion('kind', [
    node('column', { table: z.string(), column: z.string() }),
    node('literal', { value: scalar }),
    node('today', {}),
    node('arithmetic', { op: z.enum(['+', '-', '*', '/']), left: exprSchema, right: exprSchema }),
    node('coalesce', { of: exprSchema, fallback: exprSchema }),
    node('number', { of: exprSchema }),
    node('period', { grain, of: exprSchema }),
    node('part', {
      part: z.enum(['weekday', 'monthOfYear', 'quarterOfYear', 'dayOfMonth', 'hourOfDay']),
      of: exprSchema,
    }),
    node('duration', {
      unit: z.enum(['second', 'minute', 'hour', 'day', 'week', 'month', 'year']),
      from: exprSchema,
      to: exprSchema,
    }),
    node('bin', { of: exprSchema, width: z.number().positive(), origin: z.number().optional() }),
    node('label', {
      branches: z.array(z.strictObject({ when: conditionSchema, label: scalar })).min(1),
      otherwise: scalar.optional(),
    }),
    node('subquery', { query: querySchema }),
    node('rate', { table: z.string(), when: conditionSchema }),
    node('aggregate', {
      fn: z.enum(['count', 'countDistinct', 'sum', 'mean', 'median', 'percentile', 'min', 'max', 'stddev', 'variance']),
      of: exprSchema.optional(),
      table: z.string().optional(),
      where: conditionSchema.optional(),
      percentile: z.number().min(0).max(1).optional(),
    }),
    node('window', {
      fn: z.enum(['share', 'rank', 'running', 'moving', 'change', 'growth', 'zscore', 'mean']),
      of: exprSchema,
      per: z.array(exprSchema).optional(),
      along: exprSchema.optional(),
      size: z.int().min(1).optional(),
      lag: grain.optional(),
      direction: direction.optional(),
    }),
  ]),
);

export const conditionSchema: z.ZodType<Condition> = lazy(() =>
  z.discriminatedUnion('kind', [
    node('compare', { op: z.enum(['=', '!=', '<', '<=', '>', '>=']), left: exprSchema, right: exprSchema }),
    node('between', { of: exprSchema, low: exprSchema, high: exprSchema }),
    node('in', { of: exprSchema, values: z.array(scalar) }),
    node('inQuery', { of: exprSchema, query: querySchema }),
    node('match', { mode: z.enum(['contains', 'starts', 'ends']), of: exprSchema, text: z.string() }),
    node('missing', { of: exprSchema }),
    node('during', { of: exprSchema, period: periodSchema }),
    node('exists', { table: z.string(), where: conditionSchema.optional() }),
    node(['and', 'or'], { conditions: z.array(conditionSchema) }),
    node('not', { condition: conditionSchema }),
  ]),
);

const keyColumns = z.strictObject({ table: z.string(), columns: z.array(z.string()).min(1) });

const relationship: z.ZodType<Relationship> = z
  .strictObject({ from: keyColumns, to: keyColumns, origin: z.enum(['declared', 'inferred', 'taught']) })
  .refine(({ from, to }) => from.columns.length === to.columns.length, 'Both sides need the same number of columns');

const field = z.strictObject({ expr: exprSchema, name: z.string().min(1).optional(), hidden: z.boolean().optional() });

export const querySchema: z.ZodType<Query> = lazy(() =>
  z.strictObject({
    from: z.union([z.string(), querySchema]),
    via: z.array(relationship).optional(),
    unpivot: z
      .strictObject({ columns: z.array(z.string()).min(1), nameAs: z.string().min(1), valueAs: z.string().min(1) })
      .optional(),
    filters: z.array(conditionSchema).optional(),
    dimensions: z.array(field).optional(),
    measures: z.array(field).optional(),
    having: z.array(conditionSchema).optional(),
    keep: z.array(conditionSchema).optional(),
    distinct: z.boolean().optional(),
    order: z.array(z.strictObject({ by: exprSchema, direction })).optional(),
    limit: z
      .strictObject({
        count: z.int().min(0),
        offset: z.int().min(0).optional(),
        ties: z.boolean().optional(),
        per: z.array(exprSchema).optional(),
        pick: z.enum(['last', 'random']).optional(),
      })
      .optional(),
  }),
);

export const chartRequestSchema: z.ZodType<ChartRequest> = z
  .strictObject({
    type: z.enum(CHART_TYPES),
    x: exprSchema,
    y: exprSchema,
    color: exprSchema,
    size: exprSchema,
    facet: exprSchema,
    layout: z.enum(['stacked', 'grouped']),
    orientation: z.enum(['horizontal', 'vertical']),
  })
  .partial();

import type { Query } from '../protocol/query.ts';
import { nodesOf } from './expressions.ts';
import type { Schema } from './lexicon/schema.ts';
import type { Reading } from './read.ts';

type Call = Extract<Reading, { outcome: 'call' }>;

/** Signs that a plan which accounts for every word may still not be what was meant. None is a word of any schema. */
export function signsOfDoubt(best: Call, readings: Reading[], schema: Schema) {
  const { tags } = best.path;
  const query = (best.call.args.query ?? {}) as Partial<Query>;
  const nodes = nodesOf([query.filters, query.dimensions, query.measures, query.having]);
  const count = (test: (node: (typeof nodes)[number]) => boolean): number => Math.min(2, nodes.filter(test).length);
  const named = tags.filter(({ table }) => table !== undefined);
  const meanings = tags.flatMap((tag) => tag.meanings);
  const via = query.via ?? [];
  const root = typeof query.from === 'string' ? query.from : undefined;
  const rival = readings.find((other) => other.outcome === 'call' && JSON.stringify(other.call) !== JSON.stringify(best.call) && other.path.tables.toSorted().join() !== best.path.tables.toSorted().join());
  const many = schema.tables.length > 1 ? 1 : 0;
  const strain = Math.min(2, named.reduce((sum, { cost }) => sum + (cost > 0.3 ? cost : 0), 0));
  return {
    strain,
    strainAmongTables: strain * many,
    tables: Math.log2(schema.tables.length),
    oddity: Math.max(0, best.oddity),
    detour: best.cost - (readings[0]?.cost ?? 0),
    closeRival: rival ? 1 : 0,
    fanOuts: root === undefined ? 0 : Math.min(2, via.filter(({ from }) => from.table !== root && !schema.determines(root, from.table)).length),
    joins: Math.min(3, via.length),
    verbs: Math.min(2, meanings.filter(({ kind }) => kind === 'relating').length),
    namedVerbs: Math.min(2, meanings.filter((meaning) => 'verbal' in meaning && meaning.verbal).length),
    length: Math.max(0, meanings.length - 5),
    skipped: Math.min(2, tags.filter((tag) => tag.meanings.length === 0 && tag.cost > 0.6).length),
    bareExists: count((node) => node.kind === 'exists' && !node.where),
    subqueries: count(({ kind }) => kind === 'inQuery'),
    textAsNumber: count(({ kind }) => kind === 'number'),
    distinctCounts: best.intent.distinct ? 0 : count((node) => node.kind === 'aggregate' && node.fn === 'countDistinct') * many,
    alternatives: count(({ kind }) => kind === 'or'),
    sentences: tags.slice(0, -2).some(({ links }) => links.includes('stop')) ? 1 : 0,
    generics: Math.min(2, meanings.filter(({ kind }) => kind === 'generic').length),
    followUp: best.followUp ? 1 : 0,
    looseTables: Math.min(2, meanings.filter((meaning) => meaning.kind === 'entity' && meaning.vague).length) * many,
    wholeRows: best.intent.outputs.some(({ expr }) => !expr) && best.intent.outputs.length > 1 ? 1 : 0,
  };
}

import type { Query } from '../protocol/query.ts';
import { nodesOf, same, testedBy } from './expressions.ts';
import type { Schema } from './lexicon/schema.ts';
import { traitsOf } from './lexicon/table-traits.ts';
import type { Call, Reading, Setting } from './read.ts';

/**
 * A logistic model of a plan being wrong though it accounts for every word. The weights were fitted on practice
 * questions and checked on databases left out of the fit. No sign is a word of any schema.
 */
const WEIGHTS = {
  strain: 0.15,
  tables: 0.24,
  smallTables: 0.44,
  oddity: 2,
  detour: 0.86,
  closeRival: 0.79,
  droppedTables: 0.6,
  farFigure: 0.87,
  otherLinks: 1.3,
  verbs: 0.22,
  length: 0.24,
  sentences: -0.22,
  subqueries: 0.34,
  textAsNumber: 1.2,
  distinctCounts: 0.49,
  alternatives: 0.46,
  followUp: -0.43,
};
const BIAS = -3.5;
const RISK = { high: 0.15, some: 0.09 };
/** A plan that needed this much stretching to assemble is wrong about as often as right. */
const MOST_ODDITY = 1;
const MANY_TABLES = 12;

/** high: the user confirms the reading first. some: it is run, but a result with nothing in it is not trusted. */
export type Doubt = 'little' | 'some' | 'high';

export function doubtAbout(best: Call, readings: Reading[], { schema, followsGap }: Setting): Doubt {
  // "Their" after a question that got no answer may mean that question's things.
  const pointsBack = best.path.tags.some(({ links }) => links.some((link) => /^(refer|their|them)$/.test(link)));
  if (best.isStranded || (followsGap && best.followUp && pointsBack)) return 'high';
  const signs = signsOfDoubt(best, readings, schema);
  const score = (Object.keys(WEIGHTS) as (keyof typeof WEIGHTS)[]).reduce(
    (sum, sign) => sum + WEIGHTS[sign] * signs[sign],
    BIAS,
  );
  const risk = 1 / (1 + Math.exp(-score));
  return best.oddity >= MOST_ODDITY || risk > RISK.high ? 'high' : risk > RISK.some ? 'some' : 'little';
}

function signsOfDoubt(best: Call, readings: Reading[], schema: Schema): typeof WEIGHTS {
  const { tags, tables } = best.path;
  const query = (best.call.args.query ?? {}) as Partial<Query>;
  const via = query.via ?? [];
  const nodes = nodesOf([query.filters, query.dimensions, query.measures, query.having]);
  const meanings = tags.flatMap((tag) => tag.meanings);
  const few = <T>(things: T[], test: (thing: T) => boolean): number => Math.min(2, things.filter(test).length);
  const amongTables = Number(schema.tables.length > 1);
  const isJoined = (table: string): boolean => via.some(({ from, to }) => from.table === table || to.table === table);
  const isLookUp =
    via.every(({ to }) => typeof query.from === 'string' && schema.belongsTo(query.from, to.table)) &&
    via.every(({ from }) => typeof query.from === 'string' && schema.belongsTo(query.from, from.table));
  const subjects = tables.length === 0 && typeof query.from === 'string' ? [query.from] : tables;
  const strain = tags.reduce((sum, { table, cost }) => sum + (table !== undefined && cost > 0.3 ? cost : 0), 0);
  return {
    strain: Math.min(2, strain) * amongTables,
    tables: Math.log2(Math.min(schema.tables.length, MANY_TABLES)),
    oddity: Math.max(0, best.oddity),
    detour: Math.max(0, best.path.cost - (readings[0]?.path.cost ?? 0)),
    closeRival: Number(
      readings.some(
        (other) =>
          other.outcome === 'call' &&
          !same(other.call, best.call) &&
          !same(other.path.tables.toSorted(), tables.toSorted()),
      ),
    ),
    droppedTables: few(
      tables,
      (table) => table !== query.from && !isJoined(table) && !JSON.stringify(best.call).includes(JSON.stringify(table)),
    ),
    smallTables: amongTables * Number(subjects.every((table) => !traitsOf(schema, table).isLedger)),
    farFigure: Number(!isLookUp && via.length > 1 && query.measures !== undefined),
    otherLinks: few(
      schema.relationships,
      (link) =>
        !via.includes(link) &&
        link.from.table !== link.to.table &&
        isJoined(link.from.table) &&
        isJoined(link.to.table),
    ),
    verbs: few(meanings, ({ kind }) => kind === 'relating'),
    length: Math.max(0, meanings.length - 5),
    sentences: Number(tags.slice(0, -2).some(({ links }) => links.includes('stop'))),
    subqueries: few(nodes, ({ kind }) => kind === 'inQuery'),
    textAsNumber: few(nodes, ({ kind }) => kind === 'number'),
    distinctCounts: best.intent.distinct
      ? 0
      : few(nodes, (node) => node.kind === 'aggregate' && node.fn === 'countDistinct') * amongTables,
    alternatives: few(nodes, (node) => node.kind === 'or' && testedBy(node) === undefined) * amongTables,
    followUp: Number(best.followUp),
  };
}

import type { Query } from '../protocol/query.ts';
import { same, tablesOf } from './expressions.ts';
import { emptyIntent, type Intent } from './intent.ts';

/**
 * What a question for this query would have asked.
 * Only totals by groups, over one table, come back without loss. They may be sorted, or ranked by one of the totals.
 */
export function intentOfQuery(query: Query): Intent | undefined {
  const { from, filters = [], dimensions = [], measures = [], order = [], limit, ...rest } = query;
  const isPlain =
    Object.values(rest).every((part) => part === undefined || (Array.isArray(part) && part.length === 0)) &&
    measures.length > 0 &&
    measures.every(({ expr }) => expr.kind === 'aggregate' && !expr.where) &&
    dimensions.every(({ hidden }) => !hidden);
  if (
    typeof from !== 'string' ||
    !isPlain ||
    tablesOf([filters, dimensions, measures, order]).some((table) => table !== from)
  )
    return undefined;
  const intent = {
    ...emptyIntent(),
    outputs: measures.map(({ expr }) => ({ expr })),
    groups: dimensions.map(({ expr }) => ({ expr })),
    filters: filters.map((condition) => ({ condition })),
    mentions: [from],
  };
  return limit ? ranked(intent, order, limit) : { ...intent, order };
}

function ranked(
  intent: Intent,
  order: NonNullable<Query['order']>,
  limit: NonNullable<Query['limit']>,
): Intent | undefined {
  const [subject, ...otherGroups] = intent.groups;
  const [key, ...otherKeys] = order;
  const { count, offset, ties, per, pick } = limit;
  if (!subject || !key || otherGroups.length + otherKeys.length > 0 || per?.length || pick || (ties && count > 1))
    return undefined;
  const beside = intent.outputs.filter(({ expr }) => !same(expr, key.by));
  if (beside.length === intent.outputs.length) return undefined;
  const end = key.direction === 'desc' ? 'high' : 'low';
  return {
    ...intent,
    outputs: [subject, ...beside],
    groups: [],
    ranking: { end, by: key.by, count: ties ? undefined : count, offset, subject },
  };
}

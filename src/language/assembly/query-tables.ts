import type { Condition, Expr, Query } from '../../protocol/query.ts';
import { isAggregated, nodesOf, same, tablesOf, unique } from '../expressions.ts';
import { unplaced } from '../impasse.ts';
import type { Filter, Intent, Noun } from '../intent.ts';
import type { Schema } from '../lexicon/schema.ts';
import type { Scene } from '../scene.ts';
import { chooseJoins, tablesOn } from './choose-joins.ts';
import { homeOf } from './grain.ts';

/** The table whose rows the query starts from: the one that is added up, or else the finest that is read. */
export function rootOf(intent: Intent, read: string[], measures: Expr[], subjects: Noun[], scene: Scene): string {
  const { schema } = scene;
  const measured = measuredTable(read, measures, schema);
  const isAbove = (table: string | undefined): boolean =>
    table !== undefined &&
    measured !== undefined &&
    table !== measured &&
    schema.distance(table, measured) > 0 &&
    !schema.determines(table, measured);
  const parent = subjects.map(homeOf).find(isAbove);
  const countsRows = measures.some((measure) => measure.kind === 'aggregate' && measure.fn === 'count');
  if (parent && countsRows && intent.filters.some(admitsNone)) return parent;
  if (parent && measured && countsRows && intent.ranking?.end === 'low')
    scene.remarks.push({ about: 'onlyWithSome', table: parent, of: measured });
  const finest = read.find((table) => read.every((other) => schema.determines(table, other)));
  return measured ?? finest ?? read[0] ?? scene.focus ?? unplaced();
}

function measuredTable(read: string[], measures: Expr[], schema: Schema): string | undefined {
  const totalled = unique(
    nodesOf(measures).flatMap((node) => {
      if (node.kind === 'aggregate') return node.table ?? tablesOf(node.of);
      return node.kind === 'rate' ? (node.table ?? []) : [];
    }),
  );
  const finestFirst = totalled.sort((a, b) => Number(schema.determines(b, a)) - Number(schema.determines(a, b)));
  // Counting authors beside their sales must not lose the authors who have none.
  return (
    finestFirst.findLast((table) =>
      read.every((other) => totalled.includes(other) || schema.determines(table, other)),
    ) ?? finestFirst[0]
  );
}

/** "fewer than 3 visits" includes having none. */
function admitsNone({ condition }: Filter): boolean {
  if (!isAggregated(condition)) return false;
  if (condition.kind !== 'compare') return condition.kind === 'not';
  return condition.op.startsWith('<') || same(condition.right, { kind: 'literal', value: 0 });
}

/** The joins, and for each table that is named but never read, the condition that a row of it exists. */
export function joinMentioned(
  root: string,
  used: string[],
  filters: Condition[],
  intent: Intent,
  scene: Scene,
): { via: Query['via']; required: Condition[] } {
  const { schema } = scene;
  const joins = chooseJoins(root, used, intent, scene);
  const absent = nodesOf(intent.filters).flatMap((node) =>
    node.kind === 'not' && node.condition.kind === 'exists' ? [node.condition.table] : [],
  );
  const liesBefore = (table: string, other: string): boolean =>
    schema.distance(root, table) + schema.distance(table, other) === schema.distance(root, other);
  const isBeyondAbsence = (table: string): boolean =>
    absent.some((other) => schema.distance(other, table) < schema.distance(root, table) || liesBefore(table, other));
  const subqueries = nodesOf(filters).flatMap((node) => (node.kind === 'inQuery' ? [node.query] : []));
  const reached = [...tablesOn(joins), ...tablesOf(subqueries)];
  const related = intent.mentions.filter(
    (table) => !schema.belongsTo(root, table) && !isBeyondAbsence(table) && !reached.includes(table),
  );
  const via = related.length ? chooseJoins(root, [...used, ...related], intent, scene) : joins;
  const farthest = related.filter((table) => !related.some((other) => other !== table && liesBefore(table, other)));
  return { via, required: farthest.map((table) => ({ kind: 'exists', table })) };
}

import type { Condition, Expr } from '../../protocol/query.ts';
import { columnsOf, isAggregated, nodesOf, replaceIn, same, tablesOf, testedBy } from '../expressions.ts';
import type { Intent, Noun } from '../intent.ts';
import type { Schema } from '../lexicon/schema.ts';
import { traitsOf } from '../lexicon/table-traits.ts';
import type { Scene } from '../scene.ts';
import { addsUp, aggregated, isMeasure } from '../term-facts.ts';
import { homeOf, picksOneRow } from './grain.ts';
import { sameNoun } from './intent-parts.ts';
import { isLevel } from './summed-levels.ts';

/** With more values than this, a category is nearer to naming rows than to grouping them. */
const MOST_GROUPS = 50;
const MANY_ROWS = 20;
/** Enough for the reading to be confirmed before it runs. */
const COST_OF_UNLIKELY_TOTAL = 1;

/** "months where rainfall topped 100" tests each month's total, not each reading. */
export function settleHaving(intent: Intent, scene: Scene): void {
  const { schema } = scene;
  intent.filters = intent.filters.map((filter) => {
    const tested = testedBy(filter.condition);
    const { subject } = filter;
    const table = tablesOf(tested)[0];
    if (!tested || !subject || !table || isAggregated(tested) || !/compare|between/.test(filter.condition.kind))
      return filter;
    const isTotallable = addsUp(schema, tested) || isBenchmarked(filter.condition, subject, schema);
    if (!isTotallable || !isAsked(subject, intent) || testsEachRow(tested, table, subject, intent, scene))
      return filter;
    const isAssumed = !intent.totalled && !intent.aggregate && addsUp(schema, tested);
    if (isAssumed && suitsOneRow(filter.condition, subject, schema)) scene.cost += COST_OF_UNLIKELY_TOTAL;
    const total = aggregated(schema, tested);
    const condition = replaceIn(filter.condition, (expr) => {
      if (same(expr, tested)) return total;
      return expr.kind === 'subquery' && addsUp(schema, tested) ? { kind: 'window', fn: 'mean', of: total } : undefined;
    });
    return { ...filter, condition };
  });
}

/** A bound that one row can reach says nothing of a total over many, so it may have been meant for the rows. */
function suitsOneRow(condition: Condition, subject: Noun, schema: Schema): boolean {
  const groups = schema.column(subject.expr);
  if (groups?.role !== 'category' || groups.stats.present < groups.stats.distinct * MANY_ROWS) return false;
  const { min, max } = schema.column(testedBy(condition))?.stats ?? {};
  const bounds = nodesOf(condition).flatMap((node) => (node.kind === 'literal' ? [Number(node.value)] : []));
  return Number(min) >= 0 && bounds.length > 0 && bounds.every((bound) => bound < Number(max));
}

/** "teams with an above-average score" sets each of a few groups against the whole. */
function isBenchmarked(condition: Condition, subject: Noun, schema: Schema): boolean {
  if (condition.kind !== 'compare' || condition.right.kind !== 'subquery') return false;
  return isMeasure(schema, condition.left) && (schema.column(subject.expr)?.stats.distinct ?? Infinity) <= MOST_GROUPS;
}

/** Whether the subject is shown or counted. */
function isAsked(subject: Noun, { outputs, groups }: Intent): boolean {
  return [...outputs, ...groups].some(
    (noun) =>
      sameNoun(noun, subject) ||
      (noun.expr?.kind === 'aggregate' &&
        (subject.expr ? same(noun.expr.of, subject.expr) : noun.expr.table === subject.table)) ||
      (!subject.expr && homeOf(noun) === subject.table),
  );
}

function testsEachRow(tested: Expr, table: string, subject: Noun, intent: Intent, scene: Scene): boolean {
  const { schema } = scene;
  const isGroupOfCount =
    intent.groups.some((group) => sameNoun(group, subject)) &&
    !intent.outputs.some(({ expr }) => columnsOf(expr).some((column) => same(column, tested)));
  const namesTestedRows = intent.mentions.includes(table) && !intent.aggregate && !intent.totalled;
  if (isGroupOfCount || namesTestedRows) return true;
  const grain = [subject, ...intent.outputs.filter(({ expr }) => !isAggregated(expr))];
  if (picksOneRow(schema, grain, table) || !traitsOf(schema, table).isLedger) return true;
  const facts = schema.column(subject.expr);
  const isOneOfMany =
    subject.expr?.kind !== 'period' && facts?.role === 'category' && facts.stats.distinct > MOST_GROUPS;
  return isLevel(tested, scene) && isOneOfMany;
}

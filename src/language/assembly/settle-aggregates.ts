import type { AggregateExpr, Expr } from '../../protocol/query.ts';
import { aggregate, columnsOf, isAggregated, isCount, nodesOf, tablesOf } from '../expressions.ts';
import { giveUp, unplaced } from '../impasse.ts';
import type { Intent } from '../intent.ts';
import { isUnique, traitsOf } from '../lexicon/table-traits.ts';
import type { Scene } from '../scene.ts';
import { addsUp, aggregated } from '../term-facts.ts';
import { isBareMeasure } from './intent-parts.ts';
import { COST } from './settle-costs.ts';

/** "on average" and "in total" apply to whichever number is bare. */
export function settleLooseAggregate(intent: Intent, scene: Scene): void {
  const { schema } = scene;
  const loose = intent.aggregate;
  if (!loose) return;
  const isBare = (expr: Expr | undefined): expr is Expr => isBareMeasure(schema, expr);
  const apply = (expr: Expr): Expr =>
    loose.fn === 'percentile'
      ? { ...aggregate(loose.fn, expr), percentile: loose.percentile ?? unplaced() }
      : aggregated(schema, expr, loose.fn);
  const compared = intent.filters.find(
    ({ condition, subject }) => subject && 'left' in condition && isBare(condition.left),
  );
  if (intent.outputs.some(({ expr }) => isBare(expr)))
    intent.outputs = intent.outputs.map((noun) => (isBare(noun.expr) ? { expr: apply(noun.expr) } : noun));
  else if (isBare(intent.ranking?.by) && intent.ranking) intent.ranking.by = apply(intent.ranking.by);
  else if (compared)
    intent.filters = intent.filters.map((filter) =>
      filter === compared && 'left' in filter.condition
        ? { ...filter, condition: { ...filter.condition, left: apply(filter.condition.left) } }
        : filter,
    );
  else if (loose.fn !== 'sum') aggregateCounts(loose.fn, intent);
  else if (!isAggregated(intent.ranking?.by) && !nodesOf([intent.outputs, intent.filters]).some(isAggregated)) {
    const headline = scene.focus === undefined ? undefined : traitsOf(schema, scene.focus).headline;
    if (intent.outputs.some(({ expr }) => expr) || !headline) unplaced();
    scene.cost += COST.assumedMeasure;
    intent.outputs = [{ expr: apply(headline) }];
  }
}

/** "how many visits a day, on average": with no bare number, the aggregate runs over the groups' counts. */
function aggregateCounts(fn: AggregateExpr['fn'], intent: Intent): void {
  const [count, another] = intent.outputs.filter(({ expr }) => isCount(expr));
  if (intent.difference || !count || another || intent.groups.length === 0) unplaced();
  intent.outputs = intent.outputs.map((noun) =>
    noun === count && noun.expr ? { expr: aggregate(fn, noun.expr) } : noun,
  );
}

/** "average spend per visitor" averages the visitors' totals. Per month, it could also be one average for each. */
export function settleAveragePer(intent: Intent, { schema, language }: Scene): void {
  const {
    per,
    outputs: [figure, ...others],
  } = intent;
  const mean = figure?.expr?.kind === 'aggregate' && figure.expr.fn === 'mean' ? figure.expr : undefined;
  if (!per || !mean?.of || !intent.groups.includes(per)) return;
  if (others.length > 0 || intent.ranking || intent.chart) return;
  if (!addsUp(schema, mean.of) || !traitsOf(schema, tablesOf(mean)[0]).isLedger) return;
  const isPerThing = per.expr ? schema.column(per.expr)?.role === 'id' : traitsOf(schema, per.table).isLedger;
  const at =
    figure?.at && per.at && figure.at.end < per.at.start ? { start: figure.at.start, end: per.at.end } : undefined;
  const isDate = schema.column(per.expr)?.type === 'date' && !isUnique(schema.column(per.expr));
  const grain = per.expr?.kind === 'period' ? per.expr.grain : isDate && 'day';
  // "how much a month, on average" can only mean the months' totals.
  if (isPerThing || (grain && intent.totalled && intent.aggregate))
    intent.outputs = [{ expr: aggregate('mean', aggregate('sum', mean.of)) }];
  else if (grain && language === 'en' && intent.groups.length === 1 && at) {
    const name = columnsOf(mean)[0]?.column;
    giveUp({
      why: 'whichAverage',
      choices: [
        { text: `average ${grain === 'day' ? 'dai' : grain}ly ${name}`, at },
        { text: `average ${name} by ${grain}`, at },
      ],
    });
  }
}

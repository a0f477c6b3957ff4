import { countRows, isAggregated, isPeriod, nodesOf, replaceIn, same } from '../expressions.ts';
import { unplaced } from '../impasse.ts';
import type { Intent } from '../intent.ts';
import type { Scene } from '../scene.ts';
import { countedTable } from './counted-table.ts';
import { refuseMixedParts } from './mixed-parts.ts';
import { settleAveragePer, settleLooseAggregate } from './settle-aggregates.ts';
import { settleFigure, settleSharePart } from './settle-figure.ts';
import { settleHaving } from './settle-having.ts';
import { settleOutputs } from './settle-outputs.ts';
import { settlePicture } from './settle-picture.ts';
import { settleFraction, settleRanking } from './settle-ranking.ts';
import { settleScales } from './settle-scales.ts';
import { settleWindow } from './settle-series.ts';
import { settleSides } from './settle-sides.ts';
import { settleTotals } from './settle-totals.ts';
import { refuseSummedLevels } from './summed-levels.ts';
import { refuseSummedRatios } from './summed-ratios.ts';

/** Makes explicit what a question leaves unsaid: what is counted, what is added up, and what a ranking goes by. */
export function settle(asked: Intent, scene: Scene): Intent {
  const intent: Intent = { ...asked, ranking: asked.ranking && { ...asked.ranking } };
  if (intent.number) unplaced(intent.number);
  if (intent.share && !intent.share.part && intent.window) unplaced();
  if (nodesOf([intent.outputs, intent.filters]).some((node) => node.kind === 'aggregate' && isAggregated(node.where)))
    unplaced();
  settleScales(intent, scene);
  settleOutputs(intent, scene);
  settleSides(intent, scene);
  settlePicture(intent, scene);
  settleFigure(intent, scene);
  settleSharePart(intent, scene);
  settleLooseAggregate(intent, scene);
  settleRanking(intent, scene);
  settleFraction(intent);
  settleAveragePer(intent, scene);
  settleHaving(intent, scene);
  settleTotals(intent, scene);
  settleWindow(intent, scene);
  if (setsPeriodsSideBySide(intent, asked)) intent.chart = { type: 'bar', ...intent.chart };
  const { within, frame, ...rest } = intent;
  const settled = nameCountedTable(rest, intent, scene);
  refuseMixedParts(settled, scene);
  refuseSummedLevels(settled, scene);
  refuseSummedRatios(settled, scene);
  return { ...settled, within };
}

/** Two periods set side by side are no trend. */
function setsPeriodsSideBySide({ groups, window, filters }: Intent, asked: Intent): boolean {
  const [only, another] = groups;
  if (only?.expr?.kind !== 'period' || another || window || asked.groups.includes(only)) return false;
  return filters.some(({ sides, condition }) => sides && isPeriod(condition));
}

/** `parts` of the intent, with each bare count saying whose rows it counts. */
function nameCountedTable(parts: Intent, intent: Intent, scene: Scene): Intent {
  const nodes = nodesOf([intent.outputs, intent.ranking?.by, intent.filters, intent.order]);
  const table = nodes.some((node) => same(node, countRows())) ? countedTable(intent, scene) : undefined;
  if (!table) return parts;
  return replaceIn(parts, (expr) =>
    expr.kind === 'aggregate' && !expr.of && !expr.table ? { ...expr, table } : undefined,
  );
}

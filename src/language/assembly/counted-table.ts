import { isAggregated } from '../expressions.ts';
import { unplaced } from '../impasse.ts';
import type { Intent } from '../intent.ts';
import { type Scene, tablesIn } from '../scene.ts';
import { picksOneRow } from './grain.ts';
import { COST } from './settle-costs.ts';

/** What "the count" counts: the finest table named, unless the result has one line for each of its rows. */
export function countedTable(intent: Intent, scene: Scene): string {
  const { schema } = scene;
  const grain = [
    ...intent.groups,
    ...intent.outputs.filter(({ expr }) => !isAggregated(expr)),
    intent.ranking?.subject,
  ];
  const named = tablesIn(intent);
  const finest = named
    .filter((table) => !picksOneRow(schema, grain, table))
    .sort(
      (a, b) =>
        Number(schema.determines(b, a)) - Number(schema.determines(a, b)) ||
        Number(intent.mentions.includes(b)) - Number(intent.mentions.includes(a)),
    )[0];
  const [events, others] = finest !== undefined && scene.countsEvents ? schema.childrenOf(finest) : [];
  if (finest) return events && !others ? events : finest;
  const home = named[0] ?? scene.focus ?? unplaced();
  const [child, rival] = named.length ? schema.childrenOf(home) : [];
  if (!child) return grain.some((noun) => noun && !noun.expr) ? unplaced() : home;
  scene.cost += COST.assumedMeasure;
  return rival ? unplaced() : child;
}

import { holdsRatios } from '../column-role.ts';
import { nodesOf } from '../expressions.ts';
import { giveUp } from '../impasse.ts';
import type { Intent } from '../intent.ts';
import type { Scene } from '../scene.ts';

/** A total of ratios means nothing, and neither does a share of that total. */
export function refuseSummedRatios(intent: Intent, { schema }: Scene): void {
  const nodes = nodesOf([intent.outputs, intent.ranking?.by, intent.filters, intent.order]);
  const addsGroups = nodes.some((node) => node.kind === 'window' && (node.fn === 'share' || node.fn === 'running'));
  for (const node of nodes) {
    if (node.kind !== 'aggregate' || !(node.fn === 'sum' || (addsGroups && node.fn === 'mean'))) continue;
    const column = schema.column(node.of);
    if (column && holdsRatios(column)) giveUp({ why: 'summedRatio', column: column.name });
  }
}

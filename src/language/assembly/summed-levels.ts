import type { Expr } from '../../protocol/query.ts';
import { columnsOf, nodesOf, same, tablesOf } from '../expressions.ts';
import { giveUp } from '../impasse.ts';
import type { Intent } from '../intent.ts';
import type { Schema } from '../lexicon/schema.ts';
import { traitsOf } from '../lexicon/table-traits.ts';
import type { Scene } from '../scene.ts';
import { LEVEL_WORDS } from '../words/column-names.ts';

/** A stock rather than a flow: a balance, a headcount. */
export function isLevel(expr: Expr, { schema }: Scene): boolean {
  return expr.kind === 'column' && schema.mentions(expr.column, LEVEL_WORDS);
}

/** Adding up a level over the years of a panel counts everything many times, so the year is asked for. */
export function refuseSummedLevels(intent: Intent, scene: Scene): void {
  const { schema } = scene;
  for (const node of nodesOf([intent.outputs, intent.ranking?.by, intent.filters])) {
    if (node.kind !== 'aggregate' || node.fn !== 'sum' || !node.of || !isLevel(node.of, scene)) continue;
    const table = tablesOf(node.of)[0] ?? '';
    const { time } = traitsOf(schema, table);
    const isCut = columnsOf([intent.outputs, intent.groups, intent.filters]).some((column) => same(column, time));
    if (isPanel(table, schema) && !isCut)
      giveUp({
        why: 'whichPeriod',
        choices: [
          { text: `in ${String(schema.column(time)?.stats.max).slice(0, 10)}` },
          { text: `by ${time?.column}` },
        ],
      });
  }
}

/** Whether a table has about one row for each thing in each period. */
function isPanel(table: string, schema: Schema): boolean {
  const { time, key } = traitsOf(schema, table);
  const periods = schema.column(time)?.stats;
  if (!periods || key.length === 1 || periods.distinct <= 1) return false;
  const repeatsEachPeriod = schema.table(table).columns.some(({ role, name, stats }) => {
    const cells = stats.distinct * periods.distinct;
    const fillsTable = cells >= periods.present && cells <= periods.present * 1.3;
    return role !== 'measure' && name !== time?.column && stats.distinct > 1 && fillsTable;
  });
  return repeatsEachPeriod && !schema.mentions(time?.column ?? '', ['last']);
}

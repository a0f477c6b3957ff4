import type { Rows } from '../../data/workspace.ts';
import type { Cell } from '../../protocol/answer.ts';
import type { Expr, Query } from '../../protocol/query.ts';
import { planSql } from '../../query/compile.ts';
import { type Plan, planQuery } from '../../query/plan.ts';
import type { ToolContext } from '../../tools/define-tool.ts';

export function fetchSql(sql: string, maxRows: number, { workspace, signal, onProgress }: ToolContext): Promise<Rows> {
  return workspace.query(sql, { maxRows, signal, onProgress });
}

/** Runs a side query, against the same catalog as `plan`. */
export function fetchQuery(query: Query, maxRows: number, plan: Plan, context: ToolContext): Promise<Rows> {
  return fetchSql(planSql(planQuery(query, plan)), maxRows, context);
}

/** One value for each aggregate, over all the rows of `source`. */
export async function fetchTotals(
  source: Pick<Query, 'from' | 'via' | 'unpivot'>,
  totals: Expr[],
  plan: Plan,
  context: ToolContext,
): Promise<Cell[]> {
  const { from, via, unpivot } = source;
  const { rows } = await fetchQuery(
    { from, via, unpivot, measures: totals.map((expr) => ({ expr })) },
    1,
    plan,
    context,
  );
  return rows[0] ?? [];
}

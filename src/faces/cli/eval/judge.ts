import type { Answer } from '../../../protocol/answer.ts';
import { chartView } from '../chart-view.ts';
import type { Expectation } from './cases.ts';
import { matchesRows } from './match-rows.ts';

export type Verdict = 'right' | 'wrong' | 'held' | 'failed';

export function judge(answer: Answer, expect: Expectation): Verdict {
  if (answer.status === 'failed') return 'failed';
  if (answer.status !== 'answered') return 'decline' in expect ? 'right' : 'held';
  return meets(answer, expect) ? 'right' : 'wrong';
}

function meets({ artifacts }: Answer, expect: Expectation): boolean {
  if ('rows' in expect) {
    const table = artifacts.find((artifact) => artifact.kind === 'table');
    return table !== undefined && !table.truncated && matchesRows(table, expect.rows, expect.ordered);
  }
  const chart = artifacts.find((artifact) => artifact.kind === 'chart');
  if (!chart || !('chart' in expect)) return false;
  const asSet = (columns: string[]): string => JSON.stringify([...new Set(columns)].sort());
  return chartView(chart).mark === expect.chart.mark && asSet(chart.columns) === asSet(expect.chart.columns);
}

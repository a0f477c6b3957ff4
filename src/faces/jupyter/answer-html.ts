import { html } from 'hono/html';
import { firstRows } from '../../agent/data-agent/present-query.ts';
import { hasChinese } from '../../language/tokens.ts';
import type { Answer } from '../../protocol/answer.ts';
import { partHtml } from '../report/html-report.ts';
import { type Part, partsOf } from '../report/outline.ts';

const SIDE_TABLE_ROWS = 20;

/** What a notebook shows above and below an answer's main table, which it draws itself. */
export async function answerHtml(answer: Answer): Promise<{ above: string; below: string }> {
  const main = answer.artifacts.find(({ kind }) => kind === 'table');
  const artifacts = answer.artifacts
    .filter((one) => one !== main && one.kind !== 'metrics')
    .map((one) => (one.kind === 'table' ? firstRows(one, SIDE_TABLE_ROWS) : one));
  const parts = partsOf({ ...answer, artifacts }, hasChinese(answer.text) ? 'zh' : 'en');
  const tableAt = Math.max(parts.findLastIndex(({ kind }) => kind === 'chart') + 1, 1);
  const write = async (some: Part[]): Promise<string> =>
    String(await html`${some.map((part) => partHtml(part, false))}`);
  return { above: await write(parts.slice(0, tableAt)), below: await write(parts.slice(tableAt)) };
}

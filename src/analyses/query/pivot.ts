import type { Cell } from '../../protocol/answer.ts';
import { formatCell } from '../../protocol/format-cell.ts';
import { Problem } from '../../protocol/problem.ts';
import { type Condition, type Expr, type Field, NESTED_TABLE, type Query } from '../../protocol/query.ts';
import { isAdditive } from '../../query/infer.ts';
import { includes, same } from '../../query/nodes.ts';
import { isOrdinal, type PlannedField } from '../../query/plan.ts';
import { columnExpr, invalidQuery } from '../../query/schema.ts';
import type { ToolContext } from '../../tools/define-tool.ts';
import { fetchQuery } from './engine.ts';
import type { View } from './view.ts';

const MAX_PIVOT_COLUMNS = 200;

/** The query that spreads one dimension of a result across columns. */
export async function pivotQuery(view: View, pivot: Expr, context: ToolContext): Promise<Query> {
  const { plan, result, language } = view;
  const across = result.fields.find(({ expr }) => same(expr, pivot) && includes(view.dimensions, expr));
  const values = result.fields.filter(({ expr }) => includes(view.measures, expr));
  if (!across || !values.length)
    throw invalidQuery("A pivot needs one of the query's dimensions, and a measure to fill its cells.");
  const down = plan.fields.filter(
    ({ kind, expr }) => kind === 'dimension' && !same(expr, pivot) && !includes(view.measures, expr),
  );
  const read = ({ column }: PlannedField): Expr => columnExpr(NESTED_TABLE, column.name);

  const count: Expr = { kind: 'aggregate', fn: 'count', table: NESTED_TABLE };
  if (!plan.grouped) {
    const crowded: Condition = { kind: 'compare', op: '>', left: count, right: { kind: 'literal', value: 1 } };
    const cells = {
      from: plan.query,
      dimensions: [...down, across].map((field) => ({ expr: read(field) })),
      having: [crowded],
    };
    if ((await fetchQuery(cells, 1, plan, context)).rows.length)
      throw invalidQuery('Several rows fall in one cell of the pivot.', 'Ask for a total or an average.');
  }
  const listed = { from: plan.query, dimensions: [{ expr: read(across) }], distinct: true };
  const isListed =
    result.isWhole && (pivot.kind === 'label' || !isOrdinal(pivot, plan, plan.query) || !!plan.query.unpivot);
  const found = isListed
    ? result.rows.map((row) => result.cell(row, pivot) ?? null)
    : (await fetchQuery(listed, MAX_PIVOT_COLUMNS + 1, plan, context)).rows.flat();
  const headings = [...new Set(found)];
  if (headings.length * values.length > MAX_PIVOT_COLUMNS) {
    throw new Problem({
      code: 'too_wide',
      message: `Spreading ${across.column.name} across the top would make more than ${MAX_PIVOT_COLUMNS} columns.`,
      hint: 'Narrow the question, or spread the other dimension.',
    });
  }
  const cellsUnder = (heading: Cell): Field[] => {
    const where: Condition =
      heading === null ? { kind: 'missing', of: read(across) } : { kind: 'in', of: read(across), values: [heading] };
    const title = formatCell(heading, across.column, language) || view.say('(missing)', '（空）');
    return values.map((field) => ({
      expr: { kind: 'aggregate', fn: isAdditive(field.expr) ? 'sum' : 'max', of: read(field), where },
      name: values.length > 1 ? `${title}: ${field.column.name}` : title,
    }));
  };
  return {
    from: plan.query,
    dimensions: down.map((field) => ({ expr: read(field), name: field.column.name, hidden: field.hidden })),
    measures: headings.flatMap(cellsUnder),
    order: down.filter(({ hidden }) => !hidden).map((field) => ({ by: read(field), direction: 'asc' })),
  };
}

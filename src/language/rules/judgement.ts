import type { Expr } from '../../protocol/query.ts';
import { columnsOf } from '../expressions.ts';
import type { Schema } from '../lexicon/schema.ts';
import { UNWANTED_WORDS } from '../words/column-names.ts';

/** Whether less of this is better, so that "worst" is its high end: delays, defects, churn. */
export function lessIsBetter(schema: Schema, expr: Expr | undefined): boolean {
  const when = expr?.kind === 'rate' && expr.when.kind === 'in' ? expr.when.values.map(String) : [];
  return [
    ...columnsOf(expr)
      .slice(0, 1)
      .map(({ column }) => column),
    ...when,
  ].some((name) => schema.mentions(name, UNWANTED_WORDS) || /退|超时|延误|投诉|故障|缺陷|流失|成本|时长/.test(name));
}

import type { AggregateExpr, Condition, Expr } from '../protocol/query.ts';
import { includes, same } from './nodes.ts';

type Narrowed = AggregateExpr & { where: Condition };

/** Arithmetic that has a name of its own. `whole` is the aggregate without its conditions. */
export type Formula =
  | { kind: 'share'; whole: AggregateExpr; part: Narrowed }
  | { kind: 'change' | 'growth'; whole: AggregateExpr; from: Narrowed; to: Narrowed };

function isNarrowed(expr: Expr): expr is Narrowed {
  return expr.kind === 'aggregate' && !!expr.where;
}

function wholeOf(aggregate: AggregateExpr): AggregateExpr {
  return { ...aggregate, where: undefined };
}

/** The formula that sets one aggregate against another, if they differ only in their conditions. */
function between(kind: 'change' | 'growth', from: Expr, to: Expr): Formula | undefined {
  const isPair = isNarrowed(from) && isNarrowed(to) && same(wholeOf(from), wholeOf(to));
  return isPair ? { kind, whole: wholeOf(from), from, to } : undefined;
}

export function formulaOf(expr: Expr): Formula | undefined {
  if (expr.kind === 'rate') {
    const whole: AggregateExpr = { kind: 'aggregate', fn: 'count', table: expr.table };
    return { kind: 'share', whole, part: { ...whole, where: expr.when } };
  }
  if (expr.kind !== 'arithmetic') return undefined;
  const { op, left, right } = expr;
  const inner = left.kind === 'arithmetic' ? left : undefined;
  if (op === '-') {
    const isRatioLessOne = inner?.op === '/' && right.kind === 'literal' && right.value === 1;
    return isRatioLessOne ? between('growth', inner.right, inner.left) : between('change', right, left);
  }
  if (op !== '/') return undefined;
  if (inner?.op === '-' && same(inner.right, right)) return between('growth', right, inner.left);
  const isPart = isNarrowed(left) && ['count', 'countDistinct', 'sum'].includes(left.fn) && same(wholeOf(left), right);
  return isPart ? { kind: 'share', whole: wholeOf(left), part: left } : undefined;
}

export function sidesOf(formula: Formula): [AggregateExpr, AggregateExpr] {
  return formula.kind === 'share' ? [formula.part, formula.whole] : [formula.to, formula.from];
}

/** The one comparison that these measures make between them: each is one of its two sides, or is computed from both. */
export function sharedFormula(measures: Expr[]): Formula | undefined {
  const [first, second] = measures;
  const formula = measures.map(formulaOf).find(Boolean) ?? (first && second && between('change', second, first));
  const partsOf = (expr: Expr): Expr[] => {
    const own = formulaOf(expr);
    return own ? sidesOf(own) : [expr];
  };
  return formula && measures.flatMap(partsOf).every((part) => includes(sidesOf(formula), part)) ? formula : undefined;
}

import type { Condition, Expr } from '../protocol/query.ts';
import { conditionsSql } from './condition-sql.ts';
import { defaultName } from './field-names.ts';
import { keyOf, same, unique } from './nodes.ts';
import type { Plan } from './plan.ts';
import type { Scope, Statement } from './scope.ts';
import { aliased, nameMaker, quote, type Select, selectSql } from './sql-text.ts';
import { valueSql } from './value-sql.ts';

/** A SELECT that has its rows, and whose columns are still to be chosen. */
export type Stage = {
  scope: Scope;
  /** Call it after writing the columns, which may add joins. */
  clauses(): Pick<Select, 'from' | 'where' | 'groupBy' | 'having'>;
};

/** The column names for values that one step hands to the next. */
export function nameValues(values: Expr[], plan: Plan): Map<string, string> {
  const newName = nameMaker();
  const nameOf = (value: Expr): string =>
    plan.fields.find(({ expr }) => same(expr, value))?.column.name ?? defaultName(value, plan);
  return new Map(unique(values).map((value) => [keyOf(value), newName(nameOf(value))]));
}

/** The stage whose rows are `from`, and which has `values` at hand, by their keys. */
export function stageOver(statement: Statement, from: string, values: Map<string, string>): Stage {
  return { scope: { statement, lookUp: (expr) => values.get(keyOf(expr)) }, clauses: () => ({ from }) };
}

/** Makes the stage a step of the WITH clause. The stage returned reads `values` from it. */
export function finishStep(stage: Stage, wanted: string, values: Expr[], extraColumns: string[] = []): Stage {
  const { statement } = stage.scope;
  const names = nameValues(values, statement.plan);
  const columns = unique(values).map((value) => aliased(valueSql(value, stage.scope), names.get(keyOf(value)) ?? ''));
  const all = [...columns, ...extraColumns];
  const step = statement.steps.add(wanted, selectSql({ columns: all.length ? all : ['1'], ...stage.clauses() }));
  return stageOver(statement, step, new Map([...names].map(([key, name]) => [key, quote(name)])));
}

export function restrict(stage: Stage, conditions: Condition[]): Stage {
  return restrictBySql(stage, conditionsSql(conditions, stage.scope));
}

export function restrictBySql(stage: Stage, tests: string[]): Stage {
  return {
    scope: stage.scope,
    clauses() {
      const clauses = stage.clauses();
      const clause = clauses.groupBy ? 'having' : 'where';
      return { ...clauses, [clause]: [...(clauses[clause] ?? []), ...tests] };
    },
  };
}

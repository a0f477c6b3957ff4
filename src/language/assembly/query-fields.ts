import type { Expr, Field } from '../../protocol/query.ts';
import { same, tablesOf, testedBy, unique } from '../expressions.ts';
import { unplaced } from '../impasse.ts';
import type { Intent, Noun } from '../intent.ts';
import type { Schema } from '../lexicon/schema.ts';
import { namesRows, traitsOf } from '../lexicon/table-traits.ts';
import type { Scene } from '../scene.ts';
import { isMeasure } from '../term-facts.ts';
import { allColumns, homeOf, identityOf, picksOneRow } from './grain.ts';
import { hasWindow, sortKeysIn } from './intent-parts.ts';

/** The names of what a foreign key points at, when it is asked for by name. */
function namesBehind({ expr, byName }: Noun, schema: Schema): Expr[] {
  const reference = expr && byName ? schema.referenceOf(expr) : undefined;
  if (!reference || reference.to.table === reference.from.table) return [];
  return traitsOf(schema, reference.to.table).labels.filter(({ column }) => !reference.to.columns.includes(column));
}

/** The dimensions of a query that aggregates. */
export function groupFields(nouns: Noun[], subjects: Noun[], { schema }: Scene): Field[] {
  const isNameless = (table: string | undefined): boolean => {
    const { key, labels } = traitsOf(schema, table);
    return key.length + labels.length === 0;
  };
  if (nouns.some(({ table, expr }) => !expr && isNameless(table))) unplaced();
  // Grouping a ledger by the instant would leave each row alone.
  const byDay = (expr: Expr): Expr => {
    const [table] = tablesOf(expr);
    if (schema.column(expr)?.type !== 'timestamp' || !traitsOf(schema, table).isLedger) return expr;
    const others = [...nouns, ...subjects].filter((noun) => !same(noun.expr, expr));
    return picksOneRow(schema, others, table) ? expr : { kind: 'period', grain: 'day', of: expr };
  };
  const fields = nouns.flatMap(({ expr, table, byName }) =>
    expr
      ? [...namesBehind({ expr, byName }, schema), byDay(expr)].map((field) => ({ expr: field }))
      : identityOf(schema, table ?? ''),
  );
  const keys = subjects.flatMap(({ expr, table }) =>
    expr ? [{ expr: byDay(expr) }] : traitsOf(schema, table).key.map((key) => ({ expr: key, hidden: true })),
  );
  const namesakes = nouns.flatMap((noun) => namesakeKeys(noun, schema));
  return [...fields, ...keys, ...namesakes].filter(
    (field, at, all) => all.findIndex((other) => same(other.expr, field.expr)) === at,
  );
}

/** Two people with one name are still two people. */
function namesakeKeys({ expr }: Noun, schema: Schema): Field[] {
  if (expr?.kind !== 'column') return [];
  const { key, labels, isLedger } = traitsOf(schema, expr.table);
  const isLookedUp = schema.childrenOf(expr.table).length > 0 && labels.some((label) => same(label, expr));
  return isLookedUp && isLedger ? key.map((column) => ({ expr: column, hidden: true })) : [];
}

/** The columns of a query that lists rows. */
export function rowFields(nouns: Noun[], intent: Intent, { schema }: Scene): Field[] {
  const [only, another] = nouns;
  const isWhole = (noun: Noun): boolean =>
    intent.everything === true || (nouns.every(({ expr }) => !expr) && noun === only && !intent.window && !noun.byName);
  if (only && !only.expr && !another && isWhole(only)) {
    const isOwn = (expr: Expr): boolean =>
      expr.kind === 'number' || (expr.kind === 'column' && expr.table === only.table);
    const foreign = unique(sortKeysIn(intent).filter((expr) => !isOwn(expr)));
    return [...allColumns(schema, only.table ?? ''), ...foreign.map((expr) => ({ expr }))];
  }
  const fields = nouns.flatMap((noun) => {
    const { expr, table = '' } = noun;
    if (!expr) return (isWhole(noun) ? allColumns : identityOf)(schema, table).map((field) => field.expr);
    return [...namesBehind(noun, schema), expr.kind === 'period' && expr.grain === 'day' ? expr.of : expr];
  });
  return unique(fields).map((expr) => ({ expr }));
}

/** Names of things are listed once each; numbers and rows are listed as they come. */
export function listsDistinct(intent: Intent, nouns: Noun[], { schema, cues }: Scene): boolean {
  const sortsByOthers = sortKeysIn(intent).some(
    (by) => !nouns.some(({ expr }) => same(expr, by) || (by.kind === 'number' && same(expr, by.of))),
  );
  const usesWindow = intent.window || intent.filters.some(({ condition }) => hasWindow(condition));
  if (sortsByOthers || usesWindow || intent.chart?.type === 'scatter' || nouns.some(({ expr }) => !expr)) return false;
  if (intent.distinct) return true;
  if (intent.ranking || intent.take) return false;
  const [only, another] = nouns;
  if (only?.plural && !another && cues.has('which') && !cues.has('what')) return true;
  const spansTables = new Set(nouns.map(homeOf)).size > 1;
  const isPartOfName = (expr: Expr): boolean =>
    !another && traitsOf(schema, homeOf(only ?? {})).labels.length > 1 && schema.column(expr)?.role !== 'id';
  const mayRepeat = (expr: Expr): boolean => spansTables || !namesRows(schema, expr) || isPartOfName(expr);
  return nouns.every(({ expr }) => expr && !isMeasure(schema, expr) && mayRepeat(expr));
}

/** A list reads better with what it was ranked or filtered by, and a bare number with whose it is. */
export function addContext(dimensions: Field[], intent: Intent, root: string, { schema }: Scene): void {
  if (intent.chart?.type === 'scatter' && traitsOf(schema, root).labels.length !== 1) return;
  const compared = intent.filters.flatMap(({ condition }) =>
    /compare|between/.test(condition.kind) && !('op' in condition && condition.op === '=')
      ? (testedBy(condition) ?? [])
      : [],
  );
  const home = tablesOf(dimensions)[0] ?? root;
  const onlyNumbers = intent.chart?.type === 'scatter' || dimensions.every(({ expr }) => isMeasure(schema, expr));
  const isPlain = intent.filters.length === 0 && intent.order.length === 0 && !intent.chart && !intent.listing;
  const singlesOutRows = intent.ranking || intent.take || (isPlain && hasWindow(intent.outputs));
  const context = [
    ...(onlyNumbers && singlesOutRows ? traitsOf(schema, home).labels : []),
    ...(intent.chart ? [] : [...sortKeysIn(intent), ...compared]),
  ];
  for (const expr of context) {
    const plain = expr.kind === 'number' ? expr.of : expr;
    const isReachable = tablesOf(plain).every((table) => schema.determines(root, table));
    if (isReachable && !dimensions.some((field) => same(field.expr, plain))) dimensions.push({ expr: plain });
  }
}

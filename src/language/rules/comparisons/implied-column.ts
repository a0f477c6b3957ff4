import type { Expr } from '../../../protocol/query.ts';
import { countRows, nodesOf, same, testedBy } from '../../expressions.ts';
import { type Item, leads } from '../../item.ts';
import { columnExpr } from '../../lexicon/schema.ts';
import { traitsOf } from '../../lexicon/table-traits.ts';
import type { Scene } from '../../scene.ts';
import { isMeasure, unitOf } from '../../term-facts.ts';
import { UNITS } from '../../words/column-names.ts';
import { type Around, isNoun } from '../rule.ts';
import { isDurationUnit } from '../time/durations.ts';

/** What a bare "over 30" is about: a unit's only column, or else the last number column named. */
export function impliedBy(
  number: Item<'number'> | undefined,
  scene: Scene,
  { before, after }: Around,
): Expr | undefined {
  const { schema, focus, previous, span } = scene;
  const last = before.at(-1);
  // A bound after "growth" or "share" is on that figure, not on a column near by.
  if (last?.kind === 'window' || last?.kind === 'share') return undefined;
  if (last?.kind === 'condition' && last.condition.kind === 'compare' && last.condition.op !== '=' && !number?.unit)
    return testedBy(last.condition);
  const isAmount = (expr: Expr | undefined): expr is Expr =>
    expr !== undefined && isMeasure(schema, expr) && !(expr.kind === 'aggregate' && /^count/.test(expr.fn));
  const named = [...before.toReversed(), ...after]
    .flatMap((item) => (item.kind === 'term' ? [item.expr] : []))
    .filter(isAmount)
    .map((expr) =>
      expr.kind === 'aggregate' && expr.of && !before.some((item) => leads(item, 'each', 'by', 'per', 'which'))
        ? expr.of
        : expr,
    );
  const measures = (focus ? schema.table(focus).columns : [])
    .map(({ name }) => columnExpr(focus ?? '', name))
    .filter((expr) => isMeasure(schema, expr));
  const said = UNITS.find(({ unit }) => unit === number?.unit);
  if (said) {
    const fits = (expr: Expr): boolean =>
      unitOf(schema, expr) === said || (said.unit === 'year' && unitOf(schema, expr)?.unit === 'age');
    const convertible = (expr: Expr): boolean =>
      said.seconds !== undefined && unitOf(schema, expr)?.seconds !== undefined;
    const [only, rival] = measures.filter(fits);
    const found = named.find(fits) ?? named.find(convertible) ?? (rival ? undefined : only);
    if (found || said.seconds)
      return (
        found ??
        (span && isDurationUnit(said.unit) && !measures.some(convertible)
          ? { kind: 'duration', unit: said.unit, ...span }
          : undefined)
      );
  }
  const bound = nodesOf(previous?.filters).findLast((node) => node.kind === 'compare' || node.kind === 'between');
  const earlier =
    (bound && testedBy(bound)) ??
    previous?.outputs.map(({ expr }) => expr).find((expr) => expr && isMeasure(schema, expr));
  const isMoney =
    number?.currency !== undefined ||
    (named.length === 0 &&
      !earlier &&
      number !== undefined &&
      number.value >= 1000 &&
      !number.unit &&
      measures.filter((expr) => Number(schema.column(expr)?.stats.max) > number.value).length > 0 &&
      measures.every(
        (expr) =>
          Number(schema.column(expr)?.stats.max) < number.value || /price|amount|revenue|cost/i.test(expr.column),
      )) ||
    /dollar|euro|yuan/.test(number?.unit ?? '');
  const priced = measures.filter(({ column }) => schema.mentions(column, ['price']));
  const people = last?.kind === 'entity' ? last.table : focus;
  const ages = (people === undefined ? [] : schema.table(people).columns)
    .filter(({ name }) => schema.words(name).at(-1) === 'age')
    .map(({ name }) => columnExpr(people ?? '', name));
  const isAge =
    traitsOf(schema, people).isPeople && !isMoney && number !== undefined && number.value < 110 && ages.length === 1;
  const plausible = named
    .filter(
      (expr) =>
        !(
          number &&
          number.value > 50 * Number(schema.column(expr)?.stats.max) &&
          !before.some((item) => leads(item, 'which'))
        ),
    )
    .find((expr) => !isAge || !number || !(Number(schema.column(expr)?.stats.min) > number.value * 3));
  const headline = focus === undefined ? undefined : traitsOf(schema, focus).headline;
  const range = schema.column(headline)?.stats;
  const isWithinHeadline =
    number !== undefined &&
    !number.unit &&
    !number.percent &&
    number.value >= 100 &&
    number.value > Number(range?.min) &&
    number.value < Number(range?.max) &&
    !before.some((item) => item.kind === 'term' && schema.column(item.expr)?.role === 'category');
  scene.cost += 0.4;
  const isLastGroup = before.some((item) =>
    previous?.groups.some(({ expr, table }) =>
      item.kind === 'term' ? same(expr, item.expr) : item.kind === 'entity' && table === item.table,
    ),
  );
  const isAged = isAge && last?.kind === 'entity' && !same(earlier, ages[0]) && !isLastGroup;
  const inherited = isLastGroup ? (earlier ?? countRows()) : plausible || isAged ? undefined : earlier;
  if (inherited && (isLastGroup || !before.some(isNoun) || scene.cues.has('refer') || scene.cues.has('only')))
    scene.borrowed = true;
  return (
    inherited ??
    (isAged ? ages[0] : plausible) ??
    (isMoney && focus
      ? (traitsOf(schema, focus).headline ?? (priced.length === 1 ? priced[0] : undefined))
      : isAge
        ? ages[0]
        : isWithinHeadline
          ? headline
          : undefined)
  );
}

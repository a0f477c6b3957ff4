import type { Expr } from '../../../protocol/query.ts';
import { columnsOf, countRows, isCount, nodesOf, same, testedBy } from '../../expressions.ts';
import { giveUp, MOST_CHOICES } from '../../impasse.ts';
import { type Item, leads } from '../../item.ts';
import { columnExpr } from '../../lexicon/schema.ts';
import { traitsOf } from '../../lexicon/table-traits.ts';
import { isLastGroup, type Scene } from '../../scene.ts';
import { isMeasure, unitOf } from '../../term-facts.ts';
import { UNITS } from '../../words/column-names.ts';
import { measuresInFocus } from '../operands.ts';
import { type Around, isNoun } from '../rule.ts';
import { isDurationUnit } from '../time/durations.ts';

type Amount = Item<'number'> | undefined;

const OLDEST_AGE = 110;

/** What a bare "over 30" is about: a unit's only column, or else the last number column named. */
export function impliedBy(number: Amount, scene: Scene, around: Around): Expr | undefined {
  const last = around.before.at(-1);
  // A bound after "growth" or "share" is on that figure, not on a column near by.
  if (last?.kind === 'window' || last?.kind === 'share') return undefined;
  if (last?.kind === 'condition' && last.condition.kind === 'compare' && last.condition.op !== '=' && !number?.unit)
    return testedBy(last.condition);
  const named = namedAmounts(scene, around);
  const said = UNITS.find(({ unit }) => unit === number?.unit);
  if (said) {
    const found = measuredIn(said, named, scene);
    if (found || said.seconds) return found;
  }
  scene.cost += 0.4;
  return guess(number, named, scene, around);
}

/** The number columns in the question, nearest first. With no groups, a bound is on rows rather than on their total. */
function namedAmounts({ schema }: Scene, { before, after }: Around): Expr[] {
  const isGrouped = before.some((item) => leads(item, 'each', 'by', 'per', 'which'));
  return [...before.toReversed(), ...after]
    .flatMap((item) => (item.kind === 'term' ? [item.expr] : []))
    .filter((expr) => isMeasure(schema, expr) && !isCount(expr))
    .map((expr) => (expr.kind === 'aggregate' && expr.of && !isGrouped ? expr.of : expr));
}

function measuredIn(said: (typeof UNITS)[number], named: Expr[], scene: Scene): Expr | undefined {
  const { schema, span } = scene;
  const fits = (expr: Expr): boolean =>
    unitOf(schema, expr) === said || (said.unit === 'year' && unitOf(schema, expr)?.unit === 'age');
  const converts = (expr: Expr): boolean => said.seconds !== undefined && unitOf(schema, expr)?.seconds !== undefined;
  const measures = measuresInFocus(scene);
  const [only, rival] = measures.filter(fits);
  const found = named.find(fits) ?? named.find(converts) ?? (rival ? undefined : only);
  if (found || !said.seconds) return found;
  return span && isDurationUnit(said.unit) && !measures.some(converts)
    ? { kind: 'duration', unit: said.unit, ...span }
    : undefined;
}

/** With no unit to go by, the likeliest column first. */
function guess(number: Amount, named: Expr[], scene: Scene, { before }: Around): Expr | undefined {
  const { schema, focus, cues } = scene;
  const earlier = lastAmount(scene);
  if (before.some((item) => isLastGroup(item, scene))) {
    scene.borrowed = true;
    return earlier ?? countRows();
  }
  const last = before.at(-1);
  const isMoney = isInCurrency(number) || (named.length === 0 && !earlier && onlyMoneyReaches(number, scene));
  const age = isMoney ? undefined : ageColumn(number, last?.kind === 'entity' ? last.table : focus, scene);
  if (age && last?.kind === 'entity' && !same(earlier, age)) return age;

  const asksWhich = before.some((item) => leads(item, 'which'));
  const plausible = named.find((expr) => {
    if (!number) return true;
    const stats = schema.column(expr)?.stats;
    const isFarAbove = !asksWhich && number.value > 50 * Number(stats?.max);
    const isRatherAnAge = age !== undefined && Number(stats?.min) > number.value * 3;
    return !isFarAbove && !isRatherAnAge;
  });
  // "the average fee for cats over 10" may bound their age as well as the fee.
  const followsKind = last?.kind === 'condition' && last.condition.kind === 'in';
  if (number && age && plausible && followsKind && !same(age, plausible) && number.value < highest(age, scene))
    askAmong([age, plausible], number);
  if (plausible) return plausible;
  if (earlier) {
    if (!before.some(isNoun) || cues.has('refer') || cues.has('only')) scene.borrowed = true;
    return earlier;
  }
  const main =
    isMoney && focus
      ? (traitsOf(schema, focus).headline ?? onlyPrice(scene))
      : (age ?? headlineAround(number, scene, before));
  if (main && number) askAmongPrices(main, number, scene);
  return main;
}

const highest = (expr: Expr, { schema }: Scene): number => Number(schema.column(expr)?.stats.max);

/** A bare amount could be a list price as well as a sale price. */
function askAmongPrices(guessed: Expr, number: Item<'number'>, scene: Scene): void {
  const prices = measuresInFocus(scene).filter(
    (expr) => scene.schema.words(expr.column).at(-1) === 'price' && highest(expr, scene) > number.value,
  );
  if (prices.length > 1 && prices.some((price) => same(price, guessed))) askAmong(prices, number);
}

function askAmong(amounts: Expr[], { at: { end } }: Item<'number'>): never {
  const choices = columnsOf(amounts).map(({ column }) => ({ text: ` in ${column}`, at: { start: end, end } }));
  return giveUp({ why: 'whichNoun', choices: choices.slice(0, MOST_CHOICES) });
}

/** What the last question put a bound on, or else showed. */
function lastAmount({ schema, previous }: Scene): Expr | undefined {
  const bound = nodesOf(previous?.filters).findLast((node) => node.kind === 'compare' || node.kind === 'between');
  return (
    (bound && testedBy(bound)) ??
    previous?.outputs.map(({ expr }) => expr).find((expr) => expr && isMeasure(schema, expr))
  );
}

function isInCurrency(number: Amount): boolean {
  return number?.currency !== undefined || /dollar|euro|yuan/.test(number?.unit ?? '');
}

/** A large plain number that only columns of money go up to. */
function onlyMoneyReaches(number: Amount, scene: Scene): boolean {
  if (!number || number.value < 1000 || number.unit) return false;
  const measures = measuresInFocus(scene);
  return (
    measures.some((expr) => highest(expr, scene) > number.value) &&
    measures.every((expr) => highest(expr, scene) < number.value || /price|amount|revenue|cost/i.test(expr.column))
  );
}

function onlyPrice(scene: Scene): Expr | undefined {
  const [only, rival] = measuresInFocus(scene).filter(({ column }) => scene.schema.mentions(column, ['price']));
  return rival ? undefined : only;
}

/** "people over 30": the one age column of a table of people, if the number could be an age. */
function ageColumn(number: Amount, table: string | undefined, { schema }: Scene): Expr | undefined {
  if (!number || number.value >= OLDEST_AGE || table === undefined || !traitsOf(schema, table).isPeople)
    return undefined;
  const [only, rival] = schema
    .table(table)
    .columns.filter(({ name }) => /(^| )age( year| yr)?$/.test(schema.words(name).join(' ')));
  return only && !rival ? columnExpr(table, only.name) : undefined;
}

/** The table's main figure, if a plain number lies within its range and no category could be totalled instead. */
function headlineAround(number: Amount, { schema, focus }: Scene, before: Item[]): Expr | undefined {
  if (!number || number.unit || number.percent || number.value < 100 || focus === undefined) return undefined;
  const { headline } = traitsOf(schema, focus);
  const range = schema.column(headline)?.stats;
  const isWithin = number.value > Number(range?.min) && number.value < Number(range?.max);
  const namesCategory = before.some((item) => item.kind === 'term' && schema.column(item.expr)?.role === 'category');
  return isWithin && !namesCategory ? headline : undefined;
}

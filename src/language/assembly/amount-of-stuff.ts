import { same } from '../expressions.ts';
import { giveUp, MOST_CHOICES } from '../impasse.ts';
import type { Item } from '../item.ts';
import { traitsOf } from '../lexicon/table-traits.ts';
import { measuresInFocus } from '../rules/operands.ts';
import type { Scene } from '../scene.ts';
import { addsUp, isMeasure, unitOf } from '../term-facts.ts';

const BULK_UNITS = /^(litre|kilogram|gram|ton|kilowatt hour)$/;

/** "how much diesel" may be in litres as well as in money, so neither is assumed. */
export function askWhichAmount(items: Item[], scene: Scene): void {
  const { schema, focus } = scene;
  const { headline } = traitsOf(schema, focus);
  const stuff = items.find(({ lead }) => lead.at(-1) === 'howMuch');
  const isStuff =
    stuff?.kind === 'condition' ? stuff.condition.kind === 'in' : stuff?.kind === 'entity' && !stuff.plural;
  if (!headline || !isStuff || scene.previous) return;
  if (items.some((item) => item.kind === 'unit' || (item.kind === 'term' && isMeasure(schema, item.expr)))) return;
  const bulk = measuresInFocus(scene).filter(
    (expr) => !same(expr, headline) && addsUp(schema, expr) && BULK_UNITS.test(unitOf(schema, expr)?.unit ?? ''),
  );
  const choices = [headline, ...bulk].map(({ column }) =>
    stuff?.kind === 'entity' ? { text: column, at: stuff.at } : { text: `in ${column}` },
  );
  if (bulk.length > 0) giveUp({ why: 'whichNoun', choices: choices.slice(0, MOST_CHOICES) });
}

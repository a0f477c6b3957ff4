import { literal, replaceIn, same } from '../../expressions.ts';
import { type Item, leads } from '../../item.ts';
import { asTerm, inPlaceOf, type Rule, rule } from '../rule.ts';

/** A number that stands in for blanks. */
export const FILL_RULES: Rule[] = [
  rule(
    'a blank counted as a number',
    ['missing', 'term', 'number'],
    ([, of, fill]) =>
      leads(fill, 'as', 'is') && [
        inPlaceOf(of, asTerm({ kind: 'coalesce', of: of.expr, fallback: literal(fill.value) }), 'gloss'),
      ],
  ),
];

/** "treating a blank bonus as 0" applies to every use of that column. */
export function applyFills(items: Item[]): Item[] {
  const fills = items.flatMap((item) => (item.kind === 'term' && item.expr.kind === 'coalesce' ? [item.expr] : []));
  if (fills.length === 0) return items;
  return items.flatMap((item): Item[] => {
    if (item.kind !== 'term') return [item];
    return item.expr.kind === 'coalesce'
      ? []
      : [{ ...item, expr: replaceIn(item.expr, (expr) => fills.find(({ of }) => same(of, expr))) }];
  });
}

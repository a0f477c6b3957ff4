import type { Expr } from '../../../protocol/query.ts';
import { countRows, same } from '../../expressions.ts';
import { type Item, leads } from '../../item.ts';
import { traitsOf } from '../../lexicon/table-traits.ts';
import type { Scene } from '../../scene.ts';
import { asNumber, isMeasure, isTime } from '../../term-facts.ts';
import { inPlaceOf, isNoun, type Rule, rule } from '../rule.ts';

/** To sort by a table is to sort by how many rows it has ("by visits") or by their name ("by author"). */
function sortKeyOf(key: Item<'term' | 'entity'>, { schema }: Scene): Expr | undefined {
  if (key.kind === 'term') return key.expr;
  if (!leads(key, 'by') || !key.table) return undefined;
  return key.plural ? countRows(key.table) : traitsOf(schema, key.table).labels[0];
}

/** "sorted by", with its direction before or after. */
export const SORTING_RULES: Rule[] = [
  rule('two words for one order', ['sort', 'sort'], ([first, second]) => {
    const isSecondKey = first.by && second.by;
    const reverses = first.alphabetical && second.direction === 'desc';
    return (
      !isSecondKey && {
        kind: 'sort',
        by: first.by ?? second.by,
        direction: reverses ? 'desc' : (second.direction ?? first.direction),
        alphabetical: first.alphabetical || second.alphabetical,
      }
    );
  }),
  rule('an order of a column', ['sort', ['term', 'entity']], ([sort, key], scene, { before, after }) => {
    const introduces =
      leads(key, 'by', 'of') || key.lead.every((link) => ['article', 'their', 'refer', 'in', 'it'].includes(link));
    const isObject =
      !before.some(isNoun) &&
      !leads(key, 'by') &&
      (key.kind === 'entity' ||
        after.some(
          (item) =>
            leads(item, 'by', 'and', 'comma') || item.kind === 'sort' || (item.kind === 'entity' && leads(item, 'of')),
        ));
    if (sort.by) return key.kind === 'term' && same(key.expr, sort.by) && introduces && sort;
    if (!introduces || leads(key, 'each', 'per', 'and', 'comma')) return undefined;
    if (isObject || (!leads(key, 'by', 'of') && after.some((item) => leads(item, 'by')))) return undefined;
    const by = sortKeyOf(key, scene);
    return (
      by && { ...sort, by: sort.alphabetical || isTime(scene.schema, by) ? by : (asNumber(scene.schema, by) ?? by) }
    );
  }),
  rule('a column and then its order', ['term', 'sort'], ([key, sort], scene, { before }) => {
    const isGrouping =
      before.some((item) => item.kind === 'term' && isMeasure(scene.schema, item.expr)) &&
      !before.some(({ kind }) => kind === 'sort') &&
      !isMeasure(scene.schema, key.expr);
    const hasOutput = before.some(isNoun) || scene.previous !== undefined;
    return (
      leads(key, 'by') &&
      !leads(key, 'each') &&
      !sort.by &&
      !isGrouping &&
      hasOutput &&
      !before.some(({ kind }) => kind === 'extreme') && { ...sort, by: key.expr }
    );
  }),
  rule(
    'a second key',
    ['sort', 'term'],
    ([sort, key], _, { after }) =>
      sort.by !== undefined &&
      leads(key, 'and', 'comma') &&
      !leads(key, 'show', 'list', 'also', 'which', 'each') &&
      (after.length === 0 || after[0]?.kind === 'sort') && [
        sort,
        inPlaceOf(key, {
          kind: 'sort',
          by: key.expr,
          direction: after.length === 0 && key.lead.join() === 'and' ? sort.direction : undefined,
        }),
      ],
  ),
];

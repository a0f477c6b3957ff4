import type { ColumnExpr } from '../../protocol/query.ts';
import { compare, literal, same, tablesOf } from '../expressions.ts';
import { continues, type Item, isTight, leads } from '../item.ts';
import { columnExpr } from '../lexicon/schema.ts';
import { namesRows, traitsOf } from '../lexicon/table-traits.ts';
import type { Scene } from '../scene.ts';
import { countsThings, isMeasure } from '../term-facts.ts';
import { inPlaceOf, isNoun, type Rule, rule } from './rule.ts';
import { unitName } from './time/durations.ts';

const BONUS = { valueBesideColumn: 0.5, columnBesideTable: 0.4 };

/** Whether a column holds the same thing as another: itself, or a key and what it points at. */
function standsFor(term: Item<'term'>, column: ColumnExpr, { schema }: Scene): boolean {
  if (same(term.expr, column)) return true;
  const key = term.expr.kind === 'column' && schema.column(term.expr)?.role === 'id' ? term.expr.table : undefined;
  return key === column.table && traitsOf(schema, key).labels.some((label) => same(label, column));
}

function fitsGeneric({ after }: Item<'generic'>, noun: Item<'term' | 'entity' | 'value'>, { schema }: Scene): boolean {
  if (after === 'number') return false;
  if (after === 'any') return noun.kind === 'value' || noun.kind === 'entity' || !isMeasure(schema, noun.expr);
  if (noun.kind !== 'term')
    return noun.kind === 'value' && after !== 'measure' && schema.column(noun.column)?.role !== 'flag';
  const role = schema.column(noun.expr)?.role;
  return after === 'measure'
    ? isMeasure(schema, noun.expr)
    : after === 'category' && (role === 'category' || role === 'flag' || role === 'text');
}

/** Noun phrases: the words around a column, a table or a value that only say which one is meant. */
export const NOUN_RULES: Rule[] = [
  rule(
    'a noun and a generic word',
    [['term', 'entity', 'value'], 'generic'],
    ([noun, generic], scene) => generic.lead.length === 0 && fitsGeneric(generic, noun, scene) && noun,
  ),
  rule(
    'a generic word of a noun',
    ['generic', ['term', 'entity', 'value']],
    ([generic, noun], scene) =>
      (leads(noun, 'of')
        ? generic.after !== 'value' && generic.after !== 'any'
        : noun.kind === 'value' && isTight(noun)) &&
      fitsGeneric(generic, noun, scene) &&
      noun,
  ),

  rule(
    'a number and a generic word',
    ['number', 'generic'],
    ([number, generic]) => generic.after === 'number' && number.unit !== undefined && number,
  ),
  rule(
    'one thing rather than another',
    [
      ['term', 'aggregate', 'value', 'grain', 'period', 'chart'],
      ['term', 'aggregate', 'value', 'grain', 'period', 'chart'],
    ],
    ([wanted, unwanted]) => leads(unwanted, 'notThat') && [wanted],
  ),
  rule(
    'each different one',
    ['distinct', ['term', 'entity']],
    ([each, noun]) => leads(each, 'each', 'per', 'by') && isTight(noun) && noun,
  ),
  rule('a numbered class', [['ordinal', 'position'], 'term'], ([place, term], { schema }) => {
    const value = place.kind === 'ordinal' ? place.value : place.pick === 'first' ? 1 : undefined;
    const column = schema.column(term.expr);
    const isNumbered =
      column?.type === 'integer' &&
      column.stats.min === 1 &&
      column.stats.distinct <= 12 &&
      schema.mentions(column.name, ['class', 'grade', 'tier', 'level', 'floor', 'round', 'place', 'division']);
    return (
      value !== undefined &&
      isNumbered &&
      term.lead.length === 0 && { kind: 'condition', condition: compare('=', term.expr, literal(value)) }
    );
  }),
  rule('so many stars', ['number', 'unit'], ([number, { unit }], { schema, focus }, { before, after }) => {
    const [rating, rival] = (focus === undefined || unit !== 'point' ? [] : schema.table(focus).columns).filter(
      ({ name, role }) => role === 'measure' && schema.mentions(name, ['star', 'rating']),
    );
    const isBound =
      ['comparator', 'between', 'number', 'term'].includes(before.at(-1)?.kind ?? '') ||
      after[0]?.kind === 'comparator';
    return (
      rating &&
      !rival &&
      !isBound && {
        kind: 'condition',
        condition: compare('=', columnExpr(focus ?? '', rating.name), literal(number.value)),
      }
    );
  }),
  rule('new rows', ['fresh', ['entity', 'term']], ([, noun], scene, { before, after }) => {
    const isDated = [...before, ...after].some(({ kind }) =>
      ['grain', 'period', 'yearless', 'overTime', 'window'].includes(kind),
    );
    const { time } = traitsOf(scene.schema, tablesOf(noun)[0] ?? scene.focus);
    if (
      !isDated ||
      !time ||
      (noun.kind === 'term' && !isMeasure(scene.schema, noun.expr) && !namesRows(scene.schema, noun.expr))
    )
      return undefined;
    scene.time = time;
    return noun;
  }),
  rule(
    'a number and its unit',
    ['number', ['unit', 'grain']],
    ([number, unit]) =>
      !number.unit &&
      unit.lead.length === 0 &&
      !(unit.kind === 'grain' && unit.adverb) && { ...number, unit: unitName(unit) },
  ),

  rule('a column named twice', ['term', 'term'], ([first, second], scene, { after }) => {
    if (!same(first.expr, second.expr) || !continues(second)) return undefined;
    // In "the fine of those who were fined", the verb picks the rows.
    if (second.verbal && leads(second, 'that') && leads(second, 'is') && after.length === 0) return undefined;
    scene.cost -= first.verbal || second.verbal ? 0.3 : -0.8;
    return { ...first, verbal: first.verbal && second.verbal };
  }),
  rule('a table named twice', ['entity', 'entity'], ([first, second], scene) => {
    if (first.table !== second.table && !(second.unnamed && second.lead.length === 0)) return undefined;
    scene.cost += 0.2;
    return continues(second) && { ...first, plural: second.plural };
  }),

  rule("a table's column", ['entity', 'term'], ([entity, term], scene, { before }) => {
    const [table] = tablesOf(term.expr);
    const possessive = leads(term, 'owns');
    if (!isTight(term) || entity.verbal || term.verbal || table !== entity.table || leads(term, 'article', 'their'))
      return undefined;
    if (
      (entity.plural && !possessive && before.at(-1)?.kind === 'count') ||
      (possessive && leads(entity, 'each', 'which'))
    )
      return undefined;
    scene.cost -= BONUS.columnBesideTable;
    return { ...term, owner: table };
  }),
  rule('a column of what a key stands for', ['term', 'term'], ([key, term], scene) => {
    const { schema } = scene;
    const isKey = schema.column(key.expr)?.role === 'id' && !key.plural && !key.verbal;
    if (
      !isKey ||
      term.lead.length > 0 ||
      term.verbal ||
      isMeasure(schema, term.expr) ||
      schema.column(term.expr)?.role === 'id'
    )
      return undefined;
    scene.cost += 0.3;
    return term;
  }),

  rule('a column and its value', ['term', 'value'], ([term, value], scene, { before }) => {
    const grouped = leads(term, 'each', 'per');
    if (
      !standsFor(term, value.column, scene) ||
      (!continues(value) && !leads(value, 'comma')) ||
      (grouped && value.lead.length > 0)
    )
      return undefined;
    const asked = !before.some(isNoun) && term.plural && leads(value, 'in', 'from');
    if (asked || (leads(value, 'comma') && leads(term, 'by'))) return undefined;
    scene.cost -= BONUS.valueBesideColumn;
    return [
      {
        ...value,
        at: { start: term.at.start, end: value.at.end },
        lead: [...term.lead, ...value.lead.filter((link) => link === 'both')],
        modifiers: term.modifiers,
      },
    ];
  }),
  rule(
    'a column that is not its value',
    ['term', ['not', 'comparator'], 'value'],
    ([term, test, value], scene, { before }) => {
      if (
        !standsFor(term, value.column, scene) ||
        (test.kind === 'comparator' && test.op !== '=' && test.op !== '!=') ||
        !continues(test)
      )
        return undefined;
      const isWhole =
        before.some(isNoun) &&
        leads(term, 'in', 'from', 'of', 'all') &&
        !leads(term, 'by', 'per') &&
        !(leads(term, 'each') && !leads(term, 'from'));
      if (!isWhole && (term.plural || (test.kind === 'not' && test.sense === 'except' && !leads(term, 'with', 'that'))))
        return undefined;
      scene.cost -= BONUS.valueBesideColumn;
      return test.kind === 'not' || test.op === '!='
        ? [
            inPlaceOf({ ...term, lead: term.lead.filter((link) => link !== 'each') }, { kind: 'not', sense: 'not' }),
            { ...value, lead: [] },
          ]
        : value;
    },
  ),
  rule('a value and its column', ['value', 'term'], ([value, term], scene) => {
    const names = isTight(term) || (leads(term, 'as', 'in', 'of') && !leads(term, 'each', 'comma', 'and'));
    if (!names || !standsFor(term, value.column, scene)) return undefined;
    scene.cost -= BONUS.valueBesideColumn;
    return value;
  }),
  rule('a value beside its table', ['value', 'entity'], ([value, entity], scene, { before }) => {
    const names = entity.table === value.column.table && entity.lead.length === 0 && !entity.plural;
    if (!names || !traitsOf(scene.schema, value.column.table).labels.some((label) => same(label, value.column)))
      return undefined;
    scene.cost -= BONUS.columnBesideTable;
    return before.some(isNoun) && value;
  }),

  rule('how many of an amount', ['count', 'term', ['comparator', 'between']], ([count, term, test], { schema }) => {
    const [table] = tablesOf(term.expr);
    return (
      isMeasure(schema, term.expr) &&
      term.plural &&
      !countsThings(schema, term.expr) && [
        count,
        inPlaceOf(term, { kind: 'entity', table, plural: true }),
        { ...term, lead: ['with'], modifiers: undefined },
        test,
      ]
    );
  }),
];

import { aggregate, anyOf, countRows, isPeriod, same, tablesOf, testedBy } from '../../expressions.ts';
import { continues, isTight, leads } from '../../item.ts';
import { isMeasure, unitOf } from '../../term-facts.ts';
import { measuresInFocus } from '../operands.ts';
import { asTerm, inPlaceOf, type Rule, rule } from '../rule.ts';

/** Units, brackets and other ways to write a figure, settled before any arithmetic. */
export const NOTATION_RULES: Rule[] = [
  rule(
    'a percentile by its place',
    [['ordinal', 'number'], 'aggregate'],
    ([place, { fn, percentile }]) =>
      fn === 'percentile' &&
      percentile === undefined &&
      place.value > 0 &&
      place.value < 100 && { kind: 'aggregate', fn, percentile: place.value < 1 ? place.value : place.value / 100 },
  ),
  rule('a column in its own unit', ['term', 'unit'], ([measure, unit], { schema }) => {
    const own = unitOf(schema, measure.expr)?.unit;
    const isMoney = /dollar|yuan|euro/.test(unit.unit) && own === undefined;
    return isMeasure(schema, measure.expr) && (own === unit.unit || (isMoney && leads(unit, 'in'))) && measure;
  }),
  rule(
    'units of a column',
    ['unit', 'term'],
    ([unit, measure], { schema }) =>
      isMeasure(schema, measure.expr) &&
      continues(measure) &&
      (unitOf(schema, measure.expr)?.unit ?? unit.unit) === unit.unit &&
      measure,
  ),
  rule('an aggregate in brackets', ['term', 'bracket', 'aggregate', 'bracket'], ([of, , fn]) => [
    { ...fn, lead: of.lead },
    { ...of, lead: [] },
  ]),
  rule('a bracketed formula', ['bracket', 'term', 'bracket'], ([open, inner, close], { schema }, { before, after }) => {
    const isFigure = isMeasure(schema, inner.expr) || before.at(-1)?.kind === 'count';
    if (open.side !== 'open' || close.side !== 'close' || !isFigure) return undefined;
    const isOperand =
      ['operator', 'aggregate', 'count', 'extreme', 'bracket'].includes(before.at(-1)?.kind ?? 'operator') ||
      after[0]?.kind === 'operator';
    return [{ ...inner, lead: isOperand ? open.lead : [...open.lead, 'gloss'] }];
  }),
  rule('how many units of a measure', ['count', 'unit'], ([count, { unit }], scene) => {
    const [only, rival] = measuresInFocus(scene).filter((expr) => unitOf(scene.schema, expr)?.unit === unit);
    return only && !rival && !leads(count, 'by') && [inPlaceOf(count, asTerm(aggregate('sum', only)))];
  }),
  rule('the rate of a condition', ['condition', 'share'], ([{ condition, joined }, share], scene) => {
    const table = [scene.focus, ...tablesOf(condition)].find(
      (name) => name && tablesOf(condition).every((other) => scene.schema.determines(name, other)),
    );
    return (
      share.isRate === true &&
      isTight(share) &&
      !isPeriod(condition) &&
      joined !== 'versus' &&
      table !== undefined &&
      asTerm({ kind: 'rate', table, when: condition })
    );
  }),
  rule(
    'one side less the other',
    ['condition', 'operator', 'condition'],
    ([first, { op }, second]) =>
      op === '-' &&
      same(testedBy(first.condition), testedBy(second.condition)) && [
        inPlaceOf(first, { kind: 'relation', op }),
        {
          ...first,
          condition: anyOf([first.condition, second.condition]),
          sides: [first.condition, second.condition],
          joined: 'versus',
          lead: [],
        },
      ],
  ),
  rule('how many times as much', ['count', 'times', 'comparator'], () => ({ kind: 'relation', op: '/' })),
  rule(
    'a z-score that is tested',
    ['term', 'window', ['comparator', 'between']],
    ([of, { fn }, test], { schema }) =>
      fn === 'zscore' &&
      isMeasure(schema, of.expr) && [inPlaceOf(of, asTerm({ kind: 'window', fn, of: of.expr })), test],
  ),
  rule(
    'a z-score that is tested',
    ['window', 'term', ['comparator', 'between']],
    ([window, of, test]) => window.fn === 'zscore' && [{ ...of, lead: window.lead }, { ...window, lead: [] }, test],
  ),
  rule(
    'a count of all rows',
    ['count', 'bracket', 'operator', 'bracket'],
    ([, , star]) => star.op === '*' && asTerm(countRows()),
  ),
];

import type { Comparator } from '../../../protocol/query.ts';
import { isTight, leads } from '../../item.ts';
import { asNumber } from '../../term-facts.ts';
import { lessIsBetter } from '../judgement.ts';
import { measureOf } from '../operands.ts';
import { inPlaceOf, type Rule, rule } from '../rule.ts';

const OPPOSITE: Record<Comparator, Comparator> = { '=': '!=', '!=': '=', '<': '>=', '<=': '>', '>': '<=', '>=': '<' };

/** The many ways to word a bound, brought to one: column, comparator, number. */
export const BOUND_WORDING_RULES: Rule[] = [
  rule('better or worse', ['comparator'], ([bound], scene, { before, after }) => {
    if (!bound.judges) return undefined;
    const measure = [after[0], ...before.toReversed()].map((item) => measureOf(item, scene)).find(Boolean);
    const reversed = bound.op === '>' ? '<' : '>';
    return { ...bound, judges: false, op: measure && lessIsBetter(scene.schema, measure) ? reversed : bound.op };
  }),
  rule(
    'a bound after its number',
    ['number', 'comparator'],
    ([number, bound]) =>
      bound.trailing &&
      isTight(bound) && [
        { ...bound, trailing: false, lead: number.lead },
        { ...number, lead: [] },
      ],
  ),
  rule(
    'a bound after its noun',
    ['number', ['term', 'entity', 'times'], 'comparator'],
    ([number, noun, bound]) =>
      bound.trailing &&
      isTight(bound) &&
      isTight(noun) && [{ ...bound, trailing: false, lead: number.lead }, { ...number, lead: [] }, noun],
  ),
  rule(
    'than another, more',
    ['term', ['term', 'number', 'aggregate'], 'comparator'],
    ([subject, other, bound]) =>
      bound.open === true && leads(other, 'than') && [subject, { ...bound, lead: [], open: false }, other],
  ),
  rule(
    'a bound said twice',
    ['comparator', 'comparator'],
    ([first, second]) => isTight(second) && first.op[0] === second.op[0] && { ...first, op: second.op },
  ),
  rule(
    'a column before its number',
    ['comparator', 'term', 'number'],
    ([bound, subject, number], { schema }) =>
      !leads(number, 'than') &&
      isTight(number) &&
      asNumber(schema, subject.expr) !== undefined &&
      (isTight(subject) || leads(subject, 'than')) && [
        { ...subject, lead: bound.lead },
        { ...bound, lead: [], open: false },
        number,
      ],
  ),
  rule(
    'not a bound',
    ['not', 'comparator'],
    ([not, bound]) => not.sense !== 'except' && !leads(bound, 'with', 'verb') && { ...bound, op: OPPOSITE[bound.op] },
  ),
  rule(
    'once or twice',
    ['multiple'],
    ([{ value }], _, { after }) =>
      value >= 1 &&
      !(after[0] && isTight(after[0])) && [
        inPlaceOf({ kind: 'times', at: { start: 0, end: 0 }, lead: ['with'] }, { kind: 'number', value }),
        { kind: 'times', at: { start: 0, end: 0 }, lead: [] },
      ],
  ),
];

import { GRAINS } from '../../../protocol/period.ts';
import { countRows, same } from '../../expressions.ts';
import { type End, type Item, isTight, leads, type Meaning } from '../../item.ts';
import { timeOf } from '../../scene.ts';
import { isTime } from '../../term-facts.ts';
import { inPlaceOf, isNoun, type Rule, rule } from '../rule.ts';
import { byGrain } from '../time/grains.ts';

const isCount = (number: Item<'number'>): boolean =>
  Number.isInteger(number.value) && number.value > 0 && !number.percent && !number.currency;

const sortedFrom = (end: End): Meaning => ({ kind: 'sort', direction: end === 'high' ? 'desc' : 'asc' });

/** Which end of a ranking is meant, and how many places of it. */
export const PLACE_RULES: Rule[] = [
  rule(
    'which end is rank 1',
    ['number', 'comparator', 'extreme'],
    ([one, { op }, { end }]) => one.value === 1 && op === '=' && sortedFrom(end),
  ),
  rule(
    'which end is rank 1',
    ['number', 'extreme'],
    ([one, end]) => one.value === 1 && !one.spoken && leads(end, 'is', 'in') && sortedFrom(end.end),
  ),
  rule('which end is rank 1', ['extreme'], ([end], _, { before, after }) => {
    const one = after
      .slice(0, 3)
      .findIndex((item) => (item.kind === 'number' || item.kind === 'ordinal') && item.value === 1);
    const followsRank = before.some((item) => item.kind === 'window' && item.fn === 'rank');
    if (one < 0 || !followsRank || !leads(end, 'comma', 'gloss', 'with', 'stop')) return undefined;
    after.splice(0, one + 1);
    return sortedFrom(end.end);
  }),
  rule('the greater of two', ['comparator'], ([bound], { cues }, { before, after }) => {
    const hasOptions = [...before, ...after].some((item) =>
      [item, ...(item.modifiers ?? [])].some(
        (part) => part.kind === 'condition' && (part.joined === 'or' || (part.joined === 'and' && cues.has('which'))),
      ),
    );
    return (
      bound.open === true &&
      !cues.has('than') &&
      (hasOptions || (before.length === 0 && cues.has('which'))) && [
        inPlaceOf(
          bound,
          {
            kind: 'extreme',
            end: bound.op === '>' ? 'high' : 'low',
            sense: 'amount',
            by: bound.by,
            judges: bound.judges,
          },
          'with',
        ),
      ]
    );
  }),
  rule(
    'first or last by a date',
    ['term', 'position'],
    ([time, { pick, count, lead }], { schema }) =>
      isTime(schema, time.expr) &&
      pick !== 'random' &&
      lead.length === 0 && [
        inPlaceOf(
          time,
          { kind: 'extreme', end: pick === 'first' ? 'low' : 'high', sense: 'value', by: time.expr, count },
          'verb',
        ),
      ],
  ),
  rule(
    'a noun and then the most',
    ['entity', 'extreme'],
    ([rows, extreme], { language }, { after }) =>
      extreme.sense === 'amount' &&
      !extreme.by &&
      extreme.lead.every((link) => link === 'with') &&
      !(after[0] && isTight(after[0]) && !leads(after[0], 'owns')) &&
      !rows.verbal &&
      (extreme.lead.length === 0 || (leads(rows, 'which') && !after.some(isNoun) && language === 'zh')) && [
        inPlaceOf(rows, { ...extreme, by: countRows(rows.table) }, 'with'),
      ],
  ),
  rule(
    'more by how much',
    ['comparator', 'term'],
    ([bound, amount], { language }, { after }) =>
      language === 'zh' &&
      bound.open === true &&
      same(amount.expr, countRows()) &&
      after.length === 0 && [{ ...bound, lead: [...bound.lead, 'howMuch'] }],
  ),
  rule(
    'the top fraction',
    ['extreme', 'number'],
    ([end, { percent, value }]) =>
      percent === true && value > 0 && value < 100 && end.sense === 'rank' && { ...end, fraction: value / 100 },
  ),
  rule('the top so many', [['extreme', 'position'], 'number'], ([end, number], scene) => {
    if (end.count || !isTight(number) || !isCount(number)) return undefined;
    // "top 5 days" counts the days; they are not a length of time.
    const grain = GRAINS.find((name) => name === number.unit);
    if (!number.unit) return { ...end, count: number.value };
    return (
      end.kind === 'extreme' &&
      grain && [
        { ...end, count: number.value },
        inPlaceOf(number, { kind: 'term', expr: byGrain(timeOf(scene), grain, scene), plural: true }),
      ]
    );
  }),
  rule(
    'so many at the top',
    ['number', ['extreme', 'position']],
    ([number, end], _, { before }) =>
      !(isNoun(before.at(-1)) && number.lead.length === 0) &&
      !end.count &&
      isTight(end) &&
      isCount(number) &&
      !number.unit && { ...end, count: number.value },
  ),
  rule(
    'the second highest',
    ['ordinal', 'extreme'],
    ([place, end]) => isTight(end) && { ...end, count: 1, offset: place.value - 1 },
  ),
  rule(
    'the top of the highest',
    [['extreme', 'position'], 'extreme'],
    ([first, second]) =>
      (first.kind === 'position'
        ? first.pick === 'first'
        : first.sense === 'rank' && first.end === 'high' && !first.by) &&
      isTight(second) && { ...second, count: first.count ?? second.count },
  ),
];

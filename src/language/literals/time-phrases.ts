import type { Period } from '../../protocol/period.ts';
import type { LiteralValue } from '../literal.ts';
import { date, THROUGH } from './dates.ts';
import {
  either,
  followed,
  map,
  oneOf,
  type Parser,
  pattern,
  preceded,
  sequence,
  shared,
  skip,
  words,
} from './parser.ts';
import { fixed, relative, sample, span, startOf, toLiteral, transform, type When, wholeYear } from './when.ts';

type Edge = 'start' | 'end';
/** A period, or only the moment at which it starts or ends. */
type Bound = { when: When; edge?: Edge };
type Relation = 'since' | 'from' | 'after' | 'before' | 'through';

const edgeBefore = oneOf<Edge>([
  ['(?:the )?(?:start|beginning)(?: of)?', 'start'],
  ['(?:the )?(?:end|close)(?: of)?|year[ -]end', 'end'],
]);
const edgeAfter = oneOf<Edge>([
  ['[年月]?初', 'start'],
  ['[年月]?[底末]', 'end'],
]);
const thisYear = pattern('the year(?! \\d)|年(?=[初底末])', () => relative('year', 0));

const bound = shared(
  either<Bound>(
    map(either(date, preceded('the', date)), (when) => ({ when })),
    sequence([edgeBefore, either(date, preceded('the', date), thisYear)], (edge, when) => ({ when, edge })),
    sequence([either(date, thisYear), edgeAfter], (when, edge) => ({ when, edge })),
  ),
);

const OPEN_PERIODS: Record<Relation, (period: Period) => Period> = {
  since: (from) =>
    from.kind === 'relative' && from.offset === 0 ? { ...from, toDate: true } : { kind: 'range', from },
  from: (from) => ({ kind: 'range', from }),
  through: (to) => ({ kind: 'range', to }),
  after: (period) => ({ kind: 'after', period }),
  before: (period) => ({ kind: 'before', period }),
};

/** An edge decides whether its period is inside: "since the end of 2024" is after 2024. */
function openEnded(relation: Relation, { when, edge }: Bound): When {
  const looksForward = relation !== 'before' && relation !== 'through';
  const atEdge: Record<Edge, Relation> = looksForward
    ? { start: relation === 'since' ? 'since' : 'from', end: 'after' }
    : { start: 'before', end: 'through' };
  return transform(when, OPEN_PERIODS[edge ? atEdge[edge] : relation]);
}

const relationBefore = oneOf<Relation>([
  ['(?:ever )?since|自从?', 'since'],
  ['(?:on|in) (?:or|and) after|not? (?:earlier than|before)|(?:starting|beginning)(?: from| in| on| with)?', 'from'],
  [
    '(?:on|in) (?:or|and) before|not? (?:later than|after)|up (?:to and including|to|until|till|through)|until|till?|through|thru|by(?= (?:the |year.)?end)|截[至止]到?|直到',
    'through',
  ],
  ['after|later than|newer than|more recent(?:ly)? than|post-?|晚于', 'after'],
  ['before|prior to|earlier than|older than|pre-?|早于', 'before'],
]);

const relationAfter = oneOf<Relation>([
  [
    '(?:and )?(?:onwards?|forwards?)|(?:or|and) (?:later|after(?:wards)?|newer|beyond|since)(?! \\d| than)|起|开始|[及或](?:[以之]后|更晚)',
    'from',
  ],
  [
    '(?<!(?:year|quarter|month|week) )to date|(?:to|until|till|through) (?:now|(?:the )?present)|以来|至今|迄今|到现在|到目前(?:为止)?',
    'since',
  ],
  ['(?:or|and) (?:earlier|before|prior|older)(?! \\d| than)|[及或](?:[以之]前|更早)|为止', 'through'],
  ['[之以]后|后(?![一二两三四五六七八九十\\d])', 'after'],
  ['[之以]前|前(?![一二两三四五六七八九十几\\d])', 'before'],
]);

const openPhrase = either(
  sequence([relationBefore, bound], openEnded),
  sequence([bound, relationAfter], (side, relation) => openEnded(relation, side)),
  sequence([preceded('from|starting(?: from)?|since|从|自从?', bound), relationAfter], (side, relation) =>
    openEnded(relation, side),
  ),
  map(followed(preceded('between', bound), 'and (?:now|the present)'), (side) => openEnded('since', side)),
  // Alone, "from 2024" means "in 2024".
  map(followed(preceded('from', bound), 'on(?= *(?:$|[,.?!;]|by ))'), (side) => openEnded('from', side)),
  map(preceded('from', bound), (side) => (side.edge ? openEnded('from', side) : undefined)),
  map(followed(preceded('到|截[至止]到?', bound), '为止'), (side) => openEnded('through', side)),
);

function closed(first: Bound, last: Bound, mayReverse: boolean): When | undefined {
  const from = first.edge === 'end' ? undefined : first.when;
  const to = last.edge === 'start' ? undefined : last.when;
  if (!from || !to) return undefined;
  const kinds = [sample(from), sample(to)];
  // A calendar month has no place in a fiscal year until the calendar is known.
  if (kinds.some(({ kind }) => kind === 'fiscal') && [from, to].some(({ needs }) => needs === 'year')) return undefined;
  // "2024-Q3" is one quarter.
  if (to.needs === 'year' && kinds[0]?.kind === 'calendar' && kinds[0].grain === 'year') return undefined;
  const [start, end] = kinds.map(startOf);
  const isReversed =
    from.needs === 'nothing' && to.needs === 'nothing' && start && end && start.slice(0, 4) > end.slice(0, 4);
  if (!isReversed) return span(from, to);
  return mayReverse ? span(to, from) : undefined;
}

const joined = shared(sequence([bound, preceded(THROUGH, bound)], (first, last) => closed(first, last, false)));
const INCLUSIVE = ',? ?\\(?inclusive\\)?|之间|期间|为止|间';

const closedPhrase = either(
  joined,
  preceded('from|between|since|从|自', joined),
  sequence([preceded('between', bound), preceded('and|&', bound)], (first, last) => closed(first, last, true)),
  sequence([bound, preceded('和|与', bound), words('之间')], (first, last) => closed(first, last, true)),
  pattern('(?:from )?((?:19|20)\\d\\d)-(\\d\\d)(?![/-]\\d)', (_, first, digits) => {
    const last = Number(first.slice(0, 2) + digits);
    // Up to 12, the digits are a month.
    if (last <= Number(first) || Number(digits) <= 12) return undefined;
    return span(fixed(wholeYear(Number(first))), fixed(wholeYear(last)));
  }),
);

export const timeLiteral: Parser<LiteralValue> = map(
  either(
    date,
    openPhrase,
    sequence([closedPhrase, skip(INCLUSIVE)], (when) => when),
  ),
  toLiteral,
);

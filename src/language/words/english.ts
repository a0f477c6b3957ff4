import { CHARTS } from './english-charts.ts';
import { ENGLISH_LINKS } from './english-links.ts';
import { TIME } from './english-time.ts';
import type { WordTable } from './word-table.ts';

const AGGREGATES: WordTable['meanings'] = [
  [
    'total|totals|sum|sums|summed|totalled|totaled|totaling|totalling|in total|sum total|add up|sum up|gross total|aggregate|grand total|summation',
    { kind: 'aggregate', fn: 'sum' },
  ],
  [
    'average|averages|avg|mean|averaging|averaged|on average|typical|typically|avg .',
    { kind: 'aggregate', fn: 'mean' },
  ],
  ['median|medians', { kind: 'aggregate', fn: 'median' }],
  ['percentile|pctile|pctl|quantile', { kind: 'aggregate', fn: 'percentile' }],
  ['lower quartile|first quartile|1st quartile', { kind: 'aggregate', fn: 'percentile', percentile: 0.25 }],
  ['upper quartile|third quartile|3rd quartile', { kind: 'aggregate', fn: 'percentile', percentile: 0.75 }],
  [
    'standard deviation|std dev|stddev|stdev|std|sd|st dev|std deviation|standard dev|std . dev .',
    { kind: 'aggregate', fn: 'stddev' },
  ],
  ['variance|var', { kind: 'aggregate', fn: 'variance' }],
  ['number of|numbers of|count of|counts of|num of|no . of|no of|# of', { kind: 'count', leads: true }],
  [
    'how many|count|counts|#|how often|tally|counted|counting|how frequently|frequency|frequency of|frequencies|rowcount|row count|record count',
    { kind: 'count' },
  ],
  ['number|numbers|volume|amount of|quantity of|volume of', { kind: 'count' }, 0.7],
  ['headcount|head count|headcounts', [{ kind: 'count' }, { kind: 'entity' }], 0.2],
  [
    'distinct|different|unique|separate|distinctive|without duplicates|no duplicates|without repeats|deduplicated',
    { kind: 'distinct' },
  ],
  ['kinds of|types of|sorts of|varieties of', { kind: 'distinct' }, 0.9],
];

const RANKING: WordTable['meanings'] = [
  ['most|the most', { kind: 'extreme', end: 'high', sense: 'amount' }],
  ['least|fewest|the least|the fewest', { kind: 'extreme', end: 'low', sense: 'amount' }],
  ['highest|largest|biggest|greatest|peak|peaked|record high', { kind: 'extreme', end: 'high', sense: 'value' }],
  ['lowest|smallest|record low', { kind: 'extreme', end: 'low', sense: 'value' }],
  ['longest', { kind: 'extreme', end: 'high', sense: 'value' }, 0.5],
  ['shortest|fastest|quickest', { kind: 'extreme', end: 'low', sense: 'value' }, 0.5],
  ['maximum|max|maximal|max .', { kind: 'extreme', end: 'high', sense: 'bound' }],
  ['minimum|min|minimal|min .', { kind: 'extreme', end: 'low', sense: 'bound' }],
  ['top|leading|leads|led|number one|tops', { kind: 'extreme', end: 'high', sense: 'rank' }],
  ['best|best performing|top performing|strongest', { kind: 'extreme', end: 'high', sense: 'rank', judges: true }],
  ['leader|leaders|winner', { kind: 'extreme', end: 'high', sense: 'rank' }, 0.3],
  ['bottom', { kind: 'extreme', end: 'low', sense: 'rank' }],
  ['worst|worst performing|weakest|lowest performing', { kind: 'extreme', end: 'low', sense: 'rank', judges: true }],
  [
    'most common|most commonly|most frequent|most frequently|most often|most popular|commonest|busiest|most used|most times|shows up most|show up most|appears most|appear most|occurs most|occur most|comes up most|come up most|most number of times|most active|the most often|the most frequently|the most times|most prevalent',
    { kind: 'extreme', end: 'high', sense: 'common' },
  ],
  ['mode', { kind: 'extreme', end: 'high', sense: 'common' }, 0.9],
  [
    'least common|least commonly|least frequent|least frequently|least often|least popular|rarest|quietest|least used|least active|the least often',
    { kind: 'extreme', end: 'low', sense: 'common' },
  ],
  [
    'sort|sorted|sorting|order by|ordered by|sorted by|sort by|in order|in order of|in the order of|in the order|arrange|arranged|ranked by|ordering',
    { kind: 'sort' },
  ],
  ['order|ordered|ranked', { kind: 'sort' }, 0.4],
  [
    'ascending order|increasing order|ascending|asc|increasing|ascendingly|lowest first|smallest first|fewest first|least first|low to high|lowest to highest|smallest to largest|small to large|least to most|least to greatest|smallest to biggest|fewest to most|lowest to the highest|smallest to the largest|shortest first|fastest first|cheapest first|from low to high|bottom up',
    { kind: 'sort', direction: 'asc' },
  ],
  [
    'descending order|decreasing order|reverse order|descending|desc|decreasing|descendingly|reverse|highest first|largest first|biggest first|most first|high to low|highest to lowest|largest to smallest|biggest to smallest|large to small|most to least|most to fewest|greatest to least|highest to the lowest|largest to the smallest|longest first|slowest first|from high to low|best first|most frequent first|most common first|most frequent on top|highest on top|best to worst|top down|top to bottom',
    { kind: 'sort', direction: 'desc' },
  ],
  [
    'alphabetical order|alphabetic order|lexicographical order|lexicographic order|alphabetical|alphabetically|alphabetic|lexicographic|lexicographical|lexicographically|a to z|a z',
    { kind: 'sort', alphabetical: true },
  ],
  ['z to a|z a', { kind: 'sort', alphabetical: true, direction: 'desc' }],
  [
    'chronologically|chronological|in date order',
    [
      { kind: 'sort', direction: 'asc' },
      { kind: 'ask', about: 'when' },
    ],
  ],
  ['first|head|first few|preview|a few', { kind: 'position', pick: 'first' }, 0.1],
  ['last|tail|final|last few', { kind: 'position', pick: 'last' }, 0.1],
  ['random|randomly|at random|sample|random sample', { kind: 'position', pick: 'random' }],
];

const CONDITIONS: WordTable['meanings'] = [
  [
    '>|over|above|exceeding|exceeds|exceed|exceeded|in excess of|beyond|topped|topping|north of|surpassed|surpassing|upwards of|past|beat|beats|outnumber|outnumbers|went over|crossed|passed',
    { kind: 'comparator', op: '>' },
  ],
  ['<|under|below|beneath|south of|short of|fell short of', { kind: 'comparator', op: '<' }],
  ['more|greater|higher|larger|bigger', { kind: 'comparator', op: '>', open: true }],
  ['less|fewer|lower|smaller', { kind: 'comparator', op: '<', open: true }],
  ['better', { kind: 'comparator', op: '>', open: true, judges: true }],
  ['worse', { kind: 'comparator', op: '<', open: true, judges: true }],
  [
    'negative|below zero',
    [
      { kind: 'comparator', op: '<' },
      { kind: 'number', value: 0 },
    ],
    0.4,
  ],
  [
    'positive|above zero|nonzero|non zero',
    [
      { kind: 'comparator', op: '>' },
      { kind: 'number', value: 0 },
    ],
    0.4,
  ],
  ['longer|slower', { kind: 'comparator', op: '>', open: true }, 0.5],
  ['shorter|faster|quicker', { kind: 'comparator', op: '<', open: true }, 0.5],
  [
    '>=|≥|at least|no less than|not less than|no fewer than|a minimum of|greater than or equal to|more than or equal to|higher than or equal to|larger than or equal to|at or above|equal to or greater than|equal to or more than|equal or greater than|greater or equal to|no lower than|above or equal to',
    { kind: 'comparator', op: '>=' },
  ],
  [
    '<=|≤|at most|no more than|not more than|up to|a maximum of|less than or equal to|lower than or equal to|smaller than or equal to|at or below|equal to or less than|less or equal to|no higher than|no greater than|not exceeding|within|below or equal to',
    { kind: 'comparator', op: '<=' },
  ],
  ['=|==|equal to|equals|equal|equals to|exactly|precisely', { kind: 'comparator', op: '=' }],
  ['!=|<>|≠|different from', { kind: 'comparator', op: '!=' }],
  [
    'or more|or higher|or above|or greater|or over|and above|and up|and over|or older|and older|or longer|or better|or bigger|or larger|+|plus',
    { kind: 'comparator', op: '>=', trailing: true },
  ],
  [
    'or less|or fewer|or lower|or below|or under|and below|and under|or younger|and younger|or shorter|or worse|or smaller',
    { kind: 'comparator', op: '<=', trailing: true },
  ],
  [
    'multiple|several',
    [
      { kind: 'comparator', op: '>' },
      { kind: 'number', value: 1 },
    ],
    0.2,
  ],
  ['after|later than', { kind: 'comparator', op: '>' }, 0.5],
  ['before|earlier than|prior to', { kind: 'comparator', op: '<' }, 0.5],
  ['between|ranging from|in the range|in the range of|range from|ranges from', { kind: 'between' }],
  [
    "not|non|isn't|aren't|wasn't|weren't|don't|doesn't|didn't|haven't|hasn't|hadn't|isnt|arent|wasnt|werent|dont|doesnt|didnt|havent|hasnt|cannot|can't|neither|failed to|yet to",
    { kind: 'not', sense: 'not' },
  ],
  ['never|not ever|not once|not even once', { kind: 'not', sense: 'never' }],
  ['no|without|lacking|lack|lacks|none|without any|nobody|no one|noone|zero', { kind: 'not', sense: 'no' }],
  [
    "except|except for|excluding|exclude|excluded|other than|outside|outside of|besides|apart from|aside from|not counting|without counting|without including|not including|ignoring|ignore|leave out|leaving out|left out|ignored|omitted|removed|aside|omit|omitting|skip|skipping|but not|all but|everything but|anything but|filter out|take out|don't count|don't include|minus the|take away|leave off|cut out|set aside|setting aside|leaving aside|leave aside|disregard|disregarding|discard|discarding|barring|excl|excl .|ex|w / o|drop|remove|get rid of",
    { kind: 'not', sense: 'except' },
    0.05,
  ],
  ['but|bar|save|leave', { kind: 'not', sense: 'except' }, 0.6],
  [
    'missing|blank|blanks|empty|null|nulls|unknown|unspecified|not recorded|not set|unset|not filled in|left blank|n / a|nan|not available|not provided|not specified|unrecorded',
    { kind: 'missing' },
  ],
  ['not null|filled in|known|non empty|populated|specified', { kind: 'present' }, 0.2],
  [
    'contains|contain|containing|includes|include|including|mention|mentions|mentioning|like|matching|matches|substring|the substring|the word|the letter|the string|the text|the phrase|word|letter|letters|string|phrase|keyword|the term',
    { kind: 'match', mode: 'contains' },
    0.2,
  ],
  [
    'starts with|start with|starting with|begins with|begin with|beginning with|started with|prefix|prefixed with',
    { kind: 'match', mode: 'starts' },
  ],
  ['ends with|end with|ending with|ending in|ends in|end in|ended with|suffix', { kind: 'match', mode: 'ends' }],
  ['times|time|occurrences|occasions', { kind: 'times' }, 0.2],
];

const ARITHMETIC: WordTable['meanings'] = [
  [
    'share|shares|percent|percentage|percentages|%|proportion|proportions|fraction|pct|portion|percent share|percentage share|% share|mix|contribution|slice|percentage wise|percent wise',
    { kind: 'share' },
    0.1,
  ],
  ['rate|rates|likelihood|probability|chance|how likely', { kind: 'share', isRate: true }, 0.3],
  ['ratio', { kind: 'share' }, 0.3],
  ['+|plus|added to', { kind: 'operator', op: '+' }],
  [
    '-|minus|less|net of|−|after subtracting|after deducting|subtracting|subtract|deducting|take away',
    { kind: 'operator', op: '-' },
  ],
  ['*|×|x|times|multiplied by', { kind: 'operator', op: '*' }],
  ['/|÷|divided by|over', { kind: 'operator', op: '/' }],
  ['difference|differences|gap|spread|diff|delta|range', { kind: 'relation', op: '-' }, 0.1],
  ['ratio|ratios', { kind: 'relation', op: '/' }],
  ['(|[', { kind: 'bracket', side: 'open' }],
  [')|]', { kind: 'bracket', side: 'close' }],
  [
    'running total|running sum|running|cumulative|cumulatively|cumulative total|cumulative sum|accumulated|cumulated|running totals|cumsum',
    { kind: 'window', fn: 'running' },
  ],
  [
    'moving average|rolling average|trailing average|moving avg|rolling avg|rolling mean|moving mean|running average|moving|rolling|trailing|smoothed',
    { kind: 'window', fn: 'moving' },
  ],
  [
    'growth|growth rate|growth rates|grow|grew|grown|growing|rate of change|rate of growth',
    { kind: 'window', fn: 'growth' },
  ],
  [
    'change|changes|changed|increase|increased|rise|rose|risen|go up|went up|gain|gained|up or down|increase or decrease|move|moved',
    { kind: 'window', fn: 'change' },
    0.1,
  ],
  [
    'rank|ranks|ranking|rankings|ranked|rank number|rank position|rank numbers|league table|leaderboard',
    { kind: 'window', fn: 'rank' },
    0.15,
  ],
  ['position|positions|place', { kind: 'window', fn: 'rank' }, 1.2],
  [
    'z score|z scores|zscore|zscores|standardized|standardised|standard score|standard scores',
    { kind: 'window', fn: 'zscore' },
  ],
  [
    'bins|bin|buckets|bucket|binned|bucketed|bands|band|intervals|interval|brackets|bracket|ranges|increments|steps|bin size|to the nearest|rounded to the nearest|nearest|bin width|rounded to|bucket size|groups',
    { kind: 'bins' },
    0.2,
  ],
  ['decade|decades', { kind: 'bins', width: 10 }],
  ['distribution|distributions|distributed|frequency distribution|spread', { kind: 'distribution' }],
  [
    'pivot|pivot table|crosstab|cross tab|cross tabulate|cross tabulation|matrix|pivoted|as columns|in columns|across the top|across the columns',
    { kind: 'pivot' },
  ],
];

export const ENGLISH: WordTable = {
  links: ENGLISH_LINKS,
  meanings: [
    ...AGGREGATES,
    ...RANKING,
    ...CONDITIONS,
    ...TIME,
    ...ARITHMETIC,
    ...CHARTS,
    ['who|whom|whose', { kind: 'ask', about: 'who' }, 0.2],
    ['when|what time|what date|what day', { kind: 'ask', about: 'when' }, 0.2],
    ['full name|full names|complete name|complete names', { kind: 'ask', about: 'name' }, 0.1],
    ['name|names', { kind: 'ask', about: 'name' }, 0.85],
    ['where', { kind: 'ask', about: 'where' }, 0.2],
    ['new|newly', { kind: 'fresh' }, 0.3],
    ['rows|records|entries|observations|data points|lines|instances', { kind: 'entity', plural: true }, 0.3],
    ['row|record|entry|observation', { kind: 'entity' }, 0.3],
    ['number|numbers|name|names|code|codes|label|labels|title|titles', { kind: 'generic', after: 'any' }, 1.1],
    [
      'type|types|kind|kinds|status|statuses|level|levels|group|groups|tier|tiers|class|grade|grades|method|methods|mode',
      { kind: 'generic', after: 'category' },
      1.1,
    ],
    [
      'value|values|amount|amounts|level|levels|score|scores|number|numbers|size|sizes|count|reading|readings|money|volume|time|times|speed|rating|spend|worth|percentage|percentages|percent',
      { kind: 'generic', after: 'measure' },
      1.1,
    ],
    ['long|tall|high|wide|deep|in length|in height|in size', { kind: 'generic', after: 'number' }, 0.6],
    ['item|items|case|cases|card|cards', { kind: 'generic', after: 'any' }, 1.3],
    [
      'category|categories|team|teams|office|offices|area|market|plan|plans|role|roles|store|branch|division|sector|ones',
      { kind: 'generic', after: 'value' },
      1.1,
    ],
  ],
};

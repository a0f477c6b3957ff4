import type { WordTable } from './word-table.ts';

export const ENGLISH_LINKS: WordTable['links'] = [
  ['any', ['all']],
  ['some|at least one of|any of', ['some']],
  ['the|a|an|some|any|a single|this|our|my|your', ['article']],
  ['of|out of', ['of']],
  [
    'across all|across every|over all|across the whole|across the entire|for the whole|for the entire|in the whole|in the entire',
    ['of', 'all'],
  ],
  ['but|yet', ['and', 'but']],
  [
    'in|on|at|for|during|within|among|amongst|inside|throughout|via|through|about|regarding|under|as of|when it comes to|belonging to',
    ['in'],
  ],
  ['from', ['from']],
  [
    'departing|departs|depart|departed|leaving|leaves|originating|originates|originate|coming from',
    ['from', 'verb'],
    0.7,
  ],
  ['to|towards|into|bound for', ['to']],
  ['arriving|arrives|arrive|arrived|landing|lands|going to|heading to', ['to', 'verb'], 0.7],
  ["with|w /|w|has|have|had|having|whose|having had|have got|featuring|'ve", ['with']],
  [
    "is|are|was|were|be|been|being|'re|as being|get|gets|got|makes up|make up|made up|accounts for|account for|accounted for|represents|represent|come to|came to|comes to",
    ['is'],
  ],
  [
    'that|who|whom|which|where|when|if|such that|for which|in which|those who|those that|those which|ones that|as long as|for whom|those with|the ones with|those whose|those where',
    ['that'],
  ],
  ["'s|'", ['owns']],
  [
    'by|based on|according to|in terms of|by way of|vary with|varies with|vary by|varies by|differ by|differs by|vary across|varies across|change with|changes with|depend on|depends on|depending on|as a function of|with respect to|on the basis of|measured by|judged by',
    ['by'],
  ],
  [
    'grouped by|group by|groupby|categorized by|categorised by|classified by|organized by|aggregated by|summarized by|segregated by|separated by|segmented by|sliced by|grouping by|grouped according to|grouped on|filtered by|split by|broken down by|broken out by|split out by|break down by|divided into|split into|split between|split across',
    ['by', 'each'],
  ],
  [
    'split by|broken down by|broken out by|split out by|break down by|split into|split between|split across|divided across|divided between|divided among|spread across',
    ['split'],
  ],
  [
    'split|broken down|broken out|break down|break out|breakdown|break|broken up|splitting|separately|separate|separated|segregated|grouped|group them|group it|group that|group these|group those|group the|group all|categorized|respectively|individually|drill down',
    ['split'],
  ],
  [
    'each|every|each one|every one|every combination of|each combination of|every pair of|each pair of|each of|every single|each and every|respective',
    ['each'],
  ],
  ['per', ['per']],
  [
    'across|over|between|for different|in different|of different|from different|across different|by different|with different|for various|for the different|among different|across the different|wise|combination of|combinations of',
    ['across'],
  ],
  ['and|&|as well as|along with|together with|and also|but also|plus|while|whereas|and then|then', ['and']],
  ['or|or else|and / or|/', ['or']],
  ['nor', ['or', 'nor']],
  ['both|at the same time|not only', ['both']],
  ['shared by|common to|in common|shared between', ['both', 'of']],
  [
    'versus|vs|vs .|v / s|v . s .|v . s|v|against|compared to|compared with|compare to|compare with|compares to|compares with|compared against|as opposed to|relative to|stack up against|stacks up against|in comparison to|in comparison with|next to',
    ['versus', 'compare'],
  ],
  [
    'compare|comparison|comparing|comparisons|side by side|compared|compares|contrast|stack up|differ|differs',
    ['compare'],
  ],
  ['than', ['than']],
  [
    'as|named|called|titled|labelled|labeled|entitled|known as|marked|marked as|flagged as|listed as|set to|tagged',
    ['as'],
  ],
  [',|-|–|—|:|、', ['comma']],
  ['.|?|!|;|。', ['stop']],
  ['i . e .|i . e|ie|that is|meaning|defined as|calculated as|computed as|in other words|namely|=', ['gloss']],
  ['which|which of|which one|which ones|which of the two', ['which']],
  ['what|whats', ['which', 'what']],
  ['he|she|him|it|they|them', ['them']],
  [
    'list|list out|list of|a list of|enumerate|name the|name all|name every|name each|name them|name those|name one|name some|name me|name a',
    ['list'],
  ],
  ['return|retrieve|select|fetch|print', ['list', 'show', 'opener']],
  [
    'show|give|tell|find|get|display|report|provide|compute|calculate|determine|identify|see|view|pull|pull up|look up|lookup|check|know|figure out|work out|find out|bring up|present|produce|generate|create|make|build|run|put|grab|send',
    ['show'],
    0.1,
  ],
  [
    'gimme|tabulate|express|summarise|summarize|describe|assign|repeat|depict|illustrate|indicate|state|share|offer|supply|extract|obtain|examine|analyze|analyse|explore|review|estimate|establish|derive|output|name',
    ['show', 'opener'],
    0.1,
  ],
  [
    'lovely|wonderful|excellent|awesome|brilliant|interesting|wow|hm|huh|got it|noted|fine|good|perfect|great|cool|nice|right|well|anyway|next|finally|lastly|wait|yes|yeah|no|ah|oh|alright|one more|one more thing|another question|new question|different question|next question|separately ,|question|quick',
    ['opener'],
    0.1,
  ],
  ['remaining|are left|is left', ['refer', 'remain']],
  ['up|out|down', ['particle'], 0.15],
  ['do|does|did|can|will', ['does']],
  ['all|all of|the whole|entire|whole|complete', ['all']],
  ['their|his|her|its|corresponding|the corresponding', ['their']],
  ['how much|how big|how large|how high', ['howMuch']],
  ['combined|altogether|all together|together|all told|in aggregate|added up|put together|collectively', ['together']],
  ['own|their own|its own|same|the same', ['own']],
  [
    'those|these|them|em|they|that one|those ones|these ones|of those|of these|of them|among them|among those|among these|he|she|him|her|their|his|its|which ones|which one|the above|from that|of that|this one|ones|the ones|such|involved|the rest of them',
    ['refer'],
    0.05,
  ],
  [
    'it|that|this|the result|the results|results|result|the list|the same thing|same thing|the same|same|the chart|the output|the answer|this list|that list',
    ['it'],
    0.02,
  ],
  ['there', ['there']],
  [
    'what about|how about|and what about|same for|same thing for|the same for|do the same for|now|and now|ok now|what of|likewise|again|repeat for|repeat that for|repeat this for|do that for|do it for|and the same for|same question for|same but|same again',
    ['whatAbout'],
  ],
  [
    'instead|rather|switch to|switch|change to|change it to|change that to|swap to|what if|lower that|raise that|bump that|change that|change it|make it|make that|i meant|i mean|actually|raise that to|raise it to|lower that to|lower it to|bump it to|bump that to|try|turn it into|turn that into|expand to|extend to|go back to|back to',
    ['instead'],
  ],
  ['rather than|instead of', ['instead', 'notThat']],
  [
    'also|too|as well|add|add in|include|including|additionally|throw in|in addition|alongside|next to it|next to that|beside it|on top of that|bring in|adding|further',
    ['also'],
  ],
  [
    'only|just|solely|exclusively|alone|limit to|limit it to|limited to|restrict to|restrict it to|restricted to|narrow to|narrow it to|narrow that to|narrow it down to|narrow down to|filter to|filter it to|filter for|filter on|filter by|filtered to|filter|keep|focus on|zoom in on|considering|looking at',
    ['only'],
  ],
  ['drop|remove|clear|get rid of|undo|lose|forget|forget about|take off|lift|never mind|nevermind', ['remove']],
  [
    'overall|company wide|companywide|across the board|globally|in general|across the company|whole company|the whole company|entire company|the entire company|for everyone|for everybody|everyone|everybody|everywhere|organization wide|org wide|firm wide|worldwide|all time|of all time|all years|grand',
    ['overall'],
  ],
  [
    'everything|all information|all info|all the information|all the info|all details|all the details|all columns|all fields|all data|full details|information|info|details|every column|all attributes|full information|complete information',
    ['everything'],
    0.3,
  ],
  [
    'hi|hello|hey|hi there|hello there|hey there|good morning|good afternoon|good evening|howdy|greetings|yo',
    ['greeting'],
  ],
  ['thanks|thank you|thx|cheers|many thanks|thanks a lot|thank you very much|ty|thanks in advance', ['thanks']],
  [
    'help|what can you do|what can i ask|what can i ask you|how does this work|how do i use this|who are you|what are you|what should i ask|examples|example questions|suggestions|what questions can i ask|how can you help',
    ['help'],
  ],
  [
    `pulling|use|using|
    showing|giving|telling|finding|getting|displaying|listing|calculating|look at|look like|looks like|look|need|want|wanted|like|love|wonder|wondering|curious|interested|interested in|
    me|us|i|we|you|'d|'m|'ll|am|done|could|would|should|may|might|shall|let|lets|please|pls|plz|kindly|mind|help me|quickly|i am after|'m after|em|shown|displayed|depicting|representing|general|format|looking like|looking|behave|sub|attributable|full year|whole year|year round|btw|by the way|out of curiosity|just curious|any idea|any chance|remind me|something|anything|single|exact|absolute|in absolute numbers|in absolute terms|as a number|as a whole|whole|regardless|vary|varies|end up|ended up|quick question|quick one|sorry|ok|okay|so|um|hmm|actually|really|
    how|whether|ever|still|currently|already|so far|to date|right now|at the moment|at present|at all|on record|on file|recorded|exactly|precisely|roughly|approximately|simply|simple|specific|particular|certain|given|various|individual|possible|
    is there|are there|were there|was there|there are|there is|there were|there was|exist|exists|existing|stored|in the data|in the dataset|in the data set|in this data|in this dataset|in the table|in the file|in the database|in our data|in the system|in the list|in the sheet|in the spreadsheet|in part of|as part of|part of|combination|combinations|looked like|go for|goes for|went for|sell for|sells for|take place|takes place|took place|taken place|pass between|is enough|are enough|is fine|is better|would be better|would do|will do|in charge of|look after|looks after|looked after|responsible for|in record|in the records|in the record|in our records|data|dataset|data set|database|table|file|spreadsheet|the company|our company|
    inclusive|inclusively|unweighted|arithmetic|sample|interpolated|either|ones|one|column|field|figure|figures|stats|the following|following|here|for me|again|neither|at least once|at some point|at any point|at any time|any time`,
    [],
    0.15,
  ],
];

/** Verbs that say nothing about which rows are meant, wherever they stand. */
export const NEUTRAL_VERBS = `
  belong associate relate correspond link connect involve include contain locate situate base live reside work employ
  use own hold held make made produce manufacture create generate bring brought come came go went gone take took taken
  give gave given get got gotten receive place put offer provide supply serve handle manage run ran operate record log
  list appear occur happen exist carry keep kept store cover represent do did done see saw seen show shown call name
  know known mention collect gather sit sat stand stood fall fell incur contribute measure possess describe total pull
  found find bill look leave left rack burn clock spend spent earn sell sold buy bought purchase order charge cost consume`;

/** After "who", these ask for someone in a role, which only a column of that name can tell. */
export const ROLE_VERBS: ReadonlySet<string> = new Set(
  'own manage run lead direct found supervise teach write coach design invent'.split(' '),
);

/** Verbs that relate two things. Standing alone, as in "orders that were paid", they would ask for a filter. */
export const RELATING_VERBS = `
  stay build built pay paid lead led direct write wrote written author publish release register enroll enrol attend
  participate join play perform teach taught study major assign allocate affect share feature host visit book send sent
  ship deliver submit file raise open start begin began establish launch issue process act star sing sang drive
  drove driven fly flew flown travel treat prescribe train advise apply design develop originate born reach hit achieve
  score rate follow choose chose chosen select draw drew attract arrive enter sign report experience undergo underwent
  specialize affiliate headquarter house accommodate compete support grant move post conduct organize organise rent
  lease obtain seat cause identify classify need require land hire admit donate confer attain access climb
  reserve interact govern coach edit compose invent discover sponsor fund depart cook grow grew supervise oversee
  subscribe request answer respond review watch listen wear speak spoke spoken learn import export lend borrow`;

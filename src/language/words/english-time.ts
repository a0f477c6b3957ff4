import type { WordTable } from './word-table.ts';

export const TIME: WordTable['meanings'] = [
  ...(['year', 'quarter', 'month', 'week', 'day', 'hour'] as const).flatMap((grain): WordTable['meanings'] => [
    [`${grain}|calendar ${grain}`, { kind: 'grain', grain }, 0.25],
    [`${grain}s`, { kind: 'grain', grain, plural: true }, 0.25],
    [
      `${grain === 'day' ? 'dai' : grain}ly|${grain} by ${grain}|${grain} to ${grain}|${grain} after ${grain}`,
      { kind: 'grain', grain, adverb: true },
    ],
    [`${grain} over ${grain}|${grain} on ${grain}`, { kind: 'window', fn: 'growth', lag: grain }],
    [
      `${grain} before|previous ${grain}|prior ${grain}|preceding ${grain}|${grain} earlier|${grain} before that|${grain} prior`,
      { kind: 'shift', grain, offset: -1 },
    ],
    [
      `${grain} after|following ${grain}|next ${grain}|${grain} after that|${grain} later`,
      { kind: 'shift', grain, offset: 1 },
    ],
  ]),
  ['annual|annually|per annum', { kind: 'grain', grain: 'year', adverb: true }, 0.2],
  ['fiscal year|financial year|fiscal years|yr', { kind: 'grain', grain: 'year' }],
  ['fiscal quarter|qtr', { kind: 'grain', grain: 'quarter' }],
  [
    'month and year|year and month|year month|month with year|months with year|month year',
    { kind: 'grain', grain: 'month' },
  ],
  ['yoy|y / y', { kind: 'window', fn: 'growth', lag: 'year' }],
  [
    ['month', 'quarter', 'period', 'week']
      .flatMap((unit) =>
        [
          'last year',
          'a year earlier',
          'a year ago',
          'a year before',
          'the year before',
          'of the previous year',
          'the previous year',
          'in the previous year',
          'the prior year',
        ].map((when) => `same ${unit} ${when}`),
      )
      .join('|'),
    { kind: 'shift', grain: 'year', offset: -1 },
  ],
  ['qoq|q / q', { kind: 'window', fn: 'growth', lag: 'quarter' }],
  ['mom|m / m', { kind: 'window', fn: 'growth', lag: 'month' }],
  ['wow|w / w', { kind: 'window', fn: 'growth', lag: 'week' }],
  ['weekday|day of the week|day of week|days of the week|days of week|dow|week day', { kind: 'part', part: 'weekday' }],
  ['month of the year|month of year|months of the year|calendar month', { kind: 'part', part: 'monthOfYear' }],
  ['quarter of the year', { kind: 'part', part: 'quarterOfYear' }],
  ['day of the month|day of month', { kind: 'part', part: 'dayOfMonth' }],
  ['hour of the day|hour of day|time of day|hours of the day', { kind: 'part', part: 'hourOfDay' }],
  [
    'over time|across time|through time|trend|trends|trending|trended|timeline|time series|evolve|evolved|evolves|evolution|progression|going up|going down|going up or down|rising|falling|declining|improving|by time',
    { kind: 'overTime' },
  ],
  [
    'over the years|through the years|across the years|across years|over years|throughout the years',
    [{ kind: 'grain', grain: 'year', adverb: true }, { kind: 'overTime' }],
  ],
  [
    'duration|time taken|how long|elapsed|elapsed time|time elapsed|time|took|take|takes|taking|lasted|last|lasting|turnaround|lag',
    { kind: 'duration' },
    0.6,
  ],
];

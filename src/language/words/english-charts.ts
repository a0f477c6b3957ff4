import type { WordTable } from './word-table.ts';

const shapes = (names: string): string =>
  names
    .split('|')
    .flatMap((name) =>
      ['chart', 'charts', 'graph', 'graphs', 'plot', 'plots', 'diagram'].flatMap((noun) => [
        `${name} ${noun}`,
        name + noun,
      ]),
    )
    .join('|');

export const CHARTS: WordTable['meanings'] = [
  [
    'chart|charts|plot|plots|graph|graphs|visualize|visualise|visualization|visualisation|draw|plotted|charted|graphed|diagram|axes|visual|visually|viz',
    { kind: 'chart' },
  ],
  [`${shapes('bar|column')}`, { kind: 'chart', type: 'bar' }],
  ['bar|bars', { kind: 'chart', type: 'bar' }, 0.4],
  [`${shapes('line')}|line|lines|trend line|trendline|multi line`, { kind: 'chart', type: 'line' }],
  [`${shapes('area')}|stacked area`, { kind: 'chart', type: 'area' }],
  [`${shapes('scatter|xy|point|dot|bubble')}|scatter|scattergram|scattered|dots`, { kind: 'chart', type: 'scatter' }],
  ['points', { kind: 'chart', type: 'scatter' }, 1],
  [`${shapes('pie|donut|doughnut')}|pie|donut`, { kind: 'chart', type: 'pie' }],
  ['histogram|histograms|hist', { kind: 'chart', type: 'histogram' }],
  ['heatmap|heat map', { kind: 'chart', type: 'heatmap' }],
  [
    'relationship|relationships|relation|related|relate|relates|association|affect|affects|influence|influences|impact|impacts|effect',
    { kind: 'against' },
    0.3,
  ],
  ['stacked|stack|stacking', { kind: 'chart', layout: 'stacked' }],
  [
    'clustered|grouped bar|grouped bars|grouped bar chart|grouped column chart|unstacked',
    { kind: 'chart', type: 'bar', layout: 'grouped' },
  ],
  ['horizontal|horizontally', { kind: 'chart', orientation: 'horizontal' }],
  ['vertical|vertically', { kind: 'chart', orientation: 'vertical' }],
  [
    'color|colour|colored|coloured|colors|colours|coloring|colouring|color coded|coded|colour coded|color code|colour code|color coding|hue|legend|different colors|different colours|different lines|separate lines|one line|a line|shaded|labels|highlight|highlighting|differentiated|distinguished',
    { kind: 'channel', channel: 'color' },
    0.3,
  ],
  [
    'facet|faceted|facets|facetted|faceting|small multiples|small multiple|trellised|partitioned|parameterized|panel|panels|one panel|subplots|subplot|trellis|separate charts|separate graphs|separate plots|one chart|one plot|one graph|multiple charts|different charts|different graphs|different plots|a separate chart|a separate graph|a separate plot|split charts',
    { kind: 'channel', channel: 'facet' },
  ],
  ['sized|bubble size|point size', { kind: 'channel', channel: 'size' }],
  ['x axis|x|horizontal axis|x =|xaxis', { kind: 'channel', channel: 'x' }, 0.1],
  ['y axis|y|vertical axis|y =|yaxis', { kind: 'channel', channel: 'y' }, 0.1],
];

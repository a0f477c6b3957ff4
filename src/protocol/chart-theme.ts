export type ChartScheme = 'light' | 'dark';

type Spec = Record<string, unknown>;

const FONT = "Inter, 'Segoe UI', 'Helvetica Neue', Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif";

/** Ten hues that read on white and on near-black, then a paler ten for the rare chart that needs more. */
const CATEGORIES = [
  ...['#4c78dd', '#f0923b', '#2fa98c', '#e15b64', '#9a6fd6', '#e3c13c', '#56b9e0', '#e884b8', '#9c7354', '#8d96a5'],
  ...['#a9c0f2', '#f8c999', '#97d8c6', '#f2adb1', '#cfb9ee', '#8a9a2b', '#22708f', '#a83c78', '#d3b8a3', '#566070'],
];

const COLOURS = {
  light: {
    ink: '#1f2733',
    label: '#566070',
    line: '#c3c9d3',
    grid: '#e9ecf1',
    paper: '#ffffff',
    ramp: ['#e3ecfc', '#7fa2ea', '#1f3f94'],
    diverging: ['#c4402f', '#f0a58c', '#f3f4f6', '#94b1ee', '#2a52b8'],
  },
  dark: {
    ink: '#e6e9ef',
    label: '#a3acba',
    line: '#4a5361',
    grid: '#2a303a',
    paper: '#171b22',
    ramp: ['#23314f', '#4c78dd', '#cfdefc'],
    diverging: ['#f58a70', '#96493c', '#2a303a', '#3b5ba8', '#8fb1f7'],
  },
};

/** The Vega-Lite config for every chart. Specs carry no colours, so this alone decides how they look. */
export function chartConfig(scheme: ChartScheme): Spec {
  const { ink, label, line, grid, paper, ramp, diverging } = COLOURS[scheme];
  const text = { labelColor: label, labelFontSize: 12, titleColor: ink, titleFontSize: 12, titleFontWeight: 600 };
  return {
    background: 'transparent',
    font: FONT,
    padding: 8,
    view: { stroke: null },
    mark: { color: CATEGORIES[0] },
    arc: { stroke: paper, strokeWidth: 1.5 },
    line: { strokeWidth: 2, strokeJoin: 'round' },
    rule: { color: label },
    text: { color: ink },
    boxplot: { median: { color: ink }, ticks: { color: label } },
    axis: { ...text, domainColor: line, tickColor: line, gridColor: grid, labelPadding: 5, titlePadding: 10 },
    axisDiscrete: { ticks: false, labelPadding: 8 },
    axisQuantitative: { domain: false, ticks: false },
    axisTemporal: { grid: false },
    legend: { ...text, labelLimit: 200, titleLimit: 200, symbolOpacity: 1, rowPadding: 4, gradientThickness: 12 },
    header: { ...text, labelColor: ink, labelFontWeight: 600 },
    range: { category: CATEGORIES, ramp, heatmap: ramp, diverging },
  };
}

const MIN_PANEL_WIDTH = 170;
const PANEL_AXIS_WIDTH = 60;
const LEGEND_WIDTH = 130;

/**
 * The spec, resized to take about `width` pixels in all. Vega-Lite can fit only a single view,
 * so panels are narrowed, and wrapped into fewer columns, by estimate.
 */
export function fitChart(spec: Spec, width: number): Spec {
  const encoding = (spec.encoding ?? {}) as Record<string, Spec | undefined>;
  const { facet, row, color } = encoding;
  if (!facet && !row) {
    // A pie or a small heat map keeps its own size where there is room, since stretching it adds nothing.
    const { maxWidth = width } = (spec.usermeta ?? {}) as { maxWidth?: number };
    return { ...spec, width: Math.min(width, maxWidth), autosize: { type: 'fit-x', contains: 'padding' } };
  }
  const { labelWidth = PANEL_AXIS_WIDTH, labelsRepeat = false } = (spec.usermeta ?? {}) as PanelLabels;
  const legend = color && color.legend !== null ? LEGEND_WIDTH : 0;
  const room = width - legend - (labelsRepeat ? 0 : labelWidth);
  const gutter = 24 + (labelsRepeat ? labelWidth : 0);
  const columns = Math.max(1, Math.min(Number(facet?.columns ?? 1), Math.floor(room / (MIN_PANEL_WIDTH + gutter))));
  return {
    ...spec,
    width: Math.max(80, Math.floor(room / columns - gutter)),
    encoding: facet ? { ...encoding, facet: { ...facet, columns } } : encoding,
  };
}

/** What a spec with panels says, in `usermeta`, of the labels to their left: how wide, and whether each has its own. */
export type PanelLabels = { labelWidth?: number; labelsRepeat?: boolean };

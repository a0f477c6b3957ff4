import type { ChartArtifact } from '../../protocol/answer.ts';
import type { Language } from '../../protocol/language.ts';
import { vegaLite } from '../chart/draw.ts';
import { Encoder, type Spec } from '../chart/encoder.ts';
import { shortLabels } from '../chart/number-format.ts';
import { widestText } from '../chart/text-width.ts';
import type { Row, Variable } from '../chart/variable.ts';
import { computedField } from '../describe/chart-fields.ts';
import { HEADINGS } from '../describe/headings.ts';

/** One bar. `column` names its panel. */
export type Bar = { column: string; label: string; count: number };
export type Bin = Bar & { start: number; end: number };

const LABEL_LIMIT = 140;

type Parts = { encoder: Encoder; label: Variable; count: Variable };

function grid(rows: Row[], columns: string[], language: Language, view: (parts: Parts) => Spec): ChartArtifact {
  const headings = HEADINGS[language];
  const panel: Variable = {
    ...computedField({ name: headings.column, type: 'text' }, 'dimension'),
    index: 0,
    nature: 'category',
  };
  const label: Variable = { ...panel, name: headings.value, index: 1 };
  const count: Variable = { ...panel, name: headings.count, type: 'integer', index: 2, nature: 'quantity' };
  const encoder = new Encoder(rows, language);
  const { encoding, ...rest } = view({ encoder, label, count });
  const facet = {
    ...encoder.category(panel),
    title: null,
    sort: { field: encoder.seriesPosition(panel), op: 'min' },
    header: { labelLimit: 200 },
    columns: columns.length === 4 ? 2 : Math.min(3, columns.length),
    spacing: 24,
  };
  const tooltip = encoder.tooltip([panel, label, count]);
  const resolve = { scale: { x: 'independent', y: 'independent' } };
  const spec = vegaLite({ ...rest, encoding: { ...(encoding as Spec), facet, tooltip }, resolve, data: encoder.data });
  return { kind: 'chart', spec, columns };
}

export function histogramGrid(bins: Bin[], columns: string[], language: Language): ChartArtifact {
  const rows = bins.map(({ column, label, count, start, end }) => [column, label, count, start, end]);
  return grid(rows, columns, language, ({ encoder, count }) => ({
    mark: { type: 'bar', binSpacing: 0.5 },
    width: 210,
    height: 120,
    usermeta: { labelWidth: 40, labelsRepeat: true },
    encoding: {
      x: {
        field: encoder.column('start', 'start', (row) => row[3] ?? null),
        type: 'quantitative',
        bin: 'binned',
        title: null,
        scale: { zero: false },
        axis: { ...shortLabels(language), tickCount: 4, grid: false, domain: true, ticks: true, labelSeparation: 6 },
      },
      x2: { field: encoder.column('end', 'end', (row) => row[4] ?? null) },
      y: {
        ...encoder.quantity(count),
        title: null,
        axis: { ...encoder.guide(count), tickCount: 3, labelFlush: true, minExtent: 36 },
      },
    },
  }));
}

export function barGrid(bars: Bar[], columns: string[], language: Language): ChartArtifact {
  const labelWidth = Math.min(LABEL_LIMIT, widestText(bars.map((bar) => bar.label))) + 8;
  const rows = bars.map(({ column, label, count }, position) => [column, label, count, position]);
  return grid(rows, columns, language, ({ encoder, label, count }) => ({
    mark: { type: 'bar' },
    width: 160,
    height: { step: 20 },
    usermeta: { labelWidth, labelsRepeat: true },
    encoding: {
      x: {
        ...encoder.quantity(count),
        title: null,
        axis: { ...encoder.guide(count), tickCount: 3, labelSeparation: 6 },
      },
      y: {
        ...encoder.category(label),
        title: null,
        sort: { field: encoder.column('order', 'order', (row) => row[3] ?? null), op: 'min' },
        scale: { paddingInner: 0.2 },
        axis: { labelLimit: LABEL_LIMIT, minExtent: labelWidth },
      },
    },
  }));
}

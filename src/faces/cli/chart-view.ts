import type { Cell, ChartArtifact } from '../../protocol/answer.ts';

export type Channel = { field?: string; type?: string; title?: string | null };

type Spec = {
  mark?: string | { type: string };
  encoding?: Record<string, Channel | undefined>;
  data?: { values?: Record<string, Cell>[] };
  spec?: Spec;
  layer?: Spec[];
};

export type ChartView = { mark?: string; encoding: NonNullable<Spec['encoding']>; values: Record<string, Cell>[] };

/** The main view of a Vega-Lite spec: what is inside its panels, and the first of its layers. */
export function chartView({ spec }: ChartArtifact): ChartView {
  const view: ChartView = { encoding: {}, values: [] };
  for (let level = spec as Spec | undefined; level; level = level.spec ?? level.layer?.[0]) {
    view.mark = typeof level.mark === 'object' ? level.mark.type : level.mark;
    view.encoding = { ...view.encoding, ...level.encoding };
    view.values = level.data?.values ?? view.values;
  }
  return view;
}

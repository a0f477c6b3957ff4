import type { Cell, ChartArtifact } from '../../protocol/answer.ts';
import type { ChartRequest, ChartType } from '../../protocol/chart.ts';
import type { Language } from '../../protocol/language.ts';
import { draw } from './draw.ts';
import { foldMeasures } from './fold-measures.ts';
import { slicePie } from './pie.ts';
import { planChart } from './plan-chart.ts';
import { trimDrawing } from './trim-drawing.ts';
import { type ChartField, isCount, toVariables, type Variable } from './variable.ts';
import { CHART_WORDS } from './wording.ts';

export type { ChartField };

export type ChartInput = { fields: ChartField[]; rows: Cell[][]; request?: ChartRequest; language: Language };

export type BuiltChart = { chart?: ChartArtifact; notes: string[] };

/** The chart for a result. The notes say what it leaves out, or why a requested chart could not be drawn. */
export function buildChart({ fields, rows, request, language }: ChartInput): BuiltChart {
  const words = CHART_WORDS[language];
  const variables = toVariables(fields);
  const plan = rows.length ? planChart(variables, rows, request) : undefined;
  const folded = plan && foldMeasures(plan, rows, language);
  if (!plan || !folded) {
    if (!request) return { notes: [] };
    return { notes: [request.type && rows.length ? words.noChart(request.type) : words.nothingToDraw] };
  }
  const sliced = plan.type === 'pie' ? slicePie(folded, language) : { drawing: folded, notes: [] };
  const { drawing, notes: cuts } = trimDrawing(sliced.drawing, language);
  if (!drawing.rows.length) return { notes: request ? [words.nothingToDraw] : [] };

  const { x, measures, color, size, facet } = drawing;
  const shown = variables.filter((variable) => [x, ...measures, color, size, facet].includes(variable));
  const described = [...shown, ...variables.filter((variable) => !shown.includes(variable))];
  const dropped = plan.values.filter((value) => !measures.includes(value)).map(({ name }) => name);
  const notes = [
    ...(request?.type && !isSameKind(request.type, plan.type) ? [words.otherType(request.type)] : []),
    ...sliced.notes,
    ...cuts,
    ...(dropped.length ? [words.notShown(dropped)] : []),
  ];
  const columns = [...new Set(shown.flatMap(shownSources))];
  return { chart: { kind: 'chart', spec: draw(drawing, described, language), columns }, notes };
}

function isSameKind(asked: ChartType, drawn: ChartType): boolean {
  return asked === drawn || [asked, drawn].every((type) => type === 'bar' || type === 'histogram');
}

/** A count shows how many there are, not the column that was counted. */
function shownSources({ expr, sources }: Variable): string[] {
  return isCount(expr) ? [] : sources;
}

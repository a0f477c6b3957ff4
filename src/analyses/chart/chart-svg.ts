import { isDeepStrictEqual } from 'node:util';
import type { Loader, View } from 'vega';
import type { Config, TopLevelSpec } from 'vega-lite';
import { chartConfig, withCellLabels } from '../../protocol/chart-theme.ts';
import { Problem } from '../../protocol/problem.ts';
import { textWidth } from './text-width.ts';

type Spec = Record<string, unknown>;
type TextItem = { fontSize?: number; fontWeight?: string | number };
type TextMetrics = { width(item: TextItem, text: unknown): number };

/** Named first where needed, since the PNG renderer would otherwise fall back on any font, serif or not. */
const CHINESE_FONTS =
  "'Noto Sans CJK SC', 'PingFang SC', 'Microsoft YaHei', 'Source Han Sans SC', 'WenQuanYi Micro Hei'";

function refuseAddress(): never {
  throw new Problem({ code: 'chart_address', message: 'A chart may not load anything from a file or an address.' });
}

const NO_LOADING: Loader = {
  load: async () => refuseAddress(),
  sanitize: async () => refuseAddress(),
  http: async () => refuseAddress(),
  file: async () => refuseAddress(),
};

async function viewOf(spec: Spec): Promise<View> {
  const [vega, { compile }] = await Promise.all([import('vega'), import('vega-lite')]);
  // With no canvas, Vega takes every character to be equally wide, which cuts Latin labels short and overlaps Chinese.
  const { textMetrics } = vega as unknown as { textMetrics: TextMetrics };
  textMetrics.width = ({ fontSize, fontWeight }, text) =>
    textWidth(String(text ?? ''), fontSize) * (Number(fontWeight) >= 600 ? 1.06 : 1);

  const theme = chartConfig('light');
  const font = /\p{Script=Han}/u.test(JSON.stringify(spec)) ? `${CHINESE_FONTS}, ${theme.font}` : theme.font;
  const config = { ...theme, font, background: 'white', padding: 16 } as Config;
  const compiled = compile(withCellLabels(spec) as unknown as TopLevelSpec, { config }).spec;
  if (compiled.data?.some((source) => 'url' in source)) refuseAddress();
  return new vega.View(vega.parse(compiled), { renderer: 'none', loader: NO_LOADING });
}

/** A chart as `fitChart` gives it for several widths. Resizing a view takes a fraction of the time of compiling one. */
export async function chartSvgs(spec: Spec, ...refitted: Spec[]): Promise<string[]> {
  const view = await viewOf(spec);
  try {
    const svgs = [await view.toSVG()];
    // A view keeps the ids of its clips and gradients, which two drawings on a page must not share.
    const canResize = spec.autosize && !svgs[0]?.includes('<defs');
    for (const other of refitted) {
      const differsInWidthAlone = canResize && isDeepStrictEqual({ ...other, width: spec.width }, spec);
      svgs.push(await (differsInWidthAlone ? view.width(Number(other.width)).toSVG() : chartSvg(other)));
    }
    return svgs;
  } finally {
    view.finalize();
  }
}

export async function chartSvg(spec: Spec): Promise<string> {
  return (await chartSvgs(spec))[0] as string;
}

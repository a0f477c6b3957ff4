import { isDeepStrictEqual } from 'node:util';
import { html, raw } from 'hono/html';
import type { HtmlEscapedString } from 'hono/utils/html';
import type { ChartArtifact } from '../../protocol/answer.ts';
import { fitChart } from '../../protocol/chart-theme.ts';
import type { Language } from '../../protocol/language.ts';
import { chartSvgs } from '../chart/chart-svg.ts';

export type Html = HtmlEscapedString | Promise<HtmlEscapedString>;

const PHONE_WIDTH = 360;
/** A chart up to this wide can still be read when a phone shrinks it. */
const SHRINKS_WELL = 420;

const STYLE = `
body { margin: 0 auto; padding: 40px 24px; max-width: 1040px; color: #1f2733; background: #fff; overflow-wrap: anywhere;
  font: 15px/1.55 Inter, 'Segoe UI', 'Helvetica Neue', Arial, 'PingFang SC', 'Noto Sans CJK SC', sans-serif; }
h1 { margin: 0; font-size: 28px; } h3 { margin: 28px 0 0; font-size: 16px; }
h2 { margin: 44px 0 12px; padding-bottom: 6px; border-bottom: 2px solid #e9ecf1; font-size: 20px; }
small, .quiet { color: #566070; font-weight: 400; }
.figures { display: flex; flex-wrap: wrap; gap: 12px; margin: 24px 0; }
.figures div { flex: 1 1 120px; padding: 12px 16px; border-radius: 8px; background: #f3f5f9; color: #566070; }
.figures b { display: block; color: #1f2733; font-size: 26px; }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(440px, 100%), 1fr)); gap: 0 24px; align-items: center; }
main > .scroll table { width: auto; min-width: min(480px, 100%); }
.scroll { overflow-x: auto; margin: 12px 0; } section { break-inside: avoid; } svg { max-width: 100%; height: auto; }
table { width: 100%; border-collapse: collapse; font-size: 13.5px; font-variant-numeric: tabular-nums; overflow-wrap: break-word; }
th, td { padding: 5px 10px; border-bottom: 1px solid #e9ecf1; text-align: left; } th { color: #566070; }
.number { text-align: right; } td.number { white-space: nowrap; }
blockquote { margin: 8px 0; padding-left: 14px; border-left: 3px solid #e9ecf1; } .warning { color: #8a4b00; }
summary { cursor: pointer; color: #566070; } pre { padding: 16px; border-radius: 8px; background: #f3f5f9; font-size: 12.5px; overflow-x: auto; }
@media screen and (max-width: 640px) { body { padding: 24px 15px; } .wide { display: none; } .narrow { display: block; } }`;

/** One file that runs no script and loads nothing. */
export async function htmlPage(title: string, body: Html, language: Language): Promise<string> {
  const page = await html`<!doctype html>
<html lang="${language}"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>${title}</title><style>${raw(STYLE)}</style></head>
<body><main><h1>${title}</h1>
${body}
</main></body></html>`;
  return page.toString();
}

export function htmlTable(heads: { text: string; isNumber: boolean }[], rows: string[][]): Html {
  const align = heads.map(({ isNumber }) => (isNumber ? 'number' : 'text'));
  const head = heads.map(({ text }, at) => html`<th class="${align[at]}">${text}</th>`);
  const lines = rows.map((row) => html`<tr>${row.map((cell, at) => html`<td class="${align[at]}">${cell}</td>`)}</tr>`);
  return html`<div class="scroll"><table><thead><tr>${head}</tr></thead><tbody>${lines}</tbody></table></div>`;
}

/** With no script to fit it to the screen, a wide chart is also drawn for a phone, and `htmlPage` shows one of the two. */
export async function htmlChart({ spec }: ChartArtifact, width = 490, forPhones = true): Promise<HtmlEscapedString> {
  const fitted = fitChart(spec, width);
  const needsNarrow = forPhones && !isDeepStrictEqual(fitted, fitChart(spec, SHRINKS_WELL));
  const [wide, narrow] = await chartSvgs(fitted, ...(needsNarrow ? [fitChart(spec, PHONE_WIDTH)] : []));
  if (!narrow) return html`<div>${raw(wide)}</div>`;
  return html`<div class="wide">${raw(wide)}</div><div class="narrow" hidden>${raw(narrow)}</div>`;
}

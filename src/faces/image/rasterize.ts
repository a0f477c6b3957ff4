import { Resvg, type ResvgRenderOptions } from '@resvg/resvg-js';
import { Problem } from '../../protocol/problem.ts';

type Fonts = ResvgRenderOptions['font'];

/** Twice the size, to stay sharp on dense screens and in print. */
const ZOOM = 2;
const PROBE_CELL = 24;
const MAX_PROBES = 200;
/** Unicode promises never to assign this, so it draws as a font's "missing" box. */
const NO_SUCH_CHARACTER = '\u{10FFFD}';
const SYSTEM_FONTS: Fonts = { loadSystemFonts: true };

/** A probe searches every font, which takes longer than the picture. Only successes are kept, as a user may add a font. */
const drawnBySystem = new Set<string>();

/** One letter from each stretch of Unicode that the picture's text uses. */
function sampleLetters(svg: string): string[] {
  const texts = [...svg.matchAll(/>([^<]+)<\/(?:text|tspan)>/g)].map(([, text]) => text).join('');
  const letters = texts.match(/[\p{L}\p{N}]/gu) ?? [];
  return [...new Map(letters.map((letter) => [(letter.codePointAt(0) ?? 0) >> 7, letter])).values()].slice(
    0,
    MAX_PROBES,
  );
}

/** The renderer reports no missing glyph, so each letter is drawn alone and compared with one that cannot exist. */
function undrawableLetter(svg: string, font: Fonts): string | undefined {
  const family = svg.match(/font-family="[^"]*"/)?.[0] ?? '';
  const drawn = font === SYSTEM_FONTS ? drawnBySystem : new Set<string>();
  // A font that has one ASCII letter has them all.
  const keyOf = (letter: string): string => family + (letter <= 'z' ? 'a' : letter);
  const letters = sampleLetters(svg).filter((letter) => !drawn.has(keyOf(letter)));
  if (!letters.length) return undefined;
  const cells = [NO_SUCH_CHARACTER, ...letters].map(
    (letter, line) => `<text y="${line * PROBE_CELL + 17}" font-size="14" ${family}>${letter}</text>`,
  );
  const probe = `<svg xmlns="http://www.w3.org/2000/svg" width="${PROBE_CELL}" height="${cells.length * PROBE_CELL}">${cells.join('')}</svg>`;
  const { pixels } = new Resvg(probe, { font, logLevel: 'off' }).render();
  const bytes = PROBE_CELL * PROBE_CELL * 4;
  const cell = (line: number): Buffer => pixels.subarray(line * bytes, (line + 1) * bytes);
  const missing = letters.find((_, index) => cell(index + 1).equals(cell(0)) || !cell(index + 1).some(Boolean));
  if (!missing) for (const letter of letters) drawn.add(keyOf(letter));
  return missing;
}

/** SVG as PNG, in the system's fonts. Refuses to write a picture whose labels would be blanks or boxes. */
export function rasterize(svg: string, font: Fonts = SYSTEM_FONTS): Uint8Array {
  const letter = undrawableLetter(svg, font);
  if (letter) {
    throw new Problem({
      code: 'missing_font',
      message: `No installed font can draw "${letter}" in this chart.`,
      hint: 'Install one that can (Noto Sans; Noto Sans CJK for Chinese), or save the chart as .svg.',
    });
  }
  return new Resvg(svg, { font, fitTo: { mode: 'zoom', value: ZOOM }, logLevel: 'off' }).render().asPng();
}

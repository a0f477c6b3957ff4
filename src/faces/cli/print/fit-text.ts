import stringWidth from 'fast-string-width';
import { wrapAnsi } from 'fast-wrap-ansi';

/** In terminal cells: a Chinese character takes two, a colour code none. */
export function widthOf(text: string): number {
  return stringWidth(text);
}

export function cut(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  let kept = '';
  for (const character of text) {
    if (widthOf(kept + character) >= width) break;
    kept += character;
  }
  return `${kept}…`;
}

export function pad(text: string, width: number, side: 'left' | 'right' = 'left'): string {
  const space = ' '.repeat(Math.max(0, width - widthOf(text)));
  return side === 'left' ? text + space : space + text;
}

/** Long lines are hard to read, however wide the terminal. */
const PROSE_WIDTH = 110;

/** Wraps `text` after `lead`, with the later lines indented to match. */
export function hang(lead: string, text: string, width: number): string[] {
  const indent = widthOf(lead);
  const room = Math.max(10, Math.min(width, PROSE_WIDTH) - indent);
  const fits = !Number.isFinite(width) || widthOf(text) <= room;
  const lines = (fits ? text : wrapAnsi(text, room, { hard: true })).split('\n');
  return lines.map((line, index) => (index ? ' '.repeat(indent) : lead) + line);
}

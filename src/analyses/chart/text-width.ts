const WIDE = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\u3000-\u303f\uff00-\uff60]/u;

function characterWidth(character: string): number {
  if (/[ .,:;'’!|iljtfrI()[\]/-]/.test(character)) return 0.32;
  if (/[mwMW%@…]/.test(character) || WIDE.test(character)) return 1;
  return /\p{Lu}/u.test(character) ? 0.7 : 0.57;
}

/** About how many pixels a text takes in a sans-serif font, where no browser can measure it. */
export function textWidth(text: string, fontSize = 12): number {
  return Math.ceil([...text].reduce((sum, character) => sum + characterWidth(character), 0) * fontSize);
}

export function widestText(texts: Iterable<string>): number {
  return [...texts].reduce((widest, text) => Math.max(widest, textWidth(text)), 0);
}

import { distance } from 'fastest-levenshtein';

const SHORTEST_CORRECTED = 4;
const TWO_SLIPS_FROM = 9;

/** The one word that this is a slip for. Earlier vocabularies win; a tie within one is no correction. */
export function correctSpelling(word: string, vocabularies: Iterable<string>[]): string | undefined {
  if (word.length < SHORTEST_CORRECTED || !/^[a-z]+$/.test(word)) return undefined;
  const allowed = word.length >= TWO_SLIPS_FROM ? 2 : 1;
  const spellings = word.endsWith('s') ? [word, word.slice(0, -1)] : [word];
  let best: { words: Set<string>; slips: number; vocabulary: Iterable<string> } | undefined;
  for (const vocabulary of vocabularies) {
    for (const known of vocabulary) {
      if (known[0] !== word[0] || known.length < SHORTEST_CORRECTED - 1 || Math.abs(known.length - word.length) > allowed + 1) continue;
      for (const [index, spelling] of spellings.entries()) {
        const slips = slipsBetween(spelling, known) + index / 10;
        const corrected = index ? `${known}s` : known;
        if (slips >= allowed + 1) continue;
        if (!best || slips < best.slips) best = { words: new Set([corrected]), slips, vocabulary };
        else if (slips === best.slips && vocabulary === best.vocabulary) best.words.add(corrected);
      }
    }
  }
  return best?.words.size === 1 ? [...best.words][0] : undefined;
}

/** Edit distance, with two swapped neighbours counted as one slip. */
export function slipsBetween(typed: string, known: string): number {
  const edits = distance(typed, known);
  if (edits < 2 || edits > 3) return edits;
  const at = [...typed].findIndex((letter, index) => letter !== known[index]);
  const swapped = typed.slice(0, at) + typed.charAt(at + 1) + typed.charAt(at) + typed.slice(at + 2);
  return Math.min(edits, 1 + distance(swapped, known));
}

import { distance } from 'fastest-levenshtein';

const COMMON_SLIP = 0.7;
const MISSED_LETTER = 0.9;

/** Short words are a letter apart from too many others, so only the commonest slips are allowed in them. */
function slipsAllowed({ length }: string): number {
  if (length >= 9) return 2;
  return length >= 4 ? 1 : COMMON_SLIP;
}

/** The one word that this is a slip for. Earlier vocabularies win; a tie within one is no correction. */
export function correctSpelling(word: string, vocabularies: Iterable<string>[]): string | undefined {
  if (!/^[a-z]+$/.test(word)) return undefined;
  const ending = word.length > 4 ? (/(s|d|ed|ing)$/.exec(word)?.[0] ?? '') : '';
  const spellings = [['', word], ...(ending ? [[ending, word.slice(0, -ending.length)]] : [])] as [string, string][];
  let best: { words: Set<string>; slips: number; vocabulary: Iterable<string> } | undefined;
  for (const vocabulary of vocabularies) {
    for (const known of vocabulary) {
      if (
        Math.abs(known.length - word.length) > 3 ||
        (known[0] !== word[0] && (known[0] !== word[1] || known[1] !== word[0]))
      )
        continue;
      for (const [suffix, spelling] of spellings) {
        const stem = /^(ed|ing)$/.test(suffix) ? known.replace(/e$/, '') : known;
        const own = slipsBetween(spelling, stem);
        if (own > slipsAllowed(word) || (suffix && stem.length < 4)) continue;
        const slips = own + (suffix ? 0.1 : 0);
        if (!best || slips < best.slips) best = { words: new Set([stem + suffix]), slips, vocabulary };
        else if (slips === best.slips && vocabulary === best.vocabulary) best.words.add(stem + suffix);
      }
    }
  }
  return best?.words.size === 1 ? [...best.words][0] : undefined;
}

/** Edit distance, in which swapped neighbours and doubled letters are the likeliest slips. */
export function slipsBetween(typed: string, known: string): number {
  const edits = distance(typed, known);
  if (edits > 0 && edits < 3 && undoubled(typed) === undoubled(known)) return COMMON_SLIP;
  if (edits === 1 && typed.length !== known.length) return MISSED_LETTER;
  if (edits < 2 || edits > 3) return edits;
  const at = [...typed].findIndex((letter, index) => letter !== known[index]);
  const swapped = typed.slice(0, at) + typed.charAt(at + 1) + typed.charAt(at) + typed.slice(at + 2);
  return Math.min(edits, COMMON_SLIP + distance(swapped, known));
}

function undoubled(word: string): string {
  return word.replace(/(.)\1/g, '$1');
}

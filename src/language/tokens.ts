export type Token = { text: string; lower: string; start: number; end: number; isWord: boolean; isCorrected?: boolean };

// Each Chinese character is a token, so the lattice can weigh every way of splitting a sentence into words.
const TOKEN = /\p{sc=Han}|[a-z]+n't|'(?:s|re|ve|ll|d|m)\b|(?:(?!\p{sc=Han})[\p{L}\p{N}\p{M}])+|[<>!=]=|<>|[^\s_]/giu;
const WORD = /[\p{L}\p{N}]/u;
const HAN = /\p{sc=Han}/u;

export function hasChinese(text: string): boolean {
  return HAN.test(text);
}

export function normalise(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[‘’`´]/g, "'")
    .trim();
}

export function tokenise(text: string): Token[] {
  const tokens: Token[] = [];
  for (const { 0: word, index: start } of text.matchAll(TOKEN)) {
    const joinsWords =
      word === '-' && /[\p{L}\p{N}]/u.test(text[start - 1] ?? '') && /\p{L}/u.test(text[start + 1] ?? '');
    if (joinsWords) continue;
    tokens.push({ text: word, lower: fold(word), start, end: start + word.length, isWord: WORD.test(word) });
  }
  return tokens;
}

/** Lower case without accents. */
export function fold(text: string): string {
  const lower = text.toLowerCase();
  return /[À-ɏ]/.test(lower)
    ? lower
        .normalize('NFD')
        .replace(/[\u0300-\u036f]/g, '')
        .normalize('NFC')
    : lower;
}

/** What stays of a name or a value when case, spacing and punctuation are ignored. */
export function squash(text: string): string {
  return fold(text).replace(/[^\p{L}\p{N}+#]+/gu, '');
}

/** Joins words as the word tables write them: spaces, except beside Chinese. */
export function joinWords(words: string[]): string {
  return words.reduce(
    (phrase, word) => (!phrase || (HAN.test(word) && HAN.test(phrase.slice(-1))) ? phrase + word : `${phrase} ${word}`),
    '',
  );
}

export function wordsOf(phrase: string): string[] {
  return phrase.match(/\p{sc=Han}|[^\s\p{sc=Han}-]+/gu) ?? [];
}

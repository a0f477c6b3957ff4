import type { Literal } from '../literal.ts';

const MAX_LENGTH = 200;
const WORD = '[A-Za-z0-9À-ɏ]';

/** A single quote opens and closes only at the edge of a word, which tells it from an apostrophe. */
const QUOTED = new RegExp(
  [
    ...['""', '“”', '「」', '『』', '《》', '«»', '``'].map(
      ([open, close]) => `${open === '"' ? '(?<!\\d)' : ''}${open}[^${close}]{1,${MAX_LENGTH}}${close}`,
    ),
    `(?<!${WORD})['‘](?!\\d\\ds?[ ,].{0,${MAX_LENGTH}}? ['‘]\\d\\d)(?:[^'’]|(?<=${WORD})['’](?=${WORD})){1,${MAX_LENGTH}}['’](?!${WORD})`,
  ].join('|'),
  'g',
);

export function findQuotes(question: string): Literal[] {
  return [...question.matchAll(QUOTED)].map(({ 0: quoted, index }) => ({
    kind: 'quoted',
    text: quoted.slice(1, -1),
    start: index,
    end: index + quoted.length,
  }));
}

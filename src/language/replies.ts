import { findLiterals } from './literals/find-literals.ts';
import { normalise, squash, tokenise } from './tokens.ts';
import type { Choice } from './verdict.ts';

const PADDING = /^(the|one|i|mean|meant|please|use|by|option|number|it|is|'s|ok|that|个|项|的|是|用|按)$/;
const AGREEMENT = /^(yes|yeah|yep|y|sure|ok|okay|right|correct|是|是的|对|好)$/;

/** The option that a reply picks: by its text, by its place, or by words that only it has. */
export function pickChoice(reply: string, choices: Choice[]): Choice | undefined {
  const text = normalise(reply);
  const exact = choices.find(({ shown, label }) =>
    [shown, label].some((words) => squash(normalise(words)) === squash(text)),
  );
  if (exact) return exact;
  if (choices.length === 1 && AGREEMENT.test(squash(text))) return choices[0];
  const words = tokenise(text)
    .filter(({ isWord, lower }) => isWord && !PADDING.test(lower))
    .map(({ lower }) => lower);
  if (words.length === 0) return undefined;
  const [only, rival] = choices.filter(({ label }) =>
    words.every((word) => squash(label).includes(word) && !/^\d$/.test(word)),
  );
  if (only && !rival) return only;
  const phrase = words.join('');
  if (phrase === 'first' || phrase === 'former') return choices[0];
  if (phrase === 'last' || phrase === 'latter') return choices.at(-1);
  const place = findLiterals(phrase).find(({ start, end }) => start === 0 && end === phrase.length);
  return place?.kind === 'number' || place?.kind === 'ordinal' ? choices[place.value - 1] : undefined;
}

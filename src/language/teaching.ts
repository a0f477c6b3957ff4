/** A sentence about the vocabulary rather than about the data. */
export type Teaching =
  { act: 'define'; phrase: string; meaning: string } | { act: 'forget'; phrase: string } | { act: 'list' };

const PHRASE = `["'“「]?([^"“”「」?]{1,60}?)["'”」]?`;
const OPENING = '(?:(?:please |from now on,? |remember(?: that|:)? |note(?: that|:)? |记住[,:]?)*)';
const DEFINITIONS = [
  `(?:when i say|by) ${PHRASE},? (?:i|we) mean (.+)`,
  `(?:define|let's define|let) ${PHRASE} (?:as|be) (.+)`,
  `${PHRASE} (?:means|stands for|is defined as|is short for|refers to|is another (?:word|name) for|is the same as|is calculated as|:=) (.+)`,
  `${PHRASE}(?:的意思是|指的是|是指|就是|定义为)(.+)`,
].map((pattern) => new RegExp(`^${OPENING}${pattern}$`, 'i'));
const FORGET = new RegExp(
  `^(?:please )?(?:forget|unlearn|忘记|忘掉) ?(?:what |about |the definition of |the meaning of )?${PHRASE}(?: means)?$`,
  'i',
);
const LIST =
  /^(?:what (?:have i taught you|did i teach you|have you learn(?:ed|t))|(?:show|list) (?:me )?(?:my |the )?(?:definitions|lessons)|我教过你什么)$/i;
const QUESTION_WORD = /^(?:what|which|who|how|show|list|find|give)\b|哪|多少|什么/i;

export function findTeaching(text: string): Teaching | undefined {
  const sentence = text.replace(/[.。!?]+$/, '');
  if (LIST.test(sentence)) return { act: 'list' };
  const forgotten = FORGET.exec(sentence)?.[1];
  if (forgotten) return { act: 'forget', phrase: forgotten.trim() };
  for (const pattern of DEFINITIONS) {
    const [, phrase, meaning] = pattern.exec(sentence) ?? [];
    if (phrase && meaning && !QUESTION_WORD.test(phrase))
      return { act: 'define', phrase: phrase.trim(), meaning: meaning.trim() };
  }
  return undefined;
}

import type { Link, Meaning } from '../item.ts';
import { baseForms, looksLikeVerb } from '../lexicon/word-forms.ts';
import { hasChinese, joinWords, type Token } from '../tokens.ts';
import { ROLE_VERBS } from '../words/english-links.ts';
import { grammarBook, neutralVerbs, relatingVerbs } from '../words/phrase-book.ts';
import { kindOf, meaningTag, type Tag } from './tag.ts';

const LONGEST_PHRASE = 8;
const COST = { verb: 0.9, raw: 1.6, gluedUnit: 0.3, articleAsOne: 0.6 };
const LONGEST_RAW = 3;

/** Calls `visit` for each run of tokens that is short enough to be a phrase. */
export function forEachPhrase(tokens: Token[], visit: (phrase: string, from: number, to: number) => void): void {
  for (let from = 0; from < tokens.length; from++) {
    let phrase = '';
    for (let to = from + 1; to <= Math.min(tokens.length, from + LONGEST_PHRASE); to++) {
      phrase = joinWords([phrase, tokens[to - 1]?.lower ?? '']);
      visit(phrase, from, to);
    }
  }
}

/** Tags from the word tables. */
export function grammarTags(tokens: Token[]): Tag[] {
  const tags: Tag[] = [];
  forEachPhrase(tokens, (phrase, from, to) => {
    const senses = grammarBook().get(phrase);
    // Links only describe their surroundings, so one tag can hold all that a phrase may signal.
    const linking = senses.filter(({ meanings }) => meanings.length === 0);
    if (linking.length) {
      const links = [...new Set<Link>(linking.flatMap((sense) => sense.links))];
      tags.push({ from, to, meanings: [], links, cost: Math.min(...linking.map(({ cost }) => cost)) });
    }
    for (const sense of senses)
      if (sense.meanings.length && !isRelativePronoun(sense.meanings[0], tokens, from))
        tags.push({ ...sense, from, to });
  });
  for (const [at, { lower, text }] of tokens.entries()) {
    const isName =
      at > 0 &&
      /^\p{Lu}\p{Ll}/u.test(text) &&
      tokens[at - 1]?.isWord &&
      tokens.some((token, index) => index > 0 && /^\p{Ll}{4}/u.test(token.text));
    const forms = isName ? [] : baseForms(lower);
    const neutral = forms.some((base) => neutralVerbs.has(base));
    const form = looksLikeVerb(lower) ? 'participle' : lower.endsWith('s') ? 'present' : 'base';
    if (neutral || forms.some((base) => relatingVerbs.has(base)))
      tags.push(
        meaningTag(
          at,
          at + 1,
          {
            kind: 'relating',
            neutral,
            form,
            isGerund: lower.endsWith('ing'),
            namesRole: forms.some((base) => ROLE_VERBS.has(base)),
          },
          COST.verb,
        ),
      );
    const age = /^(\d\d)s$/.exec(lower)?.[1];
    if (age && /^(under|over)$/.test(tokens[at - 1]?.lower ?? ''))
      tags.push(meaningTag(at, at + 1, { kind: 'number', value: Number(age), unit: 'age' }, 0));
    const measured = numberWithUnit(lower);
    // The end of "2.5kg" or "1,200kg" is not the whole number.
    const endsNumber = /^[.,]$/.test(tokens[at - 1]?.text ?? '') && /\d$/.test(tokens[at - 2]?.text ?? '');
    if (measured && !endsNumber) tags.push(meaningTag(at, at + 1, measured, COST.gluedUnit));
    const percentile = /^p(\d\d?)$/.exec(lower)?.[1];
    if (percentile)
      tags.push(
        meaningTag(at, at + 1, { kind: 'aggregate', fn: 'percentile', percentile: Number(percentile) / 100 }, 0.2),
      );
  }
  return [...tags, ...singleUnits(tags, tokens)].filter((tag) => !splitsComparator(tag, tags, tokens));
}

/** "under an hour" and "half a day" give a number, which "over the year" does not. */
function singleUnits(tags: Tag[], tokens: Token[]): Tag[] {
  return tokens.flatMap(({ lower }, at) => {
    if (!/^an?$/.test(lower) || !tags.some((tag) => tag.from === at + 1 && /^(unit|grain)$/.test(kindOf(tag) ?? '')))
      return [];
    const before = tokens[at - 1]?.lower;
    if (before === 'half') return meaningTag(at - 1, at + 1, { kind: 'number', value: 0.5 }, 0);
    const isBound = before === 'than' || tags.some((tag) => tag.to === at && kindOf(tag) === 'comparator');
    return isBound ? meaningTag(at, at + 1, { kind: 'number', value: 1 }, COST.articleAsOne) : [];
  });
}

/** "30kg". */
function numberWithUnit(word: string): Meaning | undefined {
  const [, digits, letters = ''] = /^(\d+)([a-z]{2,})$/.exec(word) ?? [];
  const unit = grammarBook()
    .get(letters)
    .flatMap(({ meanings }) => meanings)
    .find((meaning) => meaning.kind === 'unit');
  return unit && { kind: 'number', value: Number(digits), unit: unit.unit };
}

/** 以 and 上 are each a link, but 以上 is "at least", and skipping it would turn a bound into an equality. */
function splitsComparator({ from, to, meanings }: Tag, tags: Tag[], tokens: Token[]): boolean {
  return (
    meanings.length === 0 &&
    hasChinese(tokens[from]?.lower ?? '') &&
    tags.some(
      (other) =>
        other.meanings[0]?.kind === 'comparator' &&
        other.from <= from &&
        other.to >= to &&
        other.to - other.from > to - from,
    )
  );
}

/** "who", "when" and "where" ask only where a clause opens. */
function isRelativePronoun(meaning: Meaning | undefined, tokens: Token[], at: number): boolean {
  const before = tokens[at - 1];
  if (meaning?.kind !== 'ask' || meaning.about === 'name' || !before || hasChinese(tokens[at]?.lower ?? ''))
    return false;
  const opens = (token: Token): boolean =>
    !token.isWord ||
    grammarBook()
      .get(token.lower)
      .some(({ links, meanings }) => meanings.length === 0 && !links.includes('refer'));
  const sentence = tokens.slice(
    tokens.findLastIndex((token, index) => index < at && /^[.?!;:,]$/.test(token.lower)) + 1,
    at,
  );
  return (
    !sentence.every(opens) && (before.lower !== 'and' || tokens[at]?.lower === 'whose' || tokens[at]?.lower === 'who')
  );
}

/** "Our board would like to know" says who is asking, and nothing about the data. */
export function preambleTags(tokens: Token[]): Tag[] {
  const opening = tokens
    .slice(0, 12)
    .map(({ lower }) => lower)
    .join(' ');
  const preamble =
    /^(?:(?:hi|hello|hey|so) (?:, )?)?(?:(?:our|my|the) (?:\w+ ){1,2}|\w+ )(?:would like|wants?|needs?|is asking|was asking|asked(?: me)?|is wondering|has asked)(?: to (?:know|see|find out)| for)/.exec(
      opening,
    )?.[0];
  const purpose =
    /^for (?:my|our|a|an|the) (?:\w+ )?(?:report|homework|presentation|slides|deck|paper|thesis|meeting|boss|article|assignment)\b/.exec(
      opening,
    )?.[0];
  const padding = preamble ?? purpose;
  return padding ? [{ from: 0, to: padding.split(' ').length, meanings: [], links: ['show'], cost: 0 }] : [];
}

/** Any words can be text to search for, after "contains" or before "in their name". */
export function rawTags(question: string, tokens: Token[], tags: Tag[]): Tag[] {
  const starts = new Set(tags.filter(({ meanings }) => meanings[0]?.kind === 'match').map(({ to }) => to));
  const raws: Tag[] = [];
  for (const [from, first] of tokens.entries()) {
    if (!first.isWord) continue;
    const afterCue = starts.has(from) || (starts.has(from - 1) && /^(the|a|an)$/.test(tokens[from - 1]?.lower ?? ''));
    for (let to = from + 1; to <= Math.min(tokens.length, from + LONGEST_RAW) && tokens[to - 1]?.isWord; to++) {
      const beforeCue = tokens[to]?.lower === 'in' && /^(the|their|its|his|her)$/.test(tokens[to + 1]?.lower ?? '');
      const text = question.slice(first.start, tokens[to - 1]?.end);
      const isGrammar = tags.some(
        (tag) =>
          tag.from >= from &&
          tag.to <= to &&
          tag.cost < 0.3 &&
          !tag.table &&
          tag.meanings[0]?.kind !== 'number' &&
          tag.meanings[0]?.kind !== 'period',
      );
      if (
        (afterCue || (beforeCue && (to === from + 1 || /\p{Lu}/u.test(text)))) &&
        (!isGrammar || /^\p{Lu}$/u.test(text))
      )
        raws.push(meaningTag(from, to, { kind: 'raw', text }, COST.raw + (to - from - 1) * 0.8));
    }
  }
  return raws;
}

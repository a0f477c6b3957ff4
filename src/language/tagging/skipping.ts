import type { Token } from '../tokens.ts';
import { encloses, kindOf, sameSpan, type Tag } from './tag.ts';

const COST = { skippedMeaning: 0.75, tornMeaning: 1.7, brokenPhrase: 0.2 };

/** Reading a word as a mere link must never be the cheap way round a meaning that it may have. */
export function discourageSkipping(tags: Tag[], tokens: Token[], question: string): Tag[] {
  const likely = tags.filter(isLikelyMeaning);
  const isShouted = question === question.toUpperCase();
  const cannotBeLink = (tag: Tag): boolean =>
    (!isShouted && isCapitalisedName(tag, tokens)) ||
    asksWho(tag, tags, tokens) ||
    isMisplacedOpener(tag, tags, tokens) ||
    countsUnit(tag, tags, tokens);
  return tags
    .filter((tag) => (tag.meanings.length > 0 ? !namesOccasion(tag, tokens) : !cannotBeLink(tag)))
    .map((tag) => {
      if (tag.meanings.length === 0) return { ...tag, cost: tag.cost + skippingCost(tag, likely, tokens) };
      const isTorn =
        tearsPhrase(tag, likely) || tearsNumber(tag, tags) || hidesTable(tag, tags) || takesAmountsForYears(tag, tags);
      return isTorn ? { ...tag, cost: tag.cost + COST.tornMeaning } : tag;
    });
}

function isLikelyMeaning({ meanings: [meaning], cost }: Tag): boolean {
  if (!meaning || meaning.kind === 'relating' || (meaning.kind === 'comparator' && meaning.trailing)) return false;
  return cost < (meaning.kind === 'entity' ? 0.65 : 0.55);
}

/** "A", "IT" and "US" in capitals are names, not small words. */
function isCapitalisedName({ from, to }: Tag, tokens: Token[]): boolean {
  return (
    from > 0 &&
    to === from + 1 &&
    /^(?!I$|AND$|OR$|VS$|OK$|BY$|ALL$|ONLY$|EACH$|BOTH$)[A-Z]+$/.test(tokens[from]?.text ?? '') &&
    !/^[.?!:]$/.test(tokens[from - 1]?.text ?? '')
  );
}

/** The "one" of "one-time" or "one day" is no pronoun. */
function countsUnit({ from, to }: Tag, tags: Tag[], tokens: Token[]): boolean {
  return (
    to === from + 1 &&
    tokens[from]?.lower === 'one' &&
    tokens[from - 1]?.lower !== 'which' &&
    tags.some((tag) => tag.from === to && /^(times|grain|unit)$/.test(kindOf(tag) ?? ''))
  );
}

function asksWho(tag: Tag, tags: Tag[], tokens: Token[]): boolean {
  return (
    /^who(m|se)?$/.test(tokens[tag.from]?.lower ?? '') &&
    tag.to === tag.from + 1 &&
    tags.some(({ from, meanings }) => from === tag.from && meanings[0]?.kind === 'ask')
  );
}

/** A word that only opens a request is something else in mid-clause, or just before a name. */
function isMisplacedOpener({ from, to, links }: Tag, tags: Tag[], tokens: Token[]): boolean {
  if (!links.includes('opener') || links.some((link) => link !== 'opener' && link !== 'show' && link !== 'list'))
    return false;
  const clause = tokens.findLastIndex(({ isWord }, at) => at < from && !isWord) + 1;
  const isLinkAt = (at: number): boolean =>
    tags.some((tag) => tag.meanings.length === 0 && tag.from <= at && at < tag.to && !tag.links.includes('article'));
  const opens = tokens.slice(clause, from).every((_, offset) => isLinkAt(clause + offset));
  return (
    !opens ||
    (!links.includes('show') && tags.some((tag) => tag.from === to && tag.table !== undefined && tag.cost < 1))
  );
}

/** "least" in "at least" is no superlative, and "order" in "descending order" is no name. */
function tearsPhrase(tag: Tag, likely: Tag[]): boolean {
  const phrases = likely.filter((other) => encloses(other, tag));
  if (tag.table !== undefined)
    return phrases.some(
      ({ meanings: [phrase] }) =>
        phrase?.kind === 'sort' && (phrase.direction !== undefined || phrase.alphabetical === true),
    );
  return (
    /extreme|comparator|not|position/.test(kindOf(tag) ?? '') &&
    phrases.some((phrase) => !phrase.table && kindOf(phrase) === 'comparator')
  );
}

/** A number cut from its percent sign, or a trailing comparator whose only number comes after it. */
function tearsNumber(tag: Tag, tags: Tag[]): boolean {
  const [meaning] = tag.meanings;
  if (meaning?.kind === 'number')
    return tags.some(
      ({ from, to, meanings: [other] }) =>
        other?.kind === 'number' && other.percent && from === tag.from && to > tag.to,
    );
  return (
    meaning?.kind === 'comparator' &&
    meaning.trailing === true &&
    tags.some(({ from, meanings }) => from === tag.to && meanings[0]?.kind === 'number') &&
    !tags.some(({ to, meanings }) => to === tag.from && meanings[0]?.kind === 'number')
  );
}

/** The "time" of "one-time" names no column. */
function namesOccasion(tag: Tag, tokens: Token[]): boolean {
  const { from, to } = tag;
  return (
    to === from + 1 && tokens[from]?.lower === 'time' && tokens[from - 1]?.lower === 'one' && kindOf(tag) !== 'times'
  );
}

/** "between 1500 and 2000 kg" spans no years. */
function takesAmountsForYears({ to, meanings: [meaning] }: Tag, tags: Tag[]): boolean {
  return (
    meaning?.kind === 'period' &&
    meaning.period.kind === 'range' &&
    tags.some((next) => next.from === to && kindOf(next) === 'unit')
  );
}

/** "records" may be a table's name. */
function hidesTable(tag: Tag, tags: Tag[]): boolean {
  return (
    kindOf(tag) === 'entity' &&
    !tag.table &&
    tags.some((other) => sameSpan(other, tag) && other.table && other.cost < 1.2 && kindOf(other) === 'entity')
  );
}

function skippingCost(tag: Tag, likely: Tag[], tokens: Token[]): number {
  const opensSentence =
    tag.from === 0 || !tokens[tag.from - 1]?.isWord || /^(please|and|also)$/.test(tokens[tag.from - 1]?.lower ?? '');
  const isCommand =
    opensSentence &&
    (tag.links.includes('show') || tag.links.includes('list')) &&
    !/^(of|,|and)$/.test(tokens[tag.to]?.lower ?? '');
  const isLoneOverall = tag.links.includes('overall') && tokens.length <= tag.to - tag.from + 1;
  const isSkipped = (other: Tag): boolean =>
    other.table && kindOf(other) !== 'value'
      ? other.from >= tag.from && other.to <= tag.to && !isCommand
      : sameSpan(other, tag);
  if (!isLoneOverall && likely.some(isSkipped)) return COST.skippedMeaning;
  return likely.some((other) => encloses(other, tag)) ? COST.brokenPhrase : 0;
}

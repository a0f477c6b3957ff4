import type { Column } from '../../protocol/catalog.ts';
import type { Lexicon } from '../lexicon/lexicon.ts';
import { traitsOf } from '../lexicon/table-traits.ts';
import type { ValueMatch } from '../lexicon/value-index.ts';
import { isCommonWord, singular } from '../lexicon/word-forms.ts';
import { hasChinese, type Token } from '../tokens.ts';
import { DESTINATION_WORDS, MONTH_NAMES, ORIGIN_WORDS } from '../words/column-names.ts';
import { encloses, kindOf, meaningTag, type Tag } from './tag.ts';

const LONGEST_VALUE = 16;
const COST = {
  grammarWord: 1.3,
  gerund: 0.6,
  namesARow: -0.13,
  besideItsRow: -0.2,
  pointedAt: -0.2,
  everydayWord: 0.9,
  shortWord: 0.9,
  digits: 0.7,
  otherCase: 0.15,
  freeText: 0.25,
  yesOrNo: 0.6,
  month: 0.5,
};

type Context = { question: string; tokens: Token[]; lexicon: Lexicon };

/** A stretch of the question that may be a value. `cheap` are the likely readings that it competes with. */
type Stretch = { from: number; to: number; start: number; said: string; cheap: Tag[] };

/** Cells named in the question. `others` are the tags found so far, which a value has to compete with. */
export function valueTags(question: string, tokens: Token[], lexicon: Lexicon, others: Tag[]): Tag[] {
  const context = { question, tokens, lexicon };
  const tags = wholeValueTags(others, context);
  // A first name and a last name side by side belong to one row.
  for (const tag of tags) {
    const neighbours = tags.filter(({ from, to }) => from === tag.to || to === tag.from);
    const isPartOfValue = tags.some((other) => encloses(other, tag) && !other.readAs);
    if (!isPartOfValue && neighbours.some(({ table }) => table === tag.table)) tag.cost += COST.besideItsRow;
  }
  addPartValueTags(tags, others, context);
  return tags;
}

function valueTag(from: number, to: number, { column, values, how, cost }: ValueMatch, extra: number): Tag {
  const listed = values.slice(0, 4).join(', ') + (values.length > 4 ? ', …' : '');
  const readAs = how === 'part' || how === 'alias' ? listed : undefined;
  return meaningTag(from, to, { kind: 'value', column, values }, cost + extra, { table: column.table, readAs });
}

function wholeValueTags(others: Tag[], context: Context): Tag[] {
  const { question, tokens, lexicon } = context;
  const tags: Tag[] = [];
  const cheap = others.filter(({ cost }) => cost < 0.35);
  for (const [from, first] of tokens.entries()) {
    if (!first.isWord) continue;
    for (let to = from + 1; to <= Math.min(tokens.length, from + LONGEST_VALUE); to++) {
      if (!tokens[to - 1]?.isWord) continue;
      const said = question.slice(first.start, tokens[to - 1]?.end);
      const stretch = { from, to, start: first.start, said, cheap };
      for (const match of lexicon.values.match(tokens.slice(from, to).map(({ lower }) => lower))) {
        const spelled = asWritten(match, question, first.start, said);
        if (!spelled || (match.how !== 'exact' && isTooSlight(stretch, tokens))) continue;
        const written = { ...match, values: spelled.values };
        const covered = tokens.findLastIndex(({ start }) => start < spelled.end) + 1;
        tags.push(valueTag(from, Math.max(to, covered), written, extraCost(written, stretch, context)));
      }
    }
  }
  return tags;
}

function isCapitalised({ said, from }: Stretch): boolean {
  return /\p{Lu}/u.test(said) && from > 0 && said !== 'I' && said !== 'ID';
}

function isGrammar({ from, to, cheap }: Stretch, tokens: Token[]): boolean {
  return tokens
    .slice(from, to)
    .every((_, offset) =>
      cheap.some(
        (tag) =>
          !tag.table &&
          tag.from === from + offset &&
          tag.to === tag.from + 1 &&
          (tag.meanings.length === 0 || to === from + 1),
      ),
    );
}

/** Possessives, grammar and very short words are values only when they spell one exactly. */
function isTooSlight(stretch: Stretch, tokens: Token[]): boolean {
  const { said, to } = stretch;
  if (tokens[to - 1]?.lower === "'s") return true;
  return !isCapitalised(stretch) && !hasChinese(said) && (said.length < 3 || isGrammar(stretch, tokens));
}

function extraCost(match: ValueMatch, stretch: Stretch, { tokens, lexicon }: Context): number {
  const { from, to, said } = stretch;
  const facts = lexicon.schema.column(match.column);
  const sameCase = match.values.includes(said) && (from > 0 || said === said.toUpperCase());
  let extra = (sameCase ? 0 : COST.otherCase) + (facts?.role === 'category' ? 0 : COST.freeText);
  // An everyday word in lower case is seldom the title or the name that it happens to spell.
  const isLowerWord = !sameCase && !isCapitalised(stretch) && to === from + 1;
  if (facts?.role === 'text' && isLowerWord && isCommonWord(tokens[from]?.lower ?? ''))
    extra += match.how === 'exact' ? COST.everydayWord : COST.everydayWord * 2;
  if (match.how === 'form' && said.endsWith('ing')) extra += COST.gerund;
  if (standsAsMonth(facts, stretch, tokens)) extra += COST.month;
  extra += wordingCost(facts?.role, stretch, tokens);
  if (isPointedAt(match.column.column, tokens.slice(Math.max(0, from - 3), from), lexicon)) extra += COST.pointedAt;
  const { key, labels } = traitsOf(lexicon.schema, match.column.table);
  if ([...key, ...labels].some(({ column }) => column === match.column.column) && facts?.role !== 'category')
    extra += COST.namesARow;
  return extra;
}

/** Digits, a yes or a no, grammar and very short words usually mean something other than a value. */
function wordingCost(role: Column['role'] | undefined, stretch: Stretch, tokens: Token[]): number {
  const { from, said, cheap } = stretch;
  if (!/\p{L}/u.test(said)) return COST.digits;
  if (role === 'flag') return COST.yesOrNo;
  if (isGrammar(stretch, tokens)) {
    if (isCapitalised(stretch)) return -COST.otherCase;
    if (standsAsPeriod(stretch)) return COST.grammarWord;
    const isLongCategory = said.length > 3 && role === 'category';
    const isMoreThanLink = cheap.some(
      (tag) => tag.from === from && (tag.meanings.length > 0 || (tag.cost > 0.07 && isLongCategory)),
    );
    return COST.grammarWord * (isMoreThanLink ? 0.05 : 1);
  }
  const isShortWord = said.length < 3 && !isCapitalised(stretch) && !hasChinese(said) && !/\d/.test(said);
  return isShortWord ? COST.shortWord : 0;
}

/** "in May" is a month, though someone is called May. */
function standsAsMonth(column: Column | undefined, { from, said }: Stretch, tokens: Token[]): boolean {
  const holdsMonths = column?.stats.values.every((value) =>
    MONTH_NAMES.some((month) => month.startsWith(String(value).slice(0, 3).toLowerCase())),
  );
  return (
    MONTH_NAMES.includes(said.toLowerCase()) &&
    /^(in|during|since|until)$/.test(tokens[from - 1]?.lower ?? '') &&
    !holdsMonths
  );
}

/** "by day" and "the worst day" are about dates, though a shift may be called Day. */
function standsAsPeriod({ from, cheap }: Stretch): boolean {
  const asksForNoun = (tag: Tag): boolean =>
    kindOf(tag) === 'extreme' || tag.links.some((link) => /^(by|per|each|which)$/.test(link));
  return (
    cheap.some((tag) => tag.from === from && kindOf(tag) === 'grain') &&
    cheap.some((tag) => tag.to === from && asksForNoun(tag))
  );
}

/** Words that nothing else explains may be part of a value, as a surname is. */
function addPartValueTags(tags: Tag[], others: Tag[], { question, tokens, lexicon }: Context): void {
  const explained = (at: number): boolean =>
    [...others, ...tags].some((tag) => tag.from <= at && at < tag.to && tag.cost < 0.85);
  for (const [from, first] of tokens.entries()) {
    for (let to = from + 1; to <= Math.min(tokens.length, from + 3) && tokens[to - 1]?.isWord; to++) {
      const said = question.slice(first.start, tokens[to - 1]?.end);
      if (said.length < (hasChinese(said) ? 2 : 3) || (explained(from) && explained(to - 1)) || /^\d+$/.test(said))
        continue;
      // One word of a longer name, such as "Harbour View Lodge", does not name other things by itself.
      const isInLongerName = /^\p{Lu}/u.test(said) && (isNameWord(from - 1, tokens) || isNameWord(to, tokens));
      if (isInLongerName && !hasChinese(said)) continue;
      const isName = hasChinese(said) || (/^\p{Lu}/u.test(said) && from > 0);
      for (const match of lexicon.values.matchPart(singular(said.toLowerCase()), isName ? 'anywhere' : 'end'))
        tags.push(valueTag(from, to, match, 0));
    }
  }
}

/** Capitalised, though it opens no sentence. */
function isNameWord(at: number, tokens: Token[]): boolean {
  const token = tokens[at];
  return (
    token !== undefined &&
    token.start > 0 &&
    /^\p{Lu}\p{Ll}/u.test(token.text) &&
    !/^[.?!]$/.test(tokens[at - 1]?.text ?? '')
  );
}

/** "from Oslo" and "starting at Oslo" lean to a column of origins, "to Oslo" to one of destinations. */
function isPointedAt(column: string, before: Token[], { schema }: Lexicon): boolean {
  const words = before.map(({ lower }) => lower).join(' ');
  if (/(\bfrom|\bout of|\b(start|beg[iau]n|depart|originat|leav|left)\w*( \w+)?|从)( the)?$/.test(words))
    return schema.mentions(column, ORIGIN_WORDS);
  return (
    /(\b(to|into)|\bbound for|\b(end|arriv|finish|land)\w*( \w+)?|到|往)( the)?$/.test(words) &&
    schema.mentions(column, DESTINATION_WORDS)
  );
}

/** Punctuation tells some values apart: "A-" from "A", "1.5" from "15". */
function asWritten(
  { values, how }: ValueMatch,
  question: string,
  start: number,
  said: string,
): { values: string[]; end: number } | undefined {
  const written = values.filter(
    (value) => question.slice(start, start + value.length).toLowerCase() === value.toLowerCase(),
  );
  const longest = Math.max(said.length, ...written.map(({ length }) => length));
  const fitting = written.filter(({ length }) => length === longest);
  if (fitting.length) {
    const padded = values.filter(
      (value) => value.trim().toLowerCase() === said.toLowerCase() && longest === said.length,
    );
    return { values: [...new Set([...fitting, ...padded])], end: start + longest };
  }
  return how === 'exact' && !/\p{L}/u.test(said) ? undefined : { values, end: start + said.length };
}

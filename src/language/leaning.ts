import { countRows, isAggregated, same } from './expressions.ts';
import { type Item, leads } from './item.ts';
import { isNoun } from './rules/rule.ts';
import { isLastGroup, type Scene } from './scene.ts';
import { asksHowChanged, namesItsSubject } from './whole-question.ts';

const COST_OF_BORROWING = 0.2;

/**
 * Whether a question leans on the one before. One that stands by itself inherits nothing.
 * `words` are its items as tagged, and `fragments` the same after the rules have run.
 */
export function leansOnLast(words: Item[], fragments: Item[], scene: Scene): boolean {
  const { cues, trailing } = scene;
  const [first] = fragments;
  const asked = fragments.filter(isAskedFor);
  if (scene.borrowed || cues.has('instead') || cues.has('remove') || pointsBack(words, scene)) return true;
  if (meansLastPick(words, scene) || fragments.some((item) => ranksLastThings(item, fragments, scene))) return true;
  if (lacksItsColumn(fragments)) {
    scene.cost += COST_OF_BORROWING;
    return true;
  }
  // A histogram of a named column shares neither figure nor groups with what came before.
  const isHistogram =
    first?.kind === 'chart' && first.type === 'histogram' && first.lead.every((link) => /article|show/.test(link));
  if (isHistogram && fragments[1]?.kind === 'term' && leads(fragments[1], 'of')) return false;
  if (
    fragments.some((item, at) => item.kind === 'position' && fragments[at + 1]?.kind === 'entity') &&
    !cues.has('only')
  )
    return false;
  const addsColumn =
    first?.lead[0] === 'with' && first.kind === 'term' && !isAggregated(first.expr) && !asksHowChanged(fragments);
  if (leads(first, 'also', 'versus') || trailing.includes('also') || addsColumn) return true;
  if (
    leads(first, 'split') &&
    asked.length <= 1 &&
    !(fragments.length > 1 && fragments.some(({ kind }) => kind === 'term'))
  )
    return true;
  if (leads(first, 'whatAbout', 'and') || trailing.includes('whatAbout')) {
    const isWhole =
      asked.length > 0 &&
      leads(first, 'which', 'show', 'list') &&
      fragments.length > asked.length + Number(first?.kind === 'sort');
    return !isWhole;
  }
  if (
    cues.has('only') &&
    (leads(first, 'only') ||
      fragments.length === 1 ||
      (trailing.includes('only') && asked.every(({ kind }) => kind === 'entity')))
  )
    return true;
  if (namesItsSubject(words, fragments, scene)) return false;
  return (
    isLoneColumn(fragments) ||
    ranksLastGroups(fragments, scene) ||
    (asked.length === 0 && !standsWithoutAsking(fragments))
  );
}

function isNamed(item: Item): boolean {
  if (item.kind === 'term') return !same(item.expr, countRows());
  return item.kind === 'frame' || (item.kind === 'entity' && !item.unnamed);
}

function isAskedFor(item: Item): boolean {
  if (item.kind === 'term' && isNamed(item) && isAggregated(item.expr) && !leads(item, 'by', 'split')) return true;
  if (!isNamed(item) || leads(item, 'by', 'each', 'per', 'across', 'split')) return false;
  if (item.kind === 'term' && leads(item, 'verb') && leads(item, 'which', 'howMuch')) return true;
  return !leads(item, 'of', 'in', 'from', 'with', 'verb', 'to') && !('verbal' in item && item.verbal);
}

/** A pronoun or a "those" with nothing before it in this question to stand for. */
function pointsBack(words: Item[], { trailing }: Scene): boolean {
  // In "the name of the person who wrote it", "it" is not the person.
  const endsWithIt = trailing.includes('it') && words.at(-1)?.kind === 'relating' && leads(words.at(-1), 'that');
  return [...words, { lead: trailing }].some((item, at) => {
    const before = words.slice(0, at);
    const things = new Set(before.flatMap((other) => (other.kind === 'entity' ? [other.table] : []))).size;
    const isOpening = !before.some((other) => isNamed(other) && other.kind !== 'frame');
    const isDescribed = before.some(({ kind }) => kind === 'value' || kind === 'comparator' || kind === 'period');
    const isSecondClause = words.slice(1, at + 1).some((other) => leads(other, 'and', 'comma', 'stop', 'that'));
    const noun = 'kind' in item && isNoun(item) && item.kind !== 'ask' && !item.verbal ? item : undefined;
    if (leads(item, 'there')) return !leads(item, 'is');
    if (at === words.length && leads(item, 'both')) return leads(item, 'of', 'in');
    if (leads(item, 'them'))
      return (
        isOpening ||
        (things < 2 && !isDescribed && (!isSecondClause || (at === words.length && (things === 0 || endsWithIt))))
      );
    if (leads(item, 'their'))
      return isOpening || (things === 0 && !isSecondClause && before.length === 1 && leads(item, 'of'));
    if (leads(item, 'refer'))
      return isOpening || (things === 0 && !isDescribed && !leads(item, 'that', 'than', 'versus'));
    if (at === words.length)
      return (
        (leads(item, 'it') && !(leads(item, 'in') && (things > 0 || isDescribed)) && things < 2) ||
        (leads(item, 'each') && before.filter(isNamed).length < 2)
      );
    if (!leads(item, 'it')) return false;
    const isThatOne =
      noun !== undefined &&
      item.lead.at(-1) === 'it' &&
      (leads(item, 'in', 'of', 'does', 'from', 'with', 'is') || !leads(item, 'that'));
    return at === 0 || isThatOne || (isOpening && !leads(item, 'that'));
  });
}

/** "add a trend line" names a tool, and not the column that the tool needs. */
function lacksItsColumn(fragments: Item[]): boolean {
  const slots = fragments.find((item) => item.kind === 'frame')?.pattern.frame.slots ?? [];
  return (
    slots.some(({ kind, required }) => (kind === 'column' && required) || kind === 'horizon') &&
    !fragments.some((item) => isNoun(item))
  );
}

/** After one film was picked, "how long did the film run?" is about that one. */
function meansLastPick(words: Item[], { previous }: Scene): boolean {
  const last = words.findLast(({ kind }) => kind !== 'relating');
  const pickedOne = previous?.ranking !== undefined && (previous.ranking.count ?? 1) === 1;
  const isTheThing = last?.kind === 'entity' && !last.plural && last.lead.slice(-2).join() === 'does,article';
  return pickedOne && isTheThing && !words.some(({ kind }) => /value|comparator|period|extreme|aggregate/.test(kind));
}

/** "the ages of the bottom 3" and "the top 5, with their ages" rank the last answer's things, and show more of them. */
export function ranksLastThings(item: Item, fragments: Item[], { previous }: Scene): boolean {
  if (item.kind !== 'extreme' || !previous?.ranking) return false;
  const at = fragments.indexOf(item);
  const isColumn = (other: Item): boolean => other.kind === 'term' && other.expr.kind === 'column';
  if (!fragments.every((other) => other === item || other.kind === 'ask' || isColumn(other))) return false;
  const [before, after] = [fragments.slice(0, at).filter(isColumn), fragments.slice(at + 1)];
  if (before.length > 0) return after.length === 0 && !item.by && leads(item, 'of', 'in');
  return leads(
    after.find((other) => !leads(other, 'by')),
    'with',
  );
}

/** "the operator?" or "in which cities?" says nothing by itself. */
function isLoneColumn(fragments: Item[]): boolean {
  const [only, another] = fragments.filter(({ kind }) => kind !== 'ask');
  return (
    only?.kind === 'term' &&
    !another &&
    !isAggregated(only.expr) &&
    !only.modifiers &&
    !leads(only, 'show', 'list') &&
    !(leads(only, 'is') && only.plural)
  );
}

/** "which class has most?" ranks the last answer's groups by its figure. */
function ranksLastGroups(fragments: Item[], scene: Scene): boolean {
  return (
    fragments.length === 2 &&
    fragments.some((item) => isLastGroup(item, scene)) &&
    fragments.some((item) => item.kind === 'extreme' && (!item.by || same(item.by, countRows())))
  );
}

/** "who earns the most?" and "in the orders, …" are whole questions though they ask for no column. */
function standsWithoutAsking(fragments: Item[]): boolean {
  const [first] = fragments;
  if (
    fragments.some(({ kind }) => kind === 'ask') &&
    !leads(first, 'which') &&
    fragments.some((item) => item.kind === 'extreme' && item.by && !same(item.by, countRows()))
  )
    return true;
  const opensAsEdit =
    leads(first, 'by', 'per', 'each', 'split') ||
    first?.kind === 'sort' ||
    first?.kind === 'condition' ||
    (first?.kind === 'term' && !isNamed(first));
  return fragments.length > 1 && !opensAsEdit && fragments.some((item) => item.kind === 'entity' && !item.unnamed);
}

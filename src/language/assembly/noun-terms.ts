import type { Expr } from '../../protocol/query.ts';
import { aggregate, isAggregated, isCount, negate, same, tablesOf } from '../expressions.ts';
import { giveUp, unplaced } from '../impasse.ts';
import { type Item, leads } from '../item.ts';
import { canLack, lacks } from '../rules/presence.ts';
import { isNoun } from '../rules/rule.ts';
import { isContinuous, isMeasure } from '../term-facts.ts';
import { type AddFilter, type Casting, COST, type Entry, entryBefore, hasOutput, type Sorting } from './noun-entry.ts';
import { placeVerb } from './noun-verbs.ts';

/** A term in its place. `measure` and `isColumn` are of the term as it was said. */
type Term = {
  item: Item<'term'>;
  index: number;
  expr: Expr;
  measure: boolean;
  isColumn: boolean;
  /** The noun directly before it. */
  before?: Entry;
  /** That same noun, if the term goes on with its list. */
  listedAfter?: Entry;
};

/** Decides what a column, or something computed from columns, is there for. */
export function placeTerm(item: Item<'term'>, index: number, sorting: Sorting, addFilter: AddFilter): Casting {
  const { entries, scene } = sorting;
  const term = describe(item, index, sorting);
  const { expr, measure } = term;
  if (hasWrongOwner(term)) scene.cost += COST.ownedGroup;
  if (item.verbal && !(measure && leads(item, 'by', 'howMuch'))) return placeVerb(item, sorting, addFilter);
  if (isGloss(term)) return placeGloss(expr, sorting);
  if (opensGroup(item)) return placeGroup(term, sorting);
  const repeatsAside = entries.some(({ noun, role }) => role === 'aside' && same(noun.expr, expr));
  if (repeatsAside && !leads(item, 'show', 'list', 'which', 'their')) return [{ expr }, 'aside'];
  if (continuesGroups(term, entries)) {
    if (isContinuous(scene.schema, expr)) scene.cost += COST.continuousGroup;
    return [{ expr }, measure ? 'scale' : 'group'];
  }
  return placeOutput({ ...term, expr: shareAggregate(term, sorting) }, sorting, addFilter);
}

function describe(item: Item<'term'>, index: number, { entries, scene: { schema } }: Sorting): Term {
  const { expr } = item;
  const before = entryBefore(index, entries);
  const leavesGroups = before?.role === 'group' && !leads(item, 'and') && leads(item, 'article');
  const joinsList =
    leads(item, 'and', 'comma', 'or') && !leads(item, 'show', 'list', 'which', 'stop', 'with', 'verb') && !leavesGroups;
  const listedAfter = joinsList ? before : undefined;
  const isColumn = schema.column(expr) !== undefined;
  return { item, index, expr, measure: isMeasure(schema, expr), isColumn, before, listedAfter };
}

function hasWrongOwner({ item, expr, before }: Term): boolean {
  return (
    before?.item.kind === 'entity' &&
    leads(item, 'with', 'owns', 'their') &&
    !isAggregated(expr) &&
    !tablesOf(expr).includes(before.noun.table ?? '')
  );
}

/** "speed, distance over time": a formula that spells out the figure before it. */
function isGloss({ item, expr, measure, isColumn }: Term): boolean {
  const isApposedRatio = leads(item, 'comma') && !leads(item, 'and') && expr.kind === 'arithmetic' && expr.op === '/';
  return (leads(item, 'gloss') || isApposedRatio) && measure && !isColumn;
}

function placeGloss(expr: Expr, { entries, scene }: Sorting): Casting {
  const glossed = entries.findLast(
    ({ noun, role }) => role === 'output' && noun.expr && isMeasure(scene.schema, noun.expr),
  );
  if (glossed) glossed.role = 'spent';
  const fn = glossed?.noun.expr?.kind === 'aggregate' && !isAggregated(expr) ? glossed.noun.expr.fn : undefined;
  return [{ expr: fn ? aggregate(fn, expr) : expr }, 'output'];
}

function opensGroup(item: Item<'term'>): boolean {
  const isAgent = leads(item, 'verb') && item.modifiers;
  // "across all sites" pools them.
  const isPooled = leads(item, 'across') && (item.modifiers || leads(item, 'all')) && item.plural;
  return leads(item, 'each', 'per', 'by', 'across') && !isAgent && !isPooled;
}

function placeGroup({ item, expr, measure, isColumn }: Term, { items, scene }: Sorting): Casting {
  const { schema } = scene;
  if (isContinuous(schema, expr)) {
    const impliesGrouping = (other: Item): boolean =>
      other.kind === 'term' &&
      (isAggregated(other.expr) || (leads(other, 'by', 'each', 'per') && !isMeasure(schema, other.expr)));
    if (isColumn && items.some((other) => other !== item && impliesGrouping(other))) scene.cost += COST.continuousGroup;
    const isAcrossNumbers = measure && !isAggregated(expr) && leads(item, 'across') && !leads(item, 'by', 'each');
    const showsSpread = scene.isChart || items.some(({ kind }) => kind === 'distribution');
    if (isAcrossNumbers && !showsSpread) scene.cost += COST.strayColumn;
  }
  const isScale = measure && (isAggregated(expr) || !leads(item, 'each', 'per'));
  return [{ expr }, isScale ? 'scale' : 'group'];
}

function continuesGroups({ item, expr, measure, listedAfter }: Term, entries: Entry[]): boolean {
  if (listedAfter?.role !== 'group' && listedAfter?.role !== 'scale') return false;
  return !isAggregated(expr) && (!measure || (leads(item, 'and') && hasOutput(entries)));
}

/** "average height and weight" averages both. */
function shareAggregate({ item, expr, measure, isColumn, listedAfter }: Term, { entries, intent }: Sorting): Expr {
  const shared = listedAfter?.role === 'output' ? listedAfter.noun.expr : undefined;
  if (shared?.kind !== 'aggregate' || !isColumn) return expr;
  if (shared.fn === 'countDistinct' && item.plural && item.lead.join() === 'and' && !measure)
    return aggregate('countDistinct', expr);
  if (!shared.of || /^count/.test(shared.fn) || !measure || leads(item, 'article', 'their')) return expr;
  for (const { expr: other } of entries.map(({ noun }) => noun))
    if (other?.kind === 'aggregate' && same(other.of, shared.of) && !same(other, shared))
      intent.outputs.push({ expr: { ...other, of: expr } });
  return { ...shared, of: expr };
}

/** A term that groups nothing is asked for, unless its wording makes it a test or a passing mention. */
function placeOutput(term: Term, sorting: Sorting, addFilter: AddFilter): Casting {
  const { entries, intent, scene } = sorting;
  const { item, expr, listedAfter } = term;
  if (listedAfter && entries.some(({ noun, role }) => role === 'output' && same(noun.expr, expr)))
    scene.cost += COST.idleVerb;
  if (leads(item, 'versus') && entries.at(-1)?.role === 'output') intent.opposed = true;
  const isHad = asksForPresence(term, sorting);
  // "how many jobs had a discount" sets no number against another.
  if (opposesMeasure(term, sorting) && !(isHad && isCount(term.before?.noun.expr))) intent.opposed = true;
  else if (isHad) {
    addFilter(negate(lacks(expr, scene)));
    return [{ expr }, 'spent'];
  }
  // In "what share of sales was for red wines", the wines are only what the condition describes.
  const isDescribed = item.plural && item.lead.length === 0 && sorting.items[term.index - 1]?.kind === 'condition';
  const isOfShare = sorting.items.some(({ kind }) => kind === 'share') && entries.some(({ role }) => role === 'output');
  if (isDescribed && isOfShare && !term.measure) return [{ expr }, 'spent'];
  chargeUnlinked(term, sorting);
  if (term.measure && term.isColumn) chargeStrayMeasure(term, sorting);
  chargeAfterFigure(term, sorting);
  return [{ expr }, isAside(term, entries) ? 'aside' : 'output'];
}

function opposesMeasure({ item, measure, before }: Term, { scene }: Sorting): boolean {
  const followsMeasure = before?.noun.expr !== undefined && isMeasure(scene.schema, before.noun.expr);
  return measure && followsMeasure && leads(item, 'to', 'with') && !leads(item, 'their', 'and');
}

/** "boats with a permit" asks for those that have one; "names with lengths" asks to see them. */
function asksForPresence({ item, index }: Term, { items, entries, scene }: Sorting): boolean {
  const column = scene.schema.column(item.expr);
  const isHad = leads(item, 'with', 'verb') && !leads(item, 'their', 'and', 'comma', 'show', 'list', 'which');
  if (!column || !isHad || item.modifiers || entries.length === 0 || scene.isChart) return false;
  const next = items[index + 1];
  const isFigure = entries.some(({ noun }) => isAggregated(noun.expr)) || items.some(({ kind }) => kind === 'share');
  const goesOn = next?.kind === 'extreme' || next?.kind === 'sort' || (isNoun(next) && leads(next, 'of'));
  return canLack(item.expr, scene) && (isFigure || leads(item, 'article') || column.role === 'flag') && !goesOn;
}

function chargeUnlinked({ item, expr, before }: Term, { scene }: Sorting): void {
  if (before?.role !== 'output' || !before.noun.expr || item.lead.length > 0 || isAggregated(expr)) return;
  // Two guesses side by side, as in "mooring fee", are more likely one thing that the data lacks.
  const isGuess = item.vague || (before.item.kind === 'term' && before.item.vague);
  if (isGuess && !scene.isChart) giveUp({ why: 'unmatched', at: { start: before.item.at.start, end: item.at.end } });
  scene.cost += COST.aside;
}

/** A number column after a preposition is seldom one that is asked for. */
function chargeStrayMeasure({ item, listedAfter }: Term, { items, entries, intent, scene }: Sorting): void {
  const isInPassing =
    entries.length > 0 &&
    !listedAfter &&
    leads(item, 'of', 'in', 'from', 'to', 'is') &&
    !leads(item, 'which', 'show', 'list', 'their', 'comma', 'stop');
  const hasUse = scene.isChart || intent.opposed || items.some(({ kind }) => kind === 'window' || kind === 'share');
  if (isInPassing && !hasUse) {
    if (item.vague || (leads(item, 'is') && leads(item, 'of', 'in'))) unplaced(item);
    scene.cost += COST.aside;
  }
  const followsOneRow = entries.some(({ item: earlier }) => earlier.kind === 'entity' && !earlier.plural);
  if (followsOneRow && item.lead.slice(-2).join() === 'with,article') scene.cost += COST.idleVerb;
}

/** A question that opens with a total has no room for a plain column that nothing introduces. */
function chargeAfterFigure({ item, expr, measure, listedAfter }: Term, { entries, intent, scene }: Sorting): void {
  const opensWithFigure = entries[0]?.role === 'output' && isAggregated(entries[0].noun.expr);
  const isIntroduced =
    listedAfter !== undefined ||
    leads(item, 'and', 'comma', 'stop', 'their', 'which', 'show', 'list', 'gloss', 'versus') ||
    (!measure && leads(item, 'of', 'in', 'from', 'across', 'that'));
  if (opensWithFigure && !isIntroduced && !isAggregated(expr) && !scene.isChart && !intent.opposed)
    scene.cost += !measure && (item.modifiers || item.plural) ? COST.aside / 2 : COST.strayColumn;
}

function isAside({ item, measure, listedAfter }: Term, entries: Entry[]): boolean {
  if (measure || listedAfter || leads(item, 'which', 'show', 'list', 'their')) return false;
  if (leads(item, 'of', 'in', 'from', 'verb', 'to', 'with', 'across')) return true;
  return hasOutput(entries) && (leads(item, 'that') || (item.modifiers !== undefined && item.plural === true));
}

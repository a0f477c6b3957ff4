import type { AggregateExpr, Expr } from '../../protocol/query.ts';
import { homeOf } from '../assembly/grain.ts';
import { distinctNouns, measuresIn, sameNoun } from '../assembly/intent-parts.ts';
import { aggregate, countRows, isAggregated, isCount, tablesOf, unique } from '../expressions.ts';
import { unplaced } from '../impasse.ts';
import type { Intent, Noun } from '../intent.ts';
import { isMeasure } from '../term-facts.ts';
import { hasCue, isExtreme, namesNothing, plain, type Revision } from './revision.ts';

/** The figures shown so far, the aggregates among them, and whether any of those is a count. */
type Shown = { figures: Noun[]; totals: AggregateExpr[]; counts: boolean };

export function editOutputs(revision: Revision): void {
  const { intent, edit, subject, scene } = revision;
  const figures = measuresIn(intent, scene);
  const totals = figures.flatMap(({ expr }) => (expr?.kind === 'aggregate' ? [expr] : []));
  const shown: Shown = { figures, totals, counts: totals.some(isCount) };
  if (edit.aggregate && edit.outputs.length === 0 && !edit.ranking) {
    changeAggregate(edit.aggregate, shown, revision);
    return;
  }
  const asked = edit.outputs.filter((noun) => !isRestated(noun, shown, revision));
  if (onlyNarrows(asked, shown, revision)) return;
  if (asksWhichRows(shown, revision)) {
    intent.outputs = edit.outputs;
    return;
  }
  if (asked.length === 0) {
    if (subject && shown.counts && wantsList(revision)) intent.outputs = [subject];
    return;
  }
  intent.aggregate = edit.aggregate ?? (hasCue(scene, 'also', 'instead', 'whatAbout') ? intent.aggregate : undefined);
  if (asked.every(namesNothing) && !scene.cues.has('also')) {
    countInstead(asked, shown, revision);
    return;
  }
  if (intent.totalled && !hasCue(scene, 'and', 'whatAbout')) intent.totalled = undefined;
  if (addsOutputs(asked, shown, revision))
    intent.outputs = distinctNouns([...intent.outputs, ...aggregatedAlike(asked, shown, revision)]);
  else replaceOutputs(asked, shown, revision);
}

/** "and the median?" takes another aggregate of the same columns. */
function changeAggregate(
  { fn, percentile }: NonNullable<Intent['aggregate']>,
  { figures, totals, counts }: Shown,
  { intent, scene }: Revision,
): void {
  const changed = figures.map(({ expr }): Noun => ({ expr: { ...aggregate(fn, plain(expr) as Expr), percentile } }));
  if (changed.length === 0 || counts) unplaced();
  const isSummary =
    totals.length > 0 || intent.groups.length > 0 || isAggregated(intent.ranking?.by) || intent.scales.length > 0;
  const kept = intent.outputs.filter((noun) => scene.cues.has('also') || (isSummary && !figures.includes(noun)));
  intent.outputs = [...kept, ...changed];
  intent.aggregate = undefined;
}

/** In "only the books from 1990", "books" repeats what the last answer was about and asks for nothing new. */
function isRestated(noun: Noun, { counts }: Shown, { intent, edit, subject, scene: { cues } }: Revision): boolean {
  const selects = edit.ranking !== undefined || edit.filters.length > 0;
  if (selects && intent.groups.some((group) => sameNoun(group, noun))) return true;
  if (cues.has('list') || (!selects && edit.order.length === 0)) return false;
  const isSubject = sameNoun(noun, subject) || (!noun.expr && noun.table === (subject && homeOf(subject)));
  const isShownTable = !noun.expr && tablesOf(intent.outputs).includes(noun.table ?? '');
  return (isSubject && !counts) || (isShownTable && !cues.has('which') && !edit.ranking);
}

/** "hardback books only" narrows the figure; it does not ask for books. */
function onlyNarrows(asked: Noun[], { figures }: Shown, { intent, edit, scene }: Revision): boolean {
  return (
    edit.filters.length > 0 &&
    figures.length + intent.groups.length > 0 &&
    !hasCue(scene, 'which', 'list', 'show', 'refer', 'them', 'it') &&
    asked.every(({ expr }) => !expr || !isMeasure(scene.schema, expr))
  );
}

/** After an average, "which books cost more than that?" lists the books. */
function asksWhichRows({ totals, counts }: Shown, { intent, edit, scene }: Revision): boolean {
  const wasOneFigure = totals.length > 0 && !counts && intent.groups.length === 0 && !intent.ranking;
  return wasOneFigure && scene.cues.has('which') && edit.filters.length > 0 && edit.outputs.some(({ expr }) => !expr);
}

/** After a count, "show them" lists what was counted. */
function wantsList({ intent, edit, scene }: Revision): boolean {
  const isListed = hasCue(scene, 'list', 'which', 'show') || edit.ranking !== undefined;
  const isSummary = edit.share || edit.window || edit.chart || intent.groups.length + edit.groups.length > 0;
  return isListed && !isSummary && !hasCue(scene, 'whatAbout', 'compare');
}

/** "how many?" counts in each group, or else counts what was listed. */
function countInstead(
  asked: Noun[],
  { counts }: Shown,
  { intent, previous, edit, subject, scene: { cues } }: Revision,
): void {
  if (counts && (edit.filters.length > 0 || edit.groups.length > 0 || edit.share)) return;
  const hasLines = intent.groups.length > 0 && edit.groups.length === 0;
  const regroups = previous.groups.length > 0 && edit.groups.length > 0 && !previous.ranking;
  if (hasLines && edit.filters.length === 0 && !cues.has('refer')) intent.outputs = asked;
  else if (regroups && edit.filters.length === 0 && !cues.has('refer') && !cues.has('them'))
    Object.assign(intent, { outputs: asked, groups: edit.groups, aggregate: undefined, order: [], chart: undefined });
  else if (subject)
    Object.assign(intent, {
      outputs: [{ expr: subject.expr ? aggregate('countDistinct', subject.expr) : countRows(subject.table) }],
      groups: edit.groups,
      order: [],
      share: undefined,
      chart: undefined,
    });
}

function areFigures(nouns: Noun[], { scene }: Revision): boolean {
  return nouns.every(({ expr }) => expr && isMeasure(scene.schema, expr));
}

/** After an average height, "what about weight?" is an average too. */
function aggregatedAlike(asked: Noun[], { totals: [model], counts }: Shown, revision: Revision): Noun[] {
  const carriesOn = hasCue(revision.scene, 'whatAbout', 'instead', 'also', 'and', 'it');
  if (!model || model.fn === 'sum' || counts || !carriesOn || !areFigures(asked, revision)) return asked;
  return asked.map((noun) => (noun.expr && !isAggregated(noun.expr) ? { expr: { ...model, of: noun.expr } } : noun));
}

/** "also the year", "and their years" and "with the year" keep what was shown. */
function addsOutputs(asked: Noun[], { totals }: Shown, { intent, edit, scene }: Revision): boolean {
  const { cues } = scene;
  if (cues.has('also')) return true;
  if (asked.some(({ expr }) => isAggregated(expr))) return false;
  const isListing = totals.length === 0 && intent.groups.length === 0 && !intent.ranking && !intent.aggregate;
  if (isListing && cues.has('and') && hasCue(scene, 'their', 'each')) return true;
  return (
    cues.has('with') &&
    !hasCue(scene, 'which', 'does', 'instead', 'compare') &&
    edit.filters.length === 0 &&
    !edit.ranking
  );
}

function replaceOutputs(asked: Noun[], shown: Shown, revision: Revision): void {
  const { intent, edit, scene } = revision;
  const { figures, totals } = shown;
  const outputs = aggregatedAlike(asked, shown, revision);
  const isFigures = areFigures(asked, revision);
  // The tables that were asked about stay in the question, though they are no longer shown.
  intent.mentions = unique([
    ...intent.mentions,
    ...intent.outputs.flatMap(({ table }) => table ?? []),
    ...totals.flatMap(({ table }) => table ?? []),
  ]);
  if (!isFigures && !edit.ranking) turnToRows(shown, revision);
  const isSummary = intent.totalled === true || intent.groups.length > 0 || totals.length > 0;
  const swapsFigure = isFigures && figures.length > 0 && (isSummary || hasCue(scene, 'instead', 'whatAbout'));
  if (intent.ranking && !intent.ranking.by)
    intent.ranking = { ...intent.ranking, by: intent.scales[0]?.expr ?? (swapsFigure ? undefined : figures[0]?.expr) };
  if (intent.ranking?.by) intent.scales = [];
  if (outputs.some(({ expr }) => isAggregated(expr)) && !swapsFigure)
    Object.assign(intent, { order: intent.take ? intent.order : [], distinct: undefined, listing: undefined });
  if (!hasCue(scene, 'whatAbout', 'instead', 'it'))
    Object.assign(intent, {
      share: undefined,
      window: undefined,
      chart: undefined,
      difference: undefined,
      everything: undefined,
    });
  const kept = swapsFigure ? intent.outputs.filter((noun) => !figures.includes(noun)) : [];
  intent.outputs = distinctNouns([...kept, ...outputs]);
  if (edit.listing) intent.listing = true;
}

/** After the greatest height, "its name?" is about the row that has it, and no longer about groups. */
function turnToRows({ totals }: Shown, { intent, edit }: Revision): void {
  const extreme = totals.find(isExtreme);
  if (extreme)
    intent.ranking = {
      end: extreme.fn === 'max' ? 'high' : 'low',
      by: extreme.of,
      subject: { table: tablesOf(extreme)[0] },
    };
  if (intent.groups.length > 0 && edit.groups.length === 0 && totals.length > 0) intent.groups = [];
}

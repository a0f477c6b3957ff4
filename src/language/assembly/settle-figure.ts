import type { Expr } from '../../protocol/query.ts';
import {
  aggregate,
  allOf,
  arithmetic,
  columnsOf,
  countRows,
  isAggregated,
  same,
  tablesOf,
  where,
} from '../expressions.ts';
import { unplaced } from '../impasse.ts';
import type { Intent, Noun } from '../intent.ts';
import { headlineOf, namesRows, traitsOf } from '../lexicon/table-traits.ts';
import type { Scene } from '../scene.ts';
import { addsUp, aggregated } from '../term-facts.ts';
import { countedTable } from './counted-table.ts';
import { homeOf, picksOneRow } from './grain.ts';
import { isHaving, measuresIn } from './intent-parts.ts';
import { placeCondition } from './place-filters.ts';
import { COST } from './settle-costs.ts';

/** Groups, shares and windows need a figure. With no number named, it is how many. */
export function settleFigure(intent: Intent, scene: Scene): void {
  countDistinctIds(intent, scene);
  if (needsFigure(intent) && measuresIn(intent, scene).length === 0) supplyFigure(intent, scene);
  const asksAmounts = asksAmount(scene) && !intent.ranking && intent.groups.length > 0;
  if (asksAmounts && measuresIn(intent, scene).length === 0) unplaced();
}

/** Only in English does "how much" rule out a count. */
function asksAmount({ cues, language }: Scene): boolean {
  return cues.has('howMuch') && language === 'en';
}

/** "unique visitors", with no verb, is a figure rather than a list of ids. */
function countDistinctIds(intent: Intent, { schema, cues }: Scene): void {
  const [only, another] = intent.outputs;
  const asksList = cues.has('which') || cues.has('show') || cues.has('list');
  if (intent.distinct && only?.expr && !another && schema.column(only.expr)?.role === 'id' && !asksList)
    intent.outputs = [{ expr: aggregate('countDistinct', only.expr) }];
}

function needsFigure(intent: Intent): boolean {
  if (intent.share || intent.window || intent.difference || (intent.totalled && !intent.ranking)) return true;
  const isGrouped = intent.groups.length > 0 || intent.pivot === true;
  const isRanked = intent.ranking?.by || intent.ranking?.subject;
  return isGrouped && !isRanked && !intent.filters.some(isHaving);
}

function supplyFigure(intent: Intent, scene: Scene): void {
  const [first, ...rest] = intent.outputs;
  const mustCount = intent.share || intent.window || intent.difference || intent.pivot;
  const isSubject =
    first !== undefined &&
    intent.groups.length === 0 &&
    (intent.window?.fn === 'rank' || intent.ranking !== undefined) &&
    !intent.difference;
  const isCounted = first && rest.length === 0 && !isSubject && isCountable(first, intent, scene);
  if (isCounted && (mustCount || !listsRows(first, intent, scene)))
    intent.outputs = [{ expr: figureFor(first, intent, scene) }];
  else if (!first || mustCount) intent.outputs = [...intent.outputs, { expr: assumedFigure(isSubject, intent, scene) }];
}

function isCountable({ expr, byName, plural }: Noun, intent: Intent, { schema, cues }: Scene): boolean {
  if (byName) return false;
  if (!expr) return true;
  if (!plural) return false;
  if (schema.column(expr)?.role === 'id' || intent.share?.part !== undefined) return true;
  return intent.groups.length > 0 && !namesRows(schema, expr) && (cues.has('by') || cues.has('per'));
}

function listsRows(noun: Noun, { listing, everything, groups }: Intent, { schema }: Scene): boolean {
  return listing || everything || groups.some((group) => picksOneRow(schema, [group], homeOf(noun)));
}

/** The figure that a plural stands for: how many there are, or the money that they come to. */
function figureFor(noun: Noun, intent: Intent, scene: Scene): Expr {
  const { headline } = traitsOf(scene.schema, homeOf(noun));
  if (intent.totalled && asksAmount(scene) && !headline && !noun.plural) unplaced();
  const meansMoney = (noun.monetary && !intent.share?.part) || (intent.totalled && !intent.share);
  const money = !noun.expr && meansMoney ? headline : undefined;
  const cost = money ? COST.rowsAsMoney : COST.rowsAsCount * Number(!intent.share);
  scene.cost += cost;
  scene.preference += cost;
  return money ?? (noun.expr ? aggregate('countDistinct', noun.expr) : countRows(noun.table));
}

/** With nothing to count: what is ranked by, or the table's main figure, or else how many rows there are. */
function assumedFigure(isSubject: boolean, intent: Intent, scene: Scene): Expr {
  const { schema, focus } = scene;
  const rows = intent.mentions.find((table) => !intent.groups.some((group) => group.table === table));
  const meansAmount = schema.longViews.has(focus ?? '') || ((intent.totalled || intent.aggregate) && !intent.share);
  const headline = focus && meansAmount ? headlineOf(schema, focus) : undefined;
  const ranked =
    (isSubject || intent.window?.fn === 'rank') && !intent.share?.part
      ? (intent.ranking?.by ?? intent.order.find(({ by }) => by)?.by)
      : undefined;
  // "how much is unpaid" is no count of rows, though "how much did orders grow" may be.
  const asksOnlyAmount = asksAmount(scene) && !intent.share && !intent.window && !intent.difference;
  if (asksOnlyAmount && !ranked && !headline) unplaced();
  if (!intent.share && !ranked) scene.cost += COST.assumedMeasure;
  return ranked ?? headline ?? countRows(rows);
}

/** "what share of parcels were late": the part over the whole, in place of the figure. */
export function settleSharePart(intent: Intent, scene: Scene): void {
  const { schema } = scene;
  const part = intent.share?.part;
  if (!part) return;
  const [figure, ...others] = measuresIn(intent, scene);
  if (!figure?.expr || others.length > 0) unplaced();
  const whole = aggregated(schema, figure.expr, figure.plural && !addsUp(schema, figure.expr) ? 'count' : undefined);
  const isRows = whole.kind === 'aggregate' && whole.fn === 'count';
  const countsRows =
    isRows || (figure.plural === true && !isAggregated(figure.expr) && schema.column(figure.expr)?.type === 'decimal');
  const table = tablesOf(whole)[0] ?? countedTable(intent, scene);
  const when = allOf(part.map((filter) => placeCondition(filter.condition, table, scene))) ?? unplaced();
  const testsFigure = columnsOf(when).some((column) => same([column], columnsOf(whole)));
  if (isAggregated(when) || (!countsRows && testsFigure && intent.outputs.length > 1)) unplaced();
  if (!countsRows && (whole.kind !== 'aggregate' || whole.fn === 'mean')) unplaced();
  const share: Expr = countsRows ? { kind: 'rate', table, when } : arithmetic('/', where(whole, when), whole);
  intent.outputs = intent.outputs.map((noun) => (noun === figure ? { expr: share } : noun));
  if (intent.ranking && (!intent.ranking.by || same(intent.ranking.by, countRows()))) intent.ranking.by = share;
  intent.share = undefined;
}

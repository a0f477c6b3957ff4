import type { Expr } from '../../protocol/query.ts';
import type { Slot } from '../../protocol/tool-call.ts';
import { placeModifiers } from '../assembly/gather-filters.ts';
import { joinRivals } from '../assembly/gather-merges.ts';
import type { Placed } from '../assembly/gather-state.ts';
import { columnsOf, isPeriod, testedBy } from '../expressions.ts';
import { refuseStray, unplaced } from '../impasse.ts';
import { emptyIntent, type Framed, type Intent } from '../intent.ts';
import { type Item, type Kind, leads } from '../item.ts';
import type { Scene } from '../scene.ts';
import { isMeasure } from '../term-facts.ts';
import { fitsGap } from './fit-gap.ts';
import { besideCue, type Cue, type Framing } from './read-markers.ts';
import type { Literals } from './take-literals.ts';

/** These say how to show or tell a result, which a tool settles for itself. */
const MANNERS: Kind[] = ['frame', 'spent', 'chart', 'distribution', 'distinct', 'against', 'pivot', 'count'];
const COST = { flagAsFilter: 1.4, manner: 0.1, cued: -0.15, unlinkedGuess: 0.8 };

type Gathering = { intent: Intent; scene: Scene; framing: Framing; placed: Placed[] };

/** Collects the fragments of a request for a tool. Any that the tool could not take ends the reading. */
export function gatherFrame(items: Item[], framing: Framing, literals: Literals, scene: Scene): Framed {
  const { frame, cues } = framing;
  if (!items.every((item) => fitsGap(item, items, scene.schema))) unplaced();
  const cued = new Map<Item, Slot>();
  const used = new Set(literals.used);
  for (const cue of cues) {
    const pointed = pointedAt(cue, items, scene).filter((item) => !cued.has(item));
    for (const item of pointed) cued.set(item, cue.slot);
    if (pointed.length > 0) used.add(cue);
  }
  const idle = cues.find((cue) => cue.isNeeded && ![...used].some(({ at }) => at.start === cue.at.start));
  if (idle) unplaced(idle);
  scene.cost += used.size * COST.cued;

  const given = new Map<string, Expr[]>(Object.entries(literals.implied).map(([name, column]) => [name, [column]]));
  const args = { ...framing.args, ...literals.args };
  const intent = emptyIntent();
  const gathering: Gathering = { intent, scene, framing, placed: [] };
  for (const [index, item] of items.entries()) {
    const slot = cued.get(item);
    gathering.placed.push(...placeModifiers(item, index));
    if (slot && item.kind === 'term') given.set(slot.name, [...(given.get(slot.name) ?? []), item.expr]);
    else if (slot && item.kind === 'entity') args[slot.name] = item.table;
    else if (slot && item.kind === 'condition' && item.condition.kind === 'during')
      args[slot.name] = item.condition.period;
    else place(item, index, items, gathering);
  }
  intent.filters = joinRivals(gathering.placed, items, scene).map(({ filter }) => filter);
  intent.time = scene.time;
  return { ...intent, frame: { frame, args, columns: Object.fromEntries(given), yields: framing.yields } };
}

function fits(item: Item | undefined, slot: Slot, { schema }: Scene): item is Item {
  if (slot.kind === 'table') return item?.kind === 'entity' && !item.unnamed;
  if (slot.kind === 'period') return item?.kind === 'condition' && item.condition.kind === 'during';
  if (slot.kind !== 'column' || item?.kind !== 'term') return false;
  const [column] = columnsOf(item.expr);
  return item.expr.kind !== 'period' && slot.roles.includes(schema.column(column)?.role ?? 'text');
}

/** What follows a cue, with the rest of its list; failing that, what stands just before it. */
function pointedAt(cue: Cue, items: Item[], scene: Scene): Item[] {
  const { slot } = cue;
  const { before, after } = besideCue(cue, items);
  const step = fits(after, slot, scene) && !cue.endsClause ? 1 : -1;
  const first = step === 1 ? after : before;
  // An ordinary small word, such as "on", points only forwards.
  if (!fits(first, slot, scene) || (step === -1 && !cue.isNeeded)) return [];
  const list = [first];
  for (let at = items.indexOf(first) + step; slot.many && fits(items[at], slot, scene); at += step) {
    const later = items[Math.max(at, at - step)] as Item;
    if (!later.lead.every((link) => /^(and|comma|article|also|their)$/.test(link))) break;
    list.push(items[at] as Item);
  }
  return list;
}

function place(item: Item, index: number, items: Item[], gathering: Gathering): void {
  const { intent, scene, placed } = gathering;
  if (leads(item, 'notThat')) unplaced(item);
  if (item.kind === 'term') placeTerm(item, items[index - 1], gathering);
  else if (item.kind === 'entity') placeEntity(item, items[index - 1], gathering);
  else if (item.kind === 'condition') {
    const { kind, at, lead, modifiers, ...filter } = item;
    // "churn" in "what drives churn" is the column, not the rows that churned.
    const tested = scene.schema.column(testedBy(item.condition));
    const isFlag = tested?.role === 'flag' || (tested?.stats.distinct === 2 && leads(item, 'versus'));
    if (isFlag && !leads(item, 'only') && !item.sides) scene.cost += COST.flagAsFilter;
    if (leads(item, 'or') && !isPeriod(item.condition)) unplaced(item);
    placed.push({ filter, index, stance: 'predicate' });
  } else if (item.kind === 'aggregate') intent.aggregate = { fn: item.fn };
  else if (item.kind === 'channel' && item.expr) intent.groups.push({ expr: item.expr });
  else if (item.kind === 'ask' && item.about === 'who') scene.cost += COST.manner;
  else if (!MANNERS.includes(item.kind)) refuseStray(item);
  else if (item.kind !== 'frame' && item.kind !== 'spent') scene.cost += COST.manner;
}

function placeTerm(item: Item<'term'>, before: Item | undefined, { intent, scene }: Gathering): void {
  const { expr, at } = item;
  // Two guesses side by side, as in "mooring fee", are more likely one thing that the data lacks.
  if (before?.kind === 'term' && item.lead.length === 0 && (item.vague || before.vague))
    scene.cost += COST.unlinkedGuess;
  if (item.vague && item.modifiers) scene.cost += COST.unlinkedGuess;
  const continuesGroups =
    before?.kind === 'term' && intent.groups.at(-1)?.expr === before.expr && leads(item, 'and', 'comma');
  const isGroup =
    leads(item, 'by', 'each', 'per') ||
    (leads(item, 'across') && !isMeasure(scene.schema, expr)) ||
    continuesGroups ||
    expr.kind === 'period';
  (isGroup ? intent.groups : intent.outputs).push({ expr, at });
}

function placeEntity(item: Item<'entity'>, before: Item | undefined, { intent, scene }: Gathering): void {
  if (item.table === undefined || item.unnamed) return;
  // The baseline comes first, and in "drift in new against old" that is the old.
  if (leads(item, 'versus', 'compare') && before?.kind === 'entity' && leads(before, 'in'))
    intent.mentions.unshift(item.table);
  else intent.mentions.push(item.table);
  // "for each customer" would group, which rows of another table cannot.
  const others = scene.tables.filter((table) => table !== item.table);
  if (leads(item, 'by', 'each', 'per') && others.length > 0) unplaced(item);
}

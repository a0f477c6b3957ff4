import type { Language } from '../protocol/language.ts';
import type { Calendar } from '../protocol/period.ts';
import { Problem } from '../protocol/problem.ts';
import type { ToolCall } from '../protocol/tool-call.ts';
import { gather } from './assembly/gather.ts';
import { queryCall } from './assembly/query-call.ts';
import { compose } from './compose.ts';
import { nodesOf } from './expressions.ts';
import { applyFollowUp } from './follow-up/apply.ts';
import { followFrame } from './frames/follow-frame.ts';
import { frameCall } from './frames/frame-call.ts';
import { gatherFrame } from './frames/gather-frame.ts';
import { type Framing, readMarkers } from './frames/read-markers.ts';
import { type Literals, takeLiterals } from './frames/take-literals.ts';
import { Impasse, type Obstacle, unplaced } from './impasse.ts';
import type { Intent } from './intent.ts';
import { type Item, type Link, leads } from './item.ts';
import { leansOnLast } from './leaning.ts';
import type { Schema } from './lexicon/schema.ts';
import { anyTime, type Remark, type Scene, setScene, tablesIn } from './scene.ts';
import { refuseSkippedNouns } from './skipped-nouns.ts';
import { bestPaths, itemsOf, type Path } from './tagging/beam.ts';
import { type Lattice, UNKNOWN_COST } from './tagging/lattice.ts';

export type Setting = {
  schema: Schema;
  calendar: Calendar;
  language: Language;
  joinChoices: ReadonlyMap<string, string>;
  previous?: Intent;
  isConfirmed?: boolean;
  followsGap?: boolean;
};

/** What became of one path through the lattice. */
export type Reading = { path: Path; cost: number } & (
  | {
      outcome: 'call';
      oddity: number;
      call: ToolCall;
      intent: Intent;
      followUp: boolean;
      isStranded?: boolean;
      remarks: Remark[];
    }
  | { outcome: 'unknown'; words: Item[] }
  | { outcome: 'chat'; cues: ReadonlySet<Link> }
  | { outcome: 'blocked'; obstacle: Obstacle }
);

export type Call = Extract<Reading, { outcome: 'call' }>;

/** A path whose rules have run, so that its cost can only rise from here. `isStranded`: it edits a question that got no answer. */
type Draft = {
  path: Path;
  cost: number;
  items: Item[];
  scene: Scene;
  isStranded?: boolean;
  request?: Framing & { literals: Literals };
};

/** Plans closer in cost than this are too close to call. */
export const MARGIN = 0.12;
/** Plans this close are worked out too, since a near rival is a reason for doubt. */
const RIVALRY = 0.4;
/** A plan that costs this much more than the plainest wording rests on strained words. */
export const MOST_STRAIN = 0.8;
/** The most that rules take off a path's cost: for each value beside its column, for searched text, and for the rest. */
const MOST_BONUS = { value: 0.5, text: 1.5, rest: 0.7 };

export function isDecisive(reading: Reading): boolean {
  return (
    reading.outcome !== 'blocked' ||
    'choices' in reading.obstacle ||
    /^(unmatched|summedRatio)$/.test(reading.obstacle.why)
  );
}

/** The readings that could win or tie, cheapest first. Paths are worked out only as far as they stay in the race. */
export function readAll(lattice: Lattice, setting: Setting): Reading[] {
  const readings: Reading[] = [];
  const drafts: Draft[] = [];
  const paths = bestPaths(lattice, setting.schema, setting.previous ? tablesIn(setting.previous) : [])
    .map((path) => ({ path, floor: path.cost - mostBonus(path) }))
    .sort((a, b) => b.floor - a.floor);
  let limit = Number.POSITIVE_INFINITY;
  while (true) {
    const [floor, drafted] = [
      paths.at(-1)?.floor ?? Number.POSITIVE_INFINITY,
      drafts.at(-1)?.cost ?? Number.POSITIVE_INFINITY,
    ];
    if (Math.min(floor, drafted) >= limit) return readings.sort((a, b) => a.cost - b.cost);
    const next =
      drafted <= floor
        ? assemble(drafts.pop() as Draft)
        : draft((paths.pop() as { path: Path }).path, lattice, setting);
    if ('outcome' in next) {
      readings.push(next);
      limit = Math.min(limit, next.cost + (isDecisive(next) ? RIVALRY : MOST_STRAIN + MARGIN));
    } else drafts.splice(drafts.findLastIndex(({ cost }) => cost > next.cost) + 1, 0, next);
  }
}

function mostBonus({ tags }: Path): number {
  const kinds = tags.flatMap(({ meanings }) => meanings.map(({ kind }) => kind));
  const pairs = kinds.filter(
    (kind, at) =>
      kind === 'value' &&
      [kinds[at - 1], kinds[at + 1]].some((other) => other === 'term' || other === 'not' || other === 'entity'),
  ).length;
  const searches = kinds.includes('raw') || kinds.includes('quoted');
  return MOST_BONUS.rest + pairs * MOST_BONUS.value + (searches ? MOST_BONUS.text : 0);
}

function draft(path: Path, lattice: Lattice, setting: Setting): Draft | Reading {
  const { items: tagged, trailing } = itemsOf(path, lattice);
  const cues = new Set([...tagged.flatMap(({ lead }) => lead), ...trailing]);
  const known = withoutGlossedWords(tagged);
  const words = known.filter(({ kind }) => kind === 'unknown');
  if (words.length > 0) return { path, cost: path.cost, outcome: 'unknown', words };
  const isSmallTalk = cues.has('help') || cues.has('greeting') || cues.has('thanks');
  if (known.length === 0 && !cues.has('marker') && (isSmallTalk || (!setting.previous && !cues.has('everything'))))
    return { path, cost: path.cost, outcome: 'chat', cues };
  const cost = path.cost - (tagged.length - known.length) * (UNKNOWN_COST - 1);
  try {
    refuseSkippedNouns(path, lattice);
    const composed = (previous: Intent | undefined): Pick<Draft, 'items' | 'scene' | 'request'> & { words: Item[] } => {
      const framing = readMarkers(known, path, lattice, previous?.frame?.frame);
      const literals = framing && takeLiterals(known, framing);
      const words = literals?.items ?? known;
      const scene = setScene(words, { ...setting, cues, trailing, previous });
      if (framing && scene.tables.length === 0) scene.time = anyTime(scene);
      return { words, scene, items: compose(words, scene), request: framing && literals && { ...framing, literals } };
    };
    const first = composed(setting.previous);
    const { items, scene, request } =
      setting.previous && (leavesLastTool(first) || !leansOnLast(first.words, first.items, first.scene))
        ? composed(undefined)
        : first;
    // "the same shelf" compares two things, which only a group's own average does here.
    const isSameUnused =
      cues.has('own') && !nodesOf(items).some(({ kind }) => kind === 'window' || kind === 'subquery');
    const needsLast = cues.has('remove') || cues.has('remain');
    if (!scene.previous && (isSameUnused || needsLast || trailing.includes('than') || trailing.includes('or')))
      unplaced();
    const isStranded = setting.followsGap && !setting.previous && leansOnLast(first.words, items, { ...scene });
    return { path, cost: cost + scene.cost, items, request, isStranded, scene: { ...scene, cost: 0, preference: 0 } };
  } catch (error) {
    return blocked(error, path, cost);
  }
}

function assemble(drafted: Draft): Reading {
  const { path, cost, scene } = drafted;
  try {
    const intent = intentOf(drafted);
    const call = intent.frame ? frameCall(intent, intent.frame, scene) : queryCall(intent, scene);
    return {
      path,
      cost: cost + scene.cost,
      outcome: 'call',
      oddity: scene.cost - scene.preference,
      call,
      intent,
      followUp: scene.previous !== undefined,
      // "top 3 by age" edits a ranking where there is one, and is whole without.
      isStranded: drafted.isStranded && !(intent.ranking && (intent.ranking.by || intent.scales.length > 0)),
      remarks: scene.remarks,
    };
  } catch (error) {
    return blocked(error, path, Math.max(cost + scene.cost, isQuestion(error) ? 0 : path.cost));
  }
}

/** The last tool draws its own chart, so a question for another kind is not for that tool. */
function leavesLastTool({ request, items }: Pick<Draft, 'request' | 'items'>): boolean {
  return request?.isNamed === false && items.some((item) => item.kind === 'chart' && item.type);
}

function intentOf({ items, scene, request }: Draft): Intent {
  const { previous } = scene;
  if (request) {
    const asked = gatherFrame(items, request, request.literals, scene);
    return previous ? followFrame(previous, asked, request.isNamed, scene) : asked;
  }
  const asked = gather(items, scene);
  return previous ? applyFollowUp(previous, asked, scene) : asked;
}

function isQuestion(error: unknown): boolean {
  return error instanceof Impasse && 'choices' in error.obstacle;
}

function blocked(error: unknown, path: Path, cost: number): Reading {
  if (error instanceof Impasse) return { path, cost, outcome: 'blocked', obstacle: error.obstacle };
  if (error instanceof Problem) return { path, cost, outcome: 'blocked', obstacle: { why: 'unplaced' } };
  throw error;
}

/** In "total floorage (width times depth)" the formula says what the unknown words before it mean. */
function withoutGlossedWords(items: Item[]): Item[] {
  const gloss = items.findIndex(
    (item) => leads(item, 'gloss', 'comma') || (item.kind === 'bracket' && item.side === 'open'),
  );
  const first = items.findIndex(({ kind }) => kind === 'unknown');
  if (first < 0 || gloss < first) return items;
  const formula = items.slice(gloss);
  const isFormula =
    formula.some(({ kind }) => kind === 'operator') && formula.filter(({ kind }) => kind === 'term').length >= 2;
  if (!isFormula) return items;
  const end = items.findIndex((item, at) => at > first && (item.kind !== 'unknown' || item.lead.length > 0));
  const isTheFigure =
    !leads(items[first], 'by', 'each', 'per', 'in', 'from', 'with', 'that') &&
    !(items[end]?.lead.length === 0 && ['entity', 'value'].includes(items[end]?.kind ?? '')) &&
    !items
      .slice(0, gloss)
      .some((item, at) => item.kind === 'term' && (at === end || at < first) && item.lead.length === 0);
  return isTheFigure ? items.toSpliced(first, end - first) : items;
}

import type { Language } from '../protocol/language.ts';
import type { Calendar } from '../protocol/period.ts';
import { Problem } from '../protocol/problem.ts';
import { QUERY_TOOL, type ToolCall } from '../protocol/tool-call.ts';
import { planQuery } from '../query/plan.ts';
import { buildQuery } from './assembly/build-query.ts';
import { frameCall } from './assembly/frame-call.ts';
import { gather } from './assembly/gather.ts';
import { settle } from './assembly/settle.ts';
import { compose } from './compose.ts';
import { applyFollowUp, leansOnLast } from './follow-up.ts';
import { Impasse, type Obstacle, unplaced } from './impasse.ts';
import type { Intent } from './intent.ts';
import { type Item, type Link, leads } from './item.ts';
import type { Schema } from './lexicon/schema.ts';
import { type Remark, type Scene, setScene, tablesIn } from './scene.ts';
import { bestPaths, itemsOf, type Path } from './tagging/beam.ts';
import { type Lattice, UNKNOWN_COST } from './tagging/lattice.ts';

export type Setting = { schema: Schema; calendar: Calendar; language: Language; joinChoices: ReadonlyMap<string, string>; previous?: Intent };

/** What became of one path through the lattice. */
export type Reading = { path: Path; cost: number } & (
  | { outcome: 'call'; call: ToolCall; intent: Intent; followUp: boolean; remarks: Remark[] }
  | { outcome: 'unknown'; words: Item[] }
  | { outcome: 'chat'; cues: ReadonlySet<Link> }
  | { outcome: 'blocked'; obstacle: Obstacle }
);

/** Rules can lower a path's cost by about this much, so a dearer path may still win. */
const MOST_BONUS = 2;

/** Every reading worth weighing, cheapest first. */
export function readAll(lattice: Lattice, setting: Setting): Reading[] {
  const readings: Reading[] = [];
  let best = Number.POSITIVE_INFINITY;
  for (const path of bestPaths(lattice, setting.schema, setting.previous ? tablesIn(setting.previous) : [])) {
    if (path.cost - MOST_BONUS > best) break;
    const reading = read(path, lattice, setting);
    if (reading.outcome === 'call') best = Math.min(best, reading.cost);
    readings.push(reading);
  }
  return readings.sort((a, b) => a.cost - b.cost);
}

function read(path: Path, lattice: Lattice, setting: Setting): Reading {
  const { items: tagged, trailing } = itemsOf(path, lattice);
  const cues = new Set([...tagged.flatMap(({ lead }) => lead), ...trailing]);
  const items = withoutGlossedWords(tagged);
  const words = items.filter(({ kind }) => kind === 'unknown');
  if (words.length > 0) return { path, cost: path.cost, outcome: 'unknown', words };
  const isSmallTalk = cues.has('help') || cues.has('greeting') || cues.has('thanks');
  if (items.length === 0 && (isSmallTalk || (!setting.previous && !cues.has('everything')))) return { path, cost: path.cost, outcome: 'chat', cues };

  const cost = path.cost - (tagged.length - items.length) * (UNKNOWN_COST - 1);
  let scene = setScene(items, { ...setting, cues, previous: undefined });
  try {
    const followUp = setting.previous !== undefined && leansOnLast(outline(items, { ...setting, cues }), trailing, cues);
    if (followUp) scene = setScene(items, { ...setting, cues });
    const asked = gather(compose(items, scene), scene);
    const intent = scene.previous ? applyFollowUp(scene.previous, asked, scene) : asked;
    if (!scene.previous && (cues.has('remove') || trailing.includes('than') || trailing.includes('or'))) unplaced();
    const call = intent.frame ? frameCall(intent, intent.frame, scene) : queryCall(intent, scene);
    return { path, cost: cost + scene.cost, outcome: 'call', call, intent, followUp, remarks: scene.remarks };
  } catch (error) {
    const obstacle = error instanceof Impasse ? error.obstacle : error instanceof Problem ? ({ why: 'unplaced' } as const) : undefined;
    if (!obstacle) throw error;
    return { path, cost: cost + Math.max(0, scene.cost), outcome: 'blocked', obstacle };
  }
}

/** The fragments as they would be in a follow-up, to judge whether the question is one. */
function outline(items: Item[], known: Parameters<typeof setScene>[1]): Item[] {
  return compose(items, setScene(items, known));
}

function queryCall(intent: Intent, scene: Scene): ToolCall {
  const settled = settle(intent, scene);
  const query = buildQuery(settled, scene);
  const { fields } = planQuery(query, { catalog: scene.schema.catalog, calendar: scene.calendar, language: scene.language });
  const isField = (value: unknown): boolean => typeof value !== 'object' || fields.some(({ expr }) => JSON.stringify(expr) === JSON.stringify(value));
  const chart = settled.chart && Object.fromEntries(Object.entries(settled.chart).filter(([, value]) => value !== undefined && isField(value)));
  const dimensions = fields.filter(({ kind, hidden }) => kind === 'dimension' && !hidden);
  const pivot = settled.pivot ? (dimensions.length > 1 ? dimensions.at(-1)?.expr : unplaced()) : undefined;
  return { tool: QUERY_TOOL, args: { query, ...(chart && { chart }), ...(pivot && { pivot }) } };
}

/** In "total GDP (population times GDP per capita)" the formula says what the unknown words before it mean. */
function withoutGlossedWords(items: Item[]): Item[] {
  const gloss = items.findIndex((item) => leads(item, 'gloss') || (item.kind === 'bracket' && item.side === 'open'));
  const first = items.findIndex(({ kind }) => kind === 'unknown');
  if (first < 0 || gloss < first || !items.slice(gloss).some(({ kind }) => kind === 'operator')) return items;
  const end = items.findIndex((item, at) => at > first && (item.kind !== 'unknown' || item.lead.length > 0));
  const isTheFigure = !leads(items[first], 'by', 'each', 'per', 'in', 'from', 'with', 'that') && !(items[end]?.lead.length === 0 && ['entity', 'value'].includes(items[end]?.kind ?? '')) && !items.slice(0, gloss).some((item, at) => item.kind === 'term' && (at === end || at < first) && item.lead.length === 0);
  return isTheFigure ? items.toSpliced(first, end - first) : items;
}

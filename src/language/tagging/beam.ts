import type { Item, Link } from '../item.ts';
import type { Schema } from '../lexicon/schema.ts';
import { push } from '../multimap.ts';
import type { Lattice } from './lattice.ts';
import { encloses, kindOf, spanOf, type Tag } from './tag.ts';

/** One way through the lattice: a tag for every token. */
export type Path = { tags: Tag[]; cost: number; tables: string[] };

type State = { cost: number; tables: string[]; signature: string; tag?: Tag; previous?: State };

const WIDTH = 64;
const SPREAD = 4.5;
const COST = { tag: 0.3, link: 0.12, join: 0.3, unconnected: 3, unhinted: 0.35, unionMember: 0.4 };

/** The cheapest paths. Readings that stay within few, close tables cost less; `familiar` tables were in the last turn. */
export function bestPaths({ tokens, tags }: Lattice, schema: Schema, familiar: string[]): Path[] {
  const entryCost = tableCosts(tags, schema, familiar);
  // A tool that sets one table against another joins nothing.
  const comparesTables = tags.some(
    ({ meanings: [meaning] }) =>
      meaning?.kind === 'frame' && meaning.pattern.frame.slots.some(({ kind }) => kind === 'table'),
  );
  const starting = new Map<number, [Tag, number][]>();
  for (const [id, tag] of tags.entries()) push(starting, tag.from, [tag, id]);
  const states = tokens.map(() => new Map<string, State>()).concat(new Map());
  states[0]?.set('', { cost: 0, tables: [], signature: '' });
  for (let at = 0; at < tokens.length; at++) {
    for (const state of cheapest(states[at])) {
      for (const [tag, id] of starting.get(at) ?? []) {
        const { table } = tag;
        let { tables, cost } = state;
        cost += tag.cost + (tag.meanings.length ? COST.tag : COST.link);
        if (table !== undefined && !tables.includes(table)) {
          const needsJoin = tables.length > 0 && !(comparesTables && kindOf(tag) === 'entity');
          const joins = needsJoin ? Math.min(...tables.map((other) => schema.distance(table, other))) : 0;
          cost += entryCost(table) + Math.min(joins * COST.join, COST.unconnected);
          tables = [...tables, table];
        }
        // Paths that differ only in their links would compose alike, so the cheaper stands for both.
        const signature = tag.meanings.length ? `${state.signature} ${id}` : state.signature;
        const arrivals = states[tag.to];
        if (cost < (arrivals?.get(signature)?.cost ?? Number.POSITIVE_INFINITY))
          arrivals?.set(signature, { cost, tables, signature, tag, previous: state });
      }
    }
  }
  return cheapest(states[tokens.length]).map((state) => ({
    tags: tagsOf(state),
    cost: state.cost,
    tables: state.tables,
  }));
}

/** Folds each run of links into the item that follows it. */
export function itemsOf({ tags }: Path, { tokens }: Lattice): { items: Item[]; trailing: Link[] } {
  const items: Item[] = [];
  let lead: Link[] = [];
  for (const { from, to, meanings, links } of tags) {
    lead.push(...links);
    for (const meaning of meanings) {
      items.push({
        ...meaning,
        at: spanOf({ from, to }, tokens),
        lead: 'lead' in meaning && lead.length === 0 ? (meaning.lead as Link[]) : lead,
      });
      lead = [];
    }
  }
  return { items, trailing: lead };
}

function cheapest(states: Map<string, State> | undefined): State[] {
  const sorted = [...(states?.values() ?? [])].sort((a, b) => a.cost - b.cost).slice(0, WIDTH);
  return sorted.filter(({ cost }) => cost <= (sorted[0]?.cost ?? 0) + SPREAD);
}

function tagsOf(state: State): Tag[] {
  const tags: Tag[] = [];
  for (let step: State | undefined = state; step?.tag; step = step.previous) tags.push(step.tag);
  return tags.reverse();
}

/** Looks ahead over the whole question, so that "name" leans to the table that a later word points at. */
function tableCosts(tags: Tag[], schema: Schema, familiar: string[]): (table: string) => number {
  const hinted = new Set(familiar);
  const named = new Set<string>();
  for (const tag of tags) {
    if (tag.table === undefined || tag.cost > 1) continue;
    const rivals = tags.filter(
      (other) =>
        other.table !== undefined &&
        other.from <= tag.from &&
        other.to >= tag.to &&
        other.cost <= tag.cost + 0.1 &&
        other.table !== tag.table,
    );
    const isEntity = tag.meanings[0]?.kind === 'entity';
    const isLongerEntity = (rival: Tag): boolean => encloses(rival, tag) && kindOf(rival) === 'entity';
    const isContested = isEntity ? rivals.some(isLongerEntity) : rivals.length > 0;
    if (!isContested) hinted.add(tag.table);
    if (isEntity && tag.cost < 0.1) named.add(tag.table);
  }
  // A part of a stacked table, or a view over another table, is meant only when it is named.
  const members = new Set(schema.tables.flatMap(({ name, view, unionOf = [] }) => (view ? [name] : unionOf)));
  return (table) =>
    (hinted.has(table) ? 0 : COST.unhinted) + (members.has(table) && !named.has(table) ? COST.unionMember : 0);
}

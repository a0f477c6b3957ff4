import type { Language } from '../protocol/language.ts';
import type { Calendar } from '../protocol/period.ts';
import type { ColumnExpr } from '../protocol/query.ts';
import { shortestPaths } from '../query/join-paths.ts';
import { columnsOf, same, tablesOf, unique } from './expressions.ts';
import { giveUp } from './impasse.ts';
import type { Intent } from './intent.ts';
import type { Item, Link } from './item.ts';
import { columnExpr, type Schema } from './lexicon/schema.ts';
import { traitsOf } from './lexicon/table-traits.ts';
import { looksLikeVerb, rootOf } from './lexicon/word-forms.ts';
import { isMeasure, isTime } from './term-facts.ts';

/** What one reading of a question is about as a whole. Rules consult it and add to its cost and remarks. */
export type Scene = {
  schema: Schema;
  calendar: Calendar;
  language: Language;
  /** For two tables that join in several ways, the column or table that the user chose to go by. */
  joinChoices: ReadonlyMap<string, string>;
  /** Every link in the question, wherever it stood. */
  cues: ReadonlySet<Link>;
  /** The links after the last item. */
  trailing: readonly Link[];
  previous?: Intent;
  tables: string[];
  /** The table whose rows are counted when the question names none. */
  focus?: string;
  /** The column that a bare period applies to. */
  time?: ColumnExpr;
  /** The two columns that "how long" runs between. */
  span?: { from: ColumnExpr; to: ColumnExpr };
  isChart: boolean;
  /** "borrowed 5 times" counts what happened to rows rather than the rows. */
  countsEvents: boolean;
  /** Set once a rule has taken something from the last question. */
  borrowed?: boolean;
  cost: number;
  /** The part of `cost` that only prefers one ordinary reading to another, and is no sign of a misreading. */
  preference: number;
  remarks: Remark[];
};

export type Remark = { about: 'everyYear' } | { about: 'onlyWithSome'; table: string; of: string };

const COST_OF_DISTANT_TIME = 0.3;

export function tablesIn(intent: Intent): string[] {
  const nouns = [...intent.outputs, ...intent.groups].flatMap(({ table }) => table ?? []);
  return [
    ...new Set([
      ...nouns,
      ...tablesOf([intent.outputs, intent.groups, intent.filters, intent.share?.part, intent.ranking?.by]),
      ...intent.mentions,
    ]),
  ];
}

export function setScene(
  items: Item[],
  known: Pick<Scene, 'schema' | 'calendar' | 'language' | 'joinChoices' | 'cues' | 'trailing' | 'previous'>,
): Scene {
  const { schema, previous } = known;
  const own = tablesOf(items);
  const named = [...new Set([...own, ...(previous ? tablesIn(previous) : [])])];
  const between = named
    .slice(1)
    .flatMap((table) => shortestPaths(schema.relationships, named[0] ?? '', table)[0] ?? [])
    .map(({ from }) => from.table);
  const tables = named.length ? named : impliedTables(schema);
  const measured = items.flatMap((item) =>
    item.kind === 'term' && isMeasure(schema, item.expr) ? tablesOf(item.expr) : [],
  );
  const finest = (table: string): number => tables.filter((other) => schema.determines(table, other)).length;
  const ranked = tables.toSorted(
    (a, b) => finest(b) - finest(a) || Number(measured.includes(b)) - Number(measured.includes(a)),
  );
  const times = unique(
    items.flatMap((item) =>
      item.kind === 'term' && item.expr.kind === 'column' && isTime(schema, item.expr) ? [item.expr] : [],
    ),
  );
  // The purchases between customers and products are what a period is about.
  const links = between.filter((table) => !tables.includes(table) && traitsOf(schema, table).time);
  const nearby = [
    ...links,
    ...ranked,
    ...ranked.flatMap((table) =>
      schema.relationshipsOf(table).map(({ from, to }) => (from.table === table ? to.table : from.table)),
    ),
  ];
  const dated = unique(nearby).flatMap((table) => traitsOf(schema, table).time ?? []);
  const usual =
    previous?.time ??
    ([...links, ...ranked].some((table) => table === dated[0]?.table) || dated.length === 1 ? dated[0] : undefined);
  const timed =
    items.some(({ kind }) => kind === 'duration') ||
    times.length > 1 ||
    items.some((item) => item.kind === 'term' && item.lead.includes('to') && isTime(schema, item.expr));
  // A date that is only asked for, as in "the end date of orders from 2020", is not the one that the period is about.
  const verbal = items.find(
    (item) =>
      item.kind === 'term' &&
      isTime(schema, item.expr) &&
      (item.verbal || item.lead.includes('by') || item.lead.includes('each')),
  );
  const hinted = verbal?.kind === 'term' && verbal.expr.kind === 'column' && !timed ? verbal.expr : undefined;
  return {
    ...known,
    tables: [...tables, ...links],
    focus: ranked[0],
    time: hinted ?? dateOfStatus(items, schema) ?? dateOfAmount(items, schema) ?? usual ?? times[0],
    span: spanOf(schema, times, usual),
    isChart: items.some(({ kind }) => kind === 'chart' || kind === 'channel' || kind === 'against'),
    countsEvents:
      items.some(({ kind }) => kind === 'times' || kind === 'multiple') &&
      items.some((item) => item.kind === 'relating' && item.form === 'participle'),
    cost: 0,
    preference: 0,
    remarks: [],
  };
}

/** What a question that names no table is about: the only one, the stack of them all, or a ledger that the rest describe. */
function impliedTables(schema: Schema): string[] {
  const parts = new Set(schema.tables.flatMap(({ unionOf = [] }) => unionOf));
  const tables = schema.tables.filter(({ name }) => !parts.has(name));
  const isCentre = (name: string): boolean => {
    const { isLedger, headline } = traitsOf(schema, name);
    return isLedger && headline !== undefined && tables.every((other) => schema.determines(name, other.name));
  };
  return tables.filter(({ name }) => tables.length === 1 || isCentre(name)).map(({ name }) => name);
}

/** In "parcels delivered each month", a status stands as the verb, and its own date is the one meant. */
function dateOfStatus(items: Item[], schema: Schema): ColumnExpr | undefined {
  const status = items.find(
    (item, at) =>
      item.kind === 'value' &&
      /^(entity|count|value)$/.test(items[at - 1]?.kind ?? '') &&
      /^(grain|period|yearless|recurring|overTime)$/.test(items[at + 1]?.kind ?? ''),
  );
  if (status?.kind !== 'value') return undefined;
  const { table } = status.column;
  const deeds = status.values.map((value) => String(value).toLowerCase()).filter(looksLikeVerb);
  const date = schema.table(table).columns.find(({ name, role }) => role === 'time' && schema.mentions(name, deeds));
  return date && columnExpr(table, date.name);
}

/** A refund amount that only some rows have goes by the refund date that just as many have. */
function dateOfAmount(items: Item[], schema: Schema): ColumnExpr | undefined {
  const [amount, another] = unique(columnsOf(items.filter(({ kind }) => kind === 'term'))).filter((expr) =>
    isMeasure(schema, expr),
  );
  const missing = schema.column(amount)?.stats.missing;
  if (!amount || another || !missing) return undefined;
  const event = (name: string): string => rootOf((schema.words(name)[0] ?? '').replace(/^sale$/, 'sold'));
  const date = schema
    .table(amount.table)
    .columns.find(
      ({ name, role, stats }) => role === 'time' && stats.missing === missing && event(name) === event(amount.column),
    );
  return date && columnExpr(amount.table, date.name);
}

/** Lets a period be read in a question that names no table, for a tool that finds its own. */
export function anyTime({ schema }: Scene): ColumnExpr | undefined {
  return schema.tables.flatMap(({ name }) => traitsOf(schema, name).time ?? [])[0];
}

export function timeOf(scene: Scene): ColumnExpr {
  if (scene.time && !scene.tables.includes(scene.time.table)) scene.cost += COST_OF_DISTANT_TIME;
  return scene.time ?? giveUp({ why: 'noTime' });
}

function spanOf(schema: Schema, mentioned: ColumnExpr[], usual: ColumnExpr | undefined): Scene['span'] {
  const isMoment = (column: ColumnExpr): boolean => /date|timestamp/.test(schema.column(column)?.type ?? '');
  const all = usual
    ? schema
        .table(usual.table)
        .columns.map(({ name }) => columnExpr(usual.table, name))
        .filter(isMoment)
    : [];
  const ends = unique(
    [...mentioned, ...(usual ? [usual] : []), ...(all.length === 2 ? all : [])].filter(isMoment),
  ).slice(0, 2);
  const [from, to] = ends.toSorted((a, b) => {
    const [first, second] = [a, b].map(
      (column) => `${schema.column(column)?.stats.min}${schema.column(column)?.stats.max}`,
    );
    return String(first) < String(second) ? -1 : 1;
  });
  return from && to ? { from, to } : undefined;
}

/** Whether this names something that the last answer was grouped by. */
export function isLastGroup(item: Item, { previous }: Scene): boolean {
  return (previous?.groups ?? []).some(({ expr, table }) =>
    item.kind === 'term' ? same(expr, item.expr) : item.kind === 'entity' && table === item.table,
  );
}

import type { ColumnExpr, Condition, Expr } from '../../protocol/query.ts';
import type { Frame, Slot, ToolCall } from '../../protocol/tool-call.ts';
import { resolvePeriod } from '../../query/resolve-period.ts';
import { refuseMixedParts } from '../assembly/mixed-parts.ts';
import { placeCondition } from '../assembly/place-filters.ts';
import { isAggregated, replaceIn, same, tablesOf, testedBy, unique } from '../expressions.ts';
import { giveUp, MOST_CHOICES, unplaced } from '../impasse.ts';
import type { Filter, Intent, Noun } from '../intent.ts';
import { namesRows } from '../lexicon/table-traits.ts';
import { type Scene, tablesIn } from '../scene.ts';
import { takeCase, takePeriods, takeValues } from './take-filters.ts';

/** A tool's arguments while they are being filled. `columns` are those that take column names. */
export type Filling = {
  frame: Frame;
  args: Record<string, unknown>;
  columns: Map<string, ColumnExpr[]>;
  filters: Filter[];
  scene: Scene;
};

type ColumnSlot = Slot & { kind: 'column' };

const COST_OF_ASKING = 0.7;

/** Fills a tool's arguments from what a question asks. Anything that the tool cannot take ends the reading. */
export function frameCall(intent: Intent, asked: NonNullable<Intent['frame']>, scene: Scene): ToolCall {
  const { ranking, share, window, take, number, difference, bins, within, order } = intent;
  if ([ranking, share, window, take, number, difference, bins, within, order[0]].some(Boolean)) unplaced();
  const { frame } = asked;
  const filling: Filling = { frame, args: { ...asked.args }, columns: new Map(), filters: intent.filters, scene };
  if (intent.aggregate) setOnce('aggregate', intent.aggregate.fn, filling);
  for (const [name, given] of Object.entries(asked.columns))
    filling.columns.set(name, unique(given.flatMap((expr) => columnIn(expr, filling) ?? [])));
  placeColumns(intent, filling);
  takeValues(filling);
  takePeriods(filling);
  takeCase(filling);

  const { args, columns, filters } = filling;
  const table = chooseTable(intent, filling);
  askWhichTables(intent, table, filling);
  if (table !== undefined && frame.takesFilters) refuseMixedParts(intent, scene);
  for (const slot of frame.slots) {
    const names = (columns.get(slot.name) ?? []).map(({ column }) => column);
    if (names.length > 1 && !slot.many) unplaced();
    if (names.length > 0) args[slot.name] = slot.many ? names : names[0];
    if (slot.required && !(slot.name in args)) askFor(slot, table, filling);
  }
  const isUnfit = filters.some(({ condition, joined }) => isAggregated(condition) || joined === 'versus');
  // Keeping only one class of a target leaves nothing to tell apart, so that was not what the words meant.
  const targets = frame.slots.flatMap((slot) =>
    slot.kind === 'value' && slot.cues ? (columns.get(slot.of) ?? []) : [],
  );
  const picksClass = filters.some(
    ({ condition }) =>
      condition.kind === 'in' && condition.values.length === 1 && targets.some((target) => same(target, condition.of)),
  );
  if (
    isUnfit ||
    picksClass ||
    filters.some((filter) => isFuture(filter, scene)) ||
    (filters.length > 0 && (!frame.takesFilters || table === undefined))
  )
    unplaced();
  if (table !== undefined) args.table = table;
  if (filters.length > 0)
    args.filters = filters.map(({ condition }) => placeCondition(onBothSides(condition, filling), table ?? '', scene));
  return { tool: frame.tool, args };
}

/** A tool that compares two tables takes its filters on the first, and applies them to both. */
function onBothSides(condition: Condition, { frame, args, scene }: Filling): Condition {
  const other = args[frame.slots.find(({ kind }) => kind === 'table')?.name ?? ''];
  return replaceIn(condition, (expr) => {
    if (expr.kind !== 'column' || expr.table !== other) return undefined;
    const twin = { ...expr, table: String(args.table) };
    return scene.schema.column(twin) && twin;
  });
}

/** A period that is not over, and lies past the data, asks for a forecast, since no rows can be in it. */
function isFuture({ condition }: Filter, { calendar, schema }: Scene): boolean {
  if (condition.kind !== 'during') return false;
  const { start = '', end = '9' } = resolvePeriod(condition.period, calendar);
  return end > calendar.today && start > String(schema.column(condition.of)?.stats.max);
}

/** The column of yes and no that a rate is about: "returned" for "the return rate". */
function flagOf({ when }: Expr & { kind: 'rate' }, { frame, args, scene }: Filling): ColumnExpr {
  const column = testedBy(when);
  const { role, yes } = scene.schema.column(column) ?? {};
  const picked = when.kind === 'in' ? when.values : undefined;
  if (column?.kind !== 'column' || role !== 'flag' || !same(picked, [yes])) return unplaced();
  const aggregate = frame.slots.find(({ kind }) => kind === 'aggregate');
  if (aggregate) args[aggregate.name] = 'mean';
  return column;
}

function setOnce(kind: 'aggregate' | 'grain', value: string, { frame, args }: Filling): void {
  const slot = frame.slots.find((candidate) => candidate.kind === kind) ?? unplaced();
  const isKnown = kind === 'grain' || /^(sum|mean|count)$/.test(value);
  if (!isKnown) unplaced();
  args[slot.name] = value;
}

/** The column within "total revenue" or "by month", once the rest has gone to its own argument. */
function columnIn(expr: Expr | undefined, filling: Filling): ColumnExpr | undefined {
  if (!expr || expr.kind === 'column') return expr;
  const { frame, scene } = filling;
  if (expr.kind === 'rate') return flagOf(expr, filling);
  if (expr.kind === 'period') {
    setOnce('grain', expr.grain, filling);
    const takesTime = frame.slots.some((slot) => slot.kind === 'column' && slot.roles.includes('time'));
    if (scene.tables.length === 0) return undefined;
    return takesTime || !same(expr.of, scene.time) ? columnIn(expr.of, filling) : undefined;
  }
  if (expr.kind !== 'aggregate' || expr.where) return unplaced();
  // "how many outliers" asks for what the tool gives anyway.
  if (expr.fn === 'count' && !expr.of && !frame.slots.some(({ kind }) => kind === 'aggregate')) return undefined;
  if (expr.fn === 'count' && expr.of) unplaced();
  setOnce('aggregate', expr.fn, filling);
  return expr.of && (expr.of.kind === 'column' ? expr.of : unplaced());
}

/** Columns with no cue fill the arguments in order, by role. Those after "by" go first to an argument of that name. */
function placeColumns({ outputs, groups, scales }: Intent, filling: Filling): void {
  const { frame, columns, scene } = filling;
  const placed = [...columns.values()].flat();
  const columnsOfNouns = (nouns: Noun[]): ColumnExpr[] =>
    unique(nouns.flatMap(({ expr }) => columnIn(expr, filling) ?? [])).filter(
      (column) => !placed.some((other) => same(other, column)),
    );
  const grouped = columnsOfNouns(groups).filter((column) => !namesRows(scene.schema, column));
  let free = columnsOfNouns([...outputs, ...scales]).filter((column) => !grouped.some((other) => same(other, column)));
  const slots = frame.slots.filter(
    (slot): slot is ColumnSlot => slot.kind === 'column' && !slot.needsCue && !columns.has(slot.name),
  );
  const fill = (slot: ColumnSlot, candidates: ColumnExpr[]): ColumnExpr[] => {
    const held = columns.get(slot.name) ?? [];
    const fitting = candidates.filter((column) => slot.roles.includes(scene.schema.column(column)?.role ?? 'text'));
    const taken = slot.many ? fitting : fitting.slice(0, 1 - held.length);
    if (taken.length > 0) columns.set(slot.name, [...held, ...taken]);
    return candidates.filter((column) => !taken.includes(column));
  };
  const by = slots.filter(({ name }) => name === 'by');
  const ungrouped = by.reduce((rest, slot) => fill(slot, rest), grouped);
  for (const slot of [...slots.filter((other) => !by.includes(other)), ...by]) free = fill(slot, free);
  const main = frame.slots.find((slot): slot is ColumnSlot => slot.kind === 'column');
  if (main?.many) free = fill(main, free);
  // A group may also be a time axis or the numbers to go by, but never one more of a list.
  const open = slots.filter((slot) => !columns.has(slot.name) || (slot.many && ungrouped.every(isNumber)));
  const left = open.reduce((rest, slot) => (slot.many && !rest.every(isNumber) ? rest : fill(slot, rest)), ungrouped);
  if (free.length + left.length > 0) unplaced();

  function isNumber(column: ColumnExpr): boolean {
    return scene.schema.column(column)?.role === 'measure';
  }
}

function chooseTable(intent: Intent, { frame, args, columns, filters, scene }: Filling): string | undefined {
  if (scene.tables.length === 0) return undefined;
  const other = frame.slots.find(({ kind }) => kind === 'table');
  const named = unique(intent.mentions);
  if (other && named.length + Number(other.name in args) === 2) {
    args[other.name] ??= named[1];
    return named[0];
  }
  const read = tablesOf([...columns.values()]);
  const [table, another] = read.length ? read : tablesIn(intent).slice(0, 1);
  const isUnused = named.some((name) => name !== table && !tablesOf(filters).includes(name));
  return isUnused || another !== undefined || (table !== undefined && !frame.takesTable) ? unplaced() : table;
}

/** Like files are stacked for a query. A tool that compares tables has to be told which is set against which. */
function askWhichTables(
  { mentions }: Intent,
  table: string | undefined,
  { frame, args, columns, scene }: Filling,
): void {
  const comparesTables = frame.slots.some(({ kind }) => kind === 'table');
  const isSplit = frame.slots.some(({ name, kind, many }) =>
    name in args ? kind !== 'number' : !many && columns.get(name)?.length,
  );
  const stack = table ?? scene.focus;
  if (!comparesTables || isSplit || mentions.length > 0 || stack === undefined) return;
  const { unionOf: parts = [], columns: own } = scene.schema.table(stack);
  // A run of dated files is followed from period to period.
  if (parts.length > 2 && own.some(({ role }) => role === 'time')) return;
  const choices = parts.flatMap((first) =>
    parts.flatMap((second) =>
      first === second
        ? []
        : { text: scene.language === 'zh' ? `${first} 和 ${second} 之间` : `between ${first} and ${second}` },
    ),
  );
  if (choices.length > 0) giveUp({ why: 'whichTables', choices: choices.slice(0, MOST_CHOICES) });
}

/** A missing column is asked for where there are only a few that it could be. */
function askFor(slot: Slot, table: string | undefined, { scene, columns }: Filling): never {
  const home = table ?? scene.focus;
  if (slot.kind !== 'column' || home === undefined) return unplaced();
  const placed = [...columns.values()].flat().map(({ column }) => column);
  const candidates = scene.schema
    .table(home)
    .columns.filter(({ name, role }) => slot.roles.includes(role) && !placed.includes(name))
    .sort((a, b) => slot.roles.indexOf(a.role) - slot.roles.indexOf(b.role));
  if (candidates.length === 0) return unplaced();
  const cue = slot.cues?.[scene.language][0] ?? (slot.name === 'by' ? { en: 'by', zh: '按' }[scene.language] : '');
  const choices = candidates.slice(0, MOST_CHOICES).map(({ name }) => ({ text: `${cue} ${name}`.trim() }));
  scene.cost += COST_OF_ASKING;
  return giveUp({ why: 'whichArgument', choices });
}

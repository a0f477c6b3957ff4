import type { ColumnExpr } from '../../protocol/query.ts';
import { columnsOf, isAggregated, same } from '../expressions.ts';
import { giveUp, MOST_CHOICES, unplaced } from '../impasse.ts';
import type { Noun } from '../intent.ts';
import { type Item, isTight, leads } from '../item.ts';
import { columnExpr } from '../lexicon/schema.ts';
import { traitsOf } from '../lexicon/table-traits.ts';
import { isNoun } from '../rules/rule.ts';
import { type Scene, timeOf } from '../scene.ts';
import { asNumber, isMeasure, isTime } from '../term-facts.ts';
import { CHINESE_ENDINGS, PERSON_WORDS, PLACE_WORDS } from '../words/column-names.ts';
import { sameNoun } from './intent-parts.ts';
import type { Casting, Sorting } from './noun-entry.ts';

/** Finds what "who", "when", "where" or a bare "name" stands for. */
export function answerTo(item: Item<'ask'>, index: number, sorting: Sorting): Casting {
  const { items, entries, scene } = sorting;
  if (item.about === 'name') return [nameAskedFor(item, index, sorting), 'output'];
  const isMidClause = entries.some(({ role }) => role !== 'group') && !leads(item, 'and', 'comma', 'stop', 'is');
  if (isMidClause) unplaced(item);
  if (item.about === 'when') {
    if (items.length === 2 && scene.previous && leads(items[1], 'article')) unplaced(item);
    return [{ expr: timeOf(scene) }, 'output'];
  }
  const answer = isAnswered(item, sorting) ? undefined : personOrPlace(item, sorting);
  // "who cooked for them" asks about someone other than they.
  const isAboutOthers = /\b(in|to|with|from),.*them/.test(scene.trailing.join());
  if (isAboutOthers && (!answer || scene.previous?.outputs.some((noun) => sameNoun(noun, answer)))) unplaced(item);
  return answer ? [answer, 'output'] : [{}, 'spent'];
}

function nameAskedFor(item: Item<'ask'>, index: number, { items, scene }: Sorting): Noun {
  const { schema } = scene;
  const canOwn = (other: Item): boolean => {
    if (other.kind !== 'term') return other.kind === 'entity';
    const isLinked = leads(other, 'of', 'which', 'each') || (other === items[index - 1] && isTight(item));
    return isLinked && !isMeasure(schema, other.expr);
  };
  const nameOfRows = (table: string | undefined): Noun =>
    table !== undefined && traitsOf(schema, table).labels.length > 0 ? { table, byName: true } : unplaced(item);
  const after = items.slice(index + 1).filter((other) => leads(other, 'of', 'in', 'each'));
  const owner = after.find(canOwn) ?? items.slice(0, index).findLast(canOwn);
  if (owner?.kind === 'entity') return nameOfRows(owner.table);
  if (owner?.kind !== 'term') return nameOfRows(scene.previous?.ranking?.subject?.table ?? scene.focus);
  const reference = schema.referenceOf(owner.expr);
  // A manager's name is in another row of the same table, which a Query cannot reach.
  if (reference && reference.to.table === reference.from.table)
    giveUp({ why: 'unmatched', at: { ...owner.at, end: item.at.end } });
  if (reference) return nameOfRows(reference.to.table);
  return schema.column(owner.expr)?.type === 'text' ? { expr: owner.expr } : unplaced(item);
}

/** Whether the question, or the one before, already names what would answer its "who" or "where". */
function isAnswered(item: Item<'ask'>, { items, scene }: Sorting): boolean {
  const { schema } = scene;
  const isGroupedBy = (term: Item<'term'>): boolean =>
    items.some((other) => other.kind === 'term' && other.expr === term.expr && leads(other, 'each', 'per', 'by'));
  const isLabel = ({ expr, verbal }: Item<'term'>): boolean =>
    !verbal && !isAggregated(expr) && !isMeasure(schema, expr) && !isTime(schema, expr);
  if (items.some((other) => other.kind === 'window' && other.fn === 'rank')) return true;
  if (items.some((other) => other.kind === 'term' && isLabel(other) && !isGroupedBy(other))) return true;
  if (item.about !== 'who') return false;
  if (items.some((other) => other.kind === 'condition' && other.sides)) return true;
  if (scene.previous?.groups.length && !items.some((other) => other !== item && isNoun(other))) return true;
  // "who are the pilots" names its rows early, before any preposition.
  const opening = items.slice(0, 4);
  const rows = opening.findIndex(({ kind }) => kind === 'entity');
  return rows >= 0 && !opening.slice(0, rows + 1).some((other) => leads(other, 'in', 'of', 'from', 'with', 'verb'));
}

/** Looks in the table that the question is about, then in those that it refers to, nearest first. */
function personOrPlace(item: Item<'ask'>, sorting: Sorting): Noun {
  const { schema, focus } = sorting.scene;
  if (focus === undefined) return unplaced(item);
  const nearby = schema.tables
    .map(({ name }) => name)
    .filter((table) => schema.determines(focus, table))
    .sort((a, b) => schema.distance(focus, a) - schema.distance(focus, b));
  for (const table of nearby) {
    const answer = answerIn(table, item, sorting);
    if (answer) return answer;
  }
  return item.about === 'who' && traitsOf(schema, focus).labels.length ? { table: focus } : unplaced(item);
}

function answerIn(table: string, item: Item<'ask'>, sorting: Sorting): Noun | undefined {
  const { items, scene } = sorting;
  const { schema } = scene;
  const isWho = item.about === 'who';
  const filtered = columnsOf(items.filter(({ kind }) => kind === 'condition'));
  const isFiltered = (expr: ColumnExpr): boolean => filtered.some((column) => same(column, expr));
  const { isPeople, labels, key } = traitsOf(schema, table);
  if (isWho && isPeople && labels.length + key.length > 0 && !labels.some(isFiltered)) return { table };
  const fitting = fittingColumns(table, isWho, scene);
  if (fitting.length <= 1) return fitting[0] && { expr: fitting[0] };
  const named = fitting.filter(({ column }) => schema.mentions(column, isWho ? ['name'] : ['location', 'address']));
  if (named.length === 1) return { expr: named[0] };
  const open = fitting.filter((expr) => !isFiltered(expr));
  const widest = isWho ? clearlyWidest(open, scene) : undefined;
  return widest ? { expr: widest } : askWhich(fitting, item, sorting);
}

/** The columns whose names speak of a person, or of a place. */
function fittingColumns(table: string, isWho: boolean, { schema }: Scene): ColumnExpr[] {
  const words = isWho ? PERSON_WORDS : PLACE_WORDS;
  const chinese = isWho ? CHINESE_ENDINGS.person : /地区|城市|地点|地址/;
  return schema
    .table(table)
    .columns.filter(({ name }) => schema.mentions(name, words) || chinese.test(name))
    .filter(({ role }) => role !== 'measure' && role !== 'time' && role !== 'flag')
    .map(({ name }) => columnExpr(table, name))
    .filter((expr) => !schema.referenceOf(expr) && !asNumber(schema, expr));
}

/** The column with far more distinct values than any other. */
function clearlyWidest(columns: ColumnExpr[], { schema }: Scene): ColumnExpr | undefined {
  const width = (expr: ColumnExpr): number => Number(schema.column(expr)?.stats.distinct);
  const [widest, next] = columns.toSorted((a, b) => width(b) - width(a));
  return widest && (!next || width(widest) >= 3 * width(next)) ? widest : undefined;
}

function askWhich(columns: ColumnExpr[], { at }: Item, { entries, scene }: Sorting): never {
  const english = entries.length ? 'which ' : 'Which ';
  const which = scene.language === 'zh' ? '哪个' : english;
  return giveUp({
    why: 'whichNoun',
    choices: columns.slice(0, MOST_CHOICES).map(({ column }) => ({ text: which + column, at })),
  });
}

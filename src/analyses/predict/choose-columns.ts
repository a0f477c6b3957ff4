import { type Column, ownColumns, type Table } from '../../protocol/catalog.ts';
import { isNumeric } from '../../query/schema.ts';

export type ColumnChoice = {
  inputs: { column: Column; asCategory: boolean }[];
  ids: Column[];
  /** Names, free text, and values of no usable type. */
  texts: Column[];
  /** The id that most nearly names a row, among those that several rows share. */
  entity?: Column;
};

const ROW_NUMBER = /^(unnamed.*|column\d+|index|idx|row.*|record|serial|seq.*|no\.?|#|序号|行号)$/i;
const CLASS_NAME = /class|label|category|type|species|cluster|segment|digit|group|kind|status|类|标签|状态/i;
const TARGET_NAME = /^(target|y|outcome|目标)$/i;
/** An id with no more values than this, each on many rows, is a category: a store, a region. */
const MOST_CODES = 60;
const ROWS_PER_CODE = 20;
const MOST_NUMBERED_CLASSES = 30;

/** Whether the column only numbers the rows. */
function countsRows(column: Column, table: Table): boolean {
  const { present, distinct, min, max, exact } = column.stats;
  const isPlaced = column === table.columns[0] || ROW_NUMBER.test(column.name);
  const span = Number(max) - Number(min) + 1;
  const isGapless = exact ? span === present : span <= table.rowCount * 1.1;
  const isUnbroken = column.type === 'integer' && distinct === present && (isGapless || ROW_NUMBER.test(column.name));
  return column.role === 'measure' && isPlaced && isUnbroken;
}

function isCode({ stats }: Column): boolean {
  return stats.distinct <= MOST_CODES && stats.present >= stats.distinct * ROWS_PER_CODE;
}

export function isIdentifier(column: Column, table: Table): boolean {
  return (column.role === 'id' && !isCode(column)) || countsRows(column, table);
}

export function isFreeText({ role, type, stats }: Column): boolean {
  return type === 'other' || (role === 'text' && stats.distinct > stats.present / 3);
}

/** Whether the numbers in a target stand for classes. */
export function holdsClassCodes({ name, type, role, stats }: Column): boolean {
  const { distinct, min, max } = stats;
  if (type !== 'integer' || distinct > MOST_NUMBERED_CLASSES) return role === 'id';
  const isNumbered = (min === 0 || min === 1) && Number(max) - min + 1 === distinct;
  return role === 'id' || CLASS_NAME.test(name) || (isNumbered && TARGET_NAME.test(name));
}

/** Columns that the caller `named` are used whatever they look like. */
export function chooseColumns(table: Table, excluded: Column[], named?: Column[]): ColumnChoice {
  const others = (named ?? ownColumns(table)).filter((column) => !excluded.includes(column));
  const texts = named ? [] : others.filter((column) => !isIdentifier(column, table) && isFreeText(column));
  const withoutIds = others.filter((column) => !texts.includes(column) && (named || !isIdentifier(column, table)));
  // A lone column that counts up is what the target was measured against.
  const usable = withoutIds.length ? withoutIds : others.filter((column) => countsRows(column, table));
  const [entity] = table.columns
    .filter((column) => column.role === 'id' && !isCode(column) && !usable.includes(column) && column !== excluded[0])
    .filter(({ stats }) => stats.distinct < stats.present)
    .sort((a, b) => b.stats.distinct - a.stats.distinct);
  return {
    inputs: usable.map((column) => ({ column, asCategory: column.role === 'id' && isNumeric(column.type) })),
    ids: others.filter((column) => !usable.includes(column) && !texts.includes(column)),
    texts,
    entity,
  };
}

import type { Cell } from '../../protocol/answer.ts';
import type { Column, ColumnType, Table } from '../../protocol/catalog.ts';
import type { Language } from '../../protocol/language.ts';
import { Problem } from '../../protocol/problem.ts';
import { isNumeric, isTemporal } from '../../query/schema.ts';
import type { SavedModel } from '../../store/saved-models.ts';
import type { ToolContext } from '../../tools/define-tool.ts';
import { chooseTable } from '../describe/find-names.ts';
import { listed } from '../describe/prose.ts';
import { findModels, openModel } from './model-shelf.ts';
import type { ModelInput, Scorer } from './scorer.ts';

export type ModelRequest = { model?: string; table?: string; target?: string; kind?: string };

/** `columns` are the table's, one for each of the scorer's inputs. */
export type Match = { saved: SavedModel; scorer: Scorer; table: Table; columns: Column[] };

type Sort = 'number' | 'date' | 'flag' | 'text';

const en = {
  sorts: { number: 'numbers', date: 'dates', flag: 'true or false', text: 'text' },
  noSuchModel: 'No saved model fits that description.',
  missing: (model: string, table: string, names: string) =>
    `${table} lacks columns that the model "${model}" needs: ${names}.`,
  missingHint: 'Add them, even empty, or train a model without them.',
  retyped: (column: string, was: string, now: string, value: string) =>
    `"${column}" held ${was} when the model was trained, but holds ${now} here, such as "${value}".`,
  retypedHint: 'Correct the column, or train a model on this table.',
};

const zh: typeof en = {
  sorts: { number: '数值', date: '日期', flag: '布尔值', text: '文本' },
  noSuchModel: '没有符合条件的已保存模型。',
  missing: (model, table, names) => `${table} 缺少模型“${model}”需要的列：${names}。`,
  missingHint: '请补上这些列（可以为空），或训练一个不使用它们的模型。',
  retyped: (column, was, now, value) => `“${column}”在训练时是${was}，这里却是${now}，例如“${value}”。`,
  retypedHint: '请修正该列，或用这张表重新训练模型。',
};

const WORDS: Record<Language, typeof en> = { en, zh };

function columnFor({ name }: ModelInput, { columns }: Table): Column | undefined {
  return (
    columns.find((one) => one.name === name) ?? columns.find((one) => one.name.toLowerCase() === name.toLowerCase())
  );
}

export function isAsked({ kind, target }: SavedModel, request: ModelRequest): boolean {
  return (request.kind ?? kind) === kind && (request.target ?? target).toLowerCase() === target.toLowerCase();
}

export function noSuchModel(context: ToolContext): Problem {
  const candidates = [...new Set(findModels(context).map(({ name }) => name))];
  return new Problem({ code: 'unknown_model', message: WORDS[context.language].noSuchModel, candidates });
}

/** The model that is named, or else the newest that a table has the columns for; and that table. */
export async function matchModel(request: ModelRequest, context: ToolContext): Promise<Match> {
  const { workspace, language } = context;
  const words = WORDS[language];
  const all = findModels(context, request.model);
  const models = (request.model === undefined ? all : all.slice(0, 1)).filter((model) => isAsked(model, request));
  const { catalog } = workspace;
  const tables =
    request.table === undefined && catalog.tables.length ? catalog.tables : [chooseTable(catalog, request.table)];
  let refusal: Problem | undefined;
  for (const saved of models) {
    const { kind, body } = await openModel(context, saved);
    const scorer = kind.open(body, language);
    const lacking = (table: Table): ModelInput[] => scorer.inputs.filter((input) => !columnFor(input, table));
    const fitting = tables.filter((table) => !lacking(table).length);
    // Beside the table that it learned from, another is what a model is wanted for.
    const learned = [saved.table, ...(tables.find(({ name }) => name === saved.table)?.unionOf ?? [])];
    const fresh = fitting.filter(({ name, unionOf }) => !learned.includes(name) && !unionOf?.includes(saved.table));
    if (fitting.length) {
      const table = chooseTable({ ...catalog, tables: fresh.length ? fresh : fitting }, undefined);
      return { saved, scorer, table, columns: scorer.inputs.flatMap((input) => columnFor(input, table) ?? []) };
    }
    const nearest = tables.reduce((best, table) => (lacking(table).length < lacking(best).length ? table : best));
    const names = lacking(nearest).map(({ name }) => name);
    const message = words.missing(saved.name, nearest.name, listed(names, language));
    refusal ??= new Problem({ code: 'missing_columns', message, hint: words.missingHint });
  }
  throw refusal ?? noSuchModel(context);
}

function sortOf(type: ColumnType): Sort {
  return isNumeric(type) ? 'number' : isTemporal(type) ? 'date' : type === 'boolean' ? 'flag' : 'text';
}

/**
 * A column's type is guessed from its values, so it may differ from training's for an innocent reason: it is empty,
 * or it happens to hold only those of its codes that look like numbers. Any other change is refused.
 */
export function checkType(input: ModelInput, column: Column, cells: Cell[], language: Language): void {
  const [was, now] = [sortOf(input.type), sortOf(column.type)];
  if (was === now) return;
  const known = new Set(input.labels);
  const strangers = cells.filter((cell) => cell !== null && !known.has(String(cell)));
  if (!strangers.length || (was === 'text' && cells.some((cell) => known.has(String(cell))))) return;
  const words = WORDS[language];
  const example = strangers.find((cell) => Number.isNaN(Number(cell))) ?? strangers[0];
  throw new Problem({
    code: 'column_retyped',
    message: words.retyped(column.name, words.sorts[was], words.sorts[now], String(example).slice(0, 60)),
    hint: words.retypedHint,
  });
}

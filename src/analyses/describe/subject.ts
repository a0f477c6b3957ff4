import pMap from 'p-map';
import { z } from 'zod';
import { quoteName } from '../../data/sql-text.ts';
import type { Rows } from '../../data/workspace.ts';
import type { Cell, ResultColumn, TableArtifact } from '../../protocol/answer.ts';
import type { Column, Table } from '../../protocol/catalog.ts';
import { formatCell } from '../../protocol/format-cell.ts';
import type { Language } from '../../protocol/language.ts';
import { escapeMarkdown } from '../../protocol/markdown.ts';
import { Problem } from '../../protocol/problem.ts';
import type { ColumnExpr, Condition, Query } from '../../protocol/query.ts';
import { conditionSchema } from '../../protocol/query-schema.ts';
import { dialectFor, planSql } from '../../query/compile.ts';
import { exactPhrases } from '../../query/describe.ts';
import { type Dialect, dialectOf, tableSql } from '../../query/dialect.ts';
import { type Plan, planQuery } from '../../query/plan.ts';
import { isNumeric } from '../../query/schema.ts';
import type { ToolContext, ToolResult } from '../../tools/define-tool.ts';
import { groupLabel } from '../chart/encoder.ts';
import { batchesOf } from './batches.ts';
import { chooseColumn, chooseTable } from './find-names.ts';
import { listed, whole } from './prose.ts';

export function filtersField(): z.ZodOptional<z.ZodArray<typeof conditionSchema>> {
  return z.array(conditionSchema).describe('Conditions that the rows must all meet').optional();
}

const MAX_SMALL_ROWS = 500_000;
const MAX_QUICK_ROWS = 100_000;
/** More would take all of the engine's threads from other people's questions. */
const QUERIES_AT_ONCE = 2;

type Scope = { table?: string; filters?: Condition[] };

export type Sample = {
  /** What follows FROM. */
  from: string;
  /** Of all the rows, among which the sample was drawn. */
  rowCount: number;
  isSample: boolean;
  notes: string[];
};

/** The rows that an analysis is about: one table, narrowed by filters. */
export class Subject {
  readonly table: Table;
  readonly language: Language;
  /** That of the engine which will run SQL over these rows. */
  readonly dialect: Dialect;
  private readonly filters: Condition[];

  /** `named` are the columns that the caller gave, which can settle the table. */
  constructor(
    { table, filters = [] }: Scope,
    private readonly context: ToolContext,
    named: (string | undefined)[] = [],
  ) {
    this.table = chooseTable(
      context.workspace.catalog,
      table,
      named.filter((name) => name !== undefined),
    );
    this.filters = filters;
    this.language = context.language;
    this.dialect = filters.length ? dialectFor(this.plan({})) : dialectOf(this.table);
  }

  get isFiltered(): boolean {
    return this.filters.length > 0;
  }

  column(name: string): Column {
    return chooseColumn(this.table, name);
  }

  numericColumn(name: string): Column {
    const column = this.column(name);
    if (isNumeric(column.type)) return column;
    throw new Problem({
      code: 'not_numeric',
      message: this.language === 'zh' ? `“${column.name}”不是数值列。` : `"${column.name}" does not hold numbers.`,
      candidates: this.measures.map((measure) => measure.name),
    });
  }

  get measures(): Column[] {
    return this.table.columns.filter((column) => column.role === 'measure' && isNumeric(column.type));
  }

  expr({ name }: Column): ColumnExpr {
    return { kind: 'column', table: this.table.name, column: name };
  }

  private plan({ filters = [], ...query }: Omit<Query, 'from'>): Plan {
    const { workspace, calendar } = this.context;
    const whole = { ...query, from: this.table.name, filters: [...this.filters, ...filters] };
    return planQuery(whole, { catalog: workspace.catalog, calendar, language: 'en' });
  }

  /** A query over these rows, as SQL. */
  compile(query: Omit<Query, 'from'>): string {
    return planSql(this.plan(query));
  }

  /**
   * What follows FROM, with each column a plain value of its type. It names only the columns needed, since a file's
   * columns are converted on demand.
   */
  from(columns: Column[]): string {
    if (!this.isFiltered && !columns.some(({ readAs }) => readAs)) return tableSql(this.table);
    const dimensions = [...new Set(columns)].map((column) => ({ expr: this.expr(column), name: column.name }));
    return `(${planSql(this.plan({ dimensions }), { unordered: !!this.table.engine })}) AS filtered`;
  }

  /** At most `maxRows` rows, picked at random. They are the same on every run, except on Trino. */
  async sample(columns: Column[], maxRows: number): Promise<Sample> {
    const from = this.from(columns);
    const isCounted = !this.isFiltered && this.table.rowCountExact;
    const rowCount = isCounted
      ? this.table.rowCount
      : Number((await this.fetch(`SELECT count(*) FROM ${from}`, 1)).rows[0]?.[0]);
    if (rowCount <= maxRows) return { from, rowCount, isSample: false, notes: [] };
    const names = [...new Set(columns)].map(({ name }) => quoteName(name)).join(', ');
    // Trino's workers give rows in no fixed order, and numbering them would send them all through one.
    const key = this.dialect.engine === 'trino' ? 'random()' : this.dialect.shuffle(['row_number() OVER ()']);
    const [some, all] = [whole(maxRows), whole(rowCount)];
    const note = {
      en: `This uses a random sample of ${some} of the ${all} rows.`,
      zh: `此结果基于从 ${all} 行中随机抽取的 ${some} 行。`,
    }[this.language];
    const picked = `(SELECT ${names} FROM ${from} ORDER BY ${key} LIMIT ${maxRows}) AS sampled`;
    return { from: picked, rowCount, isSample: true, notes: [note] };
  }

  /** Whether the columns of an analysis fit in memory side by side. */
  get isSmall(): boolean {
    return this.table.rowCount <= MAX_SMALL_ROWS;
  }

  /** Whether a further scan costs less than planning a long statement, which grows faster than its length. */
  get isSmallFile(): boolean {
    return !this.table.engine && this.table.rowCount <= MAX_QUICK_ROWS;
  }

  /** Works through `items`. A small file's queries overlap, since each is mostly parsing and planning, on one core. */
  each<Item, Result>(items: Item[], work: (item: Item) => Promise<Result>): Promise<Result[]> {
    return pMap(items, (item) => work(item), { concurrency: this.isSmallFile ? QUERIES_AT_ONCE : 1 });
  }

  /** The same, `size` items at a time. */
  async inBatches<Item, Result>(
    items: Item[],
    size: number,
    work: (some: Item[]) => Promise<Result[]>,
  ): Promise<Result[]> {
    return (await this.each(batchesOf(items, size), work)).flat();
  }

  /** One SELECT for each column, stacked. A small table is read once for all, which on a wide one is ten times faster. */
  perColumn(columns: Column[], select: (column: Column, from: string) => string): string {
    const union = (from: (column: Column) => string): string =>
      columns.map((column) => select(column, from(column))).join('\nUNION ALL\n');
    if (!this.isSmall || columns.length === 1 || this.dialect.engine === 'trino')
      return union((column) => this.from([column]));
    const names = columns.map(({ name }) => quoteName(name)).join(', ');
    return `WITH "$rows" AS MATERIALIZED (SELECT ${names} FROM ${this.from(columns)})\n${union(() => '"$rows"')}`;
  }

  fetch(sql: string, maxRows: number): Promise<Rows> {
    const { workspace, signal, onProgress, onWait } = this.context;
    return workspace.query(sql, { maxRows, signal, onProgress, onWait });
  }

  /** The preview of a whole result. `formats` gives a format by column position. */
  preview({ columns, rows }: Rows, formats: Record<number, ResultColumn['format']> = {}): TableArtifact {
    const formatted = columns.map((column, index) => (formats[index] ? { ...column, format: formats[index] } : column));
    return tableOf(formatted, rows, this.context.maxRows);
  }

  reading(analysis: string): string {
    const { workspace, calendar, language } = this.context;
    const { name } = this.table;
    const plan = planQuery({ from: name, filters: this.filters }, { catalog: workspace.catalog, calendar, language });
    const where = exactPhrases(plan).conditions(plan.filters);
    return language === 'zh'
      ? `${analysis}；数据：${name}${where && `；条件：${where}`}`
      : `${analysis}, from ${name}${where && ` where ${where}`}`;
  }

  noRows(analysis: string): ToolResult {
    const name = escapeMarkdown(this.table.name);
    const en = this.isFiltered ? `No rows of ${name} meet the conditions.` : `${name} has no rows.`;
    const zh = this.isFiltered ? `${name} 中没有符合条件的行。` : `${name} 中没有数据行。`;
    return { text: { en, zh }[this.language], reading: this.reading(analysis) };
  }

  /** A value of the column, for a sentence. */
  show(cell: Cell | undefined, column: Column): string {
    const shown = resultColumnOf(column);
    const text =
      typeof cell === 'number'
        ? formatCell(cell, { ...shown, type: 'decimal' }, this.language)
        : groupLabel(cell ?? null, shown, this.language);
    return escapeMarkdown(text.length > 80 ? `${[...text].slice(0, 79).join('')}…` : text);
  }

  names(columns: Pick<Column, 'name'>[]): string {
    return listed(
      columns.map(({ name }) => escapeMarkdown(name)),
      this.language,
    );
  }
}

export function formatOf(column: Column): ResultColumn['format'] {
  if (column.unit === '%') return 'percent';
  return isNumeric(column.type) && (column.role === 'id' || column.role === 'time') ? 'plain' : undefined;
}

/** How a result shows a table's column. */
export function resultColumnOf(column: Column): ResultColumn {
  const { name, type, unit } = column;
  return { name, type, format: formatOf(column), currency: unit === '%' ? undefined : unit };
}

export function tableOf(columns: ResultColumn[], rows: Cell[][], maxRows: number): TableArtifact {
  return {
    kind: 'table',
    columns,
    rows: rows.slice(0, maxRows),
    rowCount: rows.length,
    truncated: rows.length > maxRows,
  };
}

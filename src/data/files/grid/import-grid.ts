import type { StoredTable } from '../../cache/profile.ts';
import { checkColumnCount, overLimit } from '../../limits.ts';
import { cleanCell, type RawCell } from '../../values/text.ts';
import { importRows, type TableInput } from '../import-rows.ts';
import type { LoadJob, Row, RowSource } from '../load-job.ts';
import { BodyFilter } from './body-rows.ts';
import { findLayout, HEAD_ROWS, type Layout } from './find-layout.ts';
import { findBlocks, rowsIn } from './side-by-side.ts';

/** Cells as a person laid them out. Only text has a `delimiter`, and only there is a long row an error. */
export type Grid = { rows: RowSource; name: string; delimiter?: string; afterLine?: number } & Pick<
  TableInput,
  'unitOf'
>;

const MOST_TABLES = 20;
const RULE = /^[-=:+ ]{2,}$/;

/** Finds and imports the tables in a grid, which may have several. */
export async function importGrid(grid: Grid, job: LoadJob): Promise<StoredTable[]> {
  const filled = { ...grid, afterLine: job.options.skip_rows ?? grid.afterLine };
  const { blocks, notes } = await findBlocks(await headOf(filled), () => filledRows(filled));
  const tables: StoredTable[] = [];
  for (const rows of blocks.length ? blocks.map((block) => rowsIn(block, grid.rows)) : [grid.rows]) {
    tables.push(...(await importDownwards({ ...grid, rows }, job)));
  }
  tables[0]?.notes.push(...notes);
  return tables;
}

async function importDownwards(grid: Grid, job: LoadJob): Promise<StoredTable[]> {
  const tables: StoredTable[] = [];
  let { options } = job;
  let afterLine = options.skip_rows ?? grid.afterLine ?? 0;
  for (;;) {
    const rest = { ...grid, afterLine };
    const layout = await layoutOf(rest, { ...job, options });
    if (!layout) return tables;
    let filter = bodyFilter(layout, grid, job);
    async function* rows(): AsyncGenerator<Row[]> {
      filter = bodyFilter(layout as Layout, grid, job);
      for await (const batch of filledRows(rest)) {
        yield filter.take(batch);
        if (filter.nextTableLine) break;
      }
      yield filter.end();
    }
    const table = await importRows({ ...grid, names: layout.names, rows, mayHaveTotals: true }, job);
    tables.push({ ...table, notes: [...layout.notes, ...filter.notes, ...table.notes] });
    if (!filter.nextTableLine) return tables;
    if (tables.length === MOST_TABLES) {
      throw overLimit(
        `${grid.name} holds more than ${MOST_TABLES} tables, one below the other.`,
        'Save them as one table, or as files of their own.',
      );
    }
    afterLine = filter.nextTableLine - 1;
    options = { ...options, skip_rows: undefined, header_rows: undefined };
  }
}

/** Undefined for a grid with nothing in it. */
export async function layoutOf(grid: Grid, { options }: LoadJob): Promise<Layout | undefined> {
  const head = await headOf(grid);
  return head.length ? findLayout(head, options, grid.delimiter) : undefined;
}

async function headOf(grid: Grid): Promise<Row[]> {
  const head: Row[] = [];
  for await (const rows of filledRows(grid)) {
    head.push(...rows.slice(0, HEAD_ROWS - head.length));
    for (const { cells } of head) checkColumnCount(cells.length, grid.name);
    if (head.length === HEAD_ROWS) break;
  }
  return head;
}

export function bodyFilter(layout: Layout, { name, delimiter }: Grid, { options }: LoadJob): BodyFilter {
  return new BodyFilter(layout, { name, fixedWidth: delimiter !== undefined, skipFooter: options.skip_footer });
}

/** Cleans the cells and leaves out the blank rows. */
export async function* filledRows({ rows, afterLine = 0 }: Grid): AsyncGenerator<Row[]> {
  let afterBlank = false;
  for await (const batch of rows()) {
    yield batch.filter((row) => {
      if (row.line <= afterLine) return false;
      const { cells } = row;
      let blank = true;
      for (let at = 0; at < cells.length; at++) {
        cells[at] = cleanCell(cells[at]);
        blank &&= cells[at] === null;
      }
      if (!blank && isRule(cells)) return false;
      row.afterBlank ||= afterBlank;
      afterBlank = blank;
      return !blank;
    });
  }
}

/** The line under the header of a Markdown table, or of a database client's output. */
function isRule(cells: RawCell[]): boolean {
  return (
    cells.every((cell) => cell === null || RULE.test(String(cell))) &&
    cells.some((cell) => /[-=]{3}/.test(String(cell)))
  );
}

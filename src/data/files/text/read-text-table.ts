import type { StoredTable } from '../../cache/profile.ts';
import { type Grid, importGrid } from '../grid/import-grid.ts';
import { emptyFile, type LoadJob, type Row, unreadable } from '../load-job.ts';
import { encodingNotes, findEncoding, readText } from './decode.ts';
import { SEPARATOR_LINE, sniffDialect } from './sniff-dialect.ts';
import { type Dialect, RowSplitter } from './split-rows.ts';

/** Reads every row here, which copes with any layout and spelling but is slower than the engine. */
export async function readTextTable(job: LoadJob): Promise<StoredTable[]> {
  const encoding = await findEncoding(job);
  const head = await headOf(job, encoding);
  const dialect = sniffDialect(head, job.options, job.name);
  async function* rows(): AsyncGenerator<Row[]> {
    const splitter = new RowSplitter(dialect, job.name);
    for await (const text of readText(job, encoding)) yield splitter.push(text);
    yield splitter.push('', true);
  }
  const tables = await importGrid(textGrid(rows, head, dialect, job), job);
  if (!tables.length) throw emptyFile(job.name);
  return tables.map((table) => ({ ...table, notes: [...encodingNotes(job, encoding), ...table.notes] }));
}

export function textGrid(rows: Grid['rows'], head: string, { delimiter }: Dialect, { name }: LoadJob): Grid {
  return { rows, name, delimiter, afterLine: SEPARATOR_LINE.test(head) ? 1 : 0 };
}

export async function headOf(job: LoadJob, encoding: string): Promise<string> {
  for await (const text of readText(job, encoding)) {
    if (!/^\s*<(!doctype|html|table|\?xml)/i.test(text)) return text;
    throw unreadable(
      `${job.name} is a web page or XML, not a table.`,
      'Open it in a spreadsheet and save it as .xlsx or CSV.',
    );
  }
  return '';
}

import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { Problem } from '../../protocol/problem.ts';
import { type FileFormat, fileFormat } from './file-format.ts';
import { unreadable } from './load-job.ts';
import { fileProblem } from './locate-files.ts';
import { isGzip, readRange } from './text/decode.ts';

/** `rows` and `columns` are absent where only opening the file would tell. `contentBytes` is the unpacked size. */
export type SizeEstimate = {
  path: string;
  format: FileFormat;
  bytes: number;
  contentBytes: number;
  rows?: number;
  columns?: number;
};

type Measure = Partial<Pick<SizeEstimate, 'contentBytes' | 'rows' | 'columns'>>;

const SAMPLE_BYTES = 256 * 1024;

/** Judges a file from its first bytes or its own directory, and loads nothing. */
export async function estimateSize(path: string): Promise<SizeEstimate> {
  try {
    const bytes = statSync(path).size;
    const format = await fileFormat(path, basename(path));
    const measure = {
      text: measureText,
      json: measureText,
      workbook: measureWorkbook,
      parquet: measureParquet,
      sqlite: measureSqlite,
      duckdb: measureDuckdb,
    }[format];
    return { path, format, bytes, contentBytes: bytes, ...(await measure(path, bytes, format)) };
  } catch (error) {
    const known = fileProblem(error, path);
    if (known instanceof Problem) throw known;
    throw unreadable(`${basename(path)} is damaged or incomplete.`, 'Save or download it again.');
  }
}

async function measureText(path: string, bytes: number, format: FileFormat): Promise<Measure> {
  const packed = await isGzip(path);
  const read = await readRange(path, 0, packed ? SAMPLE_BYTES / 4 : SAMPLE_BYTES);
  const { gunzipSync, constants } = await import('node:zlib');
  const head = packed ? gunzipSync(read, { finishFlush: constants.Z_SYNC_FLUSH }) : read;
  const scale = bytes / read.length;
  const contentBytes = Math.round(head.length * scale);
  // Separators and brackets are ASCII in every encoding that matters, give or take UTF-16's zeros.
  const text = head.toString('latin1').replaceAll('\0', '');
  if (format === 'json') {
    const firstKey = /(?:\[\s*|^\s*)\{\s*("[^"]*")\s*:(?!\s*\[\s*\{)/.exec(text)?.[1];
    return { contentBytes, ...(firstKey && { rows: Math.round((text.split(firstKey).length - 1) * scale) }) };
  }
  const [{ sniffDialect }, { RowSplitter }] = await Promise.all([
    import('./text/sniff-dialect.ts'),
    import('./text/split-rows.ts'),
  ]);
  const name = basename(path);
  const rows = new RowSplitter(sniffDialect(text, {}, name), name)
    .push(text, scale === 1)
    .filter(({ cells }) => cells.join(''));
  return {
    contentBytes,
    rows: Math.max(0, Math.round(rows.length * scale) - 1),
    columns: rows[rows.length >> 1]?.cells.length,
  };
}

async function measureWorkbook(path: string): Promise<Measure> {
  const { sheetSizes } = await import('./workbook/sheet-sizes.ts');
  return sheetSizes(path);
}

async function measureParquet(path: string): Promise<Measure> {
  const { asyncBufferFromFile, parquetMetadataAsync, parquetSchema } = await import('hyparquet');
  const metadata = await parquetMetadataAsync(await asyncBufferFromFile(path));
  const contentBytes = metadata.row_groups.reduce((sum, group) => sum + Number(group.total_byte_size), 0);
  return { contentBytes, rows: Number(metadata.num_rows), columns: parquetSchema(metadata).children.length };
}

async function measureDuckdb(database: string): Promise<Measure> {
  const { Engine, EngineError } = await import('../engine/engine.ts');
  const folder = mkdtempSync(join(tmpdir(), 'askwell-assess-'));
  const engine = new Engine({ cacheFolder: folder, spillFolder: join(folder, 'spill') });
  const sql = 'SELECT sum(estimated_size) FROM duckdb_tables() WHERE database_name = current_database()';
  try {
    return { rows: Number((await engine.call('load', { sql, database }, {})).rows[0]?.[0]) };
  } catch (error) {
    // Another program may be writing to it, and its size is still worth telling.
    if (error instanceof EngineError) return {};
    throw error;
  } finally {
    engine.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

async function measureSqlite(path: string): Promise<Measure> {
  const { countSqliteRows } = await import('./sqlite/read-sqlite.ts');
  return { rows: countSqliteRows(path) };
}

import { isUtf8 } from 'node:buffer';
import { chmod, constants, copyFile, rm, stat, truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { LoadOptions } from '../../../protocol/load-options.ts';
import type { Sampling, StoredColumn, StoredTable } from '../../cache/profile.ts';
import { scanSql } from '../../cache/table-sql.ts';
import { Tally } from '../../catalog/column-stats.ts';
import { EngineError } from '../../engine/engine.ts';
import { quoteText } from '../../sql-text.ts';
import { decideReadings, forcedType, textMarks } from '../../values/decide-readings.ts';
import { Evidence } from '../../values/evidence.ts';
import type { DecimalMark } from '../../values/numbers.ts';
import { converterFor, type Reading } from '../../values/reading.ts';
import { plainTextSql, readingSql } from '../../values/reading-sql.ts';
import { cleanCell } from '../../values/text.ts';
import { describeColumn, nameColumns, spellingNotes } from '../describe-columns.ts';
import { TOTAL, TotalFinder, totalLabel } from '../grid/totals.ts';
import type { LoadJob, Row } from '../load-job.ts';
import { encodingNotes, findEncoding, isGzip, readText, UTF8 } from './decode.ts';
import { piecesOf, type Sample, takeSample } from './take-sample.ts';

/** The copy that the engine reads where the user's file is packed, is not UTF-8, mixes line ends or has a footer. */
const COPY = 'body.csv';
/** A longer line sends the file to the reader that takes every row. */
const LINE_BYTES = 2 ** 21;
/** The columns that every conversion reads as well, to notice rows that are no data. */
const ANCHORS = 3;
/** Longer text is prose, in which the word total means nothing. */
const LABEL_BYTES = 100;

type Numeric = { at: number; mark: DecimalMark; select: string };

/**
 * Profiles a large text file from pieces spread over it, and leaves the reading to the engine, which checks every
 * value that it converts. Undefined where the pieces show something that only reading every row can handle.
 */
export async function sampleLargeText(job: LoadJob): Promise<StoredTable | undefined> {
  job.engine.prepareLoader();
  const table = await sampleFile(job);
  if (!table) await rm(join(job.folder, COPY), { force: true });
  return table;
}

/** The same table, with its types judged again now that values have turned up which the sample missed. */
export async function resample(
  job: LoadJob,
  file: string | undefined,
  sampling: Omit<Sampling, 'oddRow'>,
): Promise<StoredTable | undefined> {
  const sample = await takeSample(file ? { ...job, path: join(job.folder, file) } : job);
  return sample && !sample.tail ? tableOf(sample, file, sampling, job)?.table : undefined;
}

async function sampleFile(job: LoadJob): Promise<StoredTable | undefined> {
  const packed = await isGzip(job.path);
  const pieces = packed ? [] : await piecesOf(job.path);
  const plain = !packed && !job.options.encoding && pieces.every((piece) => isUtf8(piece));
  const encoding = plain ? UTF8 : await findEncoding(job);
  const copy = join(job.folder, COPY);
  const decoded = packed || encoding !== UTF8 || hasOddLineEnds(Buffer.concat(pieces).toString('latin1'));
  if (decoded) await writeFile(copy, withLineFeeds(readText(job, encoding)));
  const sample = await takeSample(decoded ? { ...job, path: copy } : job);
  const tail = sample?.tail;
  // Once the footer is cut off, sampling again would take as many rows off the data.
  if (!sample || job.options.skip_footer) return undefined;
  const fileNotes = [...encodingNotes(job, encoding), ...(tail?.notes ?? [])];
  const found = tableOf(sample, decoded || tail ? COPY : undefined, { fileNotes, lateValues: [] }, job);
  if (!found || !tail) return found?.table;

  if (!decoded) await copyFile(job.path, copy, constants.COPYFILE_FICLONE).then(() => chmod(copy, 0o600));
  await truncate(copy, (await stat(copy)).size - tail.bytes);
  const totalNotes = tail.totals.length ? await checkTotals(tail.totals, found.table, found.numeric, job) : [];
  if (!totalNotes) return undefined;
  fileNotes.push(...totalNotes);
  return { ...found.table, notes: [...found.table.notes, ...totalNotes] };
}

/** The engine wants one kind of line end, and sampling finds lines by their line feeds. */
function hasOddLineEnds(text: string): boolean {
  return text.includes('\r') && /\r[^\n]|[^\r]\n/.test(text);
}

async function* withLineFeeds(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let afterReturn = false;
  for await (const piece of pieces) {
    yield (afterReturn && piece[0] === '\n' ? piece.slice(1) : piece).replace(/\r\n?/g, '\n');
    afterReturn = piece.endsWith('\r');
  }
}

/** The notes on the rows, if all of them are totals of the table. */
async function checkTotals(
  rows: Row[],
  table: StoredTable,
  numeric: Numeric[],
  job: LoadJob,
): Promise<string[] | undefined> {
  const sums = numeric.map(({ select }) => `sum(TRY(${select}))::DOUBLE`);
  const sql = `SELECT ${['count(*)', ...sums].join(', ')} FROM ${scanSql(table, job)}`;
  const result = await job.engine.call('load', { sql }, job).catch((error) => {
    if (!(error instanceof EngineError)) throw error;
  });
  if (!result) return undefined;
  const [count = 0, ...totals] = (result.rows[0] ?? []).map(Number);
  const finder = new TotalFinder(
    numeric.map(({ at, mark }) => [at, mark]),
    table.columns.length - numeric.length,
  );
  finder.addSummed(count, totals);
  for (const [line, { cells }] of rows.entries()) finder.add({ line, cells }, true);
  const { lines, notes } = finder.end(job.options.totals === 'drop');
  return lines.size === rows.length ? notes : undefined;
}

function tableOf(
  sample: Sample,
  file: string | undefined,
  { fileNotes, lateValues }: Omit<Sampling, 'oddRow'>,
  { options }: LoadJob,
): { table: StoredTable; numeric: Numeric[] } | undefined {
  const { layout, dialect, rows } = sample;
  const kept = [...layout.names.keys()].filter(
    (at) => layout.names[at] || rows.some(({ cells }) => (cells[at] ?? null) !== null),
  );
  const named = nameColumns(kept.map((at) => layout.names[at] ?? ''));
  const witnesses = kept.map((at, index) => {
    const name = named.names[index] ?? '';
    const evidence = new Evidence(options.missing);
    const values = rows.map(({ cells }) => cells[at] ?? null);
    const late = lateValues.flatMap(([column, value]) => (column === name ? [cleanCell(value)] : []));
    for (const value of [...values, ...late]) if (value !== null) evidence.add(value);
    return { at, name, evidence, values, raw: sample.padded ? `nullif(trim(c${at}), '')` : `c${at}` };
  });
  const { readings, notes } = decideReadings(witnesses, options, dialect.delimiter);
  const columns: StoredColumn[] = [];
  const numeric: Numeric[] = [];
  for (const [index, witness] of witnesses.entries()) {
    const { at, name, raw, values } = witness;
    const reading = readings[index] as Reading;
    const marks = options.missing ?? (forcedType(options, name) === 'text' ? [] : textMarks(witness));
    const sql = readingSql(reading, raw, marks);
    if (!sql) return undefined;
    const tally = new Tally();
    const convert = converterFor(reading);
    for (const value of values) tally.add(value === null ? null : (convert(value) ?? null));
    const column = describeColumn(witness, reading, { tally, exact: false, select: sql.value });
    columns.push({
      ...column,
      check: { raw, fits: sql.fits, plain: plainTextSql(reading, raw, column.stats.values.map(String), marks) },
    });
    if (reading.kind === 'number') numeric.push({ at, mark: reading.mark, select: sql.value });
  }
  const table: StoredTable = {
    rowCount: sample.rowCount,
    rowCountExact: false,
    scan: { reader: 'read_csv', file, settings: csvSettings(sample) },
    sampling: { oddRow: oddRowSql(sample, kept, options), fileNotes, lateValues },
    columns,
    notes: [...layout.notes, ...fileNotes, ...named.notes, ...notes, ...spellingNotes(columns)],
  };
  return { table, numeric };
}

function csvSettings({ layout, dialect, rows }: Sample): string[] {
  const { names, firstLine } = layout;
  return [
    `columns = {${names.map((_, at) => `c${at}: 'VARCHAR'`).join(', ')}}`,
    `auto_detect = false, header = false, skip = ${firstLine - 1}, compression = 'none'`,
    `delim = ${quoteText(dialect.delimiter || '\x1f')}, quote = ${quoteText(dialect.quote)}, escape = ${quoteText(dialect.escape)}`,
    `max_line_size = ${LINE_BYTES}, buffer_size = ${4 * LINE_BYTES}`,
    `null_padding = ${rows.some(({ cells }) => cells.length < names.length)}`,
  ];
}

/**
 * Blank rows and repeated headers show in a column that the sample always fills. A subtotal has a label, and leaves
 * blank the other labels, so only such rows are searched for one.
 */
function oddRowSql(
  { layout: { names, header, typed }, rows }: Sample,
  kept: number[],
  { totals }: LoadOptions,
): string[] {
  const fields = (columns: number[]): string => columns.map((at) => `c${at}`).join(', ');
  const full = kept.filter((at) => rows.every(({ cells }) => (cells[at] ?? null) !== null));
  const isLabel = (at: number): boolean => typed.get(at) !== 'number' || at === kept[0];
  const anchors = (full.some(isLabel) ? full.filter(isLabel) : full).slice(0, ANCHORS);
  const [anchor = 0] = anchors;
  const labels = kept.filter(isLabel);
  const text = `concat_ws(' ', ${fields(labels)})`;
  const short = `CASE WHEN strlen(${text}) <= ${LABEL_BYTES} THEN ${text} ELSE '' END`;
  const isTotal = totals === 'keep' ? 'false' : `regexp_matches(${short}, ${quoteText(TOTAL.source)}, 'i')`;
  const always = [
    `c${anchor} = ${quoteText(String(header.at(-1)?.[anchor] ?? 'Total'))}`,
    ...(totals === 'keep' ? [] : anchors.map((at) => `c${at} IN ('Total', 'Subtotal')`)),
    ...[...names.keys()].filter((at) => !kept.includes(at)).map((at) => `c${at} IS NOT NULL`),
  ];
  const blank = `coalesce(${fields(kept)}) IS NULL`;
  if (anchors.length < 2) {
    // With no second label to leave blank, every row is searched, unless the sample has such words among its values.
    const usual = rows.some(({ cells }) => totalLabel(cells) !== undefined);
    return [[blank, ...always, usual ? 'false' : isTotal].join(' OR ')];
  }
  const gap = anchors.map((at) => `c${at} IS NULL`).join(' OR ');
  return [gap, `CASE WHEN ${gap} THEN ${blank} OR ${isTotal} ELSE false END`].map((test) =>
    [test, ...always].join(' OR '),
  );
}

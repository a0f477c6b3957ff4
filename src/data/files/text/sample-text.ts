import { isUtf8 } from 'node:buffer';
import { chmod, constants, copyFile, rm, stat, truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Sampling, StoredColumn, StoredTable } from '../../cache/profile.ts';
import { Tally } from '../../catalog/column-stats.ts';
import { quoteText } from '../../sql-text.ts';
import { decideReadings, forcedType, textMarks } from '../../values/decide-readings.ts';
import { Evidence } from '../../values/evidence.ts';
import { converterFor, type Reading } from '../../values/reading.ts';
import { plainTextSql, readingSql } from '../../values/reading-sql.ts';
import { cleanCell } from '../../values/text.ts';
import { describeColumn, nameColumns, spellingNotes } from '../describe-columns.ts';
import { TOTAL, totalLabel } from '../grid/total-labels.ts';
import type { LoadJob } from '../load-job.ts';
import { checkSubtotals, checkTail, type Numeric } from './check-totals.ts';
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
/** A label on more of the rows than this is a value. */
const SUBTOTAL_SHARE = 0.5;

/**
 * Profiles a large text file from pieces spread over it, and leaves the reading to the engine, which checks every
 * value that it converts. Undefined where the pieces show something that only reading every row can handle.
 * `search` looks for subtotals even where the pieces show none.
 */
export async function sampleLargeText(job: LoadJob, search = false): Promise<StoredTable | undefined> {
  job.engine.prepareLoader();
  const table = await sampleFile(job, search);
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
  if (!sample || sample.tail) return undefined;
  return tableOf(sampling.totalRow ? withoutTotals(sample) : sample, file, sampling, job)?.table;
}

async function sampleFile(job: LoadJob, search: boolean): Promise<StoredTable | undefined> {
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
  const searches = (search || sample.hasSubtotals) && job.options.totals !== 'keep';
  const data = searches ? withoutTotals(sample) : sample;
  if (data.rows.length < sample.rows.length * SUBTOTAL_SHARE) return undefined;
  const file = decoded || tail ? COPY : undefined;
  const fileNotes = [...encodingNotes(job, encoding), ...(tail?.notes ?? [])];
  const found = tableOf(data, file, { fileNotes, lateValues: [] }, job);
  if (!found) return undefined;
  if (tail) {
    if (!decoded) await copyFile(job.path, copy, constants.COPYFILE_FICLONE).then(() => chmod(copy, 0o600));
    await truncate(copy, (await stat(copy)).size - tail.bytes);
  }
  const body = { ...found, width: sample.layout.names.length, tail: tail?.totals ?? [] };
  if (!searches && !body.tail.length) return found.table;
  const totals = await (searches ? checkSubtotals : checkTail)(body, job);
  if (!totals) return undefined;
  const sampling = { fileNotes: [...fileNotes, ...totals.notes], lateValues: [], totalRow: totals.totalRow };
  return tableOf(data, file, sampling, job)?.table;
}

function withoutTotals(sample: Sample): Sample {
  return { ...sample, rows: sample.rows.filter(({ cells }) => totalLabel(cells) === undefined) };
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

function tableOf(
  sample: Sample,
  file: string | undefined,
  { fileNotes, lateValues, totalRow }: Omit<Sampling, 'oddRow'>,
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
    sampling: {
      oddRow: oddRowSql(sample, kept, !totalRow && options.totals !== 'keep'),
      fileNotes,
      lateValues,
      totalRow,
    },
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
function oddRowSql({ layout: { names, header, typed }, rows }: Sample, kept: number[], watchTotals: boolean): string[] {
  const fields = (columns: number[]): string => columns.map((at) => `c${at}`).join(', ');
  const full = kept.filter((at) => rows.every(({ cells }) => (cells[at] ?? null) !== null));
  const isLabel = (at: number): boolean => typed.get(at) !== 'number' || at === kept[0];
  const anchors = (full.some(isLabel) ? full.filter(isLabel) : full).slice(0, ANCHORS);
  const [anchor = 0] = anchors;
  const labels = kept.filter(isLabel);
  const text = `concat_ws(' ', ${fields(labels)})`;
  const short = `CASE WHEN strlen(${text}) <= ${LABEL_BYTES} THEN ${text} ELSE '' END`;
  const isTotal = watchTotals ? `regexp_matches(${short}, ${quoteText(TOTAL.source)}, 'i')` : 'false';
  const always = [
    `c${anchor} = ${quoteText(String(header.at(-1)?.[anchor] ?? 'Total'))}`,
    ...(watchTotals ? anchors.map((at) => `c${at} IN ('Total', 'Subtotal')`) : []),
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

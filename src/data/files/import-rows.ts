import type { StoredTable } from '../cache/profile.ts';
import { checkColumnCount } from '../limits.ts';
import { decideReadings, type Witness } from '../values/decide-readings.ts';
import type { DecimalMark } from '../values/numbers.ts';
import type { Reading } from '../values/reading.ts';
import { RowCoder } from './coded-rows.ts';
import { nameColumns, spellingNotes } from './describe-columns.ts';
import { totalLabel } from './grid/total-labels.ts';
import { lacksLabel, TotalFinder } from './grid/totals.ts';
import type { LoadJob, Row, RowSource } from './load-job.ts';
import { RowStore } from './row-store.ts';
import { TableEvidence } from './table-evidence.ts';
import { type ReadColumn, writeTable } from './write-table.ts';

export type TableInput = {
  /** May grow while the rows are first read. A column with neither a name nor a value is left out. */
  names: string[];
  rows: RowSource;
  delimiter?: string;
  mayHaveTotals?: boolean;
  stored?: Witness['stored'][];
  /** The unit that a column's number format shows. */
  unitOf?(column: number): string | undefined;
};

/** Settles the types from every value, then writes the table into the cache in one plain spelling. */
export async function importRows(input: TableInput, job: LoadJob): Promise<StoredTable> {
  const store = new RowStore(job);
  try {
    return await importThrough(store, input, job);
  } finally {
    await store.close();
  }
}

async function importThrough(store: RowStore, input: TableInput, job: LoadJob): Promise<StoredTable> {
  const { options } = job;
  const coder = new RowCoder();
  const evidence = new TableEvidence(coder, options.missing);
  // A total's label would make a column of dates text, so such rows wait until they are judged.
  const labelled = new Set<number>();
  const watchTotals = input.mayHaveTotals && options.totals !== 'keep';
  let rowCount = 0;
  let last: Row | undefined;
  for await (const batch of input.rows()) {
    rowCount += batch.length;
    last = batch.at(-1) ?? last;
    for (const { line, cells } of batch) {
      checkColumnCount(cells.length, job.name);
      if (watchTotals && totalLabel(cells) !== undefined) labelled.add(line);
    }
    for (const block of coder.encode(batch)) {
      evidence.add(block, (line) => !labelled.has(line));
      store.add(block);
    }
  }
  const decide = (): { columns: ReadColumn[]; notes: string[] } => decideColumns(input, evidence, job);
  const unlabelled = watchTotals && last && lacksLabel(last, input.names) ? last.line : undefined;
  let totals: ReturnType<TotalFinder['end']> = { lines: new Set(), notes: [] };
  if (labelled.size || unlabelled) {
    const finder = finderFor(decide().columns);
    for await (const block of store.blocks())
      for (const row of coder.decode(block)) finder.add(row, row.line === unlabelled);
    totals = finder.end(options.totals === 'drop');
  }
  const skipped = totals.lines;
  if ([...labelled].some((line) => !skipped.has(line))) {
    for await (const block of store.blocks()) evidence.add(block, (line) => labelled.has(line) && !skipped.has(line));
  }
  const { columns, notes } = decide();
  const rows = { blocks: store.blocks(), coder, skipped, rowCount: rowCount - skipped.size };
  const table = await writeTable(rows, columns, job);
  const spellings = input.stored ? [] : spellingNotes(table.columns);
  return { ...table, notes: [...totals.notes, ...notes, ...table.notes, ...spellings] };
}

function decideColumns(
  { names, stored, delimiter, unitOf }: TableInput,
  evidence: TableEvidence,
  { options }: LoadJob,
): { columns: ReadColumn[]; notes: string[] } {
  const all = Array.from({ length: Math.max(names.length, evidence.width) }, (_, at) => at);
  const kept = all.filter((at) => names[at] || !evidence.of(at).isEmpty);
  const named = nameColumns(kept.map((at) => names[at] ?? ''));
  const witnesses = kept.map((at, index) => ({
    at,
    name: named.names[index] ?? '',
    evidence: evidence.of(at),
    stored: stored?.[at],
  }));
  const { readings, notes } = decideReadings(witnesses, options, delimiter);
  const columns = witnesses.map((witness, index) => {
    const reading = readings[index] as Reading;
    if (reading.kind === 'number') reading.unit ??= unitOf?.(witness.at);
    return { ...witness, reading };
  });
  return { columns, notes: [...named.notes, ...notes] };
}

function finderFor(columns: ReadColumn[]): TotalFinder {
  const numbers = columns.flatMap(({ at, reading, evidence }): [number, DecimalMark][] => {
    if (reading.kind === 'number') return [[at, reading.mark]];
    return evidence.counts.number * 2 > evidence.present ? [[at, evidence.digits['.'].refuter ? ',' : '.']] : [];
  });
  return new TotalFinder(numbers, columns.length - numbers.length);
}

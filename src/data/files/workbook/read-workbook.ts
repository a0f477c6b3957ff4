import { Problem } from '../../../protocol/problem.ts';
import type { Profile, StoredTable } from '../../cache/profile.ts';
import { counted, shown, shownList } from '../../values/text.ts';
import { importGrid } from '../grid/import-grid.ts';
import { emptyFile, type LoadJob, unreadable } from '../load-job.ts';
import { type SheetFindings, sheetRows } from './sheet-rows.ts';
import { openWorkbook, type Sheet, type Workbook } from './workbook-parts.ts';
import { XmlError } from './xml.ts';

const NOTES_SHEET = /read ?me|^notes?$|instructions?|^about|^cover|^info|^contents?$|^legend|说明|备注/i;
const MOST_NOTE_ROWS = 40;

/** Reads the XML itself: workbook libraries drop merged cells and do not tell a blank from an unsaved formula. */
export async function readWorkbook(job: LoadJob): Promise<Profile> {
  try {
    return { tables: await readSheets(await openWorkbook(job), job) };
  } catch (error) {
    if (!(error instanceof XmlError)) throw error;
    throw unreadable(`${job.name} is a damaged or incomplete workbook.`, 'Open it in a spreadsheet and save it again.');
  }
}

async function readSheets(workbook: Workbook, job: LoadJob): Promise<StoredTable[]> {
  const found: { sheet: Sheet; tables: StoredTable[] }[] = [];
  for (const sheet of chosenSheets(workbook, job)) found.push({ sheet, tables: await readSheet(sheet, workbook, job) });
  const filled = found.filter(({ tables }) => tables.length);
  const data = filled.filter(({ sheet, tables }) => !isNotes(sheet, tables));
  const kept = data.length ? data : filled;
  if (!kept.length) throw emptyFile(job.name);
  const skipped = filled.filter((entry) => !kept.includes(entry)).map(({ sheet }) => sheet.name);
  const hidden = workbook.sheets.filter((sheet) => sheet.hidden && !job.options.sheet).map(({ name }) => name);
  const notes = [
    ...(skipped.length ? [`Skipped sheets that hold no table: ${shownList(skipped)}.`] : []),
    ...(hidden.length ? [`Skipped hidden sheets: ${shownList(hidden)}. To read one, set the sheet option.`] : []),
  ];
  return kept.flatMap(({ sheet, tables }) =>
    tables.map((table) => ({
      ...table,
      ...(kept.length > 1 && { label: sheet.name }),
      notes: [...notes, ...table.notes],
    })),
  );
}

function chosenSheets({ sheets }: Workbook, { name, options }: LoadJob): Sheet[] {
  const wanted = options.sheet?.trim().toLowerCase();
  if (wanted === undefined) return sheets.filter(({ hidden }) => !hidden);
  const sheet = sheets.find((candidate) => candidate.name.trim().toLowerCase() === wanted);
  if (sheet) return [sheet];
  throw new Problem({
    code: 'bad_option',
    message: `${name} has no sheet ${shown(options.sheet)}.`,
    candidates: sheets.map((other) => other.name),
  });
}

async function readSheet(sheet: Sheet, workbook: Workbook, job: LoadJob): Promise<StoredTable[]> {
  const xml = sheet.xml();
  const findings: SheetFindings = { unsaved: { count: 0 }, units: new Map() };
  const rows = (): ReturnType<typeof sheetRows> => sheetRows(xml, workbook, findings, job);
  const tables = await importGrid(
    { name: `Sheet ${shown(sheet.name)} of ${job.name}`, rows, unitOf: (column) => findings.units.get(column) },
    job,
  );
  for (const { columns, notes } of tables) {
    const durations = columns.filter(({ comment }) => comment === 'in hours').map(({ name }) => name);
    if (durations.length) notes.push(`Read the durations in ${shownList(durations)} as hours.`);
  }
  const { count, first } = findings.unsaved;
  if (count) {
    const where = first ? ` (the first is in ${first})` : '';
    tables[0]?.notes.push(
      `Read as missing ${counted(count, 'formula')} with no saved value${where}. Open the workbook in a spreadsheet and save it again to compute them.`,
    );
  }
  return tables;
}

/** A few lines of text, as on a cover or a read-me sheet. A list of one word or two per row is data. */
function isNotes({ name }: Sheet, tables: StoredTable[]): boolean {
  return tables.every(({ columns, rowCount }) => {
    if (rowCount > MOST_NOTE_ROWS || columns.length > 2) return false;
    if (columns.some(({ type }) => type !== 'text')) return NOTES_SHEET.test(name) && rowCount < 3;
    const texts = columns.flatMap((column) => [column.name, ...column.stats.values.map(String)]);
    const prose =
      texts.some((text) => text.split(' ').length > 3) ||
      columns.some(({ stats }) => stats.values.length < stats.distinct);
    return NOTES_SHEET.test(name) || rowCount === 0 || (columns.length === 1 && (prose || rowCount < 3));
  });
}

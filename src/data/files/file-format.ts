import { extname } from 'node:path';
import { emptyFile, unreadable } from './load-job.ts';
import { readRange } from './text/decode.ts';

export type FileFormat = 'text' | 'json' | 'workbook' | 'parquet' | 'sqlite' | 'duckdb';

/** The endings that a folder's data files have. */
export const DATA_FILE =
  /\.(?:(?:csv|tsv|tab|psv|txt|json|jsonl|ndjson|geojson)(?:\.gz)?|xlsx|xlsm|parquet|pq|sqlite3?|db3?|duckdb|ddb)$/i;

/** By content where the format has a signature, since exports often carry the wrong ending. */
export async function fileFormat(path: string, name: string): Promise<FileFormat> {
  const head = (await readRange(path, 0, 512)).toString('latin1');
  const ending = extname(name.replace(/\.gz$/i, '')).toLowerCase();
  const convert = `Open it in a spreadsheet and save it as .xlsx, or run: soffice --headless --convert-to xlsx "${name}"`;
  if (!head) throw emptyFile(name);
  if (head.startsWith('SQLite format 3\0')) return 'sqlite';
  if (head.startsWith('DUCK', 8) && head.includes('\0')) return 'duckdb';
  if (head.startsWith('PAR1') && head.includes('\0')) return 'parquet';
  if (head.startsWith('\xd0\xcf\x11\xe0')) {
    if (ending === '.xlsx')
      throw unreadable(`${name} has a password, or is an old .xls workbook.`, 'Save it as .xlsx without a password.');
    throw unreadable(`${name} is in the old .xls format, which Askwell does not read.`, convert);
  }
  if (head.startsWith('PK\x03\x04')) {
    if (!['.ods', '.xlsb', '.numbers'].includes(ending) && !head.includes('opendocument')) return 'workbook';
    throw unreadable(
      `${name} is a ${head.includes('opendocument') ? '.ods' : ending} spreadsheet, which Askwell does not read.`,
      convert,
    );
  }
  if (head.startsWith('%PDF')) throw unreadable(`${name} is a PDF, not a table.`, 'Ask for the data as CSV or .xlsx.');
  if (
    ['.xlsx', '.parquet', '.sqlite', '.duckdb', '.ods'].includes(ending) &&
    !/[,;\t]/.test(head.split('\n')[0] ?? '')
  ) {
    throw unreadable(
      `${name} is damaged, or is not the ${ending} file that its name says.`,
      ending === '.ods' ? convert : 'Save or download it again.',
    );
  }
  return /^\.(json|jsonl|ndjson|geojson)$/.test(ending) || /^\s*(\[\s*)?\{\s*"[^"]*"\s*:/.test(head) ? 'json' : 'text';
}

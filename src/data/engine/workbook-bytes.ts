import type { Cell, ResultColumn } from '../../protocol/answer.ts';
import type { ColumnType } from '../../protocol/catalog.ts';
import { type ZipPiece, zipBytes } from '../files/workbook/zip-writer.ts';
import { FIRST_SAFE_DATE, serialOf } from '../values/serial-dates.ts';

const SHEET_ROWS = 1_048_576;
const CELL_CHARACTERS = 32_767;
/** A spreadsheet keeps 15 digits of a whole number. */
const WHOLE_NUMBER_LIMIT = 1e15;

const SCHEMAS = 'http://schemas.openxmlformats.org';
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const PROLOG = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';

/** Positions in the `cellXfs` of STYLES. */
const STYLE = { header: 1, date: 2, timestamp: 3 };
const STYLES = `<styleSheet ${MAIN}>
<numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy-mm-dd"/><numFmt numFmtId="165" formatCode="yyyy-mm-dd hh:mm:ss"/></numFmts>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>
<cellXfs count="4"><xf/><xf fontId="1" applyFont="1"/><xf numFmtId="164" applyNumberFormat="1"/><xf numFmtId="165" applyNumberFormat="1"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>`;

/** Streams an .xlsx file. Rows past a sheet's capacity continue on the next sheet. */
export function workbookBytes(columns: ResultColumn[], batches: AsyncIterable<Cell[][]>): AsyncGenerator<Uint8Array> {
  return zipBytes(workbookPieces(columns, batches));
}

async function* workbookPieces(columns: ResultColumn[], batches: AsyncIterable<Cell[][]>): AsyncGenerator<ZipPiece> {
  const letters = columns.map((_, index) => columnLetters(index));
  let [sheets, line, xml] = [1, 1, sheetStart(columns)];
  const piece = (isLast: boolean): ZipPiece => {
    const bytes = Buffer.from(isLast ? `${xml}</sheetData></worksheet>` : xml);
    xml = '';
    return { name: `xl/worksheets/sheet${sheets}.xml`, bytes, isLast };
  };
  for await (const rows of batches) {
    for (const row of rows) {
      if (line === SHEET_ROWS) {
        yield piece(true);
        [sheets, line, xml] = [sheets + 1, 1, sheetStart(columns)];
      }
      const number = String(++line);
      const cells = columns.map(({ type }, at) => cellXml(letters[at] + number, row[at] ?? null, type));
      xml += `<row r="${number}">${cells.join('')}</row>`;
    }
    yield piece(false);
  }
  yield piece(true);
  for (const [name, part] of Object.entries(packageParts(sheets)))
    yield { name, bytes: Buffer.from(PROLOG + part), isLast: true };
}

function sheetStart(columns: ResultColumn[]): string {
  const widths = columns.map(({ name, type }, at) => {
    const width = Math.min(60, Math.max(name.length + 3, type === 'timestamp' || type === 'text' ? 20 : 13));
    return `<col min="${at + 1}" max="${at + 1}" width="${width}" customWidth="1"/>`;
  });
  const header = columns.map(({ name }, at) => textXml(`${columnLetters(at)}1`, name, STYLE.header));
  const frozen = '<sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" state="frozen"/></sheetView>';
  return `${PROLOG}<worksheet ${MAIN}><sheetViews>${frozen}</sheetViews><cols>${widths.join('')}</cols><sheetData><row r="1">${header.join('')}</row>`;
}

function cellXml(address: string, cell: Cell, type: ColumnType): string {
  if (cell === null) return '';
  if (typeof cell === 'boolean') return `<c r="${address}" t="b"><v>${Number(cell)}</v></c>`;
  if (typeof cell === 'number') {
    const tooLong = type === 'integer' && Math.abs(cell) >= WHOLE_NUMBER_LIMIT;
    return tooLong ? textXml(address, String(cell)) : `<c r="${address}"><v>${cell}</v></c>`;
  }
  if (type !== 'date' && type !== 'timestamp') return textXml(address, cell);
  // A sheet holds no early dates and nothing finer than a millisecond; those stay exact as text.
  const fits = /^\d{4}-\d\d-\d\d( [\d:]{8}(\.\d{1,3})?)?$/.test(cell) && cell >= FIRST_SAFE_DATE;
  return fits ? `<c r="${address}" s="${STYLE[type]}"><v>${serialOf(cell)}</v></c>` : textXml(address, cell);
}

/** An inline string is never evaluated, whatever it starts with. */
function textXml(address: string, text: string, style = 0): string {
  if (text.length > CELL_CHARACTERS) {
    throw new Error(`Cell ${address} is longer than the ${CELL_CHARACTERS} characters that .xlsx holds; use .csv`);
  }
  return `<c r="${address}" s="${style}" t="inlineStr"><is><t xml:space="preserve">${escaped(text)}</t></is></c>`;
}

function escaped(text: string): string {
  if (!/[&<>_]|[^ -\ufffd]/.test(text)) return text;
  return text
    .replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`)
    .replace(
      /_(?=x[\da-f]{4}_)|[^\t\n -\ufffd]/gi,
      (mark) => `_x${mark.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
    );
}

function columnLetters(index: number): string {
  return (index >= 26 ? columnLetters(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26));
}

function packageParts(sheets: number): Record<string, string> {
  const each = (xml: (sheet: number) => string): string =>
    Array.from({ length: sheets }, (_, index) => xml(index + 1)).join('');
  const part = (name: string, type: string): string =>
    `<Override PartName="/xl/${name}.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`;
  const link = (id: string, type: string, target: string): string =>
    `<Relationship Id="${id}" Type="${RELATIONS}/${type}" Target="${target}.xml"/>`;
  const links = (xml: string): string =>
    `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${xml}</Relationships>`;
  return {
    '[Content_Types].xml': `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>${part('workbook', 'sheet.main')}${part('styles', 'styles')}${each((n) => part(`worksheets/sheet${n}`, 'worksheet'))}</Types>`,
    '_rels/.rels': links(link('book', 'officeDocument', 'xl/workbook')),
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATIONS}"><sheets>${each((n) => `<sheet name="Result${n > 1 ? ` ${n}` : ''}" sheetId="${n}" r:id="rId${n}"/>`)}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': links(
      link('styles', 'styles', 'styles') + each((n) => link(`rId${n}`, 'worksheet', `worksheets/sheet${n}`)),
    ),
    'xl/styles.xml': STYLES,
  };
}

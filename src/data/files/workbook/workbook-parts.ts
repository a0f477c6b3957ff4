import { readFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { unzipSync } from 'fflate';
import { formatBytes, LIMITS, overLimit } from '../../limits.ts';
import { type LoadJob, unreadable } from '../load-job.ts';
import { type CellFormat, cellFormat } from './cell-format.ts';
import { readXml, XmlError } from './xml.ts';

export type Sheet = { name: string; hidden: boolean; xml(): Buffer };

/** What the sheets of a workbook share. `uncomputed` asks the spreadsheet that opens it to compute every formula. */
export type Workbook = {
  sheets: Sheet[];
  strings: string[];
  formats: CellFormat[];
  from1904: boolean;
  uncomputed?: boolean;
};

export async function openWorkbook(job: LoadJob): Promise<Workbook> {
  const part = await openArchive(job);
  const main = (await targetsOf(part, '')).find(({ type }) => type === 'officeDocument')?.path ?? '';
  const targets = await targetsOf(part, main);
  const ofType = (wanted: string): Buffer | undefined => part(targets.find(({ type }) => type === wanted)?.path ?? '');
  const workbook: Workbook = { sheets: [], strings: [], formats: [], from1904: false };
  await readXml(main.endsWith('.xml') ? part(main) : undefined, {
    open(name, attributes, decode) {
      if (name === 'workbookPr') workbook.from1904 = /^(1|true)$/.test(attributes().date1904 ?? '');
      if (name === 'calcPr') workbook.uncomputed = /^(1|true)$/.test(attributes().fullCalcOnLoad ?? '');
      if (name !== 'sheet') return;
      const { name: title = '', state = 'visible', ...rest } = attributes();
      const id = Object.entries(rest).find(([key]) => key.endsWith(':id'))?.[1];
      const path = targets.find((target) => target.id === id && target.type === 'worksheet')?.path;
      if (path)
        workbook.sheets.push({
          name: decode(title),
          hidden: state !== 'visible',
          xml: () => part(path) ?? Buffer.alloc(0),
        });
    },
  });
  if (!workbook.sheets.length) {
    throw unreadable(
      `${job.name} is a zip archive, but not an .xlsx workbook.`,
      'Unpack it and name the files inside, or save it as .xlsx.',
    );
  }
  workbook.formats = await readFormats(ofType('styles'));
  const text = new RichText();
  await readXml(
    ofType('sharedStrings'),
    {
      open: (name) => text.open(name),
      text: (piece) => text.add(piece),
      close: (name) => (name === 'si' ? workbook.strings.push(text.take()) : text.close(name)),
    },
    job.signal,
  );
  return workbook;
}

/** Gathers the runs of a string, without the reading aids that Japanese workbooks attach. */
export class RichText {
  #text = '';
  #inText = false;
  #inPhonetic = false;

  open(name: string): void {
    if (name === 'rPh') this.#inPhonetic = true;
    this.#inText = (name === 't' || name === 'v') && !this.#inPhonetic;
  }

  add(piece: string): void {
    if (this.#inText) this.#text += piece;
  }

  close(name: string): void {
    if (name === 'rPh') this.#inPhonetic = false;
    this.#inText = false;
  }

  take(): string {
    const text = this.#text;
    this.#text = '';
    if (text.length > LIMITS.rowCharacters) {
      throw overLimit(`A cell is longer than ${formatBytes(LIMITS.rowCharacters)}, which is the limit.`, 'Shorten it.');
    }
    return text.includes('_x')
      ? text.replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
      : text;
  }
}

type Part = (path: string) => Buffer | undefined;

/** A part is never unpacked beyond the size that it declares, so the declared sizes can be trusted. */
async function openArchive({ path, name, size }: LoadJob): Promise<Part> {
  const refuseAbove = (bytes: number): void => {
    if (bytes <= LIMITS.workbookBytes) return;
    throw overLimit(
      `${name} unpacks to more than ${formatBytes(LIMITS.workbookBytes)}, the limit for a workbook.`,
      'Save it as CSV.',
    );
  };
  refuseAbove(size);
  const archive = await readFile(path);
  const unzip = (filter: (file: { name: string; originalSize: number }) => boolean): Uint8Array[] => {
    try {
      return Object.values(unzipSync(archive, { filter }));
    } catch (error) {
      throw new XmlError((error as Error).message);
    }
  };
  let unpacked = 0;
  unzip(({ originalSize }) => {
    unpacked += originalSize;
    return false;
  });
  refuseAbove(unpacked);
  return (wanted) => {
    const [bytes] = unzip((file) => file.name.replaceAll('\\', '/').toLowerCase() === wanted.toLowerCase());
    return bytes && Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  };
}

async function targetsOf(part: Part, owner: string): Promise<{ id?: string; type: string; path: string }[]> {
  const folder = posix.dirname(owner);
  const targets: { id?: string; type: string; path: string }[] = [];
  await readXml(part(posix.join(folder, '_rels', `${posix.basename(owner)}.rels`)), {
    open(name, attributes) {
      const { Id: id, Type = '', Target = '' } = attributes();
      if (name === 'Relationship')
        targets.push({ id, type: posix.basename(Type), path: posix.resolve('/', folder, Target).slice(1) });
    },
  });
  return targets;
}

async function readFormats(styles: Buffer | undefined): Promise<CellFormat[]> {
  const codes = new Map<number, string>();
  const formats: CellFormat[] = [];
  let inCellFormats = false;
  await readXml(styles, {
    open(name, attributes, decode) {
      if (name === 'cellXfs') inCellFormats = true;
      if (name !== 'numFmt' && !(name === 'xf' && inCellFormats)) return;
      const { numFmtId, formatCode = '' } = attributes();
      const id = Number(numFmtId ?? 0);
      if (name === 'numFmt') codes.set(id, decode(formatCode));
      else formats.push(cellFormat(id, codes.get(id)));
    },
    close(name) {
      if (name === 'cellXfs') inCellFormats = false;
    },
  });
  return formats;
}

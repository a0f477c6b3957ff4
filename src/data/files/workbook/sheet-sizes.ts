import { readFile } from 'node:fs/promises';
import { Unzip, UnzipInflate, unzipSync } from 'fflate';

const SHEET = /worksheets\/[^/]+\.xml$/;
const HEAD_BYTES = 64 * 1024;
const STEP_BYTES = 4096;

/** Estimates a workbook's rows from the start of each sheet, without unpacking the rest. */
export async function sheetSizes(path: string): Promise<{ contentBytes: number; rows: number }> {
  const archive = await readFile(path);
  const sizes = new Map<string, number>();
  unzipSync(archive, { filter: ({ name, originalSize }) => !sizes.set(name, originalSize) });
  let rows = 0;
  for (const [name, size] of sizes) {
    if (!SHEET.test(name)) continue;
    const head = headOf(archive, name);
    rows += Math.max(0, Math.round(((head.match(/<(?:\w+:)?row[ >]/g)?.length ?? 0) * size) / (head.length || 1)) - 1);
  }
  return { contentBytes: [...sizes.values()].reduce((sum, size) => sum + size, 0), rows };
}

/** An entry's name first occurs in its local header, 30 bytes after that begins. */
function headOf(archive: Buffer, name: string): string {
  let head = '';
  let done = false;
  const unzip = new Unzip((file) => {
    if (file.name !== name) return;
    file.ondata = (error, bytes, final) => {
      done = final || error !== null;
      head += Buffer.from(bytes ?? []).toString('latin1');
    };
    file.start();
  });
  unzip.register(UnzipInflate);
  for (
    let at = Math.max(0, archive.indexOf(name) - 30);
    at < archive.length && !done && head.length < HEAD_BYTES;
    at += STEP_BYTES
  ) {
    unzip.push(archive.subarray(at, at + STEP_BYTES));
  }
  return head;
}

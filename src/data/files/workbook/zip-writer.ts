// Streams a zip archive. Node's own deflate is several times quicker than fflate's, and runs beside the caller.
import { promisify } from 'node:util';
import { constants, crc32, deflateRaw } from 'node:zlib';
import { Zip, type ZipInputFile } from 'fflate';

const DEFLATED = 8;
const deflate = promisify(deflateRaw);

/** A piece of the file `name`, whose pieces follow each other up to the one that `isLast`. */
export type ZipPiece = { name: string; bytes: Buffer; isLast: boolean };

export async function* zipBytes(pieces: AsyncIterable<ZipPiece>): AsyncGenerator<Uint8Array> {
  const ready: Uint8Array[] = [];
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    ready.push(bytes);
  });
  let file: ZipInputFile | undefined;
  let packing: Promise<void> | undefined;
  for await (const { name, bytes, isLast } of pieces) {
    await packing;
    if (file?.filename !== name) {
      file = { filename: name, compression: DEFLATED, size: 0, crc: 0 };
      zip.add(file);
    }
    packing = pack(file, bytes, isLast);
    // Its failure is met at the next await, unless the pieces fail first.
    packing.catch(() => {});
    yield* ready.splice(0);
  }
  await packing;
  zip.end();
  yield* ready;
}

/** Pieces that are deflated apart make one stream, as long as only the last is finished. */
async function pack(file: ZipInputFile, bytes: Buffer, isLast: boolean): Promise<void> {
  file.size += bytes.length;
  file.crc = crc32(bytes, file.crc);
  const finishFlush = isLast ? constants.Z_FINISH : constants.Z_SYNC_FLUSH;
  // With room for all its output, the work never waits for this thread.
  const chunkSize = bytes.length + constants.Z_DEFAULT_CHUNK;
  file.ondata?.(null, await deflate(bytes, { level: 1, finishFlush, chunkSize }), isLast);
}

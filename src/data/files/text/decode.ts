import { isUtf8 } from 'node:buffer';
import { closeSync, createReadStream, openSync, readSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { Problem } from '../../../protocol/problem.ts';
import { type ReadJob, reportReading, unreadable } from '../load-job.ts';

export const UTF8 = 'utf-8';

export type Decoder = { write(bytes: Buffer): string; end(): string | undefined };

const CHUNK_BYTES = 128 * 1024;
const PROGRESS_EVERY = 32;
/** chardet's confidence, out of 100, in text that has only a few damaged bytes. */
const SURE = 80;
/** What iconv-lite gives for bytes that an encoding leaves undefined. */
const NO_CHARACTER = /[\ufffd\u0080-\u009f\p{Co}]/u;

/** Reads at once: a sample takes some eighty small reads, which cost less than their trips to the thread pool. */
export async function readRange(path: string, start: number, length: number): Promise<Buffer> {
  const file = openSync(path, 'r');
  try {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(file, buffer, 0, length, start));
  } finally {
    closeSync(file);
  }
}

export async function isGzip(path: string): Promise<boolean> {
  return (await readRange(path, 0, 2)).toString('hex') === '1f8b';
}

/** The file's content, unpacked if it is gzip. */
export async function* readBytes(job: ReadJob): AsyncGenerator<Buffer> {
  const gunzip = (await isGzip(job.path))
    ? (await import('node:zlib')).createGunzip({ chunkSize: CHUNK_BYTES })
    : undefined;
  const file = createReadStream(job.path, { highWaterMark: CHUNK_BYTES });
  const stream = gunzip ? file.on('error', (error) => gunzip.destroy(error)).pipe(gunzip) : file;
  let chunks = 0;
  try {
    for await (const chunk of stream) {
      job.signal?.throwIfAborted();
      if (++chunks % PROGRESS_EVERY === 0) reportReading(job, file.bytesRead, job.size);
      yield chunk;
    }
  } catch (error) {
    if (!String((error as NodeJS.ErrnoException).code).startsWith('Z_')) throw error;
    throw unreadable(`${job.name} is a damaged or incomplete gzip file.`, 'Copy or download it again.');
  } finally {
    file.destroy();
  }
}

/** Valid UTF-8 is UTF-8. For anything else, chardet judges the first part that is not. */
export async function findEncoding(job: ReadJob): Promise<string> {
  if (job.options.encoding) return job.options.encoding.toLowerCase().replace(/^utf8$/, UTF8);
  let carried: Buffer = Buffer.alloc(0);
  for await (const chunk of readBytes(job)) {
    const bytes = Buffer.concat([carried, chunk]);
    // A character is never cut after an ASCII byte.
    const end = bytes.findLastIndex((byte) => byte < 0x80) + 1 || bytes.length;
    if (!isUtf8(bytes.subarray(0, end))) return detect(bytes);
    carried = bytes.subarray(end);
  }
  return isUtf8(carried) ? UTF8 : detect(carried);
}

/** The first in chardet's ranking that it is sure of, or that iconv-lite decodes without losing a character. */
async function detect(bytes: Buffer): Promise<string> {
  const [{ analyse }, { default: iconv }] = await Promise.all([import('chardet'), import('iconv-lite')]);
  // chardet withholds its verdict on a few characters, so a short file is shown to it several times over.
  const ranking = analyse(Buffer.alloc(bytes.length * Math.ceil(4096 / bytes.length), bytes));
  const decodes = (name: string): boolean =>
    iconv.encodingExists(name) && !NO_CHARACTER.test(iconv.getDecoder(name).write(bytes));
  const best = ranking.find(({ name, confidence }) => confidence >= SURE || decodes(name)) ?? ranking[0];
  return best?.name.toLowerCase() ?? UTF8;
}

export function encodingNotes({ options }: ReadJob, encoding: string): string[] {
  const certain = options.encoding || encoding.startsWith('utf-');
  return certain ? [] : [`Read the text as ${encoding}. If letters look wrong, set the encoding option.`];
}

/** The file's text in pieces, without its byte-order mark. */
export async function* readText(job: ReadJob, encoding: string): AsyncGenerator<string> {
  const decoder = await decoderFor(encoding);
  let first = true;
  for await (const bytes of readBytes(job)) {
    const text = decoder.write(bytes);
    if (first) refuseBinary(text, job.name);
    yield first ? text.replace(/^\ufeff+/, '') : text;
    first = false;
  }
  yield decoder.end() ?? '';
}

export async function decoderFor(encoding: string): Promise<Decoder> {
  if (encoding === UTF8) return new StringDecoder('utf8');
  const { default: iconv } = await import('iconv-lite');
  if (iconv.encodingExists(encoding)) return iconv.getDecoder(encoding);
  throw new Problem({
    code: 'bad_option',
    message: `There is no encoding "${encoding}".`,
    candidates: [UTF8, 'utf-16le', 'utf-16be', 'windows-1252', 'gbk', 'shift_jis'],
  });
}

function refuseBinary(text: string, name: string): void {
  const head = text.slice(0, 4096);
  // Tabs, line ends, escapes and the separator controls all occur in text.
  const isControl = (char: string): boolean => (char < '\t' && char !== '\x01') || (char > '\r' && char < '\x1a');
  const controls = [...head].filter((char) => isControl(char) || /\p{Co}|\p{Cs}/u.test(char)).length;
  if (controls <= 2 || controls * 50 < head.length) return;
  throw unreadable(
    `${name} is a binary file, not a table.`,
    'Save it as CSV, .xlsx, JSON or Parquet; if it is UTF-16 text, set the encoding option to utf-16le.',
  );
}

import { StringDecoder } from 'node:string_decoder';
import { setImmediate } from 'node:timers/promises';
import { Parser } from 'saxen';

export type Attributes = () => Record<string, string | undefined>;

/** Names come without their namespace prefix. Attribute values are as written: `decode` resolves their entities. */
export type XmlHandler = {
  open(name: string, attributes: Attributes, decode: (text: string) => string): void;
  text?(text: string): void;
  close?(name: string): void;
};

export class XmlError extends Error {}

const CHUNK_BYTES = 256 * 1024;

/** Parses piece by piece, and yields the bytes done after each, so that a large sheet blocks nothing. */
export async function* walkXml(bytes: Buffer, handler: XmlHandler): AsyncGenerator<number> {
  const local = (name: string): string => name.slice(name.indexOf(':') + 1);
  const parser = new Parser()
    .on('openTag', (name, attributes, decode) => handler.open(local(name), attributes, decode))
    .on('closeTag', (name) => handler.close?.(local(name)))
    .on('text', (text, decode) => handler.text?.(text.includes('&') ? decodeText(text, decode) : text))
    .on('cdata', (text) => handler.text?.(text))
    .on('error', (error) => {
      throw new XmlError(error.message);
    });
  const decoder = new StringDecoder('utf8');
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
    if (start) await setImmediate();
    const text = decoder.write(bytes.subarray(start, start + CHUNK_BYTES));
    parser.write(start ? text : text.replace(/^\ufeff/, ''));
    yield Math.min(bytes.length, start + CHUNK_BYTES);
  }
  parser.end();
}

export async function readXml(bytes: Buffer | undefined, handler: XmlHandler, signal?: AbortSignal): Promise<void> {
  if (bytes) for await (const _ of walkXml(bytes, handler)) signal?.throwIfAborted();
}

/** saxen cuts a character reference above U+FFFF, such as an emoji, to 16 bits. */
function decodeText(text: string, decode: (text: string) => string): string {
  return decode(
    text.replace(/&#(\d{5,6}|x[\da-f]{5});/gi, (_, code: string) => String.fromCodePoint(Number(`0${code}`))),
  );
}

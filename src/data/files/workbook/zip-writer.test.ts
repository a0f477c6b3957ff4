import { buffer } from 'node:stream/consumers';
import { strFromU8, unzipSync } from 'fflate';
import { expect, it } from 'vitest';
import { zipBytes } from './zip-writer.ts';

async function* piecesOf(files) {
  for (const [name, texts] of Object.entries(files))
    for (const [at, text] of texts.entries()) yield { name, bytes: Buffer.from(text), isLast: at === texts.length - 1 };
}

it('joins the pieces of each file, and gives it the checksum of the whole', async () => {
  const files = { long: ['é'.repeat(200_000), '', 'end'], empty: [''], check: ['1234', '56789', ''] };
  const archive = await buffer(zipBytes(piecesOf(files)));
  expect(Object.entries(unzipSync(archive)).map(([name, bytes]) => [name, strFromU8(bytes)])).toEqual(
    Object.entries(files).map(([name, texts]) => [name, texts.join('')]),
  );
  // The published CRC-32 of 123456789, which a directory entry holds 16 bytes in.
  expect(archive.readUInt32LE(archive.lastIndexOf('PK\x01\x02') + 16)).toBe(0xcbf43926);
});

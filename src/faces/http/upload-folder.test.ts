import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { openStore } from '../../store/store.ts';
import { UploadFolder } from './upload-folder.ts';

function setUp() {
  const home = mkdtempSync(join(tmpdir(), 'askwell-uploads-'));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const store = openStore(':memory:');
  return { home, store, uploads: new UploadFolder(home, store, 10) };
}

async function* chunks(...parts) {
  for (const part of parts) {
    if (part instanceof Error) throw part;
    yield Buffer.from(part);
  }
}

it.each([
  ['销售 2024 [final].csv', '销售 2024 [final].csv'],
  ['../../outside.csv', 'outside.csv'],
  ['C:\\Users\\me\\sales.csv', 'sales.csv'],
  ['a\0b\n<c>.csv', 'a_b _c_.csv'],
  ['..', '_'],
  ['folder/', '_'],
  [`${'数'.repeat(300)}.csv`, `${'数'.repeat(76)}.csv`],
])('keeps %j inside its own folder', async (given, kept) => {
  const { home, uploads } = setUp();
  const upload = await uploads.save('ann', given, chunks('a,b'));
  expect(upload).toMatchObject({ name: kept, bytes: 3 });
  expect(uploads.pathOf('ann', upload.id)).toBe(join(home, 'uploads', upload.id, kept));
  expect(readFileSync(uploads.pathOf('ann', upload.id), 'utf8')).toBe('a,b');
});

it.each([
  ['runs past the limit', ['123456', '789012'], /upload limit/],
  ['breaks off', ['123', new Error('aborted')], /aborted/],
])('keeps nothing of a file that %s', async (_, parts, error) => {
  const { home, uploads } = setUp();
  await expect(uploads.save('ann', 'a.csv', chunks(...parts))).rejects.toThrow(error);
  expect(readdirSync(home, { recursive: true })).toEqual(['transfers']);
});

it('sweeps only what is old and unused', async () => {
  const { store, uploads } = setUp();
  const used = await uploads.save('ann', 'used.csv', chunks('a'));
  const unused = await uploads.save('ann', 'unused.csv', chunks('a'));
  store.conversations.create('ann', 'c', [{ kind: 'upload', id: used.id }]);
  const paths = [uploads.pathOf('ann', used.id), dirname(uploads.pathOf('ann', unused.id)), await uploads.scratch()];
  await uploads.sweep('ann');
  expect(paths.map((path) => existsSync(path))).toEqual([true, true, true]);
  await uploads.sweep('ann', Date.now() + 2 * 86_400_000);
  expect(paths.map((path) => existsSync(path))).toEqual([true, false, false]);
});

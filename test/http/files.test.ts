import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { MAX_UPLOAD_BYTES } from '../../src/faces/http/limits.ts';
import { rowsOf, SALES } from '../command.ts';
import { startServer, type TestServer, TOKEN } from './server.ts';

let server: TestServer;
beforeAll(async () => {
  server = await startServer({ samples: true });
});
afterAll(() => server.close());

const transfers = () => readdirSync(join(server.home, 'transfers'));
const sourcesOf = (id) => server.json('GET', `sources?session_id=${id}`);
const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });

function beginUpload(bytes) {
  const headers = { Authorization: `Bearer ${TOKEN}`, 'Content-Length': bytes };
  const upload = request(`${server.origin}/api/v1/uploads?name=big.csv`, { method: 'POST', headers });
  upload.on('error', () => undefined).write('a,b\n');
  return upload;
}

it('offers three samples when it was given no data', async () => {
  const { samples } = await server.json('GET', 'server');
  const { catalog, suggestions } = await server.json('GET', 'sources');
  expect(samples).toEqual(['loan_applications', 'shop_orders', 'staff_pay']);
  expect(catalog.tables.map(({ name }) => name)).toEqual(expect.arrayContaining([...samples, 'loan_performance']));
  expect(suggestions).not.toEqual([]);
});

it('answers about an upload and not about the sample of the same name, also after a restart', async () => {
  const id = await server.upload('shop_orders.csv', 'region,revenue\nEurope,5\nAsia,7\n');
  expect(rowsOf(await server.ask('total revenue', id))).toEqual([[12]]);
  await server.restart();
  expect(rowsOf(await server.ask('total revenue in Asia', id))).toEqual([[7]]);
  expect(await server.json('GET', 'sessions?limit=1')).toMatchObject([
    { id, title: 'total revenue', sourceNames: ['shop_orders.csv'] },
  ]);
});

it('applies and forgets load options', async () => {
  const id = await server.upload('notes [1].csv', 'item,cost\nTea,2\nJam,999\nEgg,4\n');
  const [{ source }] = (await sourcesOf(id)).files;
  await server.call('PUT', '/api/v1/load-options', { source, options: { missing: ['999'] } });
  expect((await sourcesOf(id)).files[0].options).toEqual({ missing: ['999'] });
  expect(rowsOf(await server.ask('total cost', id))).toEqual([[6]]);
  await server.call('PUT', '/api/v1/load-options', { source, options: {} });
  expect(rowsOf(await server.ask('total cost', id))).toEqual([[1005]]);
});

it('describes a file that cannot be read, and never falls back on a sample', async () => {
  const id = await server.upload('empty.csv', '');
  expect(await sourcesOf(id)).toMatchObject({ files: [{ name: 'empty.csv' }], problem: { code: 'empty_file' } });
  expect((await server.ask('total revenue', id)).status).toBe('failed');
});

it('exports the whole table, not the preview, and keeps no copy', async () => {
  const id = await server.upload('sales.csv', SALES);
  const answer = await server.json('POST', 'chat', { text: 'total units by city', session_id: id, max_rows: 1 });
  const response = await server.call('GET', `/api/v1/sessions/${id}/answers/${answer.event_id}/export?format=json`);
  expect(rowsOf(answer)).toHaveLength(1);
  expect((await response.json()).map(Object.values).sort()).toEqual([
    ['Lima', 2],
    ['Oslo', 10],
    ['Pune', 4],
  ]);
  await eventually(() => expect(transfers()).toEqual([]));
});

it('exports a table that no SQL produced', async () => {
  const id = await server.upload('odd.csv', 'it\'s,"b ""c"""\n1,x\n2,y\n');
  const answer = await server.ask('what are the columns', id);
  const response = await server.call('GET', `/api/v1/sessions/${id}/answers/${answer.event_id}/export?format=json`);
  expect((await response.json()).map(Object.values)).toEqual(rowsOf(answer));
});

it('deletes an upload with the last conversation that uses it', async () => {
  const first = await server.upload('sales.csv', SALES);
  const { sources, files } = await sourcesOf(first);
  const { id: second } = await server.json('POST', 'sessions', { sources: [sources[0].ref] });
  expect((await server.json('DELETE', `uploads/${sources[0].ref.id}`)).code).toBe('upload_in_use');
  await server.call('DELETE', `/api/v1/sessions/${first}`);
  expect(rowsOf(await server.ask('total units', second))).toEqual([[16]]);
  await server.call('DELETE', `/api/v1/sessions/${second}`);
  expect(existsSync(files[0].source)).toBe(false);
});

it('keeps nothing of a cancelled upload', async () => {
  const upload = beginUpload(1_000_000);
  await eventually(() => expect(transfers()).toHaveLength(1));
  upload.destroy();
  await eventually(() => expect(transfers()).toEqual([]));
});

it('refuses a file past the limit before it arrives', async () => {
  const upload = beginUpload(MAX_UPLOAD_BYTES + 1);
  const [response] = await once(upload, 'response');
  upload.destroy();
  expect(response.statusCode).toBe(413);
});

import { once } from 'node:events';
import { expect, test } from 'vitest';
import { project, rowsOf } from './command.ts';

test('tokens are made, changed and revoked while the server runs, which stops cleanly', async () => {
  const { askwell, start } = project();
  const { child, finished } = start('serve', 'sales.csv', '--port', '0', '--no-open', '--json');
  const { url } = JSON.parse((await once(child.stdout, 'data'))[0]);
  const added = await askwell('tokens', 'add', 'ana', '--data', 'sales.csv', '--scope', 'city=Oslo');
  expect(added.stdout).toContain('ana can ask about sales (3 rows), where city=Oslo.');
  const [token] = /askwell_\S+/.exec(added.stdout);
  const ask = (text: string) =>
    fetch(new URL('/api/v1/chat', url), {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify({ text }),
    }).then((response) => response.json());
  expect(rowsOf(await ask('total units'))).toEqual([[10]]);

  await askwell('ask', 'zorbs means amount', '--data', 'sales.csv');
  expect((await askwell('share', 'lesson', 'zorbs', '--with', 'ana')).stdout).toContain('is shared with ana');
  await askwell('tokens', 'change', 'ana', '--all-rows');
  expect(rowsOf(await ask('total zorbs'))).toEqual([[82.75]]);
  await askwell('unshare', 'lesson', 'zorbs');
  expect((await ask('total zorbs')).status).not.toBe('answered');

  await askwell('tokens', 'revoke', 'ana');
  expect(await ask('total units')).toMatchObject({ code: 'unauthorized' });
  expect((await askwell('tokens', '--json')).json()).toMatchObject([{ name: 'ana', revoked: true, scope: null }]);
  expect((await askwell('tokens', 'remove', 'ana')).status).toBe(2);

  child.kill('SIGTERM');
  const { status, stderr } = await finished;
  const events = stderr
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line).event);
  expect([status, events[0], ...events.slice(-2)]).toEqual([0, 'started', 'stopping', 'stopped']);
  for (const secret of [token, new URL(url).searchParams.get('token')]) expect(stderr).not.toContain(secret);
});

test('a scope that hides a granted table, or every row, is pointed out', async () => {
  const { askwell } = project({ 'rates.csv': 'code,rate\nEUR,1.1\nGBP,1.3\n' });
  const added = await askwell(
    'tokens',
    'add',
    'bo',
    '--data',
    'sales.csv',
    '--data',
    'rates.csv',
    '--scope',
    'city=Oslo',
  );
  expect(added.stdout).toContain('The scope hides rates:');
  const changed = await askwell('tokens', 'change', 'bo', '--data', 'sales.csv', '--scope', 'city=Olso');
  expect(changed.stdout).toContain('No row is in the scope.');
  expect(changed.stdout).not.toContain('hides');
});

import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { project } from './command.ts';

/** An installation that no build has left compiled code in. */
function installation() {
  const { path } = project();
  for (const file of ['bin', 'package.json', 'dist/cli.cjs', 'dist/engine-process.cjs'])
    cpSync(file, path(file), { recursive: true });
  symlinkSync(resolve('node_modules'), path('node_modules'), 'junction');
  const env = { PATH: process.env.PATH, ASKWELL_HOME: path('.home') };
  const run = (args, flags = []) =>
    execFileSync(process.execPath, [...flags, 'bin/askwell.js', ...args], { cwd: path('.'), env, encoding: 'utf8' });
  const caches = () => {
    const folder = `dist/${readdirSync(path('dist')).find((name) => name.endsWith('.cache'))}`;
    return readdirSync(path(folder)).map((name) => path(`${folder}/${name}`));
  };
  return { run, caches, written: () => Math.max(...caches().map((cache) => statSync(cache).mtimeMs)) };
}

const ASK = ['ask', 'total amount', '--data', 'sales.csv'];

test('compiled code is saved at the first use of a feature, and only then', () => {
  const { run, caches, written } = installation();
  run(['--help']);
  const forHelp = caches().length;
  run(ASK);
  expect(caches().length).toBeGreaterThan(forHelp);
  const afterAsking = written();
  expect(run(ASK)).toContain('82.75');
  expect(written()).toBe(afterAsking);
});

test('compiled code that is cut short, or is for other flags, is replaced', () => {
  const { run, caches, written } = installation();
  run(ASK, ['--no-opt']);
  for (const spoil of [() => {}, (cache) => truncateSync(cache, statSync(cache).size >> 1)]) {
    caches().forEach(spoil);
    const spoilt = written();
    expect(run(ASK)).toContain('82.75');
    const replaced = written();
    expect(replaced).toBeGreaterThan(spoilt);
    run(ASK);
    expect(written()).toBe(replaced);
  }
});

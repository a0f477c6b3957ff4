import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

const BIN = fileURLToPath(new URL('../bin/askwell.js', import.meta.url));

export const SALES = `day,city,item,units,amount
2024-01-05,Oslo,Tea,2,10.5
2024-01-20,Lima,Coffee,1,4
2024-02-03,Oslo,Coffee,3,12
2024-02-17,Pune,Tea,4,21
2024-03-09,Lima,Tea,1,5.25
2024-03-30,Oslo,Cocoa,5,30
`;

export type Finished = {
  status: number | null;
  stdout: string;
  stderr: string;
  json: () => ReturnType<typeof JSON.parse>[];
};

/** A working folder with these files and `sales.csv`, and a home of its own, in which to run the built command. */
export function project(files: Record<string, string | Uint8Array> = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'askwell-test-')));
  const children: ChildProcessWithoutNullStreams[] = [];
  onTestFinished(() => {
    for (const child of children) child.kill('SIGKILL');
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  });
  const path = (name: string): string => join(folder, name);
  for (const [name, content] of Object.entries({ 'sales.csv': SALES, ...files })) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  }

  function start(...args: string[]): { child: ChildProcessWithoutNullStreams; finished: Promise<Finished> } {
    const env = { PATH: process.env.PATH, ASKWELL_HOME: path('.home') };
    const child = spawn(process.execPath, [BIN, ...args], { cwd: folder, env });
    children.push(child);
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].setEncoding('utf8').on('data', (text) => {
        output[stream] += text;
      });
    }
    const json = () =>
      output.stdout
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line));
    return { child, finished: once(child, 'close').then(([status]) => ({ status, ...output, json })) };
  }

  return { path, start, askwell: (...args: string[]) => start(...args).finished };
}

export function jsonLines(...values: unknown[]): string {
  return values.map((value) => `${JSON.stringify(value)}\n`).join('');
}

export function rowsOf(answer: { artifacts: { kind: string; rows?: unknown[][] }[] }): unknown[][] | undefined {
  return answer.artifacts.find(({ kind }) => kind === 'table')?.rows;
}

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';
import type { Cell } from '../protocol/answer.ts';
import type { Table } from '../protocol/catalog.ts';
import type { LoadOptions } from '../protocol/load-options.ts';
import { createDataLayer } from './data-layer.ts';
import { replanning } from './replanning.ts';
import { quoteName } from './sql-text.ts';
import type { DataLayer, Workspace } from './workspace.ts';

type Content = string | Uint8Array;

/** `cells` starts with the column names. */
export type Loaded = { table: Table; cells: Cell[][]; notes: string };

export type TestData = {
  data: DataLayer;
  home: string;
  /** Writes the files into a new folder, and returns that. */
  write(files: Record<string, Content>): string;
  open(files: Record<string, Content>, options?: LoadOptions): Promise<Workspace>;
  load(content: Content, options?: LoadOptions, name?: string): Promise<Loaded>;
};

/** A data layer and scratch files for one test file, removed after it. */
export function testData(cacheBytes?: number): TestData {
  const root = mkdtempSync(join(tmpdir(), 'askwell-data-'));
  const home = join(root, 'home');
  const data = createDataLayer({ home, cacheBytes });
  afterAll(async () => {
    await data.close();
    rmSync(root, { recursive: true, force: true });
  });
  const write: TestData['write'] = (files) => {
    const folder = mkdtempSync(join(root, 'files-'));
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
    }
    return folder;
  };
  const open: TestData['open'] = (files, options) => {
    const folder = write(files);
    return data.open(Object.keys(files).map((name) => ({ location: join(folder, name), options })));
  };
  return {
    data,
    home,
    write,
    open,
    load: async (content, options, name = 't.csv') => contentOf(await open({ [name]: content }, options)),
  };
}

export async function contentOf(workspace: Workspace, index = 0): Promise<Loaded> {
  const tableNow = (): Table => workspace.catalog.tables[index] as Table;
  const rows = await rowsOf(workspace, `FROM ${quoteName(tableNow().name)}`);
  const table = tableNow();
  return { table, cells: [table.columns.map(({ name }) => name), ...rows], notes: table.notes.join(' ') };
}

export async function rowsOf(workspace: Workspace, sql: string): Promise<Cell[][]> {
  return (await replanning(() => workspace.query(sql, { maxRows: 1_000_000 }))).rows;
}

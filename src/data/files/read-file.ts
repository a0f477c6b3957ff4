import type { Profile } from '../cache/profile.ts';
import { shownList } from '../values/text.ts';
import { fileFormat } from './file-format.ts';
import type { LoadJob } from './load-job.ts';

/** Text of this size is first tried from a sample, with the engine doing the reading. */
const LARGE_BYTES = 4 * 2 ** 20;

/** Profiles a file, and puts into the job's folder whatever the engine needs to query it. */
export async function readFile(job: LoadJob): Promise<Profile> {
  const profile = await readFormat(job);
  const names = new Set(profile.tables.flatMap(({ columns }) => columns.map(({ name }) => name.toLowerCase())));
  const unknown = Object.keys(job.options.types ?? {}).filter((name) => !names.has(name.toLowerCase()));
  if (unknown.length)
    profile.tables[0]?.notes.push(`The types option names ${shownList(unknown)}, but ${job.name} has no such column.`);
  return profile;
}

async function readFormat(job: LoadJob): Promise<Profile> {
  switch (await fileFormat(job.path, job.name)) {
    case 'sqlite':
      return (await import('./sqlite/read-sqlite.ts')).readSqlite(job);
    case 'duckdb':
      return (await import('./read-typed.ts')).readDuckdb(job);
    case 'parquet':
      return (await import('./read-typed.ts')).readParquet(job);
    case 'workbook':
      return (await import('./workbook/read-workbook.ts')).readWorkbook(job);
    case 'json':
      return (await import('./json/read-json.ts')).readJson(job);
    case 'text': {
      const large = job.size > (/\.gz$/i.test(job.name) ? LARGE_BYTES / 4 : LARGE_BYTES);
      const sampled = large && (await (await import('./text/sample-text.ts')).sampleLargeText(job));
      return sampled ? { tables: [sampled] } : readEveryRow(job);
    }
  }
}

export async function readEveryRow(job: LoadJob): Promise<Profile> {
  return { tables: await (await import('./text/read-text-table.ts')).readTextTable(job) };
}

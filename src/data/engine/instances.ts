import { randomUUID } from 'node:crypto';
import { availableParallelism, totalmem } from 'node:os';
import { join, sep } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { quoteText } from '../sql-text.ts';
import type { EngineSettings } from './messages.ts';

const MB = 2 ** 20;

/** Work beyond these budgets spills to disk, so memory stays flat however large the file is. */
const QUERY_MEMORY = 900 * MB;
const LOAD_MEMORY = 600 * MB;
const MEMORY_PER_THREAD = 128 * MB;

function options(memory: number, spill: string, disabled: string[] = []): Record<string, string> {
  const available = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  const budget = Math.min(Math.max(memory, availableParallelism() * MEMORY_PER_THREAD), available / 2);
  return {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    // It would apply a query's cast to a CSV's text instead of to the typed value.
    disabled_optimizers: ['type_pushdown', ...disabled].join(','),
    enable_external_file_cache: 'false',
    memory_limit: `${Math.floor(budget / MB)}MiB`,
    temp_directory: spill,
  };
}

/** Reads the user's files. Only SQL that the loader wrote runs here. */
export function openTrusted({ spillFolder }: EngineSettings): Promise<DuckDBInstance> {
  // `in_clause` makes a join of a long list, and a copy that keeps its rows' order then runs on one thread.
  return DuckDBInstance.create(':memory:', options(LOAD_MEMORY, `${spillFolder}-load`, ['in_clause']));
}

/**
 * Reaches the cache and nothing else. A user's DuckDB file opens this way too, since its views are SQL,
 * but reaches only `into`: the cache holds other people's rows.
 */
export async function openLocked(settings: EngineSettings, database?: string, into?: string): Promise<DuckDBInstance> {
  const folder = database ? into : settings.cacheFolder;
  const instance = await DuckDBInstance.create(database ?? ':memory:', {
    ...options(QUERY_MEMORY, `${settings.spillFolder}-${database ? randomUUID() : 'query'}`),
    ...(database && { access_mode: 'READ_ONLY' }),
  });
  const connection = await instance.connect();
  await connection.run(`
    SET GLOBAL parquet_metadata_cache = true;
    SET allowed_directories = [${folder ? quoteText(join(folder, sep)) : ''}];
    SET enable_external_access = false;
    SET lock_configuration = true`);
  connection.closeSync();
  return instance;
}

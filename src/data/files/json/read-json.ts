import { isObject } from '../../../protocol/json.ts';
import type { Profile, StoredTable } from '../../cache/profile.ts';
import { type RawCell, shownList } from '../../values/text.ts';
import { importGrid } from '../grid/import-grid.ts';
import { importRows } from '../import-rows.ts';
import { emptyFile, type LoadJob, type Row, unreadable } from '../load-job.ts';
import { encodingNotes, findEncoding, readText } from '../text/decode.ts';
import { cellOf, Flattener, type JsonObject } from './flatten.ts';
import { RecordSplitter } from './json-records.ts';

type Items = () => AsyncIterable<unknown[]>;

const BATCH = 2000;

export async function readJson(job: LoadJob): Promise<Profile> {
  const encoding = await findEncoding(job);
  let splitter = new RecordSplitter(job.name);
  async function* items(): AsyncGenerator<unknown[]> {
    splitter = new RecordSplitter(job.name);
    for await (const text of readText(job, encoding)) yield splitter.push(text);
    yield splitter.push('', true);
  }
  const head: unknown[] = [];
  for await (const batch of items()) if (head.push(...batch.slice(0, 2)) > 1) break;
  const [first] = head;
  if (!head.length) throw emptyFile(job.name);
  const isDocument = head.length === 1 && !splitter.inArray && !/\.(jsonl|ndjson)(\.gz)?$/i.test(job.name);
  if (isDocument && !isObject(first))
    throw unreadable(`${job.name} holds a single value, not a table.`, 'Save a list of records.');
  const tables = isDocument ? await importDocument(first as JsonObject, job) : await importItems(items, first, job);
  if (!tables[0]?.columns.length) throw emptyFile(job.name, 'holds only empty records');
  return { tables: tables.map((table) => ({ ...table, notes: [...encodingNotes(job, encoding), ...table.notes] })) };
}

/** One object: a wrapper around lists of records, a table in one of pandas' layouts, or a single record. */
async function importDocument(document: JsonObject, job: LoadJob): Promise<StoredTable[]> {
  const importList = (list: unknown[], own = job): Promise<StoredTable[]> => importItems(itemsOf(list), list[0], own);
  const { columns, data = document.rows } = document;
  if (Array.isArray(columns) && Array.isArray(data) && data.every(Array.isArray)) {
    const header = columns.map((column) => (isObject(column) ? column.name : column));
    return importList([header, ...data], { ...job, options: { ...job.options, skip_rows: 0, header_rows: 1 } });
  }
  const keyed = keyedRecords(document);
  const lists = keyed ? [['', keyed] as const] : recordLists(document, '');
  if (!lists.length) return importList([document]);
  const tables: StoredTable[] = [];
  for (const [label, list] of lists) {
    tables.push(
      ...(await importList(list))
        .filter((table) => table.columns.length)
        .map((table) => (lists.length > 1 ? { ...table, label } : table)),
    );
  }
  const left = Object.keys(document).filter(
    (key) => !keyed && !lists.some(([label]) => label === key || label.startsWith(`${key}_`)),
  );
  if (left.length)
    tables[0]?.notes.unshift(
      `Read the records under ${shownList(lists.map(([label]) => label))}, and left out ${shownList(left)}.`,
    );
  return tables;
}

function recordLists(object: JsonObject, prefix: string, depth = 0): (readonly [label: string, list: unknown[]])[] {
  return Object.entries(object).flatMap(([key, value]) => {
    if (isObject(value)) return depth < 3 && key !== 'schema' ? recordLists(value, `${prefix}${key}_`, depth + 1) : [];
    const isList = Array.isArray(value) && (isObject(value[0]) || Array.isArray(value[0]));
    return isList ? [[prefix + key, value] as const] : [];
  });
}

/** `{"a": [1, 2], "b": [3, 4]}`, `{"a": {"0": 1}, "b": {"0": 3}}`, or records under their ids. */
function keyedRecords(document: JsonObject): JsonObject[] | undefined {
  const entries = Object.entries(document);
  if (entries.some(([, value]) => typeof value !== 'object' || value === null)) return undefined;
  const parts = entries as [string, JsonObject][];
  const keys = Object.keys(parts[0]?.[1] ?? {});
  const flat = parts.every(([, part]) =>
    Object.values(part).every((value) => typeof value !== 'object' || value === null),
  );
  if (
    flat &&
    keys.length &&
    keys.every((key) => /^\d+$/.test(key)) &&
    parts.every(([, part]) => Object.keys(part).length === keys.length)
  ) {
    return keys.map((key) => Object.fromEntries(parts.map(([name, part]) => [name, part[key]])));
  }
  const alike = parts.length > 1 && parts.every(([, part]) => isObject(part) && keys.some((key) => key in part));
  return alike ? parts.map(([key, part]) => ({ ['key' in part ? '_key' : 'key']: key, ...part })) : undefined;
}

function itemsOf(list: unknown[]): Items {
  return async function* () {
    for (let start = 0; start < list.length; start += BATCH) yield list.slice(start, start + BATCH);
  };
}

async function importItems(items: Items, first: unknown, job: LoadJob): Promise<StoredTable[]> {
  const rowsBy = (toCells: (value: unknown) => RawCell[]) =>
    async function* (): AsyncGenerator<Row[]> {
      let line = 0;
      for await (const batch of items()) yield batch.map((value) => ({ line: ++line, cells: toCells(value) }));
    };
  if (Array.isArray(first))
    return importGrid({ name: job.name, rows: rowsBy((value) => [value].flat().map(cellOf)) }, job);

  const flattener = new Flattener(job.name);
  const { names } = flattener;
  const rows = rowsBy((value) => flattener.cellsOf(value));
  const table = await importRows({ names, rows, delimiter: ',' }, job);
  // `"user": null` in one record is no column beside the `user.city` of the others.
  const columns = table.columns.filter(
    ({ name, stats }) => stats.present || !stats.exact || !names.some((other) => other.startsWith(`${name}.`)),
  );
  return [{ ...table, columns }];
}

import { isObject } from '../../../protocol/json.ts';
import { checkColumnCount } from '../../limits.ts';
import { cleanCell, type RawCell } from '../../values/text.ts';

export type JsonObject = Record<string, unknown>;

/** A key at one place in the records. `next` is the key that last followed it, and `first` the one that last began its object. */
type Key = { key: string; name: string; column: number; keys: Map<string, Key>; next?: Key; first?: Key };

const DEEPEST = 20;

/** Turns records into rows. Nested objects give dotted names, and the columns are in order of first appearance. */
export class Flattener {
  readonly names: string[] = [];
  readonly #columns = new Map<string, number>();
  readonly #root = newKey('', '');
  readonly #fileName: string;

  constructor(fileName: string) {
    this.#fileName = fileName;
  }

  cellsOf(value: unknown): RawCell[] {
    const cells: RawCell[] = Array(this.names.length).fill(null);
    this.#flatten(isObject(value) ? value : value === null ? {} : { value }, this.#root, cells, 0);
    return cells;
  }

  #flatten(record: JsonObject, parent: Key, cells: RawCell[], depth: number): void {
    let previous: Key | undefined;
    for (const key in record) {
      // Records mostly repeat their keys in order, which spares looking them up.
      let own = previous ? previous.next : parent.first;
      if (own?.key !== key) {
        own = parent.keys.get(key) ?? newKey(key, depth ? `${parent.name}.${key}` : key);
        parent.keys.set(key, own);
        if (previous) previous.next = own;
        else parent.first = own;
      }
      previous = own;
      const value = record[key];
      if (isObject(value) && depth < DEEPEST) this.#flatten(value, own, cells, depth + 1);
      else {
        if (own.column < 0) own.column = this.#columnOf(own.name);
        cells[own.column] = cellOf(value);
      }
    }
  }

  /** `{"a.b": 1}` and `{"a": {"b": 1}}` share a column. */
  #columnOf(name: string): number {
    const column = this.#columns.get(name) ?? this.names.push(String(cleanCell(name) ?? '')) - 1;
    checkColumnCount(this.names.length, this.#fileName);
    this.#columns.set(name, column);
    return column;
  }
}

function newKey(key: string, name: string): Key {
  return { key, name, column: -1, keys: new Map(), next: undefined, first: undefined };
}

/** A list stays in its cell as JSON text. */
export function cellOf(value: unknown): RawCell {
  if (typeof value === 'number' || value === null) return value;
  if (typeof value === 'boolean') return value ? 'true' : 'false';
  return typeof value === 'string' ? cleanCell(value) : JSON.stringify(value);
}

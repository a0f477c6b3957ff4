/** Mixes two integers into a well-spread unsigned 32-bit one. Unlike a stream, it needs no agreement between threads. */
export function hashPair(seed: number, value: number): number {
  let hash = Math.imul(seed ^ (seed >>> 15), 0x9e3779b1) + value + 0x7f4a7c15;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}

export function indexesUpTo(count: number): Int32Array {
  const indexes = new Int32Array(count);
  for (let at = 0; at < count; at++) indexes[at] = at;
  return indexes;
}

/** As `filter`, which on a typed array is several times slower. */
export function rowsWhere(rows: Int32Array, isWanted: (row: number) => boolean): Int32Array {
  const wanted = new Int32Array(rows.length);
  let count = 0;
  for (let at = 0; at < rows.length; at++) if (isWanted(rows[at] as number)) wanted[count++] = rows[at] as number;
  return wanted.slice(0, count);
}

/** At most `count` of the items, in a random order that the seed fixes. */
export function drawn(items: Int32Array, count: number, seed: number): Int32Array {
  const order = items.slice();
  const taken = Math.min(count, order.length);
  for (let at = 0; at < taken; at++) {
    const other = at + (hashPair(seed, at) % (order.length - at));
    const item = order[other] as number;
    order[other] = order[at] as number;
    order[at] = item;
  }
  return order.slice(0, taken);
}

export const NONE = -1;

const FIRST_ROOM = 1024;

/**
 * Lists of steps, written one list after another. In each, both key and worth rise: a step is kept only while no other
 * has a key as low and a worth as high. A step is known by its place, which is fixed once its list is closed.
 */
export class Frontiers {
  /** Infinite keys stand at both ends of each list, so a walk needs no other check. */
  private keys: Float64Array = new Float64Array(FIRST_ROOM);
  private worths: Float64Array = new Float64Array(FIRST_ROOM);
  private sources: Float64Array = new Float64Array(FIRST_ROOM);
  /** Where each list was last read. The next key is seldom far off, so walking from there beats halving. */
  private readonly cursors: Int32Array;
  private open = -1;
  private end = -1;

  constructor(lists: number) {
    this.cursors = new Int32Array(lists + 1);
    this.next();
  }

  worthOf(step: number): number {
    return this.worths[step] as number;
  }

  /** The step that this one was built on. */
  before(step: number): number {
    return this.sources[step] as number;
  }

  listOf(step: number): number {
    return this.keys.subarray(0, step).reduce((ended, key) => ended + Number(key === Number.POSITIVE_INFINITY), 0);
  }

  /** The worthiest step of a list among those whose key is below `key`. */
  bestBelow(list: number, key: number): number {
    const place = this.lastBelow(list, key);
    return this.keys[place] === Number.NEGATIVE_INFINITY ? NONE : place;
  }

  offer(key: number, worth: number, from: number): void {
    const place = this.lastBelow(this.open, key) + 1;
    if (this.worthOf(this.keys[place] === key ? place : place - 1) < worth) this.insert(place, key, worth, from);
  }

  /** Closes the open list, and opens another. */
  next(): void {
    this.cursors[++this.open] = this.end + 1;
    this.end += 2;
    this.makeRoom();
    this.keys[this.end - 1] = this.worths[this.end - 1] = Number.NEGATIVE_INFINITY;
    this.keys[this.end] = this.worths[this.end] = Number.POSITIVE_INFINITY;
  }

  private lastBelow(list: number, key: number): number {
    const { keys, cursors } = this;
    let place = cursors[list] as number;
    while ((keys[place] as number) >= key) place--;
    while ((keys[place + 1] as number) < key) place++;
    cursors[list] = place;
    return place;
  }

  private insert(place: number, key: number, worth: number, from: number): void {
    this.makeRoom();
    const { keys, worths, sources, end } = this;
    let kept = place;
    while ((worths[kept] as number) <= worth) kept++;
    const shift = place + 1 - kept;
    if (shift > 0) for (let at = end; at >= kept; at--) this.move(at, shift);
    if (shift < 0) for (let at = kept; at <= end; at++) this.move(at, shift);
    this.end += shift;
    keys[place] = key;
    worths[place] = worth;
    sources[place] = from;
  }

  private move(at: number, shift: number): void {
    this.keys[at + shift] = this.keys[at] as number;
    this.worths[at + shift] = this.worths[at] as number;
    this.sources[at + shift] = this.sources[at] as number;
  }

  private makeRoom(): void {
    if (this.end + 1 < this.keys.length) return;
    this.keys = doubled(this.keys);
    this.worths = doubled(this.worths);
    this.sources = doubled(this.sources);
  }
}

function doubled(values: Float64Array): Float64Array {
  const larger = new Float64Array(2 * values.length);
  larger.set(values);
  return larger;
}

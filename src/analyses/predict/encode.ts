import { MS_PER_DAY, type Vector } from '../../data/vectors.ts';
import { sharedNumbers } from '../../numerics/learning/examples.ts';
import { MAX_BINS } from '../../numerics/trees/bins.ts';
import type { ModelInput } from '../score/scorer.ts';

/** A date is also read by where it falls in the year, the week and the day. */
const DATE_PARTS = {
  month: { levels: 12, of: (days: number) => new Date(days * MS_PER_DAY).getUTCMonth() },
  // 1 January 1970 was a Thursday, and Monday is 0.
  weekday: { levels: 7, of: (days: number) => (((Math.floor(days) + 3) % 7) + 7) % 7 },
  hour: { levels: 24, of: (days: number) => Math.floor((days - Math.floor(days)) * 24 + 1e-9) % 24 },
};

export type DatePart = keyof typeof DATE_PARTS;

/** A column that the model reads. With `labels` it is a category, whatever its type; else `range` is what training saw. */
export type Input = ModelInput & { range?: [low: number, high: number]; parts?: DatePart[] };

/** The label of each code, and each row's code or -1. Numbers are labelled by their digits. */
export function codedOf(vector: Vector): { codes: Int32Array; labels: string[] } {
  if ('codes' in vector) return vector;
  const known = new Map<number, number>();
  const codes = new Int32Array(vector.values.length);
  for (let row = 0; row < codes.length; row++) {
    const value = vector.values[row] as number;
    codes[row] = known.get(value) ?? (Number.isFinite(value) ? known.set(value, known.size).size - 1 : -1);
  }
  const label = (value: number): string => String(vector.type === 'boolean' ? value === 1 : value);
  return { codes, labels: [...known.keys()].map(label) };
}

export function countCodes({ codes, labels }: { codes: Int32Array; labels: string[] }): Int32Array {
  const counts = new Int32Array(labels.length);
  for (let row = 0; row < codes.length; row++)
    if ((codes[row] as number) >= 0) (counts[codes[row] as number] as number)++;
  return counts;
}

/** An input's values as numbers: a category by its place in `labels`. What is missing, infinite or unknown is NaN. */
export function encodeInput({ labels }: Input, vector: Vector): Float64Array {
  if (labels) {
    const coded = codedOf(vector);
    const placeOf = new Map(labels.map((label, place) => [label, place]));
    const places = Float64Array.from(coded.labels, (label) => placeOf.get(label) ?? Number.NaN);
    const encoded = sharedNumbers(coded.codes.length);
    for (let row = 0; row < encoded.length; row++) encoded[row] = places[coded.codes[row] as number] ?? Number.NaN;
    return encoded;
  }
  if ('codes' in vector) return sharedNumbers(vector.codes.length).fill(Number.NaN);
  const { values } = vector;
  const encoded = sharedNumbers(values.length);
  for (let row = 0; row < values.length; row++)
    encoded[row] = Number.isFinite(values[row]) ? (values[row] as number) : Number.NaN;
  return encoded;
}

/** The most values of a category that a model tells apart. */
export const MAX_LABELS = 8 * MAX_BINS;

/** One way of reading an input. A category has `levels`. */
export type Feature = { levels?: number; part?: DatePart; firstLabel?: number };

/** The input itself comes first. A category with more labels than a feature has bins is spread over several. */
export function featuresOf({ labels, parts = [] }: Input): Feature[] {
  if (!labels) return [{}, ...parts.map((part) => ({ part, levels: DATE_PARTS[part].levels }))];
  return Array.from({ length: Math.ceil(labels.length / MAX_BINS) }, (_, at) => ({
    firstLabel: at * MAX_BINS,
    levels: Math.min(MAX_BINS, labels.length - at * MAX_BINS),
  }));
}

export function featureColumns(input: Input, values: Float64Array): Float64Array[] {
  return featuresOf(input).map(({ part, firstLabel = 0 }, at) => {
    if (at === 0) return values;
    const read = part ? DATE_PARTS[part].of : (code: number) => (code >= firstLabel ? code - firstLabel : Number.NaN);
    const column = sharedNumbers(values.length);
    for (let row = 0; row < values.length; row++) column[row] = read(values[row] as number);
    return column;
  });
}

/** For each input, the indexes of its features. */
export function featureGroups(inputs: Input[]): number[][] {
  let next = 0;
  return inputs.map((input) => featuresOf(input).map(() => next++));
}

import type { Vector } from '../../data/vectors.ts';
import { spreadOf } from '../../numerics/learning/examples.ts';
import { indexesUpTo, rowsWhere } from '../../numerics/seeded.ts';
import { pickValues } from '../../numerics/trees/boost.ts';
import type { Objective } from '../../numerics/trees/objective.ts';
import type { Scalar } from '../../protocol/catalog.ts';
import { codedOf, countCodes, encodeInput } from './encode.ts';

export const MIN_ROWS = 30;
export const MIN_CLASS_ROWS = 5;
export const MAX_CLASSES = 50;

export type TargetRequest = {
  /** Whether numbers are codes of classes. Two distinct ones always are, unless this is false. */
  asClasses?: boolean;
  /** The class that the caller named as the event, and the one that the column's spelling suggests. */
  event?: Scalar;
  yes?: Scalar;
};

/** Why nothing can be learned. */
export type Obstacle =
  | { kind: 'emptyTarget' | 'noInputs' }
  | { kind: 'constantTarget'; value: Scalar }
  | { kind: 'fewRows' | 'fewDistinctRows' | 'manyClasses'; count: number }
  | { kind: 'rareClass'; value: Scalar; count: number }
  | { kind: 'unknownEvent'; values: Scalar[] };

export type Target = {
  /** The rows that have a usable target, and that target. */
  rows: Int32Array;
  values: Float64Array;
  objective: Objective;
  /** Of two, the second is the event. When one of several was named, the first is null and stands for the others. */
  classes?: (Scalar | null)[];
  missing: number;
  rare: { classes: Scalar[]; rows: number };
};

const EVENT_WORDS = /^(bad|default(ed)?|churn(ed)?|fraud(ulent)?|positive|malignant|spam|坏|违约|逾期|流失)$/i;

export function readTarget(vector: Vector, request: TargetRequest): Target | Obstacle {
  const numbers = 'values' in vector ? encodeInput(vector, vector) : undefined;
  const isAmount =
    request.asClasses === false || (!request.asClasses && request.event === undefined && hasThree(numbers));
  return numbers && isAmount && vector.type !== 'boolean' ? readAmounts(numbers) : readClasses(vector, request);
}

function hasThree(numbers: Float64Array | undefined): boolean {
  const seen = new Set<number>();
  return !!numbers?.some((value) => !Number.isNaN(value) && seen.add(value).size > 2);
}

function presentRows(values: Float64Array): Pick<Target, 'rows' | 'values'> {
  const rows = rowsWhere(indexesUpTo(values.length), (row) => !Number.isNaN(values[row]));
  return { rows, values: pickValues(values, rows) };
}

function readAmounts(numbers: Float64Array): Target | Obstacle {
  const { rows, values } = presentRows(numbers);
  if (!rows.length) return { kind: 'emptyTarget' };
  const scale = Math.sqrt(spreadOf(values));
  if (!scale) return { kind: 'constantTarget', value: values[0] as number };
  if (rows.length < MIN_ROWS) return { kind: 'fewRows', count: rows.length };
  return { rows, values, objective: { scale }, missing: numbers.length - rows.length, rare: { classes: [], rows: 0 } };
}

function readClasses(vector: Vector, request: TargetRequest): Target | Obstacle {
  const coded = codedOf(vector);
  const counts = countCodes(coded);
  const typed = (label: string): Scalar =>
    'codes' in vector ? label : vector.type === 'boolean' ? label === 'true' : Number(label);
  const all = coded.labels
    .map((label, code) => ({ label, value: typed(label), count: counts[code] as number }))
    .sort((a, b) => (a.value < b.value ? -1 : 1));
  const present = all.reduce((sum, { count }) => sum + count, 0);
  const [first, second] = all;
  if (!first) return { kind: 'emptyTarget' };
  if (present < MIN_ROWS && (second || present === 1)) return { kind: 'fewRows', count: present };
  if (!second) return { kind: 'constantTarget', value: first.value };
  const missing = coded.codes.length - present;

  if (request.event !== undefined) {
    const event = all.find(({ label }) => label === String(request.event)) ?? all.find(spelledLike(request.event));
    if (!event) return { kind: 'unknownEvent', values: all.slice(0, MAX_CLASSES).map(({ value }) => value) };
    const other = all.length === 2 ? (event === first ? second : first).value : null;
    const fewer = Math.min(event.count, present - event.count);
    if (fewer < MIN_CLASS_ROWS)
      return { kind: 'rareClass', value: fewer === event.count ? event.value : (other ?? first.value), count: fewer };
    const places = encodeInput({ ...vector, labels: coded.labels }, vector);
    const code = coded.labels.indexOf(event.label);
    const known = presentRows(places.map((place) => (Number.isNaN(place) ? place : Number(place === code))));
    return {
      ...known,
      objective: { classes: 2 },
      classes: [other, event.value],
      missing,
      rare: { classes: [], rows: 0 },
    };
  }

  const kept = all.filter(({ count }) => count >= MIN_CLASS_ROWS);
  const rare = all.filter(({ count }) => count < MIN_CLASS_ROWS);
  const rareRows = rare.reduce((sum, { count }) => sum + count, 0);
  if (kept.length > MAX_CLASSES || (all.length > 2 && rareRows > present / 4))
    return { kind: 'manyClasses', count: all.length };
  if (kept.length < 2) return { kind: 'rareClass', value: (rare[0] as Class).value, count: (rare[0] as Class).count };
  if (present - rareRows < MIN_ROWS) return { kind: 'fewRows', count: present - rareRows };
  if (kept.length === 2 && likelyEvent(kept, request.yes) === kept[0]) kept.reverse();
  return {
    ...presentRows(encodeInput({ ...vector, labels: kept.map(({ label }) => label) }, vector)),
    objective: { classes: kept.length },
    classes: kept.map(({ value }) => value),
    missing,
    rare: { classes: rare.map(({ value }) => value), rows: rareRows },
  };
}

type Class = { label: string; value: Scalar; count: number };

function spelledLike(wanted: Scalar): (one: Class) => boolean {
  return ({ label, value }) =>
    label.toLowerCase() === String(wanted).toLowerCase() ||
    (typeof value !== 'string' && Number(value) === Number(wanted));
}

/** The one that means yes, or names an event; of numbers the higher; otherwise the rarer. */
function likelyEvent(pair: Class[], yes: Scalar | undefined): Class | undefined {
  const named = pair.find(({ value }) => value === yes) ?? pair.find(({ label }) => EVENT_WORDS.test(label));
  return named ?? (typeof pair[0]?.value === 'string' ? pair.toSorted((a, b) => a.count - b.count)[0] : pair[1]);
}

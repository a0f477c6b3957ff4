import type { LoadOptions } from '../../protocol/load-options.ts';
import { DATE_ORDERS, type DateOrder, FIRST_YEAR } from './dates.ts';
import type { Digits, Evidence, Kind } from './evidence.ts';
import { type DecimalMark, readNumber } from './numbers.ts';
import type { Reading, Spelling } from './reading.ts';
import { shown, shownList, TEXT_MARKS } from './text.ts';

/** `stored` is set for a database's column, whose text is text whatever it looks like. */
export type Witness = { name: string; evidence: Evidence; stored?: 'text' | 'number' };

type Context = {
  options: LoadOptions;
  delimiter?: string;
  /** What the table's other columns settle, where they agree. */
  mark?: DecimalMark;
  order?: DateOrder;
  dottedDates: boolean;
  /** Reports on a column; `sentence` takes the names of all the columns of which the same is said. */
  note(column: string, sentence: (names: string) => string): void;
};

type Decision = Spelling & { sqlType: string };

/** Finer fractions come from floating point, and their products would overflow a decimal. */
const EXACT_SCALE = 8;
const SERIAL_DAYS = { from: 25_569, to: 55_000 };
const DATE_NAME =
  /(?<!to[ _]?)(?:(?<![a-z])(?:[dD]ate|DATE|[fF]echa|dt)|[a-z]Date|[dD]atum)(?![a-z])|^[dD]ay$|日期|日付/;
const CODE_NAME = /phone|mobile|\bfax\b|\btel\b|(?<![a-z])ip(?![a-z])|telefon|postcode|postal|电话|手机/i;
const CODES_NAME = /code|country|iso/i;
const AREA_NAME = /region|continent|market|territory/i;
const ORDER_WORDS = { dmy: 'day/month/year', mdy: 'month/day/year', ymd: 'year/month/day' };
const KIND_WORDS = { number: 'number', date: 'date', time: 'time of day', boolean: 'true or false' };
const TEXT = { kind: 'text', sqlType: 'VARCHAR' } as const;

/** Decides a table's columns together, since one column often settles how another is written. */
export function decideReadings(
  columns: Witness[],
  options: LoadOptions,
  delimiter?: string,
): { readings: Reading[]; notes: string[] } {
  const said = new Map<string, { names: string[]; sentence: (names: string) => string }>();
  const only = (kind: Kind): Evidence[] =>
    columns.map(({ evidence }) => evidence).filter(({ counts, present }) => present && counts[kind] === present);
  const context: Context = {
    options,
    delimiter,
    mark: agreed(only('number').map(provenMark)),
    order: agreed(only('date').map(provenOrder)),
    dottedDates: only('date').some(({ dates }) => dates.open && !dates.undotted),
    note(column, sentence) {
      const key = sentence('');
      said.set(key, { names: [...(said.get(key)?.names ?? []), column], sentence });
    },
  };
  const readings = columns.map((column): Reading => {
    const decision = decide(column, context);
    const missing = missingMarks(column, decision, options);
    if (missing.length)
      context.note(column.name, (names) => `Read ${shownList(missing.toSorted())} as missing in ${names}.`);
    return { ...decision, missing };
  });
  return { readings, notes: [...said.values()].map(({ names, sentence }) => sentence(shownList(names))) };
}

function agreed<T>(votes: (T | undefined)[]): T | undefined {
  const cast = new Set(votes.filter((vote) => vote !== undefined));
  return cast.size === 1 ? [...cast][0] : undefined;
}

export function forcedType(
  { types = {} }: LoadOptions,
  name: string,
): NonNullable<LoadOptions['types']>[string] | undefined {
  return Object.entries(types).find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];
}

function missingMarks(column: Witness, decision: Decision, options: LoadOptions): string[] {
  const { name, evidence, stored } = column;
  const marks = [...evidence.marks];
  if (options.missing || decision.kind !== 'text' || decision.undecided) return marks;
  if (stored || forcedType(options, name)) return [];
  return marks.filter((mark) => textMarks(column).includes(mark));
}

/** The marks that mean a missing value in this column of text. NA may be Namibia or North America. */
export function textMarks({ name, evidence }: Witness): string[] {
  const amongCodes = evidence.present ? evidence.codeMajority >= 0 : CODES_NAME.test(name);
  const values = [...(amongCodes || AREA_NAME.test(name) ? ['NA'] : []), ...(evidence.hasPlus ? ['-'] : [])];
  return TEXT_MARKS.filter((mark) => !values.includes(mark));
}

function decide(column: Witness, context: Context): Decision {
  const { name, evidence, stored } = column;
  const { counts, present, examples } = evidence;
  const forced = forcedType(context.options, name);
  if (forced === 'text') return TEXT;
  if (forced === 'boolean') return { kind: 'boolean', sqlType: 'BOOLEAN' };
  if (forced === 'integer' || forced === 'decimal') return numberDecision(column, chooseMark(column, context), context);
  if (forced) return decideDates(column, context);
  if (!present) return stored === 'number' ? numberDecision(column, '.', context) : { ...TEXT, empty: true };
  if (stored && counts.date === present) {
    const untouched = !evidence.dates.notIso && !evidence.dates.offset && (stored === 'number' || !counts.missing);
    return untouched ? decideDates(column, context) : TEXT;
  }
  if (stored === 'text') return TEXT;
  if (counts.number === present) return decideNumbers(column, context);
  if (counts.date === present) return decideDates(column, context);
  if (counts.time === present) return { kind: 'time', sqlType: 'TIME' };
  if (counts.boolean === present) return { kind: 'boolean', sqlType: 'BOOLEAN' };
  for (const kind of ['number', 'date', 'time', 'boolean'] as const) {
    if (counts[kind] * 3 < present * 2 || (kind === 'number' && evidence.numbers.code)) continue;
    const odd = Object.entries(examples).find(([other]) => other !== kind && other !== 'missing')?.[1];
    return keptAsText(
      name,
      `${shown(odd)} is not a ${KIND_WORDS[kind]}`,
      context,
      'Correct it, or set the type with the types option.',
    );
  }
  return TEXT;
}

function keptAsText(name: string, reason: string, context: Context, advice?: string): Decision {
  context.note(name, (names) => `Kept ${names} as text, because ${reason}.${advice ? ` ${advice}` : ''}`);
  return TEXT;
}

function decideNumbers(column: Witness, context: Context): Decision {
  const { name, evidence, stored } = column;
  const { numbers, digits, units, min, max } = evidence;
  const fractions = Math.min(digits['.'].scale, digits[','].scale) > 0 || digits['.'].proof || digits[','].proof;
  if (numbers.code || (numbers.bareExponent && !numbers.exponent && !fractions)) return TEXT;
  if (numbers.styled && CODE_NAME.test(name)) return TEXT;
  if (!stored && DATE_NAME.test(name) && !/key|id$/i.test(name) && !numbers.styled) {
    if (evidence.compactDates || (min >= SERIAL_DAYS.from && max <= SERIAL_DAYS.to))
      return decideDates(column, context);
  }
  const mixed =
    units.size > 1
      ? [...units.values()]
      : units.has('%') && numbers.aboveOne
        ? [units.get('%') ?? '', numbers.aboveOne]
        : [];
  if (mixed.length) return keptAsText(name, `it mixes units (${shownList(mixed, 3)})`, context);
  const { decimal } = context.options;
  const refuters = (decimal ? [digits[decimal]] : Object.values(digits)).map(({ refuter }) => refuter ?? null);
  if (refuters.every(Boolean)) {
    const reason = decimal ? `does not have ${shown(decimal)} as its decimal mark` : 'have different decimal marks';
    return keptAsText(name, `${shownList(refuters)} ${reason}`, context);
  }
  return numberDecision(column, chooseMark(column, context), context);
}

function provenMark({ digits }: Evidence): DecimalMark | undefined {
  return agreed((['.', ','] as const).map((mark) => (digits[mark].proof ? mark : undefined)));
}

function chooseMark({ name, evidence }: Witness, context: Context): DecimalMark {
  const { twoWays, roundTwoWays, short } = evidence.numbers;
  const settled = context.options.decimal ?? provenMark(evidence);
  if (settled || !twoWays) return settled ?? '.';
  if (context.mark) return context.mark;
  const written: DecimalMark = twoWays.includes(',') ? ',' : '.';
  const other = written === ',' ? '.' : ',';
  // Whoever writes 1.500 for one and a half does not write 87 without decimals.
  const grouped = (roundTwoWays && short) || evidence.units.has('€');
  const continental = context.delimiter === ';' && (written === ',' || context.dottedDates);
  const usual = continental || context.dottedDates ? ',' : '.';
  const mark = grouped && context.delimiter !== ',' ? other : context.delimiter === ',' ? '.' : usual;
  const customary =
    mark === '.' &&
    written === ',' &&
    (context.delimiter === ',' || evidence.units.size > 0) &&
    !evidence.units.has('%');
  if (!customary && (written === ',' || mark === ',' || context.delimiter === ';' || grouped)) {
    const meaning = mark === written ? 'the decimal mark' : 'a thousands mark';
    context.note(
      name,
      (names) =>
        `${shown(twoWays)} in ${names} is ambiguous: took ${shown(written)} as ${meaning}. If that is wrong, set the decimal option to ${shown(mark === '.' ? ',' : '.')}.`,
    );
  }
  return mark;
}

function numberDecision({ name, evidence }: Witness, mark: DecimalMark, context: Context): Decision {
  const { numbers, digits, units } = evidence;
  const sqlType = numberType(digits[mark], Boolean(numbers.exponent));
  if (!sqlType) return keptAsText(name, 'its numbers have more than 38 digits', context);
  const [unit] = units.size === 1 ? units.keys() : [];
  if (unit === '%') context.note(name, (names) => `Read the percents in ${names} as fractions (12% is 0.12).`);
  else if (unit) context.note(name, (names) => `Read ${names} as numbers in ${unit}.`);
  const example = numbers.styled ?? (numbers.twoWays?.includes(mark) ? undefined : numbers.twoWays);
  const styled = Boolean(example ?? digits[mark].grouped);
  if (mark === ',') context.note(name, (names) => `Read ${names} with a decimal comma (1.234,5 is 1234.5).`);
  else if (example && !unit) {
    context.note(name, (names) => `Read ${names} as numbers: ${shown(example)} is ${readNumber(example, mark)}.`);
  }
  return { kind: 'number', sqlType, mark, unit, styled, marked: Boolean(digits[mark].proof ?? numbers.twoWays) };
}

/** Decimals wherever they fit, so that sums are exact. */
function numberType({ whole, scale, fitsDouble }: Digits, scientific: boolean): string | undefined {
  const width = whole + scale;
  if (scale > EXACT_SCALE && (fitsDouble || scientific)) return 'DOUBLE';
  if (width <= 18) return scale ? `DECIMAL(18,${scale})` : 'BIGINT';
  if (scientific || (fitsDouble && width > 38)) return 'DOUBLE';
  return width <= 38 ? `DECIMAL(38,${scale})` : undefined;
}

function possibleOrders({ orderRefuters, firstFields, lastFields }: Evidence): DateOrder[] {
  const possible = DATE_ORDERS.filter((order) => !orderRefuters[order]);
  // A two-digit year rarely comes first. It is a rival only where the last field varies as days do.
  const lasts = [...lastFields].map(Number);
  const scattered = firstFields.size === 1 && Math.max(...lasts) - Math.min(...lasts) > 5 * lasts.length;
  const rival = possible.length === 1 || scattered || lastFields.size > 3 * firstFields.size;
  return rival ? possible : possible.filter((order) => order !== 'ymd');
}

function provenOrder(evidence: Evidence): DateOrder | undefined {
  return evidence.dates.open ? agreed(possibleOrders(evidence)) : undefined;
}

function decideDates({ name, evidence }: Witness, context: Context): Decision {
  const { dates, counts, orderRefuters, examples } = evidence;
  const forced = forcedType(context.options, name);
  const possible = possibleOrders(evidence);
  const fits = (order?: DateOrder): DateOrder | undefined => (order && !orderRefuters[order] ? order : undefined);
  const order = !dates.open
    ? 'ymd'
    : (DATE_ORDERS.find((candidate) => candidate === forced) ??
      fits(context.options.date_order) ??
      provenOrder(evidence) ??
      fits(context.order) ??
      (!dates.undotted || (!dates.twoWays && !possible.includes('ymd')) ? fits('dmy') : undefined));
  if (!order && !possible.length) {
    const examples = shownList([orderRefuters.mdy ?? null, orderRefuters.dmy ?? null]);
    return keptAsText(name, `its dates put day and month in both orders (${examples})`, context);
  }
  if (!order) {
    const example = dates.twoWays ?? dates.open;
    const orders = possible.map((candidate) => ORDER_WORDS[candidate]).join(' or ');
    keptAsText(
      name,
      `its dates are ambiguous: ${shown(example)} could be ${orders}`,
      context,
      'Set the date_order option.',
    );
    return { ...TEXT, undecided: example };
  }
  const numbers = !counts.number ? undefined : evidence.compactDates ? 'compact' : 'serial';
  if (numbers) {
    const what = numbers === 'serial' ? "a spreadsheet's day numbers" : 'year, month and day';
    context.note(name, (names) => `Read the numbers in ${names} as dates (${what}).`);
  }
  if (dates.open) context.note(name, (names) => `Read the dates in ${names} as ${ORDER_WORDS[order]}.`);
  const firstYear = context.options.first_year ?? FIRST_YEAR;
  if (dates.shortYear) {
    context.note(name, (names) => `Took two-digit years in ${names} to lie in ${firstYear} to ${firstYear + 99}.`);
  }
  if (dates.offset) context.note(name, (names) => `Converted the times in ${names} to UTC.`);
  const withTime = dates.clock || (numbers === 'serial' && evidence.digits['.'].scale + evidence.digits[','].scale > 0);
  const sqlType = forced === 'timestamp' || (withTime && forced !== 'date') ? 'TIMESTAMP' : 'DATE';
  return {
    kind: 'date',
    sqlType,
    order,
    firstYear,
    numbers,
    example: dates.notIso ?? dates.offset ?? examples.date ?? '',
  };
}

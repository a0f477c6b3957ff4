/** A question in lower case, with what shared parsers last found in it. */
type Scan = { text: string; lastAt: Int32Array; lastMatches: Match<unknown>[][] };
type Match<T> = { value: T; end: number };
/** Every way to read the text that starts at `at`. No parser repeats without bound, which keeps a scan linear. */
export type Parser<T> = (scan: Scan, at: number) => Match<T>[];

const NONE: never[] = [];
const NOT_MID_WORD = '(?!(?<=[a-z])[a-z]|(?<=\\d)\\d)';

/** A regular expression, after any spaces. `read` gets the match and its groups, and may refuse them. */
export function pattern<T>(source: string, read: (...groups: string[]) => T | undefined): Parser<T> {
  // Most questions never reach most patterns, and building them all would slow the first answer.
  let regex: RegExp | undefined;
  return (scan, at) => {
    regex ??= new RegExp(` *(${source})${NOT_MID_WORD}`, 'y');
    regex.lastIndex = at;
    const groups = regex.exec(scan.text);
    if (!groups) return NONE;
    const value = read(...groups.slice(1).map((group) => group ?? ''));
    return value === undefined ? NONE : [{ value, end: regex.lastIndex }];
  };
}

export const words = (source: string): Parser<string> => pattern(source, (text) => text);

/** Matches whatever is there, or nothing. */
export const skip = (source: string): Parser<string> => words(`(?:(?:${source})${NOT_MID_WORD})?`);

/** The value beside the first expression that matches. Expressions must not capture. */
export function oneOf<const T>(entries: [source: string, value: T][]): Parser<T> {
  const source = entries.map(([each]) => `(${each})`).join('|');
  return pattern(source, (_, ...groups) => entries[groups.findIndex(Boolean)]?.[1]);
}

/** Numbers a list of names in order. */
export function numbered(sources: string[], first = 1): Parser<number> {
  return oneOf(sources.map((source, index) => [source, first + index]));
}

export function either<T>(...parsers: Parser<T>[]): Parser<T> {
  return (scan, at) => {
    let all: Match<T>[] = NONE;
    for (const parser of parsers) {
      const matches = parser(scan, at);
      if (matches.length > 0) all = all.concat(matches);
    }
    return all;
  };
}

export function optional<T>(parser: Parser<T>): Parser<T | undefined> {
  return (scan, at) => [...parser(scan, at), { value: undefined, end: at }];
}

type ValuesOf<Parts extends readonly unknown[]> = {
  -readonly [Index in keyof Parts]: Parts[Index] extends Parser<infer Value> ? Value : never;
};

/** The parts one after another. `build` refuses a reading by returning undefined. */
export function sequence<const Parts extends readonly Parser<unknown>[], T>(
  parts: Parts,
  build: (...values: ValuesOf<Parts>) => T | undefined,
): Parser<T> {
  const [first] = parts;
  const extend = (scan: Scan, matches: Match<unknown>[], values: unknown[], results: Match<T>[]): Match<T>[] => {
    for (const { value, end } of matches) {
      const soFar = [...values, value];
      const next = parts[soFar.length];
      if (next) {
        extend(scan, next(scan, end), soFar, results);
        continue;
      }
      const built = build(...(soFar as ValuesOf<Parts>));
      if (built !== undefined) results.push({ value: built, end });
    }
    return results;
  };
  return (scan, at) => {
    const matches = first?.(scan, at) ?? NONE;
    return matches.length === 0 ? NONE : extend(scan, matches, NONE, []);
  };
}

export const map = <A, B>(parser: Parser<A>, build: (value: A) => B | undefined): Parser<B> =>
  sequence([parser], build);

export const preceded = <T>(source: string, parser: Parser<T>): Parser<T> =>
  sequence([words(source), parser], (_, value) => value);

export const followed = <T>(parser: Parser<T>, source: string): Parser<T> =>
  sequence([parser, words(source)], (value) => value);

export function notBefore<T>(parser: Parser<T>, source: string): Parser<T> {
  const unwanted = words(source);
  return (scan, at) => parser(scan, at).filter(({ end }) => unwanted(scan, end).length === 0);
}

let sharedCount = 0;

/** For a parser that many rules start with: asked again at the same place, it repeats its last answer. */
export function shared<T>(parser: Parser<T>): Parser<T> {
  const id = sharedCount++;
  return (scan, at) => {
    if (scan.lastAt[id] !== at) {
      scan.lastMatches[id] = parser(scan, at);
      scan.lastAt[id] = at;
    }
    return scan.lastMatches[id] as Match<T>[];
  };
}

export const startScan = (text: string): Scan => ({
  text,
  lastAt: new Int32Array(sharedCount).fill(-1),
  lastMatches: new Array(sharedCount).fill(NONE),
});

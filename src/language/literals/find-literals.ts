import type { Literal } from '../literal.ts';
import { findInsides } from './boundaries.ts';
import { lowEndOfRange, numberLiteral } from './numbers.ts';
import { either, startScan } from './parser.ts';
import { findQuotes } from './quotes.ts';
import { recurringLiteral } from './recurring.ts';
import { timeLiteral } from './time-phrases.ts';

const anyLiteral = either(lowEndOfRange, numberLiteral, timeLiteral, recurringLiteral);

/** Folds case, dashes and spaces one character for one, so that offsets stay those of the question. */
function fold(question: string): string {
  return question
    .replace(/[A-Z]+/g, (letters) => letters.toLowerCase())
    .replace(/[‐-―−]/g, '-')
    .replace(/\s/g, ' ');
}

/** Drops the "5" of "-5" or "5 million", which is no reading of its own. Takes literals in order, longest first. */
function withoutFragments(literals: Literal[], text: string): Literal[] {
  let whole: Extract<Literal, { kind: 'number' }> | undefined;
  return literals.filter((literal) => {
    if (literal.kind !== 'number') return true;
    if (!whole || literal.end > whole.end) {
      // "Cost minus 5" may subtract, and "2m" may be metres.
      if (!/^minus|\dm$/.test(text.slice(literal.start, literal.end))) whole = literal;
      return true;
    }
    return literal.value === whole.value && literal.end - literal.start < whole.end - whole.start;
  });
}

/**
 * Every number, period and quotation that an NFKC-normalised question may hold, by start and then longest first.
 * Readings overlap, since only the table can tell whether "2024" is a year or a number.
 */
export function findLiterals(question: string): Literal[] {
  const text = fold(question);
  const scan = startScan(text);
  const inside = findInsides(text);
  const literals = findQuotes(question);
  for (let start = 0; start < text.length; start++) {
    if (inside[start] || text[start] === ' ') continue;
    const seen = new Set<string>();
    for (const match of anyLiteral(scan, start)) {
      let end = match.end;
      while (text[end - 1] === ' ') end--;
      const literal = { ...match.value, start, end };
      const key = JSON.stringify(literal);
      if (!inside[end] && !seen.has(key)) literals.push(literal);
      seen.add(key);
    }
  }
  literals.sort((a, b) => a.start - b.start || b.end - a.end);
  return withoutFragments(literals, text);
}

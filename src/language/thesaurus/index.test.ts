import { describe, expect, it } from 'vitest';
import { ABBREVIATIONS, ADJECTIVES, COMMON_WORDS, RELATED, SYNONYMS, VALUE_ALIAS_FAMILIES } from './index.ts';

const together = (groups, ...words) => groups.some((group) => words.every((word) => group.includes(word)));
const adjective = (plain) => ADJECTIVES.find((each) => each.plain === plain);

describe('the word tables', () => {
  const meanings = [...Object.entries(ABBREVIATIONS), ...Object.entries(RELATED)];
  const forms = ADJECTIVES.flatMap(({ plain, comparative, superlative }) => [plain, ...comparative, ...superlative]);

  it('hold only trimmed lower-case phrases, with no separator left in them', () => {
    const phrases = [SYNONYMS, VALUE_ALIAS_FAMILIES.flat(), meanings, forms, ADJECTIVES.map(({ means }) => means)].flat(
      3,
    );
    expect(phrases.filter((phrase) => /^$|^[ -]| $|[A-Z:;|/]/.test(phrase))).toEqual([]);
    expect(COMMON_WORDS).toMatch(/^[a-z]+( [a-z]+)+$/);
  });

  it('have no group that is a lone word or repeats one', () => {
    const faulty = [...SYNONYMS, ...VALUE_ALIAS_FAMILIES.flat()].filter(
      (group) => group.length < 2 || new Set(group).size < group.length,
    );
    expect(faulty).toEqual([]);
  });

  it('give every key a meaning, and other words none', () => {
    expect(meanings.filter(([, values]) => values.length === 0)).toEqual([]);
    expect(RELATED.constructor).toBeUndefined();
  });

  it('give each form of an adjective once', () => {
    expect(forms.filter((form, index) => forms.indexOf(form) !== index)).toEqual([]);
  });

  it('link English and Chinese names, and keep different measures apart', () => {
    expect(together(SYNONYMS, 'revenue', 'turnover', '销售额')).toBe(true);
    expect(together(SYNONYMS, 'revenue', 'profit')).toBe(false);
    expect(together(SYNONYMS, 'price', 'cost')).toBe(false);
    expect(together(VALUE_ALIAS_FAMILIES.flat(), 'uk', 'british', '英国')).toBe(true);
  });

  it('merge the rows of one key in order', () => {
    expect(RELATED.lost).toEqual(['loss', 'loser', 'result']);
  });

  it('point opposites to opposite ends', () => {
    expect(adjective('old').means.slice(0, 2)).toEqual([
      ['age', 'high'],
      ['birth date', 'low'],
    ]);
    expect(adjective('young').means.slice(0, 2)).toEqual([
      ['age', 'low'],
      ['birth date', 'high'],
    ]);
    expect(adjective('expensive').superlative).toEqual(['most expensive']);
    expect(adjective('便宜').superlative).toEqual(['最便宜']);
    expect(adjective('便宜').means[0]).toEqual(['price', 'low']);
  });
});

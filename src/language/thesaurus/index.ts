import { ABBREVIATION_TABLE } from './abbreviations.ts';
import { COUNTRY_ALIASES } from './aliases-countries.ts';
import { LABEL_ALIASES } from './aliases-labels.ts';
import { PLACE_ALIASES } from './aliases-places.ts';
import { readGroups, readMeanings } from './read-table.ts';
import { RELATED_NOUNS } from './related-nouns.ts';
import { RELATED_VERBS } from './related-verbs.ts';
import { BUSINESS_SYNONYMS } from './synonyms-business.ts';
import { FIELD_SYNONYMS } from './synonyms-fields.ts';
import { GENERAL_SYNONYMS } from './synonyms-general.ts';

export { ADJECTIVES, type Adjective } from './adjectives.ts';
export { COMMON_WORDS } from './common-words.ts';

/** A short form in a column name or a question, and what it may stand for, likeliest first. */
export const ABBREVIATIONS: Record<string, string[]> = readMeanings(ABBREVIATION_TABLE);

/** Interchangeable names of a column or a kind of thing. A word in two groups does not join them. */
export const SYNONYMS: string[][] = readGroups(GENERAL_SYNONYMS, BUSINESS_SYNONYMS, FIELD_SYNONYMS);

/** A looser word, and the names that it may stand for when nothing better matches, best first. One way only. */
export const RELATED: Record<string, string[]> = readMeanings(RELATED_VERBS, RELATED_NOUNS);

/** Spellings of one cell value: of countries, of other places, and of labels. Some codes are also words ("in", "or") or in two groups ("ca"). */
export const VALUE_ALIAS_FAMILIES: string[][][] = [COUNTRY_ALIASES, PLACE_ALIASES, LABEL_ALIASES].map((table) =>
  readGroups(table),
);

import type { Link, Meaning } from '../item.ts';

/** Phrases, separated by bars, and what they mean. A cost makes a reading less likely than its rivals. */
export type WordTable = {
  meanings: [phrases: string, meaning: Meaning | Meaning[], cost?: number][];
  links: [phrases: string, links: Link[], cost?: number][];
};

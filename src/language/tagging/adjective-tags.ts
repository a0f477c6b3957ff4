import type { ColumnExpr } from '../../protocol/query.ts';
import { same } from '../expressions.ts';
import type { End, Meaning } from '../item.ts';
import type { ConceptColumn, Lexicon } from '../lexicon/lexicon.ts';
import { columnExpr } from '../lexicon/schema.ts';
import { traitsOf } from '../lexicon/table-traits.ts';
import { push } from '../multimap.ts';
import { ADJECTIVES } from '../thesaurus/index.ts';
import type { Token } from '../tokens.ts';
import { grammarBook, phraseKey } from '../words/phrase-book.ts';
import { forEachPhrase } from './grammar-tags.ts';
import { meaningTag, type Tag } from './tag.ts';

type Use = {
  degree: 'plain' | 'comparative' | 'bound' | 'superlative' | 'order';
  means: [concept: string, end: End][];
  flipped?: boolean;
};

const COST = { base: 0.25, eachRank: 0.3, otherTime: 0.4 };

let uses: Map<string, Use[]> | undefined;

function usesOf(phrase: string): Use[] {
  if (!uses) {
    uses = new Map();
    const onScale = new Map<string | undefined, typeof ADJECTIVES>();
    for (const adjective of ADJECTIVES) push(onScale, adjective.means[0]?.[0], adjective);
    for (const { plain, comparative, superlative, means } of ADJECTIVES) {
      push(uses, `how ${plain}`, { degree: 'plain', means });
      push(uses, `least ${plain}`, { degree: 'superlative', means, flipped: true });
      push(uses, `most ${plain}ly`, { degree: 'superlative', means });
      push(uses, `least ${plain}ly`, { degree: 'superlative', means, flipped: true });
      push(uses, `less ${plain}`, { degree: 'comparative', means, flipped: true });
      for (const form of comparative) {
        push(uses, phraseKey(form), { degree: 'comparative', means });
        if (means[0]?.[0] === 'age')
          for (const link of ['or', 'and'])
            push(uses, `${link} ${form}`, { degree: 'bound', means: means.slice(0, 1) });
      }
      const opposites = onScale.get(means[0]?.[0])?.filter((other) => other.means[0]?.[1] !== means[0]?.[1]) ?? [];
      for (const form of superlative) {
        push(uses, phraseKey(form), { degree: 'superlative', means });
        push(uses, `${phraseKey(form)} first`, { degree: 'order', means });
        for (const opposite of opposites) {
          push(uses, `${form} to ${opposite.superlative[0]}`, { degree: 'order', means });
          push(uses, `${plain} to ${opposite.plain}`, { degree: 'order', means });
        }
      }
    }
  }
  return uses.get(phrase) ?? [];
}

export function isAdjective(word: string): boolean {
  return usesOf(word).length > 0;
}

/** Adjectives stand for a column and an end of its scale: "oldest" is the highest age or the earliest birth date. */
export function adjectiveTags(tokens: Token[], lexicon: Lexicon): Tag[] {
  const tags: Tag[] = [];
  forEachPhrase(tokens, (phrase, from, to) => {
    for (const { degree, means, flipped } of usesOf(phrase)) {
      const seen = new Set<string>();
      let rank = 0;
      for (const [concept, end] of means) {
        // A person is old by age or birth alone; a ticket is old by its date.
        const isAge = means[0]?.[0] === 'age' && (concept === 'date' || concept === 'year');
        const columns = scalesFor(concept, lexicon).filter(
          ({ column }) =>
            !seen.has(JSON.stringify(column)) && !(isAge && traitsOf(lexicon.schema, column.table).isPeople),
        );
        for (const { column: by, cost } of columns) {
          seen.add(JSON.stringify(by));
          const high = (end === 'high') !== (flipped === true);
          const meanings: Record<Use['degree'], Meaning> = {
            plain: { kind: 'term', expr: by },
            comparative: { kind: 'comparator', op: high ? '>' : '<', by, open: true },
            bound: { kind: 'comparator', op: high ? '>=' : '<=', by, trailing: true },
            superlative: { kind: 'extreme', end: high ? 'high' : 'low', sense: 'value', by },
            order: { kind: 'sort', direction: high ? 'desc' : 'asc', by },
          };
          const place = takingsPlace(means, by, tokens.slice(to), lexicon) ?? rank;
          tags.push(
            meaningTag(from, to, meanings[degree], COST.base + place * COST.eachRank + cost / 2, { table: by.table }),
          );
        }
        if (columns.length) rank++;
      }
    }
  });
  return tags;
}

/** In a ledger, "the best product" may go by its takings as well as by its rating, and "the best month" does. */
function takingsPlace(means: Use['means'], by: ColumnExpr, after: Token[], { schema }: Lexicon): number | undefined {
  const { headline, isLedger } = traitsOf(schema, by.table);
  const isJudgement = means[0]?.[0] === 'rating' && means.some(([concept]) => concept === 'revenue');
  if (!isJudgement || !isLedger || !same(by, headline)) return undefined;
  const next = after.find(({ text }) => !/^\d/.test(text));
  const isPeriod = grammarBook()
    .get(next?.lower ?? '')
    .some(({ meanings }) => meanings[0]?.kind === 'grain');
  return isPeriod ? -1 : 0;
}

function scalesFor(concept: string, lexicon: Lexicon): ConceptColumn[] {
  const { schema } = lexicon;
  if (concept === 'date' || concept === 'year') {
    return schema.tables.flatMap(({ name, columns }) =>
      columns
        .filter(
          (column) =>
            column.role === 'time' || (schema.mentions(column.name, ['date', 'year']) && column.role !== 'measure'),
        )
        .map((column) => ({
          column: columnExpr(name, column.name),
          cost: traitsOf(schema, name).time?.column === column.name ? 0 : COST.otherTime * 2,
        })),
    );
  }
  return lexicon.columnsFor(concept).filter(({ column }) => {
    const facts = schema.column(column);
    return (
      facts?.role === 'measure' ||
      facts?.role === 'time' ||
      (facts?.type === 'text' && facts.stats.values.every((value) => /^-?\d/.test(String(value))))
    );
  });
}

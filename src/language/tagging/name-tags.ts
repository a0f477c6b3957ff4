import type { Meaning } from '../item.ts';
import type { Lexicon } from '../lexicon/lexicon.ts';
import type { NameMatch } from '../lexicon/name-index.ts';
import { columnExpr } from '../lexicon/schema.ts';
import { traitsOf } from '../lexicon/table-traits.ts';
import { baseForms, looksLikeVerb, singular } from '../lexicon/word-forms.ts';
import { hasChinese, type Token } from '../tokens.ts';
import { CHINESE_ENDINGS, ID_ENDINGS, MONEY_WORDS, PERSON_WORDS } from '../words/column-names.ts';
import { neutralVerbs, relatingVerbs } from '../words/phrase-book.ts';
import { forEachPhrase } from './grammar-tags.ts';
import { meaningTag, type Tag } from './tag.ts';

const COST = {
  worst: 2.6,
  pluralModifier: 0.6,
  ownKey: -0.15,
  besideAPlainerTable: 0.6,
  namedLikeItsTable: 0.15,
  heading: 0.7,
  besideAColumn: 0.4,
  event: -0.7,
  sharedHead: -0.05,
  besideItsTable: 0.85,
  flagAsValue: -0.1,
  anyone: 0.6,
  role: 1.5,
};
const ANYONE =
  /^(people|persons?|individuals?|folks|earners?|performers?|everyone|everybody|anyone|anybody|someone|somebody|人|人员)$/;

/** Tables and columns. */
export function nameTags(tokens: Token[], lexicon: Lexicon): Tag[] {
  const { schema } = lexicon;
  const tags = [...peopleTags(tokens, lexicon), ...undoneTags(tokens, lexicon), ...doerTags(tokens, lexicon)];
  const spelled = tokens.map(({ lower }) => lower);
  for (const [from, own] of lexicon.names.matchAll(spelled).entries()) {
    const matches = [...own, ...withSharedHead(spelled, from, lexicon)];
    const namesTable = (length: number, cost: number): boolean =>
      matches.some(
        (other) =>
          other.column === undefined && other.length === length && other.cost <= cost - 0.15 && other.cost < 0.5,
      );
    for (const { table, column, length, cost: nameCost, fit } of matches) {
      const to = from + length;
      const words = tokens.slice(from, to).map(({ lower }) => lower);
      const plural = words.some((word) => singular(word) !== word);
      const [first = ''] = words;
      // A plural is no modifier: "units" does not name "Unit Price".
      const cost =
        nameCost +
        (fit === 'headless' && plural ? COST.pluralModifier : 0) +
        (column !== undefined && nameCost > 0.3 && namesTable(length, nameCost) && !traitsOf(schema, table).isMoney
          ? COST.besideAPlainerTable
          : 0);
      if (cost > COST.worst || (fit === 'synonym' && /^(highest|lowest)$/.test(first))) continue;
      const inexact = fit !== 'plain';
      // "listing" and "rating" are nouns where a name has them as they are.
      const isNounToo = first.endsWith('ing') && schema.mentions(column ?? table, [first]);
      const isVerb =
        (looksLikeVerb(first) && !isNounToo) ||
        (fit === 'loose' && baseForms(first).some((form) => neutralVerbs.has(form) || relatingVerbs.has(form)));
      const isChineseVerb =
        hasChinese(first) &&
        nameCost > 0 &&
        schema.column(columnExpr(table, column ?? ''))?.role === 'time' &&
        !/日|期|时|间|年|月/.test(words.join(''));
      const verbal = isChineseVerb || (isVerb && (length === 1 || (length === 2 && (words[1]?.length ?? 0) < 4)));
      const add = (meaning: Meaning, extra = 0): void => {
        tags.push(
          meaningTag(from, to, meaning, cost + extra, { table, readAs: inexact ? (column ?? table) : undefined }),
        );
      };
      if (column === undefined) {
        add(
          {
            kind: 'entity',
            table,
            plural,
            verbal,
            vague: nameCost > 0.6,
            monetary:
              traitsOf(schema, table).isMoney &&
              words.some((word) => MONEY_WORDS.has(singular(word)) || /销|收|支|额/.test(word)),
          },
          inexact &&
            matches.some(
              (other) =>
                other.length === length &&
                other.column !== undefined &&
                other.fit !== 'loose' &&
                other.fit !== 'synonym',
            )
            ? COST.besideAColumn
            : 0,
        );
        const headline = schema.longViews.has(table) ? traitsOf(schema, table).headline : undefined;
        if (headline) add({ kind: 'term', expr: headline }, -0.1);
        continue;
      }
      const expr = columnExpr(table, column);
      const facts = schema.column(expr);
      const target = schema.referenceOf(expr)?.to.table;
      // "customers" is the table before it is the key that points there.
      const shadowed = matches.some(
        (other) =>
          other.column === undefined &&
          other.length === length &&
          other.cost <= cost + (other.table === target ? 0.9 : 0) &&
          (other.table === target || (other.table === table && facts?.role === 'id')),
      );
      const namesItsTable = matches.some(
        (other) =>
          other.column === undefined && other.table === table && other.length === length && other.cost <= cost - 0.1,
      );
      // A heading such as "2023" is met as a period, which can also be part of a range.
      const isHeading = schema.longViews.get(table)?.unpivot.columns.includes(column) === true;
      if (isHeading) {
        add({ kind: 'term', expr }, COST.heading);
        continue;
      }
      if (namesItsTable && facts?.role !== 'measure' && !(verbal && facts?.role === 'time')) continue;
      const isCountOf =
        /^(number|no|num|count)s? of/.test(words.join(' ')) &&
        facts?.role !== 'measure' &&
        !/^(number|no|num|count)/i.test(column);
      if (isCountOf) continue;
      const isItsRows =
        facts?.role !== 'measure' &&
        matches.some(
          (other) => other.column === undefined && other.table === table && other.length === length && other.cost < 0.1,
        );
      const isItsKey =
        /^ids?$/.test(words.at(-1) ?? '') &&
        cost > 0 &&
        traitsOf(schema, table).key.every((key) => key.column === column) &&
        traitsOf(schema, table).key.length === 1;
      const saysOwner = words.some((word) => schema.mentions(table, [singular(word)]));
      add(
        {
          kind: 'term',
          expr,
          plural: plural && !/s$/i.test(column),
          verbal,
          vague: inexact,
          byName: target !== undefined && !words.some((word) => ID_ENDINGS.has(singular(word))),
          owner: saysOwner ? table : undefined,
        },
        shadowed && (cost > 0 || (target !== undefined && (facts?.type !== 'text' || facts.role === 'id')))
          ? COST.besideItsTable
          : isItsRows
            ? COST.namedLikeItsTable * (Number(facts?.stats.distinct) > Number(facts?.stats.present) * 0.6 ? 1 : -1)
            : isItsKey
              ? COST.ownKey
              : 0,
      );
      // "hires" are the rows that have a hire date.
      if (
        facts?.role === 'time' &&
        plural &&
        length === 1 &&
        cost > 0 &&
        !/^(date|time|year|day|month)s$/.test(first) &&
        !saysOwner
      ) {
        tags.push({
          from,
          to,
          meanings: [
            { kind: 'entity', table, plural },
            { kind: 'term', expr, verbal: true },
          ],
          links: [],
          cost: cost + COST.event,
          table,
        });
      }
      if (facts?.yes !== undefined) add({ kind: 'value', column: expr, values: [facts.yes] }, COST.flagAsValue);
    }
  }
  return tags;
}

/** In "first and last name", "first" borrows "name". */
function withSharedHead(words: string[], from: number, { names }: Lexicon): NameMatch[] {
  const word = words[from] ?? '';
  const rest = words.slice(from + 1, from + 8).join(' ');
  const head = /^(?:, \S+ )*(?:, )?(?:and|or) (?:the )?[a-z]+ ([a-z]+)/.exec(rest)?.[1];
  if (!head || !/^[a-z]+$/.test(word)) return [];
  return names
    .lookUp([word, head])
    .flatMap((match) =>
      match.column !== undefined && match.cost < 0.5
        ? [{ ...match, length: 1, cost: match.cost + COST.sharedHead }]
        : [],
    );
}

/** "survivors" are the rows where "survived" is yes. */
function doerTags(tokens: Token[], lexicon: Lexicon): Tag[] {
  return tokens.flatMap((token, at) => {
    const deed = /^([a-z]{4,})(?:er|or)s$/.exec(token.lower)?.[1];
    if (!deed || lexicon.names.knows(token.lower)) return [];
    return nameTags([{ ...token, lower: `${deed}ed` }], lexicon)
      .filter(({ meanings: [meaning], cost }) => meaning?.kind === 'value' && cost < 0.6)
      .map(
        (tag): Tag => ({
          ...tag,
          from: at,
          to: at + 1,
          meanings: [...tag.meanings, { kind: 'entity', table: tag.table, plural: true }],
        }),
      );
  });
}

/** "unassigned" and "unpaid" deny a column. */
function undoneTags(tokens: Token[], lexicon: Lexicon): Tag[] {
  return tokens.flatMap((token, at) => {
    const done = /^(?:un|non|in)([a-z]{4,})$/.exec(token.lower)?.[1];
    if (!done || lexicon.values.knows(token.lower) || lexicon.names.knows(token.lower)) return [];
    return nameTags([{ ...token, lower: done }], lexicon)
      .filter(
        ({ meanings: [meaning] }) =>
          meaning?.kind === 'value' ||
          (meaning?.kind === 'term' && meaning.verbal && lexicon.schema.column(meaning.expr)?.stats.missing),
      )
      .map(
        (tag): Tag => ({
          ...tag,
          from: at,
          to: at + 1,
          meanings: [{ kind: 'not', sense: 'not' }, ...tag.meanings],
          readAs: tag.readAs && `no ${tag.readAs}`,
        }),
      );
  });
}

/** "people" for any table of people; "patients" for one that does not say who its people are. */
function peopleTags(tokens: Token[], { schema }: Lexicon): Tag[] {
  const tags: Tag[] = [];
  forEachPhrase(tokens, (phrase, from, to) => {
    const anyone = ANYONE.test(phrase);
    if (!anyone && phrase !== '员工' && (to > from + 1 || !PERSON_WORDS.has(singular(phrase)))) return;
    for (const { name } of schema.tables) {
      const { isPeople, rowName = [] } = traitsOf(schema, name);
      const saysWho = schema.mentions(name, PERSON_WORDS) || rowName.length > 0 || schema.tables.length > 1;
      const [someone, another] =
        isPeople || !(anyone || /^(员工|employees?)$/.test(phrase))
          ? []
          : schema
              .table(name)
              .columns.filter(
                (column) =>
                  column.type === 'text' &&
                  (schema.mentions(column.name, PERSON_WORDS) || CHINESE_ENDINGS.person.test(column.name)),
              );
      if (someone && !another && hasChinese(phrase))
        tags.push(
          meaningTag(from, to, { kind: 'term', expr: columnExpr(name, someone.name), plural: true }, COST.role, {
            table: name,
            readAs: someone.name,
          }),
        );
      if (!isPeople || (!anyone && saysWho)) continue;
      const plural = phrase !== singular(phrase) || /^every|folks/.test(phrase) || hasChinese(phrase);
      tags.push(
        meaningTag(from, to, { kind: 'entity', table: name, plural }, anyone ? COST.anyone : COST.role, {
          table: name,
          readAs: anyone ? undefined : name,
        }),
      );
    }
  });
  return tags;
}

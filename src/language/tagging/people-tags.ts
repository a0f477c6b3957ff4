import type { Lexicon } from '../lexicon/lexicon.ts';
import { columnExpr } from '../lexicon/schema.ts';
import { traitsOf } from '../lexicon/table-traits.ts';
import { singular } from '../lexicon/word-forms.ts';
import { hasChinese, type Token } from '../tokens.ts';
import { CHINESE_ENDINGS, PERSON_WORDS } from '../words/column-names.ts';
import { forEachPhrase } from './grammar-tags.ts';
import { meaningTag, type Tag } from './tag.ts';

const COST = { anyone: 0.6, role: 1.5 };
const ANYONE =
  /^(people|persons?|individuals?|folks|earners?|performers?|everyone|everybody|anyone|anybody|someone|somebody|人|人员)$/;

/** "people" for any table of people; "patients" for one that does not say who its people are. */
export function peopleTags(tokens: Token[], { schema }: Lexicon): Tag[] {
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

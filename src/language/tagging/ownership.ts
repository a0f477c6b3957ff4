import { columnsOf } from '../expressions.ts';
import type { Schema } from '../lexicon/schema.ts';
import type { Token } from '../tokens.ts';
import {
  BEFORE_OWNER,
  firstTable,
  isColumn,
  nearestBefore,
  ownersAfter,
  ownersBefore,
  startingAt,
  tablesAt,
} from './owners.ts';
import { kindOf, sameSpan, type Tag } from './tag.ts';

const COST = { ownerHasItsOwn: 0.9, vagueAndForeign: 1.3, mereKey: 0.5, neighbourHasItsOwn: 0.25 };

type Context = { tags: Tag[]; tokens: Token[]; schema: Schema };
type Owners = Tag['table'][];

/** In "the name and age of each pilot" and "the pilot's name", the columns are the pilot's wherever they can be. */
export function favourOwners(tags: Tag[], tokens: Token[], schema: Schema): Tag[] {
  const context = { tags, tokens, schema };
  const ownersBySpan = new Map<string, Owners>();
  return tags.map((tag) => {
    const charged = (extra: number): Tag => ({ ...tag, cost: tag.cost + extra });
    if (/value|extreme|comparator/.test(kindOf(tag) ?? '') && tag.table !== undefined)
      return neighbourHasValue(tag, tags) ? charged(COST.neighbourHasItsOwn) : tag;
    if (!isColumn(tag)) return tag;
    if (isNameOfColumn(tag, context)) return charged(COST.vagueAndForeign);
    const pointsBack = /^(their|its|his|her)$/.test(tokens[tag.from - 1]?.lower ?? '') && isGeneric(tag, tokens);
    const before = pointsBack ? firstTable(tag.from, tags) : ownersBefore(tag.from, tags, tokens);
    const span = `${tag.from} ${tag.to}`;
    const owners =
      ownersBySpan.get(span) ?? (before.length ? before : ownersAfter(tag.to, tags, tokens)).map(({ table }) => table);
    ownersBySpan.set(span, owners);
    if (owners.length === 0) return neighbourHasColumn(tag, tags) ? charged(COST.neighbourHasItsOwn) : tag;
    const isOwn = owners.includes(tag.table);
    if (isVerbOfOwner(tag, before, tags)) return isOwn ? { ...tag, cost: tag.cost / 3 } : charged(COST.mereKey);
    return isOwn ? tag : charged(foreignCost(tag, owners, context));
  });
}

function isGeneric({ from, to }: Tag, tokens: Token[]): boolean {
  return to === from + 1 && /^(name|id|title|detail|description|code)s?$/.test(tokens[from]?.lower ?? '');
}

/** Another table, named beside these words, can read them in the same way. */
function neighbourHasValue(tag: Tag, tags: Tag[]): boolean {
  const owner = [...tablesAt(tag.to, tags), ...nearestBefore(tag.from, tags)].find(({ table }) =>
    tags.some(
      (other) =>
        sameSpan(other, tag) && other.table === table && kindOf(other) === kindOf(tag) && other.cost < tag.cost + 0.5,
    ),
  );
  return owner !== undefined && owner.table !== tag.table;
}

function neighbourHasColumn(tag: Tag, tags: Tag[]): boolean {
  const hasRival = ({ table }: Tag): boolean =>
    table !== tag.table &&
    tags.some(
      (other) => sameSpan(other, tag) && other.table === table && isColumn(other) && other.cost < tag.cost + 0.3,
    );
  const nearest = nearestBefore(tag.from, tags);
  return nearest.length > 0 && nearest.every(hasRival);
}

/** "the name of each genre" and "genre name" are the genre itself, where that is a column. */
function isNameOfColumn(tag: Tag, { tags, tokens, schema }: Context): boolean {
  if (tag.to !== tag.from + 1 || !/^names?$/.test(tokens[tag.from]?.lower ?? '')) return false;
  const namedAt = tag.to + 1 + Number(BEFORE_OWNER.test(tokens[tag.to + 1]?.lower ?? ''));
  const after = tokens[tag.to]?.lower === 'of' ? startingAt(namedAt, tags) : [];
  const before = tags.filter(({ to }) => to === tag.from);
  const precedesColumn =
    !after.some((other) => kindOf(other) === 'entity' || kindOf(other) === 'value') &&
    after.some(
      (other) =>
        isColumn(other) && other.cost < 0.3 && schema.column(columnsOf(other.meanings)[0])?.role === 'category',
    );
  const followsColumn =
    !before.some((other) => kindOf(other) === 'entity') && before.some((other) => isColumn(other) && other.cost < 0.1);
  return precedesColumn || followsColumn;
}

/** Right after its subject a word is a verb: "books cost more than 100" is about their price. */
function isVerbOfOwner(tag: Tag, before: Tag[], tags: Tag[]): boolean {
  return (
    before.some(({ to, meanings: [owner] }) => to === tag.from && owner?.kind === 'entity' && owner.plural) &&
    startingAt(tag.to, tags).some((next) => /comparator|between|extreme/.test(kindOf(next) ?? ''))
  );
}

/** The cost of a column that belongs to none of the tables said to own it. */
function foreignCost(tag: Tag, owners: Owners, { tags, tokens, schema }: Context): number {
  const [column] = columnsOf(tag.meanings[0]);
  if (!column) return 0;
  if (owners.includes(schema.referenceOf(column)?.to.table)) return COST.mereKey;
  const hasOwn = tags.some(
    (other) => sameSpan(other, tag) && isColumn(other) && owners.includes(other.table) && other.cost < tag.cost + 0.8,
  );
  if (hasOwn) return COST.ownerHasItsOwn;
  const isOwnersWord = owners.some((owner) => schema.mentions(column.column, schema.words(owner ?? '')));
  return isGeneric(tag, tokens) && !isOwnersWord ? COST.vagueAndForeign : 0;
}

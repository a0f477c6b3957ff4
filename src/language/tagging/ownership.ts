import { columnsOf } from '../expressions.ts';
import type { Schema } from '../lexicon/schema.ts';
import type { Token } from '../tokens.ts';
import type { Tag } from './tag.ts';

const COST = { ownerHasItsOwn: 0.9, vagueAndForeign: 1.3, mereKey: 0.5, neighbourHasItsOwn: 0.25 };
const FURTHEST_OWNER = 12;
const BEFORE_OWNER = /^(the|all|each|every|a|an|any|those|these|our|different|distinct|of)$/;
const AFTER_OWNER = /^('s|'|whose|的)$/;

const isColumn = ({ meanings: [meaning] }: Tag): boolean => meaning?.kind === 'term' && meaning.expr.kind === 'column';
const isTable = ({ meanings: [meaning], cost }: Tag): boolean =>
  meaning?.kind === 'entity' && meaning.table !== undefined && !meaning.verbal && cost < 1.15;

/** In "the name and age of each pilot" and "the pilot's name", the columns are the pilot's wherever they can be. */
export function favourOwners(tags: Tag[], tokens: Token[], schema: Schema): Tag[] {
  const startingAt = (at: number): Tag[] => tags.filter(({ from }) => from === at);
  const longest = (found: Tag[]): Tag[] =>
    found.filter(
      ({ from, to, cost }) =>
        !found.some(
          (other) =>
            (other.to - other.from > to - from && other.cost < cost + 0.5) ||
            (other.to - other.from === to - from && other.cost < cost - 0.3),
        ),
    );

  const ownersAfter = (start: number): Tag[] => {
    let at = start;
    while (at < Math.min(tokens.length, start + FURTHEST_OWNER) && !/^(of|for)$/.test(tokens[at]?.lower ?? '')) {
      const listed = startingAt(at).filter(
        (tag) => (isColumn(tag) && tag.cost < 1.2) || /aggregate|distinct|ask/.test(tag.meanings[0]?.kind ?? ''),
      );
      if (listed.length === 0 && !/^(,|and|the|corresponding)$/.test(tokens[at]?.lower ?? '')) return [];
      at = Math.max(at + 1, ...listed.map(({ to }) => to));
    }
    for (let step = at + 1; step < at + 7 && step < tokens.length; ) {
      const here = startingAt(step);
      const owners = longest(here.filter(isTable));
      const skipped = here.filter(
        ({ meanings: [meaning], cost }) =>
          cost < 0.7 && /value|number|extreme|period|position/.test(meaning?.kind ?? ''),
      );
      if (owners.length > 0 && !skipped.some(({ to }) => to > (owners[0]?.to ?? 0))) return owners;
      if (skipped.length === 0 && !BEFORE_OWNER.test(tokens[step]?.lower ?? '')) break;
      step = Math.max(step + 1, ...skipped.map(({ to }) => to));
    }
    return [];
  };
  const ownersBefore = (end: number): Tag[] => {
    const at = AFTER_OWNER.test(tokens[end - 1]?.lower ?? '') ? end - 1 : end;
    return longest(tags.filter((tag) => tag.to === at && isTable(tag)));
  };

  const nearestBefore = (end: number): Tag[] => {
    const tables = tags.filter((tag) => tag.to <= end && tag.to > end - 6 && isTable(tag));
    const last = Math.max(...tables.map(({ to }) => to));
    return longest(tables.filter(({ to }) => to === last));
  };

  const firstTable = (end: number): Tag[] => {
    const tables = tags.filter((tag) => tag.to <= end && isTable(tag));
    return longest(tables.filter(({ from }) => from === Math.min(...tables.map((table) => table.from))));
  };
  const isGeneric = ({ from, to }: Tag): boolean =>
    to === from + 1 && /^(name|id|title|detail|description|code)s?$/.test(tokens[from]?.lower ?? '');

  const owned = new Map<string, (string | undefined)[]>();
  return tags.map((tag) => {
    if (/value|extreme|comparator/.test(tag.meanings[0]?.kind ?? '') && tag.table !== undefined) {
      const beside = [...longest(startingAt(tag.to).filter(isTable)), ...nearestBefore(tag.from)];
      const owner = beside.find(({ table }) =>
        tags.some(
          (other) =>
            other.from === tag.from &&
            other.to === tag.to &&
            other.table === table &&
            other.meanings[0]?.kind === tag.meanings[0]?.kind &&
            other.cost < tag.cost + 0.5,
        ),
      );
      return owner && owner.table !== tag.table ? { ...tag, cost: tag.cost + COST.neighbourHasItsOwn } : tag;
    }
    if (!isColumn(tag)) return tag;
    // "the name of each industry" is the industry itself.
    const namedAt = tag.to + 1 + Number(BEFORE_OWNER.test(tokens[tag.to + 1]?.lower ?? ''));
    const namesAColumn =
      tag.to === tag.from + 1 &&
      /^names?$/.test(tokens[tag.from]?.lower ?? '') &&
      tokens[tag.to]?.lower === 'of' &&
      !startingAt(namedAt).some(
        (other) => other.meanings[0]?.kind === 'entity' || other.meanings[0]?.kind === 'value',
      ) &&
      startingAt(namedAt).some(
        (other) =>
          isColumn(other) && other.cost < 0.3 && schema.column(columnsOf(other.meanings)[0])?.role === 'category',
      );
    const followsAColumn =
      /^names?$/.test(tokens[tag.from]?.lower ?? '') &&
      tag.to === tag.from + 1 &&
      !tags.some((other) => other.to === tag.from && other.meanings[0]?.kind === 'entity') &&
      tags.some((other) => other.to === tag.from && isColumn(other) && other.cost < 0.1);
    if (namesAColumn || followsAColumn) return { ...tag, cost: tag.cost + COST.vagueAndForeign };
    const span = `${tag.from} ${tag.to}`;
    const before =
      /^(their|its|his|her)$/.test(tokens[tag.from - 1]?.lower ?? '') && isGeneric(tag)
        ? firstTable(tag.from)
        : ownersBefore(tag.from);
    const owners = owned.get(span) ?? (before.length ? before : ownersAfter(tag.to)).map(({ table }) => table);
    owned.set(span, owners);
    if (owners.length === 0) {
      const rivalOf = ({ table }: Tag): boolean =>
        table !== tag.table &&
        tags.some(
          (other) =>
            other.from === tag.from &&
            other.to === tag.to &&
            other.table === table &&
            isColumn(other) &&
            other.cost < tag.cost + 0.3,
        );
      const nearest = nearestBefore(tag.from);
      return nearest.length > 0 && nearest.every(rivalOf) ? { ...tag, cost: tag.cost + COST.neighbourHasItsOwn } : tag;
    }
    // Right after its subject a word is a verb: "products cost more than 100" is about their price.
    const isVerbOfOwner =
      before.some(({ to, meanings: [owner] }) => to === tag.from && owner?.kind === 'entity' && owner.plural) &&
      startingAt(tag.to).some(({ meanings }) => /comparator|between|extreme/.test(meanings[0]?.kind ?? ''));
    if (isVerbOfOwner) return { ...tag, cost: owners.includes(tag.table) ? tag.cost / 3 : tag.cost + COST.mereKey };
    if (owners.includes(tag.table)) return tag;
    const hasOwn = tags.some(
      (other) =>
        other.from === tag.from &&
        other.to === tag.to &&
        isColumn(other) &&
        owners.includes(other.table) &&
        other.cost < tag.cost + 0.8,
    );
    const [meaning] = tag.meanings;
    const pointsAtOwner = meaning?.kind === 'term' && owners.includes(schema.referenceOf(meaning.expr)?.to.table);
    const isOwnersWord =
      meaning?.kind === 'term' &&
      meaning.expr.kind === 'column' &&
      owners.some((owner) =>
        schema.mentions(meaning.expr.kind === 'column' ? meaning.expr.column : '', schema.words(owner ?? '')),
      );
    return {
      ...tag,
      cost:
        tag.cost +
        (pointsAtOwner
          ? COST.mereKey
          : hasOwn
            ? COST.ownerHasItsOwn
            : isGeneric(tag) && !isOwnersWord
              ? COST.vagueAndForeign
              : 0),
    };
  });
}

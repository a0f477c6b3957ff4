import type { Condition } from '../../protocol/query.ts';
import {
  allOf,
  anyOf,
  columnsOf,
  countRows,
  isAggregated,
  isPeriod,
  negate,
  nodesOf,
  same,
  tablesOf,
  testedBy,
} from '../expressions.ts';
import { giveUp, unplaced } from '../impasse.ts';
import { emptyIntent, type Filter, type Intent, type Noun } from '../intent.ts';
import { type Item, isTight, leads } from '../item.ts';
import { traitsOf } from '../lexicon/table-traits.ts';
import { areAlternatives, exclude } from '../rules/qualifiers.ts';
import { isNoun } from '../rules/rule.ts';
import { byGrain, headingsOf, naturalGrain } from '../rules/time.ts';
import { type Scene, timeOf } from '../scene.ts';
import { isMeasure, isTime, unitOf } from '../term-facts.ts';
import { homeOf } from './grain.ts';
import { NounSorter } from './sort-nouns.ts';

/** A filter with what the question says about its place. */
type Placed = { filter: Filter; index: number; stance: 'attribute' | 'predicate' | 'setting' };

/** Collects fragments, in whatever order they came, into an Intent. A fragment with no place ends the reading. */
export function gather(items: Item[], scene: Scene): Intent {
  const intent = emptyIntent();
  const nouns = new NounSorter(items, intent, scene);
  const placed: Placed[] = [];
  for (const [index, item] of items.entries()) {
    if (item.kind !== 'absent') {
      for (const { kind, ...filter } of item.modifiers ?? [])
        placed.push({
          filter,
          index,
          stance: leads(item, 'is', 'verb', 'from') && index > 0 ? 'predicate' : 'attribute',
        });
    }
    // "the same station" compares two things, which no fragment here does.
    if (leads(item, 'own') && !leads(item, 'each') && !(scene.previous && index === 0)) unplaced(item);
    if (leads(item, 'notThat')) unplaced(item);
    if (isNoun(item))
      nouns.place(item, index, (condition) => placed.push({ filter: { condition }, index, stance: 'predicate' }));
    else if (item.kind === 'condition') placed.push(placeCondition(item, index, items, nouns, scene));
    // In "not living in Oslo" the place is denied, not the living.
    else if (
      item.kind === 'absent' &&
      item.verbal &&
      items[index + 1]?.kind === 'condition' &&
      leads(items[index + 1], 'in') &&
      tablesOf(items[index + 1]).includes(homeOf(nouns.subjectAt(index) ?? {}) ?? '')
    )
      unplaced(item);
    else if (item.kind === 'absent')
      placed.push({
        filter: {
          condition: {
            kind: 'not',
            condition: {
              kind: 'exists',
              table: item.table,
              where: allOf((item.modifiers ?? []).map(({ condition }) => condition)),
            },
          },
          subject: nouns.subjectAt(index),
        },
        index,
        stance: 'predicate',
      });
    else placeShape(item, index, items, intent, nouns, scene);
  }
  const filters = joinRivals(foldIntoAbsences(placed, scene), items, scene);
  const isChange = intent.window?.fn === 'change' || intent.window?.fn === 'growth';
  // In "by what percent did it change", the percent is that of the change.
  if (isChange && intent.window && items.some(({ kind }) => kind === 'share')) intent.window.fn = 'growth';
  const isSpelledOut =
    items.some(
      (item) =>
        item.kind === 'term' &&
        ((item.expr.kind === 'arithmetic' && item.expr.op === '/') || item.expr.kind === 'rate'),
    ) || intent.ranking?.by?.kind === 'rate';
  const share = isChange || intent.difference || isSpelledOut ? -1 : items.findIndex(({ kind }) => kind === 'share');
  const part = share < 0 ? [] : partOfShare(filters, share, items, intent);
  intent.filters = filters.filter((entry) => !part.includes(entry)).map(({ filter }) => filter);
  if (items[share]?.kind === 'share' && items[share].isRate && part.length === 0) unplaced(items[share]);
  if (share >= 0) intent.share = { part: part.length ? part.map(({ filter }) => filter) : undefined };
  nouns.finish();
  intent.listing = scene.cues.has('list') || undefined;
  intent.everything = scene.cues.has('everything') || undefined;
  intent.totalled =
    scene.cues.has('howMuch') ||
    scene.cues.has('together') ||
    items.some((item) => leads(item, 'howMuch')) ||
    undefined;
  intent.time = scene.time;
  return intent;
}

function placeCondition(
  item: Item<'condition'>,
  index: number,
  items: Item[],
  nouns: NounSorter,
  scene: Scene,
): Placed {
  const { kind, at, lead, modifiers, ...filter } = item;
  if (
    leads(item, 'or', 'versus', 'than') &&
    !(scene.previous && !leads(item, 'or')) &&
    !nouns.followsRival(item, index)
  )
    unplaced(item);
  const tested = 'of' in item.condition ? scene.schema.column(item.condition.of) : undefined;
  // "by smoker" groups by a flag rather than filtering on it.
  if (
    tested?.role === 'flag' &&
    (leads(item, 'by', 'each', 'per', 'across') ||
      (leads(item, 'and', 'comma') &&
        !leads(item, 'is', 'with', 'that', 'verb', 'only') &&
        nouns.endsWithColumn(index)))
  )
    scene.cost += 0.6;
  const isValue = item.condition.kind === 'in';
  if (
    isValue &&
    (leads(item, 'each', 'per') || (leads(item, 'by', 'which') && testedBy(item.condition)?.kind === 'part')) &&
    !leads(item, 'in', 'of', 'from')
  )
    scene.cost += 1;
  if (isValue && index > 0 && items[index - 1]?.kind === 'chart' && item.lead.length === 0) scene.cost += 1;
  if (isValue && item.lead.at(leads(item, 'article') ? -2 : -1) === 'but') scene.cost += 1.5;
  const isSetting = leads(item, 'in', 'of') && !leads(item, 'is', 'verb', 'with', 'that');
  return {
    filter: {
      ...filter,
      subject: nouns.subjectAt(index, item.condition),
      heading: isValue ? (['from', 'to'] as const).find((link) => leads(item, link)) : undefined,
    },
    index,
    stance: isSetting ? 'setting' : 'predicate',
  };
}

/** In "customers with no orders in 2024", the period describes the orders that are absent. */
function foldIntoAbsences(placed: Placed[], { schema }: Scene): Placed[] {
  const kept: Placed[] = [];
  // "products that Sony does not make" names the absent maker first.
  const isAbsentFrom = ({ filter: { condition } }: Placed, other: Placed): boolean =>
    condition.kind === 'not' &&
    condition.condition.kind === 'exists' &&
    !condition.condition.where &&
    other.filter.condition.kind === 'in' &&
    other.stance === 'predicate' &&
    tablesOf(other.filter.condition).includes(condition.condition.table);
  const ordered = placed.toSorted((a, b) =>
    b.index === a.index - 1 && isAbsentFrom(a, b) ? -1 : a.index === b.index - 1 && isAbsentFrom(b, a) ? 1 : 0,
  );
  for (const entry of ordered) {
    const last = kept.at(-1);
    const search =
      last?.filter.condition.kind === 'not' && last.filter.condition.condition.kind === 'exists'
        ? last.filter.condition.condition
        : undefined;
    const subject = last?.filter.subject && (last.filter.subject.table ?? tablesOf(last.filter.subject.expr)[0]);
    const tables = tablesOf(entry.filter.condition);
    const describesAbsent =
      search &&
      tables.every(
        (table) =>
          table === search.table ||
          (subject !== undefined && schema.distance(table, search.table) < schema.distance(table, subject)),
      );
    if (
      !last ||
      !search ||
      !describesAbsent ||
      isAggregated(entry.filter.condition) ||
      (entry.filter.condition.kind === 'not' && entry.filter.condition.condition.kind === 'exists')
    )
      kept.push(entry);
    else
      last.filter.condition = negate({
        ...search,
        where: allOf([...(search.where ? [search.where] : []), entry.filter.condition]) as Condition,
      });
  }
  return kept;
}

/** No row is both "M" and "F". Said far apart, they are still two sets of rows, never an empty one. */
function joinRivals(placed: Placed[], items: Item[], scene: Scene): Placed[] {
  const kept: Placed[] = [];
  let joins = 0;
  for (const entry of placed) {
    const { condition } = entry.filter;
    if (kept.some(({ filter }) => same(filter.condition, condition))) continue;
    // "between A and B, A minus B" restates a side; it does not leave it out.
    if (
      condition.kind === 'not' &&
      kept.some(({ filter }) => filter.sides?.some((side) => same(side, condition.condition)))
    )
      continue;
    const rival = kept.find(
      ({ filter }) =>
        areAlternatives(filter.condition, condition) ||
        exclude(filter.condition, condition, scene) ||
        (condition.kind === 'not' &&
          areAlternatives(filter.condition, condition.condition) &&
          !filter.sides &&
          (filter.condition.kind !== 'during' ||
            (condition.condition.kind === 'during' &&
              filter.condition.period.kind === 'calendar' &&
              condition.condition.period.kind === 'calendar' &&
              filter.condition.period.grain === condition.condition.period.grain))),
    );
    if (!rival) {
      kept.push(entry);
      continue;
    }
    if (same(rival.filter.condition, condition) || rival.filter.sides?.some((side) => same(side, condition))) continue;
    if (condition.kind === 'not') {
      // "A but not B" only makes sense of things that may have both.
      const [table = ''] = tablesOf(condition);
      kept.push({
        ...entry,
        filter: {
          subject: rival.filter.subject,
          condition: negate({ kind: 'exists', table, where: condition.condition }),
        },
      });
      continue;
    }
    const between = items.slice(rival.index + 1, entry.index + 1);
    if (++joins > 1 || !between.some((item) => leads(item, 'and', 'versus', 'than', 'or')))
      unplaced(items[entry.index]);
    const isCompared =
      scene.cues.has('compare') ||
      scene.cues.has('than') ||
      between.some((item) => item.kind === 'term' && isMeasure(scene.schema, item.expr));
    const sides = [...(rival.filter.sides ?? [rival.filter.condition]), condition];
    rival.filter = {
      ...rival.filter,
      condition: anyOf(sides),
      sides,
      joined: between.some((item) => leads(item, 'or'))
        ? 'or'
        : isCompared && !scene.cues.has('both')
          ? 'versus'
          : 'both',
    };
  }
  return kept;
}

/** Tells "what share of A is B" into its base A and its part B. */
function partOfShare(placed: Placed[], share: number, items: Item[], intent: Intent): Placed[] {
  const candidates = placed.filter(
    ({ filter }) =>
      !isPeriod(filter.condition) &&
      !isAggregated(filter.condition) &&
      (filter.joined !== 'versus' || placed.length === 1),
  );
  const word = items[share] as Item;
  const named = candidates.find(
    ({ index }) => index === share - 1 && isTight(word) && !leads(items[index], 'in', 'of', 'from'),
  );
  const after = candidates.filter(({ index }) => index > share);
  // In "orders from Leeds were cancelled" the verb, not "from", opens the part.
  const opened = after.findIndex(({ index }) => leads(items[index], 'is') && !leads(items[index], 'that'));
  const predicate =
    opened >= 0
      ? opened
      : after.findIndex(
          ({ stance, index }) => stance === 'predicate' && !(index === share + 1 && leads(items[index], 'of')),
        );
  const isWhichShare = leads(word, 'which', 'howMuch') && predicate >= 0;
  if (named && !isWhichShare) return named.filter.joined === 'versus' ? [] : [named];
  if (predicate >= 0)
    return after
      .slice(predicate)
      .filter(({ stance, filter }, at) => (at === 0 || stance !== 'setting') && filter.joined !== 'versus');
  const attributes = after.filter(({ stance }) => stance === 'attribute');
  const hasGroups = intent.groups.length > 0;
  if (attributes[0])
    return hasGroups &&
      attributes.every(({ index }) => items[index]?.kind === 'term') &&
      items.slice(0, share).some(isNoun)
      ? []
      : attributes;
  const before = candidates.filter(({ index }) => index < share);
  const stated =
    before.findLast(({ stance }) => stance === 'predicate') ??
    (hasGroups
      ? undefined
      : (after.at(-1) ??
        before.at(-1) ??
        (items.some((item) => item.kind === 'term' && item.plural && leads(item, 'in', 'across'))
          ? undefined
          : placed.at(-1))));
  return stated && stated.filter.joined !== 'versus' ? [stated] : [];
}

function placeShape(item: Item, index: number, items: Item[], intent: Intent, nouns: NounSorter, scene: Scene): void {
  const { schema } = scene;
  const next = items[index + 1];
  const isCompared = items.some((other) =>
    [other, ...(other.modifiers ?? [])].some(
      (part) => part.kind === 'condition' && (part.sides || leads(other, 'than')),
    ),
  );
  const once = <Key extends keyof Intent>(key: Key, value: Intent[Key]): void => {
    if (intent[key] !== undefined) unplaced(item);
    intent[key] = value;
  };
  switch (item.kind) {
    case 'extreme': {
      const isOfAmount =
        item.by !== undefined &&
        item.sense !== 'common' &&
        isNoun(next) &&
        next.lead.join() === 'of' &&
        items.slice(0, index).some(isNoun);
      const follows =
        isNoun(next) &&
        !isOfAmount &&
        (isTight(next) || next.lead.join() === 'of') &&
        !(next.kind === 'term' && isMeasure(schema, next.expr) && item.by && !isAggregated(item.by));
      const isLedger = follows && tablesOf(next).some((table) => traitsOf(schema, table).isLedger);
      const several =
        follows &&
        next.kind !== 'ask' &&
        next.plural &&
        (item.sense === 'rank' || isLedger) &&
        !leads(item, 'with', 'verb');
      const count = item.count ?? nouns.takeCount() ?? (several && !item.fraction ? 10 : undefined);
      if (item.needsCount && !count) unplaced(item);
      const by =
        item.by ??
        (item.sense === 'amount' &&
        !items.some((other) => other.kind === 'term' && isMeasure(schema, other.expr)) &&
        !scene.previous
          ? countRows()
          : undefined);
      if (by && !item.by) scene.cost += 1;
      once('ranking', {
        end: item.end,
        by,
        count,
        offset: item.offset,
        isBound: item.sense === 'bound',
        judges: item.judges,
        fraction: item.fraction,
      });
      return nouns.rankAt(follows ? index + 1 : index, follows);
    }
    case 'position': {
      const rows = isNoun(next) ? next : undefined;
      const time =
        rows &&
        !(rows.kind === 'entity' && rows.unnamed) &&
        item.pick !== 'random' &&
        !items.some(({ kind }) => kind === 'sort')
          ? tablesOf(rows).map((table) => traitsOf(schema, table).time)[0]
          : undefined;
      const count = item.count ?? nouns.takeCount();
      const isOne = rows?.kind === 'entity' ? !rows.plural : rows?.kind === 'term' && !rows.plural;
      if (!rows && item.pick !== 'random' && items.some((other) => other.kind === 'ask' && other.about === 'when')) {
        once('ranking', { end: item.pick === 'first' ? 'low' : 'high', by: timeOf(scene), count });
        return nouns.rankAt(index, false);
      }
      if (!count && !rows) if (item.pick !== 'random' && (items.length > 1 || scene.previous)) unplaced(item);
      if (rows?.kind === 'term' && !count && !time) unplaced(item);
      if (rows?.kind === 'ask') unplaced(item);
      if (rows?.kind === 'term' && !count && !(time && isTime(schema, rows.expr))) scene.cost += time ? 0.5 : 1.5;
      if (!time)
        return once('take', { count: count ?? (isOne ? 1 : 10), pick: item.pick === 'first' ? undefined : item.pick });
      once('ranking', {
        end: item.pick === 'first' ? 'low' : 'high',
        by:
          rows?.kind === 'term' && isTime(schema, rows.expr)
            ? rows.expr
            : scene.time?.table === time.table
              ? scene.time
              : time,
        count: count ?? (isOne ? undefined : 10),
      });
      return nouns.rankAt(index + 1, true);
    }
    case 'comparator':
      if (
        item.open &&
        isCompared &&
        !scene.cues.has('than') &&
        !scene.cues.has('howMuch') &&
        !scene.cues.has('compare')
      )
        unplaced(item);
      if (
        !item.open ||
        !(
          isCompared ||
          (scene.previous && (scene.previous.filters.some(({ sides }) => sides) || next?.kind === 'condition'))
        )
      )
        unplaced(item);
      if (
        scene.cues.has('howMuch') ||
        leads(item, 'howMuch') ||
        items.some(
          (other) => other.kind === 'term' && isAggregated(other.expr) && other.at.start < item.at.start && index === 1,
        )
      )
        intent.difference = '-';
      else if (scene.language === 'zh' && next?.kind === 'term' && isAggregated(next.expr)) intent.difference = '-';
      else if (
        scene.cues.has('than') &&
        isNoun(items[0]) &&
        index > 0 &&
        (leads(items[0], 'which', 'list', 'show') ||
          items[0].kind === 'entity' ||
          (items[0].kind === 'term' && items[0].plural))
      )
        intent.beats = item.op;
      if (item.by && !intent.ranking) intent.outputs.push({ expr: item.by });
      return;
    case 'relation':
      intent.difference = item.op === '/' ? '/' : '-';
      return;
    case 'sort': {
      if (!item.by && !item.direction && !item.alphabetical && leads(item, 'in', 'of', 'from', 'per')) unplaced(item);
      const last = intent.order.at(-1);
      const isSameKey = last !== undefined && (!last.by || !item.by || same(last.by, item.by));
      if (isSameKey) intent.order.pop();
      const known = isSameKey ? last : {};
      intent.order.push({
        by: item.by ?? known.by,
        direction: item.direction ?? known.direction,
        alphabetical: item.alphabetical ?? known.alphabetical,
      });
      return;
    }
    case 'number':
      if (
        Number.isInteger(item.value) &&
        item.value > 0 &&
        !item.unit &&
        !item.percent &&
        isNoun(next) &&
        (isTight(next) || next.lead.join() === 'of') &&
        !leads(item, 'with', 'than')
      )
        return nouns.offerCount(item);
      if (Number.isInteger(item.value) && leads(item, 'which') && next?.kind === 'extreme')
        return item.value === 1 ? undefined : nouns.offerCount(item);
      return once('number', item);
    case 'distinct':
      // In "the names and types of dorms", "types" is a column that the data lacks.
      if (item.lead.join() === 'and' && next?.kind === 'entity')
        giveUp({ why: 'unplaced', at: item.at, isUnknown: true });
      intent.distinct = true;
      return;
    case 'aggregate':
      return once('aggregate', { fn: item.fn, percentile: item.percentile });
    case 'window': {
      const { kind, at, lead, modifiers, ...window } = item;
      const known = intent.window;
      if (
        !scene.previous &&
        window.fn !== 'rank' &&
        window.fn !== 'zscore' &&
        !window.lag &&
        !nodesOf(items).some(
          (node) => /period|during|overTime/.test(node.kind) || (node.kind === 'column' && isTime(schema, node)),
        )
      )
        scene.cost += !next && leads(item, 'does') ? 1.2 : 0.3;
      const isChange = (fn?: string): boolean => fn === 'change' || fn === 'growth';
      if (known && known.fn !== window.fn && !(isChange(known.fn) && isChange(window.fn))) unplaced(item);
      intent.window = {
        ...window,
        fn: known?.fn === 'growth' ? 'growth' : window.fn,
        lag: window.lag ?? known?.lag,
        size: window.size ?? known?.size,
        grain: window.grain ?? known?.grain,
      };
      return;
    }
    case 'overTime': {
      const isCut = items.some(
        (other) =>
          other.kind === 'term' &&
          (other.expr.kind === 'period' || schema.column(other.expr)?.role === 'time') &&
          !other.verbal,
      );
      const expr = headingsOf(scene) ?? byGrain(timeOf(scene), naturalGrain(timeOf(scene), scene), scene);
      if (!isCut) intent.groups.unshift({ expr } satisfies Noun);
      return;
    }
    case 'bins':
      return once('bins', { width: item.width, count: item.count });
    case 'distribution':
      if (
        items.some(
          (other) => other.kind === 'term' && other.expr.kind === 'aggregate' && !/^count|sum/.test(other.expr.fn),
        )
      )
        scene.cost += 0.3;
      intent.distribution = true;
      return;
    case 'unit':
      // "in dollars" only says that no percent is wanted.
      if (
        items.some(
          (other) =>
            other.kind === 'term' && columnsOf(other.expr).some((column) => unitOf(schema, column)?.unit === item.unit),
        )
      )
        return;
      return leads(item, 'in') &&
        /dollar|euro|yuan|pound/.test(item.unit) &&
        items.slice(0, index).some(({ kind }) => kind === 'comparator' || kind === 'relation' || kind === 'window')
        ? undefined
        : unplaced(item);
    case 'against':
      intent.opposed = true;
      intent.chart ??= {};
      return;
    case 'not':
      return scene.previous && items.length === 1 && item.sense !== 'except' ? once('opposite', true) : unplaced(item);
    case 'pivot':
      intent.pivot = true;
      return;
    case 'chart':
      intent.chart = {
        ...intent.chart,
        type: item.type ?? intent.chart?.type,
        layout: item.layout ?? intent.chart?.layout,
        orientation: item.orientation ?? intent.chart?.orientation,
      };
      return;
    case 'channel':
      intent.chart = { ...intent.chart };
      if (!item.expr)
        return (item.channel === 'facet' && items.length > 2) ||
          (item.channel === 'color' && items.some(({ kind }) => kind === 'chart'))
          ? nouns.wantChannel(item.channel)
          : unplaced(item);
      intent.chart[item.channel] = item.expr;
      (item.channel === 'color' || item.channel === 'facet' ? intent.groups : intent.outputs).push({ expr: item.expr });
      return;
    case 'frame':
      if (intent.frame && intent.frame.frame !== item.frame) unplaced(item);
      intent.frame = { frame: item.frame, args: { ...intent.frame?.args, ...item.args } };
      return;
    case 'share':
      return;
    default:
      giveUp({ why: 'unplaced', at: item.at, isUnknown: ['generic', 'raw', 'quoted', 'fresh'].includes(item.kind) });
  }
}

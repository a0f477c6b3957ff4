import type { Condition, Expr } from '../../protocol/query.ts';
import { aggregate, columnsOf, isAggregated, negate, nodesOf, same, tablesOf, unique } from '../expressions.ts';
import { giveUp, unplaced } from '../impasse.ts';
import type { Intent, Noun } from '../intent.ts';
import { type Item, isTight, leads } from '../item.ts';
import { columnExpr } from '../lexicon/schema.ts';
import { namesRows, traitsOf } from '../lexicon/table-traits.ts';
import { lacks } from '../rules/presence.ts';
import { areAlternatives } from '../rules/qualifiers.ts';
import { isNoun } from '../rules/rule.ts';
import { type Scene, timeOf } from '../scene.ts';
import { asNumber, isContinuous, isMeasure, isTime } from '../term-facts.ts';
import { CHINESE_ENDINGS, PERSON_WORDS, PLACE_WORDS } from '../words/column-names.ts';
import { homeOf, picksOneRow } from './grain.ts';

type Role = 'output' | 'group' | 'scale' | 'aside' | 'spent';
type Entry = { noun: Noun; role: Role; index: number; item: Item };

const COST = {
  wrongOwner: 0.3,
  aside: 0.4,
  strayColumn: 1.2,
  continuousGroup: 0.25,
  mereLink: 0.9,
  idleVerb: 0.6,
  ownedGroup: 0.3,
};

/** Decides what each noun is there for: asked for, grouped by, ranked by, or only mentioned. */
export class NounSorter {
  private readonly entries: Entry[] = [];
  private readonly items: Item[];
  private readonly intent: Intent;
  private readonly scene: Scene;
  private count: Item<'number'> | undefined;
  private ranked: { index: number; follows: boolean } | undefined;
  private channel: 'color' | 'facet' | undefined;

  constructor(items: Item[], intent: Intent, scene: Scene) {
    this.items = items;
    this.intent = intent;
    this.scene = scene;
  }

  place(item: Item<'term' | 'entity' | 'ask'>, index: number, addFilter: (condition: Condition) => void): void {
    if (leads(item, 'or') && this.entries.at(-1)?.index !== index - 1) unplaced(item);
    if (leads(item, 'than')) unplaced(item);
    const [noun, role] =
      item.kind === 'ask'
        ? this.answerTo(item)
        : item.kind === 'entity'
          ? this.placeEntity(item, index)
          : this.placeTerm(item, index, addFilter);
    // "by manufacturer" means the manufacturer's name, though the column holds only a key.
    if (
      item.kind === 'term' &&
      item.byName &&
      item.expr.kind === 'column' &&
      same(noun.expr, item.expr) &&
      (role === 'group' || role === 'output')
    ) {
      noun.byName = true;
      this.intent.keys.push(item.expr);
    }
    this.entries.push({
      noun: {
        ...noun,
        plural: 'plural' in item ? item.plural : undefined,
        ...(item.kind === 'entity' && { monetary: item.monetary, unnamed: item.unnamed }),
        at: item.at,
      },
      role,
      index,
      item,
    });
  }

  /** The noun that a condition at this position describes. */
  subjectAt(index: number, condition?: Condition): Noun | undefined {
    const counted =
      condition && isAggregated(condition) ? nodesOf(condition).find((node) => node.kind === 'aggregate') : undefined;
    return (
      this.subjectAmong(this.entries.filter((entry) => entry.index < index).reverse(), counted) ??
      (counted && this.nounAfter(index))
    );
  }

  /** In Chinese, what a clause describes comes after it. */
  private nounAfter(index: number): Noun | undefined {
    const next = this.items[index + 1];
    return next?.kind === 'term' && leads(next, 'owns')
      ? { expr: next.expr }
      : next?.kind === 'entity' && leads(next, 'owns')
        ? { table: next.table }
        : undefined;
  }

  /** Whether an earlier condition picks another value of the same thing. */
  followsRival({ condition }: Item<'condition'>, index: number): boolean {
    return this.items
      .slice(0, index)
      .some((item) =>
        [item, ...(item.modifiers ?? [])].some(
          (part) => part.kind === 'condition' && areAlternatives(part.condition, condition),
        ),
      );
  }

  endsWithColumn(index: number): boolean {
    const last = this.entries.at(-1);
    return last?.index === index - 1 && last.item.kind === 'term';
  }

  /** "the 3 cities with …": a number before a noun, for a ranking that may follow. */
  offerCount(number: Item<'number'>): void {
    if (this.count) unplaced(number);
    this.count = number;
  }

  takeCount(): number | undefined {
    const count = this.count?.value;
    this.count = undefined;
    return count;
  }

  rankAt(index: number, follows: boolean): void {
    this.ranked = { index, follows };
  }

  wantChannel(channel: 'color' | 'facet'): void {
    this.channel = channel;
  }

  finish(): void {
    const { intent, entries, ranked } = this;
    if (this.count && intent.ranking && !intent.ranking.count) intent.ranking.count = this.takeCount();
    const countsAsked = entries.some(
      ({ index }) =>
        this.items[index - 1] === this.count && !this.items.slice(0, index).some(({ kind }) => kind === 'condition'),
    );
    if (this.count)
      intent.take =
        intent.take || !(countsAsked || this.scene.previous) ? unplaced(this.count) : { count: this.count.value };
    if (intent.ranking && ranked) {
      const before = entries.filter(({ index }) => index < ranked.index).reverse();
      const after = entries.filter(({ index }) => index >= ranked.index);
      intent.ranking.subject = this.subjectAmong(
        ranked.follows ? [...after.slice(0, 1), ...before] : [...before, ...after],
        intent.ranking.by ?? entries.find(({ role }) => role === 'scale')?.noun.expr,
      );
    }
    for (const entry of entries) if (entry.role === 'aside') this.placeAside(entry);
    const nouns = (role: Role): Noun[] => entries.filter((entry) => entry.role === role).map(({ noun }) => noun);
    intent.outputs = distinctNouns([...nouns('output'), ...intent.outputs]);
    intent.groups = distinctNouns([
      ...intent.groups.filter(({ expr }) => expr && !this.isChannel(expr)),
      ...nouns('group'),
      ...intent.groups,
    ]);
    intent.scales = nouns('scale');
    intent.per = entries.find(({ role, item }) => role === 'group' && leads(item, 'per'))?.noun;
    intent.mentions = unique(
      entries.flatMap(({ item, role }) => (item.kind === 'entity' && role === 'spent' ? (item.table ?? []) : [])),
    );
    const spare =
      intent.groups.findLast(({ expr }) => expr && !isTime(this.scene.schema, expr) && expr.kind !== 'period')?.expr ??
      intent.outputs.findLast(({ expr }) => expr && !isMeasure(this.scene.schema, expr))?.expr;
    if (this.channel && intent.chart) intent.chart[this.channel] ??= spare;
  }

  private isChannel(expr: Expr): boolean {
    return same(this.intent.chart?.color, expr) || same(this.intent.chart?.facet, expr);
  }

  private subjectAmong(entries: Entry[], by: Expr | undefined): Noun | undefined {
    const { schema } = this.scene;
    const isTotal = isAggregated(by);
    const candidates = entries.filter(({ noun, role, item }) => {
      if (
        role === 'scale' ||
        (role === 'group' && !leads(item, 'by') && this.ranked) ||
        (role === 'spent' && item.kind === 'term') ||
        ('verbal' in item && item.verbal)
      )
        return false;
      return noun.expr
        ? !isAggregated(noun.expr) &&
            (!isMeasure(schema, noun.expr) || (isTotal && !columnsOf(by).some((column) => same(column, noun.expr))))
        : noun.table !== undefined;
    });
    const columns = candidates.filter(({ noun }) => noun.expr && !namesRows(schema, noun.expr));
    const isOwnRows = (noun: Noun): boolean => picksOneRow(schema, [noun], tablesOf(by)[0] ?? homeOf(noun));
    const counted = entries.find(({ noun }) => noun.expr?.kind === 'aggregate' && /^count/.test(noun.expr.fn))?.noun
      .expr;
    const found = candidates.find(({ noun }) => {
      // Rows cannot be ranked by a total of themselves.
      return (
        !isTotal || !isOwnRows(noun) || (columns.length === 0 && (tablesOf(by).length === 0 || noun.expr !== undefined))
      );
    });
    const rows =
      found?.noun.expr && !isTotal && found.role === 'output'
        ? candidates.find(
            ({ noun, role }) =>
              role === 'output' && homeOf(noun) === homeOf(found.noun) && picksOneRow(schema, [noun], homeOf(noun)),
          )
        : undefined;
    if (found) return (rows ?? found).noun;
    return counted?.kind === 'aggregate' && !same(counted, by) && (counted.of || counted.table)
      ? { expr: counted.of, table: counted.table }
      : undefined;
  }

  private hasOutput(): boolean {
    return this.entries.some(({ role }) => role === 'output');
  }

  private placeEntity(item: Item<'entity'>, index: number): [Noun, Role] {
    const { schema } = this.scene;
    const { table } = item;
    if (table === undefined) return unplaced(item);
    const last = this.entries.at(-1);
    const next = this.items[index + 1];
    const owned =
      last?.index === index - 1 && leads(item, 'in') && !leads(item, 'verb', 'with', 'that', 'is')
        ? this.entries.slice(this.entries.findLastIndex((entry) => entry.item.kind !== 'term') + 1)
        : [];
    for (const { noun } of owned) {
      const [home] = tablesOf(noun.expr);
      const isCount = noun.expr?.kind === 'aggregate' && noun.expr.fn === 'count';
      if (home && home !== table && !isCount && !isAggregated(noun.expr))
        this.scene.cost += (COST.wrongOwner * (schema.determines(table, home) ? 0.7 : 1)) / owned.length;
    }
    if (
      (item.unnamed && leads(item, 'by')) ||
      (item.vague && this.items.length === 1 && !leads(item, 'list', 'show', 'all'))
    )
      unplaced(item);
    if (item.verbal) return [{ table }, 'spent'];
    const isDescribed =
      item.modifiers !== undefined ||
      (next?.kind === 'condition' && !leads(next, 'comma', 'stop') && tablesOf(next.condition).includes(table));
    const isAgent =
      leads(item, 'by', 'across') &&
      !leads(item, 'each', 'per') &&
      (leads(item, 'verb', 'article', 'all', 'is') ||
        (isDescribed && (item.plural === true || (next?.kind === 'condition' && isTight(next)))));
    const isRanked = this.items.slice(0, index).some(({ kind }) => kind === 'extreme') && leads(item, 'across');
    if (leads(item, 'each', 'per', 'by', 'across') && !isAgent && !isRanked) return [{ table }, 'group'];
    if (last?.role === 'group' && last.index === index - 1 && item.lead.join() === 'and') return [{ table }, 'group'];
    const isSetting =
      item.modifiers !== undefined &&
      !leads(item, 'which', 'list') &&
      this.items.some(
        (other, at) =>
          at > index &&
          ((leads(other, 'which') && leads(other, 'comma')) ||
            (other.kind === 'term' &&
              (isAggregated(other.expr) || leads(other, 'comma')) &&
              isMeasure(schema, other.expr))),
      );
    const isBase = this.items[index - 1]?.kind === 'share' && leads(item, 'of');
    const isFirst =
      !this.hasOutput() && (isBase || (!isSetting && !leads(item, 'of', 'in', 'from', 'with', 'verb', 'to', 'by')));
    if (
      last?.role === 'spent' &&
      last.item.kind === 'entity' &&
      last.index === index - 1 &&
      item.lead[0] === 'and' &&
      isTight({ ...item, lead: item.lead.slice(1) }) &&
      leads(last.item, 'of') &&
      !item.modifiers
    )
      unplaced(item);
    const isListed =
      last?.role === 'output' &&
      !(item.modifiers && isAggregated(last.noun.expr)) &&
      leads(item, 'and', 'comma', 'versus') &&
      !leads(item, 'of', 'in', 'from', 'with', 'verb', 'to', 'that');
    const isAsked =
      item.lead.at(-1) === 'which' &&
      (!this.hasOutput() || leads(item, 'stop', 'comma', 'and') || (leads(item, 'in', 'of') && !leads(item, 'that')));
    const isMereLink = schema.table(table).columns.every(({ name }) => schema.referenceOf(columnExpr(table, name)));
    if (isMereLink && (isFirst || isAsked)) this.scene.cost += COST.mereLink;
    return [{ table }, isFirst || isListed || isAsked ? 'output' : 'spent'];
  }

  private placeTerm(item: Item<'term'>, index: number, addFilter: (condition: Condition) => void): [Noun, Role] {
    const { schema } = this.scene;
    const last = this.entries.at(-1);
    const follows = last?.index === index - 1;
    let { expr } = item;
    const measure = isMeasure(schema, expr);
    const column = schema.column(expr);
    if (
      follows &&
      last.item.kind === 'entity' &&
      leads(item, 'with', 'owns', 'their') &&
      !isAggregated(expr) &&
      !tablesOf(expr).includes(last.noun.table ?? '')
    )
      this.scene.cost += COST.ownedGroup;
    if (item.verbal && !(measure && leads(item, 'by', 'howMuch'))) return this.placeVerb(item, addFilter);

    if (
      (leads(item, 'gloss') ||
        (leads(item, 'comma') && !leads(item, 'and') && expr.kind === 'arithmetic' && expr.op === '/')) &&
      measure &&
      !column
    ) {
      const glossed = this.entries.findLast(
        ({ noun, role }) => role === 'output' && noun.expr && isMeasure(schema, noun.expr),
      );
      if (glossed) glossed.role = 'spent';
      const fn = glossed?.noun.expr?.kind === 'aggregate' && !isAggregated(expr) ? glossed.noun.expr.fn : undefined;
      return [{ expr: fn ? aggregate(fn, expr) : expr }, 'output'];
    }
    if (
      leads(item, 'each', 'per', 'by', 'across') &&
      !(leads(item, 'verb') && item.modifiers) &&
      !(leads(item, 'across') && (item.modifiers || leads(item, 'all')) && item.plural)
    ) {
      if (
        column &&
        isContinuous(schema, expr) &&
        this.items.some(
          (other) =>
            other !== item &&
            other.kind === 'term' &&
            (isAggregated(other.expr) || (leads(other, 'by', 'each', 'per') && !isMeasure(schema, other.expr))),
        )
      )
        this.scene.cost += COST.continuousGroup;
      if (
        measure &&
        !isAggregated(expr) &&
        leads(item, 'across') &&
        !leads(item, 'by', 'each') &&
        isContinuous(schema, expr) &&
        !this.scene.isChart &&
        !this.items.some(({ kind }) => kind === 'frame' || kind === 'distribution')
      )
        this.scene.cost += COST.strayColumn;
      const isScale = measure && (isAggregated(expr) || !leads(item, 'each', 'per'));
      return [{ expr }, isScale ? 'scale' : 'group'];
    }
    if (
      this.entries.some(({ noun, role }) => role === 'aside' && same(noun.expr, expr)) &&
      !leads(item, 'show', 'list', 'which', 'their')
    )
      return [{ expr }, 'aside'];
    const joinsList =
      follows &&
      leads(item, 'and', 'comma', 'or') &&
      !leads(item, 'show', 'list', 'which', 'stop', 'with', 'verb') &&
      !(last.role === 'group' && !leads(item, 'and') && leads(item, 'article'));
    if (
      joinsList &&
      (last.role === 'group' || last.role === 'scale') &&
      !isAggregated(expr) &&
      (!measure || (leads(item, 'and') && this.hasOutput()))
    ) {
      if (isContinuous(schema, expr)) this.scene.cost += COST.continuousGroup;
      return [{ expr }, measure ? 'scale' : 'group'];
    }
    // "average price and weight" averages both.
    const shared =
      joinsList &&
      last.role === 'output' &&
      last.noun.expr?.kind === 'aggregate' &&
      last.noun.expr.of &&
      !/^count/.test(last.noun.expr.fn)
        ? last.noun.expr
        : undefined;
    if (shared && column && measure && !leads(item, 'article', 'their')) {
      expr = { ...shared, of: expr };
      for (const other of this.entries.filter(
        ({ noun }) => noun.expr?.kind === 'aggregate' && same(noun.expr.of, shared.of) && !same(noun.expr, shared),
      )) {
        this.intent.outputs.push({ expr: { ...(other.noun.expr as typeof shared), of: item.expr } });
      }
    }
    const counted =
      joinsList &&
      last.role === 'output' &&
      last.noun.expr?.kind === 'aggregate' &&
      last.noun.expr.fn === 'countDistinct';
    if (counted && column && item.plural && item.lead.join() === 'and' && !measure)
      expr = aggregate('countDistinct', expr);
    if (this.entries.some(({ noun, role }) => role === 'output' && same(noun.expr, expr)) && joinsList)
      this.scene.cost += COST.idleVerb;
    if (leads(item, 'versus') && last?.role === 'output') this.intent.opposed = true;
    if (
      measure &&
      follows &&
      last.noun.expr &&
      isMeasure(schema, last.noun.expr) &&
      leads(item, 'to', 'with') &&
      !leads(item, 'their', 'and')
    )
      this.intent.opposed = true;
    else if (
      column &&
      leads(item, 'with', 'verb') &&
      !leads(item, 'their', 'and', 'comma', 'show', 'list', 'which') &&
      !item.modifiers &&
      this.entries.length > 0 &&
      this.asksForPresence(item, index)
    ) {
      addFilter(negate(lacks(expr, this.scene)));
      return [{ expr }, 'spent'];
    }
    if (follows && last.role === 'output' && last.noun.expr && item.lead.length === 0 && !isAggregated(expr)) {
      // Two guesses side by side, as in "shipping fee", are more likely one thing that the data lacks.
      if ((item.vague || (last.item.kind === 'term' && last.item.vague)) && !this.scene.isChart)
        giveUp({ why: 'unmatched', at: { start: last.item.at.start, end: item.at.end } });
      this.scene.cost += COST.aside;
    }
    if (
      measure &&
      column &&
      this.entries.length > 0 &&
      !this.scene.isChart &&
      !this.intent.opposed &&
      !joinsList &&
      leads(item, 'of', 'in', 'from', 'to', 'is') &&
      !leads(item, 'which', 'show', 'list', 'their', 'comma', 'stop') &&
      !this.items.some(({ kind }) => kind === 'window' || kind === 'share' || kind === 'frame')
    ) {
      if (item.vague || (leads(item, 'is') && leads(item, 'of', 'in'))) unplaced(item);
      this.scene.cost += COST.aside;
    }
    if (
      measure &&
      column &&
      item.lead.slice(-2).join() === 'with,article' &&
      this.entries.some(({ item: earlier }) => earlier.kind === 'entity' && !earlier.plural)
    )
      this.scene.cost += COST.idleVerb;
    const opensWithFigure = this.entries[0]?.role === 'output' && isAggregated(this.entries[0].noun.expr);
    const isIntroduced =
      joinsList ||
      leads(item, 'and', 'comma', 'stop', 'their', 'which', 'show', 'list', 'gloss', 'versus') ||
      (!measure && leads(item, 'of', 'in', 'from', 'across', 'that'));
    if (opensWithFigure && !isIntroduced && !isAggregated(expr) && !this.scene.isChart && !this.intent.opposed)
      this.scene.cost += !measure && (item.modifiers || item.plural) ? COST.aside / 2 : COST.strayColumn;
    const isAside =
      !measure &&
      !leads(item, 'which', 'show', 'list', 'their') &&
      !joinsList &&
      (leads(item, 'of', 'in', 'from', 'verb', 'to', 'with', 'across') ||
        (leads(item, 'that') && this.hasOutput()) ||
        (item.modifiers !== undefined && item.plural === true && this.hasOutput()));
    return [{ expr }, isAside ? 'aside' : 'output'];
  }

  /** "employees with a bonus" asks for those who have one; "names with salaries" asks to see them. */
  private asksForPresence(item: Item<'term'>, index: number): boolean {
    const { schema } = this.scene;
    const { stats, role } = schema.column(item.expr) ?? {};
    const next = this.items[index + 1];
    const isFigure =
      this.entries.some(({ noun }) => isAggregated(noun.expr)) || this.items.some(({ kind }) => kind === 'share');
    const canLack =
      stats !== undefined &&
      (stats.missing > 0 ||
        !stats.exact ||
        role === 'flag' ||
        (role === 'measure' && stats.min === 0) ||
        stats.values.some((value) => /^none$/i.test(String(value))));
    return (
      !this.scene.isChart &&
      canLack &&
      (isFigure || leads(item, 'article') || role === 'flag') &&
      !(next && ['extreme', 'sort'].includes(next.kind)) &&
      !(isNoun(next) && leads(next, 'of'))
    );
  }

  /** A verb names a column in passing: "hired" says which date, "earn" which amount. */
  private placeVerb(item: Item<'term'>, addFilter: (condition: Condition) => void): [Noun, Role] {
    const { schema } = this.scene;
    const { expr } = item;
    const others = this.items.filter((other) => other !== item);
    const isUsed = columnsOf(others).some((column) => same(column, expr));
    const asks = others.some(
      (other) => other.kind === 'ask' && (other.about === 'when') === isTime(schema, expr) && other.about !== 'who',
    );
    if (isTime(schema, expr)) {
      const isCut =
        isUsed || asks || others.some(({ kind }) => kind === 'overTime' || kind === 'window' || kind === 'position');
      if (
        schema.column(expr)?.stats.missing &&
        !asks &&
        (!isUsed ||
          others.some((other) => other.kind === 'term' && same(other.expr.kind === 'period' && other.expr.of, expr)))
      )
        addFilter(negate({ kind: 'missing', of: expr }));
      else if (!isCut) this.scene.cost += COST.idleVerb;
      return [{ expr }, 'spent'];
    }
    if (isUsed) return [{ expr }, 'spent'];
    if (expr.kind === 'column' && schema.referenceOf(expr)) {
      // Joining a table to itself, as in "who reports to Kim", is beyond a Query.
      if (schema.referenceOf(expr)?.to.table === expr.table) unplaced(item);
      this.intent.keys.push(expr);
      return [{ expr }, 'spent'];
    }
    const hasFigure = others.some(
      (other) => (other.kind === 'term' && isMeasure(schema, other.expr)) || (other.kind === 'extreme' && other.by),
    );
    if (hasFigure || (!isMeasure(schema, expr) && !asks)) this.scene.cost += COST.idleVerb;
    return [{ expr }, 'output'];
  }

  /** A column after a preposition: the rows in passing ("from customers in Japan"), a join, or a grouping. */
  private placeAside(entry: Entry): void {
    const { intent, scene } = this;
    const expr = entry.noun.expr as Expr;
    if (entry.item.kind === 'term' && entry.item.vague && !entry.item.modifiers && !entry.item.plural && !scene.isChart)
      scene.cost += COST.aside;
    const column = scene.schema.column(expr);
    const isSubject = [intent.ranking, ...intent.filters.filter(({ condition }) => isAggregated(condition))].some(
      (owner) => owner?.subject === entry.noun,
    );
    const next = this.items[entry.index + 1];
    const isDescribed =
      entry.item.modifiers !== undefined ||
      (next?.kind === 'condition' && !leads(next, 'comma', 'stop', 'gloss')) ||
      leads(entry.item, 'all', 'refer', 'it');
    const outputs = this.entries.filter(({ role }) => role === 'output');
    const isFigure =
      outputs.some(({ noun }) => noun.expr && isMeasure(scene.schema, noun.expr)) || intent.share !== undefined;
    entry.role = 'spent';
    if (leads(entry.item, 'refer', 'it') && scene.previous?.outputs.some((noun) => same(noun.expr, expr)))
      intent.referred = entry.noun;
    else if (
      outputs.length === 0 &&
      !intent.share &&
      !intent.scales.length &&
      (!scene.previous || leads(entry.item, 'all'))
    )
      entry.role = 'output';
    else if (
      intent.window?.fn === 'rank' ||
      intent.frame ||
      (scene.isChart && !namesRows(scene.schema, expr)) ||
      intent.distribution
    )
      entry.role = 'output';
    else if (isSubject) entry.role = intent.ranking?.subject === entry.noun && !isFigure ? 'output' : 'spent';
    else if (expr.kind === 'column' && scene.schema.referenceOf(expr)) intent.keys.push(expr);
    else if (
      isDescribed ||
      ((isFigure || leads(entry.item, 'of')) &&
        (column?.role === 'id' ||
          namesRows(scene.schema, expr) ||
          (entry.item.kind === 'term' && entry.item.owner !== undefined && entry.item.plural)))
    )
      scene.cost += COST.aside / 2;
    else {
      entry.role = !isFigure ? 'output' : leads(entry.item, 'from') && entry.noun.plural ? 'spent' : 'group';
      scene.cost += COST.aside;
    }
  }

  private answerTo(item: Item<'ask'>): [Noun, Role] {
    const { schema, focus } = this.scene;
    const terms = this.items.flatMap((other) =>
      other.kind === 'term' && !isAggregated(other.expr) && !other.verbal ? [other.expr] : [],
    );
    if (item.about === 'name') {
      const index = this.items.indexOf(item);
      const owner = [
        ...this.items.slice(index + 1).filter((other) => leads(other, 'of', 'in') || leads(other, 'each')),
        ...this.items.slice(0, index).reverse(),
      ].find(
        (other) =>
          other.kind === 'entity' ||
          (other.kind === 'term' &&
            !isMeasure(schema, other.expr) &&
            (leads(other, 'of', 'which', 'each') || (this.items.indexOf(other) === index - 1 && isTight(item)))),
      );
      const table =
        owner?.kind === 'entity'
          ? owner.table
          : owner?.kind === 'term'
            ? schema.referenceOf(owner.expr)?.to.table
            : (this.scene.previous?.ranking?.subject?.table ?? focus);
      if (owner?.kind === 'term' && table === undefined)
        return schema.column(owner.expr)?.type === 'text' ? [{ expr: owner.expr }, 'output'] : unplaced(item);
      return table !== undefined && traitsOf(schema, table).labels.length > 0
        ? [{ table, byName: true }, 'output']
        : unplaced(item);
    }
    if (
      this.entries.length > 0 &&
      !leads(item, 'and', 'comma', 'stop') &&
      !this.entries.every(({ role }) => role === 'group') &&
      !leads(item, 'is')
    )
      unplaced(item);
    if (item.about === 'when' && this.items.length === 2 && this.scene.previous && leads(this.items[1], 'article'))
      unplaced(item);
    if (item.about === 'when') return [{ expr: timeOf(this.scene) }, 'output'];
    if (
      this.items.some(
        (other) =>
          (other.kind === 'window' && other.fn === 'rank') ||
          (other.kind === 'condition' && other.sides && item.about === 'who'),
      )
    )
      return [{}, 'spent'];
    if (
      item.about === 'who' &&
      this.scene.previous?.groups.length &&
      !this.items.some((other) => other !== item && isNoun(other))
    )
      return [{}, 'spent'];
    const words = item.about === 'who' ? PERSON_WORDS : PLACE_WORDS;
    const isNamed =
      terms.some(
        (expr) =>
          !isMeasure(schema, expr) &&
          !isTime(schema, expr) &&
          !this.items.some(
            (other) => other.kind === 'term' && other.expr === expr && leads(other, 'each', 'per', 'by'),
          ),
      ) ||
      this.items.some(
        (other, index) =>
          other.kind === 'entity' &&
          index <= 3 &&
          !this.items.slice(0, index + 1).some((earlier) => leads(earlier, 'in', 'of', 'from', 'with', 'verb')) &&
          item.about === 'who',
      );
    if (isNamed) return [{}, 'spent'];
    if (focus === undefined) return unplaced(item);
    const filtered = columnsOf(this.items.filter(({ kind }) => kind === 'condition'));
    const nearby = schema.tables
      .map(({ name }) => name)
      .filter((table) => schema.determines(focus, table))
      .sort((a, b) => schema.distance(focus, a) - schema.distance(focus, b));
    for (const table of nearby) {
      const isFiltered = traitsOf(schema, table).labels.some((label) => filtered.some((column) => same(column, label)));
      const { isPeople, labels, key } = traitsOf(schema, table);
      if (item.about === 'who' && isPeople && labels.length + key.length > 0 && !isFiltered)
        return [{ table }, 'output'];
      const fitting = schema
        .table(table)
        .columns.filter(
          ({ name, role }) =>
            (schema.mentions(name, words) ||
              (item.about === 'who' ? CHINESE_ENDINGS.person : /地区|城市|地点|地址/).test(name)) &&
            role !== 'measure' &&
            role !== 'time' &&
            role !== 'flag',
        )
        .map(({ name }) => columnExpr(table, name))
        .filter((expr) => !schema.referenceOf(expr) && !asNumber(schema, expr));
      const named =
        fitting.length > 1
          ? fitting.filter(({ column }) =>
              schema.mentions(column, item.about === 'who' ? ['name'] : ['location', 'address']),
            )
          : fitting;
      if (named.length === 1) return [{ expr: named[0] }, 'output'];
      const [widest, next] = fitting
        .filter((expr) => !filtered.some((column) => same(column, expr)))
        .sort((a, b) => Number(schema.column(b)?.stats.distinct) - Number(schema.column(a)?.stats.distinct));
      if (
        widest &&
        item.about === 'who' &&
        (!next || Number(schema.column(widest)?.stats.distinct) >= 3 * Number(schema.column(next)?.stats.distinct))
      )
        return [{ expr: widest }, 'output'];
      if (fitting.length > 1)
        giveUp({
          why: 'whichNoun',
          choices: fitting
            .slice(0, 3)
            .map(({ column }) => ({
              text:
                this.scene.language === 'zh' ? `哪个${column}` : `${this.entries.length ? 'which' : 'Which'} ${column}`,
              at: item.at,
            })),
        });
    }
    return item.about === 'who' && traitsOf(schema, focus).labels.length
      ? [{ table: focus }, 'output']
      : unplaced(item);
  }
}

export function sameNoun(a: Noun | undefined, b: Noun | undefined): boolean {
  return a !== undefined && b !== undefined && a.table === b.table && same(a.expr, b.expr);
}

export function distinctNouns(nouns: Noun[]): Noun[] {
  return nouns.filter((noun, index) => nouns.findIndex((other) => sameNoun(other, noun)) === index);
}

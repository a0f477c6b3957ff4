import type { Scalar } from '../../protocol/catalog.ts';
import type { Grain, Period } from '../../protocol/period.ts';
import type { ColumnExpr, Condition, DatePart, DurationUnit, Expr } from '../../protocol/query.ts';
import { shift } from '../../query/dates.ts';
import { resolvePeriod, resolveYears } from '../../query/resolve-period.ts';
import { allOf, compare, literal, nodesOf, same } from '../expressions.ts';
import { giveUp, unplaced } from '../impasse.ts';
import { continues, type Item, isTight, leads, type Meaning } from '../item.ts';
import { columnExpr } from '../lexicon/schema.ts';
import { isUnique, traitsOf } from '../lexicon/table-traits.ts';
import { type Scene, timeOf } from '../scene.ts';
import { asNumber, isMeasure, isTime, unitOf } from '../term-facts.ts';
import { MONTH_NAMES, WEEKDAY_NAMES } from '../words/column-names.ts';
import { inPlaceOf, isNoun, type Rule, rule } from './rule.ts';

const DURATION_UNITS = ['second', 'minute', 'hour', 'day', 'week', 'month', 'year'];
const PART_NAMES: Partial<Record<DatePart, string[]>> = { weekday: WEEKDAY_NAMES, monthOfYear: MONTH_NAMES };
const DAY_MS = 86_400_000;

export function isDurationUnit(unit: string | undefined): unit is DurationUnit {
  return DURATION_UNITS.includes(unit ?? '');
}

/** A time column cut into periods. A column of years, or of dates by day, is that already. */
export function byGrain(time: ColumnExpr, grain: Grain, { schema }: Scene): Expr {
  const type = schema.column(time)?.type;
  if (type === 'integer' || type === 'decimal') return grain === 'year' ? time : giveUp({ why: 'noTime' });
  if (grain === 'hour')
    return type === 'date' ? giveUp({ why: 'noTime' }) : { kind: 'part', part: 'hourOfDay', of: time };
  return grain === 'day' && type === 'date' ? time : { kind: 'period', grain, of: time };
}

/** The grain that shows a column's whole range in a readable number of points. */
export function naturalGrain(time: ColumnExpr, { schema }: Scene): Grain {
  const { type, stats } = schema.column(time) ?? {};
  if (type === 'integer' || type === 'decimal') return 'year';
  const days = (Date.parse(String(stats?.max).slice(0, 10)) - Date.parse(String(stats?.min).slice(0, 10))) / DAY_MS;
  return days <= 92 ? 'day' : days > 365 * 15 ? 'year' : 'month';
}

/** The stand-in for time in a table whose columns are periods. */
export function headingsOf({ schema, focus }: Scene): ColumnExpr | undefined {
  const view = focus === undefined ? undefined : schema.longViews.get(focus);
  return view && focus ? columnExpr(focus, view.unpivot.nameAs) : undefined;
}

function during(of: Expr, period: Period, scene: Scene): Condition | undefined {
  if (isTime(scene.schema, of)) return { kind: 'during', of, period };
  const years = resolveYears(period, scene.calendar);
  const number = asNumber(scene.schema, of);
  const column = scene.schema.column(of);
  if (!years || !number || (column?.role === 'measure' && Number(column.stats.max) > 2200)) return undefined;
  const { first, last } = years;
  if (first !== undefined && first === last) return compare('=', number, literal(first));
  return allOf([
    ...(first === undefined ? [] : [compare('>=', number, literal(first))]),
    ...(last === undefined ? [] : [compare('<=', number, literal(last))]),
  ]);
}

function amongHeadings(when: Item<'period' | 'recurring'>, of: ColumnExpr, scene: Scene): Condition {
  const { start = '0', end = '9' } = when.kind === 'period' ? resolvePeriod(when.period, scene.calendar) : {};
  const headings = scene.schema.longViews.get(of.table)?.headings ?? [];
  const chosen = headings.filter(({ year, quarter, month }) => {
    if (when.kind === 'recurring')
      return when.values.includes(
        (when.part === 'monthOfYear'
          ? month
          : when.part === 'quarterOfYear'
            ? (quarter ?? Math.ceil((month ?? 0) / 3))
            : 0) ?? 0,
      );
    const opens = `${year ?? start.slice(0, 4)}-${String(month ?? (quarter ? quarter * 3 - 2 : 1)).padStart(2, '0')}-01`;
    const isDated =
      year !== undefined ||
      scene.schema.words(of.table).includes(start.slice(0, 4)) ||
      start.slice(0, 4) === String(timeless);
    return isDated && opens >= start && shift(opens, month ? 'month' : quarter ? 'quarter' : 'year', 1) <= end;
  });
  return chosen.length ? { kind: 'in', of, values: chosen.map(({ column }) => column) } : unplaced(when);
}

/** "weekends" in a table that holds the names of weekdays rather than dates. */
function amongNames({ part, values }: Item<'recurring'>, { schema, focus, time }: Scene): Condition | undefined {
  const names = PART_NAMES[part];
  if (!names || focus === undefined || /date|time/.test(schema.column(time)?.type ?? '')) return undefined;
  const place = (value: Scalar): number =>
    names.findIndex((name) => String(value).length > 2 && name.startsWith(String(value).toLowerCase())) + 1;
  const column = schema
    .table(focus)
    .columns.find(({ type, stats }) => type === 'text' && stats.values.length > 0 && stats.values.every(place));
  const chosen = column?.stats.values.filter((value) => values.includes(place(value))) ?? [];
  return column && chosen.length > 0 ? { kind: 'in', of: columnExpr(focus, column.name), values: chosen } : undefined;
}

/** "customers who bought in 2024" dates the purchases; "books printed in 2024" dates the books. */
function timeOfVerb(subject: Item | undefined, isPlain: boolean, { schema, previous }: Scene): ColumnExpr | undefined {
  if (subject?.kind !== 'entity' || subject.table === undefined || subject.verbal || previous) return undefined;
  const { time, labels } = traitsOf(schema, subject.table);
  const [events, others] = schema.childrenOf(subject.table).flatMap((child) => traitsOf(schema, child).time ?? []);
  const isActor = isPlain && labels.length > 0 && events !== undefined;
  return isActor ? (others ? undefined : events) : time;
}

/** The year that stands in when a table's headings are months of no stated year. */
const timeless = 1004;

function previousPeriod({ previous }: Scene): Period | undefined {
  return nodesOf(previous?.filters).findLast((node) => node.kind === 'during')?.period;
}

function whenCondition(when: Item<'period' | 'recurring'>, of: Expr, scene: Scene): Meaning | undefined {
  const isMoment = /date|time/.test(scene.schema.column(of)?.type ?? '') || scene.schema.column(of)?.undecidedDate;
  if (when.kind === 'recurring' && !isMoment) return undefined;
  const condition =
    when.kind === 'period'
      ? during(of, when.period, scene)
      : ({ kind: 'in', of: { kind: 'part', part: when.part, of }, values: when.values } as const);
  if (when.kind === 'recurring' && /OfYear$/.test(when.part)) {
    const { min, max } = scene.schema.column(of)?.stats ?? {};
    if (String(min).slice(0, 4) !== String(max).slice(0, 4)) scene.remarks.push({ about: 'everyYear' });
  }
  return condition && { kind: 'condition', condition };
}

function durationIn(unit: string | undefined, { span, schema }: Scene): Meaning | undefined {
  if (!span) return undefined;
  const fallback = schema.column(span.to)?.type === 'timestamp' ? 'hour' : 'day';
  return { kind: 'term', expr: { kind: 'duration', unit: isDurationUnit(unit) ? unit : fallback, ...span } };
}

const unitName = (item: Item<'unit' | 'grain'>): string => (item.kind === 'unit' ? item.unit : item.grain);

export const TIME_RULES: Rule[] = [
  rule(
    'a period and then its year',
    ['yearless', 'period'],
    ([{ inYear }, year]) =>
      year.period.kind === 'calendar' &&
      year.period.grain === 'year' &&
      year.lead.every((link) => /comma|of|in/.test(link)) && {
        kind: 'period',
        period: inYear(Number(year.period.start.slice(0, 4))),
      },
  ),
  rule(
    'a trailing window',
    ['period', 'window'],
    ([{ period }, window]) =>
      period.kind === 'trailing' &&
      window.fn === 'moving' &&
      isTight(window) && { ...window, size: period.count, grain: period.grain },
  ),
  rule(
    'a trailing window',
    ['period', 'aggregate'],
    ([{ period, lead }, { fn }], _, { after }) =>
      period.kind === 'trailing' &&
      fn === 'mean' &&
      lead.length === 0 &&
      after.some((item) => leads(item, 'each', 'by', 'per')) &&
      after.some(({ kind }) => kind === 'grain') && {
        kind: 'window',
        fn: 'moving',
        size: period.count,
        grain: period.grain,
      },
  ),
  rule(
    'by how many units',
    ['count', ['unit', 'grain']],
    ([count], _, { after }) => leads(count, 'by') && after.some(({ kind }) => kind === 'window') && [],
  ),
  rule('a period takes its year from its surroundings', ['yearless'], ([yearless], scene, { before, after }) => {
    const beside = [...after, ...before].find((item) => item.kind === 'period')?.period ?? previousPeriod(scene);
    const lent = beside && resolvePeriod(beside, scene.calendar).start;
    if (lent) scene.cost -= 0.3;
    if (lent) return { kind: 'period', period: yearless.inYear(Number(lent.slice(0, 4))) };
    const headings = headingsOf(scene);
    if (headings)
      return {
        kind: 'period',
        period: yearless.inYear(scene.schema.longViews.get(headings.table)?.headings.at(-1)?.year ?? timeless),
      };
    const latest = [String(scene.schema.column(timeOf(scene))?.stats.max), scene.calendar.today].sort()[0] ?? '';
    const year = Number(latest.slice(0, 4));
    const { start = '' } = resolvePeriod(yearless.inYear(year), scene.calendar);
    return { kind: 'period', period: yearless.inYear(start > latest ? year - 1 : year) };
  }),
  rule('the period next to the last one', ['shift'], ([step], scene, { before, after }) => {
    if ([...before, ...after].some(({ kind }) => kind === 'window'))
      return { kind: 'window', fn: 'change', lag: step.grain };
    const last =
      before.findLast((item) => item.kind === 'period')?.period ??
      nodesOf(before).findLast((node) => node.kind === 'during')?.period ??
      previousPeriod(scene);
    if (!last)
      return (
        leads(step, 'versus', 'across', 'from', 'than') && [
          inPlaceOf({ ...step, lead: [] }, { kind: 'window', fn: 'change', lag: step.grain }),
        ]
      );
    if (last.kind === 'relative' && last.grain === step.grain)
      return { kind: 'period', period: { ...last, offset: last.offset + step.offset } };
    return (
      last.kind === 'calendar' && {
        kind: 'period',
        period: { ...last, start: shift(last.start, step.grain, step.offset) },
      }
    );
  }),
  rule(
    'a window over so many periods',
    ['number', 'window'],
    ([size, window]) =>
      window.fn === 'moving' &&
      isTight(window) && { ...window, size: size.value, grain: size.unit as Grain | undefined },
  ),
  rule(
    'a window over so many periods',
    ['window', 'number'],
    ([window, size]) =>
      window.fn === 'moving' && !window.size && { ...window, size: size.value, grain: size.unit as Grain | undefined },
  ),

  rule(
    'a series from a period on',
    ['period'],
    ([{ period, lead }], _, { before }) =>
      period.kind === 'calendar' &&
      lead.at(-1) === 'from' &&
      before.some((item) => (item.kind === 'grain' || item.kind === 'window') && item.grain === period.grain) &&
      !before.some((item) => item.kind === 'window' && /change|growth/.test(item.fn)) && {
        kind: 'period',
        period: { kind: 'range', from: period },
      },
  ),
  rule(
    'a period and its name',
    ['grain', ['period', 'recurring']],
    ([grain, when]) =>
      !grain.plural &&
      !grain.adverb &&
      !leads(grain, 'each', 'by', 'per', 'which', 'across') &&
      leads(grain, 'in', 'from', 'of', 'article') &&
      (isTight(when) || when.lead.join() === 'of') &&
      when,
  ),
  rule('a date against a period', ['comparator', 'period'], ([{ op, by }, { period }], scene, { before }) => {
    const previous = before.at(-1);
    if (!by && !(previous?.kind === 'term' && isTime(scene.schema, previous.expr))) return undefined;
    const sides: Partial<Record<typeof op, Period>> = {
      '=': period,
      '>': { kind: 'after', period },
      '<': { kind: 'before', period },
      '>=': { kind: 'range', from: period },
      '<=': { kind: 'range', to: period },
    };
    const bound = sides[op];
    return bound && (!by || isTime(scene.schema, by)) && { kind: 'period', period: bound };
  }),
  rule('a column during a period', ['term', ['period', 'recurring']], ([term, when], scene, { before }) => {
    const timely =
      isTime(scene.schema, term.expr) || (scene.schema.column(term.expr)?.type === 'text' && when.kind === 'period');
    if (!timely || !continues(when) || (leads(term, 'each', 'by', 'per') && !term.verbal)) return undefined;
    const condition = whenCondition(when, term.expr, scene);
    const asked =
      !term.verbal &&
      (!before.some(isNoun) || leads(term, 'and', 'comma')) &&
      when.lead.length + Number(term.plural) > 0 &&
      (term.plural || leads(term, 'which'));
    if (condition) scene.cost -= 0.3;
    return (
      condition &&
      (asked
        ? [term, inPlaceOf(when, condition)]
        : [
            {
              ...inPlaceOf(term, condition, ...(term.verbal ? (['verb'] as const) : [])),
              at: { start: term.at.start, end: when.at.end },
            },
          ])
    );
  }),
  rule('a period', [['period', 'recurring']], ([when], scene, { before }) => {
    const headings = headingsOf(scene);
    if (headings) return { kind: 'condition', condition: amongHeadings(when, headings, scene) };
    const named = when.kind === 'recurring' ? amongNames(when, scene) : undefined;
    if (named) return { kind: 'condition', condition: named };
    const last = before.at(-1);
    const listed = last?.kind === 'not' ? before.at(-2) : last;
    const earlier =
      listed?.kind === 'condition' && (last?.kind === 'not' || leads(when, 'and', 'or', 'versus', 'comma', 'than'))
        ? nodesOf(listed.condition).find((node) => node.kind === 'during')?.of
        : undefined;
    // After another period, "the previous month" counts back from that one rather than from today.
    if (
      when.kind === 'period' &&
      when.period.kind === 'relative' &&
      (nodesOf(before).some(({ kind }) => kind === 'during') || previousPeriod(scene))
    )
      scene.cost += 0.4;
    const own = leads(when, 'verb')
      ? timeOfVerb(
          before.findLast((item) => item.kind !== 'not'),
          leads(when, 'plainVerb'),
          scene,
        )
      : undefined;
    return (
      whenCondition(when, earlier ?? (own?.table === scene.time?.table ? undefined : own) ?? timeOf(scene), scene) ??
      unplaced(when)
    );
  }),

  rule(
    'how long, in a unit',
    ['duration', ['unit', 'grain']],
    ([, unit], scene) => leads(unit, 'in') && durationIn(unitName(unit), scene),
  ),
  rule('how long', ['duration'], (_, scene, { before, after }) => {
    const isMeasured = [...before, ...after].some((item) => item.kind === 'term' && item.expr.kind === 'duration');
    const table = scene.focus ?? '';
    const [timed, rival] = (scene.focus && !scene.span ? scene.schema.table(table).columns : [])
      .map(({ name }) => columnExpr(table, name))
      .filter(
        (expr) =>
          isMeasure(scene.schema, expr) &&
          unitOf(scene.schema, expr)?.seconds &&
          unitOf(scene.schema, expr)?.unit !== 'age',
      )
      .sort((a, b) => scene.schema.words(a.column).length - scene.schema.words(b.column).length);
    const isPlainest = timed && (!rival || scene.schema.words(timed.column).length === 1);
    return isMeasured ? [] : isPlainest ? { kind: 'term', expr: timed } : durationIn(undefined, scene);
  }),
  rule(
    'units of time up to a date',
    [['unit', 'grain'], 'term'],
    ([unit, end], scene) =>
      (unit.kind === 'unit' || unit.plural === true) &&
      isDurationUnit(unitName(unit)) &&
      isTime(scene.schema, end.expr) &&
      leads(end, 'from', 'to', 'across') &&
      durationIn(unitName(unit), scene),
  ),
  rule(
    'one date less another',
    ['term', 'operator', 'term'],
    ([to, { op }, from], scene) =>
      op === '-' &&
      [to, from].every(({ expr }) => scene.span && isTime(scene.schema, expr)) &&
      durationIn(undefined, scene),
  ),
  rule('a duration in a unit', ['term', ['unit', 'grain']], ([{ expr }, unit]) => {
    const name = unitName(unit);
    return (
      expr.kind === 'duration' &&
      leads(unit, 'in') &&
      !leads(unit, 'each') &&
      isDurationUnit(name) && { kind: 'term', expr: { ...expr, unit: name } }
    );
  }),
  rule('the ends of a duration', ['term'], ([end], scene, { before }) => {
    const { span } = scene;
    if (!span || !leads(end, 'from', 'to', 'across', 'and') || !(same(end.expr, span.from) || same(end.expr, span.to)))
      return undefined;
    if (before.some((item) => item.kind === 'term' && item.expr.kind === 'duration')) return [];
    const last = before.at(-1);
    return last?.kind === 'number' && isDurationUnit(last.unit) && leads(end, 'to', 'from') && [];
  }),

  rule("a date's period", ['term', ['grain', 'part']], ([time, cut], scene) => {
    if (
      time.expr.kind !== 'column' ||
      !isTime(scene.schema, time.expr) ||
      cut.lead.length > 0 ||
      (cut.kind === 'grain' && cut.adverb)
    )
      return undefined;
    scene.cost -= 0.3;
    return {
      kind: 'term',
      plural: cut.kind === 'grain' && cut.plural,
      expr:
        cut.kind === 'grain' ? byGrain(time.expr, cut.grain, scene) : { kind: 'part', part: cut.part, of: time.expr },
    };
  }),
  rule('the period of a date', [['grain', 'part'], 'term'], ([cut, time], scene) => {
    if (time.expr.kind !== 'column' || !isTime(scene.schema, time.expr) || !leads(time, 'of') || !continues(time))
      return undefined;
    return {
      kind: 'term',
      expr:
        cut.kind === 'grain' ? byGrain(time.expr, cut.grain, scene) : { kind: 'part', part: cut.part, of: time.expr },
    };
  }),
  rule("a table's period", ['entity', 'grain'], ([rows, cut], scene) => {
    const time =
      rows.table !== undefined && !rows.plural && !rows.verbal && cut.lead.length === 0 && !cut.adverb
        ? traitsOf(scene.schema, rows.table).time
        : undefined;
    return time && { kind: 'term', expr: byGrain(time, cut.grain, scene) };
  }),
  rule('a period as a noun', ['grain'], ([cut], scene, { before, after }) => {
    const headings = headingsOf(scene);
    if (headings && headings.column.toLowerCase().startsWith(cut.grain))
      return [
        inPlaceOf(
          cut,
          { kind: 'term', expr: headings, plural: cut.plural },
          ...(cut.adverb ? (['each', 'own'] as const) : []),
        ),
      ];
    const time = timeOf(scene);
    const expr = byGrain(time, cut.grain, scene);
    const isRow = same(expr, time) && cut.grain === 'day' && isUnique(scene.schema.column(time));
    if (isRow && cut.plural) return { kind: 'entity', table: time.table, plural: true };
    // Rows that are days hold daily figures already.
    if (isRow && cut.adverb && (before.length > 0 || after.some(({ kind }) => kind === 'grain')))
      return after[0] ? [] : undefined;
    return [
      inPlaceOf(cut, { kind: 'term', expr, plural: cut.plural }, ...(cut.adverb ? (['each', 'own'] as const) : [])),
    ];
  }),
  rule('a part of a date as a noun', ['part'], ([{ part }], scene) => ({
    kind: 'term',
    expr: { kind: 'part', part, of: timeOf(scene) },
  })),
];

import type { Scalar } from '../protocol/catalog.ts';
import { formatCell } from '../protocol/format-cell.ts';
import {
  type AggregateExpr,
  type Comparator,
  type Condition,
  type Expr,
  NESTED_TABLE,
  type Query,
  type WindowExpr,
} from '../protocol/query.ts';
import { OPERATOR_SIGNS } from './field-names.ts';
import { isNamedPart, isTime, labelsOf, namesOfPart, shapeOf } from './infer.ts';
import { same } from './nodes.ts';
import { grainOfSpan, periodWords, spanDates } from './period-words.ts';
import type { Plan } from './plan.ts';
import { resolvePeriod, resolveYears } from './resolve-period.ts';
import { isNumeric, plainColumn } from './schema.ts';
import { movingSize } from './window-sql.ts';
import { listOf, ordinal, PART_WORDS, pluralNoun, UNIT_WORDS, type Words } from './words.ts';

/** exact: clauses that leave nothing out, for the reading. brief: attributes that follow "with" in a sentence. */
export type Style = 'exact' | 'brief';

const MAX_VALUES = 12;

const COMPARISONS: Record<Comparator, Words & { time: Words }> = {
  '=': { en: '', zh: '为', time: { en: '', zh: '为' } },
  '!=': { en: 'other than ', zh: '不为', time: { en: 'other than ', zh: '不为' } },
  '<': { en: 'below ', zh: '小于', time: { en: 'before ', zh: '早于' } },
  '<=': { en: 'at most ', zh: '不超过', time: { en: 'no later than ', zh: '不晚于' } },
  '>': { en: 'above ', zh: '大于', time: { en: 'after ', zh: '晚于' } },
  '>=': { en: 'at least ', zh: '不低于', time: { en: 'no earlier than ', zh: '不早于' } },
};

const MATCHES = {
  contains: { exact: 'contains', negated: 'does not contain', brief: 'containing', zh: '包含' },
  starts: { exact: 'starts with', negated: 'does not start with', brief: 'starting with', zh: '开头为' },
  ends: { exact: 'ends with', negated: 'does not end with', brief: 'ending with', zh: '结尾为' },
};

/** Puts a plan's expressions and conditions into plain text. */
export class Phrases {
  private readonly plan: Plan;
  private readonly style: Style;
  private readonly describeInner: (plan: Plan) => string;

  constructor(plan: Plan, style: Style, describeInner: (plan: Plan) => string) {
    this.plan = plan;
    this.style = style;
    this.describeInner = describeInner;
  }

  private say(en: string, zh: string): string {
    return this.plan.language === 'zh' ? zh : en;
  }

  /** What to call the rows of a table: "orders", "rows". */
  rows(table = this.plan.root.name): string {
    const isRoot = table === this.plan.root.name;
    return this.say(pluralNoun(table) ?? (isRoot ? 'rows' : `${table} rows`), isRoot ? '记录' : `${table}记录`);
  }

  /** A noun phrase with no article: "total Revenue". */
  value(expr: Expr): string {
    const { plan } = this;
    switch (expr.kind) {
      case 'column': {
        const isForeign = this.style === 'exact' && expr.table !== plan.root.name && expr.table !== NESTED_TABLE;
        return isForeign ? `${expr.table}.${expr.column}` : expr.column;
      }
      case 'literal':
        return this.constant(expr.value);
      case 'today':
        return this.say(`today (${plan.calendar.today})`, `今天（${plan.calendar.today}）`);
      case 'arithmetic': {
        const side = (part: Expr): string => (part.kind === 'arithmetic' ? `(${this.value(part)})` : this.value(part));
        return `${side(expr.left)} ${OPERATOR_SIGNS[expr.op]} ${side(expr.right)}`;
      }
      case 'coalesce':
        return this.exactly(
          this.value(expr.of),
          this.say(`${this.value(expr.fallback)} where missing`, `缺失时取${this.value(expr.fallback)}`),
        );
      case 'number':
        return this.exactly(this.value(expr.of), this.say('read as a number', '按数字读取'));
      case 'period': {
        const isFiscal = plan.calendar.fiscalYearStart !== 1 && (expr.grain === 'year' || expr.grain === 'quarter');
        const { zh } = UNIT_WORDS[expr.grain];
        const unit = isFiscal
          ? { en: `fiscal ${expr.grain}`, zh: expr.grain === 'year' ? '财年' : '财季' }
          : { en: expr.grain, zh };
        const named = this.ofTime(unit, expr.of);
        return expr.grain === 'week' ? this.exactly(named, this.say('weeks start on Monday', '每周从周一开始')) : named;
      }
      case 'part':
        return this.ofTime(PART_WORDS[expr.part], expr.of);
      case 'duration': {
        const [from, to] = [this.value(expr.from), this.value(expr.to)];
        return this.say(`${expr.unit}s from ${from} to ${to}`, `${from}到${to}的时长（${UNIT_WORDS[expr.unit].zh}）`);
      }
      case 'bin': {
        const width = this.constant(expr.width, expr.of);
        return this.say(`${this.value(expr.of)} in steps of ${width}`, `${this.value(expr.of)}（每${width}一档）`);
      }
      case 'label': {
        if (this.style === 'brief') return listOf(labelsOf(expr).map(String), plan.language, 'or');
        const branches = expr.branches.map(({ when, label }) =>
          this.say(`"${label}" if ${this.condition(when)}`, `${this.condition(when)}时为“${label}”`),
        );
        const rest =
          expr.otherwise === undefined ? [] : [this.say(`else "${expr.otherwise}"`, `其余为“${expr.otherwise}”`)];
        return this.exactly(this.say('group', '分组'), [...branches, ...rest].join(this.say('; ', '；')));
      }
      case 'subquery':
        return this.inner(expr.query);
      case 'rate':
        return this.say(
          `share of ${this.rows(expr.table)} ${this.where(expr.when)}`,
          `${this.condition(expr.when)}的${this.rows(expr.table)}占比`,
        );
      case 'aggregate':
        return this.aggregate(expr);
      case 'window':
        return this.window(expr);
    }
  }

  /** "where Region is Europe", or "with Region Europe". */
  where(condition: Condition): string {
    if (this.style === 'brief' && condition.kind === 'during')
      return periodWords(condition.period, this.plan.calendar, this.plan.language).phrase;
    return `${this.style === 'exact' ? 'where' : 'with'} ${this.condition(condition)}`;
  }

  conditions(conditions: Condition[]): string {
    return this.condition({ kind: 'and', conditions });
  }

  condition(condition: Condition, negated = false): string {
    const { plan, style } = this;
    const state = (of: Expr, en: string, zh: string): string => {
      const text = this.say(
        `${this.value(of)}${style === 'exact' ? ' is' : ''}${negated ? ' not' : ''} ${en}`,
        `${this.value(of)}${negated ? '不' : ''}${zh}`,
      );
      const keepsMissing = negated && condition.kind !== 'missing' && !!plainColumn(plan, of)?.stats.missing;
      return keepsMissing ? this.exactly(text, this.say('or is missing', '含缺失值')) : text;
    };
    switch (condition.kind) {
      case 'compare': {
        const { op, left, right } = condition;
        const words = isTime(left, plan) ? COMPARISONS[op].time : COMPARISONS[op];
        const other = this.operand(right, left);
        return state(
          left,
          words.en + other,
          `${negated && words.zh.startsWith('不') ? '满足' : ''}${words.zh}${other}`,
        );
      }
      case 'between': {
        const [low, high] = [condition.low, condition.high].map((end) => this.operand(end, condition.of));
        return this.exactly(
          state(condition.of, `between ${low} and ${high}`, `在${low}到${high}之间`),
          this.say('both included', '含两端'),
        );
      }
      case 'in': {
        const values = this.values(condition.values, condition.of, 'or');
        return state(condition.of, values, `为${values}`);
      }
      case 'inQuery':
        return state(condition.of, `among ${this.inner(condition.query)}`, `属于${this.inner(condition.query)}`);
      case 'match': {
        const words = MATCHES[condition.mode];
        const verb = !negated ? words[style] : style === 'exact' ? words.negated : `not ${words.brief}`;
        const zh = negated ? words.zh.replace(/包含|为/, '不$&') : words.zh;
        return this.say(
          `${this.value(condition.of)} ${verb} "${condition.text}"`,
          `${this.value(condition.of)}${zh}“${condition.text}”`,
        );
      }
      case 'missing':
        if (style === 'brief' && plan.language === 'en')
          return negated ? `a known ${this.value(condition.of)}` : `no ${this.value(condition.of)}`;
        return state(condition.of, 'missing', '为空');
      case 'during': {
        const when = this.period(condition);
        return state(condition.of, when, `在${when}`);
      }
      case 'exists': {
        const { table, where } = condition;
        const rows = table === plan.root.name ? this.say(`related ${this.rows(table)}`, '相关记录') : this.rows(table);
        const en = `${style === 'exact' ? 'there are ' : ''}${negated ? 'no ' : ''}${rows}${where ? ` ${this.where(where)}` : ''}`;
        return this.say(en, `${negated ? '没' : ''}有${where ? `${this.condition(where)}的` : ''}${rows}`);
      }
      case 'not':
        return this.condition(condition.condition, !negated);
      default: {
        const isNested = (part: Condition): boolean =>
          condition.conditions.length > 1 && 'conditions' in part && part.conditions.length > 1;
        const parts = condition.conditions.map((part) =>
          isNested(part) ? `(${this.condition(part)})` : this.condition(part),
        );
        const text = parts.join(condition.kind === 'and' ? this.say(' and ', '且') : this.say(' or ', '或'));
        return negated ? this.say(`not (${text})`, `并非（${text}）`) : text;
      }
    }
  }

  values(values: Scalar[], of: Expr, joiner: 'and' | 'or'): string {
    const shown = values.slice(0, MAX_VALUES).map((value) => this.constant(value, of));
    const more = values.length - shown.length;
    return (
      listOf(more ? [...shown, this.say(`${more} more`, `另外${more}个值`)] : shown, this.plan.language, joiner) ||
      this.say('nothing', '空集')
    );
  }

  /** Never rounded: the reading must give the very number that was used. */
  private constant(value: Scalar, of?: Expr): string {
    const { plan } = this;
    if (of && isNamedPart(of) && typeof value === 'number')
      return this.constant(namesOfPart(of.part)[value - 1] ?? String(value), of);
    const column = { name: '', ...(of ? shapeOf(of, plan) : { type: 'decimal' as const }) };
    if (typeof value !== 'number') return formatCell(value, column, plan.language) || '""';
    if (column.format === 'percent') return `${Number((value * 100).toPrecision(12))}%`;
    return Number.isInteger(value) && isNumeric(column.type) ? formatCell(value, column, plan.language) : String(value);
  }

  private operand(expr: Expr, other: Expr): string {
    if (expr.kind === 'literal') return this.constant(expr.value, other);
    const isOwnMean = expr.kind === 'window' && expr.fn === 'mean' && same(expr.of, other) && !expr.per?.length;
    return isOwnMean ? this.say('its average', '平均值') : this.value(expr);
  }

  private exactly(text: string, detail: string): string {
    return this.style === 'exact' ? this.say(`${text} (${detail})`, `${text}（${detail}）`) : text;
  }

  private ofTime(unit: Words, of: Expr): string {
    const isItself = isNumeric(shapeOf(of, this.plan).type);
    if (isItself) return this.value(of);
    return this.style === 'brief'
      ? this.say(unit.en, unit.zh)
      : this.say(`${unit.en} of ${this.value(of)}`, `${this.value(of)}的${unit.zh}`);
  }

  private period({ of, period }: Extract<Condition, { kind: 'during' }>): string {
    const { calendar, language } = this.plan;
    const years = isNumeric(shapeOf(of, this.plan).type) ? resolveYears(period, calendar) : undefined;
    if (years) {
      const { first, last } = years;
      if (first === undefined) return this.say(`${last} or earlier`, `${last}年及以前`);
      if (last === undefined) return this.say(`${first} or later`, `${first}年及以后`);
      return first === last
        ? this.say(String(first), `${first}年`)
        : this.say(`from ${first} to ${last}`, `${first}年至${last}年`);
    }
    const span = resolvePeriod(period, calendar);
    const { phrase } = periodWords(period, calendar, language);
    return grainOfSpan(span) === 'day' ? phrase : this.exactly(phrase, spanDates(span, language));
  }

  private inner(query: Query): string {
    const inner = this.plan.planOf(query);
    const field = inner.fields.find(({ hidden }) => !hidden);
    const isPlainTotal = field?.kind === 'measure' && inner.fields.length === 1 && !inner.nested;
    if (isPlainTotal && (this.style === 'brief' || (!inner.filters.length && inner.root === this.plan.root))) {
      const words = new Phrases(inner, this.style, this.describeInner).value(field.expr);
      return this.style === 'brief'
        ? this.say(`the ${words}`, words)
        : this.say(`the ${words} of all ${this.rows()}`, `全部记录的${words}`);
    }
    return `[${this.describeInner(inner)}]`;
  }

  private aggregate({ fn, of, table, where, percentile = 0 }: AggregateExpr): string {
    const x = !of ? '' : of.kind === 'arithmetic' ? `(${this.value(of)})` : this.value(of);
    const isDated = !!of && isTime(of, this.plan);
    const percent = Number((percentile * 100).toFixed(4));
    const words: Words = {
      count: of
        ? { en: `number of ${x} values`, zh: `${x}的个数` }
        : { en: `number of ${this.rows(table)}`, zh: `${this.rows(table)}数` },
      countDistinct: { en: `number of different ${x} values`, zh: `不同${x}的个数` },
      sum: { en: /^total/i.test(x) ? `sum of ${x}` : `total ${x}`, zh: `${x}合计` },
      mean: { en: `average ${x}`, zh: `平均${x}` },
      median: { en: `median ${x}`, zh: `${x}中位数` },
      percentile: { en: `${ordinal(percent)} percentile of ${x}`, zh: `${x}的第${percent}百分位数` },
      min: isDated ? { en: `earliest ${x}`, zh: `最早的${x}` } : { en: `lowest ${x}`, zh: `最低${x}` },
      max: isDated ? { en: `latest ${x}`, zh: `最晚的${x}` } : { en: `highest ${x}`, zh: `最高${x}` },
      stddev: { en: this.exactly(`standard deviation of ${x}`, 'sample'), zh: `${x}的样本标准差` },
      variance: { en: this.exactly(`variance of ${x}`, 'sample'), zh: `${x}的样本方差` },
    }[fn];
    if (!where) return this.say(words.en, words.zh);
    const narrowed = this.style === 'exact' ? `(${this.where(where)})` : this.where(where);
    return this.say(`${words.en} ${narrowed}`, `${this.condition(where)}的${words.zh}`);
  }

  private window(window: WindowExpr): string {
    const { fn, of, per = [], lag, direction, along } = window;
    const x = this.value(of);
    const axis = along ?? this.plan.fields.find(({ expr }) => expr.kind === 'period')?.expr;
    const step = axis?.kind === 'period' ? UNIT_WORDS[axis.grain] : { en: 'period', zh: '期' };
    // A column of years need not hold every year.
    const back = lag && !(axis?.kind === 'column' && isNumeric(shapeOf(axis, this.plan).type)) ? UNIT_WORDS[lag] : step;
    const since =
      back === step
        ? { en: `from the previous ${step.en}`, zh: `较上一${step.zh}` }
        : { en: `from a ${back.en} earlier`, zh: `较上${back.zh}同期` };
    const first = direction === 'asc' ? this.say('lowest first', '从低到高') : this.say('highest first', '从高到低');
    const words: Words = {
      share: { en: `share of ${x.replace(/^number of /, '')}`, zh: `${x.replace(/合计$/, '')}占比` },
      rank: { en: this.exactly(`rank by ${x}`, first), zh: this.exactly(`${x}排名`, first) },
      running: {
        en: `running ${/^(total|number)/.test(x) ? x : `total of ${x}`}`,
        zh: `累计${x.replace(/合计$/, '')}`,
      },
      moving: {
        en: `${movingSize(window)}-${step.en} moving average of ${x}`,
        zh: `${x}的${movingSize(window)}期移动平均`,
      },
      change: { en: `change in ${x} ${since.en}`, zh: `${x}${since.zh}的变化` },
      growth: { en: `growth in ${x} ${since.en}`, zh: `${x}${since.zh}的增长率` },
      zscore: { en: `z-score of ${x}`, zh: `${x}的Z分数` },
      mean: { en: `average of ${x}`, zh: `${x}的平均值` },
    }[fn];
    const groups = listOf(
      per.map((expr) => this.value(expr)),
      this.plan.language,
    );
    return per.length
      ? this.say(`${words.en} within each ${groups}`, `各${groups}内的${words.zh}`)
      : this.say(words.en, words.zh);
  }
}

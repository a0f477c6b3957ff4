import type { Scalar } from '../protocol/catalog.ts';
import { formatCell } from '../protocol/format-cell.ts';
import {
  type AggregateExpr,
  type Condition,
  type Expr,
  NESTED_TABLE,
  type Query,
  type WindowExpr,
} from '../protocol/query.ts';
import { OPERATOR_SIGNS } from './field-names.ts';
import { type Formula, formulaOf } from './formulas.ts';
import { isNamedPart, isTime, labelsOf, namesOfPart, shapeOf } from './infer.ts';
import { rowsNoun, valuesNoun } from './nouns.ts';
import type { Plan } from './plan.ts';
import { isNumeric } from './schema.ts';
import { movingSize } from './window-sql.ts';
import { listOf, ordinal, PART_WORDS, UNIT_WORDS, type Words } from './words.ts';

/** exact: clauses that leave nothing out, for the reading. brief: attributes that follow "with" in a sentence. */
export type Style = 'exact' | 'brief';

/** Puts a plan's expressions into plain text. */
export abstract class ValuePhrases {
  protected readonly plan: Plan;
  protected readonly style: Style;
  protected readonly describeInner: (plan: Plan) => string;

  constructor(plan: Plan, style: Style, describeInner: (plan: Plan) => string) {
    this.plan = plan;
    this.style = style;
    this.describeInner = describeInner;
  }

  abstract condition(condition: Condition): string;
  abstract where(condition: Condition): string;
  /** One side of a comparison, by the shortest name that tells it from the other. */
  protected abstract side(condition: Condition): string;
  protected abstract within(plan: Plan): ValuePhrases;

  protected say(en: string, zh: string): string {
    return this.plan.language === 'zh' ? zh : en;
  }

  /** What to call the rows of a table: "orders", "rows". */
  rows(table = this.plan.root.name): string {
    const isRoot = table === this.plan.root.name;
    return this.say(
      rowsNoun(table, this.plan) ?? (isRoot ? 'rows' : `${table} rows`),
      isRoot ? '记录' : `${table}记录`,
    );
  }

  /** A noun phrase with no article: "total Revenue". */
  value(expr: Expr): string {
    const { plan } = this;
    switch (expr.kind) {
      case 'column': {
        const nested = this.style === 'brief' && plan.nested;
        const inner = plan.behind(expr)?.expr;
        if (nested && inner) return this.within(nested).value(inner);
        const isForeign = this.style === 'exact' && expr.table !== plan.root.name && expr.table !== NESTED_TABLE;
        return isForeign ? `${expr.table}.${expr.column}` : expr.column;
      }
      case 'literal':
        return this.constant(expr.value);
      case 'today':
        return this.say(`today (${plan.calendar.today})`, `今天（${plan.calendar.today}）`);
      case 'arithmetic': {
        const formula = formulaOf(expr);
        if (formula) return this.formula(formula);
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

  /** Never rounded: the reading must give the very number that was used. */
  protected constant(value: Scalar, of?: Expr): string {
    const { plan } = this;
    if (of && isNamedPart(of) && typeof value === 'number')
      return this.constant(namesOfPart(of.part)[value - 1] ?? String(value), of);
    const column = { name: '', ...(of ? shapeOf(of, plan) : { type: 'decimal' as const }) };
    if (typeof value !== 'number') return formatCell(value, column, plan.language) || '""';
    if (column.format === 'percent') return `${Number((value * 100).toPrecision(12))}%`;
    return Number.isInteger(value) && isNumeric(column.type) ? formatCell(value, column, plan.language) : String(value);
  }

  protected exactly(text: string, detail: string): string {
    return this.style === 'exact' ? this.say(`${text} (${detail})`, `${text}（${detail}）`) : text;
  }

  private ofTime(unit: Words, of: Expr): string {
    const isItself = isNumeric(shapeOf(of, this.plan).type);
    if (isItself) return this.value(of);
    return this.style === 'brief'
      ? this.say(unit.en, unit.zh)
      : this.say(`${unit.en} of ${this.value(of)}`, `${unit.zh}（${this.value(of)}）`);
  }

  protected inner(query: Query): string {
    const inner = this.plan.planOf(query);
    const field = inner.fields.find(({ hidden }) => !hidden);
    const isPlainTotal = field?.kind === 'measure' && inner.fields.length === 1 && !inner.nested;
    if (isPlainTotal && (this.style === 'brief' || (!inner.filters.length && inner.root === this.plan.root))) {
      const words = this.within(inner).value(field.expr);
      return this.style === 'brief'
        ? this.say(`the ${words}`, words)
        : this.say(`the ${words} of all ${this.rows()}`, `全部记录的${words}`);
    }
    return `[${this.describeInner(inner)}]`;
  }

  /** What a nested query computed this value for: "month", of its total for each month. */
  private groupsBehind(of: Expr): string {
    const { nested, language } = this.plan;
    if (
      !nested?.grouped ||
      of.kind !== 'column' ||
      !nested.fields.some(({ column, kind }) => kind === 'measure' && column.name === of.column)
    )
      return '';
    const outer = this.plan.fields.flatMap(({ expr }) => (expr.kind === 'column' ? expr.column : []));
    const groups = nested.fields.filter(({ kind, column }) => kind === 'dimension' && !outer.includes(column.name));
    return listOf(
      groups.map(({ expr }) => this.within(nested).value(expr)),
      language,
    );
  }

  private formula(formula: Formula): string {
    const whole = this.value(formula.whole);
    if (formula.kind === 'share') {
      const { where } = formula.part;
      return this.say(
        `share of ${whole.replace(/^number of /, '')} ${this.where(where)}`,
        `${this.condition(where)}的${whole.replace(/^总/, '')}占比`,
      );
    }
    const [from, to] = [formula.from.where, formula.to.where].map((side) => this.side(side));
    const [en, zh] = formula.kind === 'growth' ? ['percent change', '变化率'] : ['difference', '差额'];
    return this.say(`${en} in ${whole} from ${from} to ${to}`, `${whole}从${from}到${to}的${zh}`);
  }

  private aggregate({ fn, of, table, where, percentile = 0 }: AggregateExpr): string {
    const x = !of ? '' : of.kind === 'arithmetic' ? `(${this.value(of)})` : this.value(of);
    const isDated = !!of && isTime(of, this.plan);
    const percent = Number((percentile * 100).toFixed(4));
    const words: Words = {
      count: of
        ? { en: `number of ${x} values`, zh: `${x}的个数` }
        : { en: `number of ${this.rows(table)}`, zh: `${this.rows(table)}数` },
      countDistinct: { en: `number of different ${valuesNoun(x)}`, zh: `不同${x}的个数` },
      sum: { en: /^total/i.test(x) ? `sum of ${x}` : `total ${x}`, zh: x.startsWith('总') ? `${x}合计` : `总${x}` },
      mean: { en: `average ${x}`, zh: `平均${x}` },
      median: { en: `median ${x}`, zh: `${x}中位数` },
      percentile: { en: `${ordinal(percent)} percentile of ${x}`, zh: `${x}的第${percent}百分位数` },
      min: isDated ? { en: `earliest ${x}`, zh: `最早的${x}` } : { en: `lowest ${x}`, zh: `最低${x}` },
      max: isDated ? { en: `latest ${x}`, zh: `最晚的${x}` } : { en: `highest ${x}`, zh: `最高${x}` },
      stddev: { en: this.exactly(`standard deviation of ${x}`, 'sample'), zh: `${x}的样本标准差` },
      variance: { en: this.exactly(`variance of ${x}`, 'sample'), zh: `${x}的样本方差` },
    }[fn];
    const groups = this.style === 'brief' && of && fn !== 'sum' && fn !== 'countDistinct' ? this.groupsBehind(of) : '';
    if (!where)
      return groups ? this.say(`${words.en} per ${groups}`, `各${groups}的${words.zh}`) : this.say(words.en, words.zh);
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
      share: { en: `share of ${x.replace(/^number of /, '')}`, zh: `${x.replace(/^总/, '')}占比` },
      rank: { en: this.exactly(`rank by ${x}`, first), zh: this.exactly(`${x}排名`, first) },
      running: {
        en: `running ${/^(total|number)/.test(x) ? x : `total of ${x}`}`,
        zh: `累计${x.replace(/^总/, '')}`,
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

import type { Scalar } from '../protocol/catalog.ts';
import type { Comparator, Condition, Expr } from '../protocol/query.ts';
import { conditionName } from './field-names.ts';
import { isTime, shapeOf } from './infer.ts';
import { same } from './nodes.ts';
import { singularOf } from './nouns.ts';
import { grainOfSpan, periodWords, spanDates } from './period-words.ts';
import type { Plan } from './plan.ts';
import { resolvePeriod, resolveYears } from './resolve-period.ts';
import { isNumeric, plainColumn } from './schema.ts';
import { ValuePhrases } from './value-phrases.ts';
import { listOf, type Words } from './words.ts';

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

const COUNTS: Record<Comparator, string> = {
  '=': 'exactly',
  '!=': 'other than',
  '<': 'fewer than',
  '<=': 'at most',
  '>': 'more than',
  '>=': 'at least',
};

/** Puts a plan's conditions, as well as its expressions, into plain text. */
export class Phrases extends ValuePhrases {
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
        const counted = negated ? undefined : this.countOfRows(condition);
        if (counted) return counted;
        // "Quantity 3" and "smoker No" do not read as "Region Europe" does.
        const needsSign =
          style === 'brief' &&
          op === '=' &&
          !negated &&
          !isTime(left, plan) &&
          (shapeOf(left, plan).type !== 'text' || plainColumn(plan, left)?.role === 'flag' || right.kind !== 'literal');
        if (needsSign) return state(left, `= ${other}`, `为${other}`);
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
        const [only, ...others] = condition.values;
        if (only !== undefined && !others.length)
          return this.condition(
            { kind: 'compare', op: '=', left: condition.of, right: { kind: 'literal', value: only } },
            negated,
          );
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

  protected side(condition: Condition): string {
    if (this.style === 'exact') return `[${this.condition(condition)}]`;
    return conditionName(condition, this.plan);
  }

  protected within(plan: Plan): Phrases {
    return new Phrases(plan, this.style, this.describeInner);
  }

  /** "more than 50 orders". */
  private countOfRows({ op, left, right }: Extract<Condition, { kind: 'compare' }>): string | undefined {
    if (this.style !== 'brief' || this.plan.language !== 'en' || right.kind !== 'literal') return undefined;
    const counted = /^number of (.+)/.exec(this.value(left))?.[1];
    return (
      counted && `${COUNTS[op]} ${this.constant(right.value)} ${right.value === 1 ? singularOf(counted) : counted}`
    );
  }

  private operand(expr: Expr, other: Expr): string {
    if (expr.kind === 'literal') return this.constant(expr.value, other);
    const isOwnMean = expr.kind === 'window' && expr.fn === 'mean' && same(expr.of, other) && !expr.per?.length;
    return isOwnMean ? this.say('its average', '平均值') : this.value(expr);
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
}

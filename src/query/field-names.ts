import type { Grain } from '../protocol/period.ts';
import {
  type AggregateExpr,
  type Condition,
  type Expr,
  type Field,
  NESTED_TABLE,
  type WindowExpr,
} from '../protocol/query.ts';
import { formulaOf } from './formulas.ts';
import { shapeOf } from './infer.ts';
import { columnsIn, same } from './nodes.ts';
import { rowsNoun, valuesNoun } from './nouns.ts';
import { periodWords } from './period-words.ts';
import { plainColumn, ROW_NUMBER, type Schema } from './schema.ts';
import { nameMaker } from './sql-text.ts';
import { capitalize, ordinal, PART_WORDS, UNIT_WORDS, type Words } from './words.ts';

const PERIOD_NAMES: Record<Grain, string> = {
  year: '年份',
  quarter: '季度',
  month: '月份',
  week: '周',
  day: '日期',
  hour: '小时',
};
export const OPERATOR_SIGNS = { '+': '+', '-': '−', '*': '×', '/': '/' };

/** A unique name for each field. Two that would share one are told apart by where they come from. */
export function nameFields(fields: Field[], schema: Schema): string[] {
  const names = fields.map(({ expr, name }) => name ?? defaultName(expr, schema));
  const shown = names.filter((_, index) => !fields[index]?.hidden).map((name) => name.toLowerCase());
  const wanted = fields.map(({ expr, name: given }, index) => {
    const name = names[index] ?? '';
    const [source] = columnsIn([expr]);
    if (given || !source || shown.indexOf(name.toLowerCase()) === shown.lastIndexOf(name.toLowerCase())) return name;
    const isRepeat = fields.some((other, at) => at !== index && same(other.expr, expr));
    const sharesColumn = name.includes(source.column);
    return isRepeat || (sharesColumn && source.table === NESTED_TABLE)
      ? name
      : `${name} (${sharesColumn ? source.table : source.column})`;
  });
  // Names that were given, and then those that are shown, get the first pick.
  const newName = nameMaker();
  const priority = (index: number): number => (fields[index]?.name ? 0 : fields[index]?.hidden ? 2 : 1);
  for (const index of [...fields.keys()].sort((a, b) => priority(a) - priority(b)))
    wanted[index] = newName(wanted[index] ?? '');
  return wanted;
}

/** A short heading for an expression. */
export function defaultName(expr: Expr, schema: Schema): string {
  const { language, calendar } = schema;
  const name = (part: Expr): string => defaultName(part, schema);
  switch (expr.kind) {
    case 'column':
      return expr.column === ROW_NUMBER ? 'Row' : expr.column;
    case 'literal':
      return String(expr.value) || '""';
    case 'today':
      return { en: 'Today', zh: '今天' }[language];
    case 'arithmetic': {
      const { op, left, right } = expr;
      const formula = formulaOf(expr);
      if (formula?.kind === 'share') return shareName(formula.part.where, schema);
      if (formula?.kind === 'growth') return { en: 'Percent Change', zh: '变化率' }[language];
      if (formula) return { en: 'Difference', zh: '差额' }[language];
      const side = (part: Expr): string => (part.kind === 'arithmetic' ? `(${name(part)})` : name(part));
      return `${side(left)} ${OPERATOR_SIGNS[op]} ${side(right)}`;
    }
    case 'coalesce':
    case 'number':
      return name(expr.of);
    case 'period':
      if (expr.grain === 'year' && calendar.fiscalYearStart !== 1) return { en: 'Fiscal Year', zh: '财年' }[language];
      return { en: capitalize(expr.grain), zh: PERIOD_NAMES[expr.grain] }[language];
    case 'part':
      return capitalize(PART_WORDS[expr.part][language]);
    case 'duration':
      return { en: `${capitalize(expr.unit)}s`, zh: `时长（${UNIT_WORDS[expr.unit].zh}）` }[language];
    case 'bin':
      return { en: `${name(expr.of)} From`, zh: `${name(expr.of)}区间起点` }[language];
    case 'label':
      return expr.branches.every(({ when }) => when.kind === 'during')
        ? { en: 'Period', zh: '期间' }[language]
        : { en: 'Group', zh: '分组' }[language];
    case 'subquery': {
      const field = schema.fieldOf(expr.query);
      return defaultName(field.expr, field.schema);
    }
    case 'rate':
      return shareName(expr.when, schema);
    case 'aggregate': {
      const plain = aggregateName(expr, schema)[language];
      if (!expr.where) return plain;
      return {
        en: `${plain} (${conditionName(expr.where, schema)})`,
        zh: `${plain}（${conditionName(expr.where, schema)}）`,
      }[language];
    }
    case 'window':
      return windowName(expr, schema)[language];
  }
}

function shareName(condition: Condition, schema: Schema): string {
  const name = conditionName(condition, schema);
  return { en: `Share (${name})`, zh: `${name}占比` }[schema.language];
}

function aggregateName({ fn, of, table, percentile = 0 }: AggregateExpr, schema: Schema): Words {
  if (!of) {
    const name = table ?? schema.root.name;
    return {
      en: capitalize(rowsNoun(name, schema) ?? 'count'),
      zh: name === schema.root.name ? '记录数' : `${name}记录数`,
    };
  }
  const plain = defaultName(of, schema);
  const x = of.kind === 'arithmetic' ? `(${plain})` : plain;
  const isDated = ['date', 'timestamp'].includes(shapeOf(of, schema).type) || plainColumn(schema, of)?.role === 'time';
  const percent = Number((percentile * 100).toFixed(4));
  return {
    count: { en: `${x} Count`, zh: `${x}个数` },
    countDistinct: { en: `Distinct ${valuesNoun(x).replace(/ values$/, '')}`, zh: `不同${x}数` },
    sum: { en: /^total/i.test(x) ? `Sum of ${x}` : `Total ${x}`, zh: x.startsWith('总') ? `${x}合计` : `总${x}` },
    mean: { en: `Average ${x}`, zh: `平均${x}` },
    median: { en: `Median ${x}`, zh: `${x}中位数` },
    percentile: { en: `${ordinal(percent)} Percentile of ${x}`, zh: `${x}第${percent}百分位数` },
    min: isDated ? { en: `Earliest ${x}`, zh: `最早${x}` } : { en: `Lowest ${x}`, zh: `最低${x}` },
    max: isDated ? { en: `Latest ${x}`, zh: `最晚${x}` } : { en: `Highest ${x}`, zh: `最高${x}` },
    stddev: { en: `Std Dev of ${x}`, zh: `${x}标准差` },
    variance: { en: `Variance of ${x}`, zh: `${x}方差` },
  }[fn];
}

function windowName({ fn, of, lag }: WindowExpr, schema: Schema): Words {
  const x = defaultName(of, schema);
  const yearly = lag === 'year';
  return {
    share: { en: 'Share', zh: '占比' },
    rank: { en: 'Rank', zh: '排名' },
    running: { en: 'Running Total', zh: `累计${x.replace(/^总/, '')}` },
    moving: { en: 'Moving Average', zh: '移动平均' },
    change: { en: 'Change', zh: yearly ? '同比变化' : '变化' },
    growth: { en: 'Growth', zh: yearly ? '同比增长率' : '增长率' },
    zscore: { en: 'Z-score', zh: 'Z分数' },
    mean: { en: `Average of ${x}`, zh: `${x}的平均值` },
  }[fn];
}

/** A few words that tell a condition from its neighbours: "Online", "2024", "Age > 30". */
export function conditionName(condition: Condition, schema: Schema): string {
  const { language, calendar } = schema;
  const name = (expr: Expr): string => defaultName(expr, schema);
  const oneOf = (of: Expr, values: unknown[]): string => {
    const column = plainColumn(schema, of);
    if (values.length === 1 && values[0] === (column?.yes ?? true)) return name(of);
    const speaksForItself =
      column?.role === 'time' || (column?.role !== 'flag' && values.every((value) => typeof value === 'string'));
    return `${speaksForItself ? '' : `${name(of)} = `}${values.join(', ')}`;
  };
  switch (condition.kind) {
    case 'compare': {
      const { op, left, right } = condition;
      return op === '=' && right.kind === 'literal' ? oneOf(left, [right.value]) : `${name(left)} ${op} ${name(right)}`;
    }
    case 'in':
      return oneOf(condition.of, condition.values);
    case 'between':
      return `${name(condition.of)} ${name(condition.low)}–${name(condition.high)}`;
    case 'during':
      return periodWords(condition.period, calendar, language).name;
    case 'match':
      return condition.text;
    case 'missing':
      return { en: `no ${name(condition.of)}`, zh: `${name(condition.of)}为空` }[language];
    case 'inQuery':
      return name(condition.of);
    case 'exists':
      return { en: `with ${condition.table}`, zh: `有${condition.table}` }[language];
    case 'not':
      return `${{ en: 'not ', zh: '非' }[language]}${conditionName(condition.condition, schema)}`;
    default:
      return condition.conditions
        .map((part) => conditionName(part, schema))
        .join(condition.kind === 'and' ? ', ' : ' / ');
  }
}

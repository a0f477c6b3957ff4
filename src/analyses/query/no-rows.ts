import type { Cell } from '../../protocol/answer.ts';
import type { Condition, Expr } from '../../protocol/query.ts';
import { isTime, shapeOf } from '../../query/infer.ts';
import type { Plan } from '../../query/plan.ts';
import { isNumeric, isTemporal, nearestFirst, plainColumn } from '../../query/schema.ts';
import type { ToolContext } from '../../tools/define-tool.ts';
import { fetchTotals } from './engine.ts';
import { dateRangeOf, type Result, rootCount } from './result.ts';
import { Voice } from './voice.ts';

const MAX_NEAR_VALUES = 5;

/** A total over no rows still has one row, of zeros and missing values. */
export function isEmpty({ rows, cell, plan, fetched }: Result): boolean {
  const isTotal = plan.grouped && fetched.every(({ kind }) => kind === 'measure');
  return !rows.length || (isTotal && cell(rows[0] ?? [], rootCount(plan)) === 0);
}

/** Says which condition left no rows, and what the data holds instead. */
export async function explainNoRows(plan: Plan, context: ToolContext): Promise<string> {
  const voice = new Voice(plan);
  const { filters } = plan;
  const all = rootCount(plan);
  const ranged = filters.flatMap((filter) => rangedSubject(filter, plan) ?? []);
  const counts = [
    all,
    { ...all, where: { kind: 'and', conditions: filters } as const },
    ...filters.map((where) => ({ ...all, where })),
  ];
  const cells = await fetchTotals(plan.query, [...counts, ...ranged.flatMap(dateRangeOf)], plan, context);
  const [total, matching, ...alone] = cells.slice(0, counts.length);
  if (!total && plan.nested) return explainNoRows(plan.nested, context);
  if (!total) return voice.say('The table has no rows.', '表中没有记录。');
  if (matching) return afterFilters(voice);

  const none = voice.say(
    `There are no ${voice.rows()}${voice.scope('rows')}.`,
    `没有${voice.scope('rows')}${voice.rows()}。`,
  );
  const culprit = filters[alone.indexOf(0)];
  if (!culprit)
    return voice.sentences(
      none,
      voice.say(
        'Each condition matches some rows, but no row meets them all.',
        '每个条件单独都有记录，但没有记录同时满足全部条件。',
      ),
    );
  const blame =
    filters.length > 1
      ? voice.say(`No row at all has ${voice.condition(culprit)}.`, `没有任何记录满足${voice.condition(culprit)}。`)
      : undefined;
  const subject = rangedSubject(culprit, plan);
  const at = counts.length + 2 * (subject ? ranged.indexOf(subject) : 0);
  return voice.sentences(
    none,
    blame,
    nearValues(culprit, voice) ?? (subject && rangeSentence(subject, cells.slice(at, at + 2), voice)),
  );
}

function afterFilters(voice: Voice): string {
  const { having, keep, fields, grouped, query } = voice.plan;
  const chosen = [...having, ...keep];
  const groups = grouped
    ? voice.groups(fields.filter(({ kind, hidden }) => kind === 'dimension' && !hidden).map(({ expr }) => expr))
    : voice.rows();
  const scope = voice.scope(grouped ? 'values' : 'rows') + voice.scope('rows', chosen);
  if (chosen.length) return voice.say(`There are no ${groups}${scope}.`, `没有${scope}${groups}。`);
  const by = query.order?.[0]?.by;
  if (query.limit?.offset || query.limit?.count === 0)
    return voice.say(`There are no ${groups}${scope} in that position.`, `该位置上没有${scope}${groups}。`);
  const lack =
    by && query.limit
      ? voice.say(`a known ${voice.name(by)}`, `已知的${voice.name(by)}`)
      : voice.say('the values asked for', '所需的数据');
  return voice.say(`None of the ${groups}${scope} has ${lack}.`, `${scope}${groups}都没有${lack}。`);
}

function subjectOf(condition: Condition): Expr | undefined {
  return condition.kind === 'compare' ? condition.left : 'of' in condition ? condition.of : undefined;
}

/** What a condition tests, if its lowest and highest values would explain a miss. */
function rangedSubject(condition: Condition, plan: Plan): Expr | undefined {
  const subject = condition.kind === 'missing' || condition.kind === 'inQuery' ? undefined : subjectOf(condition);
  const type = subject && shapeOf(subject, plan).type;
  return type && (isNumeric(type) || isTemporal(type)) ? subject : undefined;
}

function rangeSentence(subject: Expr, range: Cell[], voice: Voice): string {
  const [name, [low, high]] = [voice.name(subject), range.map((cell) => voice.value(cell, subject))];
  if (range[0] === null) return voice.say(`${name} is missing on every row.`, `${name}全部为空。`);
  return voice.say(`In the data, ${name} runs from ${low} to ${high}.`, `数据中${name}的范围是${low}至${high}。`);
}

function nearValues(condition: Condition, voice: Voice): string | undefined {
  const { plan } = voice;
  const subject = subjectOf(condition);
  const column = subject && plainColumn(plan, subject);
  const wanted = wantedValue(condition);
  if (!subject || !column?.stats.values.length || wanted === undefined) return undefined;
  const { values } = column.stats;
  const isYears = isTime(subject, plan) && isNumeric(column.type);
  if (!isYears && (column.type !== 'text' || condition.kind === 'during')) return undefined;
  const near = isYears
    ? values
        .toSorted((a, b) => Math.abs(Number(a) - Number(wanted)) - Math.abs(Number(b) - Number(wanted)))
        .slice(0, 2)
        .sort()
    : nearestFirst(wanted, values.map(String)).slice(0, values.length > MAX_NEAR_VALUES ? 3 : MAX_NEAR_VALUES);
  const [name, list] = [voice.name(subject), voice.list(near.map((value) => voice.value(value, subject)))];
  if (column.stats.exact && near.length === column.stats.distinct)
    return voice.say(`The values of ${name} are ${list}.`, `${name}的取值有${list}。`);
  return voice.say(`The nearest values of ${name} are ${list}.`, `${name}中最接近的值是${list}。`);
}

function wantedValue(condition: Condition): string | undefined {
  if (condition.kind === 'match') return condition.text;
  if (condition.kind === 'in') return condition.values.map(String)[0];
  if (condition.kind === 'during')
    return condition.period.kind === 'calendar' ? condition.period.start.slice(0, 4) : undefined;
  return condition.kind === 'compare' && condition.op === '=' && condition.right.kind === 'literal'
    ? String(condition.right.value)
    : undefined;
}

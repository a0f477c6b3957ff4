import type { Artifact } from '../../protocol/answer.ts';
import type { Column } from '../../protocol/catalog.ts';
import { escapeMarkdown } from '../../protocol/markdown.ts';
import type { ToolResult } from '../../tools/define-tool.ts';
import { type BuiltChart, buildChart } from '../chart/build-chart.ts';
import { groupLabel } from '../chart/encoder.ts';
import { MAX_POINTS } from '../chart/trim-drawing.ts';
import { toNumber } from '../chart/variable.ts';
import { CHART_WORDS } from '../chart/wording.ts';
import { columnDimension } from '../describe/chart-fields.ts';
import { fetchGroups, type Grouping } from '../describe/grouping.ts';
import { HEADINGS } from '../describe/headings.ts';
import { listed, sentences } from '../describe/prose.ts';
import { finiteNumber, selectList } from '../describe/sql-parts.ts';
import type { Subject } from '../describe/subject.ts';
import { completeRows, couldBeChance, pearson } from './pearson.ts';
import { CORRELATION_WORDS } from './wording.ts';

async function scatter(
  subject: Subject,
  values: string,
  pair: Column[],
  rows: number,
  by?: Grouping,
): Promise<BuiltChart> {
  const complete = `SELECT ${by ? 'x, y, g' : 'x, y'} FROM (${values}) WHERE x IS NOT NULL AND y IS NOT NULL`;
  const sampled = rows > MAX_POINTS;
  const sql = sampled
    ? `SELECT * FROM (${complete}) USING SAMPLE reservoir(${MAX_POINTS} ROWS) REPEATABLE (1)`
    : complete;
  const points = await subject.fetch(sql, MAX_POINTS);
  const axes = pair.map((column) => ({ ...columnDimension(subject, column), role: 'measure' as const }));
  const { chart, notes } = buildChart({
    fields: by ? [...axes, by.field] : axes,
    rows: points.rows,
    request: { type: 'scatter', x: axes[0]?.expr, y: axes[1]?.expr, color: by?.field.expr },
    language: subject.language,
  });
  return { chart, notes: sampled ? [...notes, CHART_WORDS[subject.language].sampled(MAX_POINTS, rows)] : notes };
}

/** One coefficient and its scatter plot; with `by`, also one for each group. */
export async function correlatePair(subject: Subject, a: Column, b: Column, by?: Grouping): Promise<ToolResult> {
  const { language } = subject;
  const [words, headings] = [CORRELATION_WORDS[language], HEADINGS[language]];
  const analysis = words.reading(listed([a.name, b.name], language), by?.field.name);
  const from = subject.from(by ? [a, b, by.column] : [a, b]);
  const values = `SELECT ${finiteNumber(a)} AS x, ${finiteNumber(b)} AS y${by ? `, ${by.sql} AS g` : ''} FROM ${from}`;
  const figures = selectList([
    [headings.correlation, pearson('x', 'y')],
    [headings.rows, completeRows('x', 'y')],
  ]);
  const overall = await subject.fetch(`SELECT ${figures}, count(*) AS total FROM (${values})`, 1);
  const [r = null, rows, total] = (overall.rows[0] ?? []).map(toNumber);
  if (!total) return subject.noRows(analysis);
  const reading = subject.reading(analysis);
  if (r === null || !rows) return { text: words.undefinedFor(subject.names([a, b])), reading };

  const sql = by
    ? `SELECT ${selectList([[by.field.name, 'g']])}, ${figures}\nFROM (${values})\nGROUP BY 1\nORDER BY 2 DESC, 1`
    : `SELECT ${figures}\nFROM (${values})`;
  const result = by
    ? await fetchGroups(subject, sql)
    : { ...overall, columns: overall.columns.slice(0, 2), rows: [[r, rows]] };
  const groups = result.rows.flatMap(([group = null, within]) =>
    by && within !== null ? [words.inGroup(Number(within), escapeMarkdown(groupLabel(group, by.field, language)))] : [],
  );
  const { chart, notes } = await scatter(subject, values, [a, b], rows, by);
  const artifacts: Artifact[] = [subject.preview(result, [by?.field.format]), ...(chart ? [chart] : [])];
  return {
    text: sentences(
      [
        words.pair(subject.names([a]), subject.names([b]), r, rows),
        Math.abs(r) >= 0.1 && couldBeChance(r, rows) && words.chance,
        by && groups.length > 1 && words.groups(subject.names([by.field]), groups.at(-1) ?? '', groups[0] ?? ''),
      ],
      language,
    ),
    reading,
    sql,
    artifacts,
    notes: total > rows ? [words.incomplete(total - rows), ...notes] : notes,
  };
}

import { quoteText } from '../../data/sql-text.ts';
import type { ChartArtifact } from '../../protocol/answer.ts';
import type { Column } from '../../protocol/catalog.ts';
import type { Language } from '../../protocol/language.ts';
import { escapeMarkdown } from '../../protocol/markdown.ts';
import type { ToolResult } from '../../tools/define-tool.ts';
import { buildChart } from '../chart/build-chart.ts';
import type { Spec } from '../chart/encoder.ts';
import { computedField } from '../describe/chart-fields.ts';
import { HEADINGS } from '../describe/headings.ts';
import { listed, sentences } from '../describe/prose.ts';
import { finiteNumber, selectList } from '../describe/sql-parts.ts';
import type { Subject } from '../describe/subject.ts';
import { completeRows, couldBeChance, pearson } from './pearson.ts';
import { CORRELATION_WORDS, coefficient, isWeak } from './wording.ts';

type Pair = { a: string; b: string; r: number; rows: number };

/** All pairs in one scan; `against` keeps only those of the first column. */
function pairsSql(subject: Subject, columns: Column[], against: boolean): string {
  const [words, headings] = [CORRELATION_WORDS[subject.language], HEADINGS[subject.language]];
  const aliased = columns.map((column, index) => ({ column, alias: `x${index}` }));
  const pairs = aliased
    .slice(0, against ? 1 : -1)
    .flatMap((a, index) => aliased.slice(index + 1).map((b) => ({ a, b })));
  const each = (item: (pair: (typeof pairs)[number]) => string): string => `unnest([${pairs.map(item).join(', ')}])`;
  const fields = selectList([
    [headings.column, each(({ a }) => quoteText(a.column.name))],
    [words.other, each(({ b }) => quoteText(b.column.name))],
    [headings.correlation, each(({ a, b }) => pearson(a.alias, b.alias))],
    [headings.rows, each(({ a, b }) => completeRows(a.alias, b.alias))],
  ]);
  const numbers = selectList(aliased.map(({ column, alias }) => [alias, finiteNumber(column)]));
  return `SELECT * FROM (\nSELECT ${fields}\nFROM (SELECT ${numbers} FROM ${subject.from(columns)})\n)\nORDER BY abs(${headings.correlation}) DESC, 1, 2`;
}

function pairsChart(pairs: Pair[], names: string[], against: boolean, language: Language): ChartArtifact | undefined {
  const [words, headings] = [CORRELATION_WORDS[language], HEADINGS[language]];
  const column = computedField({ name: headings.column, type: 'text' }, 'dimension');
  const other = computedField({ name: words.other, type: 'text' }, 'dimension');
  const strength = { ...computedField({ name: headings.correlation, type: 'decimal' }, 'measure'), reach: 1 };
  const known = new Map(
    pairs.flatMap(({ a, b, r }) => [
      [JSON.stringify([a, b]), r],
      [JSON.stringify([b, a]), r],
    ]),
  );
  const { chart } = against
    ? buildChart({
        fields: [column, strength],
        rows: pairs
          .slice(0, 30)
          .sort((p, q) => q.r - p.r)
          .map(({ b, r }) => [b, r]),
        request: { type: 'bar', orientation: 'horizontal' },
        language,
      })
    : buildChart({
        fields: [column, other, strength],
        rows: names.flatMap((a) => names.map((b) => [a, b, a === b ? 1 : (known.get(JSON.stringify([a, b])) ?? null)])),
        request: { type: 'heatmap', x: column.expr, y: other.expr },
        language,
      });
  if (!chart) return undefined;
  const { x, y, ...rest } = chart.spec.encoding as Record<string, Spec>;
  const encoding = { ...rest, x: against ? x : { ...x, title: null }, y: { ...y, title: null } };
  return {
    ...chart,
    spec: { ...chart.spec, encoding },
    columns: against ? names.slice(0, 1).concat(pairs.slice(0, 30).map(({ b }) => b)) : names,
  };
}

/** The pairs of several columns, strongest first; or with `against`, the first column against each of the others. */
export async function correlateMany(
  subject: Subject,
  columns: Column[],
  against: boolean,
  analysis: string,
): Promise<ToolResult> {
  const { language } = subject;
  const words = CORRELATION_WORDS[language];
  const sql = pairsSql(subject, columns, against);
  const result = await subject.fetch(sql, columns.length ** 2);
  const pairs = result.rows.flatMap(([a, b, r, rows]): Pair[] =>
    r === null ? [] : [{ a: String(a), b: String(b), r: Number(r), rows: Number(rows) }],
  );
  const [best, ...others] = pairs;
  const reading = subject.reading(analysis);
  if (!best) return { text: words.undefinedFor(subject.names(against ? columns.slice(0, 1) : columns)), reading };

  const paired = new Set(pairs.flatMap(({ a, b }) => [a, b]));
  const names = columns.map(({ name }) => name);
  const leftOut = names.filter((name) => !paired.has(name));
  const phrase = ({ a, b, r }: Pair): string =>
    against ? `${escapeMarkdown(b)} (r = ${coefficient(r)})` : words.between(escapeMarkdown(a), escapeMarkdown(b), r);
  const runnersUp = others.slice(0, 2).filter(({ r }) => !isWeak(r));
  const chart = pairsChart(
    pairs,
    names.filter((name) => paired.has(name)),
    against,
    language,
  );
  return {
    text: sentences(
      [
        against ? words.strongestWith(escapeMarkdown(best.a), phrase(best)) : words.strongest(phrase(best)),
        isWeak(best.r) ? words.allWeak : couldBeChance(best.r, best.rows) && words.chance,
        runnersUp.length > 0 && words.next(runnersUp.map(phrase)),
      ],
      language,
    ),
    reading,
    sql,
    artifacts: [subject.preview(result), ...(chart ? [chart] : [])],
    notes: [
      ...(leftOut.length ? [words.leftOut(listed(leftOut, language))] : []),
      ...(pairs.some(({ rows }) => rows !== best.rows) ? [words.pairwise] : []),
    ],
  };
}

import { z } from 'zod';
import { wholeTables } from '../../language/stacks.ts';
import type { ColumnRole } from '../../protocol/catalog.ts';
import { escapeMarkdown } from '../../protocol/markdown.ts';
import { defineTool } from '../../tools/define-tool.ts';
import { tableField } from '../../tools/fields.ts';
import { describeTables } from './list-tables.ts';
import { counted, listed, percent, sentences, whole } from './prose.ts';
import { filtersField, Subject } from './subject.ts';
import { estimateNotes, summarise } from './summaries.ts';
import { SUMMARY_PHRASES } from './summary-phrases.ts';

const MAX_COLUMNS = 100;

const en = {
  reading: 'An overview of every column',
  kinds: { measure: 'numeric', category: 'categorical', flag: 'yes/no', time: 'time', id: 'id', text: 'text' },
  kind: (count: number, kind: string) => `${count} ${kind}`,
  size: (table: string, rows: number, filtered: boolean, columns: number, kinds: string) =>
    `${table} has ${counted(rows, filtered ? 'matching row' : 'row')} and ${counted(columns, 'column')} (${kinds}).`,
  span: (column: string, range: string) => `${column} covers ${range}.`,
  complete: 'No values are missing.',
  gaps: (columns: string) => `Values are missing in ${columns}.`,
  constant: (columns: string, count: number) => `${columns} ${count === 1 ? 'holds' : 'hold'} a single value.`,
  cut: (total: number) => `Only the first ${MAX_COLUMNS} of ${whole(total)} columns are summarised.`,
};

const zh: typeof en = {
  reading: '各列概览',
  kinds: { measure: '数值', category: '类别', flag: '是否', time: '时间', id: '标识', text: '文本' },
  kind: (count, kind) => `${kind} ${count} 列`,
  size: (table, rows, filtered, columns, kinds) =>
    `${table} ${filtered ? '中符合条件的' : '共'}有 ${whole(rows)} 行、${whole(columns)} 列（${kinds}）。`,
  span: (column, range) => `${column}的范围是 ${range}。`,
  complete: '没有缺失值。',
  gaps: (columns) => `有缺失值的列：${columns}。`,
  constant: (columns) => `${columns}只有一个取值。`,
  cut: (total) => `共 ${whole(total)} 列，这里只汇总了前 ${MAX_COLUMNS} 列。`,
};

export const overview = defineTool({
  name: 'overview',
  description:
    'Summarises a table: its size, and for each column the missing and distinct values and the usual statistics.',
  effect: 'read',
  input: z.object({ table: tableField(), filters: filtersField() }),
  triggers: [
    SUMMARY_PHRASES,
    {
      en: [
        'data overview',
        'quick overview',
        'describe data',
        'data summary',
        'quick summary',
        'data profile',
        'explore data',
        'exploratory analysis',
        'exploratory data analysis',
        'eda',
        'analyze data',
        'analyse data',
        'about this data',
        'about this dataset',
        'about the data',
        'about the dataset',
        'in this data',
        'in this dataset',
        'in this file',
        'data look like',
        'dataset info',
        'data shape',
        'rows and columns',
        'how many rows and columns',
      ],
      zh: ['概述', '总览', '数据摘要', '基本信息', '整体情况', '总结', '探索性分析', '多少行多少列', '几行几列'],
    },
  ],
  examples: ['Describe the data', 'Summary statistics', '数据概览'],
  async run(input, context) {
    const { language, workspace } = context;
    const tables = wholeTables(workspace.catalog.tables);
    if (input.table === undefined && !input.filters?.length && tables.length > 1) {
      const suggestions = tables
        .slice(0, 6)
        .map(({ name }) => ({ en: `Describe ${name}`, zh: `${name}概览` })[language]);
      return { ...describeTables(context), suggestions };
    }
    const words = { en, zh }[language];
    const subject = new Subject(input, context);
    const { name, columns } = subject.table;
    const summarised = columns.slice(0, MAX_COLUMNS);
    const { sql, result, summaries, isEstimate } = await summarise(subject, summarised);
    const rows = (summaries[0]?.count ?? 0) + (summaries[0]?.missing ?? 0);
    if (!rows) return subject.noRows(words.reading);

    const kinds = (Object.entries(words.kinds) as [ColumnRole, string][]).flatMap(([role, kind]) => {
      const count = columns.filter((column) => column.role === role).length;
      return count ? [words.kind(count, kind)] : [];
    });
    const time = summaries.find(({ column, distinct }) => column.role === 'time' && distinct > 1)?.column;
    const range = result.rows.find(([column]) => column === time?.name)?.at(-1);
    const gaps = summaries
      .filter(({ missing }) => missing > 0)
      .sort((a, b) => b.missing - a.missing)
      .map(({ column, missing }) => `${escapeMarkdown(column.name)} (${percent(missing / rows, language)})`);
    const constant = summaries.filter(
      ({ distinct }) => distinct === 1 && rows > 1 && !subject.isFiltered && !isEstimate,
    );
    const cut = columns.length > MAX_COLUMNS;
    return {
      text: sentences(
        [
          words.size(escapeMarkdown(name), rows, subject.isFiltered, columns.length, listed(kinds, language)),
          time && words.span(escapeMarkdown(time.name), escapeMarkdown(String(range))),
          gaps.length ? words.gaps(listed(gaps, language, 4)) : !cut && words.complete,
          constant.length > 0 && words.constant(subject.names(constant.map(({ column }) => column)), constant.length),
        ],
        language,
      ),
      reading: subject.reading(words.reading),
      sql,
      artifacts: [subject.preview(result)],
      notes: [...(cut ? [words.cut(columns.length)] : []), ...estimateNotes(subject, summarised)],
    };
  },
});

import { z } from 'zod';
import { wholeTables } from '../../language/stacks.ts';
import { escapeMarkdown } from '../../protocol/markdown.ts';
import { defineTool } from '../../tools/define-tool.ts';
import { tableField } from '../../tools/fields.ts';
import { chooseTable } from './find-names.ts';
import { HEADINGS, ROLE_NAMES } from './headings.ts';
import { counted, listed, whole } from './prose.ts';
import { tableOf } from './subject.ts';

const en = {
  reading: (tables: string) => `The columns of ${tables}`,
  one: (table: string, count: number, names: string) => `${table} has ${counted(count, 'column')}: ${names}.`,
  several: (tables: number, count: number, each: string) =>
    `The ${tables} tables have ${counted(count, 'column')} in all: ${each}.`,
  each: (table: string, count: number) => `${count} in ${table}`,
};

const zh: typeof en = {
  reading: (tables) => `${tables} 的列`,
  one: (table, count, names) => `${table} 共有 ${whole(count)} 列：${names}。`,
  several: (tables, count, each) => `${tables} 张表共有 ${whole(count)} 列：${each}。`,
  each: (table, count) => `${table} ${count} 列`,
};

export const listColumns = defineTool({
  name: 'list_columns',
  description: "Lists a table's columns with their types and roles; without a table, those of every table.",
  effect: 'read',
  input: z.object({ table: tableField() }),
  triggers: [
    {
      en: [
        'columns',
        'column names',
        'column types',
        'column list',
        'columns and types',
        'columns and their types',
        'columns and their data types',
        'columns with their types',
        'type of each column',
        'data type of each column',
        'columns and data types',
        'how many columns',
        'number of columns',
        'column count',
        'available columns',
        'columns available',
        'fields',
        'field names',
        'how many fields',
        'variables',
        'attributes',
        'headers',
        'data types',
        'datatypes',
        'dtypes',
        'schema',
        'structure',
        'data dictionary',
      ],
      zh: [
        '哪些列',
        '哪些字段',
        '什么字段',
        '列名',
        '字段',
        '字段名',
        '所有列',
        '多少列',
        '几列',
        '列数',
        '多少个字段',
        '几个字段',
        '数据类型',
        '字段类型',
        '表结构',
        '数据结构',
        '表头',
      ],
    },
  ],
  examples: ['What columns are there?', 'How many columns?', '有哪些字段？'],
  async run({ table }, { workspace: { catalog }, language, maxRows }) {
    const words = { en, zh }[language];
    const headings = HEADINGS[language];
    const all = wholeTables(catalog.tables);
    const only = table === undefined && all.length > 1 ? undefined : chooseTable(catalog, table);
    const tables = only ? [only] : all;
    const rows = tables.flatMap(({ name, columns }) =>
      columns.map((column) => [...(only ? [] : [name]), column.name, column.type, ROLE_NAMES[language][column.role]]),
    );
    const names = [...(only ? [] : [headings.table]), headings.column, headings.type, headings.role];
    const parts = only
      ? only.columns.map(({ name }) => escapeMarkdown(name))
      : tables.map(({ name, columns }) => words.each(escapeMarkdown(name), columns.length));
    return {
      text: only
        ? words.one(escapeMarkdown(only.name), rows.length, listed(parts, language, 20))
        : words.several(tables.length, rows.length, listed(parts, language)),
      reading: words.reading(
        listed(
          tables.map(({ name }) => name),
          language,
        ),
      ),
      // No SQL gives these rows, so a preview would be all that anyone could get of them.
      artifacts: [
        tableOf(
          names.map((name) => ({ name, type: 'text' })),
          rows,
          Math.max(maxRows, rows.length),
        ),
      ],
    };
  },
});

import { z } from 'zod';
import { Problem } from '../../protocol/problem.ts';
import { defineTool } from '../../tools/define-tool.ts';
import { columnField, columnsField, tableField } from '../../tools/fields.ts';
import { GROUP_ROLES, groupingBy } from '../describe/grouping.ts';
import { listed } from '../describe/prose.ts';
import { filtersField, Subject } from '../describe/subject.ts';
import { correlateMany } from './correlate-many.ts';
import { correlatePair } from './correlate-pair.ts';
import { CORRELATION_WORDS } from './wording.ts';

/** Pairs grow with the square of the columns. */
const MAX_MATRIX_COLUMNS = 40;
const MAX_AGAINST_COLUMNS = 500;

export const correlate = defineTool({
  name: 'correlate',
  description:
    "Pearson's correlation: of all numeric columns as a heat map, of two as a scatter plot, or of one against all the others.",
  effect: 'read',
  input: z.object({
    table: tableField(),
    columns: columnsField('The numeric columns; all of them by default', ['measure']).optional(),
    by: columnField(
      'With two columns: colours the points, and gives a correlation for each group',
      GROUP_ROLES,
    ).optional(),
    filters: filtersField(),
  }),
  triggers: [
    {
      en: [
        'correlation',
        'correlations',
        'correlate',
        'correlates',
        'correlated',
        'corr',
        'correlation matrix',
        'correlation heatmap',
        'correlation heat map',
        'correlation table',
        'correlation chart',
        'correlation plot',
        'correlation graph',
        'correlation analysis',
        'correlation coefficient',
        'heatmap of correlations',
        'heat map of correlations',
        'pairwise correlations',
        'pearson',
        'pearson correlation',
        'most correlated',
        'correlates most',
        'strongly correlated',
        'highly correlated',
        'most strongly correlated',
        'strongest correlation',
        'strongest correlations',
        'correlated columns',
        'columns are correlated',
        'columns are most correlated',
        'variables are correlated',
        'variables are most correlated',
        'most correlated columns',
        'most correlated variables',
        'correlation between columns',
        'correlation between variables',
        'correlations between columns',
        'correlations between variables',
        'correlated variables',
        'correlation between numeric columns',
        'correlation of numeric columns',
        'move together',
      ],
      zh: [
        '相关性',
        '相关系数',
        '相关关系',
        '相关',
        '相关程度',
        '相关性分析',
        '相关分析',
        '相关矩阵',
        '相关性矩阵',
        '相关系数矩阵',
        '相关性热力图',
        '相关热力图',
        '相关系数热力图',
        '皮尔逊相关系数',
        '最相关',
        '相关性最强',
        '关联性',
      ],
    },
  ],
  examples: [
    'Correlation heat map',
    'Is Discount correlated with Quantity?',
    'What correlates with Revenue?',
    '相关性热力图',
  ],
  async run(input, context) {
    const { language } = context;
    const words = CORRELATION_WORDS[language];
    const subject = new Subject(input, context, [...(input.columns ?? []), input.by]);
    const named = [...new Set(input.columns?.map((name) => subject.numericColumn(name)))];
    const against = named.length === 1;
    const candidates = named.length > 1 ? named : [...new Set([...named, ...subject.measures])];
    const columns = candidates.slice(0, against ? MAX_AGAINST_COLUMNS : MAX_MATRIX_COLUMNS);
    const names = named.length
      ? listed(
          named.map(({ name }) => name),
          language,
        )
      : undefined;
    const analysis = names && against ? words.readingAgainst(names) : words.reading(names);
    const [a, b] = columns;
    if (!a || !b) {
      return {
        text: words.tooFew(subject.names([subject.table]), subject.names(columns)),
        reading: subject.reading(analysis),
      };
    }
    const by = input.by === undefined ? undefined : groupingBy(subject, input.by);
    if (columns.length === 2 && (named.length || by)) return correlatePair(subject, a, b, by);
    if (by)
      throw new Problem({
        code: 'invalid_arguments',
        message: words.byNeedsPair,
        candidates: columns.map(({ name }) => name),
      });
    const result = await correlateMany(subject, columns, against, analysis);
    const cut = candidates.length > columns.length ? [words.cut(columns.length, candidates.length)] : [];
    return { ...result, notes: [...cut, ...(result.notes ?? [])] };
  },
});

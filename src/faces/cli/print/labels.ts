import type { Language } from '../../../protocol/language.ts';

export type Labels = {
  reading: string;
  note: string;
  next: string;
  saved: string;
  chart: string;
  chartHint: string;
  replyHint: string;
  low: string;
  high: string;
  moreRows(shown: string, total: string | undefined): string;
  moreColumns(names: string[]): string;
};

export const LABELS: Record<Language, Labels> = {
  en: {
    reading: 'Read as',
    note: 'Note',
    next: 'Ask next',
    saved: 'Saved',
    chart: 'Chart',
    chartHint: 'Add --out chart.png to see it.',
    replyHint: 'To reply, add your choice as the next question.',
    low: 'low',
    high: 'high',
    moreRows: (shown, total) =>
      `The first ${shown}${total ? ` of ${total}` : ''} rows. --max-rows N shows more; --out FILE.csv saves all.`,
    moreColumns: (names) =>
      `No room for ${names.length === 1 ? 'one column' : `${names.length} columns`}: ${names.join(', ')}`,
  },
  zh: {
    reading: '理解为',
    note: '说明',
    next: '接着问',
    saved: '已保存',
    chart: '图表',
    chartHint: '加上 --out chart.png 即可查看。',
    replyHint: '把所选的一项作为下一个问题即可回答。',
    low: '最低',
    high: '最高',
    moreRows: (shown, total) =>
      `${total ? `共 ${total} 行，` : ''}仅显示前 ${shown} 行。--max-rows N 可多显示，--out FILE.csv 可保存全部。`,
    moreColumns: (names) => `另有 ${names.length} 列未显示：${names.join('、')}`,
  },
};

import type { Trigger } from '../../protocol/tool-call.ts';

/** These ask for a column's profile when one is named, and otherwise for the table's overview. */
export const SUMMARY_PHRASES: Trigger = {
  en: [
    'overview',
    'describe',
    'summarize',
    'summarise',
    'summary',
    'summary statistics',
    'summary stats',
    'statistical summary',
    'descriptive statistics',
    'basic statistics',
    'basic stats',
    'statistics',
    'stats',
    'profile',
    'explore',
  ],
  zh: ['概览', '概况', '统计摘要', '描述', '描述性统计', '描述统计', '基本统计', '统计信息', '基本情况', '介绍'],
};

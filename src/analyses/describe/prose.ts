import { formatCell, groupDigits } from '../../protocol/format-cell.ts';
import type { Language } from '../../protocol/language.ts';

import { listOf } from '../../query/words.ts';

const MAX_LISTED = 12;

export function whole(count: number): string {
  return groupDigits(String(count));
}

/** "1 row", "4,000 rows". */
export function counted(count: number, noun: string): string {
  return `${whole(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function percent(share: number, language: Language): string {
  return formatCell(share, { name: '', type: 'decimal', format: 'percent' }, language);
}

/** "A, B and C", cut short when it is long. */
export function listed(items: string[], language: Language, limit = MAX_LISTED): string {
  const rest = items.length > limit + 1 ? items.length - limit : 0;
  const shown = rest ? items.slice(0, limit) : items;
  if (language === 'zh') return `${shown.join('、')}${rest ? ` 等 ${whole(items.length)} 个` : ''}`;
  return listOf(rest ? [...shown, `${whole(rest)} more`] : shown, language);
}

export function sentences(parts: (string | false | undefined)[], language: Language): string {
  return parts.filter(Boolean).join(language === 'zh' ? '' : ' ');
}

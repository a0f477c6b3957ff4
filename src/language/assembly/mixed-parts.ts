import { columnsOf } from '../expressions.ts';
import { giveUp, MOST_CHOICES } from '../impasse.ts';
import type { Intent } from '../intent.ts';
import { splitName } from '../lexicon/split-name.ts';
import { type Scene, tablesIn } from '../scene.ts';
import { VERSION_WORDS } from '../words/column-names.ts';

/** How a program marks a second version or download of a file: "v2", "(1)". */
const VERSION_MARK = /(?<![a-z])v\d+(?![a-z])|\(\d+\)|预算|实际|计划|副本|备份/gi;

/** Files with the same columns may be a budget and its actuals, or a file and its copy. Those are not added together unasked. */
export function refuseMixedParts(intent: Intent, scene: Scene): void {
  const used = columnsOf([intent.outputs, intent.groups, intent.filters, intent.per, intent.share, intent.within]);
  for (const table of new Set([...tablesIn(intent), ...scene.tables])) {
    const { unionOf, columns } = scene.schema.table(table);
    const origin = unionOf && columns.find(({ name }) => /^source_(file|sheet)/.test(name));
    if (!origin || used.some(({ table: own, column }) => own === table && column === origin.name)) continue;
    const origins = origin.stats.values.map(String);
    if (new Set(origins.map(versionOf)).size < 2) continue;
    const isChinese = scene.language === 'zh';
    const each = origins.slice(0, MOST_CHOICES - 1).map((name) => (isChinese ? `只看 ${name}` : `for ${name}`));
    const choices = [...each, `${isChinese ? '按' : 'by'} ${origin.name}`].map((text) => ({ text }));
    giveUp({ why: 'whichPart', choices });
  }
}

function versionOf(origin: string): string {
  return [...splitName(origin).filter((word) => VERSION_WORDS.has(word)), ...(origin.match(VERSION_MARK) ?? [])].join();
}

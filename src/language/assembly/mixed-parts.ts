import { originOf } from '../../protocol/catalog.ts';
import { columnsOf } from '../expressions.ts';
import { giveUp, MOST_CHOICES } from '../impasse.ts';
import type { Intent } from '../intent.ts';
import { type Scene, tablesIn } from '../scene.ts';
import { stacksVersions } from '../stacks.ts';

/** Versions of one thing are not taken together unless the question tells them apart. */
export function refuseMixedParts(intent: Intent, { schema, tables, language }: Scene): void {
  for (const stack of schema.catalog.tables) {
    const origin = originOf(stack);
    if (!origin || ![...tablesIn(intent), ...tables].includes(stack.name) || !stacksVersions(stack)) continue;
    const { outputs, groups, filters, per, share, within, frame } = intent;
    const used = columnsOf([outputs, groups, filters, per, share, within, frame?.columns]);
    if (used.some(({ table, column }) => table === stack.name && column === origin.name)) continue;
    const [only, by] = language === 'zh' ? ['只看', '按'] : ['for', 'by'];
    const each = origin.stats.values.slice(0, MOST_CHOICES - 1).map((name) => `${only} ${name}`);
    giveUp({ why: 'whichPart', choices: [...each, `${by} ${origin.name}`].map((text) => ({ text })) });
  }
}

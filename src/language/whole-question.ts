// Questions that name their own subject, though only after an "of" or an "in", and so take nothing from the one before.
import { columnsOf, isAggregated, isCount, same } from './expressions.ts';
import type { Noun } from './intent.ts';
import { type Item, leads } from './item.ts';
import { type Scene, tablesIn } from './scene.ts';
import { addsUp } from './term-facts.ts';

const VIEWS = new Set(['chart', 'channel', 'distribution', 'window', 'overTime', 'against', 'share']);

export function namesItsSubject(words: Item[], fragments: Item[], scene: Scene): boolean {
  return (
    opensWithView(fragments) ||
    asksForPart(fragments) ||
    asksForTable(fragments, scene) ||
    asksHowChanged(fragments) ||
    asksOwnAmount(fragments, scene) ||
    countsOwnKind(fragments, scene) ||
    ranksOwnFigure(words, fragments, scene)
  );
}

/** "how has the price changed?", whose "has" leads the column as the "with" of "with the price" does. */
export function asksHowChanged([first, second]: Item[]): boolean {
  return first?.kind === 'term' && first.lead[0] === 'with' && second?.kind === 'window';
}

/** "how much did Oslo spend?" asks for one amount. It goes on only from an answer that has such a total. */
function asksOwnAmount([first]: Item[], { previous, schema }: Scene): boolean {
  if (!previous || !leads(first, 'howMuch') || !leads(first, 'does')) return false;
  const isTotal = ({ expr }: Noun): boolean => expr?.kind === 'aggregate' && expr.fn === 'sum';
  const isOtherFigure = ({ expr }: Noun): boolean =>
    isCount(expr) || (isAggregated(expr) && columnsOf(expr).some((column) => addsUp(schema, column)));
  const figures = [...previous.outputs, { expr: previous.ranking?.by }];
  return figures.some(isOtherFigure) && !figures.some(isTotal);
}

/** After an average, "how many women work in Oslo?" counts women, and not the average's groups. */
function countsOwnKind([first, second, third]: Item[], { previous, trailing }: Scene): boolean {
  const counts = first?.kind === 'term' && isCount(first.expr) && second?.kind === 'condition' && !second.lead.length;
  return (
    counts && (third !== undefined || trailing.includes('is')) && !previous?.outputs.some(({ expr }) => isCount(expr))
  );
}

function namesData(item: Item): boolean {
  if (item.kind === 'channel') return item.expr !== undefined;
  return item.kind === 'entity' || (item.kind === 'term' && columnsOf(item.expr).length > 0);
}

/** "a pie chart of cost by region" is whole. "a pie chart of cost" needs the last groups, and "as a chart of…" edits. */
function opensWithView(fragments: Item[]): boolean {
  const start = fragments.findIndex((item) => !VIEWS.has(item.kind) || namesData(item));
  const [views, [subject, ...rest]] = [fragments.slice(0, start), fragments.slice(start)];
  if (start < 0 || !subject || leads(fragments[0], 'as', 'in', 'to', 'by', 'with')) return false;
  if (views.length === 0 && !(leads(subject, 'split') && leads(subject, 'of'))) return false;
  const axes = fragments.filter((item) => item.kind === 'channel' && item.expr && /^[xy]$/.test(item.channel));
  if (axes.length > 1) return true;
  if (!leads(subject, 'of')) return false;
  const hasPart = subject.modifiers !== undefined || rest.some(({ kind }) => kind === 'condition');
  if (views.some(({ kind }) => kind === 'share') && hasPart && (namesData(subject) || subject.kind === 'condition'))
    return true;
  if (!namesData(subject)) return false;
  return (
    views.some(({ kind }) => kind === 'distribution') ||
    rest.some((item) => namesData(item) || item.kind === 'overTime')
  );
}

/** "all the information about elections", after an answer about something else. */
function asksForTable([first]: Item[], { cues, previous }: Scene): boolean {
  if (!cues.has('everything') || first?.kind !== 'entity' || first.table === undefined || !previous) return false;
  return !tablesIn(previous).includes(first.table);
}

/** "how much of the revenue came from Europe?" */
function asksForPart([first, second]: Item[]): boolean {
  return first?.kind === 'term' && leads(first, 'howMuch') && leads(first, 'of') && second?.kind === 'condition';
}

/** "the three biggest tips", "in which year was the price lowest?", after an answer about another figure or grouping. */
function ranksOwnFigure(words: Item[], fragments: Item[], { previous }: Scene): boolean {
  const [first] = fragments;
  const by = fragments.find((item) => item.kind === 'extreme')?.by;
  const [column] = columnsOf(by);
  if (!column) return false;
  if (first?.kind === 'term' && leads(first, 'in') && leads(first, 'which')) return true;
  const [said, head] = words.slice(words.findIndex(({ kind }) => kind === 'extreme') + 1);
  const namesValues = said?.kind === 'term' && said.lead.length === 0 && (said.plural || head?.kind === 'generic');
  return namesValues && !columnsOf(previous).some((other) => same(other, column));
}

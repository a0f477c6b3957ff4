import type { Answer, Artifact } from '../../../protocol/answer.ts';
import type { Language } from '../../../protocol/language.ts';
import { chartView } from '../chart-view.ts';
import { hang, pad, widthOf } from './fit-text.ts';
import { GAP } from './grid.ts';
import { LABELS } from './labels.ts';
import { markdownLines, plainText } from './markdown.ts';
import { neutralise, type Screen } from './streams.ts';
import { cellText, recordLines, tableLines } from './table-lines.ts';
import { trendLines } from './trend-lines.ts';

/** A conversation's `last` answer is the only one for which next questions and hints are of use. */
export type Setting = { language: Language; last: boolean; screen: Screen };

const NEXT_QUESTIONS = 3;

/** The sentence, what it rests on, then how it was read and where to go from here. */
export function answerLines(answer: Answer, setting: Setting): string[] {
  const sections = [
    markdownLines(answer.text, setting.screen),
    answer.status === 'clarify' ? choiceLines(answer.suggestions, setting) : [],
    ...answer.artifacts.map((artifact) => artifactLines(artifact, answer, setting)),
    footerLines(answer, setting),
  ];
  return sections.filter((lines) => lines.length).flatMap((lines, index) => (index ? ['', ...lines] : lines));
}

function choiceLines(choices: string[], { language, last, screen }: Setting): string[] {
  const lines = choices.flatMap((choice, index) =>
    hang(screen.paint('cyan', `  ${index + 1}. `), neutralise(choice), screen.width),
  );
  return last && lines.length
    ? [...lines, '', ...hang('', screen.paint('dim', LABELS[language].replyHint), screen.width)]
    : lines;
}

function artifactLines(artifact: Artifact, { artifacts, text }: Answer, { language, screen }: Setting): string[] {
  const mainTable = artifacts.find((one) => one.kind === 'table');
  switch (artifact.kind) {
    case 'table': {
      const [column, ...others] = artifact.columns;
      const isOneCell = column && !others.length && artifact.rows.length === 1 && !artifact.truncated;
      const isSaid = isOneCell && plainText(text).includes(cellText(artifact.rows[0]?.[0] ?? null, column, language));
      if (isSaid || !artifact.rows.length) return [];
      const chart = artifact === mainTable ? artifacts.find((one) => one.kind === 'chart') : undefined;
      return tableLines(artifact, chart && chartView(chart), language, screen);
    }
    case 'chart':
      return trendLines(chartView(artifact), mainTable?.columns ?? [], language, screen);
    case 'metrics':
      return recordLines(
        Object.entries(artifact.values).map(([name, value]) => [
          neutralise(name),
          cellText(value, { name, type: 'decimal' }, language),
        ]),
        screen,
      );
    case 'code':
      return artifact.text.split('\n').map(neutralise);
    case 'file':
      return [];
  }
}

function footerLines(
  { status, reading, notes, suggestions, artifacts }: Answer,
  { language, last, screen }: Setting,
): string[] {
  const labels = LABELS[language];
  const files = artifacts.filter((artifact) => artifact.kind === 'file').map(({ name }) => name);
  const isDrawnHere = (mark: string | undefined): boolean => ['bar', 'arc', 'line', 'area'].includes(mark ?? '');
  const unseen = artifacts.some((artifact) => artifact.kind === 'chart' && !isDrawnHere(chartView(artifact).mark));
  // With nothing else to show, as after "help", the suggestions are the answer.
  const next = artifacts.length ? suggestions.slice(0, NEXT_QUESTIONS) : suggestions;
  const entries = (
    [
      [labels.reading, reading ? [reading] : []],
      [labels.note, notes],
      [labels.chart, last && unseen && !files.length ? [labels.chartHint] : []],
      [labels.saved, files],
      [labels.next, last && status !== 'clarify' ? next : []],
    ] as const
  ).filter(([, items]) => items.length);
  const size = Math.max(...entries.map(([label]) => widthOf(label)));
  return entries.flatMap(([label, items]) =>
    items.flatMap((item, index) => {
      const shown = index === 0 || label === labels.note ? label : '';
      const lead = pad(screen.paint(label === labels.note ? 'yellow' : 'dim', shown), size) + GAP;
      return hang(lead, neutralise(item), screen.width);
    }),
  );
}

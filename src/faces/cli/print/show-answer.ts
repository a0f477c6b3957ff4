import type { Answer } from '../../../protocol/answer.ts';
import { answerLines } from './answer-lines.ts';
import { hang } from './fit-text.ts';
import { plainText } from './markdown.ts';
import { neutralise, print, printAside, printJson, screenOf } from './streams.ts';

/** Where an answer stands in its conversation. A tool call has no `question`. */
export type Place = { question?: string; first: boolean; last: boolean };

/** Answers go to stdout. A failure is one line on stderr, and with `json` an Answer as well. */
export async function showAnswer(
  answer: Answer,
  { question = '', first, last }: Place,
  json: boolean | undefined,
): Promise<void> {
  const screen = screenOf(process.stdout);
  if (json) await printJson(answer);
  else {
    if (!(first && last)) {
      const heading = hang(screen.paint('cyan', '› '), screen.paint('bold', neutralise(question)), screen.width);
      await print([...(first ? [] : ['']), ...heading]);
    }
    const language = /\p{Script=Han}/u.test(question) && /[。？：]/.test(answer.text) ? 'zh' : 'en';
    if (answer.status !== 'failed') await print(answerLines(answer, { language, last, screen }));
  }
  if (answer.status === 'failed') printAside(plainText(answer.text), 'red');
}

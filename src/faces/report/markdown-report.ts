import { setImmediate } from 'node:timers/promises';
import { marked } from 'marked';
import { chartSvg } from '../../analyses/chart/chart-svg.ts';
import { fitChart } from '../../protocol/chart-theme.ts';
import { escapeMarkdown, fenced } from '../../protocol/markdown.ts';
import { type Part, partsOf, type Report } from './outline.ts';

const CHART_WIDTH = 720;

export async function markdownReport({ title, language, about, notes, sections }: Report): Promise<string> {
  const blocks = [`# ${escapeMarkdown(title)}`, ...[about, ...notes].map(escapeMarkdown)];
  for (const { heading, answer } of sections) {
    // Lets a server hear other requests.
    await setImmediate();
    blocks.push(`## ${escapeMarkdown(heading)}`);
    for (const part of partsOf(answer, language)) blocks.push(await partMarkdown(part));
  }
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

async function partMarkdown(part: Part): Promise<string> {
  switch (part.kind) {
    case 'markdown':
      return inert(part.text);
    case 'table': {
      const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
      const [head, ...rows] = [part.heads.map(({ text }) => text), ...part.rows].map((cells) =>
        line(cells.map(escapeMarkdown)),
      );
      return [head, line(part.heads.map(({ isNumber }) => (isNumber ? '--:' : '---'))), ...rows].join('\n');
    }
    case 'chart': {
      const svg = Buffer.from(await chartSvg(fitChart(part.spec, CHART_WIDTH))).toString('base64');
      return `![${escapeMarkdown(part.columns.join(', '))}](data:image/svg+xml;base64,${svg})`;
    }
    case 'code':
      return fenced(part.text, part.language.replace(/\W/g, ''));
    case 'file':
      return `${part.mediaType.startsWith('image/') ? '!' : ''}[${escapeMarkdown(part.name)}](${part.url})`;
    case 'aside':
      return `> ${escapeMarkdown(part.text)}`;
  }
}

/** A model's Markdown as it is, unless it holds HTML, an image, an odd link or a fence that it never closes. */
function inert(text: string): string {
  const tokens = marked.lexer(`${text}\n\nend`);
  let isSafe = tokens.at(-1)?.type === 'paragraph' && Object.keys(tokens.links).length === 0;
  marked.walkTokens(tokens, (token) => {
    const isOddLink = token.type === 'link' && !/^(https?:\/\/|mailto:)/i.test(token.href);
    if (token.type === 'html' || token.type === 'image' || isOddLink) isSafe = false;
  });
  return isSafe ? text : text.replace(/\\[\s\S]|[<[`~]/g, (found) => (found.length > 1 ? found : `\\${found}`));
}

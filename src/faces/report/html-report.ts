import { setImmediate } from 'node:timers/promises';
import { html, raw } from 'hono/html';
import { Marked } from 'marked';
import { type Html, htmlChart, htmlPage, htmlTable } from '../../analyses/page/html-page.ts';
import { type Part, partsOf, type Report } from './outline.ts';

const CHART_WIDTH = 860;

const asText = ({ raw: written }: { raw: string }): string => String(html`${written}`);

/** Raw HTML, images, bare addresses and links to anything but the web show as the text that they are. */
const marked = new Marked({
  tokenizer: { url: () => undefined, html: () => undefined, tag: () => undefined, def: () => undefined },
  renderer: {
    image: asText,
    link: (token) => (/^https?:\/\//i.test(token.href) ? false : asText(token)),
    heading({ tokens }) {
      return `<h3>${this.parser.parseInline(tokens)}</h3>`;
    },
  },
});

export async function htmlReport({ title, language, about, notes, sections }: Report): Promise<string> {
  const body: Html[] = [];
  for (const { heading, answer } of sections) {
    // In turn, so that one chart's view is in memory at a time, and a server hears other requests between them.
    await setImmediate();
    body.push(await html`<h2>${heading}</h2>\n${partsOf(answer, language).map((part) => partHtml(part, true))}\n`);
  }
  const warnings = notes.map((note) => html`<p class="warning">${note}</p>`);
  return htmlPage(title, html`<p class="quiet">${about}</p>${warnings}\n${body}`, language);
}

/** `isInPage` says that the style of `htmlPage` applies. */
export function partHtml(part: Part, isInPage: boolean): Html {
  switch (part.kind) {
    case 'markdown':
      return raw(marked.parse(part.text, { async: false }));
    case 'table':
      return htmlTable(part.heads, part.rows);
    case 'chart':
      return htmlChart(part, CHART_WIDTH, isInPage);
    case 'code':
      return html`<details><summary>${part.label}</summary><pre>${part.text}</pre></details>`;
    case 'file':
      return /^image\/(png|jpeg)$/.test(part.mediaType)
        ? html`<p><img alt="${part.name}" src="${part.url}" style="max-width: 100%"></p>`
        : html`<p><a download="${part.name}" href="${part.url}">${part.name}</a></p>`;
    case 'aside':
      return html`<p class="${part.isWarning ? 'warning' : 'quiet'}">${part.text}</p>`;
  }
}

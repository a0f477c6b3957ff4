import { Marked, type MarkedToken, type Token, type Tokens } from 'marked';
import { createElement, Fragment, type ReactNode } from 'react';

// A bare address is usually a cell's value, so it stays text.
const marked = new Marked({ tokenizer: { url: () => undefined } });

/** Builds elements from the tokens and never from HTML, so raw HTML and images show as the text they are. */
export function Markdown({ text }: { text: string }): ReactNode {
  return <div className="markdown">{all(marked.lexer(text))}</div>;
}

const tag = (name: string | typeof Fragment, children: ReactNode[], props?: object): ReactNode =>
  createElement(name, props, ...children);

const all = (tokens: Token[]): ReactNode => tag(Fragment, (tokens as MarkedToken[]).map(one));

const row = (cells: Tokens.TableCell[]): ReactNode =>
  tag(
    'tr',
    cells.map(({ header, tokens }) => tag(header ? 'th' : 'td', [all(tokens)])),
  );

function one(token: MarkedToken): ReactNode {
  switch (token.type) {
    case 'paragraph':
      return <p>{all(token.tokens)}</p>;
    case 'heading':
      return <p className="font-semibold">{all(token.tokens)}</p>;
    case 'strong':
    case 'em':
    case 'del':
    case 'blockquote':
      return tag(token.type, [all(token.tokens)]);
    case 'list':
      return tag(
        token.ordered ? 'ol' : 'ul',
        token.items.map((item) => tag('li', [all(item.tokens)])),
        { start: token.start || undefined },
      );
    case 'table':
      return (
        <div className="overflow-x-auto">
          {tag('table', [tag('thead', [row(token.header)]), tag('tbody', token.rows.map(row))])}
        </div>
      );
    case 'link':
      if (!/^https?:\/\//i.test(token.href)) return token.raw;
      return tag('a', [all(token.tokens)], {
        href: token.href,
        title: token.href,
        target: '_blank',
        rel: 'noreferrer',
      });
    case 'code':
      return <pre className="whitespace-pre-wrap rounded-lg bg-side p-3 text-xs">{token.text}</pre>;
    case 'codespan':
      return <code>{token.text}</code>;
    case 'text':
      return token.tokens ? all(token.tokens) : token.text;
    case 'escape':
      return token.text;
    case 'br':
    case 'hr':
      return tag(token.type, []);
    case 'space':
      return null;
    default:
      return token.raw;
  }
}

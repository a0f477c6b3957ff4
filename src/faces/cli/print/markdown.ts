import { Lexer, type MarkedToken, type Token } from 'marked';
import { hang } from './fit-text.ts';
import { neutralise, type Screen } from './streams.ts';

type Paint = Screen['paint'];

const STYLES = { strong: 'bold', em: 'italic', del: 'strikethrough' } as const;

export function markdownLines(markdown: string, screen: Screen): string[] {
  const blocks = (Lexer.lex(markdown, lexerOptions()) as MarkedToken[]).filter(({ type }) => type !== 'space');
  return blocks.flatMap((block, index) => [...(index ? [''] : []), ...blockLines(block, screen)]);
}

/** The words alone, on one line. */
export function plainText(markdown: string): string {
  return inline(Lexer.lexInline(markdown, lexerOptions()), (_, text) => text).replaceAll('\n', ' ');
}

/** GitHub's extensions would take a cell that looks like an address for a link, escapes and all. */
function lexerOptions(): { gfm: boolean } {
  return { gfm: false };
}

function blockLines(block: MarkedToken, { width, paint }: Screen): string[] {
  switch (block.type) {
    case 'list':
      return block.items.flatMap(({ tokens }, index) =>
        hang(block.ordered ? `  ${Number(block.start) + index}. ` : '  • ', inline(tokens, paint), width),
      );
    case 'heading':
      return hang('', paint('bold', inline(block.tokens, paint)), width);
    case 'code':
      return block.text.split('\n').map((line) => `  ${neutralise(line)}`);
    default:
      return hang('', inline([block], paint), width);
  }
}

function inline(tokens: Token[], paint: Paint): string {
  return (tokens as MarkedToken[])
    .map((token) => {
      if (token.type === 'strong' || token.type === 'em' || token.type === 'del') {
        return paint(STYLES[token.type], inline(token.tokens, paint));
      }
      if (token.type === 'codespan') return paint('cyan', neutralise(token.text));
      if ('tokens' in token && token.tokens) return inline(token.tokens, paint);
      return ('text' in token ? token.text : token.raw).split('\n').map(neutralise).join('\n');
    })
    .join('');
}

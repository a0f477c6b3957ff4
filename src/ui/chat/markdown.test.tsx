import fc from 'fast-check';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, it } from 'vitest';
import { escapeMarkdown } from '../../protocol/markdown.ts';
import { Markdown } from './markdown.tsx';

const html = (text) => renderToStaticMarkup(<Markdown text={text} />).replace(/^<div[^>]*>|<\/div>$/g, '');

it('renders emphasis, lists and tables', () => {
  expect(html('**5** rows\n\n- a\n- `b`')).toBe(
    '<p><strong>5</strong> rows</p><ul><li>a</li><li><code>b</code></li></ul>',
  );
  expect(html('| a |\n|---|\n| 1 |')).toContain('<tr><th>a</th></tr></thead><tbody><tr><td>1</td></tr>');
});

it.each([
  '<img src=x>',
  'a <b>b</b>',
  '<script>1</script>',
  '![a](https://example.com/a.png)',
  '[a](javascript:void(0))',
  'https://example.com',
])('shows %s as text', (text) => expect(html(text).replace(/<\/?p>/g, '')).toBe(renderToStaticMarkup(text)));

it('shows any escaped value exactly as it is', () => {
  const pieces = fc.constantFrom(...'*_`[]()<>!#&;\\~|-.a1 ', 'amp', 'https://a.example/', 'a@b.example');
  fc.assert(
    fc.property(fc.string({ unit: pieces, maxLength: 12 }), (value) => {
      expect(html(`It is ${escapeMarkdown(value)} now`)).toBe(renderToStaticMarkup(<p>{`It is ${value} now`}</p>));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

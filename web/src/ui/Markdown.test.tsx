import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { Markdown } from './Markdown';

const html = (text: string) => renderToStaticMarkup(<Markdown text={text} />);

test('Markdown is formatted', () => {
  expect(html('**bold** [site](https://example.com)')).toMatch(/<strong>bold<\/strong> <a href="https:\/\/example.com"/);
});

test('HTML stays text, and nothing is loaded or run', () => {
  const shown = html('<b onclick="x()">hi</b>\n\n<script>x()</script>\n\n[a](javascript:x()) ![b](https://example.com/b.png)');
  expect(shown).toContain('&lt;script&gt;');
  expect(shown).not.toMatch(/<(b|script|img)\b|href="javascript/);
});

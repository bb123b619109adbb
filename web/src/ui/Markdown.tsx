import { compiler } from 'markdown-to-jsx/react';
import { memo, type ReactNode } from 'react';
import { t } from '../wording';

function Anchor({ href, children }: { href?: string; children?: ReactNode }): ReactNode {
  if (!href || !/^(https?:|mailto:)/i.test(href)) return children;
  return (
    <a href={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

/** Loading an image would tell its host that the text was read, so it is a link. */
function Image({ src, alt }: { src?: string; alt?: string }): ReactNode {
  return <Anchor href={src}>{t.value.image(alt || (src ?? ''))}</Anchor>;
}

/** Shows text from anyone. It builds elements, never HTML, and HTML in the text stays text. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  const content = compiler(text, { disableParsingRawHTML: true, forceBlock: true, wrapper: null, slugify: () => '', overrides: { a: Anchor, img: Image } });
  return <div className="markdown">{content}</div>;
});

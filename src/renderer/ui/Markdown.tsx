import { lazy, memo, type ReactNode, Suspense } from 'react';
import { CodeBlock } from './CodeBlock.tsx';
import styles from './Text.module.css';

const Rendered = lazy(async () => ({ default: (await import('./RenderedMarkdown.tsx')).RenderedMarkdown }));

/** Parsing more than this would stall the page. */
const MAX_CHARACTERS = 100_000;

/** Safe for model output: HTML is shown as text, and no image is fetched. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  if (text.length > MAX_CHARACTERS)
    return <CodeBlock title="Too long to format, so shown as written" text={text} />;
  return (
    <div className={styles.markdown}>
      <Suspense fallback={<p className={styles.wrap}>{text}</p>}>
        <Rendered text={text} />
      </Suspense>
    </div>
  );
});

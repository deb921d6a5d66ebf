import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, Download } from 'lucide-react';
import { memo, type ReactNode, useEffect, useRef, useState } from 'react';
import type { TextRange } from '../../../engine/trajectory/detail.ts';
import type { TextField } from '../../../engine/trajectory/step.pure.ts';
import { api, client, CopyButton, download, formatCount, IconButton, toast } from '../../ui/index.ts';
import { Found, NewLines } from '../Marked.tsx';
import styles from './steps.module.css';

const PAGE = 20_000;
/** In pixels. */
const LEAD_IN = 64;

export function Part({
  title,
  copy,
  children,
}: {
  title: string;
  copy?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <section className={styles.part}>
      <header>
        <h3 className="truncate">{title}</h3>
        {copy && (
          <span className={styles.copy}>
            <CopyButton text={copy} />
          </span>
        )}
      </header>
      {children}
    </section>
  );
}

interface Look {
  look?: 'failed' | 'prose' | 'thought';
  /** Another step's text. What it lacks is marked. */
  against?: string;
  /** What was searched for. It is marked instead, and scrolled to. */
  query?: string;
}

export const Text = memo(function Text({ text, look, against, query }: Look & { text: string }): ReactNode {
  const box = useRef<HTMLPreElement>(null);
  useEffect(() => {
    const first = box.current?.querySelector<HTMLElement>('mark, span');
    // What matters may be far down a long text. Only a search may move the pane around it too.
    if (first) box.current?.scrollTo({ top: first.offsetTop - LEAD_IN });
    if (query) first?.scrollIntoView({ block: 'nearest' });
  }, [query, text, against]);
  return (
    <pre ref={box} tabIndex={0} className={styles.text} data-look={look}>
      {query ? (
        <Found text={text} query={query} />
      ) : against ? (
        <NewLines text={text} against={against} />
      ) : (
        text
      )}
    </pre>
  );
});

interface Props extends Look {
  title: string;
  of: { trajectory: string; seq: number; field: TextField };
  first: TextRange;
  /** Opens at the page that holds this offset. */
  offset?: number;
}

/** A text of any length, a page at a time. */
export function PagedText({ title, of, first, offset = 0, against, ...look }: Props): ReactNode {
  const [start, setStart] = useState(offset < PAGE - 1000 || first.end === first.length ? 0 : offset - 1000);
  const later = useQuery(
    api.replay.range.queryOptions({
      input: { ...of, start, length: PAGE },
      enabled: start > 0,
      placeholderData: keepPreviousData,
      gcTime: 0,
    }),
  );
  const shown = (start > 0 && later.data) || first;
  const last = Math.max(0, first.length - PAGE);
  const save = (): void => {
    client.replay.wholeText(of).then((text) => download(`step-${of.seq}-${of.field}.txt`, text), toast.error);
  };
  const turn = (icon: typeof Download, label: string, to: number): ReactNode => (
    <IconButton size="small" icon={icon} label={label} disabled={to === start} onClick={() => setStart(to)} />
  );

  return (
    <Part title={title} copy={shown.text}>
      <Text key={shown.start} text={shown.text} against={start === 0 ? against : undefined} {...look} />
      {first.end < first.length && (
        <div className={styles.pager}>
          <span>
            {later.error?.message ??
              `Characters ${formatCount(shown.start + 1)}–${formatCount(shown.end)} of ${formatCount(first.length)}`}
          </span>
          {turn(ChevronFirst, 'Start', 0)}
          {turn(ChevronLeft, 'Earlier', Math.max(0, start - PAGE))}
          {turn(ChevronRight, 'Later', start >= last ? start : start + PAGE)}
          {turn(ChevronLast, 'End', Math.max(start, last))}
          <IconButton size="small" icon={Download} label="Save all of it" onClick={save} />
        </div>
      )}
    </Part>
  );
}

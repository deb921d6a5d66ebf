import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { counted } from '../lib/format.ts';
import { Badge } from './Badge.tsx';
import styles from './FileLines.module.css';
import { Spacer } from './Layout.tsx';

/** More than this is left to `DiffEditor`, which lays out only what is on screen. */
const MOST_LINES = 200;

interface Props {
  path: string;
  change: 'added' | 'modified' | 'removed';
  /** Those of a unified diff, from the first hunk's heading on. */
  lines: readonly string[];
  /** Where the whole of it is shown. */
  href?: string;
}

/** Each line with its number in the new text. A removed one has none. */
function numbered(lines: readonly string[]): { sign: string; text: string; number: number | null }[] {
  let next = 0;
  return lines.flatMap((line, index) => {
    const sign = line.charAt(0);
    if (sign === '@') next = Number(/\+(\d+)/.exec(line)?.[1]);
    if (sign === '\\' || index === 0) return [];
    return {
      sign,
      text: sign === '@' ? '' : line.slice(1),
      number: sign === '+' || sign === ' ' ? next++ : null,
    };
  });
}

/** One file's diff as plain text, so that stepping through many starts no editor. */
export function FileLines({ path, change, lines, href }: Props): ReactNode {
  const rows = numbered(lines);
  const count = (wanted: string): number => rows.filter(({ sign }) => sign === wanted).length;
  const linked = (text: string): ReactNode => (href ? <Link href={href}>{text}</Link> : text);
  return (
    <div className={styles.file}>
      <div className={styles.title}>
        <span className="mono truncate">{linked(path)}</span>
        {change !== 'modified' && <Badge>{change === 'added' ? 'New' : 'Removed'}</Badge>}
        <Spacer />
        {count('+') > 0 && <span data-tone="success">+{count('+')}</span>}
        {count('-') > 0 && <span data-tone="failure">−{count('-')}</span>}
      </div>
      {rows.slice(0, MOST_LINES).map(({ sign, text, number }, index) => (
        <div key={index} className={styles.line} data-sign={sign}>
          <span>{number}</span>
          <span>{sign === '@' ? '⋯' : sign}</span>
          <code>{text}</code>
        </div>
      ))}
      {rows.length > MOST_LINES && (
        <div className={styles.more}>{linked(counted(rows.length - MOST_LINES, 'more line'))}</div>
      )}
    </div>
  );
}

import { diffLines } from 'diff';
import { type ReactNode, useMemo } from 'react';
import { counted } from '../../ui/index.ts';
import type { Viewed } from '../shared.tsx';
import styles from './Lesson.module.css';

const MOST_LINES = 200;

interface Props {
  before: Viewed['files'];
  after: Viewed['files'];
  /** What to say if nothing differs. */
  same: string;
}

/** The changed lines of each file. It is plain text, so that stepping through a queue starts no editor. */
export function ChangedLines({ before, after, same }: Props): ReactNode {
  const changed = useMemo(
    () =>
      Object.keys({ ...before, ...after })
        .map((path) => ({ path, lines: changedLines(before[path] ?? '', after[path] ?? '') }))
        .filter(({ lines }) => lines.length > 0),
    [before, after],
  );
  if (changed.length === 0) return <p className="muted">{same}</p>;
  return changed.map(({ path, lines }) => (
    <div key={path} className={styles.additions}>
      <div className="truncate mono">{path}</div>
      <pre>
        {lines
          .slice(0, MOST_LINES)
          .map(({ added, text }, index) =>
            added ? <ins key={index}>{text}</ins> : <del key={index}>{text}</del>,
          )}
      </pre>
      {lines.length > MOST_LINES && (
        <div className="small">{counted(lines.length - MOST_LINES, 'more line')}</div>
      )}
    </div>
  ));
}

function changedLines(before: string, after: string): { added: boolean; text: string }[] {
  const whole = [
    { value: before, added: false, removed: true },
    { value: after, added: true, removed: false },
  ];
  return (diffLines(before, after, { maxEditLength: 1000 }) ?? whole)
    .filter(({ added, removed, value }) => (added || removed) && value !== '')
    .flatMap(({ added, value }) =>
      value
        .replace(/\n$/, '')
        .split('\n')
        .map((text) => ({ added, text })),
    );
}

import type { ReactNode } from 'react';
import { byReason, type LeftOut as Entry } from '../../engine/study/refine/left-out.pure.ts';
import { formatCount } from '../ui/index.ts';
import styles from './Refine.module.css';

const MOST_SHOWN = 60;

/** What is not in a snapshot, under the reason for it. */
export function LeftOut({ entries }: { entries: readonly Entry[] }): ReactNode {
  if (entries.length === 0) return <p className="muted">Nothing is left out.</p>;
  return (
    <dl className={styles.leftOut}>
      {byReason(entries).map(({ reason, why, paths }) => (
        <div key={reason}>
          <dt>
            {why} <span className="faint tabular">· {formatCount(paths.length)}</span>
          </dt>
          <dd>
            {paths.slice(0, MOST_SHOWN).map((path) => (
              <code key={path}>{path}</code>
            ))}
            {paths.length > MOST_SHOWN && (
              <span className="faint small">and {formatCount(paths.length - MOST_SHOWN)} more</span>
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}

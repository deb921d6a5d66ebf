import type { ReactNode } from 'react';
import type { Origin } from '../../engine/study/rollouts.ts';
import { RoleTag } from '../ui/index.ts';
import styles from './shared.module.css';

/** A job's label in its role's colour, or the name of an imported file. */
export function LaneTag({ lane: { kind, label } }: { lane: Pick<Origin, 'kind' | 'label'> }): ReactNode {
  if (kind === 'import') {
    return (
      <span className={`${styles.name} truncate`} title={label}>
        {label}
      </span>
    );
  }
  return (
    <>
      <RoleTag label={label} />
      {kind !== 'rollout' && kind !== label && <span className="faint small">{kind}</span>}
    </>
  );
}

import { Zap, ZapOff } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { counted } from '../../ui/index.ts';
import { Trees } from '../files/Trees.tsx';
import { traceEdits } from '../lanes/edits.ts';
import type { Lanes } from '../lanes/useLanes.ts';
import { LaneTag } from '../LaneTag.tsx';
import styles from './panels.module.css';

interface Props {
  lanes: Lanes;
  path: string | undefined;
  onChoose: (path: string) => void;
}

/** The files in which the lanes' harnesses differ, and whether each changed component took effect. */
export function Harnesses({ lanes, path, onChoose }: Props): ReactNode {
  const { lanes: all, steps } = lanes.comparison;
  const rollouts = all.filter(({ kind, harness }) => kind === 'rollout' && harness);
  const effects = useMemo(
    () =>
      all
        .flatMap((lane, index) => traceEdits(lane, steps[index] ?? []).map((edit) => ({ lane, index, edit })))
        .filter(({ edit }) => edit.idle || edit.fired?.length)
        .sort((a, b) => Number(b.edit.idle) - Number(a.edit.idle)),
    [all, steps],
  );

  return (
    <>
      {effects.length > 0 && (
        <div role="list" aria-label="Effects of the edits" className={styles.effects}>
          {effects.map(({ lane, index, edit: { root, name, kind, path: file, fired } }) => {
            const [first, ...later] = fired ?? [];
            return (
              <div key={lane.trajectory + root} role="listitem">
                {first ? <Zap className="faint" /> : <ZapOff color="var(--warning)" />}
                <LaneTag lane={lane} />
                <button type="button" className="truncate" onClick={() => onChoose(file)}>
                  <span className="faint">{kind}</span> {name}
                </button>
                {first ? (
                  <button
                    type="button"
                    className={styles.link}
                    onClick={() => lanes.select({ lane: index, seq: first })}
                  >
                    fired at {first}
                    {later.length > 0 && ` and ${counted(later.length, 'later step')}`}
                  </button>
                ) : (
                  <strong style={{ color: 'var(--warning)', fontWeight: 500 }}>never fired</strong>
                )}
              </div>
            );
          })}
        </div>
      )}
      <Trees
        lanes={rollouts}
        trees={rollouts.map(({ harness }) => harness)}
        holding="harnesses"
        empty={
          rollouts.length > 0
            ? 'These rollouts ran under the same harness.'
            : 'Only a rollout of a study has its harness on record.'
        }
        path={path}
        onChoose={onChoose}
      />
    </>
  );
}

import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { RunDetail } from '../../../engine/study/inspect/run.ts';
import { api, formatScore, Meter, paced } from '../../ui/index.ts';
import { showRun } from './address.ts';
import styles from './Study.module.css';

/** How each arm stands so far. Choosing one shows the present task under it. */
export function Standings({ id, run }: { id: string; run: RunDetail }): ReactNode {
  const { data: arms = [] } = useQuery(api.studies.standings.queryOptions({ input: { id }, meta: paced }));
  if (arms.every(({ mean }) => mean === null)) return null;
  return (
    <section aria-label="Arms" className={styles.standings}>
      <h2>Mean of graded tasks</h2>
      {arms.map(({ arm, mean, graded, runs }) => {
        const twin = run.siblings.find((sibling) => sibling.arm === arm && sibling.seed === run.seed);
        return (
          <button
            key={arm}
            type="button"
            aria-pressed={arm === run.arm}
            disabled={!twin}
            onClick={() => twin && showRun(id, twin.run)}
          >
            <Meter
              label={arm}
              value={mean ?? 0}
              max={1}
              detail={
                graded
                  ? `${formatScore(mean)}${graded < runs ? ` over ${graded} of ${runs}` : ''}`
                  : 'None graded'
              }
            />
          </button>
        );
      })}
    </section>
  );
}

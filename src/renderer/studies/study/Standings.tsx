import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { RunDetail } from '../../../engine/study/inspect/run.ts';
import { api, formatStanding, Meter, paced, rangeOf } from '../../ui/index.ts';
import { showRun } from './address.ts';
import styles from './Study.module.css';

/** How each arm stands so far. Choosing one shows the present task under it. */
export function Standings({ id, run }: { id: string; run: RunDetail }): ReactNode {
  const { data: arms = [] } = useQuery(api.studies.standings.queryOptions({ input: { id }, meta: paced }));
  if (arms.every(({ mean }) => mean === null)) return null;
  return (
    <section aria-label="Arms" className={styles.standings}>
      <h2>Mean score</h2>
      {arms.map((standing) => {
        const { arm, graded } = standing;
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
              value={rangeOf(standing)?.[0] ?? 0}
              max={1}
              detail={graded ? formatStanding(standing) : 'None graded'}
            />
          </button>
        );
      })}
    </section>
  );
}

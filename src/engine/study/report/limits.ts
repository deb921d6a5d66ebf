import { counted } from '../../text.pure.ts';
import type { Store } from '../../store/store.ts';
import type { Study } from '../studies.ts';

/** A rollout that was stopped measures the limit as much as the model. */
export function limitWarnings(store: Store, { id }: Study): string[] {
  const { rollouts, turns, seconds } = store.one<Record<'rollouts' | 'turns' | 'seconds', number>>(
    `SELECT count(*) AS rollouts, total(ending = 'turn-limit') AS turns, total(ending = 'time-limit') AS seconds
     FROM (SELECT result ->> 'ending' AS ending FROM jobs WHERE study = ? AND kind = 'rollout' AND result IS NOT NULL)`,
    id,
  );
  return Object.entries({ turns, seconds })
    .filter(([, count]) => count > 0)
    .map(
      ([limit, count]) =>
        `${count.toLocaleString('en-US')} of ${counted(rollouts, 'rollout')} ended at the limit on ${limit}.`,
    );
}

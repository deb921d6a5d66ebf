import type { Store } from '../../store/store.ts';
import { type Drift, driftBetween } from '../replay/drift.ts';
import { originOf, type RolloutHeader } from '../rollouts.ts';
import type { Study } from '../studies.ts';

export interface Fork {
  /** What it was forked from, and at which step of that. */
  label: string;
  step: number;
  /** Its own first step with a live reply. Notices can make the two differ. Null until there is one. */
  liveFrom: number | null;
  drifts: Drift[];
}

export function forkOf(
  store: Store,
  { manifest: { origin } }: Study,
  { trajectory, job }: RolloutHeader,
): Fork | null {
  if (origin?.kind !== 'fork') return null;
  const { step } = origin;
  if (!store.get('SELECT 1 FROM trajectories WHERE id = ?', origin.trajectory)) {
    return { label: 'a deleted rollout', step, liveFrom: null, drifts: [] };
  }
  // The replies that it replays were copied to its job before it asked for any.
  const { liveFrom } = store.one<Pick<Fork, 'liveFrom'>>(
    `SELECT min(seq) AS liveFrom FROM steps WHERE trajectory = ? AND model_call >= (
       SELECT id FROM calls WHERE job = ? ORDER BY id LIMIT 1
       OFFSET (SELECT count(*) FROM calls WHERE job = ? AND id < ?))`,
    ...[trajectory, job, origin.job, origin.beforeCall],
  );
  const { label } = originOf(store, origin.trajectory);
  return { label, step, liveFrom, drifts: driftBetween(store, origin.trajectory, trajectory, step) };
}

import type { Adoption, Method } from '../arm.ts';
import { type Rollout, rollOut } from '../rollout.ts';
import { draw } from './graph.ts';

/** The base harness, once. */
export const base: Method = {
  learns: false,
  graph: () => draw((graph) => graph.bases(1)),
  async run(task) {
    return adoptAlone(await rollOut(task, 'base1', task.baseHarness));
  },
};

/** If every base rollout failed, the first stands as the result and scores 0, in every arm alike. */
export function baseFailure(bases: readonly Rollout[]): Adoption | null {
  if (bases.some(({ status }) => status !== 'failed')) return null;
  return { label: 'base1', by: 'failure', reason: `Every base rollout failed. ${bases[0]?.error ?? ''}` };
}

/** For a method that makes one rollout, and has nothing to fall back on. */
export function adoptAlone({ label, status, error }: Rollout): Adoption {
  return { label, by: status === 'failed' ? 'failure' : 'only', reason: error ?? '' };
}

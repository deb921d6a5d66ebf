import type { Adoption, Method } from '../arm.ts';
import { baseRollouts, type Rollout } from '../rollout.ts';

/** The base harness, once. */
export const base: Method = {
  graph: () => [{ kind: 'rollout', label: 'base1', after: [] }],
  usesLibrary: () => false,
  async run(task) {
    return baseFailure(await baseRollouts(task, 1)) ?? { label: 'base1', by: 'only', reason: '' };
  },
};

/** If every base rollout failed, the first stands as the result and scores 0, in every arm alike. */
export function baseFailure(bases: readonly Rollout[]): Adoption | null {
  if (bases.some(({ status }) => status !== 'failed')) return null;
  return { label: 'base1', by: 'failure', reason: `Every base rollout failed. ${bases[0]?.error ?? ''}` };
}

import type { Method } from '../arm.ts';
import { baseRollouts } from '../rollout.ts';
import { select } from '../select.ts';
import { baseFailure } from './base.ts';
import { draw } from './graph.ts';

/** k base rollouts, of which the blind selector picks one. */
export const bestOfK: Method = {
  learns: false,
  graph: ({ k }) => draw((graph) => graph.select(graph.bases(k))),
  async run(task) {
    const bases = await baseRollouts(task, task.arm.k);
    return baseFailure(bases) ?? select(task, bases, bases);
  },
};

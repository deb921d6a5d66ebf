import type { Method } from '../arm.ts';
import { type Candidate, editAndProbe } from '../edit.ts';
import { baseRollouts, upTo } from '../rollout.ts';
import { select } from '../select.ts';
import { baseFailure } from './base.ts';
import { draw } from './graph.ts';

/** k revisions in a row, each from the rollouts before it. The last stands, and nothing is kept for later tasks. */
export const harnessScaling: Method = {
  learns: false,
  graph: ({ k }) =>
    draw((graph) => upTo(k).reduce((last, i) => graph.probed('propose', `rev${i}`, last), graph.bases(1))),
  async run(task) {
    const bases = await baseRollouts(task, 1);
    const failure = baseFailure(bases);
    if (failure) return failure;

    const instruction = task.study.prompts.render('arms/revise');
    let pool: Candidate[] = [];
    for (const i of upTo(task.arm.k)) {
      const from = pool.at(-1)?.edit.harness ?? task.baseHarness;
      pool = [
        ...pool,
        await editAndProbe(task, {
          kind: 'propose',
          label: `rev${i}`,
          instruction,
          from,
          bases,
          pool,
          lessons: [],
        }),
      ];
    }
    return select(
      task,
      pool.slice(-1).map(({ rollout }) => rollout),
      bases,
    );
  },
};

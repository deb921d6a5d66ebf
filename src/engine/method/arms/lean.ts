import { sum } from '../../collections.pure.ts';
import type { JobName } from '../../jobs/graph.pure.ts';
import { type Adoption, type Arm, keepsLessons, type Method } from '../arm.ts';
import { reflect } from '../reflect.ts';
import { baseRollouts, type Rollout, upTo } from '../rollout.ts';
import { select } from '../select.ts';
import type { TaskRun } from '../task-run.ts';
import { baseFailure } from './base.ts';
import { draw } from './graph.ts';
import { compare, type Outcome, searchOnce } from './lean-round.ts';
import { agree, troubleIn } from './lean-signs.ts';
import { type Context, pairOf } from './scopes.ts';

/** Two are the fewest that can disagree. */
const BASES = 2;
/** A pair of proposals and a composition, each probed, and a comparison in both orders. */
const JOBS_PER_ROUND = 8;

const mostRounds = ({ k }: Arm): number => k + 1;

/** Half of the jobs that `harness2` runs for a task. What a task leaves of it, later tasks may spend. */
const allowance = ({ k }: Arm): number => (7 * k + 2) / 2;

/** Harness² that asks before each job whether it is worth running. It sees no grade. */
export const lean: Method = {
  learns: true,

  graph: (arm) =>
    draw((graph) => {
      const settled = upTo(mostRounds(arm)).reduce((last: JobName[], i) => {
        const probes = pairOf(arm, i).flatMap(({ label }) => graph.probed('propose', label, last));
        const final = graph.probed('compose', `c${i}`, probes);
        return [`select${i}`, `reverse${i}`].flatMap((label) => graph.add('select', label, final));
      }, graph.bases(BASES));
      graph.reflect(arm, settled);
    }),

  async run(task) {
    const bases = await baseRollouts(task, BASES);
    const failure = baseFailure(bases);
    if (failure) return failure;

    const agreed = await agree(task.study.store, bases);
    const trouble = troubleIn(task, bases);
    if (agreed && !trouble)
      return keepBase(task, bases, 'The base rollouts agree and show no trouble, so nothing is edited.');

    task.decide(`Editing is worth trying: ${trouble ?? 'the base rollouts disagree'}.`);
    return improve(task, bases, agreed);
  },
};

async function improve(task: TaskRun, bases: Rollout[], agreed: boolean): Promise<Adoption> {
  const context: Context = { from: task.baseHarness, bases, pool: [], lessons: await task.lessons() };
  const saved = sum(task.earlierJobs().map((jobs) => allowance(task.arm) - jobs));
  let best: Outcome | undefined;

  for (const round of upTo(mostRounds(task.arm))) {
    const { tried, final } = await searchOnce(task, round, context);
    context.pool = [...context.pool, ...tried];
    if (!final) break;

    const outcome = await compare(task, round, final, bases);
    if (!best || outcome.votes >= best.votes) best = outcome;
    if (outcome.votes === 2 || agreed || round === mostRounds(task.arm)) break;

    const affordable = saved >= round * JOBS_PER_ROUND;
    const budget = affordable ? 'saved enough for another round' : 'saved too little for another round';
    task.decide(`The rollouts still disagree, and earlier tasks ${budget}.`);
    if (!affordable) break;
  }

  if (!best) return keepBase(task, bases, 'No edit is left to try, so a base rollout stands.');
  const { adoption, final } = best;
  if (adoption.by !== 'fallback' && keepsLessons(task.arm)) {
    await reflect(task, { bases, candidates: context.pool, finals: [final], adoption });
  }
  return adoption;
}

async function keepBase(task: TaskRun, bases: Rollout[], reason: string): Promise<Adoption> {
  task.decide(reason);
  const { label } = await select(task, [], bases);
  return { label, by: 'only', reason };
}

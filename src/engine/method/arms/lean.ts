import { sum } from '../../collections.pure.ts';
import type { JobName } from '../../jobs/graph.pure.ts';
import { agree } from '../agreement.ts';
import { type Adoption, type Arm, keepsLessons, type Method } from '../arm.ts';
import type { Candidate } from '../edit.ts';
import { reflect } from '../reflect.ts';
import { baseRollouts, type Rollout, upTo } from '../rollout.ts';
import { select, selectsByVote } from '../select.ts';
import type { TaskRun } from '../task-run.ts';
import { baseFailure } from './base.ts';
import { draw } from './graph.ts';
import { challenge, type Lead, RUN_OFF, runOff } from './lean-lead.ts';
import { searchOnce } from './lean-round.ts';
import { isBorneOut, troubleIn } from './lean-signs.ts';
import { improveByVote } from './lean-vote.ts';
import { type Context, pairOf } from './scopes.ts';

/** Two are the fewest that can disagree. */
const FIRST_BASES = 2;
const PROPOSALS = 2;
/** A pair of proposals and a composition, each probed, and a comparison in both orders. */
const JOBS_PER_ROUND = 8;

const mostBases = ({ k }: Arm): number => k + 1;
const mostRounds = ({ k }: Arm): number => k + 1;

/** Half of the jobs that `harness2` runs for a task. What a task leaves of it, later tasks may spend. */
const allowance = ({ k }: Arm): number => (7 * k + 2) / 2;

/** Harness² that asks before each job whether it is worth running. It sees no grade. */
export const lean: Method = {
  learns: true,

  graph: (arm) =>
    draw((graph) => {
      const compared = upTo(mostRounds(arm)).reduce(
        (last: JobName[], i) => {
          const probes = pairOf(arm, i).flatMap(({ label }) => graph.probed('propose', label, last));
          const final = graph.probed('compose', `c${i}`, probes);
          return [`select${i}`, `reverse${i}`].flatMap((label) => graph.add('select', label, final));
        },
        graph.bases(mostBases(arm)),
      );
      graph.reflect(
        arm,
        RUN_OFF.flatMap((label) => graph.add('select', label, compared)),
      );
    }),

  async run(task) {
    const pair = await baseRollouts(task, FIRST_BASES);
    const failure = baseFailure(pair);
    if (failure) return failure;
    if (selectsByVote(task)) return improveByVote(task, pair);

    // Two may make the same mistake, and a rollout costs far less than a round.
    const calm = !troubleIn(task, pair) && (await agree(task.study.store, pair));
    const bases = calm ? await baseRollouts(task, mostBases(task.arm)) : pair;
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
  let budget = sum([...task.earlierJobs(), bases.length].map((jobs) => allowance(task.arm) - jobs));
  const finals: Candidate[] = [];
  let lead: Lead | undefined;
  let settled = agreed;

  for (const round of upTo(mostRounds(task.arm))) {
    const { tried, final } = await searchOnce(task, round, context);
    context.pool = [...context.pool, ...tried];
    budget -= tried.length ? JOBS_PER_ROUND : PROPOSALS;
    if (final) {
      finals.push(final);
      lead = await challenge(task, round, final.rollout, { bases, lead });
      if (!settled && lead.clear && (await isBorneOut(task, lead.rollout, context.pool))) {
        task.decide(`${lead.rollout.label} leads, and another edit's rollout delivered the same.`);
        settled = true;
      }
    }
    if (!lead || settled || round === mostRounds(task.arm)) break;

    task.decide(
      `The rollouts still disagree, and ${budget < 0 ? 'too little' : 'enough'} is saved for another round.`,
    );
    if (budget < 0) break;
  }

  if (!lead) return keepBase(task, bases, 'No edit is left to try, so a base rollout stands.');
  const others = [...context.pool.flatMap(({ rollout }) => rollout ?? []), ...bases];
  const adoption = settled ? lead.adoption : await runOff(task, lead, others);
  if (adoption.by !== 'fallback' && keepsLessons(task.arm))
    await reflect(task, { bases, candidates: context.pool, finals, adoption });
  return adoption;
}

async function keepBase(task: TaskRun, bases: Rollout[], reason: string): Promise<Adoption> {
  task.decide(reason);
  const { label } = await select(task, [], bases);
  return { label, by: 'only', reason };
}

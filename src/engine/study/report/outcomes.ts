import { groupBy } from '../../collections.pure.ts';
import type { Store } from '../../store/store.ts';
import { isImported } from '../manifest.ts';
import type { Review } from '../reviews.ts';
import type { Spent } from '../spend.ts';
import type { Study } from '../studies.ts';
import type { TaskView } from '../view.ts';

/** One task under one arm and seed. Every figure of a report can be worked out from these. */
export interface Outcome extends Spent, Effort {
  run: number;
  arm: string;
  seed: number | null;
  domain: string;
  task: string;
  /** Its place in its domain's stream, from 1. */
  position: number;
  status: TaskView['status'];
  /** The label and the id of the adopted rollout. */
  adopted: string | null;
  rollout: string | null;
  delivered: boolean;
  /** Null if it is ungraded or contaminated. */
  score: number | null;
  /** The points behind the score, where its grader counts them. */
  passed: number | null;
  total: number | null;
  contaminated: boolean;
  review: Review | null;
  /** The adopted rollout ran under the harness that the task started from. */
  unchanged: boolean;
  /** How much better the best of the selector's candidates scored, if they were all graded. */
  regret: number | null;
}

/** Of the adopted rollout. Null where an import does not say. */
interface Effort {
  turns: number | null;
  toolCalls: number | null;
  toolErrors: number | null;
}

export function outcomesOf(store: Store, study: Study, tasks: readonly TaskView[]): Outcome[] {
  const efforts = effortsIn(store, study);
  const chains = groupBy(tasks, ({ arm, seed, domain }) => JSON.stringify([arm, seed, domain]));
  return [...chains.values()].flatMap((chain) =>
    chain.map((view, index) => {
      const { run, arm, seed, domain, task, status, adopted, review, tokens, usd, estimated } = view;
      const rollout = view.rollouts.find(({ label }) => label === adopted);
      const contaminated = view.contaminated !== null;
      const counted = contaminated || view.score === null ? undefined : rollout;
      return {
        ...{ run, arm, seed, domain, task, position: index + 1, status, adopted },
        rollout: rollout?.id ?? null,
        delivered: rollout?.status === 'delivered',
        score: contaminated ? null : view.score,
        passed: counted?.passed ?? null,
        total: counted?.total ?? null,
        contaminated,
        review,
        unchanged: rollout?.harness === view.harness,
        regret: contaminated ? null : regretOf(view),
        ...{ turns: 0, toolCalls: 0, toolErrors: 0, ...efforts.get(run), tokens, usd, estimated },
      };
    }),
  );
}

function regretOf({ selection, rollouts, score }: TaskView): number | null {
  if (!selection?.chosen || score === null) return null;
  const scores = Object.values(selection.candidates).map(
    (label) => rollouts.find((each) => each.label === label)?.score ?? null,
  );
  return scores.every((each) => each !== null) ? Math.max(score, ...scores) - score : null;
}

function effortsIn(store: Store, { id, manifest }: Study): Map<number, Effort> {
  const rows = store.all<Effort & { run: number; acted: number }>(
    `SELECT r.id AS run, count(s.input_tokens) AS turns, total(s.kind = 'call') AS toolCalls,
       total(s.kind = 'call' AND s.failed) AS toolErrors, max(s.kind != 'notice') AS acted
     FROM task_runs r JOIN run_jobs rj ON rj.run = r.id JOIN jobs j ON j.id = rj.job
     JOIN steps s ON s.trajectory = j.result ->> 'trajectory'
     WHERE r.study = ? AND j.kind = 'rollout' AND j.label = r.adopted GROUP BY r.id`,
    id,
  );
  return new Map(
    rows.map(({ run, acted, ...effort }) => {
      if (!isImported(manifest)) return [run, effort];
      // Turns are counted by their tokens, which not every log has.
      const turns = effort.turns === 0 ? null : effort.turns;
      return [run, acted ? { ...effort, turns } : { turns, toolCalls: null, toolErrors: null }];
    }),
  );
}

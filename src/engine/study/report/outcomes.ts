import { JOB_KINDS } from '../../jobs/graph.pure.ts';
import type { Adoption } from '../../method/arm.ts';
import type { Store } from '../../store/store.ts';
import { isImported } from '../manifest.ts';
import type { Review } from '../reviews.ts';
import { type Spent, totalSpent } from '../spend.ts';
import type { Study } from '../studies.ts';
import type { Effort, TalliedRun } from '../tally.ts';
import { chainsOf } from '../task-runs.ts';
import { statusOf, type TaskView } from '../view.ts';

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
  adoptedBy: Adoption['by'] | null;
  rollout: string | null;
  delivered: boolean;
  /** Null if it is ungraded or contaminated. */
  score: number | null;
  /** The points behind the score, where its grader counts them. */
  passed: number | null;
  total: number | null;
  gradingError: string | null;
  /** It scored 0 because the checker raised an exception. */
  raised: boolean;
  contaminated: boolean;
  review: Review | null;
  /** The harness that it started from. Outcomes with the same number started from the same files. */
  start: number;
  /** The adopted rollout ran under the harness that the task started from. */
  unchanged: boolean;
  /** How much better the best of the selector's candidates scored, if they were all graded. */
  regret: number | null;
  /** Editing stages, and those of them that fell back. */
  stages: number;
  fellBack: number;
}

type Graded = Pick<Outcome, 'score' | 'passed' | 'total'> & { job: string; error: string | null };

/** Tasks that were only trained on have none. */
export function outcomesOf(store: Store, study: Study, all: readonly TalliedRun[]): Outcome[] {
  const runs = all.filter(({ training }) => training === null);
  const ids = runs.flatMap(({ tally }) => (tally.adopted ? [tally.adopted.id, ...tally.finals] : []));
  const rows = store.all<Graded>(
    'SELECT job, score, passed, total, error FROM grades WHERE job IN (SELECT value FROM json_each(?))',
    JSON.stringify(ids),
  );
  const grades = new Map(rows.map((grade) => [grade.job, grade]));
  const starts = new Map(
    Array.from(new Set(runs.map(({ harness }) => harness)), (id, index) => [id, index + 1]),
  );

  return chainsOf(runs).flatMap((chain) =>
    chain.map((run, index) => {
      const { arm, seed, domain, task, adopted, adoptedBy, review, tally } = run;
      const grade = tally.adopted ? grades.get(tally.adopted.id) : undefined;
      const counted = run.contaminated === null && grade?.score !== null ? grade : undefined;
      const score = counted?.score ?? null;
      const finals = tally.finals.map((id) => grades.get(id)?.score ?? null);
      const parts = [...Object.values(tally.bases), ...JOB_KINDS.flatMap((kind) => tally.own[kind] ?? [])];
      const { edited, kept, fellBack } = tally.stages;
      return {
        run: run.id,
        arm,
        seed,
        domain,
        task,
        position: index + 1,
        status: statusOf(study, run, run.entries),
        adopted,
        adoptedBy,
        rollout: tally.adopted?.id ?? null,
        delivered: tally.adopted?.delivered ?? false,
        score,
        passed: counted?.passed ?? null,
        total: counted?.total ?? null,
        gradingError: grade?.score === null ? grade.error : null,
        raised: Boolean(counted?.error),
        contaminated: run.contaminated !== null,
        review,
        start: starts.get(run.harness) ?? 0,
        unchanged: tally.adopted?.unchanged ?? false,
        regret:
          score !== null && finals.length && finals.every((each) => each !== null)
            ? Math.max(score, ...finals) - score
            : null,
        stages: edited + kept + fellBack,
        fellBack,
        turns: tally.adopted?.turns ?? null,
        toolCalls: tally.adopted?.toolCalls ?? null,
        toolErrors: tally.adopted?.toolErrors ?? null,
        // An import with no job on record spent something, but does not say what.
        ...(isImported(study.manifest) && !parts.length
          ? { tokens: null, usd: null, estimated: 0 }
          : totalSpent(parts)),
      };
    }),
  );
}

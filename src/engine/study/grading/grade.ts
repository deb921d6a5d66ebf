import pLimit from 'p-limit';
import { groupBy } from '../../collections.pure.ts';
import { InputError } from '../../errors.ts';
import { hashOf } from '../../hash.ts';
import type { PinnedTask } from '../../method/task-run.ts';
import { retryOutages } from '../../retry.ts';
import type { SandboxProvider } from '../../sandbox/sandbox.ts';
import type { Store } from '../../store/store.ts';
import { readTree, stagedTree, treeId } from '../../store/trees.ts';
import type { AnswerKey } from '../../tasks/answer-key.ts';
import { readSuite, type Suite } from '../../tasks/suite.ts';
import { sandboxSlots } from '../manifest.ts';
import type { Study } from '../studies.ts';
import { pinnedTask } from '../task-runs.ts';
import { type Grade, runCheck } from './check.ts';

export interface Graders {
  store: Store;
  sandboxes: SandboxProvider;
  signal: AbortSignal;
}

interface Gradable {
  id: string;
  task: string;
  deliverables: string;
  /** The key of the grade that it has, if it has one. */
  graded: string | null;
}

/**
 * Grades the rollouts of every task that has settled on its result. Answer keys are read from the suite
 * now, and are never stored. A grade is kept as long as its key and what it graded stay the same.
 */
export async function gradeRollouts(study: Study, graders: Graders): Promise<void> {
  const rollouts = graders.store.all<Gradable>(
    `SELECT DISTINCT j.id, r.task, j.output AS deliverables, iif(g.score IS NULL, NULL, g.key) AS graded
     FROM task_runs r JOIN run_jobs rj ON rj.run = r.id JOIN jobs j ON j.id = rj.job
     LEFT JOIN grades g ON g.job = j.id
     WHERE r.study = ? AND r.status IS NOT NULL AND j.kind = 'rollout'`,
    study.id,
  );
  if (rollouts.length === 0) return;

  const suite = readSuite(study.manifest.spec.tasks);
  const [perTask, perSandbox] = [pLimit(sandboxSlots(study.manifest)), pLimit(sandboxSlots(study.manifest))];
  await settle(
    Array.from(
      groupBy(rollouts, ({ task }) => task),
      ([id, ofTask]) =>
        perTask(async () => {
          const task = pinnedTask(graders.store, study.id, id);
          const answerKey = await answerKeyFor(suite, task);
          if (answerKey === null) return;
          if ('error' in answerKey)
            return saveGrade(
              graders.store,
              ofTask.filter(({ graded }) => !graded),
              '',
              answerKey,
            );

          const keyOf = ({ deliverables }: Gradable): string =>
            hashOf(`${treeId(answerKey.files)}:${deliverables}`);
          const due = groupBy(
            ofTask.filter((rollout) => rollout.graded !== keyOf(rollout)),
            keyOf,
          );
          await settle(
            Array.from(due, ([key, alike]) =>
              perSandbox(async () =>
                saveGrade(graders.store, alike, key, await grade(graders, task, answerKey, alike[0])),
              ),
            ),
          );
        }),
    ),
  );
}

/** Waits for all, so that no grader is left running when the first failure is thrown. */
async function settle(work: Promise<void>[]): Promise<void> {
  await Promise.allSettled(work);
  await Promise.all(work);
}

async function answerKeyFor(
  reading: Promise<Suite>,
  task: PinnedTask,
): Promise<AnswerKey | { error: string } | null> {
  try {
    const suite = await reading;
    const answerKey = await suite.answerKey(task.id);
    const now = suite.tasks.find(({ id }) => id === task.id);
    if (!answerKey || !now) return null;
    if (hashOf(now.prompt) === task.prompt && treeId(await now.inputs()) === task.inputs) return answerKey;
    return {
      error:
        'The task has changed since the study began, so its answer key may not fit. Put it back and grade again.',
    };
  } catch (error) {
    if (error instanceof InputError) return { error: error.message };
    throw error;
  }
}

async function grade(
  { store, sandboxes, signal }: Graders,
  task: PinnedTask,
  answerKey: AnswerKey,
  rollout: Gradable,
): Promise<Grade | null> {
  signal.throwIfAborted();
  const deliverables = readTree(store, rollout.deliverables);
  if (deliverables.size === 0) return null;
  if (answerKey.kind !== 'check') return { error: 'Only check.py can grade; this task has a rubric.' };

  return retryOutages(
    async () => {
      const sandbox = await sandboxes.open({ staged: stagedTree(store, task.inputs, 'inputs') });
      return runCheck(sandbox, answerKey.files, deliverables, signal).finally(() => sandbox.close());
    },
    { retries: 3, signal },
  );
}

/** A null grade is that of a rollout which delivered nothing. It scores 0 without a grader being asked. */
function saveGrade(store: Store, rollouts: readonly Gradable[], key: string, grade: Grade | null): void {
  const score = grade === null ? 0 : 'error' in grade ? null : grade.passed / grade.total;
  store.write(() => {
    for (const { id } of rollouts) {
      store.run(
        `INSERT OR REPLACE INTO grades (job, key, score, passed, total, error)
         VALUES (@id, @key, @score, @passed, @total, @error)`,
        { passed: null, total: null, error: null, ...grade, id, key, score },
      );
    }
  });
}

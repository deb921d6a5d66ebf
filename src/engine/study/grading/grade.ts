import pLimit, { type LimitFunction } from 'p-limit';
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
import { markReaders, markVisits, spreadContamination } from './contamination.ts';
import { type Gradable, gradable, saveGrade, settledRollouts } from './grades.ts';

export interface Graders {
  store: Store;
  sandboxes: SandboxProvider;
  signal: AbortSignal;
}

/**
 * Grades a study's rollouts. Answer keys are read from the suite when they are needed, and are never stored.
 * A grade stands as long as its answer key and what it graded stay the same.
 */
export class Grading {
  #suite: Promise<Suite> | undefined;
  readonly #slots: LimitFunction;

  constructor(
    private readonly study: Study,
    private readonly graders: Graders,
  ) {
    this.#slots = pLimit(sandboxSlots(study.manifest));
  }

  /** Grades the rollouts of every task that has settled on its result. */
  async gradeSettled(): Promise<void> {
    const { store } = this.graders;
    markVisits(store, this.study.id);
    // A few tasks at a time, so that only their answer keys are in memory.
    const few = pLimit(sandboxSlots(this.study.manifest));
    const byTask = groupBy(settledRollouts(store, this.study.id), ({ task }) => task);
    await settle(
      Array.from(byTask, ([task, rollouts]) =>
        few(() => this.#gradeTask(task, rollouts)).catch((error: unknown) => {
          if (!(error instanceof NoAnswerKeyError)) throw error;
          const ungraded = rollouts.filter(({ score }) => score === null);
          saveGrade(store, ungraded, '', { error: error.message });
        }),
      ),
    ).finally(() => spreadContamination(store));
  }

  /** Grades one rollout ahead of selection. Only an arm that trains may be handed this, for its train split. */
  async score(task: string, job: string): Promise<number | null> {
    await this.#gradeTask(task, [gradable(this.graders.store, job)]);
    return gradable(this.graders.store, job).score;
  }

  async #gradeTask(id: string, rollouts: readonly Gradable[]): Promise<void> {
    const { store } = this.graders;
    const task = pinnedTask(store, this.study.id, id);
    const answerKey = await this.#answerKeyOf(task);
    if (!answerKey) return;
    await markReaders(store, task, answerKey, rollouts);

    const keyId = treeId(answerKey.files);
    const keyOf = ({ deliverables }: Gradable): string => hashOf(`${keyId}:${deliverables}`);
    const due = rollouts.filter((rollout) => rollout.score === null || rollout.key !== keyOf(rollout));
    await settle(
      Array.from(groupBy(due, keyOf), async ([key, alike]) => {
        saveGrade(store, alike, key, await this.#slots(() => this.#grade(task, answerKey, alike[0])));
      }),
    );
  }

  async #answerKeyOf(task: PinnedTask): Promise<AnswerKey | null> {
    try {
      const suite = await (this.#suite ??= readSuite(this.study.manifest.spec.tasks));
      const answerKey = await suite.answerKey(task.id);
      const now = suite.tasks.find(({ id }) => id === task.id);
      if (!answerKey || !now) return null;
      if (hashOf(now.prompt) === task.prompt && treeId(await now.inputs()) === task.inputs) return answerKey;
      throw new InputError(
        'The task has changed since the study began, so its answer key may not fit. Put it back.',
      );
    } catch (error) {
      throw error instanceof InputError ? new NoAnswerKeyError(error.message) : error;
    }
  }

  async #grade(task: PinnedTask, answerKey: AnswerKey, rollout: Gradable): Promise<Grade | null> {
    const { store, sandboxes, signal } = this.graders;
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
}

/** The suite has moved or changed. Grades made earlier stand. */
class NoAnswerKeyError extends InputError {}

/** Waits for all, so that no grader is left running when the first failure is thrown. */
async function settle(work: Promise<void>[]): Promise<void> {
  await Promise.allSettled(work);
  await Promise.all(work);
}

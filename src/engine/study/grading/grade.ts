import pLimit, { type LimitFunction } from 'p-limit';
import { groupBy } from '../../collections.pure.ts';
import { hashOf } from '../../hash.ts';
import { LAYER } from '../../method/results/state.ts';
import type { PinnedTask } from '../../method/task-run.ts';
import type { Gateway } from '../../models/gateway.ts';
import { ENGINE_RETRIES, retryOutages } from '../../retry.ts';
import { policyOf } from '../../sandbox/egress/policy.pure.ts';
import type { Sandbox, SandboxProvider, SandboxRequest } from '../../sandbox/sandbox.ts';
import type { Store } from '../../store/store.ts';
import { readTree, stagedTree, treeId } from '../../store/trees.ts';
import type { AnswerKey } from '../../tasks/answer-key.ts';
import { LOG_FOLDERS, VERIFIER_FOLDERS } from '../../tasks/workspace.ts';
import { gateFor } from '../egress/proxies.ts';
import { sandboxSlots } from '../manifest.ts';
import type { Study } from '../studies.ts';
import { pinnedTask } from '../task-runs.ts';
import { AnswerKeys, NoAnswerKeyError } from './answer-keys.ts';
import { runCheck } from './check.ts';
import { markReaders, markVisits, spreadContamination } from './contamination.ts';
import {
  type Gradable,
  gradable,
  type Grade,
  gradedAlike,
  gradeIn,
  saveGrade,
  settledRollouts,
} from './grades.ts';
import { Judge, weightOf } from './judge.ts';
import { runVerifier, type Verification } from './verifier.ts';

export interface Graders {
  store: Store;
  signal: AbortSignal;
  /** Each is opened only if some task needs it. */
  sandboxes: () => Promise<SandboxProvider>;
  /** Null where no model may be asked, as in a rerun. */
  gateway: (() => Promise<Gateway>) | null;
}

/** Grades a study's rollouts. A grade stands while its answer key, its judge and what it graded stay the same. */
export class Grading {
  readonly #answerKeys: AnswerKeys;
  readonly #judge: Judge;
  readonly #slots: LimitFunction;

  constructor(
    private readonly study: Study,
    private readonly graders: Graders,
  ) {
    this.#answerKeys = new AnswerKeys(graders.store, study.manifest);
    this.#judge = new Judge(graders.store, study);
    this.#slots = pLimit(sandboxSlots(study.manifest));
  }

  /**
   * Grades the rollouts of every task that has settled on its result. A judge gets the adopted ones, or `all`.
   * Returns, for each task whose earlier grades could not be checked against its answer key, a sentence that says why.
   */
  async gradeSettled(all = false): Promise<string[]> {
    // A user's own project has no answer key.
    if (this.study.manifest.suiteFormat === 'project') return [];
    const { store } = this.graders;
    markVisits(store, this.study.id);
    // A few tasks at a time, so that only their answer keys are in memory.
    const few = pLimit(sandboxSlots(this.study.manifest));
    const stale: string[] = [];
    const byTask = groupBy(settledRollouts(store, this.study.id), ({ task }) => task);
    await settle(
      Array.from(byTask, ([task, rollouts]) =>
        few(() => this.#gradeTask(task, rollouts, all)).catch((error: unknown) => {
          if (!(error instanceof NoAnswerKeyError)) throw error;
          const ungraded = rollouts.filter(({ score }) => score === null);
          saveGrade(store, ungraded, { key: '', judge: null }, { error: error.message });
          if (ungraded.length < rollouts.length)
            stale.push(`${task} keeps its earlier grades. ${error.message}`);
        }),
      ),
    ).finally(() => spreadContamination(store));
    return stale;
  }

  /** Grades one rollout ahead of selection. Only an arm that trains may be handed this, for its train split. */
  async score(task: string, job: string): Promise<number | null> {
    await this.#gradeTask(task, [gradable(this.graders.store, job)], true);
    const { score, deliverables } = gradable(this.graders.store, job);
    const { origin, bundle } = this.study.manifest;
    // With no answer key here, a search must still take the turns that it took on record.
    if (score !== null || !bundle || origin?.kind !== 'rerun') return score;
    return gradedAlike(this.graders.store, bundle.study, task, deliverables)[0]?.score ?? null;
  }

  async #gradeTask(id: string, rollouts: readonly Gradable[], all: boolean): Promise<void> {
    const { store } = this.graders;
    const task = pinnedTask(store, this.study.id, id);
    const answerKey = await this.#answerKeys.of(task);
    if (!answerKey) return;
    await markReaders(store, task, answerKey, rollouts);

    const judge = answerKey.kind === 'rubric' ? this.#judge : null;
    const grader = JSON.stringify([task.prompt, treeId(answerKey.files), judge?.identity]);
    const keyOf = ({ deliverables, state }: Gradable): string => hashOf(`${grader}:${state ?? deliverables}`);
    const doubted: (() => void)[] = [];
    await settle(
      Array.from(groupBy(rollouts, keyOf), async ([key, alike]) => {
        const due = alike.filter((rollout) => rollout.score === null || rollout.key !== key);
        const wanted = all || !judge || alike.some((rollout) => rollout.adopted || rollout.key);
        if (due.length === 0 || !wanted) return;
        const grade = await this.#grade(task, answerKey, alike[0], keyOf);
        const save = (given: Grade | null): void =>
          saveGrade(store, due, { key, judge: judge?.model ?? null }, given);
        save(grade);
        const points = grade && 'error' in grade && grade.doubted;
        if (points) doubted.push(() => save(points));
      }),
    );
    // One full reward shows that the verifier can do without its downloads. To leave the task's
    // failures ungraded then would drop just the pairs in which one arm beat another.
    if (doubted.length && rollouts.some(({ id: job }) => gradable(store, job).score === 1))
      for (const confirm of doubted) confirm();
  }

  async #grade(
    task: PinnedTask,
    answerKey: AnswerKey,
    rollout: Gradable,
    keyOf: (rollout: Gradable) => string,
  ): Promise<Grade | null> {
    const { store, signal, gateway } = this.graders;
    signal.throwIfAborted();
    const deliverables = readTree(store, rollout.deliverables);
    switch (answerKey.kind) {
      case 'check':
        if (deliverables.size === 0) return null;
        return this.#inSandbox({ staged: stagedTree(store, task.inputs, task.workspace.inputs) }, (sandbox) =>
          runCheck(sandbox, answerKey.files, deliverables, signal),
        );
      case 'rubric':
        // Its whole weight still counts where scores are pooled.
        if (deliverables.size === 0) return { passed: 0, total: weightOf(answerKey.rubric.criteria) };
        return gateway
          ? this.#judge.grade(gateway, keyOf(rollout), answerKey.rubric, deliverables)
          : this.#inherited(rollout, keyOf);
      case 'verifier':
        if (deliverables.size === 0) return null;
        return this.#verify(task, answerKey, rollout);
    }
  }

  async #verify(
    { workspace: { container } }: PinnedTask,
    answerKey: Verification['answerKey'],
    rollout: Gradable,
  ): Promise<Grade> {
    const { store, signal } = this.graders;
    if (!container || !rollout.state)
      return { error: 'What it left in its container was not kept, or was too large to keep.' };
    const state = readTree(store, rollout.state);
    const own = {
      ...container,
      user: answerKey.verifier.user ?? container.user,
      open: [...LOG_FOLDERS, ...VERIFIER_FOLDERS],
      layer: state.get(LAYER)?.bytes,
    };
    const gate = gateFor(store, policyOf(this.study.manifest.spec.grading?.egress));
    return this.#inSandbox({ own }, (sandbox) => runVerifier(sandbox, { answerKey, state, gate, signal }));
  }

  /** The same deliverables keep the grade that they got in the study which this one repeats. */
  #inherited({ task, deliverables }: Gradable, keyOf: (rollout: Gradable) => string): Grade {
    const { store } = this.graders;
    const { origin } = this.study.manifest;
    const [earlier] =
      origin?.kind === 'rerun'
        ? gradedAlike(store, origin.study, task, deliverables).flatMap(
            (twin) => gradeIn(store, origin.study, keyOf(twin)) ?? [],
          )
        : [];
    return (
      earlier ?? {
        error: 'No judge has seen these deliverables, and a rerun asks no model. Run `tackroom grade`.',
      }
    );
  }

  #inSandbox(request: SandboxRequest, grade: (sandbox: Sandbox) => Promise<Grade>): Promise<Grade> {
    const { sandboxes, signal } = this.graders;
    const once = async (): Promise<Grade> => {
      signal.throwIfAborted();
      const sandbox = await (await sandboxes()).open(request);
      return grade(sandbox).finally(() => sandbox.close());
    };
    return this.#slots(() => retryOutages(once, { retries: ENGINE_RETRIES, signal }));
  }
}

/** Waits for all, so that no grader is left running when the first failure is thrown. */
async function settle(work: Promise<void>[]): Promise<void> {
  await Promise.allSettled(work);
  await Promise.all(work);
}

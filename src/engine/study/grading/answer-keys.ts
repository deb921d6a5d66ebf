import { InputError } from '../../errors.ts';
import { hashOf } from '../../hash.ts';
import type { PinnedTask } from '../../method/task-run.ts';
import type { Store } from '../../store/store.ts';
import { readTree, treeId } from '../../store/trees.ts';
import type { AnswerKey } from '../../tasks/answer-key.ts';
import { readSuite, type Suite } from '../../tasks/suite.ts';
import type { Task } from '../../tasks/task.ts';
import type { Setup } from '../manifest.ts';

/** The suite has moved or changed. Grades made earlier stand. */
export class NoAnswerKeyError extends InputError {}

/** Reads answer keys from a study's suite as they are needed, for the tasks that are still as it pinned them. */
export class AnswerKeys {
  #suite: Promise<Suite> | undefined;
  /** Tasks that share a folder of inputs share the function that reads it. */
  readonly #inputs = new Map<Task['inputs'], Promise<string>>();

  constructor(
    private readonly store: Store,
    private readonly setup: Setup,
  ) {}

  async of(task: PinnedTask): Promise<AnswerKey | null> {
    const { bundle, spec, suiteFormat } = this.setup;
    if (bundle && suiteFormat !== 'starter') return this.#carried(bundle.study, task.id);
    try {
      const suite = await (this.#suite ??= readSuite(spec.tasks));
      const answerKey = await suite.answerKey(task.id);
      const now = suite.tasks.find(({ id }) => id === task.id);
      if (!answerKey || !now) return null;
      if (!this.#inputs.has(now.inputs)) this.#inputs.set(now.inputs, now.inputs().then(treeId));
      const inputs = await this.#inputs.get(now.inputs);
      if (hashOf(now.prompt) === task.prompt && inputs === task.inputs) return answerKey;
      throw new InputError(
        'The task has changed since the study began, so its answer key may not fit. Put it back.',
      );
    } catch (error) {
      throw error instanceof InputError ? new NoAnswerKeyError(error.message) : error;
    }
  }

  /** Null unless the bundle had grading material. */
  #carried(study: string, task: string): AnswerKey | null {
    const row = this.store.get<{ files: string; rest: string }>(
      'SELECT files, rest FROM answer_keys WHERE study = ? AND task = ?',
      ...[study, task],
    );
    return row ? { ...(JSON.parse(row.rest) as AnswerKey), files: readTree(this.store, row.files) } : null;
  }
}

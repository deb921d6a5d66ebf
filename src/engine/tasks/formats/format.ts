import type { AnswerKey } from '../answer-key.ts';
import type { Task } from '../task.ts';

/** What every format's reader gives for one task: its two parts, side by side but apart. */
export interface SuiteEntry {
  task: Task;
  answerKey(): Promise<AnswerKey | null>;
}

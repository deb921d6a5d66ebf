import type { Files } from '../files.ts';

/** The grading part of a task. Only grading is handed one. `files` is the task's `grading/` folder. */
export type AnswerKey =
  /** `files` holds `check.py`. */
  | { kind: 'check'; files: Files }
  /** `files` holds `rubric.yaml`. */
  | { kind: 'rubric'; files: Files };

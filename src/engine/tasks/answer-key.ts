import type { Files } from '../files.ts';
import type { Rubric } from './rubric.ts';

/** The grading part of a task. Only grading is handed one. `files` are what it was read from. */
export type AnswerKey =
  /** `files` holds `check.py`. */
  { kind: 'check'; files: Files } | { kind: 'rubric'; files: Files; rubric: Rubric };

import type { Files } from '../files.ts';
import type { Rubric } from './rubric.ts';

/** The grading part of a task. Only grading is handed one. `files` are what it was read from. */
export type AnswerKey =
  /** `files` holds `check.py`. */
  | { kind: 'check'; files: Files }
  | { kind: 'rubric'; files: Files; rubric: Rubric }
  /** `files` holds `tests/test.sh`, or a WorkBuddy `dataset/`. */
  | { kind: 'verifier'; files: Files; verifier: Verifier };

/** How to run a benchmark's own verifier. */
export interface Verifier {
  runner: 'script' | 'composite';
  /** Null for the agent's. */
  user: string | null;
  env: Record<string, string>;
  seconds: number;
}

import type { PlannedJob } from '../jobs/graph.pure.ts';
import type { TaskRun } from './task-run.ts';

export const METHOD_NAMES = ['base', 'harness2'] as const;
export const MODES = ['parallel', 'sequential'] as const;
export const ABLATIONS = ['library'] as const;

/** A method with its settings. */
export interface Arm {
  name: string;
  method: (typeof METHOD_NAMES)[number];
  k: number;
  mode: (typeof MODES)[number];
  ablate: (typeof ABLATIONS)[number][];
  /** A named, lasting library. */
  library: string | null;
}

/** The rollout that stands as a task's result. */
export interface Adoption {
  label: string;
  /**
   * - `only`: there was no other to choose.
   * - `selector`: chosen blind.
   * - `fallback`: no final delivered, or selection failed.
   * - `failure`: every base rollout failed, so the method could not begin.
   */
  by: 'only' | 'selector' | 'fallback' | 'failure';
  reason: string;
}

export interface Method {
  /** The most that `run` may do, for plans, priorities and the live view. */
  graph(arm: Arm): PlannedJob[];
  /** Its tasks then take their turns within a domain. */
  usesLibrary(arm: Arm): boolean;
  run(task: TaskRun): Promise<Adoption>;
}

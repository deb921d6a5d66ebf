import type { PlannedJob } from '../jobs/graph.pure.ts';
import type { Rollout } from './rollout.ts';
import type { TaskRun } from './task-run.ts';

export const METHOD_NAMES = [
  'base',
  'harness2',
  'best-of-k',
  'harness-scaling',
  'reasoning-bank',
  'meta-harness',
  'direct',
  'lean',
] as const;
export const MODES = ['parallel', 'sequential'] as const;
export const ABLATIONS = ['library', 'scoping', 'composition'] as const;

/**
 * Which lessons of a named library an arm reads.
 * - `domain`: those of the task's own domain.
 * - `any`: those of every domain, to transfer a library to another suite.
 * - `irrelevant`: only those of other domains, as a control. The arm adds none.
 * - `leave-one-out`: a finished stream's, less the task's own. The arm adds none.
 */
export const READINGS = ['domain', 'any', 'irrelevant', 'leave-one-out'] as const;

/** A method with its settings. */
export interface Arm {
  name: string;
  method: (typeof METHOD_NAMES)[number];
  k: number;
  mode: (typeof MODES)[number];
  ablate: (typeof ABLATIONS)[number][];
  /** A named, lasting library. */
  library: string | null;
  reads: (typeof READINGS)[number];
  /** How many tasks it trains on. */
  trainingTasks: number;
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

/** The train split, with the only scores that any method may see. */
export interface Training {
  runs: TaskRun[];
  score(run: TaskRun, rollout: Rollout): Promise<number | null>;
}

export interface Method {
  /** The most that it may do for a task, for plans, priorities and the live view. `training` counts from 0. */
  graph(arm: Arm, training: number | null): PlannedJob[];
  /** It reads and keeps lessons, unless the arm says otherwise. */
  learns: boolean;
  /** Runs once for each seed, ahead of its tasks, and gives the harness that they start from. */
  train?(training: Training): Promise<string>;
  run(task: TaskRun): Promise<Adoption>;
}

export function readsLessons({ ablate }: Arm): boolean {
  return !ablate.includes('library');
}

export function keepsLessons(arm: Arm): boolean {
  return readsLessons(arm) && (arm.reads === 'domain' || arm.reads === 'any');
}

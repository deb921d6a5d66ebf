import type { Limits } from '../executors/allowance.ts';
import type { Executor } from '../executors/executor.ts';
import type { Prompts } from '../executors/prompts.ts';
import type { JobName } from '../jobs/graph.pure.ts';
import type { Jobs } from '../jobs/jobs.ts';
import type { Lesson } from '../library/lesson.ts';
import type { Gateway } from '../models/gateway.ts';
import type { Role } from '../models/recording.ts';
import type { EgressProxy } from '../sandbox/egress/proxy.ts';
import type { SandboxProvider } from '../sandbox/sandbox.ts';
import type { Store } from '../store/store.ts';
import type { Workspace } from '../tasks/workspace.ts';
import type { Arm } from './arm.ts';

/** The public part of a task, as a study pinned it. Its prompt and inputs are in the store. */
export interface PinnedTask {
  id: string;
  domain: string;
  prompt: string;
  inputs: string;
  workspace: Workspace;
}

/** What all the tasks of a running study share. */
export interface RunningStudy {
  store: Store;
  jobs: Jobs;
  gateway: Gateway;
  sandboxes: SandboxProvider;
  /** A rollout's only way out, which logs to its trajectory. Stages and graders get none. */
  proxyFor: (trajectory: string) => EgressProxy | undefined;
  executor: Executor;
  prompts: Prompts;
  signal: AbortSignal;
  /** Hashes all else that a job's result depends on: models, prompts, image, limits. */
  fingerprint: string;
  pinned: readonly string[];
  models: Record<Role, { name: string; scripted: boolean }>;
  limits: { rollout: Limits; stage: Limits };
}

/** One task under one arm and seed: all that a method is given. No grade or answer key is in reach. */
export interface TaskRun {
  id: number;
  study: RunningStudy;
  task: PinnedTask;
  arm: Arm;
  seed: number | null;
  /** The id of the harness that it starts from. */
  baseHarness: string;
  /** The library that this task's lesson goes to. */
  library: string;
  /** Waits for the earlier tasks of the domain, then gives the lessons on offer. */
  lessons(): Promise<Lesson[]>;
  /** Once `lessons` has returned: how many jobs each of those earlier tasks ran. */
  earlierJobs(): number[];
  /** Records why a method did or skipped something, for people to read. */
  decide(reason: string, about?: JobName): void;
  priorityOf(job: JobName): number;
}

export function taskHash({ prompt, inputs }: PinnedTask): string {
  return `${prompt}:${inputs}`;
}

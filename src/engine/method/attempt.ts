import { posix } from 'node:path';
import { Allowance } from '../executors/allowance.ts';
import type { InputFile, Workplace } from '../executors/executor.ts';
import { recordAttempt, type Rejection } from '../jobs/attempts.ts';
import { isBase, type JobName } from '../jobs/graph.pure.ts';
import type { JobSpec } from '../jobs/jobs.ts';
import type { Role } from '../models/recording.ts';
import { splitModel } from '../models/settings.ts';
import { SandboxLostError } from '../sandbox/sandbox.ts';
import { readBlob } from '../store/blobs.ts';
import type { Store } from '../store/store.ts';
import { listTree, stagedTree } from '../store/trees.ts';
import { LOG_FOLDERS } from '../tasks/workspace.ts';
import { type TaskRun, taskHash } from './task-run.ts';

export const ROLE_OF = {
  rollout: 'solver',
  propose: 'improver',
  compose: 'improver',
  select: 'selector',
  reflect: 'reflector',
} as const satisfies Record<JobName['kind'], Role>;

interface JobDetails {
  harness?: string;
  /** The jobs and lessons that it is shown. */
  sees?: unknown;
}

export function jobOf(run: TaskRun, name: JobName, { harness, sees }: JobDetails): JobSpec {
  const { study, task, seed, arm } = run;
  return {
    ...name,
    run: run.id,
    // Every arm of the seed that asks for a base rollout gets the same job.
    identity: [seed, isBase(name) ? null : arm.name, task.id, taskHash(task), study.fingerprint, sees],
    harness: harness ?? null,
    provider: splitModel(study.models[ROLE_OF[name.kind]].name).provider,
    priority: run.priorityOf(name),
  };
}

export function inputFiles(store: Store, tree: string, folder: string): InputFile[] {
  return listTree(store, tree).map(({ path, size, blob }) => ({
    path: posix.join(folder, path),
    size,
    read: () => readBlob(store, blob),
  }));
}

interface AttemptPlan<T> {
  job: string;
  kind: JobName['kind'];
  round: number;
  work(workplace: Workplace): Promise<T>;
  /** What it amounts to if the agent wrecks its sandbox. */
  lost?: (why: string, trajectory: string) => T;
}

/**
 * Gives an agent a fresh sandbox that holds the task's inputs, and records what it does there. A sandbox can be
 * ended from without in ways that look like the agent's doing, so it is blamed only if its replies do it again.
 */
export function attempt<T extends { rejection?: Rejection }>(run: TaskRun, plan: AttemptPlan<T>): Promise<T> {
  return attemptOnce(run, { ...plan, lost: undefined }).catch((error: unknown) => {
    run.study.signal.throwIfAborted();
    if (error instanceof SandboxLostError) return attemptOnce(run, plan);
    throw error;
  });
}

function attemptOnce<T extends { rejection?: Rejection }>(run: TaskRun, plan: AttemptPlan<T>): Promise<T> {
  const { store, gateway, sandboxes, proxyFor, executor, prompts, signal, models, limits } = run.study;
  const { job, round } = plan;
  const role = ROLE_OF[plan.kind];
  const { name: model, scripted } = models[role];
  const solving = role === 'solver';

  const info = { job, round, model, scripted, executor: solving ? executor.name : 'builtin' };
  return recordAttempt(store, info, async (recorder) => {
    const staged = stagedTree(store, run.task.inputs, solving ? run.task.workspace.inputs : 'context/source');
    const { container } = run.task.workspace;
    const own = solving && container ? { ...container, open: LOG_FOLDERS } : undefined;
    const sandbox = await sandboxes.open({ staged, own });
    const proxy = solving ? proxyFor(recorder.trajectory) : undefined;
    try {
      await proxy?.attach(sandbox);
      return await plan.work({
        sandbox,
        inputs: () => inputFiles(store, run.task.inputs, staged.folder),
        recorder,
        prompts,
        signal,
        allowance: new Allowance(solving ? limits.rollout : limits.stage),
        profile: gateway.profileOf(model),
        converse: (name) => gateway.conversation({ job, name: `${round}:${name}`, role, model }),
      });
    } catch (error) {
      if (!(error instanceof SandboxLostError)) throw error;
      recorder.add({ kind: 'notice', text: error.message, failed: true });
      if (!plan.lost) throw error;
      return plan.lost(error.message, recorder.trajectory);
    } finally {
      await sandbox.close();
      await proxy?.close();
    }
  });
}

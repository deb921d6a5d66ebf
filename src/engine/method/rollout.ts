import type { Ending } from '../executors/executor.ts';
import type { Done } from '../jobs/jobs.ts';
import { readText } from '../store/blobs.ts';
import { putTree, readTextTree } from '../store/trees.ts';
import { listed } from '../text.pure.ts';
import { attempt, jobOf } from './attempt.ts';
import { RESULTS } from './results/results.ts';
import type { TaskRun } from './task-run.ts';

export interface RolloutResult {
  /** What it left is delivered, however the run ended. Only an import can be `unknown`. */
  status: 'delivered' | 'empty' | 'failed' | 'unknown';
  ending: Ending['how'] | 'unknown';
  /** What went wrong, unless it finished. */
  error: string | null;
  trajectory: string;
  /** See `Delivery`. */
  objection?: string;
}

export interface Rollout extends RolloutResult {
  id: string;
  label: string;
  /** The ids of the tree that it ran under, and of the one it delivered. */
  harness: string;
  deliverables: string;
}

/** `base1` to `basek`, which all the arms of a seed share. */
export function baseRollouts(run: TaskRun, k: number): Promise<Rollout[]> {
  return Promise.all(upTo(k).map((i) => rollOut(run, `base${i}`, run.baseHarness)));
}

/** Runs the task once under a harness. It is a new sample even if the harness has run before. */
export async function rollOut(run: TaskRun, label: string, harness: string): Promise<Rollout> {
  const spec = jobOf(run, { kind: 'rollout', label }, { harness });
  const { id, result, output } = await run.study.jobs.run(spec, (job) => solve(run, job, harness));
  return { ...result, id, label, harness, deliverables: output };
}

function solve(run: TaskRun, job: string, harness: string): Promise<Done<RolloutResult>> {
  const { task } = run;
  const { store, executor } = run.study;
  const kind = RESULTS[task.workspace.result];
  return attempt<Done<RolloutResult> & { rejection?: never }>(run, {
    job,
    kind: 'rollout',
    round: 1,
    async work(workplace) {
      const { sandbox, recorder } = workplace;
      const site = { study: run.study, job, store, sandbox, task, harness: readTextTree(store, harness) };
      await kind.prepare(site);
      const { how, text } = await executor.run(readText(store, task.prompt), site.harness, workplace);

      const { files, skipped, objection, state } = await kind.collect(site);
      if (skipped.length) {
        const left = listed(skipped.map(({ path, reason }) => `${path} (${reason})`));
        recorder.add({ kind: 'notice', text: `Left out of the deliverables: ${left}.`, failed: true });
      }
      const status = files.size ? 'delivered' : how === 'failed' ? 'failed' : 'empty';
      const error = how === 'finished' ? null : text;
      return {
        result: { status, ending: how, error, trajectory: recorder.trajectory, objection },
        output: files,
        commit() {
          if (state) store.run('UPDATE jobs SET state = ? WHERE id = ?', putTree(store, state), job);
        },
      };
    },
    lost: (error, trajectory) => ({ result: { status: 'failed', ending: 'failed', error, trajectory } }),
  });
}

/** 1, 2, … n. */
export function upTo(n: number): number[] {
  return Array.from({ length: n }, (_, index) => index + 1);
}

import { groupBy, mean, sum } from '../collections.pure.ts';
import { type JobName, nameOf, orderedPath, ownedName } from '../jobs/graph.pure.ts';
import { graphOf, takesTurns } from '../method/methods.ts';
import type { Activity, ModelActivity } from '../models/activity.pure.ts';
import { modelActivityOf } from '../models/activity.ts';
import type { Store } from '../store/store.ts';
import { type Entry, ledgerOf } from './ledger.ts';
import { armNamed, isImported, jobSlots } from './manifest.ts';
import { type Spent, totalSpent } from './spend.ts';
import type { Study } from './studies.ts';
import { chainsOf, taskRunsOf } from './task-runs.ts';

export interface Count {
  done: number;
  total: number;
}

export interface Progress extends Spent {
  tasks: Count;
  rollouts: Count;
  /** Selection and reflection count here too. */
  stages: Count;
  running: (JobName & { task: string; arm: string; call: Activity | null })[];
  models: ModelActivity;
  /** Null until a job has finished to go by. */
  secondsLeft: number | null;
}

/** How far a study has got. It is read from the store alone, so any process can watch any study. */
export function progressOf(store: Store, { id, manifest, status }: Study): Progress {
  const runs = taskRunsOf(store, id);
  const ledger = ledgerOf(store, id);
  const entries = [...new Map([...ledger.values()].flat().map((entry) => [entry.id, entry])).values()];
  const finished = entries.filter(({ result }) => result);
  const models = modelActivityOf(store, id);
  const calls = new Map(models.calls.map((call) => [call.job, call]));
  const usualMs = usualDurations(finished);

  const pending = new Map<string, JobName & { ms: number }>();
  const running = new Map<string, Progress['running'][number]>();
  let longestChain = 0;
  for (const chain of chainsOf(runs.filter((run) => run.status === null))) {
    const arm = armNamed(manifest, chain[0].arm);

    const paths = chain.map((run) => {
      const { task } = run;
      const graph = graphOf(arm, run.training);
      const begun = new Map(ledger.get(run.id)?.map((entry) => [nameOf(entry), entry]));
      const msLeft = (job: JobName): number => {
        const { result, runningSince } = begun.get(nameOf(job)) ?? {};
        return result ? 0 : Math.max(0, usualMs(job) - (runningSince ? Date.now() - runningSince : 0));
      };
      for (const job of graph) {
        const entry = begun.get(nameOf(job));
        const key = ownedName(run, job);
        if (!entry?.result) pending.set(key, { ...job, ms: msLeft(job) });
        if (entry?.runningSince && status === 'running')
          running.set(key, {
            kind: job.kind,
            label: job.label,
            task,
            arm: arm.name,
            call: calls.get(entry.id) ?? null,
          });
      }
      return orderedPath(graph, msLeft);
    });
    longestChain = Math.max(
      longestChain,
      takesTurns(arm) ? sum(paths) : paths.reduce((a, b) => Math.max(a, b)),
    );
  }

  const count = (isCounted: (job: JobName) => boolean): Count => {
    const done = finished.filter(isCounted).length;
    return { done, total: done + [...pending.values()].filter(isCounted).length };
  };
  // The study can end no sooner than its longest chain, nor than its work spread over every slot.
  const msLeft = Math.max(longestChain, sum([...pending.values()].map(({ ms }) => ms)) / jobSlots(manifest));
  return {
    ...totalSpent(entries),
    tasks: { done: runs.filter((run) => run.status !== null).length, total: runs.length },
    rollouts: count(({ kind }) => kind === 'rollout'),
    stages: count(({ kind }) => kind !== 'rollout'),
    running: [...running.values()],
    models,
    secondsLeft: finished.length && !isImported(manifest) ? msLeft / 1000 : null,
  };
}

/** The mean time of finished jobs of the same kind, or of any kind until there is one. */
function usualDurations(finished: readonly Entry[]): (job: JobName) => number {
  const meanOf = (entries: readonly Entry[]): number => mean(entries.flatMap(({ ms }) => ms ?? [])) ?? 0;
  const byKind = new Map(
    Array.from(
      groupBy(finished, ({ kind }) => kind),
      ([kind, entries]) => [kind, meanOf(entries)],
    ),
  );
  const overall = meanOf(finished);
  return ({ kind }) => byKind.get(kind) ?? overall;
}

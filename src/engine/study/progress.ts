import { sum } from '../collections.pure.ts';
import {
  isBase,
  JOB_KINDS,
  type JobKind,
  type JobName,
  nameOf,
  orderedPath,
  ownedName,
} from '../jobs/graph.pure.ts';
import { graphOf, takesTurns } from '../method/methods.ts';
import type { Activity, ModelActivity } from '../models/activity.pure.ts';
import { callsUnderWay } from '../models/activity.ts';
import type { Store } from '../store/store.ts';
import { armNamed, isImported, jobSlots, type Manifest } from './manifest.ts';
import type { Spent } from './spend.ts';
import type { Study } from './studies.ts';
import { added, type Sums, sumsOf, type TalliedRun, talliedRuns } from './tally.ts';
import { chainsOf } from './task-runs.ts';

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
export function progressOf(store: Store, study: Study): Progress {
  const { manifest } = study;
  const runs = talliedRuns(store, study);
  const byKind = new Map(JOB_KINDS.map((kind) => [kind, sumsOf(runs, kind)]));
  const all = added([...byKind.values()]);
  const meanMs = (sums?: Sums): number | undefined =>
    sums?.finished ? (sums.ms ?? 0) / sums.finished : undefined;
  const unfinished = runs.filter(({ status }) => status === null);
  const left = workLeft(manifest, unfinished, (kind) => meanMs(byKind.get(kind)) ?? meanMs(all) ?? 0);

  const calls = callsUnderWay(store, study.id);
  const open = new Map(
    unfinished.flatMap((run) =>
      run.entries.filter(({ result }) => !result).map((entry) => [entry.id, { run, entry }]),
    ),
  );
  const running = [...open.values()]
    .filter(({ entry }) => entry.runningSince && study.status === 'running')
    .map(({ run: { task, arm }, entry: { id, kind, label } }) => ({
      kind,
      label,
      task,
      arm,
      call: calls.find(({ job }) => job === id) ?? null,
    }));

  const rollouts = byKind.get('rollout')?.finished ?? 0;
  return {
    tokens: all.tokens,
    usd: all.usd,
    estimated: all.estimated,
    tasks: { done: runs.length - unfinished.length, total: runs.length },
    rollouts: { done: rollouts, total: rollouts + left.rollouts },
    stages: { done: all.finished - rollouts, total: all.finished - rollouts + left.stages },
    running,
    models: {
      calls,
      queued: open.size - running.length,
      tokensPerSecond: all.generationMs ? (1000 * all.generated) / all.generationMs : null,
      cacheHits: all.cached ? all.cached / all.input : null,
      recovered: all.recovered,
      trimmed: all.trimmed,
      largestPrompt: all.largestPrompt || null,
    },
    // A study can end no sooner than its longest chain, nor than its work spread over every slot.
    secondsLeft:
      all.finished && !isImported(manifest)
        ? Math.max(left.chainMs, left.workMs / jobSlots(manifest)) / 1000
        : null,
  };
}

interface Left {
  rollouts: number;
  stages: number;
  workMs: number;
  chainMs: number;
}

function workLeft(
  manifest: Manifest,
  unfinished: readonly TalliedRun[],
  usualMs: (kind: JobKind) => number,
): Left {
  const left = { rollouts: 0, stages: 0, workMs: 0, chainMs: 0 };
  const bases = new Set<string>();
  for (const chain of chainsOf(unfinished)) {
    const arm = armNamed(manifest, chain[0].arm);
    const usualGraph = graphOf(arm);
    const usualPath = orderedPath(usualGraph, ({ kind }) => usualMs(kind));

    const paths = chain.map((run) => {
      const graph = run.training === null ? usualGraph : graphOf(arm, run.training);
      const begun = new Map(
        run.entries
          .filter((entry) => entry.result ?? entry.runningSince)
          .map((entry) => [nameOf(entry), entry]),
      );
      const entryOf = (job: JobName): TalliedRun['entries'][number] | undefined =>
        begun.size ? begun.get(nameOf(job)) : undefined;
      const msLeft = (job: JobName): number => {
        const { result, runningSince } = entryOf(job) ?? {};
        return result ? 0 : Math.max(0, usualMs(job.kind) - (runningSince ? Date.now() - runningSince : 0));
      };
      for (const job of graph) {
        if (entryOf(job)?.result) continue;
        if (isBase(job) && bases.size === bases.add(ownedName(run, job)).size) continue;
        left[job.kind === 'rollout' ? 'rollouts' : 'stages']++;
        left.workMs += msLeft(job);
      }
      return graph === usualGraph && run.entries.every(isBase) ? usualPath : orderedPath(graph, msLeft);
    });
    left.chainMs = Math.max(
      left.chainMs,
      takesTurns(arm) ? sum(paths) : paths.reduce((a, b) => Math.max(a, b)),
    );
  }
  return left;
}

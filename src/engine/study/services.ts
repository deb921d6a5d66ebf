import { EXECUTORS } from '../executors/executors.ts';
import { programFor } from '../executors/programs/setup.ts';
import { Prompts } from '../executors/prompts.ts';
import { Jobs } from '../jobs/jobs.ts';
import { Scheduler } from '../jobs/scheduler.ts';
import type { RunningStudy } from '../method/task-run.ts';
import { Budget } from '../models/budget.ts';
import { Gateway } from '../models/gateway.ts';
import { keysFrom } from '../models/keys.ts';
import { splitModel } from '../models/settings.ts';
import { openSandboxes } from '../sandbox/index.ts';
import type { Store } from '../store/store.ts';
import { readTextTree } from '../store/trees.ts';
import { proxiesFor } from './egress/proxies.ts';
import { jobSlots, providerSlots, sandboxSlots } from './manifest.ts';
import { inheritReplies } from './replay/origin.ts';
import { spendOf } from './spend.ts';
import type { Study } from './studies.ts';

export interface RunOptions {
  signal: AbortSignal;
  /** Something worth telling whoever watches: an image being built, a retry. */
  onNotice: (line: string) => void;
}

export interface Services extends RunningStudy {
  scheduler: Scheduler;
}

/** Opens what a study runs on, and closes it again however `use` ends. */
export async function withServices<T>(
  store: Store,
  study: Study,
  options: RunOptions,
  use: (services: Services) => Promise<T>,
): Promise<T> {
  const { manifest } = study;
  const { spec, providers, models } = manifest;
  const { turns, seconds, stageTurns, stageSeconds } = spec.limits;
  const modelOf = (name: string): { name: string; scripted: boolean } => ({
    name,
    scripted: providers[splitModel(name).provider]?.scripted === true,
  });

  const { runs } = store.one<{ runs: number }>(
    'SELECT count(*) AS runs FROM task_runs WHERE study = ?',
    study.id,
  );
  const gateway = await openGateway(store, study, options);
  try {
    const sandboxes = await openSandboxes(manifest.sandbox, {
      owner: study.id,
      // A small study would never use the rest.
      warm: Math.min(jobSlots(manifest), runs * spec.k),
      program: programFor(
        EXECUTORS[spec.executor],
        manifest.executorVersion,
        manifest.sandbox,
        options.onNotice,
      ),
    });
    const scheduler = new Scheduler(sandboxSlots(manifest), providerSlots(manifest));
    try {
      return await use({
        store,
        gateway,
        sandboxes,
        proxyFor: proxiesFor(store, manifest),
        scheduler,
        jobs: new Jobs({
          ...options,
          store,
          study: study.id,
          scheduler,
          onNew: (job, id) => inheritReplies(store, study, job, id),
        }),
        executor: EXECUTORS[spec.executor],
        prompts: await Prompts.pinned(readTextTree(store, study.prompts)),
        signal: options.signal,
        fingerprint: manifest.fingerprint,
        pinned: spec.pinned,
        models: {
          solver: modelOf(models.solver),
          improver: modelOf(models.improver),
          selector: modelOf(models.selector),
          reflector: modelOf(models.reflector),
          judge: modelOf(models.judge),
        },
        limits: { rollout: { turns, seconds }, stage: { turns: stageTurns, seconds: stageSeconds } },
      });
    } finally {
      await sandboxes.close();
    }
  } finally {
    await gateway.close();
  }
}

export function openGateway(
  store: Store,
  { id, manifest }: Pick<Study, 'id' | 'manifest'>,
  options: RunOptions,
): Promise<Gateway> {
  const { spec, providers } = manifest;
  const { tokens, usd } = spendOf(store, id);
  return Gateway.open({
    ...options,
    store,
    providers,
    profiles: manifest.profiles,
    replayOnly: manifest.origin?.kind === 'rerun',
    keys: keysFrom([manifest.folder, store.dir]),
    budget: new Budget(spec.limits, { tokens, usd: usd ?? 0 }),
  });
}

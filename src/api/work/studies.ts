import { groupBy } from '../../engine/collections.pure.ts';
import { InputError } from '../../engine/errors.ts';
import type { Spend } from '../../engine/models/budget.ts';
import { discoverServers, type FoundServer } from '../../engine/models/discover.ts';
import { listProviders } from '../../engine/models/saved.ts';
import { isLocal } from '../../engine/models/settings.ts';
import { type EngineInfo, findEngine } from '../../engine/sandbox/index.ts';
import type { Store } from '../../engine/store/store.ts';
import { createStudy } from '../../engine/study/create.ts';
import { demoStudy } from '../../engine/study/examples.ts';
import type { Draft } from '../../engine/study/inspect/draft.ts';
import { type ArmStanding, fractionDone, standingsOf } from '../../engine/study/inspect/overview.ts';
import { isImported } from '../../engine/study/manifest.ts';
import type { OwnedStudy } from '../../engine/study/ownership.ts';
import { planStudy } from '../../engine/study/plan.ts';
import { type Estimate, estimatePlan } from '../../engine/study/preflight/estimate.ts';
import { type Progress, progressOf } from '../../engine/study/progress.ts';
import { reopenStudy } from '../../engine/study/run.ts';
import { parseStudy } from '../../engine/study/spec.ts';
import { findStudy, listStudies } from '../../engine/study/studies.ts';
import { type StudySummary, summaryOf } from '../../engine/study/view.ts';
import { type Workload, workloadOf } from '../../engine/study/workload.ts';
import { type Mistake, MistakesError } from '../../engine/yaml/file.ts';

export { studyHosts, studyRequests } from '../../engine/study/egress/log.ts';
export { standingsOf };
export { deleteStudy } from '../../engine/study/ownership.ts';

type OnNotice = (line: string) => void;

export async function create(store: Store, { text, path }: Draft, onNotice: OnNotice): Promise<OwnedStudy> {
  return createStudy(store, await planStudy(parseStudy(text, path), store), onNotice);
}

export async function demo(store: Store, model: string | undefined, onNotice: OnNotice): Promise<OwnedStudy> {
  return createStudy(store, await planStudy(demoStudy(model), store), onNotice);
}

export function resume(store: Store, { id, limits }: { id: string; limits?: Partial<Spend> }): OwnedStudy {
  return reopenStudy(store, findStudy(store, id), limits);
}

export interface ListedStudy extends StudySummary {
  imported: boolean;
  fraction: number;
  standings: ArmStanding[];
}

export function list(store: Store): ListedStudy[] {
  return listStudies(store).map((study) => ({
    ...summaryOf(study),
    imported: isImported(study.manifest),
    fraction: fractionDone(store, study),
    standings: standingsOf(store, study.id),
  }));
}

export function progress(store: Store, id: string): Progress {
  return progressOf(store, findStudy(store, id));
}

export interface Preview {
  mistakes: Mistake[];
  /** Null if there is a mistake. */
  plan: (Omit<Workload, 'tasks'> & { estimate: Estimate }) | null;
}

/** What a draft would do, or what is wrong with it. It calls no model and writes nothing. */
export async function preview(store: Store, { text, path }: Draft): Promise<Preview> {
  try {
    const plan = await planStudy(parseStudy(text, path), store);
    const { tasks, ...workload } = workloadOf(plan);
    return { mistakes: [], plan: { ...workload, estimate: estimatePlan(store, plan) } };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const mistakes = error instanceof MistakesError ? error.mistakes : [{ line: 1, message: error.message }];
    return { mistakes, plan: null };
  }
}

/** The domains of a suite, as a draft at `path` would find it. None if it cannot be read: the preview says why. */
export async function domains(
  store: Store,
  tasks: string,
  path: string,
): Promise<{ domain: string; tasks: number }[]> {
  const text = JSON.stringify({ tasks, arms: ['base'], models: { solver: 'demo/scripted' } });
  try {
    const { runs } = await planStudy(parseStudy(text, path), store);
    return Array.from(
      groupBy(runs, ({ task }) => task.domain),
      ([domain, { length }]) => ({ domain, tasks: length }),
    );
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

/** The providers on this computer or its network that answer without a key. */
export async function modelServers(store: Store): Promise<(FoundServer & { provider: string })[]> {
  const local = listProviders(store).filter(({ settings }) => isLocal(settings) && !settings.keyEnv);
  const found = await Promise.all(
    local.map(async ({ name, settings }) =>
      (await discoverServers([settings])).map((server) => ({ ...server, provider: name })),
    ),
  );
  return found.flat();
}

/** `problem` says why an engine that the environment names cannot be used. */
export async function containerEngine(): Promise<{ engine: EngineInfo | null; problem: string | null }> {
  try {
    return { engine: await findEngine(), problem: null };
  } catch (error) {
    if (error instanceof InputError) return { engine: null, problem: error.message };
    throw error;
  }
}

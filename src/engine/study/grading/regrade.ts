import { InputError } from '../../errors.ts';
import { BudgetError } from '../../models/budget.ts';
import type { Gateway } from '../../models/gateway.ts';
import { ruleProblem } from '../../sandbox/egress/policy.pure.ts';
import { openSandboxes, resolveSandbox } from '../../sandbox/index.ts';
import type { SandboxProvider } from '../../sandbox/sandbox.ts';
import type { Store } from '../../store/store.ts';
import { type Manifest, sandboxLike } from '../manifest.ts';
import { lockStudy } from '../ownership.ts';
import { profileModel } from '../preflight/preflight.ts';
import { providerOf, resolveModels } from '../roles.ts';
import { openGateway, type RunOptions } from '../services.ts';
import { findStudy, refuseImported, requireInputs, saveManifest, type Study } from '../studies.ts';
import { Grading } from './grade.ts';
import { withdrawGrades } from './grades.ts';

export interface RegradeOptions {
  onNotice?: RunOptions['onNotice'];
  /** Have the judge grade every rollout, and not only the adopted ones. */
  all?: boolean;
  /** `provider/model`, which is the study's judge from then on. */
  judge?: string;
  /** Hosts that the study's verifiers may reach from then on. */
  allow?: string[];
}

/** Grades a study that is not running: what is ungraded, and what has a new answer key or judge. See `gradeSettled`. */
export async function regrade(
  store: Store,
  found: Study,
  signal: AbortSignal,
  { all, judge, allow, onNotice = () => {} }: RegradeOptions = {},
): Promise<string[]> {
  refuseImported(found, 'graded');
  requireInputs(found);
  const owned = lockStudy(store, found.id);
  const opened: { sandboxes?: Promise<SandboxProvider>; gateway?: Promise<Gateway> } = {};
  try {
    if (judge !== undefined) await appoint(store, found, judge, signal);
    if (allow) allowHosts(store, findStudy(store, found.id), allow);
    const study = findStudy(store, found.id);
    const { id, manifest } = study;
    const open = async (): Promise<SandboxProvider> => {
      const pin = manifest.bundle ? await resolveSandbox(sandboxLike(manifest), onNotice) : manifest.sandbox;
      return openSandboxes(pin, { owner: id, warm: 0 });
    };
    return await new Grading(study, {
      store,
      signal,
      sandboxes: () => (opened.sandboxes ??= open()),
      gateway: () =>
        (opened.gateway ??= openGateway(
          store,
          { id, manifest: judgeAlone(store, manifest) },
          { signal, onNotice },
        )),
    }).gradeSettled(all);
  } catch (error) {
    throw error instanceof BudgetError ? new InputError(error.message) : error;
  } finally {
    await Promise.allSettled(Object.values(opened).map(async (service) => (await service).close()));
    owned.release();
  }
}

/** Grading needs no other role's key or server, and is no replay. */
function judgeAlone(store: Store, manifest: Manifest): Manifest {
  const { judge } = manifest.models;
  const { provider, settings } = providerOf(
    manifest.bundle ? resolveJudge(store, manifest, judge) : manifest,
    judge,
  );
  const profile = manifest.profiles?.[judge];
  return {
    ...manifest,
    origin: undefined,
    providers: { [provider]: settings },
    profiles: profile && { [judge]: profile },
  };
}

/** Among the study file's providers and this machine's. A bundle brings none of its own. */
function resolveJudge(
  store: Store,
  { spec, folder }: Manifest,
  judge: string,
): Pick<Manifest, 'providers' | 'scripted'> {
  return resolveModels(
    {
      value: { ...spec, models: { solver: judge } },
      folder,
      stem: spec.name,
      mistake: (_, message) => new InputError(message),
    },
    store,
  );
}

async function appoint(
  store: Store,
  { id, manifest }: Study,
  judge: string,
  signal: AbortSignal,
): Promise<void> {
  if (!/^[^/]+\/.+$/.test(judge))
    throw new InputError('--judge takes provider/model, such as ollama/gemma4:12b.');
  const { providers, scripted } = resolveJudge(store, manifest, judge);
  const changed: Manifest = {
    ...manifest,
    models: { ...manifest.models, judge },
    providers: { ...providers, ...manifest.providers, ...(manifest.bundle && providers) },
    scripted: manifest.scripted || scripted,
  };
  const profile = manifest.profiles?.[judge] ?? (await profileModel(store, changed, judge, { signal }));
  const profiles = { ...manifest.profiles, [judge]: profile };
  store.write(() => {
    saveManifest(store, id, { ...changed, profiles });
    withdrawGrades(store, id, judge);
  });
}

function allowHosts(store: Store, { id, manifest }: Study, hosts: string[]): void {
  const problem = hosts.map(ruleProblem).find(Boolean);
  if (problem) throw new InputError(`--allow ${problem}.`);
  const allow = [...(manifest.spec.grading?.egress.allow ?? []), ...hosts];
  saveManifest(store, id, { ...manifest, spec: { ...manifest.spec, grading: { egress: { allow } } } });
}

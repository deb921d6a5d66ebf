import { preflightModel } from '../../models/catalog.ts';
import { keysFrom } from '../../models/keys.ts';
import { describeProfile, type Profile, type Profiles } from '../../models/profile.pure.ts';
import type { PreflightOptions } from '../../models/preflight/preflight.ts';
import { endpointOf } from '../../models/providers.ts';
import { needsProbe, statedProfile } from '../../models/settings.ts';
import type { Store } from '../../store/store.ts';
import type { Setup } from '../manifest.ts';
import type { Plan } from '../plan.ts';
import { modelsOf, providerOf } from '../roles.ts';
import { describeEstimate, estimatePlan } from './estimate.ts';
import { checkFit } from './fit.ts';

/** Probes one of a study's models, unless its provider states all that is needed. A missing key fails either way. */
export async function profileModel(
  store: Store,
  setup: Setup,
  name: string,
  options: PreflightOptions,
): Promise<Profile> {
  const { provider, settings, model } = providerOf(setup, name);
  const keys = keysFrom([setup.folder, store.dir]);
  if (settings.type === 'demo') return statedProfile(settings, model);
  if (needsProbe(settings)) return preflightModel(store, name, options, { settings, keys });
  endpointOf(provider, settings, keys);
  return statedProfile(settings, model);
}

/** What is wrong with a model, or a prompt that cannot fit it, is better told now than by the first rollout. */
export async function preflightPlan(
  store: Store,
  plan: Plan,
  onNotice: (line: string) => void,
  signal = new AbortController().signal,
): Promise<Profiles> {
  const { origin, profiles: earlier } = plan.setup;
  if (origin?.kind === 'rerun') return earlier ?? {};
  const profiles: Profiles = {};
  for (const name of modelsOf(plan.setup)) {
    // A fork speaks to the model as the rollout that it goes on from did.
    if (origin && earlier?.[name]) {
      profiles[name] = earlier[name];
      continue;
    }
    const probing = needsProbe(providerOf(plan.setup, name).settings);
    const onStep = (step: string): void => onNotice(`${name}: ${step}…`);
    const profile = await profileModel(store, plan.setup, name, { signal, onStep });
    if (probing)
      for (const line of [describeProfile(profile), ...profile.warnings]) onNotice(`${name}: ${line}`);
    profiles[name] = profile;
  }
  await checkFit(plan, profiles);
  if (Object.values(profiles).some(({ probed }) => probed))
    onNotice(describeEstimate(estimatePlan(store, plan, profiles)));
  return profiles;
}

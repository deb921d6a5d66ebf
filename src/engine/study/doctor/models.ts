import { discoverServers } from '../../models/discover.ts';
import { keysFrom } from '../../models/keys.ts';
import { describeProfile, type Profiles } from '../../models/profile.pure.ts';
import { PROVIDER_DEFAULTS } from '../../models/provider-types.pure.ts';
import { withProvider } from '../../models/providers.ts';
import type { Store } from '../../store/store.ts';
import { listed } from '../../text.pure.ts';
import type { Setup } from '../manifest.ts';
import type { Plan } from '../plan.ts';
import { describeEstimate, estimatePlan } from '../preflight/estimate.ts';
import { checkFit } from '../preflight/fit.ts';
import { profileModel } from '../preflight/preflight.ts';
import { modelsOf, providerOf } from '../roles.ts';
import { type Check, check } from './check.ts';

const ANSWER_MS = 10_000;

/** Which model servers run on this machine. */
export async function checkLocalServers(): Promise<Check[]> {
  const found = await discoverServers();
  if (found.length === 0) {
    const detail =
      'None answers at the usual ports of Ollama, llama.cpp and LM Studio. An embedded model needs none: see `tackroom model list`.';
    return [{ name: 'model servers', status: 'ok', detail }];
  }
  return found.map(({ type, url, models }) => ({
    name: PROVIDER_DEFAULTS[type].title,
    status: models.length ? 'ok' : 'warning',
    detail: `at ${url}, with ${listed(models.map(({ id }) => `${type}/${id}`)) || 'no model yet'}`,
  }));
}

/** Runs the preflight of each of a study's models, one at a time, and sees whether its prompts fit. */
export async function checkModels(
  store: Store,
  plan: Plan,
  onStep?: (step: string) => void,
): Promise<Check[]> {
  const { setup } = plan;
  const profiles: Profiles = {};
  const checks: Check[] = [];
  for (const name of modelsOf(setup)) {
    const found = await check(`model ${name}`, async () => {
      const profile = await profileModel(store, setup, name, {
        signal: new AbortController().signal,
        onStep: (step) => onStep?.(`${name}: ${step}…`),
      });
      const warnings = profile.probed ? profile.warnings : await listingWarnings(store, setup, name);
      profiles[name] = profile;
      return {
        status: warnings.length ? 'warning' : 'ok',
        detail: [`${describeProfile(profile)}.`, ...warnings].join(' '),
      };
    });
    checks.push(found);
  }
  if (checks.some(({ status }) => status === 'failed')) return checks;
  const fit = await check('prompts', async () => {
    await checkFit(plan, profiles);
    return `fit the context. ${describeEstimate(estimatePlan(store, plan, profiles))}`;
  });
  return [...checks, fit];
}

/** A provider that is not probed is still asked whether it is there. */
async function listingWarnings(store: Store, setup: Setup, name: string): Promise<string[]> {
  const { provider, settings, model } = providerOf(setup, name);
  const served = await withProvider(provider, settings, keysFrom([setup.folder, store.dir]), (opened) =>
    opened.listModels(AbortSignal.timeout(ANSWER_MS)),
  );
  const ids = served.map(({ id }) => id);
  // A server with one model loaded answers to any name.
  return ids.length === 0 || ids.includes(model) || ids.includes(`${model}:latest`)
    ? []
    : [`The server does not list ${model}. It lists: ${listed(ids)}.`];
}

import { InputError } from '../errors.ts';
import { formatBytes } from '../figures.pure.ts';
import type { Store } from '../store/store.ts';
import type { ModelInfo, PullProgress } from './chat.ts';
import { pullEmbedded } from './embedded/pull.ts';
import { type Keys, keysFrom } from './keys.ts';
import { pullFromOllama } from './ollama.ts';
import { preflight, type PreflightOptions } from './preflight/preflight.ts';
import type { Profile } from './profile.pure.ts';
import { endpointOf, withProvider, withRemedy } from './providers.ts';
import { findProvider } from './saved.ts';
import { type ServerSettings, splitModel } from './settings.ts';

const LISTING_MS = 15_000;
const PULL_REPORT_MS = 5000;

/** The models of a built-in or saved provider. */
export function listModels(store: Store, name: string, signal: AbortSignal): Promise<ModelInfo[]> {
  return withProvider(name, findProvider(store, name).settings, keysFrom([store.dir]), (provider) =>
    provider.listModels(AbortSignal.any([signal, AbortSignal.timeout(LISTING_MS)])),
  );
}

/** Downloads `provider/model`, where the provider is the embedded one or an Ollama. */
export async function* pullModel(
  store: Store,
  name: string,
  signal: AbortSignal,
): AsyncGenerator<PullProgress> {
  const { provider, model } = splitModel(name);
  const { settings } = findProvider(store, provider);
  if (settings.type === 'embedded') {
    yield* pullEmbedded(model, signal);
    return;
  }
  if (settings.type !== 'ollama') {
    throw new InputError(
      `Only embedded models and Ollama's can be pulled, and "${provider}" is of type ${settings.type}.`,
    );
  }
  try {
    yield* pullFromOllama(endpointOf(provider, settings, keysFrom([store.dir])), model, signal);
  } catch (error) {
    throw withRemedy(error, settings);
  }
}

export function describePull({ status, completed, total }: PullProgress): string {
  return total ? `${status}: ${formatBytes(completed)} of ${formatBytes(total)}` : status;
}

/** A line whenever the work changes, and every few seconds in between. */
export async function reportPull(
  pull: AsyncIterable<PullProgress>,
  onStep?: (line: string) => void,
): Promise<void> {
  let last = { status: '', at: 0 };
  for await (const progress of pull) {
    if (progress.status === last.status && Date.now() - last.at < PULL_REPORT_MS) continue;
    last = { status: progress.status, at: Date.now() };
    onStep?.(describePull(progress));
  }
}

/** Probes `provider/model`, and remembers the result. The provider is a built-in or saved one unless `given`. */
export async function preflightModel(
  store: Store,
  name: string,
  options: PreflightOptions,
  given?: { settings: ServerSettings; keys: Keys },
): Promise<Profile> {
  const { provider: providerName, model } = splitModel(name);
  if (!model)
    throw new InputError(`Name a model as provider/model, such as ollama/gemma4:12b, not "${name}".`);
  const { settings, keys } = given ?? { ...findProvider(store, providerName), keys: keysFrom([store.dir]) };
  if (settings.type === 'embedded')
    await reportPull(pullEmbedded(model, options.signal, settings.folder), (line) => options.onStep?.(line));
  const profile = await withProvider(providerName, settings, keys, (provider) =>
    preflight(provider, settings, model, options),
  );
  store.run(
    'INSERT OR REPLACE INTO preflights (url, model, profile, at) VALUES (?, ?, ?, ?)',
    ...[settings.url, model, JSON.stringify(profile), Date.now()],
  );
  return profile;
}

/** `model` is the part of its name after the provider. */
export function lastPreflight(
  store: Store,
  { url }: ServerSettings,
  model: string,
): (Profile & { at: number }) | null {
  const row = store.get<{ profile: string; at: number }>(
    'SELECT profile, at FROM preflights WHERE url = ? AND model = ?',
    url,
    model,
  );
  return row ? { ...(JSON.parse(row.profile) as Profile), at: row.at } : null;
}

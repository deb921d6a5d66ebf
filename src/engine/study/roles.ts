import { InputError } from '../errors.ts';
import { modelFileOf } from '../models/embedded/files.ts';
import { listProviders } from '../models/saved.ts';
import {
  DEMO_PROVIDER,
  priceOf,
  type Providers,
  type ProviderSettings,
  settingsOf,
  splitModel,
  urlSchema,
} from '../models/settings.ts';
import type { Store } from '../store/store.ts';
import { suggest } from '../suggest.ts';
import { listed } from '../text.pure.ts';
import type { Setup } from './manifest.ts';
import type { StudyFile } from './spec.ts';

/** The model of each role, and the providers behind them: the file's own, or else saved or built-in ones. */
export function resolveModels(
  file: StudyFile,
  store: Store | null,
): Pick<Setup, 'models' | 'providers' | 'scripted'> {
  const { models: given, limits } = file.value;
  const { solver, improver = solver } = given;
  const { selector = improver, reflector = improver, judge = improver } = given;
  const models = { solver, improver, selector, reflector, judge };

  const known = new Map<string, ProviderSettings>([
    ['demo', DEMO_PROVIDER],
    ...listProviders(store).map(({ name, settings }) => [name, settings] as const),
    ...ownProviders(file),
  ]);
  const providers = new Map<string, ProviderSettings>();
  for (const [role, model] of Object.entries(models)) {
    const { provider: name, model: id } = splitModel(model);
    const settings = known.get(name);
    if (!settings) {
      const remedy = `Add it under providers, as in ${name}: { type: openai, url: "http://127.0.0.1:8080/v1" }.`;
      throw file.mistake(
        ['models', role],
        `There is no provider "${name}". ${suggest(name, [...known.keys()])} ${remedy}`,
      );
    }
    if (limits.usd !== undefined && !priceOf(settings, id)) {
      throw file.mistake(
        ['limits', 'usd'],
        `A limit in dollars needs the price of ${model}. Enter it in Settings, or give its provider price: { input: …, output: … }, per million tokens.`,
      );
    }
    if (settings.type === 'embedded') {
      placed(file, ['models', role], () => modelFileOf(id));
      providers.set(name, { ...settings, folder: file.folder });
    } else providers.set(name, settings);
  }
  const scripted = [...providers.values()].some((settings) => settings.scripted);
  return { models, providers: Object.fromEntries(providers), scripted };
}

function ownProviders(file: StudyFile): [string, ProviderSettings][] {
  return Object.entries(file.value.providers).map(([name, block]) => [
    name,
    placed(file, ['providers', name], () => settingsOf(name, block)),
  ]);
}

function placed<T>(file: StudyFile, path: PropertyKey[], read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof InputError ? file.mistake(path, error.message) : error;
  }
}

/** For servers that came back at another address. Each move is `PROVIDER=URL`. */
export function withUrls(providers: Providers, moves: readonly string[]): Providers {
  const moved = new Map(Object.entries(providers));
  for (const move of moves) {
    const [, name = '', typed] = /^([\w.-]+)=(.*)$/.exec(move) ?? [];
    const settings = moved.get(name);
    if (!settings || settings.type === 'demo') {
      throw new InputError(`Give the address as PROVIDER=URL. This study uses ${listed([...moved.keys()])}.`);
    }
    const { data: url, error } = urlSchema.safeParse(typed);
    if (error) throw new InputError(`The url of ${name} ${error.issues[0]?.message ?? ''}.`);
    // The model is the same, and so is its price, which for a local one followed from the address.
    moved.set(name, { ...settings, url, price: priceOf(settings, '') ?? undefined });
  }
  return Object.fromEntries(moved);
}

/** Each model once. The solver's comes last, so that after a preflight it is the one in memory. */
export function modelsOf({ models }: Setup): string[] {
  return [...new Set(Object.values(models))].reverse();
}

export function providerOf(
  { providers }: Pick<Setup, 'providers'>,
  name: string,
): { provider: string; model: string; settings: ProviderSettings } {
  const { provider, model } = splitModel(name);
  const settings = providers[provider];
  if (!settings) throw new Error(`No provider for ${name}`);
  return { provider, model, settings };
}

/** Whether the study's spending can be told in dollars. */
export function isPriced(setup: Setup): boolean {
  return modelsOf(setup).every((name) => {
    const { settings, model } = providerOf(setup, name);
    return priceOf(settings, model) !== null;
  });
}

import { DEMO_PROVIDER, priceOf, type ProviderSettings, splitModel } from '../models/settings.ts';
import { suggest } from '../suggest.ts';
import type { Setup } from './manifest.ts';
import type { StudyFile } from './spec.ts';

/** The model of each role, and the providers behind them. */
export function resolveModels(file: StudyFile): Pick<Setup, 'models' | 'providers' | 'scripted'> {
  const { models: given, limits } = file.value;
  const { solver, improver = solver } = given;
  const { selector = improver, reflector = improver, judge = improver } = given;
  const models = { solver, improver, selector, reflector, judge };

  const known = new Map<string, ProviderSettings>([
    ['demo', DEMO_PROVIDER],
    ...Object.entries(file.value.providers),
  ]);
  const providers = new Map<string, ProviderSettings>();
  for (const [role, model] of Object.entries(models)) {
    const { provider: name } = splitModel(model);
    const settings = known.get(name);
    if (!settings) {
      const remedy = `Add it under providers, as in ${name}: { type: openai, url: "http://127.0.0.1:8080/v1" }.`;
      throw file.mistake(
        ['models', role],
        `There is no provider "${name}". ${suggest(name, [...known.keys()])} ${remedy}`,
      );
    }
    if (limits.usd !== undefined && !priceOf(settings)) {
      throw file.mistake(
        ['limits', 'usd'],
        `A limit in dollars needs the price of ${model}. Give its provider price: { input: …, output: … }, per million tokens.`,
      );
    }
    providers.set(name, settings);
  }
  const scripted = [...providers.values()].some((settings) => settings.scripted);
  return { models, providers: Object.fromEntries(providers), scripted };
}

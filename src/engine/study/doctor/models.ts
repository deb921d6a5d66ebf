import { keysFrom } from '../../models/keys.ts';
import { openProvider } from '../../models/providers.ts';
import { splitModel } from '../../models/settings.ts';
import { listed } from '../../text.pure.ts';
import type { Setup } from '../manifest.ts';
import { type Check, check } from './check.ts';

const ANSWER_MS = 10_000;

/** Asks each provider of a study whether it serves the models named. */
export function checkModels({ models, providers, folder }: Setup, dataDir: string): Promise<Check[]> {
  return Promise.all(
    Object.entries(providers).map(([name, settings]) =>
      check(`provider ${name}`, async () => {
        const wanted = [...new Set(Object.values(models))]
          .map(splitModel)
          .filter(({ provider }) => provider === name);
        const provider = await openProvider(name, settings, keysFrom([folder, dataDir]));
        const served = await provider
          .listModels(AbortSignal.timeout(ANSWER_MS))
          .finally(() => provider.close());
        const unlisted = wanted
          .map(({ model }) => model)
          .filter((model) => !served.some(({ id }) => id === model));
        if (unlisted.length === 0) return `serves ${listed(wanted.map(({ model }) => model))}`;
        // A server with one model loaded answers to any name.
        return {
          status: 'warning',
          detail: `It answers, but does not list ${listed(unlisted)}. It lists: ${listed(served.map(({ id }) => id))}.`,
        };
      }),
    ),
  );
}

import { InputError, OutageError } from '../errors.ts';
import type { ModelInfo } from './chat.ts';
import { keysFrom } from './keys.ts';
import type { ProviderType } from './provider-types.pure.ts';
import { withProvider } from './providers.ts';
import { settingsOf } from './settings.ts';

const ANSWER_MS = 1500;

export interface Candidate {
  type: ProviderType;
  url: string;
}

export interface FoundServer extends Candidate {
  models: ModelInfo[];
}

const usualPlaces = (): Candidate[] => ['ollama', 'llamacpp', 'lmstudio'].map((name) => settingsOf(name, {}));

/** The local servers that answer, with their models. No key is sent. */
export async function discoverServers(
  candidates: readonly Candidate[] = usualPlaces(),
): Promise<FoundServer[]> {
  const found = await Promise.all(
    candidates.map(async ({ type, url }) => {
      try {
        const models = await withProvider(type, { type, url }, keysFrom([]), (provider) =>
          provider.listModels(AbortSignal.timeout(ANSWER_MS)),
        );
        return [{ type, url, models }];
      } catch (error) {
        if (error instanceof InputError || error instanceof OutageError) return [];
        throw error;
      }
    }),
  );
  return found.flat();
}

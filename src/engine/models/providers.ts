import { InputError } from '../errors.ts';
import type { Provider } from './chat.ts';
import { type Endpoint, rootOf, UnreachableError } from './http.ts';
import type { Keys } from './keys.ts';
import { ollamaProvider } from './ollama.ts';
import { openAiProvider } from './openai.ts';
import type { ProviderSettings, ServerSettings } from './settings.ts';

export function endpointOf(name: string, { url, keyEnv }: ServerSettings, keys: Keys): Endpoint {
  return { name, url, key: keyEnv === undefined ? undefined : { variable: keyEnv, value: keys(keyEnv) } };
}

export async function openProvider(name: string, settings: ProviderSettings, keys: Keys): Promise<Provider> {
  if (settings.type === 'demo') return demoProvider(name);
  const endpoint = endpointOf(name, settings, keys);
  switch (settings.type) {
    case 'embedded':
      return (await import('./embedded/provider.ts')).embeddedProvider(settings);
    case 'ollama':
      return ollamaProvider(endpoint, settings);
    case 'llamacpp':
    case 'lmstudio':
      return openAiProvider({ ...endpoint, url: `${rootOf(endpoint.url)}/v1` }, settings);
    case 'openai':
      return openAiProvider(endpoint, settings);
    default:
      return (await import('./hosted/provider.ts')).hostedProvider(settings.type, endpoint, settings);
  }
}

/** Opens a provider for one errand. Outside a study, a server that is not there is for the user to start. */
export async function withProvider<T>(
  name: string,
  settings: ProviderSettings,
  keys: Keys,
  use: (provider: Provider) => Promise<T>,
): Promise<T> {
  const provider = await openProvider(name, settings, keys);
  try {
    return await use(provider);
  } catch (error) {
    throw withRemedy(error, settings);
  } finally {
    await provider.close();
  }
}

const HOW_TO_START: Partial<Record<ProviderSettings['type'], string>> = {
  ollama: 'Open the Ollama app or run `ollama serve`',
  llamacpp: 'Start the server with `llama-server -m MODEL.gguf`',
  lmstudio: 'Start the server with `lms server start`',
};

export function withRemedy(error: unknown, { type }: ProviderSettings): unknown {
  if (!(error instanceof UnreachableError)) return error;
  return new InputError(
    `${error.message}. ${HOW_TO_START[type] ?? 'Start the server'}, or mend the provider's url.`,
  );
}

/** Served over real HTTP, so that the demo takes the same path as any model. */
async function demoProvider(name: string): Promise<Provider> {
  const [{ serveScript }, { demoScript }] = await Promise.all([
    import('./scripted/server.ts'),
    import('./scripted/demo.ts'),
  ]);
  const server = await serveScript(demoScript);
  const provider = openAiProvider({ name, url: server.url });
  return {
    ...provider,
    async close() {
      await provider.close();
      await server.close();
    },
  };
}

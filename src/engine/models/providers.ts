import type { Provider } from './chat.ts';
import type { Keys } from './keys.ts';
import { openAiProvider } from './openai.ts';
import type { ProviderSettings } from './settings.ts';

export async function openProvider(name: string, settings: ProviderSettings, keys: Keys): Promise<Provider> {
  if (settings.type === 'demo') return demoProvider(name);
  const { url, keyEnv } = settings;
  const key = keyEnv === undefined ? undefined : { variable: keyEnv, value: keys(keyEnv) };
  return openAiProvider({ name, url, key }, settings);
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

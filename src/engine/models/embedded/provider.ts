import { existsSync } from 'node:fs';
import { InputError } from '../../errors.ts';
import type { Facts, Provider } from '../chat.ts';
import { withoutThought, withWrittenCalls } from '../dialect/reply.ts';
import type { ServerSettings } from '../settings.ts';
import { downloadedModels, modelFileOf } from './files.ts';
import { digestOf } from './gguf.ts';
import { ModelProcess } from './process.ts';
import { hasRuntime, RUNTIME_VERSION, runtimeEntry } from './runtime.ts';

/** Runs GGUF files itself, each in a process of its own. */
export function embeddedProvider(settings: ServerSettings): Provider {
  const processes = new Map<string, ModelProcess>();

  function fileOf(model: string): string {
    const { path, hub } = modelFileOf(model, settings.folder);
    if (hasRuntime() && (!hub || existsSync(path))) return path;
    throw new InputError(`${model} is not ready on this machine. Run \`tackroom model pull ${model}\`.`);
  }

  const provider: Provider = {
    async chat(model, request, options) {
      const wanted = { file: fileOf(model), context: settings.context, slots: settings.concurrency };
      const running = ModelProcess.acquire({ ...wanted, runtime: runtimeEntry() }, provider);
      processes.set(model, running);
      const question = {
        request: { ...request, temperature: request.temperature ?? settings.temperature },
        maxOutput: options.maxOutput ?? null,
        // On a laptop, thinking takes minutes in every turn.
        think: settings.think ?? false,
      };
      return withWrittenCalls(withoutThought(await running.ask(question, options)), request.tools);
    },
    listModels: () => Promise.resolve(downloadedModels()),
    async inspect(model): Promise<Facts> {
      const digest = await digestOf(fileOf(model));
      const loaded = processes.get(model)?.loaded;
      if (!loaded) return { digest };
      const { device, label, ...facts } = loaded;
      return { ...facts, digest, label, server: `node-llama-cpp ${RUNTIME_VERSION} on ${device}` };
    },
    close() {
      for (const running of processes.values()) running.release(provider);
      return Promise.resolve();
    },
  };
  return provider;
}

// The entry of the threads behind off-thread.ts.
import { parentPort, workerData } from 'node:worker_threads';
import { z } from 'zod';
import { openStore, type Store } from '../engine/store/store.ts';
import type { Call, Reply } from './off-thread.ts';

type Work = Record<string, (store: Store, ...args: unknown[]) => unknown>;

const store = openStore(z.string().parse(workerData));

async function answer({ module, name, args, replyTo }: Call): Promise<void> {
  try {
    // The bundler includes every file that this pattern can name.
    const loaded = (await import(`./work/${module}.ts`)) as Work;
    const work = name === null ? () => null : loaded[name];
    if (!work) throw new Error(`work/${module}.ts exports no ${name}.`);
    replyTo.postMessage({ value: await work(store, ...args) } satisfies Reply);
  } catch (thrown) {
    const { name, message, stack } = thrown instanceof Error ? thrown : new Error(String(thrown));
    replyTo.postMessage({ error: { name, message, stack } } satisfies Reply);
  }
}

parentPort?.on('message', (call: Call) => void answer(call));

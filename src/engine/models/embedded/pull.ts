import { existsSync } from 'node:fs';
import type { PullProgress } from '../chat.ts';
import { download } from './download.ts';
import { modelFileOf } from './files.ts';
import { digestOf } from './gguf.ts';
import { hasRuntime, installRuntime } from './runtime.ts';

/** Fetches whatever is missing to run a model: its weights, and the runtime. */
export async function* pullEmbedded(
  model: string,
  signal: AbortSignal,
  folder?: string,
): AsyncGenerator<PullProgress> {
  const { path, hub } = modelFileOf(model, folder);
  if (hub && !existsSync(path)) yield* download(hub, path, signal);
  await digestOf(path);
  if (hasRuntime()) return;
  yield { status: 'Fetching the runtime for this machine, once', completed: 0, total: 0 };
  await installRuntime(signal);
}

import type { ExecutorName } from '../engine/executors/executor.ts';
import { EXECUTORS } from '../engine/executors/executors.ts';
import { pinExecutor } from '../engine/executors/programs/setup.ts';
import {
  buildImage,
  type BuildOptions,
  DEFAULT_IMAGE,
  imageStatus,
  resolveSandbox,
} from '../engine/sandbox/index.ts';
import { sandboxSchema } from '../engine/sandbox/settings.pure.ts';
import { type GlobalOptions, note, print } from './terminal/output.ts';

export async function run(
  options: GlobalOptions & BuildOptions & { executor?: ExecutorName[] },
): Promise<void> {
  const { from, network, executor: names = [] } = options;
  // Asking for an executor alone must not replace an image that was built on another base.
  const present = names.length && !from && !network ? await imageStatus(DEFAULT_IMAGE) : null;
  const { id, bytes } =
    present && present.state !== 'missing' ? present : await buildImage({ from, network }, note);

  const executors: Record<string, string | null> = {};
  for (const name of names) {
    const pin = await resolveSandbox(sandboxSchema.parse({ type: 'docker' }), note);
    executors[name] = await pinExecutor(EXECUTORS[name], pin, note);
  }
  print(options, { image: DEFAULT_IMAGE, id, bytes, executors }, () => [
    `Built ${DEFAULT_IMAGE} (${Math.round(bytes / 1e6)} MB).`,
    ...Object.entries(executors).map(([name, version]) => `Installed ${name} ${version ?? ''}.`),
  ]);
}

import type { ExecutorName } from '../engine/executors/executor.ts';
import { EXECUTORS } from '../engine/executors/executors.ts';
import { pinExecutor } from '../engine/executors/programs/setup.ts';
import {
  buildImage,
  buildOffice,
  type BuildOptions,
  DEFAULT_IMAGE,
  imageStatus,
  resolveSandbox,
} from '../engine/sandbox/index.ts';
import { OFFICE_IMAGE, sandboxSchema } from '../engine/sandbox/settings.pure.ts';
import { planStudy } from '../engine/study/plan.ts';
import { readStudy } from '../engine/study/spec.ts';
import { pinContainers } from '../engine/study/task-containers.ts';
import { counted } from '../engine/text.pure.ts';
import { withStore } from './store.ts';
import { type GlobalOptions, note, print } from './terminal/output.ts';

export async function run(
  options: GlobalOptions & BuildOptions & { executor?: ExecutorName[]; office?: boolean; study?: string },
): Promise<void> {
  const { from, network, office, study, executor: names = [] } = options;
  // Asking for an extra alone must not replace an image that was built on another base.
  const present =
    (names.length > 0 || office || study !== undefined) && !from && !network
      ? await imageStatus(DEFAULT_IMAGE)
      : null;
  const { id, bytes } =
    present && present.state !== 'missing' ? present : await buildImage({ from, network }, note);

  const officeImage = office ? await buildOffice(note) : null;
  const tasks = study === undefined ? [] : await buildTaskImages(options, study);
  const executors: Record<string, string | null> = {};
  for (const name of names) {
    const pin = await resolveSandbox(sandboxSchema.parse({ type: 'docker' }), note);
    executors[name] = await pinExecutor(EXECUTORS[name], pin, note);
  }
  print(
    options,
    { image: DEFAULT_IMAGE, id, bytes, executors, office: officeImage?.id ?? null, tasks },
    () => [
      `Built ${DEFAULT_IMAGE} (${Math.round(bytes / 1e6)} MB).`,
      officeImage !== null && `Built ${OFFICE_IMAGE} (${Math.round(officeImage.bytes / 1e6)} MB).`,
      study !== undefined && `The images of ${counted(tasks.length, 'task')} are ready.`,
      ...Object.entries(executors).map(([name, version]) => `Installed ${name} ${version ?? ''}.`),
    ],
  );
}

/** The ids of the tasks that have an image of their own. */
function buildTaskImages(options: GlobalOptions, path: string): Promise<string[]> {
  return withStore(options, async (store) => {
    const plan = await planStudy(readStudy(path), store);
    const sandbox = await resolveSandbox(plan.setup.spec.sandbox, note);
    return [...(await pinContainers(plan, sandbox, note)).keys()];
  });
}

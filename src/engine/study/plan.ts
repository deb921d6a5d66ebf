import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { EXECUTORS } from '../executors/executors.ts';
import type { Harness } from '../harness/harness.pure.ts';
import { checkPins } from '../harness/pins.pure.ts';
import { SURFACES } from '../harness/surface.pure.ts';
import type { Arm } from '../method/arm.ts';
import type { Store } from '../store/store.ts';
import { readSuite } from '../tasks/suite.ts';
import type { Task } from '../tasks/task.ts';
import { resolveArms } from './arms.ts';
import { type HarnessSource, startingHarness } from './harness-source.ts';
import type { Setup } from './manifest.ts';
import { resolveModels } from './roles.ts';
import { selectTasks } from './selection.ts';
import { at, type Spec, type StudyFile } from './spec.ts';
import { streamOf } from './stream.ts';
import { defaultSandbox } from './suite-defaults.ts';

/** One task under one arm and seed. */
export interface PlannedRun {
  task: Task;
  arm: Arm;
  seed: number | null;
  harness: Harness;
  /** Its place among the tasks that its arm trains on. Null for a task that counts. */
  training: number | null;
}

/** What a study would do. Making one calls no model and writes nothing. */
export interface Plan {
  setup: Setup;
  /** In the order of their streams. */
  runs: PlannedRun[];
  /** Those of an earlier study, in place of the stock ones. */
  prompts?: ReadonlyMap<string, string>;
}

/** `store` is null where there is none yet. */
export async function planStudy(file: StudyFile, store: Store | null): Promise<Plan> {
  const spec = { ...withAbsolutePaths(file), name: file.value.name ?? file.stem };
  const models = resolveModels(file, store);
  const suite = await at(file, ['tasks'], () => readSuite(spec.tasks));
  const { tasks, train } = await selectTasks(file, spec.select, suite.tasks);
  const arms = resolveArms(file, train.length);

  const ofStudy = await at(file, ['harness'], () => startingHarness(store, spec, spec.harness, suite.format));
  const harnessesOf = await Promise.all(
    spec.arms.map(async (entry, index) => {
      if (typeof entry === 'string' || !entry.harness) return ofStudy;
      return at(file, ['arms', index, 'harness'], () => startingHarness(store, spec, entry.harness));
    }),
  );

  const runs = (spec.seeds ?? [null]).flatMap((seed) =>
    arms.flatMap((arm, index) => {
      const planned = (task: Task, training: number | null): PlannedRun => {
        const harness = (harnessesOf[index] ?? ofStudy)(task.id, seed);
        if (harness) return { task, arm, seed, harness, training };
        throw file.mistake(
          ['arms', index],
          `That study adopted no harness for ${task.id}. Select only tasks that it finished.`,
        );
      };
      const stream = streamOf(tasks, seed, spec.select.perDomain).map((task) => planned(task, null));
      return arm.trainingTasks ? [...train.map(planned), ...stream] : stream;
    }),
  );
  const surface = SURFACES[EXECUTORS[spec.executor].surface];
  const [wrongPin] = runs[0] ? checkPins(surface, runs[0].harness, spec.pinned) : [];
  if (wrongPin) throw file.mistake(['pinned'], wrongPin);

  const sandbox = await defaultSandbox(spec.sandbox, suite.format);
  return {
    setup: { spec: { ...spec, sandbox }, folder: file.folder, suiteFormat: suite.format, arms, ...models },
    runs,
  };
}

function withAbsolutePaths({ value: spec, folder }: StudyFile): Spec {
  const absolute = (path: string): string =>
    resolve(folder, path.replace(/^~(?=$|[/\\])/, homedir).replaceAll('\\', '/'));
  const located = (source?: HarnessSource): HarnessSource | undefined =>
    typeof source === 'string' ? absolute(source) : source;
  const { tasks, harness, arms, select } = spec;
  return {
    ...spec,
    tasks: /^starter(:|$)/i.test(tasks) ? tasks.replace(/^starter/i, 'starter') : absolute(tasks),
    harness: located(harness),
    arms: arms.map((arm) => (typeof arm === 'string' ? arm : { ...arm, harness: located(arm.harness) })),
    select: { ...select, splitFile: select.splitFile && absolute(select.splitFile) },
  };
}

import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { InputError } from '../errors.ts';
import { EXECUTORS } from '../executors/executors.ts';
import { checkHarness } from '../harness/check.ts';
import { stockHarness } from '../harness/folder.ts';
import type { Harness } from '../harness/harness.pure.ts';
import type { CheckedHarness } from '../harness/normalize.ts';
import { checkPins } from '../harness/pins.pure.ts';
import { formatProblem } from '../harness/problem.pure.ts';
import { type Surface, SURFACES } from '../harness/surface.pure.ts';
import { validate } from '../harness/validate.pure.ts';
import { type Arm, METHOD_NAMES } from '../method/arm.ts';
import { resolveId } from '../store/ids.ts';
import type { Store } from '../store/store.ts';
import { readTextTree } from '../store/trees.ts';
import { suggest } from '../suggest.ts';
import { readSuite } from '../tasks/suite.ts';
import type { Task } from '../tasks/task.ts';
import type { Setup } from './manifest.ts';
import { resolveModels } from './roles.ts';
import type { Spec, StudyFile } from './spec.ts';
import { readSplit, stockSplit, streamOf } from './stream.ts';

/** What a study would do. Making one calls no model and writes nothing. */
export interface Plan {
  setup: Setup;
  harness: Harness;
  streams: { seed: number | null; tasks: Task[] }[];
}

/** `store` is null where there is none yet. */
export async function planStudy(file: StudyFile, store: Store | null): Promise<Plan> {
  const spec = { ...withAbsolutePaths(file), name: file.value.name ?? file.stem };
  const arms = resolveArms(file);
  const models = resolveModels(file);
  const suite = await at(file, ['tasks'], () => readSuite(spec.tasks));
  const tasks = await selectTasks(file, spec.select, suite.tasks);
  const harness = await at(file, ['harness'], () => baseHarness(spec, store));

  const [wrongPin] = checkPins(SURFACES[EXECUTORS[spec.executor].surface], harness, spec.pinned);
  if (wrongPin) throw file.mistake(['pinned'], wrongPin);

  return {
    setup: { spec, folder: file.folder, suiteFormat: suite.format, arms, ...models },
    harness,
    streams: (spec.seeds ?? [null]).map((seed) => ({
      seed,
      tasks: streamOf(tasks, seed, spec.select.perDomain),
    })),
  };
}

/** Places an error at the line of the setting that led to it. */
async function at<T>(file: StudyFile, path: string[], read: () => Promise<T> | T): Promise<T> {
  try {
    return await read();
  } catch (error) {
    throw error instanceof InputError ? file.mistake(path, error.message) : error;
  }
}

function withAbsolutePaths({ value: spec, folder }: StudyFile): Spec {
  const absolute = (path: string): string =>
    resolve(folder, path.replace(/^~(?=$|[/\\])/, homedir).replaceAll('\\', '/'));
  const { tasks, harness, select } = spec;
  return {
    ...spec,
    tasks: /^starter(:|$)/i.test(tasks) ? tasks.replace(/^starter/i, 'starter') : absolute(tasks),
    harness: typeof harness === 'string' ? absolute(harness) : harness,
    select: { ...select, splitFile: select.splitFile && absolute(select.splitFile) },
  };
}

function resolveArms(file: StudyFile): Arm[] {
  const spec = file.value;
  const names = new Set<string>();
  return spec.arms.map((entry, index) => {
    const arm = typeof entry === 'string' ? { method: entry } : entry;
    const method = arm.method ?? METHOD_NAMES.find((known) => known === arm.name) ?? 'harness2';
    const name = arm.name ?? method;
    if (names.has(name)) {
      throw file.mistake(
        ['arms', index],
        `Two arms are called "${name}". Name one, as in { name: deep, method: ${method} }.`,
      );
    }
    names.add(name);
    const library = arm.library ?? spec.library ?? null;
    return {
      name,
      method,
      k: arm.k ?? spec.k,
      mode: arm.mode ?? spec.mode,
      ablate: arm.ablate ?? [],
      library,
    };
  });
}

async function selectTasks(file: StudyFile, select: Spec['select'], all: Task[]): Promise<Task[]> {
  const { split = 'all', splitFile } = select;
  if (splitFile && !select.split) {
    throw file.mistake(
      ['select', 'splitFile'],
      'Say which part of it to run, with split: train or split: test.',
    );
  }

  function keep(tasks: Task[], setting: 'domains' | 'tasks', field: 'domain' | 'id'): Task[] {
    const known = [...new Set(all.map((task) => task[field]))];
    const wanted = select[setting]?.map((typed, index) => {
      const found =
        known.find((name) => name === typed) ??
        known.find((name) => name.toLowerCase() === typed.toLowerCase());
      if (found) return found;
      throw file.mistake(['select', setting, index], `The suite has no "${typed}". ${suggest(typed, known)}`);
    });
    return wanted ? tasks.filter((task) => wanted.includes(task[field])) : tasks;
  }

  let tasks = keep(keep(all, 'domains', 'domain'), 'tasks', 'id');
  if (split !== 'all') {
    const parts = splitFile
      ? await at(file, ['select', 'splitFile'], () => readSplit(splitFile, all))
      : stockSplit(all);
    const part = new Set(parts[split]);
    tasks = tasks.filter(({ id }) => part.has(id));
  }
  if (tasks.length === 0) throw file.mistake(['select'], 'No task passes all of these filters. Remove one.');
  return tasks;
}

async function baseHarness({ harness: source, executor }: Spec, store: Store | null): Promise<Harness> {
  const surface = SURFACES[EXECUTORS[executor].surface];
  if (source === undefined) return stockHarness(surface);

  const checked =
    typeof source === 'string'
      ? await checkHarness(surface, source)
      : storedHarness(store, surface, source.id);
  if (checked.problems.length === 0) return checked.harness;
  throw new InputError(
    [`This is not a valid ${surface.title} harness:`, ...checked.problems.map(formatProblem)].join('\n  '),
  );
}

function storedHarness(store: Store | null, surface: Surface, typed: string): CheckedHarness {
  const remedy = '`tackroom show ID --json` gives the harness of each rollout.';
  if (!store) throw new InputError(`There is no stored harness yet. ${remedy}`);
  const harness = readTextTree(store, resolveId(store, { table: 'trees', noun: 'harness', remedy }, typed));
  return { harness, problems: validate(surface, harness) };
}

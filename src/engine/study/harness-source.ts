import { InputError } from '../errors.ts';
import { EXECUTORS } from '../executors/executors.ts';
import { checkHarness, codeProblems } from '../harness/check.ts';
import type { Harness } from '../harness/harness.pure.ts';
import { formatProblem, type Problem } from '../harness/problem.pure.ts';
import { componentOf, COMPONENTS, componentsOf, type Surface, SURFACES } from '../harness/surface.pure.ts';
import { validate } from '../harness/validate.pure.ts';
import { resolveId } from '../store/ids.ts';
import type { Store } from '../store/store.ts';
import { readTextTree } from '../store/trees.ts';
import { suggest } from '../suggest.ts';
import type { Spec } from './spec.ts';
import { findStudy } from './studies.ts';
import { defaultHarness } from './suite-defaults.ts';

export type HarnessSource = NonNullable<Spec['harness']>;

type Stored = Exclude<HarnessSource, string>;
type Group = NonNullable<Stored['without']>[number];

/** The harness that a task starts from, or null if its source has none for that task. */
type HarnessFor = (task: string, seed: number | null) => Harness | null;

export async function startingHarness(
  store: Store | null,
  spec: Spec,
  source?: HarnessSource,
  suiteFormat = 'own',
): Promise<HarnessFor> {
  const surface = SURFACES[EXECUTORS[spec.executor].surface];
  const accepted = (harness: Harness, problems: Problem[]): HarnessFor => {
    const faults = problems.map(formatProblem);
    if (faults.length)
      throw new InputError([`This ${surface.title} harness cannot be used:`, ...faults].join('\n  '));
    return () => harness;
  };

  if (source === undefined) return accepted(await defaultHarness(surface, suiteFormat), []);
  if (typeof source === 'string') {
    const { harness, problems } = await checkHarness(surface, source);
    return accepted(harness, problems);
  }
  if (!store) throw new InputError('The data folder holds no study or harness yet.');
  if (source.study !== undefined) return adoptedIn(store, surface, source.study, source);

  const remedy = '`tackroom show ID --json` gives the harness of each rollout.';
  const harness = readTextTree(
    store,
    resolveId(store, { table: 'trees', noun: 'harness', remedy }, source.id ?? ''),
  );
  return accepted(harness, [...validate(surface, harness), ...(await codeProblems(surface, harness))]);
}

/** What an earlier study adopted for each task, less the edits to the groups in `without`. */
function adoptedIn(store: Store, surface: Surface, study: string, { arm, without = [] }: Stored): HarnessFor {
  const { id, manifest } = findStudy(store, study);
  const names = manifest.arms.map(({ name }) => name);
  const name = arm ?? manifest.arms.find(({ method }) => method !== 'base')?.name;
  if (name === undefined || !names.includes(name))
    throw new InputError(`Name an arm of that study. ${suggest(arm ?? '', names)}`);
  if (EXECUTORS[manifest.spec.executor].surface !== surface.name) {
    throw new InputError(
      `That study's harnesses are not for the ${surface.title} surface. Use its executor.`,
    );
  }

  return (task, seed) => {
    const trees = store.get<{ adopted: string; base: string }>(
      `SELECT j.harness AS adopted, r.harness AS base
       FROM task_runs r JOIN run_jobs rj ON rj.run = r.id JOIN jobs j ON j.id = rj.job
       WHERE r.study = ? AND r.arm = ? AND r.task = ? AND j.kind = 'rollout' AND j.label = r.adopted
       ORDER BY r.seed IS ? DESC, r.id`,
      ...[id, name, task, seed],
    );
    if (!trees) return null;
    return reverted(surface, readTextTree(store, trees.adopted), readTextTree(store, trees.base), without);
  };
}

/** A line that an edit added goes with the component that it names, or the agent would be sent to what is not there. */
export function reverted(
  surface: Surface,
  adopted: Harness,
  base: Harness,
  groups: readonly Group[],
): Harness {
  const isReverted = ([path]: [string, string]): boolean => groups.includes(groupOf(surface, path));
  const files = new Map([
    ...[...adopted].filter((file) => !isReverted(file)),
    ...[...base].filter(isReverted),
  ]);
  const gone = componentsOf(surface, adopted).filter(({ paths }) => !paths.some((path) => files.has(path)));
  const namesGone = (line: string): boolean =>
    gone.some(
      ({ root, name }) =>
        line.includes(root) || (line.match(/[\w-]+/g)?.includes(name) && /`|skill|agent/.test(line)),
    );

  for (const [path, text] of gone.length ? files : []) {
    if (!path.endsWith('.md')) continue;
    const original = new Set(base.get(path)?.split('\n'));
    const kept = text
      .split('\n')
      .filter((line) => original.has(line) || /^(name|description):/.test(line) || !namesGone(line));
    files.set(path, kept.join('\n'));
  }
  return files;
}

function groupOf(surface: Surface, path: string): Group {
  const kind = componentOf(surface, path)?.kind;
  return !kind || COMPONENTS[kind].alwaysOn ? 'prompts' : (`${kind}s` as Group);
}

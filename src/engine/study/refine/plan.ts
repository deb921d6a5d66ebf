import { basename, posix, resolve } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../errors.ts';
import { EXECUTORS } from '../../executors/executors.ts';
import type { Files } from '../../files.ts';
import { hashOf } from '../../hash.ts';
import { componentOf, type Surface, SURFACES } from '../../harness/surface.pure.ts';
import { folderOf, foldersAbove, protects } from '../../method/results/change/exclusions.ts';
import { resourcePath } from '../../paths.ts';
import { egressSchema, type Policy, policyOf } from '../../sandbox/egress/policy.pure.ts';
import { putBlob } from '../../store/blobs.ts';
import type { Store } from '../../store/store.ts';
import { suggest } from '../../suggest.ts';
import type { Project } from '../../tasks/project.ts';
import type { Task } from '../../tasks/task.ts';
import { listed } from '../../text.pure.ts';
import { resolveArms } from '../arms.ts';
import { startingHarness } from '../harness-source.ts';
import type { Plan } from '../plan.ts';
import { describeEstimate, estimatePlan } from '../preflight/estimate.ts';
import { resolveModels } from '../roles.ts';
import { type JobCounts, workloadOf } from '../workload.ts';
import { guardedFiles } from './guarded.ts';
import type { Reason } from './left-out.pure.ts';
import type { RefineRequest } from './request.pure.ts';
import { conformed, studyFileOf } from './settings.ts';
import {
  filesOf,
  pathIn,
  type Snapshot,
  type SnapshotSummary,
  sourceFolder,
  summarise,
  takeSnapshot,
} from './snapshot.ts';

/** No rule would keep a new file from these paths. */
const TAKEN: readonly Reason[] = [
  'private key',
  'copy',
  'environment',
  'outside link',
  'too large',
  'unreadable',
  'special',
  'data',
];

const STORED_AHEAD_BYTES = 50e6;
const GUARDED_SHOWN = 20;

export interface RefinePlan {
  request: RefineRequest;
  snapshot: Snapshot;
  /** The files that are protected without being asked for. */
  guarded: string[];
  /** What the set-up command may reach. */
  setupPolicy: Policy;
  /** The study, given what the set-up command installed: its archive, and the paths that this takes. */
  study(installed?: { archive: Files; paths: string[] }): Plan;
}

export interface PlanSummary extends SnapshotSummary {
  checks: string[];
  protect: string[];
  guarded: string[];
  model: string;
  scripted: boolean;
  library: string | null;
  jobs: JobCounts;
  estimate: string;
  warnings: string[];
}

/** What refining would do. It calls no model and writes nothing. `store` is null where there is none yet. */
export async function planRefinement(
  asked: RefineRequest,
  store: Store | null,
  data: string,
): Promise<RefinePlan> {
  const source = sourceFolder(asked.source);
  const name = basename(source).trim().slice(0, 60).toWellFormed().replaceAll('\\', '-') || 'project';
  const library = `${name}-${hashOf(source).slice(0, 6)}`;
  const file = studyFileOf(asked, { name: `Refine ${name}`, tasks: source, library }, store, data);
  const [models, arms] = [resolveModels(file, store), resolveArms(file, 0)];
  if (asked.setup === undefined && asked.setupAllow.length) {
    throw new InputError('Hosts are allowed for a set-up command, but there is none. Give one with --setup.');
  }
  const { setup: egress } = conformed(
    { setup: { allow: asked.setupAllow } },
    z.object({ setup: egressSchema }),
  );

  const include = asked.include.map((typed) => pathIn(source, typed, 'include'));
  const snapshot = takeSnapshot(source, data, include);
  const missing = include.find((path) => !snapshot.files.some((each) => each.path === path));
  if (missing !== undefined) {
    throw new InputError(
      `Cannot include ${missing}: it is no file that a snapshot can take. Name each file by its path.`,
    );
  }
  // An included file is protected, so that apply never writes to a path that is ignored or holds credentials.
  const protect = [
    ...new Set([...asked.protect.map((typed) => knownPath(snapshot, typed, 'protect')), ...include]),
  ];
  const unprotect = asked.unprotect.map((typed) => knownPath(snapshot, typed, 'unprotect'));
  const paths = snapshot.files.map(({ path }) => path);
  const guarded = guardedFiles(paths, asked.checks, unprotect);
  // The window offers a request again, from another working folder.
  const [config, base] = [asked.config, asked.harness].map((path) => path && resolve(path));
  const request = { ...asked, source, include, protect, unprotect, config, harness: base };
  const surface = SURFACES[EXECUTORS[file.value.executor].surface];
  const folder = request.harness ?? resourcePath('harnesses', 'project', surface.name);
  const harness = (await startingHarness(store, file.value, folder))('', null) ?? new Map<string, string>();
  const pinned = contested(surface, snapshot);
  const clashes = pinned.filter((pin) =>
    [...harness.keys()].some((path) => `${path}/`.startsWith(`${pin}/`)),
  );
  if (clashes.length) {
    throw new InputError(`The project and the harness both have ${listed(clashes)}. Rename the harness's.`);
  }

  const spec = { ...file.value, name: file.stem, pinned };
  const setup = { spec, folder: file.folder, suiteFormat: 'project', arms, ...models };
  function study(installed?: { archive: Files; paths: string[] }): Plan {
    const { outer, ignoreFiles, links, leftOut } = snapshot;
    const taken = leftOut.flatMap(({ path, reason }) =>
      TAKEN.includes(reason) ? path.replace(/\/$/, '') : [],
    );
    const { checks, protect } = request;
    const project: Project = {
      outer,
      ignoreFiles,
      links,
      checks,
      protect,
      guarded,
      taken: [...taken, ...(installed?.paths ?? [])],
    };
    const task: Task = {
      id: `${name}/${hashOf(request.prompt).slice(0, 8)}`,
      domain: name,
      prompt: promptOf(request, guarded),
      inputs() {
        const files = new Map([...filesOf(snapshot), ...(installed?.archive ?? [])]);
        // Compressing them all in the one transaction that pins them would lock other studies out meanwhile.
        if (store && snapshot.bytes > STORED_AHEAD_BYTES)
          for (const { bytes } of files.values()) putBlob(store, bytes);
        return Promise.resolve(files);
      },
      workspace: { inputs: '', result: 'change', project },
    };
    return { setup, runs: arms.map((arm) => ({ task, arm, seed: null, harness, training: null })) };
  }
  return { request, snapshot, guarded, setupPolicy: policyOf(egress), study };
}

export function summaryOf(store: Store | null, plan: RefinePlan): PlanSummary {
  const { checks, protect } = plan.request;
  const study = plan.study();
  const { models, scripted, spec } = study.setup;
  const warnings = [
    checks.length === 0 && 'With no check, the change can be read and saved as a patch, but not applied.',
    plan.snapshot.files.length === 0 && 'The snapshot holds no files.',
  ];
  return {
    ...summarise(plan.snapshot),
    checks,
    protect,
    guarded: plan.guarded,
    model: models.solver,
    scripted,
    library: spec.library ?? null,
    jobs: workloadOf(study).jobs,
    estimate: describeEstimate(estimatePlan(store, study)),
    warnings: warnings.filter((warning) => warning !== false),
  };
}

function promptOf({ prompt, checks, protect }: RefineRequest, guarded: readonly string[]): string {
  const section = (lead: string, items: string[]): string[] =>
    items.length ? [`${lead}\n${items.map((item) => `- ${item}`).join('\n')}`] : [];
  return [
    prompt,
    ...section('These commands must pass afterwards, in a fresh copy of the project:', checks),
    ...section('Do not add to, change or remove these paths:', protect),
    ...section('Do not change or remove these files, though you may add tests in new ones:', [
      ...guarded.slice(0, GUARDED_SHOWN),
      ...(guarded.length > GUARDED_SHOWN
        ? ['any other existing test, or file that a command above names']
        : []),
    ]),
  ].join('\n\n');
}

/** A path that names nothing is most likely mistyped, and would have no effect. */
function knownPath(
  { source, files, links, leftOut }: Snapshot,
  typed: string,
  verb: 'protect' | 'unprotect',
): string {
  const path = pathIn(source, typed, verb);
  // What is done through a link shows at its target.
  const target = new Map(links).get(path);
  if (target !== undefined) return posix.join(folderOf(path), target);
  const paths = [...files, ...leftOut].map((each) => each.path).concat(links.map(([link]) => link));
  if (path.includes('*') || paths.some(protects([path]))) return path;
  const known = [...new Set(files.flatMap((file) => [file.path, ...foldersAbove(file.path)]))];
  throw new InputError(
    `Cannot ${verb} ${typed}: the project has no such file or folder. ${suggest(path, known)}`.trim() +
      (verb === 'protect' ? ` To keep it from being created, write **/${path}.` : ''),
  );
}

/**
 * The project's paths at which a harness could install a skill or a script. Pinning them keeps the stages from
 * doing so, which would hide the project's own file from the agent.
 */
function contested(surface: Surface, { files, links }: Snapshot): string[] {
  const roots = [...files.map(({ path }) => path), ...links.map(([path]) => path)].flatMap((path) => {
    // A file, or a link, where the harness would need a folder.
    if ([surface.skillsFolder, ...foldersAbove(surface.skillsFolder), 'scripts'].includes(path)) return path;
    const component = componentOf(surface, path);
    return component?.kind === 'skill' || component?.kind === 'script' ? component.root : [];
  });
  return [...new Set(roots)].sort();
}

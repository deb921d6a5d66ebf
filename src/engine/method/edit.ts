import { textFiles, under } from '../files.ts';
import { sameHarness } from '../harness/harness.pure.ts';
import { alwaysOnSize, SURFACES } from '../harness/surface.pure.ts';
import type { Done } from '../jobs/jobs.ts';
import { lessonsReadIn, libraryFiles } from '../library/files.ts';
import type { Lesson } from '../library/lesson.ts';
import { recordReads } from '../library/snapshots.ts';
import { isSmall } from '../models/profile.pure.ts';
import { readText } from '../store/blobs.ts';
import { listTree, readTextTree } from '../store/trees.ts';
import { readSteps } from '../trajectory/steps.ts';
import { acceptEdit } from './acceptance.ts';
import { jobOf } from './attempt.ts';
import { contrastBrief } from './brief.ts';
import { inputTexts, listing, poolFiles, rolloutFiles } from './evidence.ts';
import { extractInputs, inputPaths, observeAll } from './observe.ts';
import { lessonsShownIn, oneShotEditor } from './one-shot/editor.ts';
import { smallComposer, smallProposer } from './one-shot/small-editors.ts';
import { type Rollout, rollOut } from './rollout.ts';
import { solverLimits, solverSetup } from './solver-facts.ts';
import { rejected, runStage } from './stage.ts';
import type { TaskRun } from './task-run.ts';

const ERROR_LIMIT = 400;

export interface EditResult {
  /** A stage that fell back hands on the harness it was given. */
  outcome: 'edited' | 'kept' | 'fell-back';
  notes: string;
  error: string | null;
  /** The lines that still hold values from the task, after being sent back for it. */
  flagged: string[];
}

export interface Edit extends EditResult {
  id: string;
  label: string;
  harness: string;
}

/** An edit, and the rollout that tried it. */
export interface Candidate {
  edit: Edit;
  rollout: Rollout;
}

/** An edit, with its rollout if it was tried. */
export type PoolEntry = Pick<Candidate, 'edit'> & Partial<Candidate>;

export interface EditRequest {
  kind: 'propose' | 'compose';
  label: string;
  /** What this stage alone is asked. It goes last, after all that sibling stages have in common. */
  instruction: string;
  /** It is to add subject knowledge, and no working method. */
  domainOnly?: boolean;
  /** The harness to edit. */
  from: string;
  bases: readonly Rollout[];
  pool: readonly PoolEntry[];
  lessons: readonly Lesson[];
}

/** Runs an editing stage, then rolls its harness out, changed or not. */
export async function editAndProbe(run: TaskRun, request: EditRequest): Promise<Candidate> {
  const made = await edit(run, request);
  return { edit: made, rollout: await rollOut(run, made.label, made.harness) };
}

/** Runs an editing stage. */
export async function edit(run: TaskRun, request: EditRequest): Promise<Edit> {
  const { kind, label, from, bases, pool, lessons } = request;
  const sees = [
    [...bases, ...pool.flatMap(({ edit, rollout }) => (rollout ? [edit, rollout] : [edit]))].map(
      ({ id }) => id,
    ),
    lessons.map(({ versionId }) => versionId),
  ];
  const spec = jobOf(run, { kind, label }, { harness: from, sees });
  const { id, result, output } = await run.study.jobs.run(spec, (job) => editHarness(run, job, request));
  return { ...result, id, label, harness: output };
}

async function editHarness(run: TaskRun, job: string, request: EditRequest): Promise<Done<EditResult>> {
  const { store, prompts, executor, pinned } = run.study;
  const surface = SURFACES[executor.surface];
  const original = readTextTree(store, request.from);
  const { bases, pool, observed } = await observeAll(store, request.bases, request.pool);

  const inputs = listTree(store, run.task.inputs).map(({ path }) => path);
  const shown = new Map([
    ...textFiles([
      ['task.md', readText(store, run.task.prompt)],
      ['solver.md', solverSetup(run, observed[0])],
    ]),
    ...rolloutFiles(bases),
    ...poolFiles(store, original, pool),
    ...(run.task.workspace.project ? [] : inputTexts(await extractInputs(run))),
  ]);
  const evidence = new Map([...shown, ...textFiles(under('harness', original))]);
  const library = textFiles(under('library', libraryFiles(store, run.task.domain, request.lessons)));

  const brief = contrastBrief(observed, inputPaths(run));
  const slots = {
    domain: run.task.domain,
    listing: listing([...evidence.keys(), ...inputs.map((path) => `source/${path}`), ...library.keys()]),
    brief,
    surface: prompts.render(`surface/${surface.name}`, {
      cap: surface.alwaysOnCap,
      size: alwaysOnSize(surface, original),
    }),
    pinned: pinned.length ? prompts.render('stage/pinned', { pinned: pinned.join(', ') }) : '',
    library: library.size ? prompts.render('stage/library') : '',
    instruction: request.instruction,
  };

  const read = new Set<Lesson>();
  const verdict = await runStage(run, {
    job,
    kind: request.kind,
    evidence,
    round: (earlier) => ({
      files: new Map([...shown, ...library, ...textFiles(under('harness', earlier?.harness ?? original))]),
      prompt: async (workplace) =>
        prompts.render('stage/edit', { ...slots, limits: await solverLimits(run, workplace) }),
      async oneShot(workplace) {
        const editing = {
          ...request,
          original,
          present: earlier?.harness ?? original,
          bases,
          pool,
          brief,
          limits: await solverLimits(run, workplace),
        };
        if (!isSmall(workplace.profile)) return oneShotEditor(run, editing);
        return (request.kind === 'compose' ? smallComposer : smallProposer)(run, editing);
      },
      judge(ending, { sandbox, recorder, profile }) {
        const steps = readSteps(store, recorder.trajectory);
        for (const find of [lessonsReadIn, lessonsShownIn]) {
          for (const lesson of find(steps, request.lessons)) read.add(lesson);
        }
        if (ending.how !== 'finished') return rejected(ending.text);
        return acceptEdit(run, sandbox, {
          original,
          observed,
          notes: ending.text,
          lastRound: earlier !== null,
          untried: profile.stages === 'one-shot',
        });
      },
    }),
  });

  const commit = (): void => recordReads(store, job, [...read]);
  if (verdict.rejection) {
    const error = verdict.rejection.problems.join(' | ').slice(0, ERROR_LIMIT);
    return {
      result: { outcome: 'fell-back', notes: '', error, flagged: [] },
      output: textFiles(original),
      commit,
    };
  }
  const { harness, notes, flagged } = verdict.value;
  const outcome = sameHarness(harness, original) ? 'kept' : 'edited';
  return { result: { outcome, notes, error: null, flagged }, output: textFiles(harness), commit };
}

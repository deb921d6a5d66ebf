import { z } from 'zod';
import { defineTool, failure } from '../executors/builtin/tool.ts';
import { textFiles, under } from '../files.ts';
import { formatProblem } from '../harness/problem.pure.ts';
import { valueProblems } from '../harness/task-values.ts';
import type { Done } from '../jobs/jobs.ts';
import { libraryFiles } from '../library/files.ts';
import type { LessonText } from '../library/lesson.ts';
import { addLesson } from '../library/lessons.ts';
import { offeredTo } from '../library/snapshots.ts';
import { isSmall } from '../models/profile.pure.ts';
import { readText } from '../store/blobs.ts';
import { listTree, readTextTree } from '../store/trees.ts';
import { valuesOf } from './acceptance.ts';
import type { Adoption } from './arm.ts';
import { jobOf } from './attempt.ts';
import { contrastBrief } from './brief.ts';
import type { PoolEntry } from './edit.ts';
import { listing, poolFiles, rolloutFiles } from './evidence.ts';
import { inputPaths, observeAll } from './observe.ts';
import { oneShotReflector, smallReflector } from './one-shot/reflector.ts';
import type { Rollout } from './rollout.ts';
import { rejected, runStage } from './stage.ts';
import { type TaskRun, taskHash } from './task-run.ts';

export interface ReflectionResult {
  /** `withheld`: a lesson was written, but its harness holds values from the task. */
  outcome: 'recorded' | 'withheld' | 'none' | 'failed';
  /** The id of the lesson, if one was recorded. */
  lesson: string | null;
  notes: string;
}

export interface History {
  bases: readonly Rollout[];
  candidates: readonly PoolEntry[];
  finals: readonly PoolEntry[];
  adoption: Adoption;
  /** The prompt to use in place of `stage/reflect`. It needs a namesake in `stage/one-shot/`. */
  prompt?: string;
}

const filled = z.string().trim().min(1).max(4000);

const lessonSchema = z.object({
  cue: filled.describe('A situation that will recur in this domain'),
  lesson: filled.describe('What to change in the harness then, naming the component'),
  evidence: filled.describe('What in these rollouts supports it'),
  confidence: z.coerce.string().max(1000).describe('high, medium or low, and why'),
  edits: z
    .preprocess(
      (value) => (typeof value === 'string' ? value : JSON.stringify(value, null, 1)),
      z.string().max(20_000),
    )
    .optional()
    .describe('For each changed component: component, candidates, change, observed, verdict'),
});

/** Draws a lesson from a finished task, and adds it to the library with the adopted harness. */
export async function reflect(run: TaskRun, history: History): Promise<void> {
  const { bases, candidates, adoption } = history;
  const adopted =
    candidates.find(({ edit }) => edit.label === adoption.label)?.edit.harness ?? run.baseHarness;
  const sees = [
    [...bases, ...candidates.map(({ edit, rollout }) => rollout ?? edit)].map(({ id }) => id),
    adoption,
  ];
  const spec = jobOf(run, { kind: 'reflect', label: 'reflect' }, { harness: adopted, sees });
  await run.study.jobs.run(spec, (job) => drawLesson(run, job, adopted, history));
}

async function drawLesson(
  run: TaskRun,
  job: string,
  adopted: string,
  history: History,
): Promise<Done<ReflectionResult>> {
  const { store, prompts, executor, models } = run.study;
  const { task, baseHarness } = run;
  const { label, reason } = history.adoption;
  const [base, harness] = [readTextTree(store, baseHarness), readTextTree(store, adopted)];
  const { bases, pool, observed } = await observeAll(store, history.bases, history.candidates);
  const values = await valuesOf(run, observed);

  const adoption = { chosen_label: label, finals: history.finals.map(({ edit }) => edit.label), reason };
  const evidence = new Map([
    ...textFiles([
      ['task.md', readText(store, task.prompt)],
      ['adoption.json', `${JSON.stringify(adoption, null, 2)}\n`],
      ...under('harness', harness),
      ...under('base_harness', base),
    ]),
    ...rolloutFiles(observed),
    ...poolFiles(store, base, pool),
  ]);
  const inputs = listTree(store, task.inputs).map(({ path }) => path);
  const brief = contrastBrief(observed, inputPaths(run));
  const lessons = offeredTo(store, run.id);
  const library = textFiles(under('library', libraryFiles(store, task.domain, lessons)));
  const promptName = history.prompt ?? 'stage/reflect';
  const prompt = prompts.render(promptName, {
    domain: task.domain,
    adopted: label,
    listing: listing([...evidence.keys(), ...inputs.map((path) => `source/${path}`), ...library.keys()]),
    brief,
  });

  const verdict = await runStage(run, {
    job,
    kind: 'reflect',
    evidence,
    round() {
      let text: LessonText | undefined;
      const record = defineTool({
        name: 'record_lesson',
        description: 'Add one lesson to the library. This ends your work.',
        args: lessonSchema,
        run({ edits = '', ...fields }) {
          const advice = new Map(Object.entries({ cue: fields.cue, lesson: fields.lesson }));
          const problems = valueProblems(values, base, advice);
          if (problems.length) return failure(problems.map(formatProblem).join('\n'));
          text = { ...fields, edits };
          return { output: 'Recorded.', final: true };
        },
      });
      return {
        files: new Map([...evidence, ...library]),
        prompt: () => prompt,
        tools: [record],
        oneShot({ profile }) {
          const reflecting = { promptName, adoption: history.adoption, base, bases, pool, brief, lessons };
          const small = isSmall(profile) && history.prompt === undefined;
          return (small ? smallReflector : oneShotReflector)(run, reflecting);
        },
        judge: (ending) =>
          ending.how === 'finished' ? { value: { text, notes: ending.text } } : rejected(ending.text),
      };
    },
  });

  if (verdict.rejection)
    return { result: { outcome: 'failed', lesson: null, notes: verdict.rejection.problems.join(' ') } };
  const { text, notes } = verdict.value;
  if (!text) return { result: { outcome: 'none', lesson: null, notes } };

  const held = valueProblems(values, base, harness).map(formatProblem);
  if (held.length) return { result: { outcome: 'withheld', lesson: null, notes: held.join('\n') } };

  const id = job.slice(-12);
  const origin = {
    run: run.id,
    task: task.id,
    taskHash: taskHash(task),
    domain: task.domain,
    adopted: label,
    why: reason,
  };
  const scripted = [models.solver, models.improver, models.reflector].some((model) => model.scripted);
  return {
    result: { outcome: 'recorded', lesson: id, notes },
    commit: () =>
      addLesson(store, {
        ...text,
        ...origin,
        id,
        library: run.library,
        surface: executor.surface,
        harness: adopted,
        baseHarness,
        scripted,
      }),
  };
}

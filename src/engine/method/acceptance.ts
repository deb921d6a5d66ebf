import { type Harness, sameHarness } from '../harness/harness.pure.ts';
import { harnessFrom } from '../harness/normalize.ts';
import { pinProblems } from '../harness/pins.pure.ts';
import { formatProblem } from '../harness/problem.pure.ts';
import { proveLoads } from '../harness/prove.ts';
import { type Surface, SURFACES, visibleText } from '../harness/surface.pure.ts';
import { taskValues, type TaskValues, valueProblems } from '../harness/task-values.ts';
import { autotrigger } from '../harness/triggers.pure.ts';
import { validate } from '../harness/validate.pure.ts';
import { refuseRetired } from '../library/refusals.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { readTextTree } from '../store/trees.ts';
import { markerIn } from './markers.ts';
import { extractInputs, type Observed } from './observe.ts';
import { scriptFailures } from './script-trial.ts';
import { rejected, type Verdict } from './stage.ts';
import type { TaskRun } from './task-run.ts';

interface Proposal {
  original: Harness;
  /** The rollouts that the stage was shown. */
  observed: readonly Observed[];
  notes: string;
  lastRound: boolean;
  /** Its author had no tools, and so could not run its scripts. */
  untried: boolean;
}

interface Accepted {
  harness: Harness;
  notes: string;
  flagged: string[];
}

/** The folder that an editor leaves is its proposal. This decides whether it stands. */
export async function acceptEdit(
  run: TaskRun,
  sandbox: Sandbox,
  proposal: Proposal,
): Promise<Verdict<Accepted>> {
  const { store, executor, pinned } = run.study;
  const { original, observed, lastRound } = proposal;
  const surface = SURFACES[executor.surface];
  const notes = (/<notes>([^]*?)<\/notes>/.exec(proposal.notes)?.[1] ?? proposal.notes).trim();

  // A tree of the wrong shape is dropped. One that is merely invalid is handed back to be mended.
  const { files, skipped } = await sandbox.collect('context/harness');
  const read = harnessFrom(surface, files);
  // The mark is not quoted, since later stages are shown this problem.
  const marked = markerIn(run.task, files);
  const misshapen = [
    ...skipped.map(({ path, reason }) => `${path}: ${reason}`),
    ...read.problems.map(formatProblem),
    ...(marked
      ? [`${marked}: It uses a name from a verifier's output. Leave out all guesses at grading.`]
      : []),
  ];
  if (misshapen.length)
    return rejected(...misshapen, 'Your edits were discarded; start from the original files.');

  const harness = autotrigger(surface, read.harness, pinned);
  if (sameHarness(harness, original)) return { value: { harness, notes, flagged: [] } };

  const invalid = [
    ...pinProblems(pinned, original, harness),
    ...validate(surface, harness),
    ...(await proveLoads(surface, harness, sandbox, original)),
  ]
    .map(formatProblem)
    .concat(droppedMentions(run, surface, original, harness));
  if (proposal.untried && invalid.length === 0)
    invalid.push(...(await scriptFailures(run.task, sandbox, original, harness)));
  const retired = refuseRetired(store, run.id, readTextTree(store, run.baseHarness), harness);
  const flagged = valueProblems(await valuesOf(run, observed), original, harness).map(formatProblem);
  if (retired.length || invalid.length || (flagged.length && !lastRound)) {
    return { rejection: { problems: [...retired, ...invalid, ...flagged], harness } };
  }
  return { value: { harness, notes, flagged } };
}

function droppedMentions({ task }: TaskRun, surface: Surface, original: Harness, edited: Harness): string[] {
  const [before, after] = [visibleText(surface, original), visibleText(surface, edited)];
  return (task.workspace.mentions ?? [])
    .filter((words) => before.includes(words) && !after.includes(words))
    .map(
      (words) => `${surface.alwaysOn[0]}: The tasks rely on what it said about \`${words}\`. Put that back.`,
    );
}

/** The values that are particular to this task: those in its inputs, and in what was delivered for it. */
export async function valuesOf(run: TaskRun, observed: readonly Observed[]): Promise<TaskValues> {
  // A project's files are common to all the tasks that share its library.
  const inputs = run.task.workspace.project ? [] : await extractInputs(run);
  return taskValues([...observed.flatMap(({ extracts }) => extracts), ...inputs].map(({ text }) => text));
}

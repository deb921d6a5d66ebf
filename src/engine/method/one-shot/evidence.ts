import { unifiedDiff } from '../../harness/diff.ts';
import type { Harness } from '../../harness/harness.pure.ts';
import { inventory, SURFACES } from '../../harness/surface.pure.ts';
import type { Lesson } from '../../library/lesson.ts';
import { readText } from '../../store/blobs.ts';
import type { Store } from '../../store/store.ts';
import { listTree, readTextTree } from '../../store/trees.ts';
import { clip, listed } from '../../text.pure.ts';
import { renderTrajectory } from '../../trajectory/render.ts';
import { decisionOf, produced } from '../evidence.ts';
import { extractInputs, type Observed, type ObservedEntry } from '../observe.ts';
import type { TaskRun } from '../task-run.ts';
import type { Section } from './sections.ts';

/** Of each step, so that a long output does not push the steps after it out. */
const STEP_CHARACTERS = 600;
/** The code that the agent wrote says more than what it printed. */
const ARGUMENT_CHARACTERS = 6000;

export function taskSection({ study, task }: TaskRun): Section {
  return { title: 'The task', text: readText(study.store, task.prompt), whole: true };
}

export async function inputSections(run: TaskRun, characters = Infinity): Promise<Section[]> {
  if (run.task.workspace.project) {
    // No prompt could hold a project, and the rollouts' diffs show the code that matters.
    const paths = listTree(run.study.store, run.task.inputs).map(({ path }) => path);
    return [{ title: "The project's files", text: listed(paths, 200) }];
  }
  const inputs = await extractInputs(run);
  return inputs.map(({ path, text }) => ({ title: `Input ${path}`, text: clip(text, characters) }));
}

export function briefSection(brief: string): Section {
  return { title: 'Contrast brief, computed from the runs', text: brief };
}

export function runSections({ label, steps, extracts }: Observed): Section[] {
  const short = (text = ''): string => clip(text, STEP_CHARACTERS);
  const outline = steps.map((step) => ({
    ...step,
    reasoning: '',
    text: short(step.text),
    args: clip(step.args ?? '', ARGUMENT_CHARACTERS),
    output: short(step.output),
  }));
  return [
    { title: `Steps of run ${label}`, text: renderTrajectory(outline) },
    { title: `Delivered by run ${label}`, text: produced(extracts) },
  ];
}

export const lessonTitle = ({ id }: Lesson): string => `Lesson ${id}`;

export function lessonSection(store: Store, lesson: Lesson): Section {
  const lines = [
    `When: ${lesson.cue}`,
    lesson.applies && `Applies when: ${lesson.applies}`,
    lesson.distrust && `Distrust when: ${lesson.distrust}`,
    `Do: ${lesson.lesson}`,
    `Its harness: ${inventory(SURFACES[lesson.surface], readTextTree(store, lesson.harness))}`,
  ];
  return { title: lessonTitle(lesson), text: lines.filter(Boolean).join('\n') };
}

/** What each candidate changed in `parent`, and why. */
export function changeSections(store: Store, parent: Harness, pool: readonly ObservedEntry[]): Section[] {
  return pool.map((entry) => ({
    title: `Candidate ${entry.edit.label}`,
    text: `${clip(decisionOf(entry), STEP_CHARACTERS)}\n${unifiedDiff(parent, readTextTree(store, entry.edit.harness))}`,
  }));
}

/** The lines that a harness has and `parent` lacks, less frontmatter and triggers. A small model cannot read a diff. */
export function addedText(store: Store, parent: Harness, harness: string): string {
  const known = new Set([...parent.values()].flatMap((text) => text.split('\n')));
  return [...readTextTree(store, harness).values()]
    .flatMap((text) => text.replace(/^---\n[^]*?\n---\n/, '').split('\n'))
    .filter((line) => line.trim() && !known.has(line) && !/` (skill )?first\.$/.test(line))
    .join('\n');
}

export function trialSections(pool: readonly ObservedEntry[]): Section[] {
  return pool.flatMap(({ rollout }) => (rollout ? runSections(rollout) : []));
}

import { z } from 'zod';
import { changedFiles } from '../../harness/diff.ts';
import { type Harness, sameHarness } from '../../harness/harness.pure.ts';
import { pinOver } from '../../harness/pins.pure.ts';
import { COMPONENTS, componentsOf, SURFACES, visibleText } from '../../harness/surface.pure.ts';
import type { Lesson } from '../../library/lesson.ts';
import { readTextTree } from '../../store/trees.ts';
import type { Step } from '../../trajectory/step.pure.ts';
import type { Observed, ObservedEntry } from '../observe.ts';
import type { TaskRun } from '../task-run.ts';
import { type Change, type Edits, withEdits } from './edits.ts';
import {
  briefSection,
  changeSections,
  inputSections,
  lessonSection,
  lessonTitle,
  runSections,
  taskSection,
  trialSections,
} from './evidence.ts';
import { type Deeds, type OneShot, prose, sentence } from './run.ts';

/** An editor needs the shape of the inputs. Their values do not belong in a harness. */
const INPUT_CHARACTERS = 600;

const MAX = { lessons: 8, skills: 2, steps: 8, rules: 3, scripts: 1 };

/** Held to a length instead, a name would end in the middle of a word. */
const skillName = z.string().trim().min(1).meta({ pattern: '^[a-z]{2,14}(-[a-z]{2,14}){0,3}$' });

type Answer = Partial<Omit<Edits, 'take'>> & { observation: string; take?: string[] };

export interface Editing {
  instruction: string;
  domainOnly?: boolean;
  original: Harness;
  /** What lies in the stage's folder, which after a rejection is the rejected harness. */
  present: Harness;
  bases: readonly Observed[];
  pool: readonly ObservedEntry[];
  /** Most relevant first. */
  lessons: readonly Lesson[];
  brief: string;
  /** The solver's, in words. */
  limits: string;
}

function listOf<T>(item: z.ZodType<T>, maxItems: number): z.ZodDefault<z.ZodArray<z.ZodType<T>>> {
  return z.array(item).meta({ maxItems }).default([]);
}

export async function oneShotEditor(run: TaskRun, editing: Editing): Promise<OneShot> {
  const { store, prompts, executor, pinned } = run.study;
  const { original, present, bases, pool } = editing;
  const surface = SURFACES[executor.surface];
  const lessons = editing.lessons.slice(0, MAX.lessons);
  const changes = changesOnOffer(run, { ...editing, lessons });
  const onDemand = componentsOf(surface, original).filter(({ kind }) => !COMPONENTS[kind].alwaysOn);
  const removable = onDemand
    .filter(({ paths }) => !paths.some((path) => pinOver(pinned, path)))
    .map(({ root }) => root);

  const takeable = [...changes.keys()];

  const steps = z.array(sentence(300)).min(1).meta({ maxItems: MAX.steps });
  const skill = z.object({ name: skillName, when: sentence(200), steps });
  const script = z.object({ name: prose(40), purpose: prose(120), python: prose(1800) });
  // A choice among nothing is not put to the model, which would take the empty list for a pattern.
  const answer = z.object({
    observation: prose(600),
    ...(takeable.length > 0 && { take: listOf(z.enum(takeable), takeable.length) }),
    skills: listOf(skill, MAX.skills),
    rules: listOf(sentence(240), MAX.rules),
    scripts: listOf(script, MAX.scripts),
    ...(removable.length > 0 && { remove: listOf(z.enum(removable), removable.length) }),
  });

  const offer = (field: string, names: string[]): string =>
    names.length ? `\n${prompts.render(`stage/one-shot/${field}`, { names: names.join(', ') })}` : '';
  const shot: OneShot<Answer> = {
    evidence: [
      taskSection(run),
      briefSection(editing.brief),
      { title: "The agent's limits", text: editing.limits },
      { title: "The harness's always-on text", text: visibleText(surface, original) },
      ...changeSections(store, original, pool),
      ...bases.flatMap(runSections),
      ...lessons.map((lesson) => lessonSection(store, lesson)),
      ...onDemand.map(({ root, paths }) => ({
        title: `The harness's ${root}`,
        text: paths.map((path) => original.get(path)).join('\n'),
      })),
      ...trialSections(pool),
      ...(await inputSections(run, INPUT_CHARACTERS)),
    ],
    question: prompts.render('stage/one-shot/edit', {
      domain: run.task.domain,
      take: offer('take', takeable),
      remove: offer('remove', removable),
      pinned: pinned.length ? prompts.render('stage/pinned', { pinned: pinned.join(', ') }) : '',
    }),
    instruction: editing.instruction,
    answer: answer as z.ZodType<Answer>,
    act({ observation, take = [], remove = [], skills = [], rules = [], scripts = [] }) {
      const taken = [...new Set(take)];
      const harness = withEdits(
        surface,
        original,
        { skills, rules, scripts, remove, take: taken.flatMap((id) => changes.get(id) ?? []) },
        pinned,
      );
      const notes = taken.length ? `${observation}\n\nTook the changes of ${taken.join(', ')}.` : observation;
      return { calls: callsToMake(present, harness), notes };
    },
  };
  return shot;
}

/** By label or id, what the candidates and the lessons changed. */
export function changesOnOffer(
  { study }: TaskRun,
  { original, pool, lessons }: Pick<Editing, 'original' | 'pool' | 'lessons'>,
): Map<string, Change> {
  const tree = (id: string): Harness => readTextTree(study.store, id);
  const offers = [
    ...pool.map(({ edit }) => [edit.label, { before: original, after: tree(edit.harness) }] as const),
    ...lessons
      .filter(({ surface }) => surface === study.executor.surface)
      .map(
        ({ id, baseHarness, harness }) => [id, { before: tree(baseHarness), after: tree(harness) }] as const,
      ),
  ];
  return new Map(offers.filter(([, { before, after }]) => !sameHarness(before, after)));
}

export function callsToMake(present: Harness, wanted: Harness): Deeds['calls'] {
  return changedFiles(present, wanted).map(({ path }) => {
    const content = wanted.get(path);
    return content === undefined
      ? { name: 'bash', args: { command: `rm 'context/harness/${path}'` } }
      : { name: 'write', args: { path: `context/harness/${path}`, content } };
  });
}

/** A one-shot editor opens no files. It has read the lessons that found room in its prompt. */
export function lessonsShownIn(steps: readonly Step[], lessons: readonly Lesson[]): Lesson[] {
  const prompt =
    steps.findLast(({ kind, text }) => kind === 'user' && text?.startsWith('# The task'))?.text ?? '';
  return lessons.filter((lesson) => prompt.includes(`# ${lessonTitle(lesson)}\n`));
}

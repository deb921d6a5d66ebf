import { posix } from 'node:path';
import { z } from 'zod';
import type { Harness } from '../../harness/harness.pure.ts';
import type { Lesson } from '../../library/lesson.ts';
import type { Adoption } from '../arm.ts';
import type { Observed, ObservedEntry } from '../observe.ts';
import type { TaskRun } from '../task-run.ts';
import {
  addedText,
  briefSection,
  changeSections,
  lessonSection,
  runSections,
  taskSection,
  trialSections,
} from './evidence.ts';
import { type OneShot, prose, sentence } from './run.ts';

interface Reflecting {
  /** The agentic stage's prompt. Its one-shot form has the same name, under `stage/one-shot/`. */
  promptName: string;
  adoption: Adoption;
  base: Harness;
  bases: readonly Observed[];
  pool: readonly ObservedEntry[];
  brief: string;
  /** Those of earlier tasks, most relevant first. */
  lessons: readonly Lesson[];
}

const MAX_LESSONS = 8;

const answer = z.object({
  evidence: prose(600),
  cue: sentence(240),
  lesson: sentence(500),
  confidence: z.enum(['high', 'medium', 'low']),
  carries_over: z.boolean(),
});

export function oneShotReflector(
  run: TaskRun,
  { promptName, adoption, base, bases, pool, brief, lessons }: Reflecting,
): OneShot {
  const { store, prompts } = run.study;
  const shot: OneShot<z.infer<typeof answer>> = {
    evidence: [
      taskSection(run),
      briefSection(brief),
      { title: `Why ${adoption.label} was adopted`, text: adoption.reason },
      ...changeSections(store, base, pool),
      ...lessons.slice(0, MAX_LESSONS).map((lesson) => lessonSection(store, lesson)),
      ...bases.flatMap(runSections),
      ...trialSections(pool),
    ],
    question: prompts.render(`stage/one-shot/${posix.basename(promptName)}`, {
      domain: run.task.domain,
      adopted: adoption.label,
    }),
    answer,
    act: ({ carries_over, ...lesson }) => ({
      calls: carries_over ? [{ name: 'record_lesson', args: lesson }] : [],
      notes: lesson.evidence,
    }),
  };
  return shot;
}

/** A small model is shown what the adopted edit said and not the task's inputs, whose specifics it would repeat. */
export function smallReflector(run: TaskRun, { adoption, base, pool, lessons }: Reflecting): OneShot {
  const { store, prompts } = run.study;
  const adopted = pool.find(({ edit }) => edit.label === adoption.label)?.edit.harness ?? run.baseHarness;
  const advice = addedText(store, base, adopted);
  const known = lessons.some(({ harness }) => harness === adopted);
  const gist = z.object({ cue: sentence(120), lesson: sentence(240) });
  const shot: OneShot<z.infer<typeof gist>> = {
    evidence: [{ title: 'Advice that an agent followed', text: advice || 'None.' }],
    question: prompts.render('stage/small/reflect', { domain: run.task.domain }),
    answer: gist,
    act(lesson) {
      const args = {
        ...lesson,
        evidence: `${adoption.label} was adopted. ${adoption.reason}`,
        confidence: 'low',
      };
      if (advice && !known) return { calls: [{ name: 'record_lesson', args }], notes: args.evidence };
      return { calls: [], notes: advice ? 'The library has this harness already.' : 'Nothing was changed.' };
    },
  };
  return shot;
}

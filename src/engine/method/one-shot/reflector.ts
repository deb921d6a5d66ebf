import { posix } from 'node:path';
import { z } from 'zod';
import type { Harness } from '../../harness/harness.pure.ts';
import type { Adoption } from '../arm.ts';
import type { Observed, ObservedEntry } from '../observe.ts';
import type { TaskRun } from '../task-run.ts';
import { briefSection, changeSections, runSections, taskSection, trialSections } from './evidence.ts';
import { type OneShot, prose, sentence } from './run.ts';

interface Reflecting {
  /** The agentic stage's prompt. Its one-shot form has the same name, under `stage/one-shot/`. */
  promptName: string;
  adoption: Adoption;
  base: Harness;
  bases: readonly Observed[];
  pool: readonly ObservedEntry[];
  brief: string;
}

const answer = z.object({
  evidence: prose(600),
  cue: sentence(240),
  lesson: sentence(500),
  confidence: z.enum(['high', 'medium', 'low']),
  carries_over: z.boolean(),
});

export function oneShotReflector(
  run: TaskRun,
  { promptName, adoption, base, bases, pool, brief }: Reflecting,
): OneShot {
  const { store, prompts } = run.study;
  const shot: OneShot<z.infer<typeof answer>> = {
    evidence: [
      taskSection(run),
      briefSection(brief),
      { title: `Why ${adoption.label} was adopted`, text: adoption.reason },
      ...changeSections(store, base, pool),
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

import { z } from 'zod';
import type { TaskRun } from '../task-run.ts';
import { inputSections, taskSection } from './evidence.ts';
import { type OneShot, prose } from './run.ts';

/** `delivered` holds each candidate's deliverables as text, by its blind id. */
export async function oneShotSelector(
  run: TaskRun,
  delivered: ReadonlyMap<string, string>,
): Promise<OneShot> {
  const ids = [...delivered.keys()];
  // The reasons come first, so that the choice follows from them.
  const answer = z.object({ why: prose(800), id: z.enum(ids) });
  const shot: OneShot<z.infer<typeof answer>> = {
    evidence: [
      taskSection(run),
      ...Array.from(delivered, ([id, text]) => ({ title: `Candidate ${id}`, text })),
      ...(await inputSections(run)),
    ],
    question: run.study.prompts.render('stage/one-shot/select', { ids: ids.join(', ') }),
    answer,
    act: ({ id, why }) => ({ calls: [{ name: 'choose', args: { id, why } }], notes: why }),
  };
  return shot;
}

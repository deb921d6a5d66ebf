import type { Arm } from '../arm.ts';
import type { EditRequest } from '../edit.ts';
import type { TaskRun } from '../task-run.ts';

/** What an editor starts from and is shown. */
export type Context = Pick<EditRequest, 'from' | 'bases' | 'pool' | 'lessons'>;

/** The pair of proposers: one for working method and one for the domain, or with scoping ablated, two alike. */
export function pairOf({ ablate }: Arm, round: number): { label: string; prompt: string }[] {
  return ablate.includes('scoping')
    ? [2 * round - 1, 2 * round].map((i) => ({ label: `gen${i}`, prompt: 'arms/generic' }))
    : [
        { label: `inv${round}`, prompt: 'stage/invariant' },
        { label: `dom${round}`, prompt: 'stage/domain' },
      ];
}

export function proposals(task: TaskRun, round: number, context: Context): EditRequest[] {
  return pairOf(task.arm, round).map(({ label, prompt }) => ({
    ...context,
    kind: 'propose',
    label,
    instruction: task.study.prompts.render(prompt),
    domainOnly: prompt === 'stage/domain',
  }));
}

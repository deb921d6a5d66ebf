import { lineSet } from '../../harness/diff.ts';
import type { Lesson } from '../../library/lesson.ts';
import { readTextTree } from '../../store/trees.ts';
import { readSteps } from '../../trajectory/steps.ts';
import { agree } from '../agreement.ts';
import type { Edit, PoolEntry } from '../edit.ts';
import type { Rollout } from '../rollout.ts';
import { hasContent } from '../select.ts';
import type { TaskRun } from '../task-run.ts';

/** Whether the rollout of another edit delivered the same. Beating a rival proves little, since both may be wrong. */
export async function isBorneOut(
  { study }: TaskRun,
  lead: Rollout,
  pool: readonly PoolEntry[],
): Promise<boolean> {
  const tried = pool.flatMap(({ rollout }) => rollout ?? []);
  if (!tried.includes(lead)) return false;
  for (const other of tried) if (other !== lead && (await agree(study.store, [lead, other]))) return true;
  return false;
}

/** The first sign of trouble in these rollouts, if there is one. */
export function troubleIn({ study }: TaskRun, rollouts: readonly Rollout[]): string | undefined {
  for (const rollout of rollouts) {
    if (!hasContent(study.store, rollout)) return `${rollout.label} delivered nothing`;
    if (rollout.ending !== 'finished') return `${rollout.label} did not finish`;
    const error = readSteps(study.store, rollout.trajectory).find(({ failed }) => failed);
    if (error) return `${rollout.label} met an error at step ${error.seq}`;
  }
  return undefined;
}

/** Whether an edit removes nothing, and adds only lines that a lesson's adopted harness has in the same file. */
export function isSupported(
  { study, baseHarness }: TaskRun,
  edit: Edit,
  lessons: readonly Lesson[],
): boolean {
  const read = (tree: string): string[] => [...lineSet(readTextTree(study.store, tree))];

  const [before, after] = [read(baseHarness), new Set(read(edit.harness))];
  const known = new Set([...before, ...lessons.flatMap(({ harness }) => read(harness))]);
  return before.every((line) => after.has(line)) && [...after].every((line) => known.has(line));
}

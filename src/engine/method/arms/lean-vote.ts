import { listTree } from '../../store/trees.ts';
import { type Adoption, keepsLessons } from '../arm.ts';
import { type Candidate, edit } from '../edit.ts';
import { reflect } from '../reflect.ts';
import { type Rollout, rollOut, upTo } from '../rollout.ts';
import { hasContent, mostAgreed, select } from '../select.ts';
import type { TaskRun } from '../task-run.ts';
import { proposals } from './scopes.ts';

/** Two programs or essays never match word for word, however right both are. */
const COMPARABLE = /\.(json|csv|tsv|txt)$/i;

/**
 * `lean` for a small model, which can neither compose nor judge. It tries one edit at a time, and stops as soon as
 * one result has been delivered more often than any other.
 */
export async function improveByVote(task: TaskRun, bases: Rollout[]): Promise<Adoption> {
  let adoption = await settled(task, bases);
  if (adoption) {
    task.decide(`Nothing is edited. ${adoption.reason}`);
    return adoption;
  }
  task.decide('Editing is worth trying: the base rollouts give no result that can be trusted.');

  const context = { from: task.baseHarness, bases, pool: [], lessons: await task.lessons() };
  const tried: Candidate[] = [];
  const rollouts = (): Rollout[] => [...tried.map(({ rollout }) => rollout), ...bases];
  for (const request of upTo(task.arm.k).flatMap((round) => proposals(task, round, context))) {
    const edited = await edit(task, request);
    tried.push({ edit: edited, rollout: await rollOut(task, edited.label, edited.harness) });
    adoption = await settled(task, rollouts());
    if (adoption) break;
  }

  task.decide(
    adoption ? `The search ends. ${adoption.reason}` : 'No result stands out, so the selector chooses.',
  );
  adoption ??= await select(task, rollouts(), bases);
  const known = [task.baseHarness, ...context.lessons.map(({ harness }) => harness)];
  const finals = tried.filter(({ edit }) => edit.label === adoption.label && !known.includes(edit.harness));
  if (finals.length > 0 && keepsLessons(task.arm))
    await reflect(task, { bases, candidates: tried, finals, adoption });
  return adoption;
}

/** The result to adopt, if the rollouts so far leave no doubt that more of them could remove. */
async function settled({ study }: TaskRun, rollouts: readonly Rollout[]): Promise<Adoption | null> {
  const { store } = study;
  const sound = rollouts.filter((rollout) => hasContent(store, rollout) && !rollout.objection);
  const {
    rollouts: [leader, rival],
    votes,
    reason,
  } = await mostAgreed(store, sound);
  if (!leader) return null;
  if (votes > 1 && !rival) return { label: leader.label, by: 'only', reason };
  if (listTree(store, leader.deliverables).every(({ path }) => COMPARABLE.test(path))) return null;
  return {
    label: leader.label,
    by: 'only',
    reason: `${leader.label} shows no fault, and results of this kind cannot be counted as votes.`,
  };
}

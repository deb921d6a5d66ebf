import type { Files } from '../../../files.ts';
import type { Harness } from '../../../harness/harness.pure.ts';
import type { JobName } from '../../../jobs/graph.pure.ts';
import type { Store } from '../../../store/store.ts';
import { putTextTree, putTree } from '../../../store/trees.ts';
import { assembleDraft } from '../../../trajectory/formats/assemble.ts';
import type { Draft } from '../../../trajectory/formats/draft.ts';
import { saveTrajectory } from '../../../trajectory/formats/save.ts';
import { totalsOf } from '../../../trajectory/totals.ts';
import type { Stated } from '../../ledger.ts';
import type { Grade } from './records.ts';

/** A job that ran elsewhere. What is undefined is not on record. */
export interface FinishedJob extends JobName {
  id: string;
  study: string;
  result: object;
  trajectory: Draft;
  harness?: Harness;
  evidence?: Files;
  output?: Files;
  grade?: Grade;
}

export function insertJob(store: Store, job: FinishedJob): void {
  const { id, study, kind, label, harness, evidence, output, grade } = job;
  // The release keeps no log of a subagent, so there is nothing that a user could do about its absence.
  const trajectory = saveTrajectory(
    store,
    assembleDraft(label, job.trajectory, () => undefined),
    id,
  );
  const { inputTokens, outputTokens, usd, ms } = totalsOf(store, trajectory);
  const stated: Stated = { tokens: inputTokens === null ? null : inputTokens + (outputTokens ?? 0), usd, ms };
  const result = { ...job.result, ...(kind === 'rollout' && { trajectory }), stated };
  const now = Date.now();

  store.run(
    'INSERT INTO jobs (id, study, kind, label, harness, evidence, output, result) VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
    ...[id, study, kind, label, harness && putTextTree(store, harness)],
    ...[
      evidence?.size ? putTree(store, evidence) : null,
      output && putTree(store, output),
      JSON.stringify(result),
    ],
  );
  store.run(
    "INSERT INTO attempts (job, round, trajectory, started_at, ended_at, outcome) VALUES (?, 1, ?, ?, ?, 'done')",
    ...[id, trajectory, now, now],
  );
  if (!grade) return;
  const score = scoreOf(grade);
  store.run(
    "INSERT INTO grades (job, key, score, passed, total, error, graded_at) VALUES (?, '', ?, ?, ?, ?, ?)",
    ...[id, score, grade.n_passed, grade.n_criteria],
    ...[score === null ? grade.error || 'The judge gave no score.' : null, now],
  );
}

export function scoreOf({ n_passed, n_criteria }: Partial<Grade> = {}): number | null {
  return n_passed !== undefined && n_criteria ? Math.min(1, n_passed / n_criteria) : null;
}

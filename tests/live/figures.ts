import { formatPoints, formatScore } from '../../src/engine/figures.pure.ts';
import { openStore, type Store } from '../../src/engine/store/store.ts';
import { listTree } from '../../src/engine/store/trees.ts';
import { reportOf } from '../../src/engine/study/report/report.ts';
import { findStudy } from '../../src/engine/study/studies.ts';
import { readSteps } from '../../src/engine/trajectory/steps.ts';

function reading(data: string, read: (store: Store) => string[]) {
  const store = openStore(data);
  try {
    return read(store);
  } finally {
    store.close();
  }
}

const share = <T>(all: T[], counts: (one: T) => unknown) => `${all.filter(counts).length} of ${all.length}`;

/** How the stages fared, and how often what they added took effect. */
export const describeStages = (data: string, study: string) =>
  reading(data, (store) => {
    const jobs = store
      .all<{ kind: string; harness: string; result: string; rounds: number }>(
        `SELECT kind, harness, result, (SELECT max(round) FROM attempts WHERE job = jobs.id) AS rounds
         FROM jobs WHERE study = ? AND result IS NOT NULL`,
        study,
      )
      .map((job) => ({ ...job, ...JSON.parse(job.result) }));
    const of = (...kinds: string[]) => jobs.filter(({ kind }) => kinds.includes(kind));
    const isValid = ({ outcome, chosen }: Record<string, unknown>) =>
      outcome !== 'fell-back' && outcome !== 'failed' && chosen !== null;
    const kinds = ['propose', 'compose', 'select', 'reflect'];
    // The stock harness has neither skills nor scripts, so any that a rollout has were added.
    const equipped = of('rollout').filter(({ harness }) =>
      listTree(store, harness).some(({ path }) => /^(skills|scripts)\//.test(path)),
    );
    return [
      `Stages that ended valid: ${share(of(...kinds), isValid)} (${kinds.map((kind) => `${kind} ${share(of(kind), isValid)}`).join(', ')})`,
      `Stages valid at the first attempt: ${share(of(...kinds), (job) => isValid(job) && job.rounds === 1)}`,
      `Edits that still hold values from their task: ${share(of('propose', 'compose'), ({ flagged }) => flagged.length)}`,
      `Proposals that edited: ${share(of('propose'), ({ outcome }) => outcome === 'edited')}`,
      `Rollouts with an added skill or script in which one fired: ${share(equipped, ({ trajectory }) => readSteps(store, trajectory).some(({ marks }) => marks?.length))}`,
      `Rollouts that delivered: ${share(of('rollout'), ({ status }) => status === 'delivered')}`,
    ];
  });

/** Each arm's score and tokens, and the paired differences with their intervals. */
export const describeArms = (data: string, study: string) =>
  reading(data, (store) => {
    const against = (arm: string) => reportOf(store, findStudy(store, study), { against: arm });
    const { arms, differences } = against('base');
    const rivals = arms.filter(({ method }) => method === 'harness2' || method === 'best-of-k');
    const lean = rivals.flatMap(({ arm }) => against(arm).differences.filter(({ arm }) => arm === 'lean'));
    return [
      ...arms.map(({ arm, mean, tokens }) => `${arm}: mean score ${formatScore(mean)}, ${tokens} tokens`),
      ...[...differences, ...lean].map(
        ({ arm, against, n, mean, low, high }) =>
          `${arm} − ${against}: ${formatPoints(mean)} points (${formatPoints(low)} to ${formatPoints(high)}) over ${n} tasks`,
      ),
    ];
  });

import { groupBy, mean, sum, sumIfKnown } from '../../collections.pure.ts';
import type { Arm } from '../../method/arm.ts';
import { type Spent, totalSpent } from '../spend.ts';
import type { TaskView } from '../view.ts';
import type { Outcome } from './outcomes.ts';
import { deviation } from './statistics.ts';

export interface ArmReport extends Spent {
  arm: string;
  method: Arm['method'];
  k: number;
  requested: number;
  completed: number;
  delivered: number;
  graded: number;
  /** Kept, but neither graded nor in any mean. */
  contaminated: number;
  /** Outcomes that a person looked at; of those, the ones accepted and the ones marked as critical errors. */
  reviewed: number;
  accepted: number;
  critical: number;
  /** Over graded tasks. */
  mean: number | null;
  /** With the tasks that have no grade as 0. Null if none has one. */
  meanWithMissing: number | null;
  /** The share of graded tasks that passed everything. */
  allPass: number | null;
  /** Points passed over points possible in all graded tasks, as JobBench's leaderboard counts. */
  pooled: number | null;
  /** The mean of each seed, and the mean and standard deviation of those. */
  streams: { seed: number | null; mean: number | null }[];
  streamMean: number | null;
  streamSd: number | null;
  /** The mean of each domain, and the mean of those. */
  domains: { domain: string; graded: number; mean: number | null; pooled: number | null }[];
  macro: number | null;
  /** For each adopted rollout. */
  turns: number | null;
  toolCalls: number | null;
  toolErrorRate: number | null;
  roles: Record<'solver' | 'improver' | 'selector' | 'reflector', Pick<Spent, 'tokens' | 'usd'>>;
  /** The time of all its jobs, added up. */
  seconds: number | null;
  usdPerAccepted: number | null;
  stages: { edited: number; kept: number; fellBack: number };
  /** Tasks that had to settle for a stand-in, since no final delivered or selection failed. */
  fallbacks: number;
  /** What a selector that always chose the best final would have added, over the tasks where that is known. */
  regret: { n: number; mean: number | null };
}

export const scoresOf = (outcomes: readonly Outcome[]): number[] =>
  outcomes.flatMap(({ score }) => score ?? []);

const meanOfMeans = (parts: readonly { mean: number | null }[]): number[] =>
  parts.flatMap((part) => part.mean ?? []);

/** `tasks` are all the arm's task runs, those that it only trained on included. */
export function armReport(
  { name, method, k }: Arm,
  outcomes: readonly Outcome[],
  tasks: readonly TaskView[],
): ArmReport {
  const count = (test: (outcome: Outcome) => unknown): number => outcomes.filter(test).length;
  const scores = scoresOf(outcomes);
  const clean = count(({ contaminated }) => !contaminated);
  const accepted = count(({ review }) => review === 'accepted');
  const spent = totalSpent(tasks);

  const streams = Array.from(
    groupBy(outcomes, ({ seed }) => seed),
    ([seed, part]) => ({ seed, mean: mean(scoresOf(part)) }),
  );
  const domains = Array.from(
    groupBy(outcomes, ({ domain }) => domain),
    ([domain, part]) => ({
      domain,
      graded: scoresOf(part).length,
      mean: mean(scoresOf(part)),
      pooled: pooledOf(part),
    }),
  ).sort((a, b) => a.domain.localeCompare(b.domain));
  const regrets = outcomes.flatMap(({ regret }) => regret ?? []);

  return {
    arm: name,
    method,
    k,
    requested: outcomes.length,
    completed: count(({ status }) => status === 'done'),
    delivered: count(({ delivered }) => delivered),
    graded: scores.length,
    contaminated: outcomes.length - clean,
    reviewed: count(({ review }) => review),
    accepted,
    critical: count(({ review }) => review === 'critical'),
    mean: mean(scores),
    meanWithMissing: scores.length ? sum(scores) / clean : null,
    allPass: mean(scores.map((score) => Number(score === 1))),
    pooled: pooledOf(outcomes),
    streams,
    streamMean: mean(meanOfMeans(streams)),
    streamSd: deviation(meanOfMeans(streams)),
    domains,
    macro: mean(meanOfMeans(domains)),
    ...effortOf(outcomes.filter(({ rollout }) => rollout !== null)),
    ...spent,
    ...workOf(tasks),
    usdPerAccepted: accepted && spent.usd !== null ? spent.usd / accepted : null,
    regret: { n: regrets.length, mean: mean(regrets) },
  };
}

/** Null unless every graded task counts its points. */
function pooledOf(outcomes: readonly Outcome[]): number | null {
  const graded = outcomes.filter(({ score }) => score !== null);
  const possible = sumIfKnown(graded.map(({ total }) => total));
  return possible ? sum(graded.map(({ passed }) => passed ?? 0)) / possible : null;
}

function effortOf(adopted: readonly Outcome[]): Pick<ArmReport, 'turns' | 'toolCalls' | 'toolErrorRate'> {
  const calls = adopted.flatMap(({ toolCalls }) => toolCalls ?? []);
  return {
    turns: mean(adopted.flatMap(({ turns }) => turns ?? [])),
    toolCalls: mean(calls),
    toolErrorRate: sum(calls) ? sum(adopted.map(({ toolErrors }) => toolErrors ?? 0)) / sum(calls) : null,
  };
}

function workOf(tasks: readonly TaskView[]): Pick<ArmReport, 'roles' | 'seconds' | 'stages' | 'fallbacks'> {
  const stages = tasks.flatMap((task) => task.stages);
  const jobs = {
    solver: tasks.flatMap(({ rollouts }) => rollouts),
    improver: stages,
    selector: tasks.flatMap(({ selections }) => selections),
    reflector: tasks.flatMap(({ reflection }) => reflection ?? []),
  };
  const stagesThat = (outcome: string): number => stages.filter((stage) => stage.outcome === outcome).length;
  return {
    roles: {
      solver: totalSpent(jobs.solver),
      improver: totalSpent(jobs.improver),
      selector: totalSpent(jobs.selector),
      reflector: totalSpent(jobs.reflector),
    },
    seconds: sumIfKnown(Object.values(jobs).flatMap((some) => some.map(({ seconds }) => seconds))),
    stages: { edited: stagesThat('edited'), kept: stagesThat('kept'), fellBack: stagesThat('fell-back') },
    fallbacks: tasks.filter(({ adoptedBy }) => adoptedBy === 'fallback').length,
  };
}

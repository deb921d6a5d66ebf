import { groupBy, mean, sum, sumIfKnown } from '../../collections.pure.ts';
import type { Standing } from '../../figures.pure.ts';
import { JOB_KINDS, type JobKind } from '../../jobs/graph.pure.ts';
import type { Arm } from '../../method/arm.ts';
import { type Spent, totalSpent } from '../spend.ts';
import { added, type Sums, sumsOf, type TalliedRun } from '../tally.ts';
import type { Outcome } from './outcomes.ts';
import { deviation } from './statistics.ts';

export interface ArmReport extends Spent, Omit<Arm, 'name' | 'trainingTasks'> {
  arm: string;
  requested: number;
  completed: number;
  delivered: number;
  graded: number;
  /** Unfinished, or with no grade. */
  ungraded: number;
  /** Graded 0 because the checker raised an exception on what was delivered. */
  raised: number;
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
  streams: (Standing & { seed: number | null })[];
  streamMean: number | null;
  streamSd: number | null;
  /** The mean of each domain, and the mean of those. */
  domains: (Standing & { domain: string; pooled: number | null })[];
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

function standingOf(outcomes: readonly Outcome[]): Standing {
  const scores = scoresOf(outcomes);
  const ungraded = outcomes.filter(({ score, contaminated }) => score === null && !contaminated).length;
  return { graded: scores.length, ungraded, mean: mean(scores) };
}

const meanOfMeans = (parts: readonly { mean: number | null }[]): number[] =>
  parts.flatMap((part) => part.mean ?? []);

/** `runs` are all the arm's task runs, those that it only trained on included. */
export function armReport(
  { name, trainingTasks, ...settings }: Arm,
  outcomes: readonly Outcome[],
  runs: readonly TalliedRun[],
): ArmReport {
  const count = (test: (outcome: Outcome) => unknown): number => outcomes.filter(test).length;
  const scores = scoresOf(outcomes);
  const clean = count(({ contaminated }) => !contaminated);
  const accepted = count(({ review }) => review === 'accepted');
  const training = runs.filter((run) => run.training !== null);
  const spent = totalSpent([...outcomes, ...JOB_KINDS.map((kind) => sumsOf(training, kind))]);

  const streams = Array.from(
    groupBy(outcomes, ({ seed }) => seed),
    ([seed, part]) => ({ seed, ...standingOf(part) }),
  );
  const domains = Array.from(
    groupBy(outcomes, ({ domain }) => domain),
    ([domain, part]) => ({
      domain,
      ...standingOf(part),
      pooled: pooledOf(part),
    }),
  ).sort((a, b) => a.domain.localeCompare(b.domain, 'en', { numeric: true }));
  const regrets = outcomes.flatMap(({ regret }) => regret ?? []);

  return {
    arm: name,
    ...settings,
    requested: outcomes.length,
    completed: count(({ status }) => status === 'done'),
    delivered: count(({ delivered }) => delivered),
    ...standingOf(outcomes),
    raised: count(({ raised }) => raised),
    contaminated: outcomes.length - clean,
    reviewed: count(({ review }) => review),
    accepted,
    critical: count(({ review }) => review === 'critical'),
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
    ...workOf(runs),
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

function workOf(runs: readonly TalliedRun[]): Pick<ArmReport, 'roles' | 'seconds' | 'stages' | 'fallbacks'> {
  const role = (...kinds: JobKind[]): Sums => added(kinds.map((kind) => sumsOf(runs, kind)));
  const roles = {
    solver: role('rollout'),
    improver: role('propose', 'compose'),
    selector: role('select'),
    reflector: role('reflect'),
  };
  const spentBy = ({ tokens, usd }: Sums): Pick<Spent, 'tokens' | 'usd'> => ({ tokens, usd });
  const stagesThat = (outcome: keyof ArmReport['stages']): number =>
    sum(runs.map(({ tally }) => tally.stages[outcome]));
  const { ms } = added(Object.values(roles));
  return {
    roles: {
      solver: spentBy(roles.solver),
      improver: spentBy(roles.improver),
      selector: spentBy(roles.selector),
      reflector: spentBy(roles.reflector),
    },
    seconds: ms === null ? null : ms / 1000,
    stages: { edited: stagesThat('edited'), kept: stagesThat('kept'), fellBack: stagesThat('fellBack') },
    fallbacks: runs.filter(({ adoptedBy }) => adoptedBy === 'fallback').length,
  };
}

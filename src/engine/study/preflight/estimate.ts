import { sum, sumIfKnown } from '../../collections.pure.ts';
import { formatSeconds, formatTokens, formatUsd } from '../../figures.pure.ts';
import { lastPreflight } from '../../models/catalog.ts';
import type { Usage } from '../../models/chat.ts';
import { isSmall, type Profile, type Profiles } from '../../models/profile.pure.ts';
import type { Role } from '../../models/recording.ts';
import { costOf, priceOf, statedProfile } from '../../models/settings.ts';
import type { Store } from '../../store/store.ts';
import { jobSlots } from '../manifest.ts';
import type { Plan } from '../plan.ts';
import { providerOf } from '../roles.ts';
import { workloadOf } from '../workload.ts';

/** What a plan's rollouts and stages may come to. Grading is left out. */
export interface Estimate {
  tokens: number;
  /** Null if a price is unknown. */
  usd: number | null;
  /** Null if a model has been neither probed nor used. */
  seconds: number | null;
  /** `history`: from these models' own earlier jobs. `guess`: at least partly from a typical job. */
  basis: 'history' | 'guess';
}

/** Typical jobs, in round numbers: eight turns of a rollout, twelve of a stage, or one question. */
const TYPICAL = {
  rollout: { input: 24_000, cached: 20_000, output: 1500 },
  agentic: { input: 100_000, cached: 85_000, output: 2500 },
  'one-shot': { input: 5000, cached: 0, output: 500 },
  constrained: { input: 2000, cached: 1500, output: 350 },
  small: { input: 1400, cached: 900, output: 170 },
} satisfies Record<string, Usage>;
const REASONING_FACTOR = 3;
const RECENT_CALLS = 5000;

type Job = Usage & { ms: number | null };

/** It calls no model. Without `profiles`, it goes by each model's last preflight. */
export function estimatePlan(store: Store | null, plan: Plan, profiles: Profiles = {}): Estimate {
  const { setup } = plan;
  const { rollouts, stages, selections, reflections } = workloadOf(plan).jobs;
  const counts: [Role, number][] = [
    ['solver', rollouts],
    ['improver', stages],
    ['selector', selections],
    ['reflector', reflections],
  ];
  const parts = counts
    .filter(([, count]) => count > 0)
    .map(([role, count]) => {
      const name = setup.models[role];
      const { settings, model } = providerOf(setup, name);
      const probed = store && settings.type !== 'demo' ? lastPreflight(store, settings, model) : null;
      const past = store && meanJob(store, name, role);
      const profile = profiles[name] ?? probed ?? statedProfile(settings, model);
      const job = past ?? typicalJob(role, profile);
      // Where slots share a processor, a call's time is its share of it.
      const parallel = profile.slots ? 1 : jobSlots(setup);
      const price = priceOf(settings, model);
      return {
        tokens: count * (job.input + job.output),
        usd: price && count * costOf(job, price),
        seconds: job.ms === null ? null : (count * job.ms) / 1000 / parallel,
        past,
      };
    });
  return {
    tokens: Math.round(sum(parts.map(({ tokens }) => tokens))),
    usd: sumIfKnown(parts.map(({ usd }) => usd)),
    seconds: sumIfKnown(parts.map(({ seconds }) => seconds)),
    basis: parts.every(({ past }) => past) ? 'history' : 'guess',
  };
}

function typicalJob(role: Role, profile: Profile): Job {
  const { tools, stages, reasoning, speed } = profile;
  const stage = stages === 'one-shot' && isSmall(profile) ? 'small' : stages;
  const rollout = tools === 'constrained' ? tools : 'rollout';
  const { input, cached, output: said } = TYPICAL[role === 'solver' ? rollout : stage];
  const output = said * (reasoning ? REASONING_FACTOR : 1);
  return {
    input,
    cached,
    output,
    ms: speed && ((input - cached) / speed.prefill + output / speed.generation) * 1000,
  };
}

function meanJob(store: Store, model: string, role: Role): Job | null {
  const { jobs, ...job } = store.one<Job & { jobs: number }>(
    `SELECT count(*) AS jobs, avg(input) AS input, avg(cached) AS cached, avg(output) AS output, avg(ms) AS ms
     FROM (SELECT sum(input_tokens) AS input, sum(cached_tokens) AS cached, sum(output_tokens) AS output, sum(ms) AS ms
       FROM calls c JOIN jobs j ON j.id = c.job
       WHERE c.id > (SELECT max(id) FROM calls) - ? AND model = ? AND role = ? AND j.result IS NOT NULL GROUP BY c.job)`,
    ...[RECENT_CALLS, model, role],
  );
  return jobs > 0 ? job : null;
}

export function describeEstimate({ tokens, usd, seconds, basis }: Estimate): string {
  const figures = [
    seconds !== null && formatSeconds(seconds),
    `${formatTokens(tokens)} tokens`,
    usd !== 0 && (usd === null ? 'cost unknown' : formatUsd(usd)),
  ];
  const source = basis === 'history' ? 'From earlier jobs, expect about' : 'As a rough guess, expect';
  return `${source} ${figures.filter(Boolean).join(', ')}.`;
}

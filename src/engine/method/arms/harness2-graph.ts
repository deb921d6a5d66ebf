import type { JobName, PlannedJob } from '../../jobs/graph.pure.ts';
import type { Arm } from '../arm.ts';
import { upTo } from '../rollout.ts';

/** The two kinds of proposal: working method, and knowledge of the domain. */
export const SCOPES = [
  { prefix: 'inv', prompt: 'stage/invariant' },
  { prefix: 'dom', prompt: 'stage/domain' },
] as const;

export function harness2Graph({ k, mode, ablate }: Arm): PlannedJob[] {
  const graph: PlannedJob[] = [];
  const add = (kind: JobName['kind'], label: string, after: JobName[]): JobName => {
    graph.push({ kind, label, after });
    return { kind, label };
  };
  const probed = (kind: JobName['kind'], label: string, after: JobName[]): JobName =>
    add('rollout', label, [add(kind, label, after)]);
  const pair = (i: number, after: JobName[]): JobName[] =>
    SCOPES.map(({ prefix }) => probed('propose', `${prefix}${i}`, after));

  const bases = upTo(k).map((i) => add('rollout', `base${i}`, []));
  const finals: JobName[] = [];
  if (mode === 'parallel') {
    const probes = upTo(k).flatMap((i) => pair(i, bases));
    for (const i of upTo(k)) finals.push(probed('compose', `agg${i}`, probes));
  } else {
    for (const i of upTo(k))
      finals.push(probed('compose', `c${i}`, pair(i, i === 1 ? bases : finals.slice(-1))));
  }

  const settled = k > 1 ? [add('select', 'select', finals)] : finals;
  if (!ablate.includes('library')) add('reflect', 'reflect', settled);
  return graph;
}

import { keepPreviousData, replaceEqualDeep, useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Comparison as Sent, Lane } from '../../engine/study/compare/lanes.ts';
import type { Alignment } from '../../engine/trajectory/align.pure.ts';
import { type OutlineStep, unpackOutline } from '../../engine/trajectory/outline.pure.ts';
import { client, live } from '../ui/index.ts';

export type { Lane, OutlineStep };

export interface Comparison extends Omit<Sent, 'steps'> {
  /** By lane. A step's index is its `seq` less one. */
  steps: OutlineStep[][];
  alignment: Alignment;
  settled: Record<string, number>;
}

/** Asks only for the steps that `previous` lacks, and keeps every part of it that has not changed. */
async function fetchComparison(
  ids: string[],
  previous: Comparison | undefined,
  signal: AbortSignal,
): Promise<Comparison> {
  const known = previous && { version: previous.version, settled: previous.settled };
  const { steps: sent, ...rest } = await client.replay.compare({ ids, known }, { signal });
  const lanes = replaceEqualDeep(previous?.lanes, rest.lanes);
  if (!sent) {
    if (!previous) throw new Error('The engine sent no steps.');
    return lanes === previous.lanes ? previous : { ...previous, ...rest, lanes };
  }

  const settled: Comparison['settled'] = {};
  const steps = sent.outlines.map((outline, index) => {
    const trajectory = lanes[index]?.trajectory ?? '';
    const had = previous?.steps[previous.lanes.findIndex((lane) => lane.trajectory === trajectory)] ?? [];
    settled[trajectory] = outline.settled;
    return had.slice(0, known?.settled[trajectory]).concat(unpackOutline(outline));
  });
  return { ...rest, lanes, steps, settled, alignment: JSON.parse(sent.alignment) as Alignment };
}

/** The lanes with their steps and alignment, kept current. While others load, it holds the last ones. */
export function useComparison(ids: string[]): UseQueryResult<Comparison> {
  return useQuery({
    queryKey: ['replay', 'comparison', ids],
    queryFn: ({ client: cache, queryKey, signal }) =>
      fetchComparison(ids, cache.getQueryData(queryKey), signal),
    enabled: ids.length > 0,
    meta: live,
    placeholderData: ids.length > 0 ? keepPreviousData : undefined,
    // Both would cost in proportion to the steps: one in time at every change, the other in memory.
    structuralSharing: false,
    gcTime: 10_000,
  });
}

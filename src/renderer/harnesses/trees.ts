import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { api, type Outputs } from '../ui/index.ts';

export type Stored = Outputs['harnesses']['tree'];

/** A stored harness. It never changes, so it is fetched once. */
export function useTree(id: string): UseQueryResult<Stored> {
  return useQuery(api.harnesses.tree.queryOptions({ input: { id }, staleTime: Infinity }));
}

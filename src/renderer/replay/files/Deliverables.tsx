import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { RolloutHeader } from '../../../engine/study/rollouts.ts';
import { api, live, Loaded } from '../../ui/index.ts';
import { Trees } from './Trees.tsx';

export function emptyDeliverables(lanes: readonly RolloutHeader[]): string {
  if (lanes.some(({ running }) => running)) return 'Deliverables appear here when a rollout ends.';
  return lanes.every(({ kind }) => kind === 'import')
    ? 'An imported trajectory carries no files.'
    : 'Nothing was delivered.';
}

/** What up to six rollouts delivered, side by side and diffed. It fills the remaining height of a flex column. */
export function Deliverables({ rollouts }: { rollouts: string[] }): ReactNode {
  const headers = useQuery(api.replay.headers.queryOptions({ input: { ids: rollouts }, meta: live }));
  return (
    <Loaded query={headers}>
      {(lanes) => (
        <Trees
          lanes={lanes}
          trees={lanes.map(({ deliverables }) => deliverables)}
          holding="deliverables"
          empty={emptyDeliverables(lanes)}
        />
      )}
    </Loaded>
  );
}

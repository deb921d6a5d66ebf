import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { sum } from '../../../engine/collections.pure.ts';
import { formatTarget } from '../../../engine/sandbox/egress/hosts.pure.ts';
import { api, Badge, formatBytes, formatCount, paced } from '../../ui/index.ts';
import type { Lane } from '../comparison.ts';
import styles from './steps.module.css';
import { Part } from './Text.tsx';

const VERDICTS = {
  allowed: ['neutral', 'allowed'],
  refused: ['failure', 'blocked'],
  failed: ['warning', 'failed'],
} as const;

/** What a step asked of the egress proxy. */
export function Network({ lane, seq }: { lane: Lane; seq: number }): ReactNode {
  const count = sum(lane.network.map((each) => ((each.seq ?? 1) === seq ? each.requests : 0)));
  const { data: requests } = useQuery(
    api.replay.network.queryOptions({
      input: { trajectory: lane.trajectory, seq },
      enabled: count > 0,
      meta: paced,
    }),
  );
  if (!requests) return null;
  return (
    <Part title="Network">
      {requests.map((request) => {
        const [tone, verdict] = VERDICTS[request.verdict];
        const line = `${request.method} ${formatTarget(request)}${request.path ?? ''}`;
        return (
          <div key={request.id}>
            <div className={styles.entry}>
              <Badge tone={tone}>{verdict}</Badge>
              <span className="mono truncate" title={line}>
                {line}
              </span>
              {request.received > 0 && <span className="faint">{formatBytes(request.received)}</span>}
            </div>
            {request.reason && <p className="faint small">{request.reason}</p>}
          </div>
        );
      })}
      {count > requests.length && (
        <p className="faint small">And {formatCount(count - requests.length)} more.</p>
      )}
    </Part>
  );
}

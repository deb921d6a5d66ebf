import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import {
  api,
  counted,
  Loaded,
  Select,
  Spacer,
  Split,
  StatusIcon,
  Toolbar,
  useSearchParam,
} from '../ui/index.ts';
import { Actions } from './Actions.tsx';
import { Details } from './Details.tsx';
import { Files } from './Files.tsx';
import styles from './Refine.module.css';
import type { Reviewed } from './shared.ts';

/** One rollout's change, above its checks and its harness. */
export function Review({ id, refinement, candidate }: Reviewed): ReactNode {
  const { candidates, adopted } = refinement;
  const { label, refusal, checks } = candidate;
  const [, choose] = useSearchParam('rollout');
  const change = useQuery(
    api.refine.change.queryOptions({ input: { id, rollout: label }, staleTime: Infinity }),
  );
  const options = candidates.map((each) => ({
    value: each.label,
    label: [
      each.label,
      each.label === adopted && 'adopted',
      each.refusal === null ? 'passed' : each.checks ? 'failed' : 'unchecked',
    ]
      .filter(Boolean)
      .join(' · '),
  }));

  return (
    <>
      <Toolbar className={styles.bar}>
        <Select
          aria-label="Rollout"
          className={styles.rollout}
          value={label}
          options={options}
          onChange={choose}
        />
        <StatusIcon
          status={refusal === null ? 'done' : checks ? 'failed' : 'warning'}
          label={refusal === null ? 'Can be applied' : 'Cannot be applied'}
        />
        <span className="muted truncate" title={refusal ?? undefined}>
          {refusal ?? `${counted(checks, 'check')} passed in a fresh sandbox.`}
        </span>
        <Spacer />
        <Actions id={id} refinement={refinement} candidate={candidate} files={change.data?.files.length} />
      </Toolbar>
      <Loaded query={change}>
        {(data) => (
          <Split id="refine-review" direction="vertical" size="58%">
            <Files id={id} change={data} />
            <Details id={id} refinement={refinement} candidate={candidate} change={data} />
          </Split>
        )}
      </Loaded>
    </>
  );
}

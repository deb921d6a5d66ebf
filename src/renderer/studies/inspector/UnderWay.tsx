import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { nameOf } from '../../../engine/jobs/graph.pure.ts';
import { describeCall } from '../../../engine/models/activity.pure.ts';
import type { RunDetail } from '../../../engine/study/inspect/run.ts';
import { api, paced, RoleTag, Section, Stack } from '../../ui/index.ts';
import { showRun } from '../study/address.ts';
import styles from './Inspector.module.css';

const ROLES = {
  rollout: 'Solver',
  propose: 'Editor',
  compose: 'Editor',
  select: 'Selector',
  reflect: 'Reflector',
};

/** A task's running jobs: the latest step of each, and what its model is doing. */
export function UnderWay({ id, run }: { id: string; run: RunDetail }): ReactNode {
  const { data: calls } = useQuery(
    api.studies.progress.queryOptions({ input: { id }, meta: paced, select: ({ models }) => models.calls }),
  );
  const running = run.jobs.filter(({ state }) => state === 'running');
  if (running.length === 0) return null;
  return (
    <Section title="Under way">
      <Stack gap={0}>
        {running.map((job) => {
          const call = calls?.find((each) => each.job === job.entry?.id);
          const tab = job.kind === 'rollout' ? 'trajectory' : 'steps';
          return (
            <button
              key={nameOf(job)}
              type="button"
              className={styles.job}
              onClick={() => showRun(id, run.id, { job: nameOf(job), tab })}
            >
              <RoleTag label={job.label} />
              <span className="truncate">{job.doing ?? 'Starting'}</span>
              <span className="truncate faint small tabular">
                {ROLES[job.kind]}
                {call && ` · ${describeCall(call)}`}
              </span>
            </button>
          );
        })}
      </Stack>
    </Section>
  );
}

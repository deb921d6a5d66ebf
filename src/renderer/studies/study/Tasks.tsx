import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ListChecks } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, EmptyState, live, Loaded, Split } from '../../ui/index.ts';
import { RunPane } from './RunPane.tsx';
import { Standings } from './Standings.tsx';
import { Stream } from './Stream.tsx';
import type { Study } from './StudyPage.tsx';

export function Tasks({ study, run }: { study: Study; run: number | null }): ReactNode {
  if (run !== null) return <Chosen study={study} run={run} />;
  return (
    <EmptyState icon={ListChecks} title="No tasks yet">
      {study.status === 'running'
        ? 'They are being copied into the study.'
        : 'It stopped before they were stored. Duplicate it to run it again.'}
    </EmptyState>
  );
}

function Chosen({ study, run }: { study: Study; run: number }): ReactNode {
  const detail = useQuery(
    api.studies.run.queryOptions({
      input: { id: study.id, run },
      meta: live,
      placeholderData: keepPreviousData,
    }),
  );
  return (
    <Loaded query={detail}>
      {(data) => (
        <Split id="study-tasks" size={264}>
          <>
            <Stream id={study.id} arm={data.arm} seed={data.seed} selected={run} />
            <Standings id={study.id} run={data} />
          </>
          <RunPane study={study} run={data} />
        </Split>
      )}
    </Loaded>
  );
}

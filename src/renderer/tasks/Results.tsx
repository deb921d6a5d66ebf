import { useQuery } from '@tanstack/react-query';
import { FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';
import { navigate } from 'wouter/use-browser-location';
import {
  agoColumn,
  api,
  EmptyState,
  formatScore,
  LinkButton,
  live,
  Loaded,
  RoleTag,
  Row,
  ScriptedBadge,
  Table,
} from '../ui/index.ts';
import type { TaskAddress } from './suites.ts';

export function Results({ address, newStudy }: { address: TaskAddress; newStudy: string }): ReactNode {
  const results = useQuery(api.tasks.results.queryOptions({ input: address, meta: live }));
  return (
    <Loaded query={results}>
      {(items) =>
        items.length === 0 ? (
          <EmptyState
            icon={FlaskConical}
            title="No study has finished this task"
            actions={<LinkButton href={newStudy}>Set one up</LinkButton>}
          >
            Its score under each arm of each study will be listed here.
          </EmptyState>
        ) : (
          <Table
            label="Results"
            items={items}
            keyOf={({ run }) => String(run)}
            onOpen={({ study, run }) => navigate(`/studies/${study}/runs/${run}`)}
            columns={[
              { header: 'Study', grow: true, cell: ({ studyName }) => <strong>{studyName}</strong> },
              { header: 'Arm', cell: ({ arm, seed }) => (seed === null ? arm : `${arm}, seed ${seed}`) },
              {
                header: 'Solver',
                cell: ({ solver, scripted }) => (
                  <Row>
                    <span className="mono">{solver}</span>
                    {scripted && <ScriptedBadge />}
                  </Row>
                ),
              },
              { header: 'Adopted', cell: ({ adopted }) => <RoleTag label={adopted} /> },
              {
                header: 'Score',
                numeric: true,
                cell: ({ score, contaminated }) => (contaminated ? 'Contaminated' : formatScore(score)),
              },
              agoColumn('Started', 'at'),
            ]}
          />
        )
      }
    </Loaded>
  );
}

import { Columns3 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { MOST_LANES } from '../../../engine/trajectory/align.pure.ts';
import { Button, counted, EmptyState, LinkButton, Loaded, PageHeader } from '../../ui/index.ts';
import { showLanes } from '../address.ts';
import { Catalog, useSources } from './Catalog.tsx';

/** The view with no lanes. `actions` are those that it shares with the viewer. */
export function Home({ actions }: { actions: ReactNode }): ReactNode {
  const [chosen, setChosen] = useState<string[]>([]);
  return (
    <>
      <PageHeader
        title="Replay"
        actions={
          <>
            {actions}
            {chosen.length > 0 && (
              <Button variant="primary" icon={Columns3} onClick={() => showLanes(chosen)}>
                Show {counted(chosen.length, 'lane')}
              </Button>
            )}
          </>
        }
      >
        <span className="truncate">Replay a task, or choose up to {MOST_LANES} rollouts to compare</span>
      </PageHeader>
      <Loaded query={useSources()}>
        {(sources) =>
          sources.studies.length + sources.imports.length > 0 ? (
            <Catalog opens sources={sources} chosen={chosen} onChange={setChosen} />
          ) : (
            <EmptyState
              icon={Columns3}
              title="Nothing to replay yet"
              actions={
                <LinkButton variant="primary" href="/studies">
                  Go to Studies
                </LinkButton>
              }
            >
              Run a study to see its rollouts side by side, or drop ATIF files and OpenCode or Codex logs
              here.
            </EmptyState>
          )
        }
      </Loaded>
    </>
  );
}

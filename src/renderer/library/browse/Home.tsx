import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { FolderInput, History, LibraryBig, Lock, Plus, ShieldCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { sum } from '../../../engine/collections.pure.ts';
import { describeOutcomes } from '../../../engine/library/findings.pure.ts';
import {
  api,
  Badge,
  Button,
  chooseFolder,
  client,
  EmptyState,
  ImportWarnings,
  LinkButton,
  Loaded,
  paced,
  PageHeader,
  Scroll,
  Select,
  Tabs,
  toast,
  useCommands,
  useSearchParam,
} from '../../ui/index.ts';
import { Log } from '../Log.tsx';
import { type LibraryInfo, libraryTitle } from '../shared.tsx';
import { Browser } from './Browser.tsx';
import styles from './Browse.module.css';
import { Health } from './Health.tsx';
import { Libraries } from './Libraries.tsx';

const LOG_PAGE = 100;

/** Resolves to its warnings. */
async function importLibrary(): Promise<string[]> {
  const path = await chooseFolder('Import a library');
  if (!path) return [];
  const { outcomes, warnings } = await client.library.import({ path });
  toast.done(describeOutcomes(outcomes));
  return warnings;
}

export function Home(): ReactNode {
  const libraries = useQuery(api.library.libraries.queryOptions({ meta: paced }));
  const [typed, setLibrary] = useSearchParam('library');
  const chosen = libraries.data?.find(({ name }) => name === typed);
  const importing = useMutation({ mutationFn: importLibrary });
  useCommands('Library', [{ title: 'Import a library…', icon: FolderInput, run: () => importing.mutate() }]);

  const actions = (
    <>
      <Button icon={FolderInput} busy={importing.isPending} onClick={() => importing.mutate()}>
        Import…
      </Button>
      <LinkButton
        icon={Plus}
        href={chosen ? `/library/new?library=${encodeURIComponent(chosen.name)}` : '/library/new'}
      >
        Write a lesson
      </LinkButton>
    </>
  );
  return (
    <>
      <PageHeader title="Library" actions={!!libraries.data?.length && actions}>
        {!!libraries.data?.length && (
          <Select
            aria-label="Library"
            className={styles.picker}
            value={chosen?.name ?? ''}
            onChange={setLibrary}
            options={[
              { value: '', label: 'All libraries' },
              ...libraries.data.map((each) => ({ value: each.name, label: libraryTitle(each) })),
            ]}
          />
        )}
        {chosen?.frozen && <Badge icon={Lock}>Frozen</Badge>}
        {chosen?.review && <Badge icon={ShieldCheck}>Needs review</Badge>}
      </PageHeader>
      <ImportWarnings warnings={importing.data} onClose={importing.reset} />
      <Loaded query={libraries}>
        {(all) =>
          all.length ? (
            <Sections libraries={all} chosen={chosen} />
          ) : (
            <EmptyState
              icon={LibraryBig}
              title="No lessons yet"
              actions={
                <>
                  <LinkButton variant="primary" href="/studies/new">
                    New study
                  </LinkButton>
                  {actions}
                </>
              }
            >
              A Harness² study keeps a lesson from each task, for later tasks to read. Here you review, edit,
              test and retire them.
            </EmptyState>
          )
        }
      </Loaded>
    </>
  );
}

function Sections({ libraries, chosen }: { libraries: LibraryInfo[]; chosen?: LibraryInfo }): ReactNode {
  const [tab = 'lessons', setTab] = useSearchParam('tab', { push: true });
  const total = (count: 'lessons' | 'pending'): number =>
    sum((chosen ? [chosen] : libraries).map((each) => each[count]));
  const library = chosen?.name;
  const panels: Record<string, ReactNode> = {
    review: <Browser key={library} library={library} libraries={libraries} queue />,
    health: <Health library={library} />,
    log: <AuditLog library={library} />,
    libraries: <Libraries libraries={libraries} />,
  };
  return (
    <Tabs
      label="Library"
      value={tab in panels ? tab : 'lessons'}
      onChange={(next) => setTab(next === 'lessons' ? undefined : next)}
      tabs={[
        { value: 'lessons', label: 'Lessons', count: total('lessons') },
        { value: 'review', label: 'Review', count: total('pending') },
        { value: 'health', label: 'Health' },
        { value: 'log', label: 'Audit log' },
        { value: 'libraries', label: 'Libraries', count: libraries.length },
      ]}
    >
      {panels[tab] ?? <Browser key={library} library={library} libraries={libraries} />}
    </Tabs>
  );
}

function AuditLog({ library }: { library?: string }): ReactNode {
  const [limit, setLimit] = useState(LOG_PAGE);
  const log = useQuery(
    api.library.log.queryOptions({
      input: { library, limit },
      meta: paced,
      placeholderData: keepPreviousData,
    }),
  );
  return (
    <Loaded query={log}>
      {(entries) =>
        entries.length === 0 ? (
          <EmptyState icon={History} title="Nothing has been changed">
            Each review, edit and retirement is listed here, and can be undone.
          </EmptyState>
        ) : (
          <Scroll>
            <Log entries={entries} />
            {entries.length === limit && (
              <div>
                <Button onClick={() => setLimit(limit + LOG_PAGE)}>Show older changes</Button>
              </div>
            )}
          </Scroll>
        )
      }
    </Loaded>
  );
}

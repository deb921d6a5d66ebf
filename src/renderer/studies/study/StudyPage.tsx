import { useQuery } from '@tanstack/react-query';
import { lazy, type ReactNode, Suspense, useState } from 'react';
import { useLocation } from 'wouter';
import {
  api,
  Callout,
  Loaded,
  Loading,
  type Outputs,
  paced,
  PageHeader,
  ScriptedBadge,
  StatusLabel,
  Tabs,
} from '../../ui/index.ts';
import { Controls } from './Controls.tsx';
import { Progress } from './Progress.tsx';
import styles from './Study.module.css';
import { Tasks } from './Tasks.tsx';

const Network = lazy(async () => ({ default: (await import('./Network.tsx')).Network }));
const Setup = lazy(async () => ({ default: (await import('./Setup.tsx')).Setup }));
const Report = lazy(async () => ({ default: (await import('../report/Report.tsx')).Report }));

export type Study = Outputs['studies']['get'];

const TABS = [
  { value: 'runs', label: 'Tasks' },
  { value: 'report', label: 'Report' },
  { value: 'network', label: 'Network' },
  { value: 'setup', label: 'Set-up' },
] as const;

/** The parts of the address. */
export type Place = Record<'id', string> & Partial<Record<'tab' | 'run', string>>;

export function StudyPage({ id, ...place }: Place): ReactNode {
  const study = useQuery(api.studies.get.queryOptions({ input: { id }, meta: paced }));
  return <Loaded query={study}>{(data) => <Page study={data} {...place} />}</Loaded>;
}

function Page({ study, ...place }: Omit<Place, 'id'> & { study: Study }): ReactNode {
  const [location, navigate] = useLocation();
  const { id, name, status, reason, scripted, solver, sandbox, imported, manifest } = study;
  // Of an import, only the results are known.
  const tabs = imported ? TABS.slice(0, 2) : TABS;
  const facts = imported
    ? ['imported', `solver ${solver}`]
    : [solver, manifest.spec.executor, `${sandbox} sandbox`, `egress ${study.policy}`];
  if (manifest.bundle?.study === id) facts.unshift('from a bundle');
  const tab = tabs.find(({ value }) => value === place.tab)?.value ?? 'runs';
  const [lastTask, setLastTask] = useState(`/studies/${id}`);

  function show(next: typeof tab): void {
    if (tab === 'runs') setLastTask(location + window.location.search);
    navigate(next === 'runs' ? lastTask : `/studies/${id}/${next}`);
  }

  return (
    <>
      <PageHeader
        title={name}
        crumbs={[{ label: 'Studies', href: '/studies' }]}
        actions={<Controls study={study} />}
      >
        <span role="status">
          <StatusLabel status={status} />
        </span>
        {scripted && <ScriptedBadge />}
        <span className="truncate faint">{facts.join(' · ')}</span>
      </PageHeader>
      {reason && (
        <div className={styles.reason}>
          <Callout tone="warning">
            {status === 'budget-exhausted' ? 'Its budget is used up. Resume it with a higher one.' : reason}
          </Callout>
        </div>
      )}
      <Tabs label="Study" tabs={tabs} value={tab} onChange={show} actions={<Progress study={study} />}>
        <Suspense fallback={<Loading />}>
          {tab === 'runs' && <Tasks study={study} run={Number(place.run) || study.leadingRun} />}
          {tab === 'report' && <Report key={status} id={id} />}
          {tab === 'network' && <Network study={study} />}
          {tab === 'setup' && <Setup study={study} />}
        </Suspense>
      </Tabs>
    </>
  );
}
